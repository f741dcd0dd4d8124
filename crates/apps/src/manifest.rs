//! What a version of an app declares, and which apps there are.

use std::io::Read;
use std::path::{Path, PathBuf};

use hangar_api::VERSION;
use hangar_api::apps::{AppProvider, Localised};
use serde::{Deserialize, Serialize};

use crate::protocol::PROTOCOL;
use crate::{Error, is_plain_name};

pub const FILE: &str = "manifest.json";
const FORMAT: u32 = 1;
const MOST_BYTES: u64 = 64 << 10;
const OFFICIAL: [&str; 1] = [include_str!("../official/video.json")];

#[derive(Debug, Clone, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Manifest {
    format: u32,
    pub id: String,
    pub version: String,
    protocol: u32,
    pub name: Localised,
    pub summary: Localised,
    pub entry: Entry,
    pub requirements: Vec<Needed>,
    pub providers: Vec<Offered>,
    /// Its MCP tools.
    pub actions: Vec<String>,
    /// The folder of what it makes.
    storage: String,
    pub legal: Vec<String>,
}

#[derive(Debug, Clone, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Entry {
    /// A file of the package, without `.exe`.
    program: String,
    pub arguments: Vec<String>,
}

#[derive(Debug, Clone, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Needed {
    pub name: String,
    pub minimum: u32,
}

#[derive(Debug, Clone, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Offered {
    pub id: AppProvider,
    pub sends: Localised,
}

impl Manifest {
    /// Of the versions that came with this Hangar. No other app can be installed.
    pub fn official() -> impl Iterator<Item = Self> {
        let read =
            |text| serde_json::from_str::<Self>(text).expect("an official manifest is valid");
        OFFICIAL.into_iter().map(read).map(|it| Self { version: VERSION.to_owned(), ..it })
    }

    /// Of the package in `folder`, if that is sound and a version of `official`.
    pub fn checked(folder: &Path, official: &Self) -> Result<Self, Error> {
        let mut text = String::new();
        let file = std::fs::File::open(folder.join(FILE));
        file.and_then(|it| it.take(MOST_BYTES).read_to_string(&mut text))
            .map_err(|error| Error::Manifest(format!("{FILE} cannot be read: {error}")))?;
        let it: Self = serde_json::from_str(text.trim_start_matches('\u{feff}'))
            .map_err(|error| Error::Manifest(error.to_string()))?;
        let is_inside = |path: &String| path.split('/').all(is_plain_name);
        let faults = [
            (
                it.format != FORMAT || it.protocol != PROTOCOL,
                "it is of another format or protocol than this Hangar's",
            ),
            (it.id != official.id || it.storage != official.storage, "it is another app's"),
            (semver::Version::parse(&it.version).is_err(), "its version is not like 1.2.3"),
            (
                !it.legal.iter().chain([&it.entry.program]).all(is_inside),
                "it names something that is no file inside the package",
            ),
            (
                !it.entry.arguments.iter().all(|word| is_plain_name(word)),
                "its entry has more than plain words",
            ),
            (
                !official.actions.iter().all(|action| it.actions.contains(action)),
                "it lacks an action",
            ),
        ];
        if let Some((_, fault)) = faults.into_iter().find(|it| it.0) {
            return Err(Error::Manifest(fault.to_owned()));
        }
        let missing = it
            .legal
            .iter()
            .map(|name| folder.join(name))
            .chain([it.program(folder)])
            .find(|file| !file.is_file());
        match missing {
            Some(file) => Err(Error::Manifest(format!(
                "the package has no `{}`",
                file.file_name().unwrap_or_default().display()
            ))),
            None => Ok(it),
        }
    }

    pub fn program(&self, folder: &Path) -> PathBuf {
        folder.join(format!("{}{}", self.entry.program, std::env::consts::EXE_SUFFIX))
    }

    pub fn storage(&self, app_folder: &Path) -> PathBuf {
        app_folder.join(&self.storage)
    }
}
