//! Gemini CLI keeps each folder's conversations in a place that is named after it. A transcript
//! names its folder only by a hash.

use std::collections::BTreeMap;
use std::fs::{self, File};
use std::io::Read;
use std::path::{Path, PathBuf};

use serde::Deserialize;

use crate::LONGEST_RECORD;

/// The file in a place that says whose it is. The program adopts any place that has one.
pub const MARKER: &str = ".project_root";

#[derive(Default, Deserialize)]
struct Registry {
    /// Each folder, and the name of its place.
    projects: BTreeMap<PathBuf, String>,
}

pub(super) fn folder_of(file: &Path) -> Option<PathBuf> {
    let place = file.ancestors().find(|folder| folder.ends_with("chats"))?.parent()?;
    let registered = || {
        let mut projects = registry(place.parent()?).projects.into_iter();
        projects.find(|(_, name)| place.ends_with(name)).map(|(folder, _)| folder)
    };
    marked(place).or_else(registered)
}

/// The place that `folder` has among `places`, or else the first free one for its name.
pub fn place_for(places: &Path, folder: &Path) -> PathBuf {
    let Registry { projects } = registry(places);
    let is_ours = |owner: &Path| match cfg!(windows) {
        true => owner.as_os_str().eq_ignore_ascii_case(folder),
        false => owner == folder,
    };
    let is_plain = |name: &str| name.bytes().all(|it| it.is_ascii_alphanumeric() || it == b'-');
    let registered = projects.iter().filter(|(owner, name)| is_ours(owner) && is_plain(name));
    let mut registered = registered.map(|(_, name)| places.join(name));
    let mut existing = fs::read_dir(places).into_iter().flatten().flatten().map(|it| it.path());
    let known = registered
        .find(|place| marked(place).is_none_or(|owner| is_ours(&owner)))
        .or_else(|| existing.find(|place| marked(place).is_some_and(|owner| is_ours(&owner))));
    known.unwrap_or_else(|| {
        let base = slug(folder);
        let mut name = base.clone();
        for number in 1.. {
            if !places.join(&name).exists() && projects.values().all(|taken| *taken != name) {
                break;
            }
            name = format!("{base}-{number}");
        }
        places.join(name)
    })
}

fn slug(folder: &Path) -> String {
    let name = folder.file_name().unwrap_or_default().to_string_lossy().to_lowercase();
    let words = name.split(|c: char| !c.is_ascii_alphanumeric()).filter(|word| !word.is_empty());
    match Vec::from_iter(words).join("-") {
        slug if slug.is_empty() => "project".to_owned(),
        slug => slug,
    }
}

fn marked(place: &Path) -> Option<PathBuf> {
    small_text(&place.join(MARKER)).map(|root| root.trim().into())
}

fn registry(places: &Path) -> Registry {
    let text = small_text(&places.with_file_name("projects.json"));
    text.and_then(|text| serde_json::from_str(&text).ok()).unwrap_or_default()
}

fn small_text(path: &Path) -> Option<String> {
    let mut text = String::new();
    let file = path.is_file().then(|| File::open(path))?.ok()?;
    file.take(LONGEST_RECORD as u64).read_to_string(&mut text).ok()?;
    Some(text)
}
