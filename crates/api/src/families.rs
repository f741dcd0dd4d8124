//! Copies of one project on one machine.

use jiff::Timestamp;
use serde::{Deserialize, Serialize};
use utoipa::{IntoParams, ToSchema};

use crate::risk::Backup;

/// A family in a scan.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, ToSchema)]
pub struct Family {
    /// The path of the checkout that is being worked on.
    pub live: String,
    /// The paths of the others, the likeliest to be live first.
    pub copies: Vec<String>,
    /// In the order of `copies`.
    #[serde(default)]
    pub likeness: Vec<Likeness>,
}

/// How a copy compares with its family.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, ToSchema)]
pub struct Likeness {
    pub reason: CopyReason,
    /// From 0.75 to 1.
    pub confidence: f64,
    /// Days between its last change and the live one's: negative if it is newer, null if unknown.
    pub days_behind: Option<i32>,
    /// The size of its source files.
    pub redundant_bytes: u64,
}

words! {
    pub enum CopyReason {
        /// The same first commit, and the same name or remote.
        SameHistory,
        SameRemote,
        /// The same manifest or folder name, and mostly the same direct dependencies.
        SameDependencies,
        /// The same manifest name and folder name, and no dependencies.
        SameNames,
    }
}

#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize, IntoParams)]
#[into_params(parameter_in = Query)]
#[serde(deny_unknown_fields)]
pub struct FamilyQuery {
    /// Only this machine's families.
    pub machine: Option<String>,
    /// Only families with a checkout of the project with this slug.
    pub project: Option<String>,
    /// Items per page: 50 by default, 500 at most.
    pub limit: Option<u32>,
    /// The `next` of the page before.
    pub cursor: Option<String>,
}

/// A family in the catalog.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, ToSchema)]
pub struct CatalogFamily {
    pub machine: String,
    pub live: FamilyMember,
    /// By path.
    pub copies: Vec<FamilyMember>,
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, ToSchema)]
pub struct FamilyMember {
    /// The checkout's id.
    pub id: i64,
    /// Its project's. Members may belong to one project or to several.
    pub slug: String,
    pub name: String,
    /// The address of the project's icon.
    pub icon: Option<String>,
    pub path: String,
    pub touched_at: Option<Timestamp>,
    pub commits: Option<u32>,
    /// A copy whose work is not pushed is not safe to delete.
    pub backup: Backup,
    /// Null on the live one.
    pub likeness: Option<Likeness>,
}
