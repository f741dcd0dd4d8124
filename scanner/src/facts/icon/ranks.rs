//! Which images may be a project's icon, best first.

use crate::facts::name;

const EXTENSIONS: &[&str] = &["png", "svg", "webp", "jpg", "jpeg", "ico"];
/// How far below the project's top the place that a rule names may begin.
const MOST_DEPTH: usize = 2;
const DENSITIES: &[&str] = &["mdpi", "hdpi", "xhdpi", "xxhdpi", "xxxhdpi"];

#[rustfmt::skip]
/// Folders whose images stand for something other than the project.
const FOREIGN_FOLDERS: &[&str] = &[
    "test", "tests", "__tests__", "spec", "e2e", "fixtures", "__fixtures__", "testdata", "example",
    "examples", "sample", "samples", "demo", "demos", "template", "templates", "sponsors",
    "partners", "third_party", "screenshots", "debug",
];
#[rustfmt::skip]
/// Words that may stand beside "logo" without making it someone else's.
const VARIANT_WORDS: &[&str] = &[
    "app", "dark", "light", "color", "square", "round", "small", "large", "mark", "main", "maskable",
    "transparent", "full", "new",
];

/// A test, and an example that it is the first to pass.
type Rule = (fn(&Candidate<'_>) -> bool, &'static str);

#[rustfmt::skip]
const RULES: &[Rule] = &[
    (|it| it.is_android() && it.launcher == Some(&it.stem), "app/src/main/res/drawable/brand.png"),
    (|it| it.is_android() && it.stem == "ic launcher", "android/app/src/main/res/mipmap-xhdpi/ic_launcher.webp"),
    (|it| it.folder.ends_with(".appiconset") && it.depth() <= MOST_DEPTH + 4, "ios/Runner/Assets.xcassets/AppIcon.appiconset/1024.png"),
    (|it| it.stem.starts_with("apple touch icon") && it.is_near(), "public/apple-touch-icon-180x180.png"),
    (|it| it.is_logo() && it.is_in(&["public", "static"]), "apps/web/public/icon-512.png"),
    (|it| it.is_logo() && it.is_in(&["app", "src-tauri/icons", "resources", "build"]), "src/app/icon.svg"),
    (|it| it.stem == "icon" && it.is_in(&["assets", "assets/images"]), "assets/images/icon.png"),
    (|it| it.stem.starts_with("favicon") && !it.is_ico && it.is_near(), "docs/favicon-32x32.png"),
    (|it| it.is_logo() && (it.folder.is_empty() || it.is_in(&["assets", "docs", ".github"])), "assets/kestrel-logo.svg"),
    (|it| it.stem == "favicon" && it.is_near(), "public/favicon.ico"),
    (|it| it.is_logo() && it.is_near(), "docs/_static/img/logo_dark.png"),
    (|it| it.stem == it.project && it.depth() <= MOST_DEPTH, "art/kestrel.svg"),
];

pub struct Candidate<'a> {
    folder: &'a str,
    /// The file's name without its extension, as words in lower case.
    stem: String,
    is_ico: bool,
    project: &'a str,
    launcher: Option<&'a str>,
}

impl<'a> Candidate<'a> {
    /// `project` and `launcher` are names as [`name::key`] writes them.
    pub fn new(path: &'a str, project: &'a str, launcher: Option<&'a str>) -> Option<Self> {
        let (rest, extension) = path.rsplit_once('.')?;
        let extension = EXTENSIONS.iter().find(|known| known.eq_ignore_ascii_case(extension))?;
        let (folder, stem) = rest.rsplit_once('/').unwrap_or(("", rest));
        let is_ico = *extension == "ico";
        (!is_foreign(folder)).then(|| Self {
            folder,
            stem: name::key(stem),
            is_ico,
            project,
            launcher,
        })
    }

    pub fn rank(&self) -> Option<usize> {
        RULES.iter().position(|(passes, _)| passes(self))
    }

    pub fn depth(&self) -> usize {
        self.folder.split_terminator('/').count()
    }

    /// An Android folder's density, then the largest number in the file's name.
    pub fn size_in_name(&self) -> (Option<usize>, u32) {
        let density = self.folder.rsplit('-').next();
        let numbers =
            self.stem.split(|c: char| !c.is_ascii_digit()).filter_map(|it| it.parse().ok());
        (DENSITIES.iter().position(|known| Some(*known) == density), numbers.max().unwrap_or(0))
    }

    fn is_near(&self) -> bool {
        self.depth() <= MOST_DEPTH + 1
    }

    fn is_in(&self, places: &[&str]) -> bool {
        let is_place = |place: &&str| {
            self.folder
                .strip_suffix(place)
                .is_some_and(|above| above.is_empty() || above.ends_with('/'))
        };
        self.is_near() && places.iter().any(is_place)
    }

    fn is_android(&self) -> bool {
        self.folder
            .split_once("src/main/res/")
            .is_some_and(|(module, _)| module.matches('/').count() <= MOST_DEPTH + 2)
    }

    /// Named "logo" or "icon", with nothing else but the project's name, a variant or a size.
    fn is_logo(&self) -> bool {
        let without_size = |word: &'_ str| -> String {
            let is_size = word.chars().all(|c| c.is_ascii_digit() || c == 'x');
            if is_size { String::new() } else { word.trim_end_matches(char::is_numeric).to_owned() }
        };
        let is_sign = |word: &str| matches!(word, "logo" | "icon" | "appicon" | "logomark");
        let is_own = |word: &str| self.project.split(' ').any(|own| own == word);
        let mut has_sign = false;
        let is_plain = self.stem.split(' ').all(|written| {
            let word = without_size(written);
            has_sign |= is_sign(&word);
            word.is_empty() || is_sign(&word) || is_own(written) || VARIANT_WORDS.contains(&&*word)
        });
        is_plain && has_sign
    }
}

pub fn is_foreign(folder: &str) -> bool {
    folder.split('/').any(|name| FOREIGN_FOLDERS.iter().any(|it| it.eq_ignore_ascii_case(name)))
}

#[cfg(test)]
mod tests {
    use super::*;

    fn rank(path: &str) -> Option<usize> {
        Candidate::new(path, "kestrel", Some("brand"))?.rank()
    }

    #[test]
    fn every_rule_is_the_first_to_match_its_example() {
        for (position, (_, example)) in RULES.iter().enumerate() {
            assert_eq!(rank(example), Some(position), "{example}");
        }
    }

    #[test]
    fn other_images_are_no_candidates() {
        for path in [
            "tests/fixtures/logo.png",
            "assets/google-logo.svg",
            "public/icon-close.svg",
            "public/vite.svg",
            "a/b/c/d/logo.png",
            "logo.psd",
        ] {
            assert_eq!(rank(path), None, "{path}");
        }
    }
}
