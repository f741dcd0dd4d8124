//! What a project is built with, where it ships and which services it uses.

use serde::{Deserialize, Serialize};
use utoipa::ToSchema;

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, ToSchema)]
pub struct Technology {
    /// Lower-case letters, digits and hyphens, such as `nextjs`.
    pub id: String,
    #[serde(default)]
    pub name: String,
    #[serde(default)]
    pub kind: TechnologyKind,
    /// As locked or pinned. Never given for a database or a platform: it would be the client's.
    #[serde(default)]
    pub version: Option<String>,
    /// The sum of the evidence's weights, from 0.5 up to 1.
    #[serde(default)]
    pub confidence: f64,
    /// Weightiest first. Never empty.
    pub evidence: Vec<Evidence>,
}

words! {
    /// In the order that a project's technologies are listed.
    #[derive(Default)]
    pub enum TechnologyKind {
        Framework,
        Language,
        Database,
        Model,
        Platform,
        Runtime,
        #[default]
        Tool,
        PackageManager,
    }
}

/// One reason to believe something of a project.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, ToSchema)]
pub struct Evidence {
    pub kind: EvidenceKind,
    /// Its meaning depends on `kind`. It is a name or one of Hangar's own patterns, never a file's text.
    pub value: String,
    /// Where a dependency, a script or content was found.
    #[serde(default)]
    pub file: Option<String>,
    pub weight: f64,
}

words! {
    pub enum EvidenceKind {
        /// The file `value` exists.
        File,
        /// The folder `value` exists.
        Folder,
        /// `file` holds the text `value`.
        Content,
        /// The manifest `file` depends on the package `value`.
        Dependency,
        /// A script in `file` runs the program `value`.
        Script,
        /// The language is `value` percent of the code.
        Language,
        /// The owner said so.
        Correction,
    }
}

/// A technology that Hangar can recognise.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, ToSchema)]
pub struct KnownTechnology {
    pub id: String,
    pub name: String,
    pub kind: TechnologyKind,
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, ToSchema)]
pub struct TechnologyList {
    /// By name.
    pub items: Vec<KnownTechnology>,
}

words! {
    /// A project may be in several, and is in `other` only if in no other.
    pub enum Category {
        Web,
        Mobile,
        Backend,
        Tools,
        Ai,
        Other,
    }
}

/// Somewhere that a project is set up to ship. Nothing shows that it is live there.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, ToSchema)]
pub struct Target {
    pub kind: TargetKind,
    /// The file or folder that sets it up.
    pub source: String,
}

words! {
    pub enum TargetKind {
        Web,
        AppStore,
        PlayStore,
        Desktop,
        Docker,
        Cli,
        Npm,
    }
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, ToSchema)]
pub struct ServiceLink {
    /// The service's own name, such as `GitHub` or `Google Play`.
    pub service: String,
    pub kind: LinkKind,
    /// Always https.
    pub url: String,
    /// What tells this link from the service's others: a project id, a bundle id, `live` or `test`.
    #[serde(default)]
    pub detail: Option<String>,
    /// The file that it was read from.
    pub source: String,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize, ToSchema)]
#[serde(rename_all = "snake_case")]
pub enum LinkKind {
    /// To this project's page at the service.
    Deep,
    /// To the service's front page.
    Console,
}

/// The parts of a description for a project that has none of its own. Each client words them.
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize, ToSchema)]
pub struct Summary {
    pub kind: ProjectKind,
    /// The names of up to two.
    pub technologies: Vec<String>,
    /// The names of up to three.
    pub services: Vec<String>,
    /// Up to two of `app_store` and `play_store`.
    pub stores: Vec<TargetKind>,
    /// The id of the agent that signed most commits, if it signed a fifth of them or more.
    pub agent: Option<String>,
}

words! {
    #[derive(Default)]
    pub enum ProjectKind {
        MobileApp,
        DesktopApp,
        WebApp,
        Cli,
        Package,
        Backend,
        Container,
        #[default]
        Project,
    }
}
