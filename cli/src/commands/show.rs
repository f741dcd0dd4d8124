use hangar_api::projects::{Project, ProjectState};
use hangar_local::TokenFile;

use super::project::ProjectArg;
use crate::context::Context;
use crate::failure::Outcome;
use crate::terminal::Tone;
use crate::views::checkout::{Details, join};
use crate::views::risks::placeholder_note;
use crate::views::words::ago;
use crate::views::{copies, side_by_side, stack};

pub async fn run(project: ProjectArg, context: &Context) -> Outcome {
    let client = context.client(TokenFile::Operator)?;
    let slug = project.slug(&client).await?;
    context.report(&client.project(&slug).await?, text)
}

fn text(project: &Project) -> String {
    let state = match project.state {
        ProjectState::NoGit | ProjectState::NoCommits | ProjectState::Unknown => None,
        dated => Some(dated.to_string()),
    };
    let marks = [(project.favourite, "favourite"), (project.hidden, "hidden")];
    let marks = marks.into_iter().filter(|(is_set, _)| *is_set).map(|(_, mark)| mark.to_owned());
    let subtitle = join([project.slug.clone()].into_iter().chain(state).chain(marks));
    let mut details = Details::default();
    details
        .line(&format!("{}  {}", Tone::Strong.paint(&project.name), Tone::Quiet.paint(&subtitle)))
        .field("About", stack::about(project.description.as_deref(), project.summary.as_ref()))
        .field(
            "By a model",
            project.model_descriptions.first().map(|it| format!("{} ({})", it.text, it.model)),
        )
        .origin(&project.origin)
        .languages(&project.languages)
        .technologies(&project.technologies)
        .dependencies(project.dependencies, &project.manifests)
        .runbook(&project.runbook)
        .shipping(&project.targets, &project.links)
        .health(&project.health)
        .history(project.checkouts.first().and_then(|live| live.git.as_ref()));
    if project.checkouts.len() > 1 {
        details.line("").line(&side_by_side::table(&project.checkouts));
    }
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
        let copy_of = checkout
            .copy_of
            .as_ref()
            .map(|live| (live.path.clone(), copies::compared(&live.likeness)));
        details
            .pairs("Copy of", copy_of)
            .files(checkout.files)
            .repository(checkout.git.as_ref(), checkout.git_skipped)
            .risks(checkout.backup, &checkout.risks)
            .second_copy(checkout.second_copy.as_ref())
            .problems(&checkout.problems);
    }
    let report = details.finish();
    format!("{report}{}", placeholder_note(&report))
}
