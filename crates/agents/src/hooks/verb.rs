use std::time::Duration;

use strum::{Display, EnumString, IntoStaticStr, VariantArray};

/// The word after `hangar hook`.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Display, EnumString, IntoStaticStr, VariantArray)]
#[strum(serialize_all = "kebab-case")]
pub enum Verb {
    SessionStart,
    Edit,
    Stop,
    SessionEnd,
    PostCommit,
}

impl Verb {
    pub fn deadline(self) -> Duration {
        match self {
            Self::SessionStart | Self::Edit => Duration::from_secs(2),
            Self::Stop | Self::SessionEnd | Self::PostCommit => Duration::from_secs(1),
        }
    }
}
