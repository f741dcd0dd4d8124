//! `hangar run`, `check` and `runs`.

mod catalog;
mod folder;
mod summary;
mod view;

use std::path::{Path, PathBuf};

use clap::Subcommand;
use hangar_api::dependencies::Ecosystem;
use hangar_api::runs::{Isolation, IsolationWish, NewRuns, RunOutcome, RunReport};
use hangar_catalog::upgrade::{LATEST, is_plain_name, is_plain_version};
use hangar_local::TokenFile;

use super::one_of;
use super::project::ProjectArg;
use super::scan::check_folders;
use crate::context::Context;
use crate::failure::{Exit, Failure, Outcome};
use crate::summary::SummaryArg;

#[derive(Subcommand)]
pub enum Command {
    /// Try an upgrade on a copy of a project, run its tests, and leave a branch
    #[command(
        override_usage = "hangar run [OPTIONS] <PROJECT> <PACKAGE>\n       hangar run [OPTIONS] --all <PACKAGE>"
    )]
    Run(RunArgs),
    /// Check that a project's last commit still builds
    Check {
        /// A folder, which needs no server, or a slug or name in the catalog
        #[arg(default_value = ".")]
        project: String,
        #[command(flatten)]
        how: How,
    },
    /// List the catalog's runs; show, cancel or discard one
    Runs(catalog::Args),
}

#[derive(clap::Args)]
pub struct RunArgs {
    /// A folder, which needs no server, or a slug or name in the catalog
    project: String,
    #[arg(required_unless_present = "all", conflicts_with = "all")]
    package: Option<String>,
    /// Queue a run for every project in the catalog that uses the package
    #[arg(long, conflicts_with = "summary")]
    all: bool,
    /// A version, or `latest` [default: the fix for the worst advisory, or else the latest]
    #[arg(long, value_name = "VERSION")]
    to: Option<String>,
    /// Needed only if two have a package of that name
    #[arg(long, value_parser = one_of::<Ecosystem>())]
    ecosystem: Option<Ecosystem>,
    /// Try it even if it is under three days old, or has failed before
    #[arg(long)]
    force: bool,
    #[command(flatten)]
    how: How,
}

#[derive(clap::Args)]
pub struct How {
    /// Where it cannot be had, the next lower level is used
    #[arg(long, value_name = "LEVEL", default_value = "container", value_parser = one_of::<Isolation>())]
    isolation: Isolation,
    /// Fail instead of going on with less isolation
    #[arg(long)]
    strict: bool,
    #[command(flatten)]
    summary: SummaryArg,
}

impl How {
    fn wish(&self) -> IsolationWish {
        IsolationWish { level: self.isolation, strict: self.strict }
    }
}

impl Command {
    pub async fn run(self, context: &Context) -> Outcome {
        let RunArgs { project, package, all, to, ecosystem, force, how } = match self {
            Self::Runs(args) => return catalog::run(args, context).await,
            Self::Check { project, how } => {
                let wanted = NewRuns { isolation: how.wish(), ..NewRuns::default() };
                return one(&project, wanted, &how, context).await;
            }
            Self::Run(args) => args,
        };
        let refused = |message: String, hint| Err(Failure::new(Exit::Refused, message, hint));
        let package = package.unwrap_or_else(|| project.clone());
        if !is_plain_name(&package) {
            return refused(
                format!("`{package}` is no package's name"),
                "Give the name alone, and a version with --to",
            );
        }
        if let Some(to) = to.as_ref().filter(|to| *to != LATEST && !is_plain_version(to)) {
            return refused(format!("`{to}` is no version"), "Give one exact version, or `latest`");
        }
        let wanted = NewRuns {
            project: None,
            all,
            package: Some(package),
            ecosystem,
            to,
            force,
            isolation: how.wish(),
        };
        if all {
            return context.report(
                &context.client(TokenFile::Operator)?.create_runs(&wanted).await?,
                view::queued,
            );
        }
        one(&project, wanted, &how, context).await
    }
}

/// A bare word is a folder if there is one of that name, since a near match must not be run.
async fn one(project: &str, wanted: NewRuns, how: &How, context: &Context) -> Outcome {
    let named = ProjectArg::from(project.to_owned());
    let report = if named.is_path() || Path::new(project).is_dir() {
        check_folders(&[PathBuf::from(project)])?;
        let report = folder::run(project.as_ref(), &wanted, context).await?;
        context.report(&report, |report| view::report(report, None))?;
        report
    } else {
        let client = context.client(TokenFile::Operator)?;
        let wanted = NewRuns { project: Some(named.slug(&client).await?), ..wanted };
        catalog::run_one(&client, &wanted, context).await?
    };
    how.summary.append(|| summary::of(&report))?;
    Ok(exit(&report))
}

fn exit(report: &RunReport) -> Exit {
    use RunOutcome::{NoBuild, NoChanges, Ok, Proposed};
    if matches!(report.outcome, Some(Proposed | NoChanges | Ok | NoBuild)) {
        Exit::Success
    } else {
        Exit::Failed
    }
}
