//! A project's packages and the catalog's: what is outdated, and what is vulnerable.

mod advisories;
mod audit;
mod dependencies;
mod dismissing;
mod enrich;
mod findings;
mod folder;
mod list;
mod outdated;
mod sbom;
mod subject;
mod words;

use clap::Subcommand;
pub use folder::look_up;

use crate::context::Context;
use crate::failure::Outcome;

#[derive(Subcommand)]
pub enum Command {
    /// List a project's packages
    #[command(visible_alias = "deps")]
    Dependencies(dependencies::Args),
    /// List a project's packages that are behind, deprecated or yanked
    Outdated(outdated::Args),
    /// Check a project's packages for known vulnerabilities, and exit 1 on one
    Audit(audit::Args),
    /// Print a project's bill of materials, in CycloneDX
    Sbom(sbom::Args),
    /// List the packages across the catalog, or who uses one and at which versions
    Packages(list::Args),
    /// List the catalog's advisories, most urgent first; dismiss or snooze one
    #[command(args_conflicts_with_subcommands = true)]
    Advisories {
        #[command(subcommand)]
        action: Option<dismissing::Action>,
        #[command(flatten)]
        list: advisories::Args,
    },
    /// Look up latest versions and advisories for the whole catalog now
    Enrich(enrich::Args),
}

impl Command {
    pub async fn run(self, context: &Context) -> Outcome {
        match self {
            Self::Dependencies(args) => dependencies::run(args, context).await,
            Self::Outdated(args) => outdated::run(args, context).await,
            Self::Audit(args) => audit::run(args, context).await,
            Self::Sbom(args) => sbom::run(args, context).await,
            Self::Packages(args) => list::run(args, context).await,
            Self::Advisories { action: Some(action), .. } => action.run(context).await,
            Self::Advisories { action: None, list } => advisories::run(list, context).await,
            Self::Enrich(args) => enrich::run(args, context).await,
        }
    }
}
