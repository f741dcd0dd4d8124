//! The patches that Codex and OpenCode take.

use hangar_api::facts::EditChange;

use crate::Call;

/// The lines of a patch that name a file.
pub const PATCH_HEADINGS: [(&str, EditChange); 4] = [
    ("*** Add File: ", EditChange::Create),
    ("*** Update File: ", EditChange::Modify),
    ("*** Delete File: ", EditChange::Unknown),
    ("*** Move to: ", EditChange::Unknown),
];

pub fn call_of(patch: &str) -> Call {
    Call::patch(patch.lines().filter_map(|line| {
        let file = |&(heading, change)| Some((line.strip_prefix::<&str>(heading)?, change));
        PATCH_HEADINGS.iter().find_map(file).map(|(path, change)| (path.trim().to_owned(), change))
    }))
}
