use std::fmt::Display;

/// What ends a production.
#[derive(Debug)]
pub struct Fault {
    pub error: String,
    pub hint: &'static str,
}

pub type Outcome<T> = Result<T, Fault>;

impl Fault {
    pub fn new(error: impl Display, hint: &'static str) -> Self {
        Self { error: error.to_string(), hint }
    }
}

impl<E: std::error::Error> From<E> for Fault {
    fn from(error: E) -> Self {
        Self::new(
            error,
            "Check that the disk has room, run `hangar apps probe video`, and try again",
        )
    }
}
