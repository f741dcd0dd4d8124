use clap::Subcommand;
use hangar_api::Page;
use hangar_api::audit::{AuditFault, AuditFaultKind, AuditQuery, AuditRow, Verification};
use hangar_local::TokenFile;

use crate::context::Context;
use crate::failure::{Exit, Outcome};
use crate::terminal::Tone;
use crate::terminal::table::{self, Column};
use crate::views::words::{ago, count};

#[derive(Subcommand)]
pub enum Action {
    /// List the rows, newest first
    List {
        /// Only those about this note, decision or route
        #[arg(long, value_name = "ID")]
        target: Option<String>,
        /// How many rows to show
        #[arg(long, value_name = "N", default_value_t = 50)]
        limit: u32,
        /// Start below this row
        #[arg(long, value_name = "ROW")]
        cursor: Option<String>,
    },
    /// Find the first row that is altered, missing, reordered or cut off; exit 1 if there is one
    Verify,
}

pub async fn run(action: Action, context: &Context) -> Outcome {
    let client = context.client(TokenFile::Operator)?;
    match action {
        Action::List { target, limit, cursor } => {
            let query = AuditQuery { target, limit: Some(limit), cursor };
            context.report(&client.audit_log(&query).await?, list)
        }
        Action::Verify => {
            let verification = client.verify_audit_log().await?;
            context.report(&verification, verdict)?;
            Ok(if verification.findings.is_empty() { Exit::Success } else { Exit::Failed })
        }
    }
}

fn list(page: &Page<AuditRow>) -> String {
    if page.items.is_empty() {
        return "The audit log has no such row.".to_owned();
    }
    let row = |row: &AuditRow| {
        [
            row.sequence.to_string(),
            ago(row.at),
            row.operation.clone(),
            row.target.clone(),
            row.actor.clone(),
        ]
        .map(|text| (Tone::Plain, text))
    };
    let columns = [
        Column::new("Row").numeric(),
        Column::new("When"),
        Column::new("Operation"),
        Column::new("Target").between(12, 40),
        Column::new("Actor").between(12, 50),
    ];
    let mut text = table::render(columns, page.items.iter().map(row));
    text.extend(page.next.iter().map(|next| format!("\nFor more, add --cursor {next}")));
    text
}

fn fault(fault: &AuditFault) -> String {
    let (row, id) = (fault.sequence.unwrap_or_default(), fault.note.as_deref().unwrap_or_default());
    match fault.kind {
        AuditFaultKind::Altered => format!("Row {row} was altered."),
        AuditFaultKind::Missing => format!("Row {row} is missing."),
        AuditFaultKind::Reordered => format!("Row {row} is out of order."),
        AuditFaultKind::CutOff => format!("The log was cut off from row {row} on."),
        AuditFaultKind::UnverifiedNote if id.starts_with("d-") => format!(
            "The decision {id} is marked active, and no row says so. No agent gets it: read it with \
             `hangar decisions show {id}`, then `revise` makes it yours and `dismiss` ends it."
        ),
        AuditFaultKind::UnverifiedNote => format!(
            "The note {id} is marked approved, and no row says so. No agent gets it: read it with \
             `hangar notes show {id}`, then `change` approves it anew and `discard` ends it."
        ),
        AuditFaultKind::Other => format!("Row {row} has a fault that a newer `hangar` can name."),
    }
}

fn verdict(Verification { rows, findings, anchored, anchor_problem }: &Verification) -> String {
    let mut lines: Vec<String> = findings.iter().map(|it| Tone::Bad.paint(&fault(it))).collect();
    if findings.iter().any(|fault| fault.sequence.is_some()) {
        lines.push(
            "The database was edited, or restored from a backup. Review `hangar notes list`, and see docs/memory.md."
                .to_owned(),
        );
    } else {
        lines.insert(0, Tone::Good.paint(&format!("The chain is sound: {}.", count(*rows, "row"))));
        let first_loose = anchored.unwrap_or(0) + 1;
        lines.extend((first_loose <= *rows).then(|| {
            Tone::Warning.paint(&format!(
                "The ledger lacks the rows from {first_loose} on, so their loss would not show."
            ))
        }));
    }
    lines.extend(anchor_problem.iter().map(|problem| Tone::Warning.paint(problem)));
    lines.join("\n")
}
