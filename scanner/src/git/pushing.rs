//! What decides which commands would back a repository's work up without harm.

use gix::ObjectId;
use gix::bstr::ByteSlice;
use gix::index::entry::Stage;
use hangar_api::git::UnpushedBranch;

use super::{Refs, Repository};
use crate::{files, path_text};

const MOST_READ_BYTES: u64 = 1 << 20;
const OPERATION_MARKERS: [&str; 5] =
    ["MERGE_HEAD", "CHERRY_PICK_HEAD", "REVERT_HEAD", "rebase-merge", "rebase-apply"];

/// Adds what the configuration and git's own records say of each branch.
pub fn describe(repository: &Repository, refs: &Refs, branches: &mut [UnpushedBranch]) {
    let config = repository.git.config_snapshot();
    for branch in branches {
        let Some(name) = &branch.name else {
            branch.fetched = was_fetched(repository, refs, &branch.tip);
            continue;
        };
        let own = |key: &str| config.string_by("branch", Some(name.as_bytes().as_bstr()), key);
        let remote = own("pushRemote")
            .or_else(|| config.string("remote.pushDefault"))
            .or_else(|| own("remote"));
        // The value may also be `.` or an address, and an address may hold a password.
        let is_named = |remote: &gix::bstr::BString| {
            config.string_by("remote", Some(remote.as_bstr()), "url").is_some()
        };
        branch.remote = remote.filter(is_named).map(|remote| path_text::of_bytes(&remote));
    }
}

/// Whether git recorded this very commit as coming from a remote, as in a shallow clone of a tag.
fn was_fetched(repository: &Repository, refs: &Refs, tip: &str) -> bool {
    let record = |name: &str| {
        files::read_regular(&repository.git.git_dir().join(name), MOST_READ_BYTES)
            .ok()
            .flatten()
            .unwrap_or_default()
    };
    let is_the_clone = |line: &[u8]| {
        line.contains_str("\tclone: ") && line.fields().nth(1) == Some(tip.as_bytes())
    };
    ObjectId::from_hex(tip.as_bytes()).is_ok_and(|id| refs.shallow.contains(&id))
        || record("FETCH_HEAD").lines().any(|line| line.starts_with(tip.as_bytes()))
        || record("logs/HEAD").lines().next().is_some_and(is_the_clone)
}

/// Whether a merge, rebase or the like is under way, or has left conflicts.
pub fn is_mid_operation(repository: &Repository) -> bool {
    let has_conflicts = |index: &super::Index| {
        index.entries().iter().any(|entry| entry.stage() != Stage::Unconflicted)
    };
    OPERATION_MARKERS.iter().any(|marker| repository.git.git_dir().join(marker).exists())
        || repository.index().is_ok_and(has_conflicts)
}

/// Whether only named branches of `remote` are fetched, so that pushing another leaves no trace here.
pub fn follows_few_branches(repository: &Repository, remote: &str) -> bool {
    let config = repository.git.config_snapshot();
    let patterns = config.strings_by("remote", Some(remote.as_bytes().as_bstr()), "fetch");
    !patterns.into_iter().flatten().any(|pattern| pattern.contains(&b'*'))
}

pub fn newest_stash(repository: &Repository) -> Option<String> {
    Some(repository.git.try_find_reference("refs/stash").ok()??.try_id()?.to_string())
}
