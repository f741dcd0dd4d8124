//! Gradle builds: their scripts, the catalogs that these refer to, and gradle.lockfile.

use hangar_api::dependencies::DependencySource;

use super::READER;
use super::catalog::{self, Catalog};
use super::script::{self, Notation, Script};
use crate::dependencies::HashMap;
use crate::dependencies::lock::{self, Lock, Locked, Lockfile};
use crate::dependencies::tree::Syntax;
use crate::dependencies::workspace::{self, Locking, Member, Need, PrivateNames, Workspace};
use crate::files::{File, ProjectFiles};
use crate::problems::Cause;
use crate::relative;

/// A catalog, with whether a script uses each library.
struct Shelf<'a> {
    file: &'a File,
    catalog: Catalog,
    is_used: Vec<bool>,
}

pub fn workspaces(files: &ProjectFiles, manifests: &[&File]) -> Vec<Workspace> {
    let (catalogs, builds): (Vec<&File>, Vec<&File>) =
        manifests.iter().partition(|file| file.name().ends_with(catalog::ENDING));
    let mut shelves: Vec<Shelf<'_>> =
        catalogs.into_iter().map(|file| Shelf::read(files, file)).collect();
    let parse = |file: &File| workspace::read_text(files, file).map(|text| Script::parse(&text));
    let scripts: HashMap<&str, Script> =
        builds.iter().filter_map(|file| Some((file.folder(), parse(file)?))).collect();
    let mut settings: HashMap<&str, Script> = HashMap::default();
    for folder in manifests.iter().flat_map(|file| relative::upwards(file.folder())) {
        settings.entry(folder).or_insert_with(|| read_settings(files, folder));
    }
    let above = |folder| {
        relative::upwards(folder).flat_map(|it| scripts.get(it).into_iter().chain(settings.get(it)))
    };
    let workspace = |file: &File, needs, lockfile, is_private| Workspace {
        locking: Locking::None,
        private: PrivateNames::all_if(is_private),
        ..Workspace::new("gradle", vec![Member { needs, ..Member::new(file) }], lockfile)
    };

    let mut workspaces = Vec::new();
    for file in builds {
        let folder = file.folder();
        let value_of =
            |name: &str| above(folder).find_map(|it| it.variables.get(name)).map(String::as_str);
        let mut needs = Vec::new();
        for (notation, dev) in scripts.get(folder).into_iter().flat_map(|script| &script.uses) {
            match notation {
                Notation::Coordinates(text) => {
                    needs.extend(script::need(&script::interpolate(text, value_of), *dev))
                }
                Notation::Accessor(name) => needs.extend(take(&mut shelves, folder, name, *dev)),
            }
        }
        let is_private = above(folder).any(|it| it.has_private_repository);
        workspaces.push(workspace(
            file,
            needs,
            Lockfile::find(files, folder, READER.locks),
            is_private,
        ));
    }
    // Plugins of the build can use a library in ways that no script shows.
    for Shelf { file, catalog, is_used } in shelves {
        let unused = catalog.libraries.into_iter().zip(is_used).filter(|(_, is_used)| !is_used);
        let is_private = above(file.folder()).any(|it| it.has_private_repository);
        workspaces.push(workspace(file, unused.map(|(need, _)| need).collect(), None, is_private));
    }
    workspaces
}

impl<'a> Shelf<'a> {
    fn read(files: &ProjectFiles, file: &'a File) -> Self {
        let catalog =
            workspace::read_tree(files, file, Syntax::Toml, |tree| Catalog::new(file.name(), tree))
                .unwrap_or_default();
        Self { file, is_used: vec![false; catalog.libraries.len()], catalog }
    }
}

/// The libraries that an accessor in `folder` stands for, from the nearest catalog that has it.
fn take(shelves: &mut [Shelf<'_>], folder: &str, accessor: &str, dev: bool) -> Vec<Need> {
    let nearest = shelves.iter_mut().rfind(|shelf| {
        let build = relative::parent(shelf.file.folder());
        shelf.catalog.accessors.contains_key(accessor)
            && relative::upwards(folder).any(|it| it == build)
    });
    let Some(Shelf { file, catalog, is_used }) = nearest else { return Vec::new() };
    let library = |&at: &usize| {
        is_used[at] = true;
        Need { dev: Some(dev), named_in: Some(file.path.clone()), ..catalog.libraries[at].clone() }
    };
    catalog.accessors[accessor].iter().map(library).collect()
}

/// A folder's settings script, with its gradle.properties as variables.
fn read_settings(files: &ProjectFiles, folder: &str) -> Script {
    let text = |name| files.read_text(files.get(&relative::join(folder, name))?);
    let script = text("settings.gradle.kts").or_else(|| text("settings.gradle"));
    let mut script = Script::parse(&script.unwrap_or_default());
    let properties = text("gradle.properties").unwrap_or_default();
    let pairs = properties.lines().filter_map(|line| line.split_once('='));
    script
        .variables
        .extend(pairs.map(|(name, value)| (name.trim().to_owned(), value.trim().to_owned())));
    script
}

pub fn read_lock(text: &str) -> Result<Lock, Cause> {
    let mut packages = Vec::new();
    let mut is_whole = !text.starts_with("# This is a Gradle generated file") && !text.is_empty();
    for line in
        text.lines().map(str::trim).filter(|line| !line.is_empty() && !line.starts_with('#'))
    {
        let entry =
            line.split_once('=').ok_or_else(|| lock::cut_short("an entry has no configurations"));
        let (coordinates, configurations) = entry?;
        is_whole |= coordinates == "empty";
        if let Some((name, version)) = coordinates.rsplit_once(':') {
            let mut configurations = configurations.split(',').filter(|it| !it.is_empty());
            let dev = Some(configurations.all(script::is_for_development));
            packages.push(Locked {
                dev,
                ..Locked::new(name, Some(version), DependencySource::Registry)
            });
        }
    }
    if is_whole {
        Ok(Lock::flat(packages))
    } else {
        Err(lock::cut_short("the closing `empty` line is missing"))
    }
}
