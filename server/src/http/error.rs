//! The one place where a failure becomes an HTTP reply.

use std::fmt::{self, Display};

use axum::Json;
use axum::http::{HeaderValue, StatusCode, header};
use axum::response::{IntoResponse, Response};
use hangar_api::refusal::{Refusal, RefusalCode};
use tokio_postgres::error::SqlState;

use crate::database::{DatabaseError, cause_of};

pub type ApiResult<T> = Result<T, ApiError>;

#[derive(Debug)]
pub struct ApiError(pub Refusal);

impl ApiError {
    pub fn new(code: RefusalCode, error: impl Into<String>, hint: impl Into<String>) -> Self {
        use RefusalCode::{DatabaseUnavailable, RateLimited, TooManyAttempts};
        let retryable = matches!(code, DatabaseUnavailable | TooManyAttempts | RateLimited);
        Self(Refusal { code, error: error.into(), hint: hint.into(), retryable, field: None })
    }

    /// A part of the request that cannot be used.
    pub fn invalid(field: impl Into<String>, cause: impl Display) -> Self {
        let field = field.into();
        let mut refused = Self::new(
            RefusalCode::InvalidInput,
            format!("`{field}` is not valid: {cause}"),
            "Correct it and send the request again; /api/openapi.json describes every field",
        );
        refused.0.field = Some(field);
        refused
    }

    /// The same, of a check or a predicate.
    pub fn invalid_check(field: impl Into<String>, cause: impl Display) -> Self {
        let mut refused = Self::invalid(field, cause).with_hint("Correct it and try again");
        refused.0.code = RefusalCode::InvalidCheck;
        refused
    }

    pub fn bad_cursor() -> Self {
        Self::invalid("cursor", "it is not the `next` of a page of this list")
            .with_hint("Start again without it")
    }

    /// For an agent. It says the same of another project's id as of an unknown one.
    pub fn not_in_project() -> Self {
        let hint = "Search with `query`, and take the id from there";
        Self::new(RefusalCode::NotFound, "Nothing in this project has that id", hint)
    }

    /// A fault of ours. The cause goes to the log and not to the caller.
    pub fn internal(cause: impl Display) -> Self {
        tracing::error!("{cause}");
        Self::new(
            RefusalCode::Internal,
            "The server failed to handle the request",
            "The server's log has the cause",
        )
    }

    pub fn with_hint(mut self, hint: impl Into<String>) -> Self {
        self.0.hint = hint.into();
        self
    }

    /// Whether the request was sound, and only the state of things stood in its way.
    pub fn is_conflict(&self) -> bool {
        self.status() == StatusCode::CONFLICT
    }

    fn database_unavailable(error: &str, cause: impl Display) -> Self {
        tracing::error!("{cause}");
        Self::new(
            RefusalCode::DatabaseUnavailable,
            error,
            "Check PostgreSQL on the server, then try again",
        )
    }

    fn status(&self) -> StatusCode {
        match self.0.code {
            RefusalCode::InvalidInput
            | RefusalCode::InvalidCheck
            | RefusalCode::UnsupportedFormat => StatusCode::BAD_REQUEST,
            RefusalCode::Unauthenticated | RefusalCode::InvalidCode => StatusCode::UNAUTHORIZED,
            RefusalCode::WrongRole | RefusalCode::CrossSite | RefusalCode::UnknownHost => {
                StatusCode::FORBIDDEN
            }
            RefusalCode::NotFound => StatusCode::NOT_FOUND,
            RefusalCode::MethodNotAllowed => StatusCode::METHOD_NOT_ALLOWED,
            RefusalCode::LabelTaken
            | RefusalCode::NameTaken
            | RefusalCode::ClassBlocked
            | RefusalCode::NoWorker
            | RefusalCode::UpdateNeeded
            | RefusalCode::LeaseLost
            | RefusalCode::StaleRevision
            | RefusalCode::StaleCursor
            | RefusalCode::StalePlan
            | RefusalCode::QuotaFull
            | RefusalCode::NoModel
            | RefusalCode::CapReached
            | RefusalCode::ConsentRequired
            | RefusalCode::NotRetryable
            | RefusalCode::NotesFull
            | RefusalCode::TasteFull
            | RefusalCode::SleepingNotesFull
            | RefusalCode::QueueFull
            | RefusalCode::Conflict => StatusCode::CONFLICT,
            RefusalCode::TooManyAttempts | RefusalCode::RateLimited => {
                StatusCode::TOO_MANY_REQUESTS
            }
            RefusalCode::TooLarge => StatusCode::PAYLOAD_TOO_LARGE,
            RefusalCode::DatabaseUnavailable | RefusalCode::Unavailable => {
                StatusCode::SERVICE_UNAVAILABLE
            }
            RefusalCode::Internal | RefusalCode::Other => StatusCode::INTERNAL_SERVER_ERROR,
        }
    }
}

impl Display for ApiError {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.0.error)
    }
}

impl std::error::Error for ApiError {}

impl IntoResponse for ApiError {
    fn into_response(self) -> Response {
        let wait = match self.0.code {
            RefusalCode::RateLimited => 60,
            _ => crate::access::WINDOW_SECONDS,
        };
        let mut response = (self.status(), Json(self.0)).into_response();
        if response.status() == StatusCode::UNAUTHORIZED {
            response
                .headers_mut()
                .insert(header::WWW_AUTHENTICATE, HeaderValue::from_static("Bearer"));
        }
        if response.status() == StatusCode::TOO_MANY_REQUESTS {
            response.headers_mut().insert(header::RETRY_AFTER, wait.into());
        }
        response
    }
}

impl From<DatabaseError> for ApiError {
    fn from(error: DatabaseError) -> Self {
        Self::database_unavailable("The server cannot reach its database", error)
    }
}

impl From<tokio_postgres::Error> for ApiError {
    fn from(error: tokio_postgres::Error) -> Self {
        // Classes 08, 40, 53 and 57: connection, rollback, resources and shutdown.
        let is_passing = |state: &SqlState| {
            ["08", "40", "53", "57"].iter().any(|class| state.code().starts_with(class))
        };
        let is_cut_off = error.is_closed()
            || std::error::Error::source(&error)
                .is_some_and(|source| source.is::<std::io::Error>());
        // A newer replica has migrated a table under a plan that this one kept.
        let is_outdated =
            error.as_db_error().is_some_and(|it| it.routine() == Some("RevalidateCachedQuery"));
        if error.code() == Some(&SqlState::DISK_FULL) {
            Self::database_unavailable("The database's disk is full", cause_of(&error))
                .with_hint("Make room on it, then try again. Nothing is left half written")
        } else if is_cut_off || is_outdated || error.code().is_some_and(is_passing) {
            Self::database_unavailable(
                "The database did not complete the request",
                cause_of(&error),
            )
        } else {
            Self::internal(cause_of(&error))
        }
    }
}

/// A stored word that this release does not know, which the schema's checks should rule out.
impl From<strum::ParseError> for ApiError {
    fn from(error: strum::ParseError) -> Self {
        Self::internal(format!("a stored value could not be read: {error}"))
    }
}
