//! How a command ends: its exit code and, on failure, the cause and the next step.

use std::fmt::Display;
use std::io;
use std::path::Path;
use std::process::ExitCode;

use hangar_api::jobs::JobFailure;
use hangar_api::refusal::{Refusal, RefusalCode};
use hangar_server::{ApiError, DatabaseError};

use crate::terminal::{self, Tone};

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Exit {
    Success = 0,
    /// A finding, or work that failed.
    Failed = 1,
    /// Bad usage, or a refused start.
    Refused = 2,
    /// A server or a database that cannot be reached.
    Unreachable = 3,
}

impl From<Exit> for ExitCode {
    fn from(exit: Exit) -> Self {
        Self::from(exit as u8)
    }
}

pub type Outcome = Result<Exit, Failure>;

#[derive(Debug)]
pub struct Failure {
    pub message: String,
    pub hint: String,
    pub exit: Exit,
}

impl Failure {
    pub fn new(exit: Exit, message: impl Display, hint: impl Into<String>) -> Self {
        Self { message: message.to_string(), hint: hint.into(), exit }
    }

    pub fn unwritten(file: &Path, error: &io::Error, hint: &str) -> Self {
        Self::new(Exit::Failed, format!("`{}` could not be written: {error}", file.display()), hint)
    }

    pub fn report(self) -> ExitCode {
        let lines =
            |text: &str| text.lines().map(terminal::printable).collect::<Vec<_>>().join("\n");
        terminal::note(&format!("{} {}", Tone::Bad.paint("error:"), lines(&self.message)));
        terminal::note(&format!("{} {}", Tone::Strong.paint("hint:"), lines(&self.hint)));
        self.exit.into()
    }
}

impl From<Refusal> for Failure {
    fn from(refusal: Refusal) -> Self {
        let exit = match refusal.code {
            RefusalCode::DatabaseUnavailable => Exit::Unreachable,
            RefusalCode::NotFound | RefusalCode::Internal | RefusalCode::Other => Exit::Failed,
            _ => Exit::Refused,
        };
        let hint = match refusal.code {
            RefusalCode::Unauthenticated => "Pass --token or set HANGAR_TOKEN. To renew this home's tokens, run `hangar up` on the server's machine, or `hangar login URL` on one that joined it".into(),
            RefusalCode::InvalidInput if refusal.hint.contains("/api/") => "Correct it and run the command again".into(),
            RefusalCode::NotFound if refusal.hint.contains("/api/openapi.json") => "The server may be an older release than this program. Update it".into(),
            _ => refusal.hint,
        };
        Self::new(exit, refusal.error, hint)
    }
}

impl From<JobFailure> for Failure {
    fn from(failure: JobFailure) -> Self {
        Self::new(Exit::Failed, failure.error, failure.hint)
    }
}

impl From<ApiError> for Failure {
    fn from(error: ApiError) -> Self {
        error.0.into()
    }
}

impl From<hangar_client::Error> for Failure {
    fn from(error: hangar_client::Error) -> Self {
        use hangar_client::Error::{BadRequest, BadUrl, Refused, Unexpected, Unreachable};
        match error {
            Refused(refusal) => refusal.into(),
            BadUrl(_) | BadRequest(_) => Self::new(Exit::Refused, &error, error.hint()),
            Unreachable { .. } | Unexpected { .. } => {
                Self::new(Exit::Unreachable, &error, error.hint())
            }
        }
    }
}

impl From<DatabaseError> for Failure {
    fn from(error: DatabaseError) -> Self {
        let exit = if matches!(error, DatabaseError::Unreachable { .. }) {
            Exit::Unreachable
        } else {
            Exit::Refused
        };
        Self::new(exit, &error, error.hint())
    }
}

impl From<hangar_apps::Error> for Failure {
    fn from(error: hangar_apps::Error) -> Self {
        let exit =
            if matches!(error, hangar_apps::Error::Io(_)) { Exit::Failed } else { Exit::Refused };
        Self::new(exit, &error, error.hint())
    }
}

impl From<hangar_local::Error> for Failure {
    fn from(error: hangar_local::Error) -> Self {
        Self::new(Exit::Refused, &error, error.hint())
    }
}
