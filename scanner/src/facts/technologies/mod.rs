//! Applies the technology rules to a project.

mod declared;
mod index;
mod tally;

use std::collections::HashMap;

use hangar_api::dependencies::{Dependency, DependencySource, Manifest};
use hangar_api::scan::Language;
use hangar_api::stack::{EvidenceKind, Technology};
use hangar_catalog::languages::MAIN_SHARE;
use hangar_catalog::technologies::Clue;

use self::index::{Entry, INDEX};
use self::tally::{Sighting, Tally};
use super::layout::{Layout, PART_DEPTH, Role};
use super::{languages, source};
use crate::dependencies::Dependencies;
use crate::files::File;
use crate::relative;

/// How many files are opened for one signal, or for their scripts.
const MOST_OPENED: usize = 16;
const MOST_OPENED_BYTES: u64 = 8 << 20;

pub fn detect(
    layout: &Layout<'_>,
    dependencies: &Dependencies,
    languages: &[Language],
) -> Vec<Technology> {
    let mut tally = Tally::default();
    for dependency in dependencies.packages.iter().filter(|it| it.direct) {
        see_dependency(layout, &dependencies.manifests, dependency, &mut tally);
    }
    see_files(layout, &mut tally);
    see_scripts(layout, &mut tally);
    see_languages(layout, languages, &mut tally);
    tally.into_technologies(languages)
}

/// The largest language counts wherever it is, and another only if the product has some of it.
fn see_languages(layout: &Layout<'_>, all: &[Language], tally: &mut Tally) {
    for (place, language) in all.iter().take_while(|it| it.share >= MAIN_SHARE).enumerate() {
        let is_products = |file: &File| {
            languages::is_written_in(file.name(), &language.name)
                && layout.is_product(file.folder())
        };
        let percent = format!("{:.0}", language.share * 100.0);
        for entry in INDEX.languages.get(&language.name) {
            if place == 0 || layout.files.own().any(is_products) {
                tally.add(entry, Sighting::new(EvidenceKind::Language, &percent, None));
            }
        }
    }
}

fn see_dependency(
    layout: &Layout<'_>,
    manifests: &[Manifest],
    dependency: &Dependency,
    tally: &mut Tally,
) {
    // A project is not built with a package that it is itself.
    if matches!(dependency.source, DependencySource::Path | DependencySource::Workspace) {
        return;
    }
    for entry in INDEX.for_package(dependency.ecosystem, &dependency.name) {
        let is_tool = entry.rule.is_for_development;
        let is_itself = matches!(entry.signal.clue, Clue::Package(..));
        for found in declared::find(layout, manifests, dependency, is_tool) {
            if speaks_for(entry, layout.role(relative::parent(found.manifest))) {
                let sighting = Sighting {
                    version: dependency.version.clone().filter(|_| is_itself),
                    is_weak: found.is_for_development && !is_tool,
                    ..Sighting::new(
                        EvidenceKind::Dependency,
                        &dependency.name,
                        Some(found.manifest),
                    )
                };
                tally.add(entry, sighting);
            }
        }
    }
}

/// A folder of tests shows the tools that run them, and nothing else.
fn speaks_for(entry: &Entry, role: Role) -> bool {
    role == Role::Product || (role == Role::Tests && entry.rule.is_for_development)
}

fn see_files(layout: &Layout<'_>, tally: &mut Tally) {
    let mut to_open: HashMap<(usize, usize), (&Entry, Vec<&File>)> = HashMap::new();
    let mut last_folder = "";
    for file in layout.files.own().chain(&layout.probed) {
        let (folder, name) = relative::split(&file.path);
        if folder != last_folder {
            see_folder(layout, folder, tally);
            last_folder = folder;
        }
        let (stem, extension) = name.rsplit_once('.').unwrap_or_default();
        let tables =
            [INDEX.file_names.get(name), INDEX.stems.get(stem), INDEX.extensions.get(extension)];
        for entry in tables.into_iter().flatten() {
            let fits = match entry.pattern.strip_prefix('*') {
                Some(ending) => name.ends_with(ending) && speaks_for(entry, layout.role(folder)),
                None if entry.pattern.ends_with('*') => is_in_part(layout, entry, &file.path, name),
                None => is_in_part(layout, entry, &file.path, entry.pattern),
            };
            match entry.signal.clue {
                Clue::Content(..) if fits => {
                    to_open.entry(entry.position).or_insert((entry, Vec::new())).1.push(file);
                }
                _ if fits => tally.add(entry, Sighting::new(EvidenceKind::File, &file.path, None)),
                _ => {}
            }
        }
    }
    for (entry, candidates) in to_open.into_values() {
        see_content(layout, entry, candidates, tally);
    }
}

/// Whether `path` is `ending`, at the top of the project or of one of its parts.
fn is_in_part(layout: &Layout<'_>, entry: &Entry, path: &str, ending: &str) -> bool {
    let Some(before) = path.strip_suffix(ending) else { return false };
    let part = if before.is_empty() { Some("") } else { before.strip_suffix('/') };
    part.is_some_and(|it| relative::depth(it) <= PART_DEPTH && speaks_for(entry, layout.role(it)))
}

fn see_folder(layout: &Layout<'_>, folder: &str, tally: &mut Tally) {
    let mut end = 0;
    for name in folder.split('/').take(PART_DEPTH + 2) {
        end += name.len();
        let path = &folder[..end];
        for entry in INDEX.folder_names.get(name) {
            if is_in_part(layout, entry, path, entry.pattern) {
                tally.add(entry, Sighting::new(EvidenceKind::Folder, path, None));
            }
        }
        end += 1;
    }
}

fn see_content(layout: &Layout<'_>, entry: &Entry, mut candidates: Vec<&File>, tally: &mut Tally) {
    let Clue::Content(_, texts) = entry.signal.clue else { return };
    candidates.retain(|file| file.size <= MOST_OPENED_BYTES);
    candidates.sort_by_key(|file| relative::depth(file.folder()));
    for file in candidates.into_iter().take(MOST_OPENED) {
        let content = layout.files.read_text(file).unwrap_or_default();
        if let Some(text) = texts.iter().find(|text| source::holds(&content, text)) {
            return tally.add(entry, Sighting::new(EvidenceKind::Content, text, Some(&file.path)));
        }
    }
}

fn see_scripts(layout: &Layout<'_>, tally: &mut Tally) {
    for file in layout.named(&["package.json"]).take(MOST_OPENED) {
        let package = layout.files.document(file);
        let scripts = package["scripts"].as_object().into_iter().flatten();
        for program in scripts.filter_map(|(_, script)| script.as_str()).flat_map(programs) {
            for entry in INDEX.programs.get(program) {
                tally.add(entry, Sighting::new(EvidenceKind::Script, program, Some(&file.path)));
            }
        }
    }
}

/// The program that each command of a script runs.
fn programs(script: &str) -> impl Iterator<Item = &str> {
    let is_prefix = |word: &&str| word.contains('=') || ["cross-env", "npx"].contains(word);
    let commands = script.split(['&', '|', ';']);
    commands.filter_map(move |command| command.split_whitespace().find(|word| !is_prefix(word)))
}
