//! Facts that follow from a project's files alone: the same files give the same facts.

mod apps;
mod description;
mod dotenv;
pub mod icon;
pub mod languages;
mod layout;
pub mod links;
mod manifests;
mod name;
mod provenance;
mod readme;
mod runbook;
mod source;
mod targets;
mod technologies;
mod upkeep;

use hangar_api::health::Upkeep;
use hangar_api::origin::Provenance;
use hangar_api::runbook::Runbook;
use hangar_api::scan::{Icon, Language};
use hangar_api::stack::{ServiceLink, Target, Technology};

use self::apps::Apps;
use self::description::Description;
use self::layout::Layout;
use self::readme::Readme;
use self::runbook::Place;
use crate::dependencies::{self, Dependencies, UserIndexes};
use crate::files::ProjectFiles;

#[derive(Debug, Default, Clone)]
pub struct FileFacts {
    pub name: String,
    pub manifest_name: Option<String>,
    pub description: Option<Description>,
    pub icon: Option<Icon>,
    pub languages: Vec<Language>,
    pub dependencies: Dependencies,
    pub technologies: Vec<Technology>,
    pub runbook: Runbook,
    pub targets: Vec<Target>,
    /// Without the one to the git host.
    pub links: Vec<ServiceLink>,
    pub upkeep: Option<Upkeep>,
    pub provenance: Provenance,
}

impl FileFacts {
    pub fn read(files: &ProjectFiles, indexes: &UserIndexes) -> Self {
        let manifests = manifests::read(files);
        let readme = Readme::read(files);
        let name = name::choose(files, &manifests, readme.as_ref());
        let languages = languages::measure(files);
        let dependencies = dependencies::read(files, indexes);

        let layout = &Layout::new(files);
        let technologies = technologies::detect(layout, &dependencies, &languages);
        let runbook = runbook::read(&Place {
            layout,
            dependencies: &dependencies,
            technologies: &technologies,
            project_name: &name,
            folder: "",
        });
        let apps = Apps::read(layout);
        Self {
            manifest_name: name::as_declared(&manifests),
            description: description::choose(&name, &manifests, readme.as_ref()),
            icon: icon::choose(files, &name),
            targets: targets::read(layout, &technologies, &apps, &runbook),
            links: links::read(layout, &technologies, &apps, &runbook),
            upkeep: Some(upkeep::read(files, readme.as_ref())),
            provenance: provenance::read(files, readme.as_ref()),
            languages,
            dependencies,
            technologies,
            runbook,
            name,
        }
    }
}
