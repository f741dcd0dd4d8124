//! The patches that Codex and OpenCode take.

use hangar_api::facts::EditChange;

use crate::Call;

const HEADERS: [(&str, EditChange); 4] = [
    ("*** Add File: ", EditChange::Create),
    ("*** Update File: ", EditChange::Modify),
    ("*** Delete File: ", EditChange::Unknown),
    ("*** Move to: ", EditChange::Unknown),
];

pub fn call_of(patch: &str) -> Call {
    Call::patch(patch.lines().filter_map(|line| {
        let file = |&(header, change)| Some((line.strip_prefix::<&str>(header)?, change));
        HEADERS.iter().find_map(file).map(|(path, change)| (path.trim().to_owned(), change))
    }))
}
