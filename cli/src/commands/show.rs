use std::path::{self, Path};

use hangar_api::projects::{MatchQuery, Project, ProjectMatch, ProjectState};
use hangar_client::Client;
use hangar_local::TokenFile;

use crate::context::Context;
use crate::failure::{Exit, Failure, Outcome};
use crate::terminal::Tone;
use crate::views::checkout::{Details, join};
use crate::views::risks::placeholder_note;
use crate::views::words::{ago, count};

#[derive(clap::Args)]
pub struct Args {
    /// A slug, a name, part of either, or a path
    #[arg(value_parser = clap::builder::NonEmptyStringValueParser::new())]
    project: String,
}

pub async fn run(args: Args, context: &Context) -> Outcome {
    let client = context.client(TokenFile::Operator)?;
    let slug = resolve(&client, &args.project).await?;
    context.report(&client.project(&slug).await?, text)
}

/// The slug of the one project that `typed` means. Of several, none is picked.
pub async fn resolve(client: &Client, typed: &str) -> Result<String, Failure> {
    let is_path = typed.starts_with('.') || typed.contains(path::is_separator);
    let folder = dunce::canonicalize(Path::new(typed)).ok().filter(|_| is_path);
    let project =
        folder.map_or_else(|| typed.to_owned(), |folder| folder.to_string_lossy().into_owned());
    let matches = client.match_projects(&MatchQuery { project }).await?;
    match matches.items.as_slice() {
        [only] => Ok(only.slug.clone()),
        [] => {
            let hint =
                "`hangar list` shows the catalog, and `hangar scan FOLDER --save` adds to it";
            Err(Failure::new(Exit::Refused, format!("No project matches `{typed}`"), hint))
        }
        several => {
            let line = |found: &ProjectMatch| format!("\n  {:<24} {}", found.slug, found.path);
            let message = format!(
                "`{typed}` matches {}:{}",
                count(matches.total, "project"),
                String::from_iter(several.iter().map(line))
            );
            Err(Failure::new(Exit::Refused, message, "Name one by its slug"))
        }
    }
}

fn text(project: &Project) -> String {
    let state = match project.state {
        ProjectState::NoGit | ProjectState::NoCommits | ProjectState::Unknown => None,
        dated => Some(dated.to_string()),
    };
    let subtitle = join([Some(project.slug.clone()), state].into_iter().flatten());
    let mut details = Details::default();
    details
        .line(&format!("{}  {}", Tone::Strong.paint(&project.name), Tone::Quiet.paint(&subtitle)))
        .field("About", project.description.clone())
        .languages(&project.languages)
        .history(project.checkouts.first().and_then(|live| live.git.as_ref()));
    for checkout in &project.checkouts {
        let notes = [
            Some(format!("on {}", checkout.machine)),
            (checkout.live && project.checkouts.len() > 1).then(|| "live".to_owned()),
            Some(format!("scanned {}", ago(checkout.scanned_at))),
        ];
        let notes = Tone::Quiet.paint(&join(notes.into_iter().flatten()));
        details.line("").line(&format!("{}  {notes}", Tone::Strong.paint(&checkout.path)));
        if let Some(since) = checkout.missing_since {
            details.field("Missing", [format!("first noticed {}", ago(since))]);
            continue;
        }
        details
            .files(checkout.files)
            .repository(checkout.git.as_ref(), checkout.git_skipped)
            .risks(checkout.backup, &checkout.risks)
            .problems(&checkout.problems);
    }
    let report = details.finish();
    format!("{report}{}", placeholder_note(&report))
}
