//! The image that best stands for a project.

mod picture;
mod ranks;
mod stock;

use std::cmp::Reverse;
use std::collections::HashSet;

use base64::Engine;
use base64::engine::general_purpose::STANDARD;
use hangar_api::scan::Icon;

use self::ranks::Candidate;
use super::name;
use crate::files::{File, ProjectFiles};

const MOST_SOURCE_BYTES: u64 = 8 << 20;
/// How many candidates are opened before giving up.
const MOST_TRIED: usize = 24;

/// An image in base64, small enough to be an icon; none if it would not do as one.
pub fn encode_icon(image: Vec<u8>) -> Option<String> {
    picture::prepare(image).map(|(_, bytes)| STANDARD.encode(bytes))
}

pub fn choose(files: &ProjectFiles, project_name: &str) -> Option<Icon> {
    let (project, launcher) = (name::key(project_name), android_launcher(files));
    let mut ranked: Vec<_> = (files.own())
        .filter_map(|file| {
            let candidate = Candidate::new(&file.path, &project, launcher.as_deref())?;
            let order = (candidate.rank()?, candidate.depth(), Reverse(candidate.size_in_name()));
            Some((order, file))
        })
        .collect();
    ranked.sort_by_key(|(order, file)| (*order, file.name().len()));

    let mut stock_sets = HashSet::new();
    let mut tried = 0;
    for (_, file) in ranked {
        if stock_sets.contains(file.folder()) {
            continue;
        }
        tried += 1;
        if tried > MOST_TRIED {
            break;
        }
        let Some(bytes) = read(files, file) else { continue };
        if stock::is_stock(file.name(), &bytes) {
            // An icon set holds one picture at many sizes.
            stock_sets.extend(file.folder().ends_with(".appiconset").then(|| file.folder()));
        } else if let Some((media_type, bytes)) = picture::prepare(bytes) {
            return Some(Icon {
                file: file.path.clone(),
                media_type,
                data: STANDARD.encode(bytes),
            });
        }
    }
    None
}

fn read(files: &ProjectFiles, file: &File) -> Option<Vec<u8>> {
    let file = files.resolve(file).filter(|file| file.size <= MOST_SOURCE_BYTES)?;
    files.read_start(file, MOST_SOURCE_BYTES)
}

/// The name of the resource that the main Android manifest gives as its application's icon.
fn android_launcher(files: &ProjectFiles) -> Option<String> {
    let is_main = |file: &&File| {
        file.path
            .strip_suffix("src/main/AndroidManifest.xml")
            .is_some_and(|module| module.matches('/').count() <= 4 && !ranks::is_foreign(module))
    };
    files.own().filter(is_main).take(MOST_TRIED).find_map(|manifest| {
        files.read_xml(manifest, |root| {
            let application = root.children().find(|node| node.has_tag_name("application"))?;
            let icon = application.attributes().find(|attribute| attribute.name() == "icon")?;
            Some(name::key(icon.value().split_once('/')?.1))
        })?
    })
}
