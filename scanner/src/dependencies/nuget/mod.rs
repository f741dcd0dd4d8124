//! .NET projects, packages.config and packages.lock.json.

mod msbuild;

use hangar_api::dependencies::{DependencySource, Ecosystem};
use roxmltree::Node;

use self::msbuild::Sheet;
use super::lock::{self, Lock, LockFormat, Locked, Lockfile};
use super::tree::Syntax;
use super::workspace::{Locking, Member, Need, PrivateNames, Workspace};
use super::{Reader, address, xml};
use crate::dependencies::HashMap;
use crate::files::{File, ProjectFiles};
use crate::problems::Cause;
use crate::relative;

pub const READER: Reader = Reader {
    ecosystem: Ecosystem::Nuget,
    is_manifest: |_, name| {
        name == "packages.config" || (name.ends_with("proj") && is_msbuild(name))
    },
    locks: &[LockFormat { name: "packages.lock.json", manager: "dotnet", read: read_lock }],
    workspaces,
};

/// What MSBuild imports into each project below, in this order.
const SHARED: [&str; 3] =
    ["Directory.Build.props", "Directory.Packages.props", "Directory.Build.targets"];

/// Xcode, RStudio, Visual Studio's installers and others have a `proj` ending too.
fn is_msbuild(name: &str) -> bool {
    let others = ["pbxproj", "Rproj", "vdproj", "vcproj", "lproj", "hhproj", "icproj"];
    name.rsplit_once('.').is_some_and(|(_, ending)| !others.contains(&ending))
}

fn workspaces(files: &ProjectFiles, manifests: &[&File]) -> Vec<Workspace> {
    let mut shared: HashMap<&str, (Vec<Sheet>, PrivateNames)> = HashMap::default();
    for folder in manifests.iter().flat_map(|file| relative::upwards(file.folder())) {
        shared.entry(folder).or_insert_with(|| {
            let sheets = SHARED
                .iter()
                .filter_map(|name| Sheet::read(files, files.get(&relative::join(folder, name))?));
            (sheets.collect(), private_names(files, folder))
        });
    }
    let workspace = |file: &&File| {
        let mut above: Vec<_> =
            relative::upwards(file.folder()).map(|folder| &shared[folder]).collect();
        above.reverse();
        let private = PrivateNames(above.iter().flat_map(|(_, names)| names.0.clone()).collect());
        if file.name() == "packages.config" {
            let member = files
                .read_xml(file, |root| listed(file, root))
                .unwrap_or_else(|| Member::unreadable(file));
            return Some(Workspace {
                locking: Locking::Pins,
                private,
                ..Workspace::new("nuget", vec![member], None)
            });
        }
        // Of the rarer kinds of project, only those that use packages count, and may be no XML.
        let is_common = [".csproj", ".fsproj", ".vbproj"].iter().any(|it| file.path.ends_with(it));
        if !is_common && !files.read_text(file)?.contains("<PackageReference") {
            return None;
        }
        let member = match Sheet::read(files, file) {
            Some(own) => Member {
                needs: msbuild::needs(above.iter().flat_map(|it| &it.0), &own),
                ..Member::new(file)
            },
            None => Member::unreadable(file),
        };
        let lockfile = Lockfile::find(files, file.folder(), READER.locks);
        Some(Workspace {
            locking: Locking::None,
            private,
            ..Workspace::new("dotnet", vec![member], lockfile)
        })
    };
    manifests.iter().filter_map(workspace).collect()
}

fn listed(file: &File, root: Node<'_, '_>) -> Member {
    let need = |package| {
        let version = xml::field(package, "version");
        let dev = xml::field(package, "developmentDependency").is_some_and(|it| it == "true");
        Some(
            Need::new(&xml::field(package, "id")?, version.as_deref(), dev)
                .pinned(version.as_deref()),
        )
    };
    Member { needs: xml::children(root, "package").filter_map(need).collect(), ..Member::new(file) }
}

/// What the folder's nuget.config takes from other sources than the public one.
fn private_names(files: &ProjectFiles, folder: &str) -> PrivateNames {
    let spellings = ["nuget.config", "NuGet.config", "NuGet.Config", "Nuget.config"];
    let file = spellings.iter().find_map(|name| files.probe(&relative::join(folder, name)));
    let read = |file| files.read_xml(&file, configured_names);
    file.map(|file| read(file).unwrap_or_else(|| PrivateNames::all_if(true))).unwrap_or_default()
}

pub fn configured_names(root: Node<'_, '_>) -> PrivateNames {
    let added = |section| xml::children(root, section).flat_map(|it| xml::children(it, "add"));
    let keys = |section, test: fn(&str) -> bool| -> Vec<String> {
        let chosen =
            added(section).filter(|it| xml::field(*it, "value").is_some_and(|it| test(&it)));
        chosen.map(|it| xml::field(it, "key").unwrap_or_default().to_lowercase()).collect()
    };
    let disabled = keys("disabledPackageSources", |it| it.eq_ignore_ascii_case("true"));
    // Visual Studio adds a folder of its own packages as a source.
    let mut private =
        keys("packageSources", |it| !address::is_public(it) && !it.contains("Microsoft SDKs"));
    private.retain(|key| !disabled.contains(key));
    let mappings = xml::children(root, "packageSourceMapping");
    let mapped: Vec<_> = mappings.flat_map(|it| xml::children(it, "packageSource")).collect();
    if mapped.is_empty() {
        return PrivateNames::all_if(!private.is_empty());
    }
    let is_private = |source: &Node<'_, '_>| {
        xml::field(*source, "key").is_some_and(|key| private.contains(&key.to_lowercase()))
    };
    let packages = mapped.into_iter().filter(is_private).flat_map(|it| it.children());
    PrivateNames(packages.filter_map(|it| xml::field(it, "pattern")).collect())
}

fn read_lock(text: &str) -> Result<Lock, Cause> {
    let tree = lock::parse(text, Syntax::Json)?;
    lock::check_version(&tree["version"], 2)?;
    let entries = || tree["dependencies"].entries().flat_map(|(_, framework)| framework.entries());
    let packages = entries().map(|(name, entry)| match entry["type"].text() {
        Some("Project") => Locked::new(name, None, DependencySource::Workspace),
        _ => Locked::new(name, entry["resolved"].text(), DependencySource::Registry),
    });
    let needs = entries()
        .map(|(_, entry)| entry["dependencies"].entries().map(|(name, _)| (name, None::<&str>)));
    // JSON shows a cut by itself, and projects are named in another case than they are listed.
    Ok(Lock { missing: Vec::new(), ..Lock::linked(packages.collect(), needs) })
}
