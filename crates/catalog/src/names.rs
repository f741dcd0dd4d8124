//! Names that say nothing of a project, and what people add to a folder's when they copy it.

use crate::paths;
use crate::text::{fold, words};

#[rustfmt::skip]
/// What generators call a new project.
pub const PLACEHOLDERS: &[&str] = &[
    "my app", "myapp", "my application", "my project", "my package", "project", "untitled", "name",
    "my", "temp", "tmp", "source", "src", "main", "package", "vite project", "vite react shadcn ts",
    "vite react typescript starter", "my v0 project", "rest express", "nextjs", "next app",
    "nuxt app", "react app", "vue project", "flutter application 1", "laravel laravel",
];
#[rustfmt::skip]
/// Names that tell a project's role, but not which project it is.
pub const ROLES: &[&str] = &[
    "app", "api", "backend", "frontend", "client", "server", "web", "website", "site", "www", "ui",
    "mobile", "admin", "cli", "core", "docs", "android", "ios", "functions", "worker", "service",
];
const COPY_WORDS: &[&str] = &[
    "copy", "backup", "bak", "old", "new", "final", "test", "temp", "tmp", "orig", "main",
    "master", "develop", "copia", "respaldo", "viejo", "vieja", "antiguo", "antigua", "nuevo",
    "nueva", "prueba",
];
/// As in "Copy of kestrel", "Copia de kestrel" and "kestrel 2 de seguridad".
const JOINING_WORDS: &[&str] = &["of", "de", "seguridad"];

/// Whether a name tells a project from unrelated ones.
pub fn is_telling(name: &str) -> bool {
    let letters: String = words(name).collect();
    let others = ["root", "example", "demo"].iter();
    !PLACEHOLDERS.iter().chain(ROLES).chain(others).any(|common| common.replace(' ', "") == letters)
}

/// Whether a folder is named like one of a series, such as `chapter-2` or `puzzles-2024`.
pub fn is_in_series(path: &str) -> bool {
    let name = fold(paths::folder_name(path));
    !is_copy_like(path) && words(&name).any(|word| is_number(word) && !word.starts_with('v'))
}

/// What is left of the folder's name without copy words, numbers, versions and punctuation.
pub fn stem(path: &str) -> Option<String> {
    let name = fold(paths::folder_name(path));
    let is_added =
        |word: &&str| is_copy_word(word) || JOINING_WORDS.contains(word) || is_number(word);
    let stem: String = words(&name).filter(|word| !is_added(word)).collect();
    (stem.chars().count() >= 3).then_some(stem)
}

/// Whether a folder is named like `kestrel copy`, `kestrel-old`, `kestrel 2` or `kestrel (2)`.
pub fn is_copy_like(path: &str) -> bool {
    let name = fold(paths::folder_name(path));
    let is_numbered =
        name.trim_end_matches(')').rsplit_once([' ', '(']).is_some_and(|(_, last)| is_number(last));
    is_numbered || (words(&name).count() > 1 && words(&name).any(is_copy_word))
}

fn is_copy_word(word: &str) -> bool {
    COPY_WORDS.contains(&word.trim_end_matches(|c: char| c.is_ascii_digit()))
}

/// A counter, a part of a date, or a version.
fn is_number(word: &str) -> bool {
    let digits = word.strip_prefix('v').unwrap_or(word);
    !digits.is_empty() && digits.bytes().all(|byte| byte.is_ascii_digit())
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn copies_share_a_stem() {
        for name in [
            "Tide-Watch",
            "tidewatch copy 2",
            "Copia de tide_watch (1)",
            "tidewatch-v1.2-FINAL2",
            "tidewatch 2024-01-31",
            "tidewatch-main",
        ] {
            assert_eq!(stem(&format!("/code/{name}")).as_deref(), Some("tidewatch"), "{name}");
        }
        assert_eq!(stem("/code/new ui 2"), None);
    }

    #[test]
    fn a_name_of_one_word_is_never_copy_like() {
        let names = ["/kestrel (2)", "/kestrel 2", "/kestrel.bak", "/backup", "/base64", "/vue-3"];
        assert_eq!(names.map(is_copy_like), [true, true, true, false, false, false]);
    }
}
