//! The name that a project has in addresses and commands.

use crate::paths;
use crate::text::{fold, words};

const MAX_CHARS: usize = 64;

/// The slugs that a new project may take, best first: its name, then with its parent folder, then
/// with a number. The list has no end.
pub fn candidates(name: &str, path: &str) -> impl Iterator<Item = String> {
    let base = [name, paths::folder_name(path), "project"]
        .into_iter()
        .map(slugify)
        .find(|slug| !slug.is_empty());
    let base = base.unwrap_or_default();
    let parent = paths::parent(path)
        .map(paths::folder_name)
        .map(slugify)
        .filter(|parent| !parent.is_empty());
    let qualified = parent.map(|parent| with_suffix(&base, cut(&parent, MAX_CHARS / 2)));
    let stem = qualified.clone().unwrap_or_else(|| base.clone());
    let numbered = (2_u64..).map(move |number| with_suffix(&stem, &number.to_string()));
    [cut(&base, MAX_CHARS).to_owned()].into_iter().chain(qualified).chain(numbered)
}

fn slugify(text: &str) -> String {
    words(&fold(text)).collect::<Vec<_>>().join("-")
}

fn with_suffix(slug: &str, suffix: &str) -> String {
    format!("{}-{suffix}", cut(slug, MAX_CHARS - 1 - suffix.chars().count()))
}

fn cut(slug: &str, chars: usize) -> &str {
    slug.char_indices().nth(chars).map_or(slug, |(end, _)| slug[..end].trim_end_matches('-'))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_newcomer_appends_its_parent_folder_and_then_a_number() {
        let slugs: Vec<_> = candidates("Año Nuevo!", "/code/Old Work/app").take(3).collect();
        assert_eq!(slugs, ["ano-nuevo", "ano-nuevo-old-work", "ano-nuevo-old-work-2"]);
    }

    #[test]
    fn every_name_gets_a_slug_that_fits() {
        assert_eq!(candidates("日本", "/app").next().unwrap(), "日本");
        assert_eq!(candidates("🚀", "/code/rocket").next().unwrap(), "rocket");
        assert_eq!(candidates("..", "/---").nth(1).unwrap(), "project-2");
        let long = "é-".repeat(80);
        for slug in candidates(&long, &format!("/{long}/app")).take(12) {
            assert!(
                slug.chars().count() <= MAX_CHARS && !slug.contains("--") && !slug.ends_with('-'),
                "{slug}"
            );
        }
    }
}
