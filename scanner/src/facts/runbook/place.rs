//! One folder in which commands are run, and what its toolchains ask about it.

use std::rc::Rc;

use hangar_api::dependencies::Manifest;
use hangar_api::runbook::{Purpose, RunCommand};
use hangar_api::stack::Technology;
use serde_json::Value;

use crate::dependencies::Dependencies;
use crate::facts::layout::Layout;
use crate::facts::source;
use crate::files::{File, ProjectFiles};
use crate::relative;

/// The customary names of scripts and tasks, best first.
pub const SCRIPT_NAMES: &[(Purpose, &[&str])] = &[
    (Purpose::Start, &["dev", "start", "serve", "develop"]),
    (Purpose::Test, &["test", "tests"]),
    (Purpose::Build, &["build", "compile"]),
];

#[derive(Debug, Clone, Copy)]
pub struct Place<'a> {
    pub layout: &'a Layout<'a>,
    pub dependencies: &'a Dependencies,
    pub technologies: &'a [Technology],
    pub project_name: &'a str,
    pub folder: &'a str,
}

impl<'a> Place<'a> {
    pub fn files(&self) -> &'a ProjectFiles {
        self.layout.files
    }

    pub fn file(&self, name: &str) -> Option<&'a File> {
        self.files().get(&relative::join(self.folder, name))
    }

    pub fn first_of(&self, names: &[&str]) -> Option<&'a File> {
        names.iter().find_map(|name| self.file(name))
    }

    /// The files under a child folder, or with an empty name under this one.
    pub fn below(&self, name: &str) -> impl Iterator<Item = &'a File> + use<'a> {
        self.files().below(relative::join(self.folder, name).trim_end_matches('/'))
    }

    pub fn relative<'p>(&self, path: &'p str) -> &'p str {
        relative::inside(self.folder, path).unwrap_or(path)
    }

    pub fn document(&self, file: &File) -> Rc<Value> {
        self.files().document(file)
    }

    /// Empty if it cannot be read.
    pub fn text(&self, file: &File) -> String {
        self.files().read_text(file).unwrap_or_default()
    }

    pub fn holds(&self, file: &File, words: &str) -> bool {
        source::holds(&self.text(file), words)
    }

    pub fn manifest(&self, file: &File) -> Option<&'a Manifest> {
        self.dependencies.manifests.iter().find(|manifest| manifest.file == file.path)
    }

    /// Whether the project needs the package, even through another.
    pub fn has_package(&self, name: &str) -> bool {
        self.dependencies.packages.iter().any(|package| package.name == name)
    }

    /// The file, in or under this folder, that shows the technology.
    pub fn sign_of(&self, id: &str) -> Option<&'a File> {
        let technology = self.technologies.iter().find(|technology| technology.id == id)?;
        let paths = technology.evidence.iter().map(|it| it.file.as_ref().unwrap_or(&it.value));
        let mut here = paths.filter(|path| relative::inside(self.folder, path).is_some());
        here.find_map(|path| self.files().get(path))
    }

    pub fn command(
        &self,
        purpose: Purpose,
        command: impl Into<String>,
        source: &File,
    ) -> RunCommand {
        RunCommand {
            purpose,
            command: command.into(),
            folder: self.folder.to_owned(),
            source: Some(source.path.clone()),
            line: String::new(),
        }
    }

    /// `runner NAME` for each purpose that `scripts` has a customary name for.
    pub fn scripts(&self, runner: &str, scripts: &Value, source: &File) -> Vec<RunCommand> {
        let does_something = |name: &&&str| match &scripts[**name] {
            Value::Null => false,
            Value::String(script) => !is_placeholder(script),
            _ => true,
        };
        let command = |(purpose, names): &(Purpose, &[&str])| {
            let name = names.iter().find(does_something)?;
            Some(self.command(*purpose, format!("{runner} {name}"), source))
        };
        SCRIPT_NAMES.iter().filter_map(command).collect()
    }
}

/// Whether a script only prints and exits, as the `test` that `npm init` writes does.
fn is_placeholder(script: &str) -> bool {
    let mut programs = script.split(['&', ';']).filter_map(|it| it.split_whitespace().next());
    programs.all(|program| ["echo", "exit", "true"].contains(&program))
}

/// A name from a project's files as one word that every shell reads alike, if it can be one.
pub fn argument(name: &str) -> Option<String> {
    let is_plain = !name.is_empty()
        && !name.starts_with('-')
        && name.chars().all(|c| c.is_alphanumeric() || " ._-/".contains(c));
    is_plain.then(|| if name.contains(' ') { format!("\"{name}\"") } else { name.to_owned() })
}

/// The only one, or else the one that is named as the project is.
pub fn main_one<T>(mut all: Vec<T>, is_namesake: impl Fn(&T) -> bool) -> Option<T> {
    if all.len() == 1 { all.pop() } else { all.into_iter().find(is_namesake) }
}
