//! The working tree as it is on the disk: tracked and untracked files, byte for byte.

use std::collections::{BTreeMap, HashMap, HashSet, VecDeque};
use std::fs::{self, File, Metadata};
use std::io;
use std::path::{Path, PathBuf};

use hangar_api::rescue::LeftOutReason;
use hangar_scanner::is_placeholder;
use tempfile::TempPath;

use super::git::{path_of, read_if_there, records};
use super::index::Index;
use super::scratch::{EXECUTABLE_MODE, Entry, FILE_MODE, LINK_MODE, SUBMODULE_MODE, Scratch};
use crate::rescue::Error;
use crate::rescue::left_out::{Omissions, is_repository};

/// How far each ignored folder is searched for repositories.
const IGNORED_DEPTH: usize = 3;
const IGNORED_FOLDERS: usize = 2_000;

pub struct Snapshot {
    pub commit: String,
    pub entries: Vec<Entry>,
    pub untracked: usize,
}

pub struct Reader<'a> {
    scratch: &'a Scratch<'a>,
    omissions: &'a mut Omissions,
    /// Whether each is a folder, and reached through no link.
    folders: HashMap<PathBuf, bool>,
    entries: Vec<Entry>,
    /// Entries that still lack an id, each with the file that holds its content.
    unhashed: Vec<(Entry, PathBuf)>,
    link_targets: Vec<TempPath>,
}

impl<'a> Reader<'a> {
    pub fn new(scratch: &'a Scratch<'a>, omissions: &'a mut Omissions) -> Self {
        let folders = HashMap::from([(scratch.source.top.clone(), true)]);
        let (entries, unhashed, link_targets) = Default::default();
        Self { scratch, omissions, folders, entries, unhashed, link_targets }
    }

    pub fn snapshot(
        mut self,
        project: &Path,
        index: &Index,
        parent: &str,
    ) -> Result<Snapshot, Error> {
        let tracked: BTreeMap<_, _> = index.entries.iter().map(|it| (&it.path[..], it)).collect();
        let untracked = self.untracked(project)?;
        for (path, entry) in &tracked {
            self.take(path, Some(entry))?;
        }
        for path in &untracked {
            self.take(path, None)?;
        }
        self.store()?;
        let commit = self.scratch.commit(&self.entries, Some(parent), "The working tree")?;
        // Git passes over a name that some system would take for `.git`.
        let held: HashSet<_> = self.scratch.list(&commit)?.into_iter().map(|it| it.path).collect();
        for entry in self.entries.iter().filter(|entry| !held.contains(&entry.path)) {
            let file = self.scratch.source.top.join(path_of(&entry.path));
            self.omissions.add(file, LeftOutReason::Special);
        }
        let untracked = untracked.iter().filter(|path| held.contains(*path)).count();
        Ok(Snapshot { commit, entries: self.entries, untracked })
    }

    /// Lists the project's untracked files, and notes the ignored ones.
    fn untracked(&mut self, project: &Path) -> Result<Vec<Vec<u8>>, Error> {
        let (scratch, top) = (self.scratch, &self.scratch.source.top);
        scratch.copy_shared("info/exclude")?;
        if let Some(file) = scratch.source.ignore_file()? {
            scratch.put("git/ignore", &read_if_there(&file).ok().flatten().unwrap_or_default())?;
        }
        let others = |flags: &[&str]| {
            scratch.over_files(&[&["ls-files", "-zo", "--exclude-standard"], flags].concat())
        };
        let absolute = |path: &[u8]| top.join(path_of(path.strip_suffix(b"/").unwrap_or(path)));
        let listed = others(&["--"]).arg(project).output()?;
        for warning in records(&listed.stderr, b'\n') {
            if let Some(rest) = warning.strip_prefix(b"warning: could not open directory '") {
                let end = rest.iter().rposition(|&byte| byte == b'\'').unwrap_or(rest.len());
                self.omissions.add(absolute(&rest[..end]), LeftOutReason::Unreadable);
            }
        }
        let ignored = others(&["--ignored", "--directory"]).bytes()?;
        let mut outer: Option<PathBuf> = None;
        for path in records(&ignored, 0).map(absolute).filter(|path| path.starts_with(project)) {
            if outer.as_ref().is_none_or(|outer| !path.starts_with(outer)) {
                self.note_ignored(outer.insert(path));
            }
        }
        if project != top {
            let all = others(&["--directory", "--no-empty-directory"]).bytes()?;
            for path in records(&all, 0).map(absolute).filter(|path| !path.starts_with(project)) {
                self.omissions.add(path, LeftOutReason::Other);
            }
        }
        // Git lists a nested repository as a folder.
        let (nested, files): (Vec<_>, Vec<_>) =
            records(&listed.stdout, 0).partition(|path| path.ends_with(b"/"));
        for path in nested {
            self.omissions.add(absolute(path), LeftOutReason::Repository);
        }
        Ok(files.into_iter().map(<[u8]>::to_vec).collect())
    }

    fn note_ignored(&mut self, path: &Path) {
        let is_folder = |metadata: Metadata| metadata.is_dir() && !is_placeholder(&metadata);
        let start = path.symlink_metadata().is_ok_and(is_folder).then(|| (path.to_owned(), 0));
        if start.is_none() || !is_repository(path) {
            self.omissions.add(path.to_owned(), LeftOutReason::Ignored);
        }
        let mut waiting = VecDeque::from_iter(start);
        for _ in 0..IGNORED_FOLDERS {
            let Some((folder, depth)) = waiting.pop_front() else { break };
            if is_repository(&folder) {
                self.omissions.add(folder, LeftOutReason::Repository);
            } else if depth < IGNORED_DEPTH {
                let children = fs::read_dir(folder).into_iter().flatten().flatten();
                let folders = children.filter(|child| child.metadata().is_ok_and(is_folder));
                waiting.extend(folders.map(|child| (child.path(), depth + 1)));
            }
        }
    }

    fn is_real_folder(&mut self, folder: &Path) -> bool {
        if let Some(&known) = self.folders.get(folder) {
            return known;
        }
        // One that cannot be looked at passes, so that its files are reported as unreadable.
        let is_real = folder.parent().is_some_and(|parent| self.is_real_folder(parent))
            && !folder.symlink_metadata().is_ok_and(|metadata| !metadata.is_dir());
        if is_real && is_repository(folder) {
            self.omissions.add(folder.to_owned(), LeftOutReason::Repository);
        }
        self.folders.insert(folder.to_owned(), is_real);
        is_real
    }

    fn take(&mut self, path: &[u8], tracked: Option<&Entry>) -> Result<(), Error> {
        let file = self.scratch.source.top.join(path_of(path));
        if !file.parent().is_some_and(|folder| self.is_real_folder(folder)) {
            return Ok(());
        }
        let entry =
            |mode: &str| Entry { path: path.into(), mode: mode.into(), id: "".into(), stage: 0 };
        let staged = tracked.map(|entry| Entry { stage: 0, ..entry.clone() });
        let reason = match file.symlink_metadata() {
            Err(error) if error.kind() == io::ErrorKind::NotFound => return Ok(()),
            Err(_) => LeftOutReason::Unreadable,
            Ok(metadata) if metadata.is_dir() => {
                self.is_real_folder(&file);
                // Git sees nothing in the folder of a submodule that is not checked out.
                let is_submodule = tracked.is_some_and(|entry| entry.mode == SUBMODULE_MODE);
                let has_files = || fs::read_dir(&file).is_ok_and(|mut it| it.next().is_some());
                if is_submodule && has_files() && !is_repository(&file) {
                    self.omissions.add(file.clone(), LeftOutReason::Unreadable);
                }
                self.entries.extend(staged.filter(|entry| entry.mode == SUBMODULE_MODE));
                return Ok(());
            }
            Ok(metadata) if is_placeholder(&metadata) => LeftOutReason::Placeholder,
            Ok(metadata) if metadata.is_symlink() => {
                let target = fs::read_link(&file).map_err(Error::reading(&file))?;
                let target = self.scratch.temporary(target.as_os_str().as_encoded_bytes())?;
                self.unhashed.push((entry(LINK_MODE), target.to_path_buf()));
                self.link_targets.push(target);
                return Ok(());
            }
            Ok(metadata) if !metadata.is_file() => LeftOutReason::Special,
            Ok(_) if File::open(&file).is_err() => LeftOutReason::Unreadable,
            Ok(metadata) => {
                self.unhashed.push((entry(self.mode(&metadata, tracked)), file));
                return Ok(());
            }
        };
        self.entries.extend(staged);
        self.omissions.add(file, reason);
        Ok(())
    }

    /// Where the disk cannot show a link or an executable, the index's word stands.
    fn mode(&self, metadata: &Metadata, tracked: Option<&Entry>) -> &'static str {
        let lacks = |ability| self.scratch.source.flag(ability) == Some(false);
        let was = |mode| tracked.is_some_and(|entry| entry.mode == mode);
        if was(LINK_MODE) && lacks("core.symlinks") {
            return LINK_MODE;
        }
        #[cfg(unix)]
        let on_disk = Some(std::os::unix::fs::MetadataExt::mode(metadata) & 0o100 != 0);
        #[cfg(not(unix))]
        let (on_disk, _) = (None, metadata);
        let is_executable = on_disk.filter(|_| !lacks("core.filemode"));
        if is_executable.unwrap_or(was(EXECUTABLE_MODE)) { EXECUTABLE_MODE } else { FILE_MODE }
    }

    /// Hashes every file, whatever its time says, and stores those that the project lacks.
    fn store(&mut self) -> Result<(), Error> {
        let files: Vec<_> = self.unhashed.iter().map(|(_, file)| file.as_path()).collect();
        let mut ids = self.scratch.hash(&files, &[])?;
        let kinds = self.scratch.kinds(&ids)?;
        let new: Vec<_> = (0..).zip(kinds).filter(|(_, kind)| kind != "blob").collect();
        let new_files: Vec<_> = new.iter().map(|&(at, _)| files[at]).collect();
        // A file may have changed in between, so the id of what was stored is the one to keep.
        for (&(at, _), id) in new.iter().zip(self.scratch.hash(&new_files, &["-w"])?) {
            ids[at] = id;
        }
        let hashed = self.unhashed.drain(..).zip(ids);
        self.entries.extend(hashed.map(|((entry, _), id)| Entry { id, ..entry }));
        Ok(())
    }
}
