//! One folder taken as a project, for a caller that holds a text about it against the disk.

use std::io;
use std::path::{Path, PathBuf};

use hangar_api::instructions::InstructionEdit;
use hangar_api::scan::{Checkout, Problem};

use crate::discovery::Found;
pub use crate::files::encoding::utf16_text;
use crate::files::text::{TextReader, Unread};
use crate::files::{self, formats};
use crate::git::{self, Repository, User, dot_git};
use crate::problems::{Problems, unreadable_project, without_panic};
use crate::rounds::{self, Reader};
pub use crate::walk::ignored::is_ignored;
use crate::walk::skim::Skim;
use crate::{Options, cloud};

/// A project's files that are neither ignored nor vendored.
#[derive(Debug, Default)]
pub struct Listing {
    /// Relative to the project, with `/`, in order. Links are among them.
    pub files: Vec<String>,
    /// Whether part of the project could not be listed.
    pub is_partial: bool,
    pub problems: Vec<Problem>,
}

fn whole(folder: &Path) -> Found {
    let is_repository = dot_git::is_repository(folder);
    Found { folder: folder.to_owned(), is_repository, apart: Vec::new(), lacks_manifest: false }
}

/// What a scan says of it, less the derived fields. None for a bare repository.
pub fn facts(folder: &Path, options: &Options) -> Option<Checkout> {
    rounds::on_deep_stacks(|| Reader::new(options).read(&whole(folder)).0)
}

pub fn list(folder: &Path, options: &Options) -> Listing {
    let list = || {
        let mut problems = Problems::default();
        let user = User::new(options.home.as_deref());
        let (skim, _) = Skim::of(&whole(folder), &user, &mut problems);
        let mut files: Vec<_> =
            skim.files.into_iter().chain(skim.links).map(|it| it.path).collect();
        files.sort_unstable();
        Listing { files, is_partial: skim.is_partial, problems: problems.into_list() }
    };
    rounds::on_deep_stacks(|| without_panic(list)).unwrap_or_else(|cause| Listing {
        files: Vec::new(),
        is_partial: true,
        problems: vec![unreadable_project(&cause)],
    })
}

/// The top of the repository that `folder` is in, or else `folder`.
pub fn top(folder: &Path) -> PathBuf {
    folder.ancestors().find(|it| dot_git::is_repository(it)).unwrap_or(folder).to_owned()
}

/// The latest commits that changed one of `files`. None without a repository that can be read.
pub fn edits(
    folder: &Path,
    files: &[String],
    most: usize,
    options: &Options,
) -> (Option<Vec<InstructionEdit>>, Vec<Problem>) {
    let (user, mut problems) = (User::new(options.home.as_deref()), Problems::default());
    let edits = problems.attempt("History", || {
        let repository = Repository::of(folder, dot_git::is_repository(folder), &user)?;
        repository.map(|repository| git::edits::latest(&repository, files, most)).transpose()
    });
    (edits.flatten(), problems.into_list())
}

/// The first `most` bytes of a file. None if it is absent, or not a regular file.
pub fn read_bytes(file: &Path, most: u64) -> io::Result<Option<Vec<u8>>> {
    if !file.exists() && cloud::has_stub(file) {
        return Err(cloud::not_downloaded());
    }
    files::read_regular(file, most)
}

/// A file's text however it was saved, with `\n` for every line end.
pub fn read_text(file: &Path) -> Option<String> {
    let bytes = files::read_regular(file, formats::MOST_PARSED_BYTES).ok()??;
    Some(files::encoding::decode(bytes))
}

pub fn read_json(file: &Path) -> Option<serde_json::Value> {
    formats::parse_json(&read_text(file)?).ok()
}

pub fn read_toml(file: &Path) -> Option<serde_json::Value> {
    formats::parse_toml(&read_text(file)?).ok()
}

/// Reads one source after another.
#[derive(Debug, Default)]
pub struct Sources(TextReader);

impl Sources {
    /// Empty for what is not a regular text file of `most` bytes or fewer.
    pub fn read(&mut self, file: &Path, most: u64) -> io::Result<&[u8]> {
        if !file.symlink_metadata()?.is_file() {
            return Ok(&[]);
        }
        match self.0.read(file, most) {
            Ok(text) => Ok(text),
            Err(Unread::Binary | Unread::TooLarge) => Ok(&[]),
            Err(Unread::Placeholder) => Err(cloud::not_downloaded()),
            Err(Unread::Failed(error)) => Err(error),
        }
    }
}
