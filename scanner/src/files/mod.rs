//! A project's files: the list of them, and the one way to read them.

pub mod encoding;
pub mod formats;
pub mod probe;
pub mod text;

use std::cell::RefCell;
use std::collections::{BTreeMap, HashMap};
use std::fs;
use std::io::{self, Read};
use std::path::{Path, PathBuf};
use std::rc::Rc;

use hangar_api::scan::ProblemCode;
use jiff::Timestamp;
use serde_json::Value;

use crate::problems::{self, Problems, problem};
use crate::{cloud, path_text, relative};

/// The largest file read as text. Real lockfiles reach 50 MB.
const MOST_TEXT_BYTES: u64 = 128 << 20;
/// Several readers want the same manifest, so a text up to this size is kept.
const MOST_KEPT_BYTES: u64 = 256 << 10;
const MOST_KEPT_TEXTS: usize = 128;

#[derive(Debug, Clone, Default)]
pub struct File {
    /// Relative to the project, with `/`.
    pub path: String,
    pub size: u64,
    /// In Unix seconds.
    pub modified: u32,
    pub is_link: bool,
    /// False for installed dependencies, and for build output that git does not track.
    pub is_own: bool,
    /// Where it is, if `path` may not be how the disk spells it.
    pub location: Option<Box<Path>>,
}

impl File {
    pub fn name(&self) -> &str {
        relative::name(&self.path)
    }

    /// Empty at the top of the project.
    pub fn folder(&self) -> &str {
        relative::parent(&self.path)
    }
}

/// Only listed and probed files can be read, so no read leaves the project. Failures are recorded.
#[derive(Debug)]
pub struct ProjectFiles {
    folder: PathBuf,
    /// Sorted by path.
    files: Vec<File>,
    problems: RefCell<Problems>,
    probes: RefCell<BTreeMap<String, probe::Outcome>>,
    texts: RefCell<HashMap<String, String>>,
    documents: RefCell<HashMap<String, Rc<Value>>>,
}

impl ProjectFiles {
    pub fn new(folder: &Path, mut files: Vec<File>) -> Self {
        files.sort_by(|a, b| a.path.cmp(&b.path));
        Self {
            folder: folder.to_owned(),
            files,
            problems: RefCell::default(),
            probes: RefCell::default(),
            texts: RefCell::default(),
            documents: RefCell::default(),
        }
    }

    pub fn folder(&self) -> &Path {
        &self.folder
    }

    /// The files that the project's people wrote, by path.
    pub fn own(&self) -> impl Iterator<Item = &File> {
        self.files.iter().filter(|file| file.is_own)
    }

    pub fn get(&self, path: &str) -> Option<&File> {
        let position = self.files.binary_search_by(|file| file.path.as_str().cmp(path)).ok()?;
        Some(&self.files[position])
    }

    /// The project's own files under a folder, by path. The top's name is empty.
    pub fn below<'a>(&'a self, folder: &str) -> impl Iterator<Item = &'a File> + use<'a> {
        let start = if folder.is_empty() { String::new() } else { format!("{folder}/") };
        let rest = &self.files[self.files.partition_point(|file| file.path < start)..];
        let inside = &rest[..rest.partition_point(|file| file.path.starts_with(&start))];
        inside.iter().filter(|file| file.is_own)
    }

    /// A TOML, YAML or else JSON file, parsed once for all who ask. Null if it cannot be read.
    pub fn document(&self, file: &File) -> Rc<Value> {
        let parse = || match file.path.rsplit('.').next() {
            Some("toml") => self.read_toml(file),
            Some("yaml" | "yml") => self.read_yaml(file),
            _ => self.read_json(file),
        };
        let mut documents = self.documents.borrow_mut();
        let kept = documents.entry(file.path.clone());
        Rc::clone(kept.or_insert_with(|| Rc::new(parse().unwrap_or_default())))
    }

    pub fn newest_change(&self) -> Option<Timestamp> {
        Timestamp::from_second(self.own().map(|file| file.modified).max()?.into()).ok()
    }

    /// The file's text, whatever its encoding, with `\n` line ends.
    pub fn read_text(&self, file: &File) -> Option<String> {
        self.read_text_within(file, MOST_TEXT_BYTES)
    }

    /// As `read_text`, with a lower limit of whole MiB.
    pub fn read_text_within(&self, file: &File, most: u64) -> Option<String> {
        let file = self.resolve(file)?;
        if file.size > most {
            let message = format!("The file is over the limit of {} MiB", most >> 20);
            self.report(ProblemCode::OverLimit, &file.path, &message);
            return None;
        }
        let mut texts = self.texts.borrow_mut();
        if let Some(text) = texts.get(&file.path) {
            return Some(text.clone());
        }
        let text = encoding::decode(self.read_start(file, most)?);
        if file.size <= MOST_KEPT_BYTES && texts.len() < MOST_KEPT_TEXTS {
            texts.insert(file.path.clone(), text.clone());
        }
        Some(text)
    }

    /// The file's first `most` bytes.
    pub fn read_start(&self, file: &File, most: u64) -> Option<Vec<u8>> {
        let file = self.resolve(file)?;
        let record = |error| {
            self.problems.borrow_mut().add(problems::unreadable_file(&file.path, error));
        };
        read_regular(&self.location(file), most).map_err(record).ok()?
    }

    /// The file itself or, for a link, the listed file that it leads to.
    pub fn resolve<'a>(&'a self, file: &'a File) -> Option<&'a File> {
        if !file.is_link {
            return Some(file);
        }
        let target = dunce::canonicalize(self.location(file)).ok()?;
        let inner = path_text::with_slashes(target.strip_prefix(&self.folder).ok()?);
        self.get(&path_text::of_bytes(&inner))
    }

    /// Records a problem that a reader met.
    pub fn report(&self, code: ProblemCode, path: &str, message: &str) {
        self.problems.borrow_mut().add(problem(code, path, message));
    }

    pub fn into_problems(self) -> Problems {
        self.problems.into_inner()
    }

    fn location(&self, file: &File) -> PathBuf {
        file.location.as_deref().map_or_else(|| self.folder.join(&file.path), Path::to_owned)
    }
}

/// The first `most` bytes of a file. None if it is absent, or a pipe or device that could block.
pub fn read_regular(path: &Path, most: u64) -> io::Result<Option<Vec<u8>>> {
    let size = match fs::metadata(path) {
        Ok(metadata) if metadata.is_file() && cloud::is_placeholder(&metadata) => {
            return Err(cloud::not_downloaded());
        }
        Ok(metadata) if metadata.is_file() => metadata.len(),
        Err(error) if !is_absent(&error) => return Err(error),
        _ => return Ok(None),
    };
    let mut bytes = Vec::with_capacity(size.min(most) as usize + 1);
    fs::File::open(path)?.take(most).read_to_end(&mut bytes)?;
    Ok(Some(bytes))
}

pub fn is_absent(error: &io::Error) -> bool {
    matches!(error.kind(), io::ErrorKind::NotFound | io::ErrorKind::NotADirectory)
}
