//! What the sources say of each asset, gathered in one pass over each.

use std::collections::{BTreeMap, BTreeSet};
use std::fs;

use aho_corasick::AhoCorasick;
use hangar_api::assets::AssetKind;

use super::inventory::{Candidate, Inventory};
use super::written::{Sequel, Written};
use super::{conventions, kinds, spellings};
use crate::relative;
use crate::walk::skim::Named;

/// Flutter code with this word lists the folders that `pubspec.yaml` bundles.
const FLUTTER_LISTING: &str = "assetmanifest";
const PROSE: &[&str] = &["md", "markdown", "rst", "txt", "adoc"];
/// These name a folder to ship, lint or exclude it, and seldom to load what is in it.
const SETTINGS: &[&str] = &["toml", "yaml", "yml", "json", "jsonc", "ini", "cfg", "gradle"];

/// What a word that is looked for stands for. Numbers are places in the inventory.
#[derive(Default)]
struct Meaning {
    name_of: Vec<usize>,
    stem_of: Vec<usize>,
    start_of: Vec<usize>,
    extension_of: Vec<usize>,
    folders: Vec<usize>,
    is_flutter_listing: bool,
}

pub struct Evidence<'a> {
    inventory: &'a Inventory<'a>,
    words: AhoCorasick,
    meanings: Vec<Meaning>,
    is_used: Vec<bool>,
    exempt: BTreeSet<&'a str>,
    flutter_folders: BTreeSet<&'a str>,
    lists_flutter_folders: bool,
}

impl<'a> Evidence<'a> {
    /// None if the names are too many to look for at once.
    pub fn new(inventory: &'a Inventory<'a>) -> Option<Self> {
        let meanings = meanings(inventory);
        let words =
            AhoCorasick::builder().ascii_case_insensitive(true).build(meanings.keys()).ok()?;
        let folders = inventory.folders.iter().map(|folder| folder.path);
        // A binary model names its textures, which lie beside or below it.
        let is_closed_model = |it: &&Candidate| {
            it.kind == AssetKind::Model && kinds::extension(it.file.name()) == "fbx"
        };
        let of_models = inventory.assets.iter().filter(is_closed_model).map(|it| it.file.folder());
        Some(Self {
            inventory,
            words,
            meanings: meanings.into_values().collect(),
            is_used: vec![false; inventory.assets.len()],
            exempt: folders.filter(|it| conventions::is_test_data(it)).chain(of_models).collect(),
            flutter_folders: BTreeSet::new(),
            lists_flutter_folders: false,
        })
    }

    /// A link uses what it leads to.
    pub fn read_link(&mut self, link: &Named) {
        if let Ok(target) = fs::read_link(&link.location) {
            self.read(link, target.as_os_str().as_encoded_bytes(), false);
        }
    }

    pub fn read(&mut self, source: &Named, text: &[u8], heeds_patterns: bool) {
        let Inventory { assets, folders, .. } = self.inventory;
        let extension = kinds::extension(source.name());
        // A drawing's own words, such as `path` and `icon`, are no mention of another asset.
        let is_asset = kinds::of_extension(extension).is_some();
        let heeds_patterns = heeds_patterns && !is_asset && !PROSE.contains(&extension);
        for found in self.words.find_overlapping_iter(text) {
            let meaning = &mut self.meanings[found.pattern()];
            let written = Written::at(text, found.range());
            let mut mention = |named: &mut Vec<usize>| {
                named.retain(|at| {
                    let is_itself = assets[*at].file.path == source.path;
                    self.is_used[*at] |= !is_itself;
                    is_itself
                });
            };
            mention(&mut meaning.name_of);
            if !is_asset && written.is_word() {
                mention(&mut meaning.stem_of);
            }
            self.lists_flutter_folders |= meaning.is_flutter_listing && extension == "dart";
            if !heeds_patterns {
                continue;
            }
            if !meaning.start_of.is_empty() && written.starts_pattern() {
                self.exempt.extend(meaning.start_of.drain(..).map(|at| assets[at].file.folder()));
            }
            if !meaning.extension_of.is_empty() && written.ends_blank_pattern() {
                let all = meaning.extension_of.iter().map(|at| assets[*at].file.folder());
                self.exempt.extend(all.filter(|folder| is_within(folder, source.folder())));
            }
            for folder in meaning.folders.iter().map(|at| &folders[*at]) {
                if self.exempt.contains(folder.path) || !written.can_be(folder.path) {
                    continue;
                }
                if source.name() == "pubspec.yaml" {
                    self.flutter_folders.extend(written.is_listed_folder().then_some(folder.path));
                    continue;
                }
                let is_loaded = match written.sequel() {
                    Sequel::AnyAsset => true,
                    _ if SETTINGS.contains(&extension) => false,
                    Sequel::AnyFile => folder.is_mostly_assets,
                    Sequel::End => folder.is_mostly_assets && !conventions::is_served(folder.path),
                    Sequel::Other => false,
                };
                if is_loaded || written.is_folder_reference() {
                    self.exempt.insert(folder.path);
                }
            }
        }
    }

    /// The assets that nothing uses, and the folders that spared others.
    pub fn conclude(mut self) -> (Vec<&'a Candidate<'a>>, Vec<String>) {
        let Inventory { assets, folders, .. } = self.inventory;
        if self.lists_flutter_folders {
            self.exempt.append(&mut self.flutter_folders);
        }
        let mut listed = Vec::new();
        // Exempting the top of the project whole would leave nothing to judge.
        if self.exempt.contains("") {
            let at_top = assets.iter().map(|asset| asset.file.folder().is_empty());
            self.is_used.iter_mut().zip(at_top).for_each(|(is_used, at_top)| *is_used |= at_top);
            listed.push(".".to_owned());
        }
        for folder in folders.iter().filter(|folder| self.exempt.contains(folder.path)) {
            self.is_used[folder.assets.clone()].fill(true);
            let mut above = folder.path.match_indices('/').map(|(end, _)| &folder.path[..end]);
            if !above.any(|outer| self.exempt.contains(outer)) {
                listed.push(folder.path.to_owned());
            }
        }
        let unused = assets.iter().zip(self.is_used).filter(|(_, is_used)| !is_used);
        (unused.map(|(asset, _)| asset).collect(), listed)
    }
}

fn is_within(folder: &str, outer: &str) -> bool {
    outer.is_empty()
        || folder.strip_prefix(outer).is_some_and(|it| it.is_empty() || it.starts_with('/'))
}

fn meanings(inventory: &Inventory) -> BTreeMap<String, Meaning> {
    let mut words: BTreeMap<String, Meaning> = BTreeMap::new();
    for (at, asset) in inventory.assets.iter().enumerate() {
        let name = asset.file.name();
        for word in spellings::of_name(name) {
            words.entry(word).or_default().name_of.push(at);
        }
        for word in spellings::of_stem(name) {
            words.entry(word).or_default().stem_of.push(at);
        }
        for word in spellings::starts(name) {
            words.entry(word.to_ascii_lowercase()).or_default().start_of.push(at);
        }
        let extension = format!(".{}", kinds::extension(name).to_ascii_lowercase());
        words.entry(extension).or_default().extension_of.push(at);
    }
    for (at, folder) in inventory.folders.iter().enumerate() {
        for word in spellings::encoded(relative::name(folder.path)) {
            words.entry(word).or_default().folders.push(at);
        }
    }
    words.entry(FLUTTER_LISTING.to_owned()).or_default().is_flutter_listing = true;
    words
}
