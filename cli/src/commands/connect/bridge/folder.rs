//! The folders that stand for the agent's project.

use std::path::{Path, PathBuf};
use std::{env, fs};

/// The working directory and then, in a linked worktree, the same place in its main checkout.
///
/// A desktop app starts its servers in the home folder or the root. A `path` there would only
/// keep a key with one project from meaning that project.
pub fn candidates() -> Vec<String> {
    let here = env::current_dir().and_then(dunce::canonicalize).ok();
    let main = here.as_deref().and_then(in_main_checkout);
    let folders =
        here.into_iter().chain(main).filter(|folder| !hangar_local::is_home_or_above(folder));
    folders.filter_map(|folder| folder.into_os_string().into_string().ok()).collect()
}

fn in_main_checkout(folder: &Path) -> Option<PathBuf> {
    let top = folder.ancestors().find(|above| above.join(".git").exists())?;
    let pointer = fs::read_to_string(top.join(".git")).ok()?;
    let own = top.join(pointer.strip_prefix("gitdir:")?.trim());
    let common = own.join(fs::read_to_string(own.join("commondir")).ok()?.trim());
    // A bare repository has no checkout.
    let common = dunce::canonicalize(common).ok().filter(|common| common.ends_with(".git"))?;
    Some(common.parent()?.join(folder.strip_prefix(top).ok()?))
}
