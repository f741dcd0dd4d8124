//! Every rule's signals, by the name that sets each off.

use std::collections::HashMap;
use std::sync::LazyLock;

use hangar_api::dependencies::Ecosystem;
use hangar_catalog::technologies::{self, Clue, Rule, Signal};

pub static INDEX: LazyLock<Index> = LazyLock::new(Index::new);

/// One of a signal's alternatives.
#[derive(Debug, Clone, Copy)]
pub struct Entry {
    /// The positions of the rule among all, and of the signal in the rule.
    pub position: (usize, usize),
    pub rule: &'static Rule,
    pub signal: &'static Signal,
    pub pattern: &'static str,
}

#[derive(Debug, Default)]
pub struct Table(HashMap<&'static str, Vec<Entry>>);

impl Table {
    pub fn get(&self, key: &str) -> &[Entry] {
        self.0.get(key).map_or(&[], Vec::as_slice)
    }
}

#[derive(Debug, Default)]
pub struct Index {
    /// A pattern such as `@scope/*` is kept without its star.
    packages: Table,
    pub file_names: Table,
    /// For `vite.config.*`, `vite.config`.
    pub stems: Table,
    pub extensions: Table,
    pub folder_names: Table,
    pub programs: Table,
    pub languages: Table,
}

impl Index {
    fn new() -> Self {
        let mut index = Self::default();
        for (rule_position, rule) in technologies::all().enumerate() {
            for (signal_position, signal) in rule.signals.iter().enumerate() {
                let (Clue::Package(_, patterns)
                | Clue::Companion(_, patterns)
                | Clue::File(patterns)
                | Clue::Folder(patterns)
                | Clue::Content(patterns, _)
                | Clue::Script(patterns)
                | Clue::Language(patterns)) = signal.clue;
                for pattern in patterns.split(' ') {
                    let position = (rule_position, signal_position);
                    index.add(Entry { position, rule, signal, pattern });
                }
            }
        }
        index
    }

    fn add(&mut self, entry: Entry) {
        let pattern = entry.pattern;
        let after = |mark| pattern.rsplit(mark).next().unwrap_or(pattern);
        let (table, key) = match entry.signal.clue {
            Clue::Package(..) | Clue::Companion(..) => {
                (&mut self.packages, pattern.trim_end_matches('*'))
            }
            Clue::File(_) | Clue::Content(..) => match pattern.strip_suffix(".*") {
                Some(stem) => (&mut self.stems, stem),
                None if pattern.starts_with('*') => (&mut self.extensions, after('.')),
                None => (&mut self.file_names, after('/')),
            },
            Clue::Folder(_) => (&mut self.folder_names, after('/')),
            Clue::Script(_) => (&mut self.programs, pattern),
            Clue::Language(_) => (&mut self.languages, pattern),
        };
        table.0.entry(key).or_default().push(entry);
    }

    pub fn for_package(&self, ecosystem: Ecosystem, name: &str) -> impl Iterator<Item = &Entry> {
        let name = if ecosystem == Ecosystem::Go { without_major(name) } else { name };
        let family = name.find(['/', ':']).map_or("", |end| &name[..=end]);
        let entries = self.packages.get(name).iter().chain(self.packages.get(family));
        entries.filter(move |entry| {
            matches!(entry.signal.clue, Clue::Package(it, _) | Clue::Companion(it, _) if it == ecosystem)
        })
    }
}

/// A Go module's path without its `/v2`.
fn without_major(module: &str) -> &str {
    let split = module.rsplit_once("/v").filter(|(_, major)| major.parse::<u32>().is_ok());
    split.map_or(module, |(path, _)| path)
}
