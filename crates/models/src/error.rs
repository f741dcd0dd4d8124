use hangar_api::jobs::JobFailureCode;
use hangar_api::refusal::RefusalCode;

use crate::TIMEOUT_VARIABLE;

/// None holds a key.
#[derive(Debug, thiserror::Error)]
pub enum Error {
    #[error("No model is connected on this machine")]
    NotConnected,
    #[error("This Hangar does not know the provider `{0}`")]
    UnknownProvider(String),
    #[error("The model's address cannot be used: {0}")]
    BadAddress(&'static str),
    #[error(
        "`{0}` is not on this machine, and plain HTTP would show the key and the prompts to the network"
    )]
    PlainHttp(String),
    #[error("`{provider}` needs a key")]
    NoKey { provider: &'static str, variable: &'static str },
    #[error("The key holds spaces or characters that no key has")]
    BadKey,
    #[error("`{0}` is not installed on this machine")]
    NoProgram(&'static str),
    #[error("{name} failed: {cause}")]
    ProgramFailed { name: &'static str, cause: String },
    #[error("That is no Piper voice")]
    NoVoice,
    #[error("There is no AGENTS.md or CLAUDE.md to review")]
    NothingToReview,
    #[error(transparent)]
    Home(#[from] hangar_local::Error),
    /// The catalog did not reserve the call.
    #[error(transparent)]
    Ledger(#[from] hangar_client::Error),
    #[error("The model could not be reached: {0}")]
    Unreachable(String),
    #[error("The model's answer did not arrive: {0}")]
    Lost(String),
    #[error("The provider answered {status}: {reason}")]
    Refused { status: u16, reason: String },
    #[error("The model's answer could not be used: {0}")]
    Unusable(&'static str),
}

impl Error {
    pub fn hint(&self) -> String {
        match self {
            Self::Home(error) => return error.hint().to_string(),
            Self::Ledger(error) => return error.hint(),
            Self::NoKey { variable, .. } => {
                return format!(
                    "Give it on stdin to `hangar ai connect`, or set {variable} for the worker"
                );
            }
            Self::Lost(_) => {
                return format!(
                    "Ask again. For a slow model, raise {TIMEOUT_VARIABLE} for the worker"
                );
            }
            Self::NotConnected | Self::UnknownProvider(_) => "Run `hangar ai connect` on it",
            Self::BadAddress(_) => "Write it like https://models.example/v1",
            Self::PlainHttp(_) => {
                "Use https, or connect with --allow-http if you trust that network"
            }
            Self::NoProgram(_) => "Install it, and connect it again",
            Self::ProgramFailed { .. } => {
                "Start it yourself there, and check that it is signed in, up to date and within its limits"
            }
            Self::NoVoice => "Name an .onnx file that has its .onnx.json beside it",
            Self::NothingToReview => "`hangar md init` starts one",
            Self::BadKey => "Copy it again, and give it alone",
            Self::Unreachable(_) => {
                "Check that it runs. `hangar ai` on that machine shows its address"
            }
            Self::Refused { status: 401 | 403, .. } => {
                "Check the key. `hangar ai` on that machine shows which is used"
            }
            Self::Refused { status: 402 | 429, .. } => {
                "Wait a little, or check your limits and credit with the provider"
            }
            Self::Refused { status: 500.., .. } => "Ask again later",
            Self::Refused { .. } => {
                "Check the model's name and address with `hangar ai` on that machine"
            }
            Self::Unusable(_) => "Ask again, or connect a more capable model",
        }
        .to_owned()
    }

    /// Whether the same call may well work later, and nothing was paid for this one.
    pub fn may_pass(&self) -> bool {
        use hangar_client::Error::Refused;
        match self {
            Self::Ledger(Refused(it)) => it.retryable || it.code == RefusalCode::CapReached,
            Self::Ledger(_) | Self::Unreachable(_) => true,
            Self::Refused { status, .. } => matches!(status, 408 | 429 | 500..),
            _ => self.code() == JobFailureCode::NoModel,
        }
    }

    pub fn code(&self) -> JobFailureCode {
        match self {
            Self::NotConnected
            | Self::UnknownProvider(_)
            | Self::NoKey { .. }
            | Self::NoProgram(_) => JobFailureCode::NoModel,
            Self::Ledger(hangar_client::Error::Refused(it))
                if it.code == RefusalCode::CapReached =>
            {
                JobFailureCode::CapReached
            }
            Self::Home(_) | Self::Ledger(_) | Self::NothingToReview => JobFailureCode::Other,
            _ => JobFailureCode::ModelFailed,
        }
    }
}
