//! The check itself: of a folder, of this repository's index, or of the catalog.

use std::collections::HashMap;
use std::path::{Path, PathBuf};

use hangar_api::inquiries::TotalsQuery;
use hangar_api::jobs::Task;
use hangar_api::secrets::{CatalogSecret, ProjectSecrets, SecretQuery};
use hangar_client::read_pages;
use hangar_local::Home;
use hangar_scanner::secrets::{self, Checked, Mode};
use hangar_scanner::{Options, Scope};

use super::report::{Coverage, Finding, Report};
use super::{recent, sarif, view};
use crate::commands::portfolio::coverage;
use crate::commands::portfolio::inquiry::{Part, Place};
use crate::commands::scan::check_folders;
use crate::context::Context;
use crate::failure::{Exit, Failure, Outcome};
use crate::summary::SummaryArg;

#[derive(clap::Args)]
#[group(skip)]
pub struct Args {
    #[command(flatten)]
    place: Place,
    /// Only the keys that a commit would add. Without a PATH, in this repository
    #[arg(long, conflicts_with_all = ["history", "project", "machine"])]
    staged: bool,
    /// Every commit of every branch, tag and stash
    #[arg(long)]
    history: bool,
    /// Read a folder's history anew, and leave the home's cache alone
    #[arg(long)]
    no_cache: bool,
    /// Also write SARIF 2.1.0 to this file. With `-`, print it instead
    #[arg(long, value_name = "FILE")]
    sarif: Option<PathBuf>,
    #[command(flatten)]
    summary: SummaryArg,
}

pub async fn run(args: Args, context: &Context) -> Outcome {
    let mode = match (args.staged, args.history) {
        (true, _) => Mode::Staged,
        (_, true) => Mode::History,
        _ => Mode::Tracked,
    };
    let folder = match &args.place.path {
        Some(path) => {
            check_folders(std::slice::from_ref(path))?;
            Some(dunce::canonicalize(path).unwrap_or_else(|_| path.clone()))
        }
        None => args.staged.then(this_repository).transpose()?,
    };
    let home = context.home().ok();
    let cache = || home.as_ref().filter(|_| !args.no_cache).and_then(Home::cache);
    let report = match &folder {
        Some(folder) => {
            let roots = std::slice::from_ref(folder);
            let mut options =
                Options { cache: args.history.then(cache).flatten(), ..Options::default() };
            // A hook checks its own repository alone, even one that is the home folder.
            let only = args.place.path.is_none().then_some(roots);
            options.home.take_if(|_| only.is_some());
            of_folder(&Scope { roots, only, options: &options }, mode, home.as_ref())?
        }
        None => of_catalog(&args.place.part(context).await?, mode).await?,
    };
    if !report.findings.is_empty() {
        cache().inspect(|cache| recent::remember(cache, &report.findings));
    }

    if args.sarif.as_deref() != Some(Path::new("-")) {
        context.report(&report, view::text)?;
    }
    view::warn(&report);
    args.summary.append(|| report.summary())?;
    if let Some(file) = &args.sarif {
        sarif::write(&report, folder.as_deref(), file)?;
    }
    Ok(if report.findings.is_empty() && report.complete { Exit::Success } else { Exit::Failed })
}

fn this_repository() -> Result<PathBuf, Failure> {
    let here = dunce::canonicalize(".").unwrap_or_default();
    let top = here.ancestors().find(|folder| folder.join(".git").exists());
    top.map(Path::to_owned).ok_or_else(|| {
        let hint = "Run `hangar secrets --staged` inside one, or give it a PATH";
        Failure::new(Exit::Refused, "This folder is in no git repository", hint)
    })
}

fn of_folder(scope: &Scope<'_>, mode: Mode, home: Option<&Home>) -> Result<Report, Failure> {
    let dismissals = home.map(Home::dismissals).transpose()?.unwrap_or_default();
    let reasons: HashMap<_, _> =
        dismissals.iter().map(|it| (&it.fingerprint, &it.reason)).collect();
    let (mut projects, problems) = coverage::gather(
        "Checking",
        |done, _: &Checked| format!("{done} done"),
        |report| secrets::run(scope, mode, report),
    );
    projects.sort_by(|a, b| a.secrets.path.cmp(&b.secrets.path));
    if problems.is_empty() && !projects.iter().any(|it| it.has_git || mode == Mode::Tracked) {
        let wanted = if mode == Mode::Tracked { "project" } else { "git work tree" };
        let message = format!("Nothing was checked: the folder holds no {wanted}");
        let hint =
            "Name a project's folder, or one that holds projects. Clone a bare repository first";
        return Err(Failure::new(Exit::Refused, message, hint));
    }

    let mut report = Report { problems, ..Report::new(mode) };
    for Checked { secrets, excerpts, dismissed, has_git } in projects {
        let ProjectSecrets { path, findings, checked, harmless, skipped, shallow, problems } =
            secrets;
        let open = findings.into_iter().zip(excerpts).map(|(key, excerpt)| {
            (reasons.get(&key.fingerprint).map(ToString::to_string), key, excerpt)
        });
        let listed = dismissed.into_iter().map(|(key, reason)| (Some(reason), key, None));
        for (reason, key, excerpt) in open.chain(listed) {
            let project = path.clone();
            report.add(Finding { project, key, machine: None, slug: None, reason, excerpt });
        }
        report.projects.push(Coverage {
            path,
            has_git,
            checked,
            harmless,
            skipped,
            shallow,
            problems,
        });
    }
    Ok(report.finish())
}

async fn of_catalog(part: &Part, mode: Mode) -> Result<Report, Failure> {
    let history = mode == Mode::History;
    let unanswered = part.ask(Task::Secrets { history }).await?;
    let mut report = Report { unanswered, ..Report::new(mode) };
    let (project, machine) = (part.project.clone(), part.machine.clone());
    let query = SecretQuery { project, machine, history: Some(history), ..SecretQuery::default() };
    for dismissed in [None, Some(true)] {
        let page = async |limit, cursor| {
            let query = SecretQuery { dismissed, limit: Some(limit), cursor, ..query.clone() };
            part.client.secrets(&query).await
        };
        for CatalogSecret { checkout, finding, dismissal, .. } in
            read_pages(None, page).await?.items
        {
            report.add(Finding {
                project: checkout.path,
                key: finding,
                machine: Some(checkout.machine),
                slug: Some(checkout.slug),
                reason: dismissal.map(|dismissal| dismissal.reason),
                excerpt: None,
            });
        }
    }
    report.findings.sort_by(|a, b| (&a.machine, &a.project).cmp(&(&b.machine, &b.project)));
    let SecretQuery { project, machine, .. } = query;
    let totals = part.client.secret_totals(&TotalsQuery { project, machine }).await?;
    let has_no_history = totals.checkouts > 0 && totals.without_history == totals.checkouts;
    if history && has_no_history && report.findings.is_empty() && report.unanswered.is_empty() {
        let message = "Nothing was checked: a project without git has no history";
        return Err(Failure::new(Exit::Refused, message, "Leave out --history to check the files"));
    }
    report.totals = Some(totals);
    Ok(report.finish())
}
