//! What lockfiles say, in the terms that all ecosystems share.

use hangar_api::dependencies::DependencySource;

use super::tree::{self, Node, Syntax};
use super::{HashMap, ranges, workspace};
use crate::files::{File, ProjectFiles};
use crate::problems::Cause;
use crate::relative;

pub struct LockFormat {
    pub name: &'static str,
    pub manager: &'static str,
    pub read: fn(&str) -> Result<Lock, Cause>,
}

pub struct Lockfile {
    pub file: File,
    pub format: &'static LockFormat,
}

#[derive(Debug, Default)]
pub struct Lock {
    pub packages: Vec<Locked>,
    /// Whether `Locked::needs` is filled.
    pub has_graph: bool,
    /// The package that the lock has chosen for a need, where it records that.
    pub choices: HashMap<Choice, usize>,
    /// Names that entries need and that have no entry. Only workspace members may be among them.
    pub missing: Vec<String>,
}

#[derive(Debug, PartialEq, Eq, Hash)]
pub enum Choice {
    /// By a member's folder, seen from the lockfile's, and what that member calls the package.
    Member(String, String),
    /// By `name@range`.
    Range(String),
}

#[derive(Debug)]
pub struct Locked {
    pub name: String,
    pub version: Option<String>,
    pub source: DependencySource,
    pub dev: Option<bool>,
    /// None if the lock does not say which index it is from.
    pub is_private: Option<bool>,
    /// Whether the lock gives a public address, which the project's configuration may redirect.
    pub has_public_address: bool,
    /// Positions in `Lock::packages`.
    pub needs: Vec<u32>,
}

impl Lockfile {
    /// The first of `formats` that is in `folder`. One that git ignores comes after the others.
    pub fn find(
        files: &ProjectFiles,
        folder: &str,
        formats: impl IntoIterator<Item = &'static LockFormat> + Clone,
    ) -> Option<Self> {
        let first = |look: &dyn Fn(&str) -> Option<File>| {
            formats.clone().into_iter().find_map(|format| {
                Some(Self { file: look(&relative::join(folder, format.name))?, format })
            })
        };
        first(&|path| files.get(path).cloned()).or_else(|| first(&|path| files.probe(path)))
    }

    /// A failure is recorded. `is_member` knows the names that need no entry.
    pub fn read(&self, files: &ProjectFiles, is_member: impl Fn(&str) -> bool) -> Option<Lock> {
        let refuse = |cause| workspace::refuse(files, &self.file, &cause);
        if files.resolve(&self.file).is_none() {
            return refuse(Cause("The lockfile leads to no file of the project".to_owned()));
        }
        let text = workspace::read_text(files, &self.file)?;
        match (self.format.read)(&text) {
            Ok(lock) if lock.missing.iter().all(|name| is_member(name)) => Some(lock),
            Ok(_) => refuse(cut_short("it refers to packages that it does not list")),
            Err(cause) => refuse(cause),
        }
    }
}

impl Locked {
    pub fn new(name: &str, version: Option<&str>, source: DependencySource) -> Self {
        Self {
            name: name.to_owned(),
            version: version.filter(|it| !it.is_empty() && !it.contains(':')).map(str::to_owned),
            source,
            dev: None,
            is_private: None,
            has_public_address: false,
            needs: Vec::new(),
        }
    }
}

impl Lock {
    pub fn flat(packages: Vec<Locked>) -> Self {
        Self { packages, ..Self::default() }
    }

    /// A lock whose entries name what they need, with a version where the name is not enough.
    pub fn linked<N: AsRef<str>, V: AsRef<str>, I: Iterator<Item = (N, Option<V>)>>(
        mut packages: Vec<Locked>,
        needs_of_each: impl Iterator<Item = I>,
    ) -> Self {
        let mut missing = Vec::new();
        let by_name = ByName::new(packages.iter().map(|package| package.name.as_str()));
        let mut link = |needs: I| {
            let mut links = Vec::new();
            for (name, version) in needs {
                let before = links.len();
                let version = version.as_ref().map(V::as_ref);
                let fits =
                    |&at: &usize| version.is_none() || packages[at].version.as_deref() == version;
                links.extend(by_name.get(name.as_ref()).filter(fits).map(|at| at as u32));
                if links.len() == before {
                    missing.push(name.as_ref().to_owned());
                }
            }
            links
        };
        let links: Vec<Vec<u32>> = needs_of_each.map(&mut link).collect();
        drop(by_name);
        for (package, links) in packages.iter_mut().zip(links) {
            package.needs = links;
        }
        Self { packages, has_graph: true, missing, ..Self::default() }
    }
}

/// The positions at which each name occurs.
pub struct ByName<'a> {
    last: HashMap<&'a str, u32>,
    earlier: Vec<Option<u32>>,
}

impl<'a> ByName<'a> {
    /// Keeps the work linear when a file repeats one name without end.
    const MOST_NAMESAKES: usize = 64;

    pub fn new(names: impl Iterator<Item = &'a str>) -> Self {
        let mut last = HashMap::default();
        last.reserve(names.size_hint().0);
        let earlier = names.zip(0..).map(|(name, at)| last.insert(name, at)).collect();
        Self { last, earlier }
    }

    pub fn get(&self, name: &str) -> impl Iterator<Item = usize> + use<'_> {
        std::iter::successors(self.last.get(name).copied(), |&at| self.earlier[at as usize])
            .map(|at| at as usize)
            .take(Self::MOST_NAMESAKES)
    }
}

pub fn parse(text: &str, syntax: Syntax) -> Result<Node<'_>, Cause> {
    if text.trim_start().is_empty() {
        return Err(cut_short("it is empty"));
    }
    tree::parse(text, syntax).map_err(|fault| {
        if fault.is_at_end { cut_short("it ends in the middle of an entry") } else { fault.cause }
    })
}

pub fn cut_short(sign: &str) -> Cause {
    Cause(format!("The lockfile is cut short: {sign}. Restore it, or lock again"))
}

/// Refuses a format whose major version is above `newest`.
pub fn check_version(version: &Node<'_>, newest: u64) -> Result<(), Cause> {
    match ranges::numbers(version.text().unwrap_or_default()).first() {
        Some(&major) if major > newest => Err(Cause(format!(
            "The lockfile is of version {major}, and {newest} is the newest that Hangar reads"
        ))),
        _ => Ok(()),
    }
}

/// The text of a field that every entry has.
pub fn required<'n>(entry: &'n Node<'_>, field: &str) -> Result<&'n str, Cause> {
    entry[field].text().ok_or_else(|| cut_short(&format!("an entry has no {field}")))
}
