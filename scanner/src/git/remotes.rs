//! The remotes that a repository's configuration names.

use std::collections::BTreeMap;
use std::path::Path;

use gix::bstr::{BString, ByteSlice};
use hangar_catalog::{paths, remote, text};

use super::{Repository, count};
use crate::path_text;

pub struct Remotes {
    pub count: u32,
    /// `origin`, else the current branch's remote, else the first by name.
    pub main: Option<Remote>,
}

pub struct Remote {
    pub name: String,
    /// Without credentials.
    pub address: String,
}

impl Remotes {
    pub fn read(repository: &Repository, branch: Option<&BString>) -> Self {
        let config = repository.git.config_snapshot();
        let mut addresses = BTreeMap::new();
        for (name, address) in subsection_values(&config, "remote", "url") {
            addresses.entry(name).or_insert(address);
        }
        let followed =
            branch.and_then(|it| config.string_by("branch", Some(it.as_bstr()), "remote"));
        let main = [Some(BString::from("origin")), followed]
            .into_iter()
            .find_map(|name| addresses.get_key_value(&name?))
            .or_else(|| addresses.first_key_value())
            .map(|(name, address)| Remote {
                name: path_text::of_bytes(name),
                address: shown(repository, &unaliased(&config, address)),
            });
        Self { count: count(addresses.len()), main }
    }
}

/// Whether `address` is a folder on this machine that is gone. Git tries it with `.git` too.
pub fn is_missing_folder(address: &str) -> bool {
    let is_absent = |path: &str| matches!(Path::new(path).try_exists(), Ok(false));
    // A network share can take a long time to say that it is away.
    Path::new(address).is_absolute()
        && !address.starts_with(r"\\")
        && is_absent(address)
        && is_absent(&format!("{address}.git"))
}

/// Every value of `section.*.key`, with the name that stands for the asterisk.
fn subsection_values(
    config: &gix::config::File,
    section: &str,
    key: &str,
) -> Vec<(BString, BString)> {
    let mut found = Vec::new();
    for section in config.sections_by_name(section).into_iter().flatten() {
        if let Some(name) = section.header().subsection_name() {
            let values = section.values(key).into_iter().filter(|value| !value.is_empty());
            found.extend(values.map(|value| (name.to_owned(), value)));
        }
    }
    found
}

/// Applies the longest matching `url.*.insteadOf`.
fn unaliased(config: &gix::config::File, address: &[u8]) -> Vec<u8> {
    let aliases = subsection_values(config, "url", "insteadOf").into_iter();
    let matching = aliases.filter(|(_, alias)| address.starts_with(alias));
    match matching.max_by_key(|(_, alias)| alias.len()) {
        Some((base, alias)) => [&base, &address[alias.len()..]].concat(),
        None => address.to_vec(),
    }
}

fn shown(repository: &Repository, address: &[u8]) -> String {
    let cleaned = remote::clean(&path_text::of_bytes(address));
    if cleaned.contains(':') || paths::is_absolute(&cleaned) {
        return cleaned.replace(text::is_unprintable, "");
    }
    // Linked worktrees share the address, which was written from the main one.
    let folder = match repository.main_folder() {
        Some(main) if !address.starts_with(b"~/") => main.join(address.to_path_lossy()),
        _ => repository.configured_path(address),
    };
    let plain = gix::path::normalize(folder.as_path().into(), &repository.work_tree);
    path_text::of_path(plain.as_deref().unwrap_or(&folder))
}
