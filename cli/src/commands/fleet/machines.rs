use clap::Subcommand;
use hangar_api::access::{MachineCode, NewMachineCode};
use hangar_api::machines::{Machine, MachineList, Side, Worker};
use hangar_api::watch::{CatalogEvent, RootState, WatchOverview, WatcherState};
use hangar_local::TokenFile;
use hangar_server::SIGNIN_LINK_LIFETIME;

use super::REACH_HINT;
use super::keeper::Keeper;
use crate::context::Context;
use crate::failure::{Exit, Failure, Outcome};
use crate::terminal::table::{self, Column};
use crate::terminal::{self, Tone, printable};
use crate::views::words::{ago, count, number};

#[derive(clap::Args)]
pub struct Args {
    #[command(subcommand)]
    action: Option<Action>,
}

#[derive(Subcommand)]
enum Action {
    /// List the machines and their workers (the default)
    List,
    /// Print the line that joins another machine to this catalog
    Add {
        /// Let it take the place of this known machine, as after a reinstall
        #[arg(long, value_name = "NAME")]
        replace: Option<String>,
        /// Take edits of TASTE.md there as your word; otherwise they are proposals
        #[arg(long)]
        personal: bool,
    },
    /// Revoke a machine's tokens and mark its checkouts missing; nothing is deleted
    Retire { name: String },
    /// List what the watchers last saw
    Events,
}

pub async fn run(args: Args, context: &Context) -> Outcome {
    let client = || context.client(TokenFile::Operator);
    match args.action.unwrap_or(Action::List) {
        Action::List => context.report(&client()?.machines().await?, list),
        Action::Events => context.report(&client()?.watch().await?, events),
        Action::Add { replace, personal } => {
            let code = Keeper::reach(context)
                .await?
                .machine_code(&NewMachineCode { machine: replace, personal })
                .await?;
            if code.local_only {
                terminal::note(&Tone::Warning.paint(&format!(
                    "This address works only on the server's own machine. {REACH_HINT}."
                )));
            }
            context.report(&code, invitation)
        }
        Action::Retire { name } => {
            let client = client()?;
            let known =
                client.machines().await?.items.into_iter().find(|machine| machine.name == name);
            let known = known.ok_or_else(|| {
                Failure::new(
                    Exit::Refused,
                    format!("No machine is called `{name}`"),
                    "See `hangar machines`",
                )
            })?;
            let question = format!(
                "Retire `{}`, with {}, {} of them holding unbacked work?",
                printable(&name),
                count(known.checkouts, "checkout"),
                number(known.unbacked)
            );
            if !context.confirm(&question)? {
                return Ok(Exit::Refused);
            }
            context.report(&client.retire_machine(&name).await?, |machine| {
                format!("Retired `{}`. Its projects keep their pages, and it comes back if it logs in again.", printable(&machine.name))
            })
        }
    }
}

fn invitation(code: &MachineCode) -> String {
    format!(
        "Run this on the other machine. It works once, for {} minutes.\n\n  {}",
        SIGNIN_LINK_LIFETIME.as_mins(),
        Tone::Command.paint(code.command.expose())
    )
}

fn list(machines: &MachineList) -> String {
    if machines.items.is_empty() {
        return format!(
            "No machine has joined. Add one: {}",
            Tone::Command.paint("hangar machines add")
        );
    }
    let columns = [
        Column::new("Machine"),
        Column::new("System").optional(1),
        Column::new("Worker"),
        Column::new("Watcher").optional(4),
        Column::new("Checkouts").numeric(),
        Column::new("Unbacked").numeric().optional(5),
        Column::new("Jobs").numeric().optional(3),
        Column::new("Allows").optional(2),
    ];
    let row = |machine: &Machine| {
        let worker = machine.worker.as_ref().filter(|_| machine.retired_at.is_none());
        let classes =
            worker.map_or(&[][..], |worker| &worker.classes).iter().map(ToString::to_string);
        [
            (Tone::Strong, machine.name.clone()),
            (Tone::Quiet, machine.os.to_string()),
            presence(machine),
            worker.filter(|worker| worker.online).map(watcher).unwrap_or_default(),
            (Tone::Plain, number(machine.checkouts)),
            (
                if machine.unbacked > 0 { Tone::Warning } else { Tone::Plain },
                number(machine.unbacked),
            ),
            (Tone::Plain, number(machine.unfinished_jobs)),
            (Tone::Plain, classes.collect::<Vec<_>>().join(", ")),
        ]
    };
    let warnings = machines
        .items
        .iter()
        .flat_map(warnings)
        .map(|warning| format!("\n{}", Tone::Warning.paint(&warning)));
    format!(
        "{}\n{}",
        table::render(columns, machines.items.iter().map(row)),
        String::from_iter(warnings)
    )
}

fn presence(machine: &Machine) -> (Tone, String) {
    match (machine.retired_at, &machine.worker) {
        (Some(at), _) => (Tone::Quiet, format!("retired {}", ago(at))),
        (_, None) => (Tone::Quiet, "none".to_owned()),
        (_, Some(worker)) if worker.online => (Tone::Good, "online".to_owned()),
        (_, Some(worker)) => (Tone::Warning, format!("offline, seen {}", ago(worker.seen_at))),
    }
}

fn watcher(worker: &Worker) -> (Tone, String) {
    let is_amiss = matches!(worker.watcher.state, WatcherState::OverLimit | WatcherState::Failed);
    (
        if is_amiss { Tone::Warning } else { Tone::Plain },
        worker.watcher.state.to_string().replace('_', " "),
    )
}

fn warnings(machine: &Machine) -> Vec<String> {
    let (Some(worker), None) = (&machine.worker, machine.retired_at) else { return Vec::new() };
    let update = worker.older.map(|older| {
        let place = if older == Side::Worker { "there" } else { "on the server" };
        let effect = if worker.compatible { "" } else { ", and takes no jobs" };
        format!("it runs Hangar {}{effect}. Update Hangar {place}", worker.version)
    });
    let roots = worker.roots.iter().filter_map(|root| match root.state {
        RootState::Readable => None,
        RootState::Missing => {
            Some(format!("{} is not there now; its projects are kept", root.path))
        }
        RootState::Forbidden | RootState::Other => {
            Some(format!("{} cannot be read. Run `hangar doctor` there", root.path))
        }
    });
    let all = update.into_iter().chain(worker.watcher.cause.clone()).chain(roots);
    all.map(|warning| format!("{}: {warning}", machine.name)).collect()
}

fn events(watch: &WatchOverview) -> String {
    if watch.events.is_empty() {
        return "No watcher has reported anything yet.".to_owned();
    }
    let row = |seen: &CatalogEvent| {
        [
            (Tone::Quiet, ago(seen.event.at)),
            (Tone::Plain, seen.machine.clone()),
            (Tone::Plain, seen.event.kind.to_string().replace('_', " ")),
            (
                Tone::Strong,
                seen.name.clone().or_else(|| seen.event.path.clone()).unwrap_or_default(),
            ),
        ]
    };
    table::render(
        ["When", "Machine", "Event", "Where"].map(Column::new),
        watch.events.iter().map(row),
    )
}
