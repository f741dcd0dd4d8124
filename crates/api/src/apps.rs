//! Optional apps. Each machine installs its own.

use serde::{Deserialize, Serialize};
use utoipa::ToSchema;

pub const VIDEO_APP: &str = "video";

words! {
    /// Help that an app gets only once the owner has switched it on.
    pub enum AppProvider {
        /// The machine's model.
        Model,
        Voice,
    }
}

#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize, ToSchema)]
#[serde(deny_unknown_fields)]
pub struct Localised {
    pub en: String,
    pub es: String,
}

/// As it stands on one machine.
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize, ToSchema)]
#[serde(default)]
pub struct App {
    pub id: String,
    pub name: Localised,
    pub summary: Localised,
    /// Null if it is not installed.
    pub version: Option<String>,
    /// What a rollback would bring back.
    pub previous: Option<String>,
    /// What that machine's Hangar would install.
    pub bundled: String,
    pub disabled: bool,
    /// As they were last probed.
    pub requirements: Vec<Requirement>,
    pub providers: Vec<ProviderStanding>,
    /// Of what it has made, which outlasts an uninstall.
    pub data_bytes: u64,
}

impl App {
    /// What the owner must do on that machine before it can work, in English.
    pub fn next_step(&self) -> Option<String> {
        let id = &self.id;
        match self.requirements.iter().find(|it| !it.met) {
            _ if self.version.is_none() => Some(format!("Run `hangar apps install {id}`")),
            _ if self.disabled => Some(format!("Run `hangar apps enable {id}`")),
            lacking => lacking.map(|it| {
                format!(
                    "Install {} {} or later, and run `hangar apps probe {id}`",
                    it.name, it.minimum
                )
            }),
        }
    }
}

#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize, ToSchema)]
#[serde(default)]
pub struct Requirement {
    pub name: String,
    /// A major version.
    pub minimum: u32,
    /// Null if none of use was found.
    pub found: Option<String>,
    pub met: bool,
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, ToSchema)]
pub struct ProviderStanding {
    pub id: AppProvider,
    pub sends: Localised,
    pub enabled: bool,
    /// The model or the voice that it would use. Null if the machine has none.
    pub choice: Option<String>,
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, ToSchema)]
#[serde(tag = "kind", rename_all = "snake_case")]
pub enum AppAction {
    /// The version that came with the machine's Hangar. It is also how to update.
    Install,
    Rollback,
    Enable,
    Disable,
    Uninstall,
    /// Delete all that it has made.
    Clean,
    /// Look for its requirements again.
    Probe,
    Switch {
        provider: AppProvider,
        on: bool,
    },
    /// Delete one production's files.
    Forget {
        production: String,
    },
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, ToSchema)]
pub struct MachineApps {
    pub machine: String,
    pub online: bool,
    /// None if its Hangar is too old to have any.
    pub apps: Vec<App>,
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, ToSchema)]
pub struct AppList {
    pub items: Vec<MachineApps>,
}
