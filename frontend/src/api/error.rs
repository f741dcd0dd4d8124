//! Why a request failed, in the reader's language.

use std::fmt::Display;

use hangar_api::refusal::{Refusal, RefusalCode};

use crate::i18n::t;

#[derive(Debug, Clone, PartialEq)]
pub enum ApiError {
    Unreachable,
    Refused(Refusal),
    /// A reply that is not Hangar's, such as a proxy's error page, or not this release's.
    Unexpected(String),
}

impl ApiError {
    pub(super) fn unexpected(cause: impl Display) -> Self {
        Self::Unexpected(cause.to_string())
    }

    pub(super) fn from_reply(status: u16, body: &str) -> Self {
        match super::decode::from_str(body) {
            Ok(refusal) => Self::Refused(refusal),
            // A proxy answers so for a server that is down.
            Err(_) if (502..=504).contains(&status) => Self::Unreachable,
            Err(_) => Self::Unexpected(format!("HTTP {status}")),
        }
    }

    pub fn is(&self, code: RefusalCode) -> bool {
        matches!(self, Self::Refused(refusal) if refusal.code == code)
    }

    /// Whether the fault is with the server or the way to it, and so may pass.
    pub fn is_outage(&self) -> bool {
        *self == Self::Unreachable
            || self.is(RefusalCode::DatabaseUnavailable)
            || self.is(RefusalCode::Internal)
    }

    /// The part of the request that the server found at fault.
    pub fn field(&self) -> Option<&str> {
        match self {
            Self::Refused(refusal) => refusal.field.as_deref(),
            _ => None,
        }
    }

    /// The cause and the next step.
    pub fn message(&self) -> String {
        let code = match self {
            Self::Unreachable => return t!("error-unreachable"),
            Self::Unexpected(_) => return t!("error-unexpected"),
            Self::Refused(refusal) => refusal.code,
        };
        match code {
            RefusalCode::NoModel => t!("error-no-model"),
            RefusalCode::CapReached => t!("failure-cap-reached"),
            RefusalCode::InvalidInput => t!("error-invalid-input"),
            RefusalCode::Unauthenticated => t!("error-unauthenticated"),
            RefusalCode::InvalidCode => t!("error-invalid-code"),
            RefusalCode::WrongRole => t!("error-wrong-role"),
            RefusalCode::CrossSite => t!("error-cross-site"),
            RefusalCode::NotFound => t!("error-not-found"),
            RefusalCode::LabelTaken => t!("error-label-taken"),
            RefusalCode::TooLarge => t!("error-too-large"),
            RefusalCode::DatabaseUnavailable => t!("error-database-unavailable"),
            RefusalCode::Internal => t!("error-internal"),
            RefusalCode::NameTaken => t!("error-name-taken"),
            RefusalCode::ClassBlocked => t!("error-class-blocked"),
            RefusalCode::NoWorker => t!("error-no-worker"),
            RefusalCode::UpdateNeeded | RefusalCode::UnsupportedFormat => t!("error-update-needed"),
            RefusalCode::Conflict | RefusalCode::LeaseLost | RefusalCode::NotRetryable => {
                t!("error-conflict")
            }
            RefusalCode::TooManyAttempts => t!("error-too-many-attempts"),
            RefusalCode::StaleRevision => t!("error-stale-revision"),
            RefusalCode::TasteFull => t!("error-taste-full"),
            RefusalCode::NotesFull => t!("error-notes-full"),
            RefusalCode::SleepingNotesFull => t!("error-sleeping-notes-full"),
            RefusalCode::QueueFull => t!("error-queue-full"),
            RefusalCode::ConsentRequired => t!("error-consent-required"),
            RefusalCode::InvalidCheck => t!("error-invalid-check"),
            RefusalCode::StalePlan => t!("error-stale-plan"),
            RefusalCode::QuotaFull => t!("error-quota-full"),
            RefusalCode::Unavailable => t!("error-quarantined"),
            RefusalCode::MethodNotAllowed
            | RefusalCode::RateLimited
            | RefusalCode::StaleCursor
            | RefusalCode::UnknownHost
            | RefusalCode::Other => t!("error-unexpected"),
        }
    }

    /// The server's own words, in English, where they can add to the message.
    pub fn detail(&self) -> Option<&str> {
        match self {
            Self::Unreachable => None,
            Self::Refused(_) if self.is(RefusalCode::InvalidCode) => None,
            Self::Refused(refusal) => Some(&refusal.error),
            Self::Unexpected(detail) => Some(detail),
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_reply_is_told_from_a_proxys_page() {
        let refusal = r#"{"code":"database_unavailable","error":"","hint":"","retryable":true}"#;
        assert!(ApiError::from_reply(503, refusal).is(RefusalCode::DatabaseUnavailable));
        assert_eq!(ApiError::from_reply(502, "<h1>Bad Gateway</h1>"), ApiError::Unreachable);
        assert_eq!(ApiError::from_reply(418, "").detail(), Some("HTTP 418"));
    }
}
