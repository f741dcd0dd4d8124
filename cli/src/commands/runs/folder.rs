//! A run in this process, on a folder. No server is needed, and none records it.

use std::path::Path;
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};

use hangar_api::runs::{NewRuns, RunReport, RunVerdict, Upgrade};
use hangar_catalog::upgrade::{self, Skip};
use hangar_registry::Services;
use hangar_runner::Request;
use jiff::Timestamp;

use super::view::{self, Narrator};
use crate::commands::packages;
use crate::context::{self, Context};
use crate::failure::{Exit, Failure};
use crate::signals::stop_signal;
use crate::terminal::{self, Tone};

pub async fn run(folder: &Path, wanted: &NewRuns, context: &Context) -> Result<RunReport, Failure> {
    let failed =
        |error: &dyn ToString| Failure::new(Exit::Failed, error.to_string(), "Run it again");
    let folder = dunce::canonicalize(folder).map_err(|error| failed(&error))?;
    let home = context.home().ok();
    let base = home.as_ref().and_then(|home| home.runs()).ok_or_else(|| {
        Failure::new(
            Exit::Refused,
            "Hangar's home cannot be written to",
            "Name another with --home or HANGAR_HOME",
        )
    })?;
    let upgrade = match wanted.package {
        Some(_) => match choose(&folder, &base, wanted, context).await? {
            Ok(chosen) if upgrade::is_held_back(&chosen, wanted.force) => {
                return Ok(view::unrun(RunVerdict::TooFresh, None, Some(chosen), wanted));
            }
            Ok(chosen) => Some(chosen),
            Err(Skip { verdict, detail }) => return Ok(view::unrun(verdict, detail, None, wanted)),
        },
        None => None,
    };
    let roots = home.and_then(|home| home.policy().ok()).unwrap_or_default().roots;
    let request = Request { folder, upgrade, isolation: wanted.isolation, base, roots };
    let (cancel, stop) =
        (Arc::new(AtomicBool::new(false)), stop_signal().map_err(|error| failed(&error))?);
    let flag = cancel.clone();
    let mut work = tokio::task::spawn_blocking(move || {
        let mut narrator = Narrator::default();
        hangar_runner::run(&request, &flag, &mut |report| narrator.tell(report))
    });
    let report = tokio::select! {
        report = &mut work => report,
        () = async { tokio::select! { () = stop => {}, () = terminal_closed() => {} } } => {
            cancel.store(true, Ordering::Relaxed);
            work.await
        }
    };
    report.map_err(|error| failed(&error))
}

async fn terminal_closed() {
    #[cfg(unix)]
    let signal = tokio::signal::unix::signal(tokio::signal::unix::SignalKind::hangup());
    #[cfg(windows)]
    let signal = tokio::signal::windows::ctrl_close();
    match signal {
        Ok(mut signal) => _ = signal.recv().await,
        Err(_) => std::future::pending().await,
    }
}

async fn choose(
    folder: &Path,
    base: &Path,
    wanted: &NewRuns,
    context: &Context,
) -> Result<Result<Upgrade, Skip>, Failure> {
    let Some(mut facts) = hangar_runner::committed_facts(folder, base) else {
        return Ok(Err(RunVerdict::NoGit.into()));
    };
    let name = wanted.package.as_deref().unwrap_or_default();
    facts.dependencies.retain(|it| {
        upgrade::is_named(it, name) && wanted.ecosystem.is_none_or(|own| own == it.ecosystem)
    });
    let (uses, failure) = packages::look_up(facts, context).await?;
    let mut chosen = match upgrade::choose(&uses, wanted.to.as_deref()) {
        Ok(chosen) => chosen,
        Err(skip) => {
            return Ok(Err(Skip {
                detail: skip.detail.or(failure.filter(|_| skip.verdict == RunVerdict::NoTarget)),
                ..skip
            }));
        }
    };
    if let Some(failure) = failure.filter(|_| wanted.to.is_none()) {
        terminal::note(
            &Tone::Warning.paint(&format!("{failure}, so advisories did not choose the version.")),
        );
    }
    if uses.iter().all(|it| !it.dependency.private) {
        let services = Services::new(&context::lookup_settings()?);
        let published = services.published(chosen.ecosystem, &chosen.name, &chosen.to).await;
        chosen.is_fresh = upgrade::is_fresh(published, Timestamp::now());
    }
    Ok(Ok(chosen))
}
