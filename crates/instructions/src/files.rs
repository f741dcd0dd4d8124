//! Which instruction files a project has, and which it inherits.

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};

use hangar_api::instructions::InheritedFile;
use hangar_api::scan::{Problem, ProblemCode};
use hangar_scanner::{outline, path_text};

use crate::document::Document;
use crate::project::Project;

pub const AGENTS: &str = "AGENTS.md";
pub const CLAUDE: &str = "CLAUDE.md";
pub const CLAUDE_IN_FOLDER: &str = ".claude/CLAUDE.md";
const AT_TOP: [&str; 3] = [AGENTS, CLAUDE, CLAUDE_IN_FOLDER];

const MOST_BYTES: u64 = 4 << 20;
const MOST_NESTED: usize = 200;
const MOST_PARENTS: usize = 6;
/// An instruction file in such a folder is about some other project.
#[rustfmt::skip]
pub const SPECIMENS: &[&str] = &[
    "fixtures", "__fixtures__", "testdata", "test-data", "snapshots", "__snapshots__", "template",
    "templates", "stubs", "skills",
];

#[derive(Debug)]
pub struct Source {
    /// Relative to the project, with `/`.
    pub file: String,
    pub link_to: Option<String>,
    /// With links resolved.
    pub location: PathBuf,
    pub content: Content,
}

#[derive(Debug)]
pub enum Content {
    Text(Document),
    /// A link to a file that is listed too.
    Alias,
    Outside,
    Unreadable(String),
}

impl Source {
    pub fn document(&self) -> Option<&Document> {
        if let Content::Text(document) = &self.content { Some(document) } else { None }
    }

    pub fn is_at_top(&self) -> bool {
        AT_TOP.contains(&self.file.as_str())
    }

    /// The folder that it is in; empty at the top.
    pub fn folder(&self) -> &str {
        self.file.rsplit_once('/').map_or("", |(folder, _)| folder)
    }
}

pub struct Found {
    pub sources: Vec<Source>,
    is_cut: bool,
}

impl Found {
    /// The files at the top, with those that they are links to.
    pub fn at_top(&self, folder: &Path) -> Vec<String> {
        let sources = self.sources.iter().filter(|source| source.is_at_top());
        let names = sources.flat_map(|it| [Some(it.file.clone()), inside(folder, &it.location)]);
        names.flatten().collect::<BTreeSet<_>>().into_iter().collect()
    }

    pub fn problems(&self) -> Vec<Problem> {
        let unread = self.sources.iter().filter_map(|source| {
            let Content::Unreadable(cause) = &source.content else { return None };
            let message = format!("The file could not be read: {cause}");
            Some(Problem { code: ProblemCode::UnreadableFile, file: source.file.clone(), message })
        });
        let cut = self.is_cut.then(|| Problem {
            code: ProblemCode::OverLimit,
            file: ".".to_owned(),
            message: format!("Only {MOST_NESTED} instruction files below the top were checked"),
        });
        unread.chain(cut).collect()
    }
}

pub fn at_top(folder: &Path) -> Vec<Source> {
    read_all(folder, AT_TOP)
}

pub fn all(project: &Project) -> Found {
    let is_nested = |file: &&str| {
        file.rsplit_once('/').is_some_and(|(folder, name)| {
            [AGENTS, CLAUDE].contains(&name)
                && !AT_TOP.contains(file)
                && !folder.split('/').any(|name| SPECIMENS.contains(&name))
        })
    };
    let mut nested = project.listing.files.iter().map(String::as_str).filter(is_nested);
    let names = AT_TOP.into_iter().chain(nested.by_ref().take(MOST_NESTED));
    Found { sources: read_all(&project.folder, names), is_cut: nested.next().is_some() }
}

pub fn read_all<'a>(folder: &Path, files: impl IntoIterator<Item = &'a str>) -> Vec<Source> {
    let mut sources: Vec<_> = files.into_iter().filter_map(|file| read(folder, file)).collect();
    let mut taken: BTreeSet<_> =
        sources.iter().filter(|it| it.link_to.is_none()).map(|it| it.location.clone()).collect();
    for source in sources.iter_mut().filter(|it| it.link_to.is_some() && it.document().is_some()) {
        if !taken.insert(source.location.clone()) {
            source.content = Content::Alias;
        }
    }
    sources
}

fn read(folder: &Path, file: &str) -> Option<Source> {
    let path: PathBuf = folder.iter().chain(Path::new(file)).collect();
    let location = dunce::canonicalize(&path).unwrap_or_else(|_| path.clone());
    let inner = inside(folder, &location);
    let content = match inner.as_ref().map(|_| load(&location)) {
        None => Content::Outside,
        Some(Ok(Some(document))) => Content::Text(document),
        Some(Err(cause)) => Content::Unreadable(cause),
        Some(Ok(None)) if path.symlink_metadata().is_err() => return None,
        Some(Ok(None)) if path.exists() => Content::Unreadable("it is not a regular file".into()),
        Some(Ok(None)) => Content::Unreadable("it is a link to nothing".into()),
    };
    // A disk that ignores case may give the name back as it was first spelled.
    let link_to = inner.unwrap_or_else(|| path_text(&location));
    let link_to = Some(link_to).filter(|target| !target.eq_ignore_ascii_case(file));
    let mut source = Source { file: file.to_owned(), link_to, location, content };
    // Where git may not make links, as on Windows, it writes the target's name into a plain file.
    let target = source.document().map(|it| it.text.clone()).filter(|it| AT_TOP.contains(&&**it));
    if let Some(target) =
        target.filter(|it| path.with_file_name(it).is_file() && !path.ends_with(it))
    {
        (source.link_to, source.content) = (Some(target), Content::Alias);
    }
    Some(source)
}

/// The path from `folder` to `location`, unless that leaves it or enters git's own files.
fn inside(folder: &Path, location: &Path) -> Option<String> {
    let names = location.strip_prefix(folder).ok()?.iter().map(|name| name.to_string_lossy());
    let names: Vec<_> = names.collect();
    (!names.iter().any(|name| name.eq_ignore_ascii_case(".git"))).then(|| names.join("/"))
}

pub fn load(location: &Path) -> Result<Option<Document>, String> {
    match outline::read_bytes(location, MOST_BYTES + 1).map_err(|error| error.to_string())? {
        None => Ok(None),
        Some(bytes) if bytes.len() as u64 > MOST_BYTES => {
            Err(format!("it is larger than {} MiB", MOST_BYTES >> 20))
        }
        Some(bytes) => Document::decode(bytes).map(Some).ok_or_else(|| "it is not text".to_owned()),
    }
}

/// The files that the project links to outside itself, and then those of the folders above it.
pub fn inherited(folder: &Path, sources: &[Source]) -> Vec<InheritedFile> {
    let linked = sources.iter().filter(|source| matches!(source.content, Content::Outside));
    let parents = folder.ancestors().skip(1).take(MOST_PARENTS);
    let above = parents.flat_map(|parent| [parent.join(AGENTS), parent.join(CLAUDE)]);
    let mut seen = BTreeSet::new();
    let paths = linked.map(|source| source.location.clone()).chain(above);
    paths
        .filter(|path| {
            dunce::canonicalize(path).is_ok_and(|real| real.is_file() && seen.insert(real))
        })
        .map(|path| InheritedFile {
            tokens: load(&path).ok().flatten().map(|document| document.tokens()),
            path: path_text(&path),
        })
        .collect()
}
