//! Whose a project is, and who the owner is.

use serde::{Deserialize, Serialize};
use utoipa::ToSchema;

/// What the files say of who started a project.
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize, ToSchema)]
#[serde(default)]
pub struct Provenance {
    /// Who the licence's copyright notices name, in order; five at most.
    pub licence_holders: Vec<String>,
    /// The words, from Hangar's own list, by which the README's opening reads like a tutorial.
    pub tutorial_wording: Option<String>,
}

words! {
    #[derive(Default)]
    pub enum OriginKind {
        Own,
        /// Started by someone else, with a fifth or more of its commits the owner's.
        Forked,
        /// Someone else's.
        Foreign,
        /// As a generator left it.
        Template,
        #[default]
        NoSignals,
    }
}

#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize, ToSchema)]
#[serde(default)]
pub struct Origin {
    pub kind: OriginKind,
    /// The account, author, licence holder or generator, if it was not the owner.
    pub started_by: Option<String>,
    /// What decided comes first.
    pub evidence: Vec<OriginEvidence>,
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, ToSchema)]
pub struct OriginEvidence {
    pub code: OriginCode,
    pub value: String,
}

words! {
    pub enum OriginCode {
        /// The remote is under the account `value`, which is not the owner's.
        OthersAccount,
        /// The remote is under the owner's account `value`.
        OwnAccount,
        /// `value`, who is not the owner, made the first commit.
        OthersFirstCommit,
        /// The owner made the first commit, as `value`.
        OwnFirstCommit,
        /// The licence names `value`, who is not the owner.
        OthersLicence,
        /// Every commit is the owner's and the licence is `value`'s: the history was started anew.
        RestartedHistory,
        /// The owner made `value` percent of the last 2,000 commits.
        OwnerShare,
        /// The generator `value` made the first commit.
        Generator,
        /// The README's opening says `value`.
        TutorialWording,
        /// The folder ends in `value`, as a downloaded archive's does. It never decides.
        ArchiveSuffix,
        /// The owner said so.
        Correction,
    }

    pub enum IdentityKind {
        Email,
        /// A name that commits or licences are signed with.
        Name,
        /// An account at a git host, without the host.
        Account,
    }
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, ToSchema)]
pub struct OwnerIdentity {
    pub kind: IdentityKind,
    /// In lower case, without accents.
    pub value: String,
    /// Whether it counts as the owner's. Only one that the owner disowned does not.
    pub mine: bool,
    /// Whether the owner said so; otherwise it was inferred.
    pub stated: bool,
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, ToSchema)]
pub struct OwnerIdentities {
    /// By kind and value.
    pub items: Vec<OwnerIdentity>,
}

/// The owner's word on one identity.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, ToSchema)]
#[serde(deny_unknown_fields)]
pub struct OwnerStatement {
    pub kind: IdentityKind,
    pub value: String,
    /// Null takes an earlier statement back, and leaves it to inference.
    pub mine: Option<bool>,
}
