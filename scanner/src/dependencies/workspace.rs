//! What manifests say, in the terms that all ecosystems share.

use gix::glob::wildmatch::Mode;
use hangar_api::dependencies::DependencySource;
use hangar_api::scan::ProblemCode;

use super::HashMap;
use super::lock::Lockfile;
use super::tree::{self, Node, Syntax};
use crate::files::{File, ProjectFiles, formats};
use crate::problems::Cause;
use crate::relative;

/// Manifests that are installed together, from one lockfile. Often there is only one.
pub struct Workspace {
    pub manager: &'static str,
    pub members: Vec<Member>,
    pub lockfile: Option<Lockfile>,
    pub locking: Locking,
    pub private: PrivateNames,
    /// By the user's own settings, which say less of a project than its lockfile does.
    pub user_private: PrivateNames,
}

/// How people fix versions with this kind of manifest.
#[derive(Clone, Copy, PartialEq)]
pub enum Locking {
    Lockfile,
    /// The manifest lists every package, and is its own lock if it pins them all.
    Pins,
    None,
}

pub struct Member {
    pub file: String,
    /// What other members call it.
    pub name: Option<String>,
    pub needs: Vec<Need>,
    /// False if it may need more than could be read.
    pub is_complete: bool,
}

/// A package that a manifest asks for.
#[derive(Debug, Clone)]
pub struct Need {
    pub name: String,
    /// What the manifest calls it, if that is not its name.
    pub alias: Option<String>,
    pub constraint: Option<String>,
    /// The one version that the manifest allows.
    pub pin: Option<String>,
    pub source: DependencySource,
    pub dev: Option<bool>,
    /// False where a tool wrote it down on behalf of another package.
    pub is_direct: bool,
    pub is_private: bool,
    /// Whether a lock may pass it over, as with a marker or a peer.
    pub is_conditional: bool,
    /// The file that names it, if the manifest only inherits it.
    pub named_in: Option<String>,
}

/// The names that some configuration may take from a private index, as globs.
#[derive(Default, Clone)]
pub struct PrivateNames(pub Vec<String>);

impl Workspace {
    pub fn new(manager: &'static str, members: Vec<Member>, lockfile: Option<Lockfile>) -> Self {
        Self {
            manager,
            members,
            lockfile,
            locking: Locking::Lockfile,
            private: PrivateNames::default(),
            user_private: PrivateNames::default(),
        }
    }
}

impl Member {
    pub fn new(file: &File) -> Self {
        Self { file: file.path.clone(), name: None, needs: Vec::new(), is_complete: true }
    }

    pub fn unreadable(file: &File) -> Self {
        Self { is_complete: false, ..Self::new(file) }
    }

    pub fn folder(&self) -> &str {
        relative::parent(&self.file)
    }
}

impl Need {
    /// A direct need of a package from the registry.
    pub fn new(name: &str, constraint: Option<&str>, dev: bool) -> Self {
        Self {
            name: name.to_owned(),
            alias: None,
            constraint: constraint.map(str::trim).filter(|it| !it.is_empty()).map(str::to_owned),
            pin: None,
            source: DependencySource::Registry,
            dev: Some(dev),
            is_direct: true,
            is_private: false,
            is_conditional: false,
            named_in: None,
        }
    }

    pub fn pinned(self, pin: Option<&str>) -> Self {
        Self { pin: pin.map(str::to_owned), ..self }
    }

    pub fn from(self, source: DependencySource) -> Self {
        Self { source, ..self }
    }

    /// What the manifest calls it.
    pub fn key(&self) -> &str {
        self.alias.as_deref().unwrap_or(&self.name)
    }
}

impl PrivateNames {
    pub fn all_if(has_private_index: bool) -> Self {
        Self(has_private_index.then(|| "*".to_owned()).into_iter().collect())
    }

    pub fn contains(&self, name: &str) -> bool {
        let matches =
            |glob: &str| gix::glob::wildmatch(glob.into(), name.into(), Mode::IGNORE_CASE);
        self.0.iter().any(|glob| matches(glob))
    }
}

/// Whether a group, an extra or a file of this name is for development only.
pub fn is_for_development(name: &str) -> bool {
    #[rustfmt::skip]
    const WORDS: &[&str] = &[
        "dev", "devel", "develop", "development", "test", "tests", "testing", "doc", "docs", "lint",
        "linting", "typing", "ci", "coverage", "bench", "benchmark", "benchmarks",
    ];
    let mut words = name.split(|c: char| !c.is_ascii_alphanumeric());
    words.any(|word| WORDS.iter().any(|known| word.eq_ignore_ascii_case(known)))
}

/// A manifest's text. One that cannot be read, or is in the middle of a merge, is a problem.
pub fn read_text(files: &ProjectFiles, file: &File) -> Option<String> {
    let text = files.read_text(file)?;
    match formats::conflict(&text) {
        Some(cause) => refuse(files, file, &cause),
        None => Some(text),
    }
}

/// The texts of manifests, for `parse_by_folder` to borrow from.
pub fn read_texts<'f>(
    files: &ProjectFiles,
    manifests: &[&'f File],
) -> Vec<(&'f File, Option<String>)> {
    manifests.iter().map(|file| (*file, read_text(files, file))).collect()
}

/// The manifests that could be read, by their folder.
pub fn parse_by_folder<'a>(
    files: &ProjectFiles,
    texts: &'a [(&File, Option<String>)],
    syntax: Syntax,
) -> HashMap<&'a str, Node<'a>> {
    let parsed = texts.iter().filter_map(|(file, text)| {
        Some((file.folder(), parse(files, file, text.as_deref(), syntax)?))
    });
    parsed.collect()
}

fn parse<'a>(
    files: &ProjectFiles,
    file: &File,
    text: Option<&'a str>,
    syntax: Syntax,
) -> Option<Node<'a>> {
    tree::parse(text?, syntax).map_or_else(|fault| refuse(files, file, &fault.cause), Some)
}

/// What `take` makes of a manifest or a configuration file.
pub fn read_tree<T>(
    files: &ProjectFiles,
    file: &File,
    syntax: Syntax,
    take: impl FnOnce(&Node<'_>) -> T,
) -> Option<T> {
    let text = read_text(files, file);
    parse(files, file, text.as_deref(), syntax).map(|tree| take(&tree))
}

pub fn refuse<T>(files: &ProjectFiles, file: &File, cause: &Cause) -> Option<T> {
    files.report(ProblemCode::MalformedFile, &file.path, &cause.0);
    None
}
