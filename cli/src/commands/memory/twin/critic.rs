use std::fs::File;
use std::io::{self, Read};
use std::path::{Path, PathBuf};

use clap::Subcommand;
use hangar_api::critiques::{
    Critique, CritiqueQuery, Flaw, FlawChoice, MAX_SCREENSHOT_BYTES, ScreenshotQuery,
};
use hangar_client::Client;

use super::{aside, await_answer};
use crate::commands::memory::{Paging, view};
use crate::commands::project::slug_or_here;
use crate::context::Context;
use crate::failure::{Exit, Failure, Outcome};
use crate::terminal::Tone;
use crate::views::words::ago;

#[derive(Subcommand)]
pub enum Action {
    /// Have the model judge a screenshot against your criteria, in one call; alone, list the judged
    Critic {
        /// A PNG, JPEG or WebP of up to 3.5 MB. It goes through your server to the model
        file: Option<PathBuf>,
        /// The project that it shows [default: that of this folder]
        #[arg(long, requires = "file")]
        project: Option<String>,
        #[command(flatten)]
        paging: Paging,
    },
    /// Turn the critic's findings into tasks
    Tasks {
        /// The screenshot's
        id: String,
        /// Only this one, counted from 1
        #[arg(long, value_name = "N", value_parser = clap::value_parser!(u32).range(1..))]
        finding: Option<u32>,
    },
}

pub async fn run(action: Action, client: &Client, context: &Context) -> Outcome {
    let critique = match action {
        Action::Critic { file: None, paging, .. } => {
            let query = CritiqueQuery { limit: paging.limit(), cursor: paging.cursor };
            return context.report(&client.critiques(&query).await?, |page| {
                view::page(page, view::blocks(&page.items, shown), "No screenshot has been judged.")
            });
        }
        Action::Critic { file: Some(file), project, .. } => {
            let name = file.file_name().map(|it| it.to_string_lossy().into_owned());
            let (image, project) = (read(&file)?, slug_or_here(project, client).await?);
            let asked = client.judge_screenshot(&ScreenshotQuery { project, name }, image).await?;
            await_answer(asked.job.filter(|_| asked.findings.is_none()), client).await?;
            client.critique(&asked.id).await?
        }
        Action::Tasks { id, finding } => {
            client.make_tasks(&id, FlawChoice { finding: finding.map(|it| it - 1) }).await?
        }
    };
    context.report(&critique, |it| {
        let has_open = it.findings.iter().flatten().any(|flaw| flaw.task.is_none());
        let next = has_open.then(|| {
            format!(
                "\nTo make tasks: {}",
                Tone::Command.paint(&format!("hangar twin tasks {}", it.id))
            )
        });
        shown(it) + &next.unwrap_or_default()
    })
}

fn read(file: &Path) -> Result<Vec<u8>, Failure> {
    let (mut image, most) = (Vec::new(), MAX_SCREENSHOT_BYTES as u64);
    let read = File::open(file).and_then(|it| it.take(most + 1).read_to_end(&mut image));
    let fits = read.and_then(|length| {
        if length as u64 > most { Err(io::Error::other("it is over 3.5 MB")) } else { Ok(()) }
    });
    fits.map(|()| image).map_err(|error| {
        let error = format!("`{}` cannot be judged: {error}", file.display());
        Failure::new(Exit::Refused, error, "Name a PNG, JPEG or WebP of up to 3.5 MB")
    })
}

fn shown(it: &Critique) -> String {
    let model = it.model.as_ref().map(|model| format!("judged by a model, {model}"));
    let facts = view::facts([
        Some(it.project.slug.clone()),
        Some(it.name.clone()),
        model,
        Some(ago(it.at)),
    ]);
    let flaw = |(Flaw { text, criterion, task }, number): (&Flaw, u32)| {
        let task = task.as_ref().map(|id| format!(" (task {id})")).unwrap_or_default();
        view::indented(&format!("{number}. {text}{task}"))
            + &aside(&format!("{}: {}", criterion.id, criterion.text))
    };
    let findings = match it.findings.as_deref() {
        None => view::indented("It has not been judged. `hangar jobs` shows why."),
        Some([]) => view::indented("Nothing in it goes against your criteria."),
        Some(flaws) => flaws.iter().zip(1..).map(flaw).collect(),
    };
    format!("{}  {facts}{findings}", Tone::Strong.paint(&it.id))
}
