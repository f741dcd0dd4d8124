use hangar_api::scan::Problem;
use hangar_api::search::{Hit, MAX_RELAYED_HITS, ProjectHits, SearchQuery};
use hangar_api::skipped::Skipped;
use hangar_scanner::search::{self, BadQuery};
use serde::Serialize;

use crate::commands::portfolio::coverage::{self, Origin};
use crate::commands::portfolio::inquiry::{self, Place, Unanswered};
use crate::context::Context;
use crate::failure::{Exit, Failure, Outcome};
use crate::terminal::{self, Tone};
use crate::views::words::{count, number};

#[derive(clap::Args)]
pub struct Args {
    /// What to look for. It may start with a dash; put `--` first if it is also an option here
    #[arg(allow_hyphen_values = true)]
    text: String,
    #[command(flatten)]
    place: Place,
    /// Take TEXT as a regular expression
    #[arg(long)]
    regex: bool,
    /// Tell upper case from lower
    #[arg(long)]
    case_sensitive: bool,
    /// Only files of this language: a name or an extension
    #[arg(long, value_name = "NAME")]
    language: Option<String>,
    /// Show every hit, not only a project's first 12
    #[arg(long)]
    all: bool,
}

struct Project {
    origin: Option<Origin>,
    found: ProjectHits,
}

#[derive(Serialize)]
struct Report<'a> {
    hits: Vec<HitRow<'a>>,
    /// With those past the cap.
    total: u64,
    searched: u64,
    skipped: Vec<Skipped>,
    projects: Vec<ProjectRow<'a>>,
    problems: &'a [Problem],
    unanswered: &'a [Unanswered],
}

#[derive(Serialize)]
struct HitRow<'a> {
    project: &'a str,
    #[serde(flatten)]
    origin: Option<&'a Origin>,
    #[serde(flatten)]
    hit: &'a Hit,
}

#[derive(Serialize)]
struct ProjectRow<'a> {
    path: &'a str,
    #[serde(flatten)]
    origin: Option<&'a Origin>,
    total: u32,
    searched: u32,
    skipped: &'a [Skipped],
    problems: &'a [Problem],
}

pub async fn run(args: Args, context: &Context) -> Outcome {
    let Args { text, place, regex, case_sensitive, language, all } = args;
    let query = SearchQuery { text, regex, case_sensitive, language, all };
    let show = |project: &Project| match context.json || project.found.hits.is_empty() {
        true => Ok(()),
        false => terminal::print(&listing(project, all)).and_then(|()| terminal::print("")),
    };
    let (mut projects, mut problems, mut unanswered) = (Vec::new(), Vec::new(), Vec::new());
    if let Some(folder) = &place.path {
        let found;
        (found, problems) = coverage::in_folder(folder, "Searching", |scope, report| {
            search::run(scope, &query, report).map_err(refusal)
        })?;
        projects.extend(found.into_iter().map(|found| Project { origin: None, found }));
        most_hits_first(&mut projects);
        projects.iter().try_for_each(show)?;
    } else {
        search::check(&query).map_err(refusal)?;
        let part = place.part(context).await?;
        let searching = part.search(query, |answer| {
            let found = ProjectHits { path: answer.checkout.path.clone(), ..answer.found };
            let project = Project { origin: Some(answer.checkout.into()), found };
            show(&project).map(|()| projects.push(project))
        });
        unanswered = searching.await?;
        most_hits_first(&mut projects);
    }
    context.report(&Report::new(&projects, &problems, &unanswered), summary)?;
    let met = projects.iter().map(|it| (&it.found.path, it.origin.as_ref(), &it.found.problems));
    coverage::warn_of(&problems, met);
    inquiry::warn(&unanswered);
    Ok(Exit::Success)
}

fn refusal(fault: BadQuery) -> Failure {
    Failure::new(Exit::Refused, &fault, fault.hint())
}

fn most_hits_first(projects: &mut [Project]) {
    projects.sort_by(|Project { found: a, .. }, Project { found: b, .. }| {
        b.total.cmp(&a.total).then_with(|| a.path.cmp(&b.path))
    });
}

impl<'a> Report<'a> {
    fn new(projects: &'a [Project], problems: &'a [Problem], unanswered: &'a [Unanswered]) -> Self {
        let hits_of = |Project { origin, found }: &'a Project| {
            found.hits.iter().map(|hit| HitRow {
                project: &found.path,
                origin: origin.as_ref(),
                hit,
            })
        };
        let row = |Project { origin, found }: &'a Project| ProjectRow {
            path: &found.path,
            origin: origin.as_ref(),
            total: found.total,
            searched: found.searched,
            skipped: &found.skipped,
            problems: &found.problems,
        };
        Self {
            hits: projects.iter().flat_map(hits_of).collect(),
            total: projects.iter().map(|it| u64::from(it.found.total)).sum(),
            searched: projects.iter().map(|it| u64::from(it.found.searched)).sum(),
            skipped: coverage::sum(projects.iter().map(|it| &it.found.skipped)),
            projects: projects.iter().map(row).collect(),
            problems,
            unanswered,
        }
    }
}

fn listing(Project { origin, found }: &Project, is_uncapped: bool) -> String {
    let mut text = coverage::heading(&found.path, origin.as_ref(), &count(found.total, "hit"));
    for hit in &found.hits {
        let place = Tone::Command.paint(&format!("{}:{}", hit.file, hit.line));
        text += &format!("\n  {place}  {}", highlighted(hit));
    }
    if let Some(more @ 1..) = u64::from(found.total).checked_sub(found.hits.len() as u64) {
        let way = if is_uncapped {
            let most = number(MAX_RELAYED_HITS);
            format!("only {most} pass through the server, so search this folder on its machine")
        } else {
            "--all shows them".to_owned()
        };
        text +=
            &format!("\n  {}", Tone::Quiet.paint(&format!("…and {} more; {way}", number(more))));
    }
    text
}

/// Without its indentation. Offsets may come from another machine, so a bad one is passed over.
fn highlighted(hit: &Hit) -> String {
    let line = hit.text.replace('\t', " ");
    let first_match = hit.matches.first().map_or(usize::MAX, |it| it.start as usize);
    let mut done = first_match.min(line.bytes().take_while(|byte| *byte == b' ').count());
    let mut text = String::new();
    for span in &hit.matches {
        let (start, end) = (span.start as usize, span.end as usize);
        if let Some((before, found)) = line.get(done..start).zip(line.get(start..end)) {
            text.extend([terminal::printable(before), Tone::Warning.paint(found)]);
            done = end;
        }
    }
    text + &terminal::printable(&line[done..])
}

fn summary(report: &Report) -> String {
    let with_hits = report.projects.iter().filter(|project| project.total > 0).count();
    let found = match report.total {
        0 => "No hits.".to_owned(),
        total => format!("{} in {}.", count(total, "hit"), count(with_hits, "project")),
    };
    let coverage = format!(
        "Searched {} in {}.{}",
        count(report.searched, "file"),
        count(report.projects.len(), "project"),
        coverage::skipped_sentence(&report.skipped)
    );
    format!("{found} {}", Tone::Quiet.paint(&coverage))
}
