//! Keys that were committed. No type here can hold one.

use jiff::Timestamp;
use serde::{Deserialize, Serialize};
use utoipa::{IntoParams, ToSchema};

use crate::inquiries::CheckoutRef;
use crate::scan::Problem;
use crate::skipped::Skipped;

words! {
    pub enum Severity {
        Medium,
        High,
        Critical,
    }
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, ToSchema)]
pub struct SecretFinding {
    /// Such as `aws-access-key`. It never changes.
    pub rule: String,
    /// Such as `AWS access key`.
    pub title: String,
    pub severity: Severity,
    /// Relative to the project, with `/`.
    pub file: String,
    /// From 1. Null when the file as a whole is the finding.
    pub line: Option<u32>,
    /// 32 hexadecimal digits that stand for the key, wherever it is found.
    pub fingerprint: String,
    /// The commit that brought it in. Null outside history.
    pub commit: Option<String>,
    #[serde(default)]
    pub committed_at: Option<Timestamp>,
    /// Whether a remote branch holds that commit.
    #[serde(default)]
    pub pushed: Option<bool>,
}

/// One check of one project: of its tracked files, or of its history.
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize, ToSchema)]
#[serde(default)]
pub struct ProjectSecrets {
    pub path: String,
    /// Worst first, dismissed ones included.
    pub findings: Vec<SecretFinding>,
    /// Files read or, in history, versions of files.
    pub checked: u32,
    /// Matches that are no secret, such as a documented placeholder or a Firebase client key.
    pub harmless: u32,
    pub skipped: Vec<Skipped>,
    /// Whether history is cut short, so that older commits were not read.
    pub shallow: bool,
    pub problems: Vec<Problem>,
}

/// The owner's word that a key needs no more attention, wherever it is found.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, ToSchema)]
pub struct Dismissal {
    pub fingerprint: String,
    pub reason: String,
    pub dismissed_at: Timestamp,
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, ToSchema)]
pub struct NewDismissal {
    /// 1 to 400 characters. A key in it is masked.
    pub reason: String,
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, ToSchema)]
pub struct DismissalList {
    /// Newest first.
    pub items: Vec<Dismissal>,
}

#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize, IntoParams)]
#[into_params(parameter_in = Query)]
#[serde(deny_unknown_fields)]
pub struct SecretQuery {
    /// Only checkouts of the project with this slug.
    pub project: Option<String>,
    pub machine: Option<String>,
    /// With true, only findings in history; with false, only those in today's files.
    pub history: Option<bool>,
    /// With true, only the dismissed findings, which are otherwise left out.
    pub dismissed: Option<bool>,
    /// Items per page: 50 by default, 500 at most.
    pub limit: Option<u32>,
    /// The `next` of the page before.
    pub cursor: Option<String>,
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, ToSchema)]
pub struct CatalogSecret {
    pub checkout: CheckoutRef,
    #[serde(flatten)]
    pub finding: SecretFinding,
    /// When the catalog first had it.
    pub found_at: Timestamp,
    pub dismissal: Option<Dismissal>,
}

/// How much of the catalog has been checked, so that "not checked" never looks like "clean".
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize, ToSchema)]
pub struct SecretTotals {
    pub checkouts: u32,
    /// Those whose files have been checked.
    pub checked: u32,
    /// Those of them that have changed since.
    pub stale: u32,
    /// Those whose history has been checked.
    pub history_checked: u32,
    /// Those in which a check met a problem, or a history that is shallow or partly fetched.
    pub incomplete: u32,
    /// Those whose files were read in part. Null from a server that gives only `incomplete`.
    #[serde(default)]
    pub files_incomplete: Option<u32>,
    /// The same for their history.
    #[serde(default)]
    pub history_incomplete: Option<u32>,
    /// Those of `history_checked` that have no git, and so no history.
    #[serde(default)]
    pub without_history: u32,
    /// Findings that are not dismissed. One that is in a file and in its history counts once.
    pub findings: u32,
    pub dismissed: u32,
}

impl SecretTotals {
    /// The checkouts that a check of history, or else of files, read only in part.
    pub fn incomplete_in(&self, history: bool) -> u32 {
        if history { self.history_incomplete } else { self.files_incomplete }
            .unwrap_or(self.incomplete)
    }
}
