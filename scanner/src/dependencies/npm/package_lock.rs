//! package-lock.json and npm-shrinkwrap.json, versions 1 to 3.

use hangar_api::dependencies::DependencySource;

use super::{has_public_address, is_private, resolved_source, source, split_name};
use crate::dependencies::lock::{self, Choice, Lock, Locked};
use crate::dependencies::tree::{Node, Syntax};
use crate::problems::Cause;

const INSTALLED: &str = "node_modules/";

pub fn read(text: &str) -> Result<Lock, Cause> {
    let tree = lock::parse(text, Syntax::Json)?;
    lock::check_version(&tree["lockfileVersion"], 3)?;
    let mut lock = Lock::default();
    if !tree["packages"].exists() {
        add_nested(&tree, true, &mut lock);
    }
    for (path, entry) in tree["packages"].entries() {
        // The rest are the project's own folders.
        let Some((holder, key)) = path.rsplit_once(INSTALLED) else { continue };
        if !holder.contains(INSTALLED) {
            let choice = Choice::Member(holder.trim_end_matches('/').to_owned(), key.to_owned());
            lock.choices.insert(choice, lock.packages.len());
        }
        let source = if entry["link"].is_true() {
            DependencySource::Path
        } else {
            resolved_source(entry["resolved"].text())
        };
        let name = entry["name"].text().unwrap_or(key);
        lock.packages.push(locked(name, entry["version"].text(), source, entry));
    }
    Ok(lock)
}

/// Version 1 nests its entries, and writes aliases and addresses in place of versions.
fn add_nested(holder: &Node<'_>, is_top: bool, lock: &mut Lock) {
    for (key, entry) in holder["dependencies"].entries() {
        if is_top {
            lock.choices.insert(Choice::Member(String::new(), key.to_owned()), lock.packages.len());
        }
        let written = entry["version"].text().unwrap_or_default();
        let (name, version) =
            written.strip_prefix("npm:").and_then(split_name).unwrap_or((key, written));
        lock.packages.push(match source(version) {
            Some(source) => locked(name, None, source, entry),
            None => locked(name, Some(version), resolved_source(entry["resolved"].text()), entry),
        });
        add_nested(entry, false, lock);
    }
}

fn locked(name: &str, version: Option<&str>, source: DependencySource, entry: &Node<'_>) -> Locked {
    Locked {
        dev: Some(entry["dev"].is_true()),
        is_private: is_private(entry["resolved"].text()),
        has_public_address: has_public_address(entry["resolved"].text()),
        ..Locked::new(name, version, source)
    }
}
