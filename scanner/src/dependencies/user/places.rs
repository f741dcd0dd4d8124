//! Where package managers keep a user's settings. Every system's places are tried on each.

use std::fs;
use std::path::{Path, PathBuf};

use hangar_api::dependencies::Ecosystem::{self, Cargo, Composer, Go, Maven, Npm, Nuget, Pypi};

use super::formats::{self, Format};

#[rustfmt::skip]
const CONFIGURATION_FOLDERS: [&str; 5] = [
    ".config", "Library/Application Support", "Library/Preferences", "AppData/Roaming",
    "AppData/Local",
];
const CONFIGURATION_VARIABLES: [&str; 3] = ["XDG_CONFIG_HOME", "APPDATA", "LOCALAPPDATA"];

enum Place {
    Home(&'static str),
    /// In any of the systems' folders for settings.
    Configuration(&'static str),
    /// The file that a variable names.
    Named(&'static str),
    /// The file that a variable names, or else one in the home folder.
    Moved(&'static str, &'static str),
    /// In a folder that is found as `Moved` finds a file.
    Tool(&'static str, &'static str, &'static str),
}

use Place::{Configuration, Home, Moved, Named, Tool};

const GRADLE_HOME: (&str, &str) = ("GRADLE_USER_HOME", ".gradle");

const FILES: &[(Ecosystem, Place, Format)] = &[
    (Npm, Moved("NPM_CONFIG_USERCONFIG", ".npmrc"), formats::npmrc),
    (Npm, Home(".yarnrc"), formats::npmrc),
    (Npm, Home(".yarnrc.yml"), formats::yarn),
    (Npm, Home(".bunfig.toml"), formats::bun),
    (Npm, Configuration(".bunfig.toml"), formats::bun),
    (Npm, Configuration("pnpm/rc"), formats::npmrc),
    (Npm, Configuration("pnpm/config/rc"), formats::npmrc),
    (Npm, Configuration("pnpm/config.yaml"), formats::pnpm),
    (Npm, Configuration("pnpm/config/config.yaml"), formats::pnpm),
    (Pypi, Named("PIP_CONFIG_FILE"), formats::pip),
    (Pypi, Home(".pip/pip.conf"), formats::pip),
    (Pypi, Home("pip/pip.ini"), formats::pip),
    (Pypi, Configuration("pip/pip.conf"), formats::pip),
    (Pypi, Configuration("pip/pip.ini"), formats::pip),
    (Pypi, Named("UV_CONFIG_FILE"), formats::uv),
    (Pypi, Configuration("uv/uv.toml"), formats::uv),
    (Go, Named("GOENV"), formats::go),
    (Go, Configuration("go/env"), formats::go),
    (Cargo, Tool("CARGO_HOME", ".cargo", "config.toml"), formats::cargo),
    (Cargo, Tool("CARGO_HOME", ".cargo", "config"), formats::cargo),
    (Composer, Tool("COMPOSER_HOME", ".composer", "config.json"), formats::composer),
    (Composer, Configuration("composer/config.json"), formats::composer),
    (Composer, Configuration("Composer/config.json"), formats::composer),
    (Maven, Home(".m2/settings.xml"), formats::maven),
    (Maven, Tool(GRADLE_HOME.0, GRADLE_HOME.1, "init.gradle"), formats::gradle),
    (Maven, Tool(GRADLE_HOME.0, GRADLE_HOME.1, "init.gradle.kts"), formats::gradle),
    (Nuget, Home(".nuget/NuGet/NuGet.Config"), formats::nuget),
    (Nuget, Configuration("NuGet/NuGet.Config"), formats::nuget),
];

/// Those that a package manager also looks for in each folder above a project.
const INHERITED: &[(Ecosystem, &str, Format)] = &[
    (Npm, ".npmrc", formats::npmrc),
    (Npm, ".yarnrc", formats::npmrc),
    (Npm, ".yarnrc.yml", formats::yarn),
    (Pypi, "uv.toml", formats::uv),
    (Cargo, ".cargo/config.toml", formats::cargo),
    (Cargo, ".cargo/config", formats::cargo),
    (Nuget, "nuget.config", formats::nuget),
    (Nuget, "NuGet.config", formats::nuget),
    (Nuget, "NuGet.Config", formats::nuget),
];

pub fn above(project: &Path) -> Vec<(Ecosystem, PathBuf, Format)> {
    let mut files = Vec::new();
    for folder in project.ancestors().skip(1) {
        let in_folder = |&(ecosystem, name, format)| (ecosystem, folder.join(name), format);
        files.extend(INHERITED.iter().map(in_folder));
    }
    files
}

pub struct Places<'a> {
    home: Option<&'a Path>,
    variables: &'a [(String, String)],
}

impl<'a> Places<'a> {
    pub fn new(home: Option<&'a Path>, variables: &'a [(String, String)]) -> Self {
        Self { home, variables }
    }

    /// Most of them do not exist.
    pub fn files(&self) -> Vec<(Ecosystem, PathBuf, Format)> {
        let mut files = Vec::new();
        for (ecosystem, place, format) in FILES {
            files.extend(self.paths(place).into_iter().map(|path| (*ecosystem, path, *format)));
        }
        let folders = self.paths(&Tool(GRADLE_HOME.0, GRADLE_HOME.1, "init.d"));
        for entry in folders.iter().flat_map(fs::read_dir).flatten().flatten() {
            let name = entry.file_name();
            if name.to_string_lossy().trim_end_matches(".kts").ends_with(".gradle") {
                files.push((Maven, entry.path(), formats::gradle));
            }
        }
        files
    }

    fn paths(&self, place: &Place) -> Vec<PathBuf> {
        let in_home = |path: &str| self.home.map(|home| home.join(path));
        let moved = |variable, default| self.variable(variable).or_else(|| in_home(default));
        Vec::from_iter(match *place {
            Home(path) => in_home(path),
            Named(variable) => self.variable(variable),
            Moved(variable, default) => moved(variable, default),
            Tool(variable, default, name) => moved(variable, default).map(|it| it.join(name)),
            Configuration(path) => {
                let named = CONFIGURATION_VARIABLES.iter().filter_map(|it| self.variable(it));
                let usual = CONFIGURATION_FOLDERS.into_iter().filter_map(in_home);
                return named.chain(usual).map(|folder| folder.join(path)).collect();
            }
        })
    }

    /// npm and Windows take a name in any case.
    fn variable(&self, name: &str) -> Option<PathBuf> {
        let mut set = self.variables.iter().filter(|(_, value)| !value.is_empty());
        set.find(|(found, _)| found.eq_ignore_ascii_case(name)).map(|(_, value)| value.into())
    }
}
