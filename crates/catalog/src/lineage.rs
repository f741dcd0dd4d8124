//! What a checkout says of who made it: all that the owner and the origin are inferred from.

use hangar_api::git::{Author, Commit};
use hangar_api::origin::Provenance;
use hangar_api::scan::Checkout;
use serde::{Deserialize, Serialize};

use crate::paths;

/// The server stores this beside the facts, so that it can judge a whole catalog without loading them.
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
pub struct Lineage {
    pub name: String,
    pub folder: String,
    /// False without a repository; true for one that could not be read.
    pub may_have_history: bool,
    pub commits: Option<u32>,
    pub configured_email: Option<String>,
    /// The account that the remote is under, in lower case.
    pub account: Option<String>,
    pub has_no_remote: bool,
    pub first_commit: Option<Commit>,
    /// Most commits first.
    pub authors: Vec<Author>,
    pub provenance: Provenance,
}

impl From<&Checkout> for Lineage {
    fn from(checkout: &Checkout) -> Self {
        let git = checkout.git.as_ref();
        Self {
            name: checkout.name.clone(),
            folder: paths::folder_name(&checkout.path).to_owned(),
            may_have_history: git.is_some() || checkout.git_skipped,
            commits: git.and_then(|git| git.commits),
            configured_email: git.and_then(|git| git.email.clone()),
            account: git.and_then(|git| account_of(git.remote.as_deref()?)),
            has_no_remote: git.is_some_and(|git| git.remotes == Some(0)),
            first_commit: git.and_then(|git| git.root_commit.clone()),
            authors: git.map(|git| git.authors.clone()).unwrap_or_default(),
            provenance: checkout.provenance.clone(),
        }
    }
}

impl Lineage {
    /// Authors who are neither agents nor bots, most commits first.
    pub fn people(&self) -> impl Iterator<Item = &Author> {
        self.authors.iter().filter(|author| author.agent.is_none() && !is_bot(&author.name))
    }

    /// What the owner is inferred from, less the counts that every commit changes.
    pub fn owner_clues(&self) -> Vec<&str> {
        let mut clues: Vec<&str> =
            self.people().flat_map(|author| [author.email.as_str(), &author.name]).collect();
        clues.sort_unstable();
        let leader = self.people().next().map(|author| author.email.as_str());
        let place = if self.has_no_remote { Some("no remote") } else { self.account.as_deref() };
        clues.extend(
            [leader, self.configured_email.as_deref(), place].map(Option::unwrap_or_default),
        );
        clues
    }
}

pub fn is_bot(name: &str) -> bool {
    name.ends_with("[bot]")
}

/// `dev` of `https://host/dev/kestrel`. A path on a server, such as `/srv/git`, names no account.
fn account_of(remote: &str) -> Option<String> {
    const SERVER_FOLDERS: &[&str] =
        &["srv", "git", "var", "home", "opt", "mnt", "repos", "scm", "volume1", "~"];
    let (_, place) = remote.split_once("://")?;
    let (account, _) = place.split_once('/')?.1.split_once('/')?;
    (!SERVER_FOLDERS.contains(&account)).then(|| account.trim_start_matches('~').to_lowercase())
}
