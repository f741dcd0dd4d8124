//! What a search or a check left unread, and why.

use serde::{Deserialize, Serialize};
use utoipa::ToSchema;

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize, ToSchema)]
pub struct Skipped {
    pub reason: SkipReason,
    /// Files or, in history, versions of files. For `long_line`, those that hold such a line.
    pub count: u32,
}

words! {
    pub enum SkipReason {
        Binary,
        TooLarge,
        /// As in minified code.
        LongLine,
        Vendored,
        Lockfile,
        /// A symbolic link.
        Link,
        Unreadable,
        /// Its content is in the cloud, and reading it would download it.
        Placeholder,
        /// A partial clone has not fetched it.
        NotFetched,
        /// In a folder that a platform reads by convention, such as Android's `res`.
        PlatformOwned,
        /// Past the limit of what is read for one project.
        OverBudget,
        #[serde(other)]
        Other,
    }
}

/// Adds `count` to the entry for `reason`, keeping the list in order.
pub fn add(list: &mut Vec<Skipped>, reason: SkipReason, count: u32) {
    match list.binary_search_by_key(&reason, |skipped| skipped.reason) {
        _ if count == 0 => {}
        Ok(at) => list[at].count = list[at].count.saturating_add(count),
        Err(at) => list.insert(at, Skipped { reason, count }),
    }
}
