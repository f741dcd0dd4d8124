use hangar_api::apps::{App, ProviderStanding, Requirement};
use hangar_api::jobs::{Job, JobResult};
use hangar_api::videos::{Cut, Script};

use crate::terminal::{self, Tone, printable};
use crate::views;
use crate::views::words::{ago, bytes, count};

pub fn app(app: &App) -> String {
    let requirement = |it: &Requirement| match (&it.found, it.met) {
        (Some(version), true) => format!("{} {version}", it.name),
        (Some(version), false) => format!("{} {version} (too old)", it.name),
        (None, _) => format!("{} (missing)", it.name),
    };
    let provider = |it: &ProviderStanding| match (it.enabled, &it.choice) {
        (true, choice) => {
            format!("{} on ({})", it.id, choice.as_deref().unwrap_or("none is connected"))
        }
        (false, _) => format!("{} off", it.id),
    };
    let listed = |items: Vec<String>| Some(items.join(", ")).filter(|_| app.version.is_some());
    let (tone, state) = match (&app.version, app.next_step()) {
        (None, _) => (Tone::Quiet, "not installed"),
        (_, Some(_)) if app.disabled => (Tone::Warning, "disabled"),
        (_, Some(_)) => (Tone::Warning, "not ready"),
        (_, None) => (Tone::Good, "ready"),
    };
    let bundled = app
        .version
        .as_ref()
        .filter(|it| **it != app.bundled)
        .map(|_| format!("{}; `hangar apps update {}` installs it", app.bundled, app.id));
    terminal::fields(
        format!(
            "{}  {}\n  {}",
            Tone::Strong.paint(&app.id),
            tone.paint(state),
            printable(&app.summary.en)
        ),
        [
            ("Version", app.version.clone()),
            ("Before", app.previous.clone()),
            ("Bundled", bundled),
            ("Needs", listed(app.requirements.iter().map(requirement).collect())),
            ("Help", listed(app.providers.iter().map(provider).collect())),
            ("Data", (app.data_bytes > 0).then(|| bytes(app.data_bytes))),
            ("Next", app.next_step()),
        ],
    )
}

pub fn video(job: &Job) -> String {
    let Some(JobResult::Video { production }) = &job.result else {
        return format!("{}  {}", job.id, views::jobs::summary(job));
    };
    let cut = |it: &Cut| {
        let voice = if it.narrated { ", narrated" } else { "" };
        format!(
            "{}  {}×{}, {:.0} s, {}{voice}",
            it.video.name,
            it.width,
            it.height,
            it.seconds,
            bytes(it.video.bytes)
        )
    };
    let script = |it: &Script| {
        let title = format!(
            "{} ({}){}:",
            it.goal,
            it.language,
            it.model.as_ref().map(|it| format!(", written by a model, {it}")).unwrap_or_default()
        );
        Vec::from_iter([title].into_iter().chain(it.lines.iter().map(|line| format!("  {line}"))))
    };
    let scripts = production
        .scripts
        .iter()
        .filter(|it| production.cuts.is_empty() || it.model.is_some())
        .flat_map(script);
    let spend = (production.calls > 0)
        .then(|| format!("It took {} of the family `app`.", count(production.calls, "call")));
    let folder = (!production.cuts.is_empty()).then(|| format!("Kept in {}", production.folder));
    let lines = production
        .cuts
        .iter()
        .map(cut)
        .chain(scripts)
        .chain(production.notes.clone())
        .chain(spend)
        .chain(folder);
    let (name, lines) = (
        job.checkout.as_ref().map_or("", |it| &it.name),
        String::from_iter(lines.map(|it| format!("\n  {}", printable(&it)))),
    );
    format!(
        "{}  {}{lines}",
        Tone::Strong.paint(&format!("{}  {name}", job.id)),
        Tone::Quiet.paint(&format!("{} · {}", job.machine, ago(job.created_at)))
    )
}
