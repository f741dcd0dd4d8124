//! What a rescue does not hold.

use std::collections::{BTreeMap, BTreeSet};
use std::path::{Path, PathBuf};

use hangar_api::rescue::{LeftOut, LeftOutReason};
use hangar_scanner::path_text;

/// For each reason. Repositories are all listed, since each needs a rescue.
const MOST_LISTED: usize = 50;
/// More files than this of one kind in one folder are listed as a pattern.
const MOST_ALIKE: usize = 5;

/// Absolute paths, by reason.
#[derive(Default)]
pub struct Omissions(BTreeMap<LeftOutReason, BTreeSet<PathBuf>>);

impl Omissions {
    pub fn add(&mut self, path: PathBuf, reason: LeftOutReason) {
        self.0.entry(reason).or_default().insert(path);
    }

    /// The list to show, and the repositories' folders.
    pub fn finish(self, project: &Path) -> (Vec<LeftOut>, Vec<PathBuf>) {
        let (mut listed, mut repositories) = (Vec::new(), Vec::new());
        for (reason, paths) in self.0 {
            let mut names: Vec<_> = paths.iter().map(|path| relative(path, project)).collect();
            if reason == LeftOutReason::Repository {
                repositories.extend(paths);
            } else {
                names = shortened(names);
            }
            listed.extend(names.into_iter().map(|path| LeftOut { path, reason }));
        }
        (listed, repositories)
    }
}

fn relative(path: &Path, project: &Path) -> String {
    let shared = path.iter().zip(project).take_while(|(one, other)| one == other).count();
    let up = project.iter().skip(shared).map(|_| "..".to_owned());
    let down = path.iter().skip(shared).map(|name| path_text(Path::new(name)));
    let parts: Vec<_> = up.chain(down).collect();
    if parts.is_empty() { ".".to_owned() } else { parts.join("/") }
}

fn shortened(paths: Vec<String>) -> Vec<String> {
    let mut alike: BTreeMap<String, Vec<String>> = BTreeMap::new();
    for path in paths {
        let (folder, name) = path.split_at(path.rfind('/').map_or(0, |at| at + 1));
        let pattern = match name.rsplit_once('.') {
            Some((_, extension)) if !name.starts_with('.') => format!("{folder}*.{extension}"),
            _ => path.clone(),
        };
        alike.entry(pattern).or_default().push(path);
    }
    let collapse = |(pattern, paths): (String, Vec<String>)| {
        if paths.len() > MOST_ALIKE { vec![pattern] } else { paths }
    };
    let mut paths: Vec<_> = alike.into_iter().flat_map(collapse).collect();
    // Settings are what is missed most, so they are the last to be cut.
    paths.sort_by_cached_key(|path| (!path.contains(".env"), path.matches('/').count()));
    if paths.len() > MOST_LISTED {
        let more = paths.split_off(MOST_LISTED).len();
        paths.push(format!("… and {more} more"));
    }
    paths
}

pub fn is_repository(folder: &Path) -> bool {
    let dot_git = folder.join(".git");
    dot_git.is_file() || dot_git.join("HEAD").is_file()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_long_list_is_collapsed_and_cut_but_keeps_its_settings() {
        let logs = (0..900).map(|n| format!("logs/{n}.log"));
        let others = (0..60).map(|n| format!("part-{n}/cache"));
        let listed = shortened(logs.chain(others).chain(["z/y/x/.env".to_owned()]).collect());
        assert_eq!(listed[..2], ["z/y/x/.env", "logs/*.log"]);
        assert_eq!(listed[MOST_LISTED..], ["… and 12 more"]);
    }
}
