use hangar_api::forgetting::{JournalFault, JournalStatus, Reconciliation};
use hangar_client::Client;

use crate::context::Context;
use crate::failure::Outcome;
use crate::terminal::{self, printable};
use crate::views::words::{ago, count};

pub async fn run(client: &Client, context: &Context) -> Outcome {
    let status = client.journal_status().await?;
    if status.quarantine.is_none() {
        return context.report(&status, |_| "Memory is not in quarantine.".to_owned());
    }
    let text = explained(&status);
    if !context.may_act() {
        return context.report(&status, |_| {
            format!("{text}\n\nNothing was changed. Add --yes to end the quarantine.")
        });
    }
    terminal::note(&format!("{text}\n"));
    context.require(if status.fault.is_some() {
        "Accept that, and end the quarantine?"
    } else {
        "End the quarantine?"
    })?;
    let status =
        client.reconcile(Reconciliation { accept_unknown: status.fault.is_some() }).await?;
    context.report(&status, |_| {
        "The quarantine has ended, and agents get their memory again.".to_owned()
    })
}

fn described(fault: JournalFault) -> &'static str {
    match fault {
        JournalFault::Missing => "missing",
        JournalFault::Corrupt => "damaged",
        JournalFault::Foreign => "another catalog's",
        JournalFault::Lagging => "older than the database",
        JournalFault::Unreadable => "unreadable",
    }
}

fn explained(JournalStatus { quarantine, file, fault, deletions }: &JournalStatus) -> String {
    let since = quarantine.iter().map(|it| {
        format!(
            "{}, the journal of withdrawals and purges was found {}.",
            ago(it.since),
            described(it.cause)
        )
    });
    let known = count(*deletions, "deletion");
    let way = match (fault, file) {
        (None, _) => {
            format!("The journal is sound again, and all that it holds is applied: {known}.")
        }
        (Some(_), None) => {
            "The server has no folder for it. Set HANGAR_STATE, and start it again.".to_owned()
        }
        (Some(fault), Some(file)) => format!(
            "It is {} now. There are two ways on, and yes means the second:\n\
             1. If you have the right file, put it on the server as {}, and run this again.\n\
             2. Or go on with the {known} that this database knows of. Whatever else was purged after\n   \
                its backup is then served again, until you purge it anew.",
            described(*fault),
            printable(file)
        ),
    };
    format!("Agents get no memory: {}\n{way}", since.collect::<String>())
}
