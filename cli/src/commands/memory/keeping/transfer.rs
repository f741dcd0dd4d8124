use std::io::Write;
use std::path::{Path, PathBuf};

use hangar_api::export::{ExportQuery, ImportQuery, ImportReport, MemoryExport};
use hangar_client::Client;
use serde_json::json;

use crate::commands::project::slug_or_here;
use crate::context::Context;
use crate::failure::{Exit, Failure, Outcome};
use crate::terminal::progress::Progress;
use crate::terminal::{self, Tone, printable};
use crate::views::words::{count, counts};

#[derive(clap::Args)]
pub struct Whose {
    /// The project [default: that of this folder]
    #[arg(long, conflicts_with = "everywhere")]
    project: Option<String>,
    /// What holds for all projects instead
    #[arg(long)]
    everywhere: bool,
}

impl Whose {
    async fn slug(self, client: &Client) -> Result<Option<String>, Failure> {
        if self.everywhere { Ok(None) } else { slug_or_here(self.project, client).await.map(Some) }
    }
}

#[derive(clap::Args)]
pub struct ExportArgs {
    #[command(flatten)]
    whose: Whose,
    /// Write it to this file [default: standard output]
    #[arg(long, value_name = "FILE")]
    out: Option<PathBuf>,
}

#[derive(clap::Args)]
pub struct ImportArgs {
    /// As `hangar memory export` wrote it
    file: PathBuf,
    #[command(flatten)]
    whose: Whose,
}

pub async fn export(
    ExportArgs { whose, out }: ExportArgs,
    client: &Client,
    context: &Context,
) -> Outcome {
    let query = ExportQuery { project: whose.slug(client).await? };
    let progress = Progress::start("Exporting");
    let export = client.export_memory(&query).await?;
    drop(progress);
    let Some(out) = out else { return terminal::print_json(&export).map(|()| Exit::Success) };
    write(&export, &out).map_err(|error| Failure::unwritten(&out, &error, "Name another file"))?;
    let items = export.notes.len()
        + export.decisions.len()
        + export.commitments.len()
        + export.criteria.len()
        + export.tasks.len()
        + export.journal.len();
    let file = out.display().to_string();
    context.report(&json!({ "file": file, "items": items }), |_| {
        format!("Wrote {} to {}.", count(items, "item"), printable(&file))
    })
}

/// Whole or not at all, and for its owner's eyes only.
fn write(export: &MemoryExport, out: &Path) -> std::io::Result<()> {
    let out = std::path::absolute(out)?;
    let mut file = tempfile::NamedTempFile::new_in(out.parent().unwrap_or(&out))?;
    file.write_all((serde_json::to_string_pretty(export)? + "\n").as_bytes())?;
    Ok(file.persist(out).map(drop)?)
}

/// Exits with 1 if an item is refused.
pub async fn import(
    ImportArgs { file, whose }: ImportArgs,
    client: &Client,
    context: &Context,
) -> Outcome {
    let bytes = std::fs::read(&file).map_err(|error| {
        Failure::new(
            Exit::Refused,
            format!("`{}` could not be read: {error}", file.display()),
            "Name an export's file",
        )
    })?;
    let project = whose.slug(client).await?;
    let into = project.clone().unwrap_or_else(|| "all projects".to_owned());
    let send = async |dry_run| {
        let _progress = Progress::start("Importing");
        client
            .import_memory(
                &ImportQuery { project: project.clone(), dry_run: Some(dry_run) },
                bytes.clone(),
            )
            .await
            .map_err(|error| {
                let (failure, named) = (Failure::from(error), format!("`{}`", file.display()));
                Failure { message: failure.message.replacen("`body`", &named, 1), ..failure }
            })
    };
    if !context.yes {
        let preview = send(true).await?;
        let text = text(&format!("This would add to {into}"), &preview);
        if !context.may_act() {
            return context.report(&preview, |_| {
                format!("{text}\n\nNothing was changed. Add --yes to do it.")
            });
        }
        terminal::note(&text);
        context.require(
            "Agents will follow its notes, decisions and criteria as your own. Import it?",
        )?;
    }
    let report = send(false).await?;
    context.report(&report, |report| text(&format!("Added to {into}"), report))?;
    Ok(if report.refused.is_empty() { Exit::Success } else { Exit::Failed })
}

fn text(opening: &str, report: &ImportReport) -> String {
    let added = [
        (report.notes, "approved note"),
        (report.proposals, "proposal"),
        (report.decisions, "decision"),
        (report.commitments, "commitment"),
        (report.criteria, "criterion"),
        (report.tasks, "task"),
        (report.entries, "journal entry"),
    ];
    let added = counts(added).unwrap_or_else(|| "nothing".to_owned());
    let left_out = [
        (report.present, "there already"),
        (report.forgotten, "withdrawn or purged here"),
        (report.past, "no longer in force"),
    ];
    let left_out = left_out
        .into_iter()
        .filter(|(number, _)| *number > 0)
        .map(|(number, why)| format!("\nLeft out, as {why}: {number}."));
    let refused = report
        .refused
        .iter()
        .map(|it| format!("\n{}", Tone::Bad.paint(&format!("Refused {}: {}", it.id, it.error))));
    format!("{}: {added}.{}", printable(opening), left_out.chain(refused).collect::<String>())
}
