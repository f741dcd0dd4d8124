//! What happened since the last visit.

use hangar_api::agents::agent_name;
use hangar_api::brief::Brief;
use hangar_api::git::AgentCommits;

use super::checkout::{Details, commit, join};
use super::runs;
use super::words::{ago, count, number};
use crate::terminal::{Tone, printable};

pub fn report(brief: &Brief) -> String {
    let since = format!("Since {}", ago(brief.since));
    if brief.commits == 0 && brief.joined_total == 0 {
        return format!("{since}: no new commit, and no new project.{}", updates(brief));
    }
    let floor = if brief.incomplete { "at least " } else { "" };
    let commits = (brief.commits > 0).then(|| {
        let projects = count(brief.projects_total, "project");
        format!("{floor}{} in {projects}", count(brief.commits, "commit"))
    });
    let joined = (brief.joined_total > 0).then(|| count(brief.joined_total, "new project"));
    let totals = join(commits.into_iter().chain(signed(&brief.agents)).chain(joined));

    let mut details = Details::default();
    details.line(&format!("{}: {}", Tone::Strong.paint(&since), printable(&totals)));
    for project in &brief.projects {
        let totals =
            join([count(project.commits, "commit")].into_iter().chain(signed(&project.agents)));
        details.line("").line(&heading(&project.slug, &totals));
        for latest in &project.latest {
            details.line(&format!("  {}", printable(&commit(latest))));
        }
        rest(&mut details, "  ", project.commits, project.latest.len(), "more commit");
    }
    rest(&mut details, "\n", brief.projects_total, brief.projects.len(), "more project");
    if !brief.joined.is_empty() {
        details.line("").line(&Tone::Strong.paint("New in the catalog"));
    }
    for project in &brief.joined {
        let place = format!("on {}, {}", project.machine, ago(project.added_at));
        details.line(&format!("  {}  {}", printable(&project.slug), Tone::Quiet.paint(&place)));
    }
    rest(&mut details, "  ", brief.joined_total, brief.joined.len(), "more project");
    details.finish().trim_end().to_owned() + &updates(brief)
}

fn updates(brief: &Brief) -> String {
    if brief.updates.is_empty() {
        return String::new();
    }
    let mut details = Details::default();
    details.line(&heading("Upgrades that wait for you", "`hangar runs show RUN`"));
    for update in &brief.updates {
        let (subject, verdict) =
            (runs::subject(Some(&update.upgrade)), runs::verdict(update.verdict).1);
        details
            .line(&printable(&format!("  {}  {}: {subject}, {verdict}", update.id, update.slug)));
    }
    rest(&mut details, "  ", brief.updates_total, brief.updates.len(), "more upgrade");
    format!("\n\n{}", details.finish())
}

fn heading(title: &str, remark: &str) -> String {
    format!("{}  {}", Tone::Strong.paint(title), Tone::Quiet.paint(remark))
}

fn signed(agents: &[AgentCommits]) -> impl Iterator<Item = String> {
    agents.iter().map(|agent| format!("{} by {}", number(agent.commits), agent_name(&agent.id)))
}

fn rest(details: &mut Details, lead: &str, total: u32, shown: usize, noun: &str) {
    let more = (total as usize).saturating_sub(shown);
    if more > 0 {
        details
            .line(&format!("{lead}{}", Tone::Quiet.paint(&format!("and {}", count(more, noun)))));
    }
}
