use std::io::{self, Write};
use std::path::{Path, PathBuf};

use hangar_api::descriptions::WritingLanguage;
use hangar_api::jobs::{Job, JobKind, JobQuery, JobResult};
use hangar_api::videos::{
    ProducedFile, VideoFormat, VideoGoal, VideoOrder, VideoRequest, VideoTheme, VideoUntil,
};
use hangar_client::Client;
use hangar_local::TokenFile;
use serde_json::json;

use super::view;
use crate::commands::fleet::follow;
use crate::commands::one_of;
use crate::commands::project::ProjectArg;
use crate::context::Context;
use crate::failure::{Exit, Failure, Outcome};
use crate::terminal::printable;
use crate::terminal::progress::Progress;

const MOST_LISTED: u32 = 20;

#[derive(clap::Args)]
#[command(group(clap::ArgGroup::new("which").args(["project", "get", "delete"])))]
pub struct Args {
    /// Unless --url is given, its own install and start commands are run on a copy, without isolation
    project: Option<String>,
    /// Save the video as this .mp4 file; or every file, with posters and captions, into this folder
    #[arg(long, value_name = "PATH", requires = "which")]
    out: Option<PathBuf>,
    /// Film this address on the machine itself, and start nothing
    #[arg(long, requires = "project")]
    url: Option<String>,
    /// The kind of video
    #[arg(long, default_value = "promo", value_parser = one_of::<VideoGoal>())]
    goal: VideoGoal,
    /// v is 9:16, h is 16:9 and s is 1:1 [default: v, or all three for a final]
    #[arg(long, value_parser = one_of::<VideoFormat>())]
    format: Option<VideoFormat>,
    /// A final may have both [default: en]
    #[arg(long, value_delimiter = ',', value_parser = one_of::<WritingLanguage>())]
    lang: Vec<WritingLanguage>,
    /// `plan` gives only the script, `preview` 720p and `final` 1080p
    #[arg(long, default_value = "preview", value_parser = one_of::<VideoUntil>())]
    until: VideoUntil,
    #[arg(long, default_value = "dark", value_parser = one_of::<VideoTheme>())]
    theme: VideoTheme,
    /// The tone that you want, if a model writes the script
    #[arg(long, value_name = "TEXT")]
    brief: Option<String>,
    /// Have the model write again, even if nothing has changed
    #[arg(long)]
    new_story: bool,
    /// The machine that films [default: one that has the project and the app]
    #[arg(long, value_name = "NAME")]
    machine: Option<String>,
    /// Follow, show or save the video with this id
    #[arg(long, value_name = "ID")]
    get: Option<i64>,
    /// Delete the video with this id, and its files
    #[arg(long, value_name = "ID", conflicts_with = "out")]
    delete: Option<i64>,
}

pub async fn run(args: Args, context: &Context) -> Outcome {
    let Args {
        project,
        out,
        url,
        goal,
        format,
        lang,
        until,
        theme,
        brief,
        new_story,
        machine,
        get,
        delete,
    } = args;
    let client = context.client(TokenFile::Operator)?;
    let out = out
        .map(std::path::absolute)
        .transpose()
        .map_err(|error| unwritable(Path::new(""), &error))?;
    if let Some(out) =
        out.as_ref().filter(|it| is_file(it) && !it.parent().is_some_and(Path::is_dir))
    {
        return Err(unwritable(out, &io::Error::other("its folder is not there")));
    }
    if until == VideoUntil::Plan && out.is_some() {
        return Err(Failure::new(
            Exit::Refused,
            "A plan has no file to save",
            "Leave --out or --until out",
        ));
    }
    let job = match (project, get, delete) {
        (Some(project), ..) => {
            let order = VideoOrder {
                goal,
                format,
                langs: lang,
                until,
                url,
                theme,
                creative_brief: brief,
                new_story,
            };
            client
                .request_video(
                    &ProjectArg::from(project).slug(&client).await?,
                    &VideoRequest { order, machine },
                )
                .await?
        }
        (_, Some(id), _) => client.job(id).await?,
        (.., Some(id)) => {
            context.require("Delete it, and its files?")?;
            client.delete_video(id).await?;
            return context.report(&json!({ "id": id }), |_| "Deleted.".to_owned());
        }
        _ => {
            let query = JobQuery {
                kind: Some(JobKind::Video),
                machine,
                limit: Some(MOST_LISTED),
                ..JobQuery::default()
            };
            return context.report(&client.jobs(&query).await?, |page| {
                match page.items.is_empty() {
                    true => {
                        "No video has been made. `hangar video PROJECT --out FILE.mp4` makes one."
                            .to_owned()
                    }
                    false => Vec::from_iter(page.items.iter().map(view::video)).join("\n\n"),
                }
            });
        }
    };
    let job = follow::follow(&client, job).await?;
    follow::result_of(&client, job.clone()).await?;
    let saved = match &out {
        Some(out) => save(&client, &job, out).await?,
        None => Vec::new(),
    };
    context.report(&job, |job| {
        view::video(job)
            + &String::from_iter(
                saved.iter().map(|it| format!("\nSaved {}", printable(&it.to_string_lossy()))),
            )
    })
}

fn is_file(out: &Path) -> bool {
    out.extension().is_some() && !out.is_dir()
}

fn unwritable(file: &Path, error: &io::Error) -> Failure {
    Failure::new(
        Exit::Failed,
        format!("`{}` cannot be written: {error}", file.display()),
        "Name another. `hangar video --get ID --out PATH` saves one that was made",
    )
}

async fn save(client: &Client, job: &Job, out: &Path) -> Result<Vec<PathBuf>, Failure> {
    let Some(JobResult::Video { production }) = &job.result else {
        return Err(follow::no_answer());
    };
    let files: Vec<(&ProducedFile, PathBuf)> = match is_file(out) {
        true => production.cuts.iter().take(1).map(|it| (&it.video, out.to_owned())).collect(),
        false => production
            .files()
            .filter_map(|it| Some((it, out.join(Path::new(&it.name).file_name()?))))
            .collect(),
    };
    let progress = Progress::start("Saving");
    for (done, (file, path)) in files.iter().enumerate() {
        progress.count("Saving", done, files.len());
        let (folder, failed) = (path.parent().unwrap_or(out), |error| unwritable(path, &error));
        let mut builder = tempfile::Builder::new();
        // As any file of the user's, and not for their eyes only.
        #[cfg(unix)]
        builder.permissions(std::os::unix::fs::PermissionsExt::from_mode(0o666));
        let mut partial = std::fs::create_dir_all(folder)
            .and_then(|()| builder.suffix(".part").tempfile_in(folder))
            .map_err(failed)?;
        let mut download = client.download_video(job.id, &file.name).await?;
        while let Some(chunk) = download.next().await? {
            partial.write_all(chunk.as_ref()).map_err(failed)?;
        }
        partial.persist(path).map_err(|error| failed(error.into()))?;
    }
    Ok(files.into_iter().map(|it| it.1).collect())
}
