use hangar_api::quota::{MemoryUsage, Quota, QuotaChange, QuotaLevel};
use hangar_client::Client;

use crate::context::Context;
use crate::failure::Outcome;
use crate::terminal::Tone;
use crate::terminal::table::{self, Column};

const UNITS: [(&str, u64); 4] = [("GiB", 1 << 30), ("MiB", 1 << 20), ("KiB", 1 << 10), ("B", 1)];

#[derive(clap::Args)]
pub struct Args {
    /// The limit of the whole catalog, such as 512MiB
    #[arg(long, value_name = "SIZE", value_parser = size)]
    catalog: Option<u64>,
    /// The limit of each project
    #[arg(long, value_name = "SIZE", value_parser = size)]
    per_project: Option<u64>,
}

fn size(typed: &str) -> Result<u64, &'static str> {
    let typed = typed.trim();
    let (digits, unit) = typed.split_at(typed.bytes().take_while(u8::is_ascii_digit).count());
    let unit = if unit.is_empty() { "B" } else { unit.trim() };
    let factor =
        UNITS.iter().find(|(name, _)| name.eq_ignore_ascii_case(unit)).map(|(_, factor)| *factor);
    let bytes = digits
        .parse::<u64>()
        .ok()
        .zip(factor)
        .and_then(|(number, factor)| number.checked_mul(factor));
    bytes.filter(|bytes| *bytes > 0).ok_or("write a whole number above zero, and KiB, MiB or GiB")
}

/// In the units that limits are typed in.
fn written(bytes: u64) -> String {
    let (name, factor) = UNITS.into_iter().find(|(_, factor)| bytes >= *factor).unwrap_or(("B", 1));
    format!(
        "{:.*} {name}",
        usize::from(!bytes.is_multiple_of(factor)),
        bytes as f64 / factor as f64
    )
}

pub async fn run(
    Args { catalog, per_project }: Args,
    client: &Client,
    context: &Context,
) -> Outcome {
    let change = QuotaChange { catalog_limit: catalog, project_limit: per_project };
    let quota = match change == QuotaChange::default() {
        true => client.quota().await?,
        false => client.change_quota(change).await?,
    };
    context.report(&quota, text)
}

fn text(Quota { catalog, projects, project_limit }: &Quota) -> String {
    let row = |name: &str, usage: &MemoryUsage| {
        let (tone, level) = match usage.level {
            QuotaLevel::Fine => (Tone::Plain, ""),
            QuotaLevel::Warning => (Tone::Warning, ", nearly full"),
            QuotaLevel::Full => (Tone::Bad, ", full: capture is paused"),
        };
        [
            (Tone::Strong, name.to_owned()),
            (Tone::Plain, written(usage.snapshots)),
            (Tone::Plain, written(usage.offers)),
            (Tone::Plain, written(usage.facts)),
            (tone, format!("{} of {}{level}", written(usage.used()), written(usage.limit))),
        ]
    };
    let rows = [row("The catalog", catalog)]
        .into_iter()
        .chain(projects.iter().map(|it| row(&it.project.slug, &it.usage)));
    format!(
        "{}\n\nEach project may take {}. Change the limits with --catalog and --per-project.",
        table::render(["Scope", "Rules", "Deliveries", "Facts", "In all"].map(Column::new), rows),
        written(*project_limit)
    )
}
