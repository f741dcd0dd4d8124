//! An open repository, and the project's place in it.

use std::cell::OnceCell;
use std::collections::HashMap;
use std::path::{Path, PathBuf};

use gix::bstr::ByteSlice;
use gix::odb::pack::cache::lru::MemoryCappedHashmap;
use gix::submodule::config::Ignore;

use super::{Index, User, dot_git};
use crate::problems::Cause;
use crate::walk::{IgnoreRules, Kind, OnDisk};
use crate::{cloud, path_text};

/// What one thread keeps of the trees that it has rebuilt, as bases for the next.
const DELTA_CACHE_BYTES: usize = 16 << 20;

pub(super) type Objects = gix::OdbHandle;

pub struct Repository {
    pub(super) git: gix::Repository,
    pub(super) user: User,
    pub work_tree: PathBuf,
    /// The project's folder inside the work tree; empty at its top.
    pub inner: PathBuf,
    pub disk: Disk,
    index: OnceCell<Result<Index, Cause>>,
    submodules: OnceCell<HashMap<Vec<u8>, Ignore>>,
}

/// What the configuration says of the file system.
pub struct Disk {
    pub ignore_case: bool,
    pub precompose_unicode: bool,
    pub executable_bit: bool,
    pub symlink: bool,
}

impl Repository {
    pub fn open(work_tree: &Path, user: &User) -> Result<Self, Cause> {
        let git_dir = dot_git::git_dir(work_tree);
        refuse_placeholders(&git_dir)?;
        if git_dir.is_file() {
            let cause = "`.git` points to a folder that is gone. If the main repository was \
                         moved, run `git worktree repair` there";
            return Err(Cause(cause.to_owned()));
        }
        for name in ["HEAD", "config", "commondir", "index", "packed-refs", "shallow"] {
            refuse_special(&git_dir.join(name))?;
        }
        let is_linked = |common: &PathBuf| *common != git_dir;
        if let Some(common) =
            cloud::ARE_MARKED.then(|| dot_git::common_dir(&git_dir)).filter(is_linked)
        {
            refuse_placeholders(&common)?;
        }
        let mut git = gix::open_opts(work_tree.join(".git"), user.open_options())?;
        if cloud::ARE_MARKED {
            let borrowed = git.objects.store_ref().alternate_db_paths().unwrap_or_default();
            borrowed.iter().try_for_each(|store| refuse_placeholders(store))?;
        }
        // A copied repository's `core.worktree` still names the original.
        if git.workdir().is_some_and(|configured| configured != work_tree) {
            git.set_workdir(work_tree.to_owned())?;
        }
        let configured = git.filesystem_options()?;
        Ok(Self {
            disk: Disk {
                ignore_case: configured.ignore_case,
                precompose_unicode: configured.precompose_unicode,
                executable_bit: configured.executable_bit && cfg!(unix),
                symlink: configured.symlink,
            },
            git,
            user: user.clone(),
            work_tree: work_tree.to_owned(),
            inner: PathBuf::new(),
            index: OnceCell::new(),
            submodules: OnceCell::new(),
        })
    }

    /// The repository of the project at `folder`: its own if it has one, else the one around it.
    pub fn of(folder: &Path, has_own: bool, user: &User) -> Result<Option<Self>, Cause> {
        if has_own { Self::open(folder, user).map(Some) } else { Self::around(folder, user) }
    }

    /// The repository that encloses `folder`, if it tracks a file there.
    pub fn around(folder: &Path, user: &User) -> Result<Option<Self>, Cause> {
        let Some(top) = folder.ancestors().skip(1).find(|it| dot_git::is_repository(it)) else {
            return Ok(None);
        };
        let inner = folder.strip_prefix(top).unwrap_or(folder).to_owned();
        let repository = Self { inner, ..Self::open(top, user)? };
        let tracks_a_file = !repository.index()?.below(&repository.inner_path()).is_empty();
        Ok(tracks_a_file.then_some(repository))
    }

    /// The project's folder.
    pub fn folder(&self) -> PathBuf {
        self.work_tree.iter().chain(&self.inner).collect()
    }

    pub fn is_bare(&self) -> bool {
        self.git.workdir().is_none()
    }

    pub fn index(&self) -> Result<&Index, Cause> {
        self.index.get_or_init(|| Index::read(&self.git)).as_ref().map_err(Cause::clone)
    }

    pub(super) fn replace_index(&mut self, index: Index) {
        self.index = OnceCell::from(Ok(index));
    }

    /// The objects as they are stored, whatever `git replace` shows instead, for one thread.
    pub(super) fn objects(&self) -> Objects {
        let mut objects = self.git.objects.clone();
        objects.ignore_replacements = true;
        objects.set_pack_cache(|| Box::new(MemoryCappedHashmap::new(DELTA_CACHE_BYTES)));
        objects
    }

    /// Whether a remote has promised the objects that are not here.
    pub fn is_partial(&self) -> bool {
        let promises = |name: &_| self.flag(&format!("remote.{name}.promisor"));
        self.git.config_snapshot().string("extensions.partialClone").is_some()
            || self.git.remote_names().iter().any(promises)
            || self.has_promisor_pack()
    }

    /// Such a pack outlasts the settings of the remote that it came from.
    fn has_promisor_pack(&self) -> bool {
        let packs = cloud::read_dir(&self.git.objects.store_ref().path().join("pack"));
        let mut files = packs.into_iter().flatten().flatten();
        files.any(|file| file.path().extension() == Some("promisor".as_ref()))
    }

    /// How every path in the project's folder starts.
    pub fn inner_prefix(&self) -> Vec<u8> {
        self.inner.iter().flat_map(|name| [name.as_encoded_bytes(), b"/"].concat()).collect()
    }

    pub(super) fn inner_path(&self) -> Vec<u8> {
        path_text::with_slashes(&self.inner)
    }

    /// For a linked worktree, the main one's folder, or else the bare repository's.
    pub(super) fn main_folder(&self) -> Option<PathBuf> {
        if self.git.common_dir() == self.git.git_dir() {
            return None;
        }
        let common = dunce::canonicalize(self.git.common_dir()).ok()?;
        Some(if common.ends_with(".git") { common.parent()?.to_owned() } else { common })
    }

    pub(super) fn flag(&self, key: &str) -> bool {
        self.git.config_snapshot().boolean(key).unwrap_or(false)
    }

    pub fn ignore_rules(&self) -> Result<IgnoreRules, Cause> {
        let global = match self.git.config_snapshot().string("core.excludesFile") {
            Some(file) => Some(self.configured_path(&file)),
            None => self.user.default_ignore_file(),
        };
        let local = self.git.common_dir().join("info").join("exclude");
        let files = global.as_deref().into_iter().chain([&*local]);
        Ok(IgnoreRules::from_files(files, self.disk.ignore_case)?)
    }

    /// A path from the configuration, made absolute.
    pub(super) fn configured_path(&self, path: &[u8]) -> PathBuf {
        match (path.strip_prefix(b"~/"), &self.user.home) {
            (Some(rest), Some(home)) => home.join(rest.to_path_lossy()),
            _ => self.work_tree.join(path.to_path_lossy()),
        }
    }

    /// Which changes status overlooks in the submodule at `path`; none if `.gitmodules` lacks it.
    pub fn submodule_ignore(&self, path: &[u8]) -> Option<Ignore> {
        let declared = || {
            let list = self.work_tree.join(".gitmodules");
            let listed = list.is_file() && cloud::refuse(&list).is_ok();
            let submodules = listed.then(|| self.git.submodules().ok()).flatten().flatten();
            let describe = |submodule: gix::Submodule<'_>| {
                let ignore = submodule.ignore().ok().flatten().unwrap_or_default();
                Some((submodule.path().ok()?.to_vec(), ignore))
            };
            submodules.into_iter().flatten().filter_map(describe).collect()
        };
        self.submodules.get_or_init(declared).get(path).copied()
    }
}

fn refuse_placeholders(git_folder: &Path) -> Result<(), Cause> {
    if cloud::ARE_MARKED && cloud::is_in_git_folder(git_folder) {
        return Err(Cause(format!("part of {}", cloud::not_downloaded())));
    }
    Ok(())
}

/// Fails for a pipe or device, which the git library would open and wait on for ever, and for a
/// cloud placeholder, which it would download.
pub(super) fn refuse_special(file: &Path) -> Result<(), Cause> {
    cloud::refuse(file)?;
    if file.metadata().is_ok_and(|metadata| OnDisk::from(&metadata).kind == Kind::Special) {
        let name = file.file_name().unwrap_or_default().display();
        return Err(Cause(format!("`{name}` is not a regular file")));
    }
    Ok(())
}
