//! Whether a path that may not exist would be ignored.

use std::path::Path;

use super::ignore_rules::{self, IgnoreRules};

/// By the `.gitignore` files alone, so that every machine answers alike. `path` starts at `top`,
/// has `/` between its names, and may be a file or a folder.
pub fn is_ignored(top: &Path, path: &str) -> bool {
    let (mut rules, mut way) = (IgnoreRules::default(), String::new());
    for name in path.split('/') {
        let file = format!("{way}.gitignore");
        if let Ok(Some(patterns)) = ignore_rules::read(&top.join(&file)) {
            rules.add(&patterns, file.as_bytes());
        }
        way.push_str(name);
        if rules.ignore(way.as_bytes(), true) {
            return true;
        }
        way.push('/');
    }
    false
}
