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

use hangar_api::scan::Checkout;

use self::apps::Apps;
use self::layout::Layout;
use self::readme::Readme;
use self::runbook::Place;
use crate::dependencies::{self, UserIndexes};
use crate::files::ProjectFiles;

/// The part of a checkout that its files give. Its links lack the one to the git host.
pub fn read(files: &ProjectFiles, indexes: &UserIndexes) -> Checkout {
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
    let (description, description_file) = description::choose(&name, &manifests, readme.as_ref())
        .map(|it| (it.text, it.file))
        .unzip();
    Checkout {
        manifest_name: name::as_declared(&manifests),
        description,
        description_file,
        icon: icon::choose(files, &name),
        targets: targets::read(layout, &technologies, &apps, &runbook),
        links: links::read(layout, &technologies, &apps, &runbook),
        upkeep: Some(upkeep::read(files, readme.as_ref())),
        provenance: provenance::read(files, readme.as_ref()),
        languages,
        dependencies: dependencies.packages,
        manifests: dependencies.manifests,
        technologies,
        runbook,
        name,
        ..Checkout::default()
    }
}
