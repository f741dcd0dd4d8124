//! `hangar uninstall`: takes Hangar out of this machine, and keeps its data.

mod traces;

use std::env;
use std::path::PathBuf;

use serde::Serialize;

use super::down;
use crate::context::Context;
use crate::failure::{Exit, Outcome};
use crate::terminal::progress::Progress;
use crate::terminal::table::{self, Column};
use crate::terminal::{self, Tone, printable};
use crate::views::words::shown;

#[derive(clap::Args)]
pub struct Args {
    /// Only list what would be removed, as it does without a terminal or --yes
    #[arg(long)]
    dry_run: bool,
}

#[derive(Serialize)]
struct Report {
    items: Vec<Item>,
    dry_run: bool,
    /// It is kept.
    home: PathBuf,
}

#[derive(Serialize)]
struct Item {
    kind: &'static str,
    #[serde(skip)]
    name: &'static str,
    file: PathBuf,
    removed: bool,
    /// Why it could not be, and the next step.
    problem: Option<String>,
}

pub async fn run(args: Args, context: &Context) -> Outcome {
    let home = context.home()?;
    let traces = traces::find(&home, context)?;
    let item = |trace: &traces::Trace| {
        let (kind, name) = trace.kind();
        Item { kind, name, file: trace.file(), removed: false, problem: None }
    };
    let dry_run = args.dry_run || !context.may_act();
    let mut report =
        Report { items: traces.iter().map(item).collect(), dry_run, home: home.path().into() };
    if dry_run {
        return context.report(&report, |it| {
            format!("{}\n\nTo go ahead: hangar uninstall --yes", preview(it))
        });
    }
    if !context.yes {
        terminal::note(&format!("{}\n", preview(&report)));
        context.require("Uninstall Hangar?")?;
    }

    // One that fails must not keep the others in place. Keys are revoked while the server runs.
    for (trace, item) in traces.iter().zip(&mut report.items) {
        let failure = trace.remove(&home, context).await.err();
        item.removed = failure.is_none();
        item.problem = failure.map(|it| format!("{}. {}", it.message, it.hint));
    }
    let progress = Progress::start("Stopping");
    let stopped = down::stop_all(&home);
    drop(progress);
    context.report(&report, outcome)?;
    stopped?;
    Ok(if report.items.iter().all(|it| it.removed) { Exit::Success } else { Exit::Failed })
}

fn listed<'a>(heading: &'static str, items: impl Iterator<Item = &'a Item>) -> Option<String> {
    let rows = Vec::from_iter(
        items.map(|it| [(Tone::Strong, it.name.to_owned()), (Tone::Plain, shown(&it.file))]),
    );
    (!rows.is_empty()).then(|| table::render([heading, "File"].map(Column::new), rows))
}

fn preview(Report { items, home, .. }: &Report) -> String {
    let none = || "Hangar has put nothing outside its home.".to_owned();
    format!(
        "{}\n\nWhatever `hangar up` started would be stopped. The catalog and its memory stay in {}.",
        listed("To remove", items.iter()).unwrap_or_else(none),
        printable(&shown(home))
    )
}

fn outcome(Report { items, home, .. }: &Report) -> String {
    let problems = items.iter().filter_map(|it| {
        let left = Tone::Warning.paint(&format!("{}:", shown(&it.file)));
        Some(format!("{left} {}", printable(it.problem.as_ref()?)))
    });
    let program = env::current_exe().map_or_else(|_| "`hangar`".into(), |it| shown(&it));
    let rest = printable(&format!(
        "Hangar's data is kept in {}. To finish, delete {program}.",
        shown(home)
    ));
    let removed = listed("Removed", items.iter().filter(|it| it.removed));
    Vec::from_iter(removed.into_iter().chain(problems).chain([rest])).join("\n\n")
}
