use hangar_api::runs::RunVerdict;

/// What ends a run before its verdict is found.
#[derive(Debug, PartialEq)]
pub enum Halt {
    Cancelled,
    Verdict(RunVerdict, Option<String>),
}

impl Halt {
    pub fn because(verdict: RunVerdict, detail: impl ToString) -> Self {
        Self::Verdict(verdict, Some(detail.to_string()))
    }

    pub fn unsupported(why: impl ToString) -> Self {
        Self::because(RunVerdict::Unsupported, why)
    }
}

impl From<RunVerdict> for Halt {
    fn from(verdict: RunVerdict) -> Self {
        Self::Verdict(verdict, None)
    }
}

impl From<std::io::Error> for Halt {
    fn from(error: std::io::Error) -> Self {
        Self::because(RunVerdict::Fault, error)
    }
}
