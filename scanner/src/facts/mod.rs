//! Facts that follow from a project's files alone: the same files give the same facts.

mod description;
pub mod icon;
pub mod languages;
mod manifests;
mod name;
mod readme;

use hangar_api::scan::{Icon, Language};

use self::description::Description;
use self::readme::Readme;
use crate::dependencies::{self, Dependencies};
use crate::files::ProjectFiles;

#[derive(Debug, Default, Clone)]
pub struct FileFacts {
    pub name: String,
    pub description: Option<Description>,
    pub icon: Option<Icon>,
    pub languages: Vec<Language>,
    pub dependencies: Dependencies,
}

impl FileFacts {
    pub fn read(files: &ProjectFiles) -> Self {
        let manifests = manifests::read(files);
        let readme = Readme::read(files);
        let name = name::choose(files, &manifests, readme.as_ref());
        Self {
            description: description::choose(&name, &manifests, readme.as_ref()),
            icon: icon::choose(files, &name),
            languages: languages::measure(files),
            dependencies: dependencies::read(files),
            name,
        }
    }
}
