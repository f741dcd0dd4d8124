use std::path::PathBuf;

use hangar_api::ingest::IngestReport;
use hangar_api::jobs::JobClass;
use hangar_api::scan::ScanDocument;
use hangar_local::service::{Manager, Service};
use hangar_local::worker::Worker;
use hangar_local::{Config, Error, Home, TokenFile};
use hangar_scanner::Options;
use serde::Serialize;

use super::login::{self, Visit};
use super::state::{self, MachineState};
use super::{roots, service, settings};
use crate::commands::connect::everyone::{Connected, Everyone};
use crate::commands::{one_of, scan, up};
use crate::context::{self, Context};
use crate::failure::{Exit, Failure, Outcome};
use crate::terminal::{self, Tone, notify, printable, prompt};
use crate::views;

/// `model` is left to whoever connects one.
const OFFERED: [JobClass; 2] = [JobClass::Run, JobClass::Write];

#[derive(clap::Args)]
pub struct Args {
    #[command(flatten)]
    login: login::Args,
    /// A folder to watch [default: ask; with --yes, the usual ones that hold projects]
    #[arg(long = "root", value_name = "PATH")]
    roots: Vec<PathBuf>,
    /// A class of jobs to take beside `read` [default: ask; with --yes, none]
    #[arg(long, value_name = "CLASS", value_delimiter = ',', value_parser = one_of::<JobClass>())]
    allow: Vec<JobClass>,
    /// Leave running `hangar watch` to you
    #[arg(long)]
    no_service: bool,
    /// Leave the agents' settings alone [default: ask; with --yes, connect all that are found]
    #[arg(long)]
    no_agents: bool,
}

#[derive(Serialize)]
struct Report {
    #[serde(flatten)]
    machine: MachineState,
    /// Whether the home holds an operator's token too.
    operator: bool,
    /// Null when there was no folder to scan.
    saved: Option<IngestReport>,
    /// Null if none is installed.
    service: Option<service::Report>,
    /// The line that runs the worker, if nothing else does.
    watch_command: Option<String>,
    /// Empty unless connecting them was agreed to.
    agents: Vec<Connected>,
}

pub async fn run(args: Args, context: &Context) -> Outcome {
    scan::check_folders(&args.roots)?;
    let home = context.home()?;
    let visit = Visit::begin(args.login, &home, context).await?;
    // Before the login, since their keys come with the code.
    let everyone =
        if args.no_agents { Everyone::default() } else { Everyone::ask(&home, context)? };
    let login = visit.with_agents(everyone.keyless()).log_in_or_resume().await?;
    terminal::note(&login.text());
    let agents = everyone.connect(&login.machine, &login.agent_keys, &home, context).await;
    choose_roots(args.roots, &home, context)?;
    choose_classes(&args.allow, &home, context)?;

    // Neither of these may cost the other, or the summary.
    let scanned = first_scan(&home).await;
    let started = if args.no_service { Ok(()) } else { install_service(&home) };

    let (document, saved) = scanned
        .as_ref()
        .ok()
        .and_then(Option::as_ref)
        .map(|(document, saved)| (document, saved.clone()))
        .unzip();
    let service = Service::installed(&home).map(|_| service::Report::read(&home)).transpose()?;
    let is_unattended = service.is_none() && Worker::find(&home)?.is_none();
    let report = Report {
        machine: MachineState::read(&home)?,
        operator: login.operator,
        saved,
        service,
        watch_command: is_unattended.then(|| state::watch_command(&home)),
        agents,
    };
    context.report(&report, |report| summary(report, document))?;
    scanned.and(started).map(|()| Exit::Success).map_err(|failure| {
        let hint = format!("{}. `hangar setup` can be run again, without a code", failure.hint);
        Failure::new(Exit::Failed, failure.message, hint)
    })
}

fn choose_roots(named: Vec<PathBuf>, home: &Home, context: &Context) -> Result<(), Failure> {
    let chosen = if !named.is_empty() || !home.policy()?.roots.is_empty() {
        named
    } else if context.yes {
        roots::suggestions().into_iter().map(|folder| folder.path).collect()
    } else if prompt::is_possible() {
        roots::ask()?
    } else {
        for folder in roots::suggestions() {
            notify(&format!("Not watching {} without --root or --yes", roots::described(&folder)));
        }
        Vec::new()
    };
    Ok(home.remember_roots(&chosen, &notify)?)
}

/// `--yes` grants nothing here: only `--allow` and the owner's own answer do.
fn choose_classes(named: &[JobClass], home: &Home, context: &Context) -> Result<(), Failure> {
    if !named.is_empty() || context.yes || !prompt::is_possible() {
        return settings::choose(named, true, home);
    }
    let config = home.config()?.unwrap_or_else(Config::blank);
    for class in OFFERED.into_iter().filter(|&class| !config.has_chosen(class)) {
        let is_allowed = prompt::confirm(&settings::consent_question(&config, &[class]), false)?;
        settings::choose(&[class], is_allowed, home)?;
    }
    Ok(())
}

async fn first_scan(home: &Home) -> Result<Option<(ScanDocument, IngestReport)>, Failure> {
    let folders = up::present(&home.policy()?.roots);
    let client = context::home_client(home, TokenFile::Machine)?;
    if folders.is_empty() {
        return Ok(None);
    }
    let options = Options { cache: home.cache(), ..Options::default() };
    let document = scan::scan(&folders, options, Some(home));
    let saved = scan::save(&client, &document).await?;
    Ok(Some((document, saved)))
}

fn install_service(home: &Home) -> Result<(), Failure> {
    match service::install(home, Manager::NATIVE) {
        Err(error @ Error::NoServiceManager { .. }) => error.to_string().lines().for_each(notify),
        other => other?,
    }
    Ok(())
}

fn summary(report: &Report, scan: Option<&ScanDocument>) -> String {
    let found = scan.map(views::scan::totals);
    let service = report.service.as_ref().map(|service| {
        let hint = printable(service.hint.as_deref().unwrap_or_default());
        format!("{}. {hint}", service.headline()).trim_end().to_owned()
    });
    let watch = report.watch_command.as_ref().map(|command| {
        let command = Tone::Command.paint(command);
        format!("To keep the catalog current, keep this running:\n\n  {command}")
    });
    let agents = Vec::from_iter(report.agents.iter().map(Connected::text)).join("\n");
    let agents = Some(agents).filter(|lines| !lines.is_empty());
    let parts = [Some(format!("\n{}", report.machine.text())), found, agents, service, watch];
    parts.into_iter().flatten().collect::<Vec<_>>().join("\n\n")
}
