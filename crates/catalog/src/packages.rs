//! How long a package's name and version may be, and how PyPI spells a name.

pub const LONGEST_NAME: usize = 214;
pub const LONGEST_VERSION: usize = 128;

/// As PEP 503 spells it: lower case, with one hyphen for each run of `-`, `_` and `.`.
pub fn pypi_name(name: &str) -> String {
    let mut normal = String::with_capacity(name.len());
    for letter in name.chars() {
        match letter {
            '-' | '_' | '.' if normal.ends_with('-') => {}
            '-' | '_' | '.' => normal.push('-'),
            _ => normal.push(letter.to_ascii_lowercase()),
        }
    }
    normal
}
