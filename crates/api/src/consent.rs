//! What the owner allows Hangar to read of each agent's history.

use jiff::Timestamp;
use serde::{Deserialize, Serialize};
use utoipa::ToSchema;

use crate::notes::ProjectName;
use crate::programs::AgentProgram;

/// Capture of receipts, and of when sessions start and end.
pub const RECEIPTS_NOTICE: u8 = 1;
/// Capture of typed facts as well.
pub const FACTS_NOTICE: u8 = 2;

words! {
    pub enum Grant {
        /// The agent's history may be opened at all. Revoking it ends every other grant.
        Source,
        /// Allowing it allows the source too.
        Capture,
        /// The owner's own turns go to the machine's model, for proposals. It needs `capture`.
        Extract,
        /// The same, for observations of their taste.
        Twin,
    }

    pub enum ConsentAction {
        Allow,
        /// For a project, this is an "off" that beats the setting for all.
        Revoke,
        /// The project follows the setting for all again.
        Inherit,
    }
}

impl Grant {
    /// Those under which the owner's turns are read.
    pub const OF_TURNS: [Self; 2] = [Self::Extract, Self::Twin];
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, ToSchema)]
#[serde(deny_unknown_fields)]
pub struct ConsentChange {
    pub action: ConsentAction,
    pub agent: AgentProgram,
    pub grant: Grant,
    /// A slug. But for `source`, give this or `all`.
    #[serde(default)]
    pub project: Option<String>,
    #[serde(default)]
    pub all: bool,
    /// The notice that the owner has read: 1 or 2. Allowing `capture` needs it.
    #[serde(default)]
    pub notice: Option<u8>,
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, ToSchema)]
pub struct ConsentList {
    /// One for each program.
    pub items: Vec<SourceConsent>,
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, ToSchema)]
pub struct SourceConsent {
    pub agent: AgentProgram,
    /// Null while only the sizes of its files are measured.
    pub allowed_at: Option<Timestamp>,
    /// The notice of capture for all projects; 0 for off.
    pub capture: u8,
    /// The projects with a setting of their own, which wins.
    pub projects: Vec<ProjectConsent>,
    /// One for each grant that reads the owner's turns.
    #[serde(default)]
    pub turns: Vec<TurnConsent>,
}

/// It holds only where capture does.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, ToSchema)]
pub struct TurnConsent {
    pub grant: Grant,
    pub all: bool,
    /// The slugs of the projects whose own setting is on, and off.
    pub on: Vec<String>,
    pub off: Vec<String>,
}

impl TurnConsent {
    pub fn own(&self, slug: &str) -> Option<bool> {
        let has = |slugs: &[String]| slugs.iter().any(|it| it == slug);
        (has(&self.on) || has(&self.off)).then(|| has(&self.on))
    }

    /// In one project, or for all.
    pub fn is_on(&self, slug: Option<&str>) -> bool {
        slug.and_then(|slug| self.own(slug)).unwrap_or(self.all)
    }
}

impl SourceConsent {
    /// The notice of capture in force in a project; 0 for off.
    pub fn capture_in(&self, slug: &str) -> u8 {
        let own = self.projects.iter().find(|own| own.project.slug == slug);
        own.map_or(self.capture, |own| own.capture)
    }
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, ToSchema)]
pub struct ProjectConsent {
    pub project: ProjectName,
    /// 0 for off.
    pub capture: u8,
}
