//! Python's many manifests, and which lockfile belongs to each.

mod locks;
pub mod pyproject;
mod requirement;
mod requirements;
mod setup;

use std::collections::BTreeMap;

use hangar_api::dependencies::Ecosystem;

use super::lock::{LockFormat, Lockfile};
use super::tree::{Node, Syntax};
use super::workspace::{self, Member, PrivateNames, Workspace};
use super::{Reader, folders};
use crate::files::{File, ProjectFiles};
use crate::relative;

pub const READER: Reader = Reader {
    ecosystem: Ecosystem::Pypi,
    is_manifest: |folder, name| {
        matches!(name, "pyproject.toml" | "setup.py" | "setup.cfg" | "Pipfile")
            || requirements::is_list(folder, name)
    },
    locks: &[
        LockFormat { name: "uv.lock", manager: "uv", read: locks::uv },
        LockFormat { name: "poetry.lock", manager: "poetry", read: locks::poetry },
        LockFormat { name: "pdm.lock", manager: "pdm", read: locks::pdm },
        LockFormat { name: "pylock.toml", manager: "pip", read: locks::pylock },
        LockFormat { name: "Pipfile.lock", manager: "pipenv", read: locks::pipfile },
    ],
    workspaces,
};

fn workspaces(files: &ProjectFiles, manifests: &[&File]) -> Vec<Workspace> {
    let pyprojects: Vec<&File> =
        manifests.iter().copied().filter(|it| it.name() == "pyproject.toml").collect();
    let texts = workspace::read_texts(files, &pyprojects);
    let trees = workspace::parse_by_folder(files, &texts, Syntax::Toml);
    let mut workspaces = Vec::new();
    let mut lists = Vec::new();
    let mut groups: BTreeMap<&str, Vec<Member>> = BTreeMap::new();
    for file in manifests {
        let folder = file.folder();
        let takes_in = |above: &&str| {
            trees
                .get(above)
                .is_some_and(|tree| pyproject::takes_in(tree, folders::below(above, folder)))
        };
        let root = relative::upwards(folder).skip(1).find(takes_in).unwrap_or(folder);
        let member = match file.name() {
            "pyproject.toml" => match trees.get(folder) {
                Some(tree) => pyproject::member(file, tree, trees.get(root).unwrap_or(tree)),
                None => Some(Member::unreadable(file)),
            },
            "setup.py" => setup::script(files, file),
            "setup.cfg" => setup::configuration(files, file),
            "Pipfile" => {
                workspaces.push(pipfile(files, file));
                None
            }
            _ => {
                lists.push(*file);
                None
            }
        };
        if let Some(member) = member {
            groups.entry(root).or_default().push(member);
        }
    }
    for (root, members) in groups {
        let tree = trees.get(root).unwrap_or(&Node::Null);
        let configured =
            ["poetry", "pdm", "uv"].into_iter().find(|tool| pyproject::is_managed_by(tree, tool));
        let formats = || READER.locks.iter().filter(|format| format.manager != "pipenv");
        let lockfile =
            Lockfile::find(files, root, formats().filter(|it| Some(it.manager) == configured))
                .or_else(|| Lockfile::find(files, root, formats()));
        let manager = lockfile.as_ref().map(|it| it.format.manager).or(configured).unwrap_or("pip");
        let is_private = pyproject::has_private_index(files, root, tree);
        workspaces.push(Workspace {
            private: PrivateNames::all_if(is_private),
            ..Workspace::new(manager, members, lockfile)
        });
    }
    workspaces.extend(requirements::workspaces(files, &lists));
    workspaces
}

fn pipfile(files: &ProjectFiles, file: &File) -> Workspace {
    let read = |tree: &Node<'_>| {
        (pyproject::pipfile(file, tree), pyproject::lists_private_index(&tree["source"]))
    };
    let (member, is_private) = workspace::read_tree(files, file, Syntax::Toml, read)
        .unwrap_or_else(|| (Member::unreadable(file), false));
    let formats = READER.locks.iter().filter(|format| format.manager == "pipenv");
    let lockfile = Lockfile::find(files, file.folder(), formats);
    Workspace {
        private: PrivateNames::all_if(is_private),
        ..Workspace::new("pipenv", vec![member], lockfile)
    }
}
