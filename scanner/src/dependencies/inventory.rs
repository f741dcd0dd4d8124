//! A project's rows: checked, merged to one for each name and version, and capped.

use hangar_api::dependencies::{Dependency, DependencySource, Manifest};
use hangar_api::scan::ProblemCode;
use hangar_catalog::packages::{LONGEST_NAME, LONGEST_VERSION};
use hangar_catalog::text;

use super::{Dependencies, HashMap, folders, ranges};
use crate::files::ProjectFiles;

const MOST_ROWS: usize = 100_000;
const MOST_CONSTRAINT_CHARS: usize = 400;

pub struct Inventory<'a> {
    files: &'a ProjectFiles,
    rows: Vec<Dependency>,
    manifests: Vec<Manifest>,
    /// By lower case.
    spellings: HashMap<String, String>,
}

impl<'a> Inventory<'a> {
    pub fn new(files: &'a ProjectFiles) -> Self {
        Self { files, rows: Vec::new(), manifests: Vec::new(), spellings: HashMap::default() }
    }

    pub fn add_manifest(&mut self, manifest: Manifest) {
        self.manifests.push(manifest);
    }

    /// A row that cannot be a package's becomes a problem of `file`.
    pub fn add(&mut self, row: Dependency, file: &str) {
        let version = row.version.as_deref().unwrap_or_default();
        let is_word = |word: &str| {
            word.bytes().all(|byte| byte.is_ascii_graphic())
                || !word.contains(|c: char| c.is_whitespace() || text::is_unprintable(c))
        };
        let is_address = row.name.contains(':') && row.name.contains(['/', '@']);
        let (code, fault) = if row.name.len() > LONGEST_NAME {
            (ProblemCode::OverLimit, format!("its name is over {LONGEST_NAME} bytes"))
        } else if version.len() > LONGEST_VERSION {
            (ProblemCode::OverLimit, format!("its version is over {LONGEST_VERSION} bytes"))
        } else if row.name.is_empty() || is_address || !is_word(&row.name) || !is_word(version) {
            (ProblemCode::MalformedFile, "its name or version is not valid".to_owned())
        } else {
            self.rows.push(row);
            if self.rows.len() >= 2 * MOST_ROWS {
                self.compact();
            }
            return;
        };
        self.files.report(code, file, &format!("A package is left out: {fault}"));
    }

    /// Gives a name in which case does not matter the spelling that was met first.
    pub fn respell(&mut self, name: &mut String) {
        name.clone_from(self.spellings.entry(name.to_lowercase()).or_insert_with(|| name.clone()));
    }

    pub fn finish(mut self) -> Dependencies {
        self.compact();
        let mut packages: Vec<Dependency> = Vec::with_capacity(self.rows.len());
        // A row without a version sorts before the others of its name.
        let mut open: Option<usize> = None;
        let mut absorbed = Vec::new();
        for mut row in self.rows {
            if row.version.is_none() {
                open = Some(packages.len());
            } else if let Some(at) = open.filter(|&at| is_pinned_by(&packages[at], &row)) {
                merge(&mut row, &mut packages[at].clone());
                absorbed.push(at);
            }
            packages.push(row);
        }
        let mut positions = 0..;
        packages
            .retain(|_| positions.next().is_some_and(|at| absorbed.binary_search(&at).is_err()));
        self.manifests.sort_by(|a, b| folders::nearness(&a.file).cmp(&folders::nearness(&b.file)));
        Dependencies { packages, manifests: self.manifests }
    }

    fn compact(&mut self) {
        self.rows.sort_by(|a, b| identity(a).cmp(&identity(b)));
        self.rows.dedup_by(|later, kept| {
            let is_same = identity(later) == identity(kept);
            if is_same {
                merge(kept, later);
            }
            is_same
        });
        if self.rows.len() > MOST_ROWS {
            let direct = self.rows.iter().filter(|row| row.direct).count();
            let mut room = 0..MOST_ROWS.saturating_sub(direct);
            self.rows.retain(|row| row.direct || room.next().is_some());
            self.rows.truncate(MOST_ROWS);
            let message = format!("Only {MOST_ROWS} dependencies are listed, direct ones first");
            self.files.report(ProblemCode::OverLimit, ".", &message);
        }
    }
}

pub fn shorten(constraint: String) -> String {
    let is_plain = constraint.bytes().all(|byte| (b' '..=b'~').contains(&byte));
    if is_plain && constraint.len() <= MOST_CONSTRAINT_CHARS {
        return constraint;
    }
    text::shorten(&text::one_line(&constraint), MOST_CONSTRAINT_CHARS)
}

fn identity(row: &Dependency) -> impl Ord {
    (row.ecosystem, row.name.as_str(), row.version.as_deref())
}

/// Whether one manifest's range is pinned by another, as pyproject.toml's by requirements.txt.
fn is_pinned_by(open: &Dependency, pinned: &Dependency) -> bool {
    let range = open.constraint.as_deref().unwrap_or_default();
    let version = pinned.version.as_deref().unwrap_or_default();
    (open.ecosystem, &open.name, open.source) == (pinned.ecosystem, &pinned.name, pinned.source)
        && pinned.direct
        && ranges::allows(open.ecosystem, range, version) != Some(false)
}

fn merge(kept: &mut Dependency, other: &mut Dependency) {
    // Of a registry's package and a namesake from elsewhere, the one that can be looked up stays.
    let is_registry =
        kept.version.is_some() && [kept.source, other.source].contains(&DependencySource::Registry);
    if other.direct && rank(other) < rank(kept) {
        std::mem::swap(kept, other);
    }
    if is_registry {
        kept.source = DependencySource::Registry;
    }
    kept.version = kept.version.take().or(other.version.take());
    kept.private |= other.private;
    kept.dev = match (kept.dev, other.dev) {
        (Some(false), _) | (_, Some(false)) => Some(false),
        (Some(true), Some(true)) => Some(true),
        _ => None,
    };
}

fn rank(row: &Dependency) -> impl Ord {
    (!row.direct, row.manifest.as_deref().map(folders::nearness))
}
