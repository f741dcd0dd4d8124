//! Tells a path in the project from everything else that is written with dots and slashes.

use hangar_catalog::folders;
use percent_encoding::percent_decode_str;

use crate::project::name;

const MOST_BYTES: usize = 240;
#[rustfmt::skip]
const ENDINGS: &[&str] = &[
    "astro", "bash", "bat", "c", "cc", "cfg", "cjs", "clj", "cmake", "conf", "cpp", "cs", "csproj",
    "css", "csv", "dart", "erb", "ex", "exs", "go", "gradle", "graphql", "h", "hpp", "hs", "html",
    "ini", "ipynb", "java", "jpg", "js", "json", "jsonc", "jsx", "kt", "kts", "lock", "lua", "md",
    "mdc", "mdx", "mjs", "mts", "nix", "php", "plist", "png", "prisma", "proto", "ps1", "py", "pyi",
    "rake", "rb", "rs", "rst", "scala", "scss", "sh", "sln", "sql", "svelte", "svg", "swift", "tf",
    "toml", "ts", "tsx", "txt", "vue", "xml", "yaml", "yml", "zig",
];
/// Words that stand for any name.
#[rustfmt::skip]
const STAND_INS: &[&str] = &[
    "foo", "bar", "baz", "xxx", "xxxx", "xyz", "nnn", "nnnn", "yyyy", "yyyymmdd", "my", "your", "some",
    "something", "filename", "kebab", "snake", "camel", "pascal",
];
const STAND_IN_STEMS: &[&str] = &["file", "name", "x", "n", "componentname"];
/// What comes before the dot of a method that is named like an ending, as in `res.json`.
#[rustfmt::skip]
const RECEIVERS: &[&str] =
    &["res", "req", "response", "request", "c", "ctx", "this", "self", "z", "console", "process"];

#[derive(Debug)]
pub struct Written {
    /// With `/`, and without `./`, a closing `/`, or what follows it, such as `:12`.
    pub path: String,
    /// How many bytes of the text it takes.
    pub length: usize,
    pub is_link: bool,
    pub is_folder: bool,
    pub has_leading_dot: bool,
}

impl Written {
    pub fn in_code(text: &str) -> Option<Self> {
        // A line, a symbol or a heading may follow a file's name.
        let path = text.split([':', '#']).next()?;
        let written = Self::new(&path.replace('\\', "/"), path.len(), false)?;
        let is_plain = |c: char| c.is_alphanumeric() || "._-/+".contains(c);
        let is_route = |name: &str| {
            let inner = name.strip_prefix(['(', '[']).and_then(|it| it.strip_suffix([')', ']']));
            inner.is_some_and(|inner| inner.chars().all(is_plain))
        };
        // A bracketed folder is a real name only between others, as in `app/[id]/page.tsx`.
        let names: Vec<_> = written.path.split('/').collect();
        let is_in_router = ["page", "route", "layout", "+page"]
            .iter()
            .any(|it| name(&written.path).split('.').next() == Some(it));
        let is_name = |name: &&str| name.chars().all(is_plain) || (is_in_router && is_route(name));
        (names.iter().all(is_name)
            && (path.len() == text.len() || written.ending().is_some())
            && !written.is_stand_in()
            && !written.is_address())
        .then_some(written)
    }

    pub fn in_link(address: &str) -> Option<Self> {
        let path = address.split(['#', '?']).next()?;
        let decoded = percent_decode_str(path).decode_utf8().ok()?;
        let written = Self::new(&decoded, path.len(), true)?;
        let is_odd = |c: char| c.is_control() || ":*<>{}$@\\|~".contains(c);
        // A lone word is a stand-in, as in `[text](url)`, or a page of a documentation site.
        let is_word = !path.contains(['.', '/']) && path.contains(char::is_lowercase);
        (!written.path.contains(is_odd)
            && !is_word
            && !written.is_stand_in()
            && !written.is_address())
        .then_some(written)
    }

    fn new(text: &str, length: usize, is_link: bool) -> Option<Self> {
        let path = text.strip_prefix("./").unwrap_or(text);
        let path = path.strip_suffix('/').unwrap_or(path);
        let is_name = |name: &str| {
            !name.is_empty()
                && !name.ends_with('.')
                && !name.contains("..")
                && !name.starts_with('-')
                && !folders::is_never_entered(name)
        };
        (length <= MOST_BYTES && path.split('/').all(is_name)).then(|| Self {
            path: path.to_owned(),
            length,
            is_link,
            is_folder: text.ends_with('/'),
            has_leading_dot: text.starts_with("./"),
        })
    }

    /// The ending of a kind of file, without its dot.
    pub fn ending(&self) -> Option<&str> {
        let (stem, ending) = name(&self.path).rsplit_once('.')?;
        (!self.is_folder && !stem.is_empty() && ENDINGS.contains(&ending)).then_some(ending)
    }

    /// Whether its form alone shows it, with no folder of the project to start from.
    pub fn is_plainly_a_path(&self) -> bool {
        if self.is_link || self.path.contains('/') {
            return self.is_link || self.is_folder || self.ending().is_some();
        }
        let stem = self.path.split('.').next().unwrap_or_default();
        let is_library = self.path.ends_with(".js") && stem.starts_with(char::is_uppercase);
        // `.test.ts` and `_test.go` are how names end.
        let is_suffix = self.path.starts_with(['.', '_']);
        (self.is_folder || self.ending().is_some())
            && !is_library
            && !is_suffix
            && !RECEIVERS.contains(&stem)
    }

    fn is_stand_in(&self) -> bool {
        let mut spaced = String::new();
        for (previous, c) in " ".chars().chain(self.path.chars()).zip(self.path.chars()) {
            if previous.is_lowercase() && c.is_uppercase() {
                spaced.push(' ');
            }
            spaced.extend(c.to_lowercase());
        }
        let stem = name(&self.path).split('.').next().unwrap_or_default().to_lowercase();
        // `bar` ends many real names, such as `NavBar`.
        let is_stand_in =
            |word: &str| STAND_INS.contains(&word) && (word != "bar" || stem == "bar");
        spaced.split(|c: char| !c.is_alphanumeric()).any(is_stand_in)
            || STAND_IN_STEMS.contains(&stem.as_str())
            || self.path.contains("path/to")
    }

    /// Such as `example.com/docs/a.html`.
    fn is_address(&self) -> bool {
        let first = self.path.split('/').next().unwrap_or_default();
        let domains = [".com", ".org", ".net", ".io", ".dev", ".app", ".ai", ".land", ".in"];
        domains.iter().any(|it| first.ends_with(it)) || first == "docs.rs"
    }

    /// `target` in the same style, as seen from the folder `from`. None if it would need quoting.
    pub fn respelled(&self, from: &str, target: &str) -> Option<String> {
        let from: Vec<_> = from.split('/').filter(|name| !name.is_empty()).collect();
        let shared = from.iter().zip(target.split('/')).take_while(|(a, b)| *a == b).count();
        let rest: Vec<_> = target.split('/').skip(shared).collect();
        let start = match from.len() - shared {
            0 if self.has_leading_dot => "./".to_owned(),
            ups => "../".repeat(ups),
        };
        let path = format!("{start}{}{}", rest.join("/"), if self.is_folder { "/" } else { "" });
        let is_safe = |c: char| {
            c.is_alphanumeric() || "._-/+@ ".contains(c) || (!self.is_link && "[]()".contains(c))
        };
        (!rest.is_empty() && path.chars().all(is_safe))
            .then(|| if self.is_link { path.replace(' ', "%20") } else { path })
    }
}
