//! The owner's say in what the catalog shows, and in which checkouts are one project.

use jiff::Timestamp;
use serde::{Deserialize, Serialize};
use utoipa::ToSchema;

#[derive(Debug, Clone, Copy, Default, PartialEq, Serialize, Deserialize, ToSchema)]
pub struct Marks {
    pub favourite: bool,
    /// It leaves the list and the totals. It is still scanned, and its risks are still listed.
    pub hidden: bool,
}

/// A mark that is left out stays as it is.
#[derive(Debug, Clone, Copy, Default, PartialEq, Serialize, Deserialize, ToSchema)]
#[serde(default, deny_unknown_fields)]
pub struct MarksPatch {
    pub favourite: Option<bool>,
    pub hidden: Option<bool>,
}

/// A project that no scan brings back until it is readmitted.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, ToSchema)]
pub struct Exclusion {
    pub slug: String,
    pub name: String,
    pub excluded_at: Timestamp,
    pub checkouts: Vec<Place>,
}

/// A folder on a machine.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, ToSchema)]
pub struct Place {
    pub machine: String,
    pub path: String,
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, ToSchema)]
pub struct ExclusionList {
    /// By name.
    pub items: Vec<Exclusion>,
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, ToSchema)]
pub struct Merge {
    /// The slug of the project whose checkouts move. It then leads to the merged project.
    pub from: String,
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, ToSchema)]
pub struct Split {
    /// The id of the checkout that becomes a project of its own.
    pub checkout: i64,
}

/// Whether other machines hold the commits of a checkout that no remote has.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, ToSchema)]
pub struct SecondCopy {
    pub extent: CopyExtent,
    /// The machines that hold any of them, by name.
    pub machines: Vec<String>,
}

words! {
    pub enum CopyExtent {
        /// Every unpushed commit. Uncommitted files and stashes never count as copied.
        All,
        /// Some of them.
        Part,
        /// No other machine is known to hold any.
        None,
    }
}
