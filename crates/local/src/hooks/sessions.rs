//! What a session is owed, for an agent that can be given text only with a prompt.

use hangar_api::hooks::HookEvent;
use serde::{Deserialize, Serialize};

use super::read;
use crate::Home;

pub(super) const KIND: &str = "sessions";

#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
pub struct Due {
    /// Why the next prompt gets the memory. None if it does not.
    pub event: Option<HookEvent>,
    /// The last line of what the session was given.
    pub last_line: Option<String>,
}

impl Home {
    /// A session that no hook has seen yet is owed its start.
    pub fn due(&self, session: &str) -> Due {
        let unseen = Due { event: Some(HookEvent::Start), last_line: None };
        read(&self.hook_file(KIND, session)).unwrap_or(unseen)
    }

    pub fn set_due(&self, session: &str, due: &Due) {
        self.write_hook_file(&self.hook_file(KIND, session), due);
    }

    pub fn forget_due(&self, session: &str) {
        std::fs::remove_file(self.hook_file(KIND, session)).ok();
    }
}
