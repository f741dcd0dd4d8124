//! `hangar_apps` and the three video tools. None installs an app, or chooses its model or voice.

use hangar_api::agent_keys::KeyScope;
use hangar_api::apps::{App, VIDEO_APP};
use hangar_api::jobs::{Job, JobResult, Task};
use hangar_api::refusal::RefusalCode;
use hangar_api::videos::{VideoOrder, VideoRequest};
use hangar_api::worker::MAX_WAIT_SECONDS;
use hangar_memory::untrusted::{Origin, block, inline};

use super::Call;
use crate::apps::videos::{self, Reuse};
use crate::database::sql::Sql;
use crate::http::error::{ApiError, ApiResult};
use crate::mcp::arguments::refused;
use crate::mcp::project::Located;
use crate::{apps, jobs};

const MOST_LISTED: usize = 10;

/// Those on the key's machine, if it has one.
async fn within_reach(call: &Call<'_>) -> ApiResult<Vec<(String, App)>> {
    let machines = apps::by_machine(&call.db).await?.into_iter();
    let own =
        machines.filter(|it| call.agent.machine.as_ref().is_none_or(|name| *name == it.machine));
    Ok(own.flat_map(|it| it.apps.into_iter().map(move |app| (it.machine.clone(), app))).collect())
}

pub async fn apps(call: &Call<'_>) -> ApiResult<String> {
    let line = |(machine, app): &(String, App)| {
        let needs = app
            .requirements
            .iter()
            .map(|it| format!("; {} {}", it.name, it.found.as_deref().unwrap_or("missing")));
        let help = app
            .providers
            .iter()
            .map(|it| format!("; {} {}", it.id, if it.enabled { "on" } else { "off" }));
        let standing = app.next_step().map_or("Ready".to_owned(), |step| {
            format!("Not ready. For the owner, there: {}", inline(&step))
        });
        let version = format!("{} {}", app.id, app.version.as_deref().unwrap_or("(not installed)"));
        format!(
            "- {} on {}{}. {standing}.",
            inline(&version),
            inline(machine),
            inline(&String::from_iter(needs.chain(help)))
        )
    };
    let lines = Vec::from_iter(within_reach(call).await?.iter().map(line));
    Ok(if lines.is_empty() {
        "No worker has reported an app.".to_owned()
    } else {
        lines.join("\n")
    })
}

async fn project(call: &Call<'_>) -> ApiResult<Located> {
    call.project_within(KeyScope::Video, "make or see videos").await
}

pub async fn make(call: &mut Call<'_>) -> ApiResult<String> {
    let (located, given) = (project(call).await?, &call.given);
    let reachable = within_reach(call).await?;
    if !reachable.iter().any(|(_, app)| app.id == VIDEO_APP && app.next_step().is_none()) {
        let hint = "Only the owner can change that. hangar_apps names their next step";
        return Err(ApiError::new(RefusalCode::Conflict, "The video app is not ready", hint));
    }
    let order = VideoOrder {
        goal: given.text("goal").map(str::parse).transpose()?.unwrap_or_default(),
        format: given.text("format").map(str::parse).transpose()?,
        langs: given
            .paths("langs")
            .map(str::parse)
            .collect::<Result<_, _>>()
            .map_err(|_| refused("langs", "it takes en and es"))?,
        until: given.text("until").map(str::parse).transpose()?.unwrap_or_default(),
        url: given.text("url").map(str::to_owned),
        theme: given.text("theme").map(str::parse).transpose()?.unwrap_or_default(),
        creative_brief: given.text("creative_brief").map(str::to_owned),
        new_story: given.flag("new_story"),
    };
    let reuse = if given.flag("force") || order.new_story { Reuse::Live } else { Reuse::Recent };
    let wanted = VideoRequest { order, machine: call.agent.machine.clone() };
    let id = videos::queue(&mut call.db, &located.slug, wanted, reuse).await?;
    Ok(told(&jobs::read::load(&call.db, id).await?))
}

/// The ids of the project's videos, newest first.
async fn ids(call: &Call<'_>) -> ApiResult<Vec<i64>> {
    let select = "SELECT array(SELECT jobs.id FROM jobs JOIN checkouts ON checkouts.id = checkout_id WHERE kind = 'video' AND project_id = ANY ($1) ORDER BY 1 DESC)";
    Ok(call.db.value(select, &[&project(call).await?.family.ids]).await?)
}

fn named(call: &Call<'_>, ids: &[i64]) -> ApiResult<Option<i64>> {
    let own = |id: usize| {
        i64::try_from(id)
            .ok()
            .filter(|id| ids.contains(id))
            .ok_or_else(|| refused("id", "this project has no such video"))
    };
    call.given.count("id").map(own).transpose()
}

pub async fn follow(call: Call<'_>) -> ApiResult<String> {
    let mut ids = ids(&call).await?;
    let Some(id) = named(&call, &ids)? else {
        ids.truncate(MOST_LISTED);
        let mut all = jobs::read::load_all(&call.db, &ids).await?;
        all.sort_by_key(|job| -job.id);
        let lines = Vec::from_iter(all.iter().map(headline));
        return Ok(if lines.is_empty() {
            "This project has no video.".to_owned()
        } else {
            lines.join("\n")
        });
    };
    let (server, wait) =
        (call.server, call.given.count("wait").unwrap_or(0).min(MAX_WAIT_SECONDS as usize));
    drop(call);
    Ok(told(&jobs::read::await_end(server, id, wait as u32).await?))
}

pub async fn cancel(call: &Call<'_>) -> ApiResult<String> {
    let id = named(call, &ids(call).await?)?.unwrap_or_default();
    jobs::cancel(&call.db, &vec![id]).await?;
    Ok(headline(&jobs::read::load(&call.db, id).await?))
}

fn headline(job: &Job) -> String {
    let order = if let Task::Video { order } = &job.task {
        format!("{}, {}", order.goal, order.until)
    } else {
        String::new()
    };
    let state = match job.progress.and_then(|it| it.stage) {
        _ if job.cancelling => "being cancelled".to_owned(),
        Some(stage) if !job.state.is_finished() => format!("running, at the stage `{stage}`"),
        _ => job.state.to_string(),
    };
    format!("Video {} ({order}) on {}: {state}.", job.id, inline(&job.machine))
}

fn told(job: &Job) -> String {
    // Any of it may quote the project, or what its programs printed.
    let details = match (&job.result, &job.failure) {
        (Some(JobResult::Video { production }), _) => {
            let files = production
                .files()
                .map(|it| format!("{}/{} ({} bytes)", production.folder, it.name, it.bytes));
            let scripts = production.scripts.iter().filter(|_| production.cuts.is_empty());
            let scripts = scripts
                .map(|it| format!("{} ({}): {}", it.goal, it.language, it.lines.join(" / ")));
            let spend = format!("Paid calls: {}", production.calls);
            Vec::from_iter(files.chain(scripts).chain(production.notes.clone()).chain([spend]))
                .join("\n")
        }
        (_, Some(failure)) => format!("{}. {}", failure.error, failure.hint),
        _ if job.state.is_finished() => return headline(job),
        _ => return format!("{} Follow it with hangar_video_jobs.", headline(job)),
    };
    format!("{}\n{}", headline(job), block(Origin::Readme, None, &details))
}
