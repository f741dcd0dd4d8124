//! Where an agent works.

use std::env;
use std::path::{Component, Path, PathBuf};

use hangar_api::hooks::HookRepository;
use hangar_scanner::{Whereabouts, path_text};

pub struct Place {
    /// With links resolved.
    pub folder: PathBuf,
    /// That of its repository.
    top: Option<PathBuf>,
}

impl Place {
    /// The named folder, or else this process's. None if it is not there.
    pub fn at(named: Option<&Path>) -> Option<Self> {
        let folder = dunce::canonicalize(named.map(Path::to_owned).or(env::current_dir().ok())?);
        let folder = folder.ok().filter(|folder| folder.is_dir())?;
        let top = Whereabouts::top_of(&folder).map(Path::to_owned);
        Some(Self { folder, top })
    }

    /// A home that is kept in git does not make one project of all that lies in it.
    pub fn repository(&self) -> Option<HookRepository> {
        let top = self.top.as_deref().filter(|top| !hangar_local::is_home_or_above(top))?;
        let Whereabouts { top, main, remote } = Whereabouts::read(top);
        Some(HookRepository { top: path_text(&top), main: main.as_deref().map(path_text), remote })
    }

    /// The folders that may be its project's, the nearest first.
    pub fn candidates(&self) -> Vec<&Path> {
        let is_inside = |it: &&Path| self.top.as_ref().is_none_or(|top| it.starts_with(top));
        self.folder.ancestors().take_while(is_inside).collect()
    }

    /// Absolute and with links resolved, though neither it nor its folder may exist yet.
    pub fn file(&self, named: &Path) -> String {
        let path = self.folder.join(named);
        let nearest = path.ancestors().find_map(|part| {
            Some((dunce::canonicalize(part).ok()?, path.strip_prefix(part).ok()?))
        });
        let Some((mut real, rest)) = nearest else { return path_text(&path) };
        for part in rest.components() {
            match part {
                Component::ParentDir => _ = real.pop(),
                _ => real.push(part),
            }
        }
        path_text(&real)
    }
}
