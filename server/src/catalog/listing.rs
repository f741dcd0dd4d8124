//! A project's row in `listings`, derived from its checkouts whenever one changes.

use deadpool_postgres::Transaction;
use hangar_api::git::Activity;
use hangar_api::projects::WorstRisk;
use hangar_api::risk::Backup;
use hangar_api::stack::{KnownTechnology, Summary, Technology};
use hangar_catalog::health::Tally;
use hangar_catalog::languages::main_languages;
use hangar_catalog::state;
use jiff::Timestamp;
use serde::{Deserialize, Serialize};
use tokio_postgres::types::Json;

use super::stored::{self, StoredCheckout, StoredProject, Tallying};
use super::{risks, search};
use crate::database::sql::{Columns, Param, Sql};
use crate::http::error::ApiResult;
use crate::packages::tally;

const CARD_TECHNOLOGIES: usize = 6;

/// The part of a listing that is only ever shown.
#[derive(Debug, Serialize, Deserialize)]
pub struct Card {
    pub description: Option<String>,
    pub summary: Option<Summary>,
    pub icon: Option<String>,
    pub technologies: Vec<KnownTechnology>,
    pub copies: u32,
    pub path: String,
    pub activity: Option<Activity>,
    pub risk: Option<WorstRisk>,
    pub problems: u32,
    pub checkouts: u32,
}

/// An excluded or merged project loses its listing, and so leaves all that is read through one.
pub async fn refresh(transaction: &Transaction<'_>, project_id: i64) -> ApiResult<()> {
    refresh_and_load(transaction, project_id, Tallying::Anew).await.map(drop)
}

/// The same, and gives the project unless it has lost its listing.
pub async fn refresh_and_load(
    transaction: &Transaction<'_>,
    project_id: i64,
    tallying: Tallying,
) -> ApiResult<Option<StoredProject>> {
    let lock = "SELECT excluded_at IS NULL AND merged_into IS NULL FROM projects WHERE id = $1 FOR NO KEY UPDATE";
    if !transaction.value::<bool>(lock, &[&project_id]).await? {
        transaction.run("DELETE FROM listings WHERE project_id = $1", &[&project_id]).await?;
        return Ok(None);
    }
    let project = StoredProject::load_with(transaction, project_id, None, tallying).await?;
    let (slug, facts, live) = (&project.slug, &project.shown, project.live());
    let present: Vec<&StoredCheckout> =
        project.checkouts.iter().filter(|checkout| checkout.is_present()).collect();
    let git = facts.git.as_ref();

    // A commit from the future would otherwise head the list for ever.
    let touched_at =
        state::touched_at(facts).map(|at| at.clamp(Timestamp::UNIX_EPOCH, live.scanned_at));
    let backup =
        present.iter().map(|checkout| checkout.facts.backup).max().unwrap_or(Backup::Unknown);
    let problems = present.iter().map(|checkout| checkout.facts.problems.len() as u32).sum();
    let risk_rank = present.iter().filter_map(|checkout| risks::rank(&checkout.facts)).min();
    let commits = git.and_then(|git| git.commits).map(i64::from);
    let languages = main_languages(facts);
    let agents = git.map_or(&[][..], |git| &git.agents);
    let searchable = search::Searchable::new(slug, facts, &languages, &project.checkouts);
    let points = Tally::undated(&facts.health);
    let packages = project.packages;
    // Not any outdated package: nearly every project is a patch behind on something.
    let needs_attention =
        backup == Backup::Unbacked || problems > 0 || packages.advisories > 0 || packages.major > 0;
    let is_anothers_copy = |checkout: &&StoredCheckout| {
        checkout.copy_of.as_ref().is_some_and(|live| live.slug != *slug)
    };
    let card = Card {
        description: facts.description.clone(),
        summary: facts.summary.clone(),
        icon: project.icon_address(),
        technologies: facts.technologies.iter().take(CARD_TECHNOLOGIES).map(named).collect(),
        copies: present.iter().map(|checkout| checkout.copies).sum(),
        path: facts.path.clone(),
        activity: git.and_then(|git| git.activity.clone()),
        risk: worst_risk(&present),
        problems,
        checkouts: present.len() as u32,
    };

    let columns: &[(&str, &dyn Param)] = &[
        ("project_id", &project_id),
        ("live_checkout_id", &live.id),
        ("slug", slug),
        ("name", &facts.name),
        ("name_key", &search::name_key(&facts.name)),
        ("search_words", &searchable.terms),
        ("search_text", &searchable.text),
        ("touched_at", &touched_at),
        ("undated_state", &state::undated_state(facts).map(|state| state.to_string())),
        ("backup", &backup.to_string()),
        ("needs_attention", &needs_attention),
        ("recent_rank", &touched_at.map_or(i64::MAX, |at| -at.as_second())),
        ("risk_rank", &risk_rank.map_or(i64::MAX, i64::from)),
        ("commits_rank", &commits.map_or(i64::MAX, |commits| -commits)),
        ("commits", &commits),
        ("agent_commits", &git.and_then(|git| git.agent_commits).map(i64::from)),
        ("languages", &languages),
        ("language_keys", &languages.iter().map(|name| name.to_lowercase()).collect::<Vec<_>>()),
        ("agents", &agents.iter().map(|agent| agent.id.as_str()).collect::<Vec<_>>()),
        (
            "commits_by_agent",
            &agents.iter().map(|agent| i64::from(agent.commits)).collect::<Vec<_>>(),
        ),
        ("machines", &machine_names(live, &present)),
        (
            "technologies",
            &facts.technologies.iter().map(|technology| technology.id.as_str()).collect::<Vec<_>>(),
        ),
        ("categories", &facts.categories.iter().map(ToString::to_string).collect::<Vec<_>>()),
        ("origin", &facts.origin.kind.to_string()),
        ("health_earned", &points.earned),
        ("health_available", &points.available),
        ("is_copy", &(!present.is_empty() && present.iter().all(is_anothers_copy))),
        ("favourite", &project.marks.favourite),
        ("hidden", &project.marks.hidden),
        ("packages", &Json(&packages)),
        ("dependencies_hash", &live.dependencies_hash),
        ("card", &Json(&card)),
    ];
    transaction.upsert("listings", 1, columns, "project_id").await?;
    Ok(Some(project))
}

/// Refreshes it only if the standing of its packages has changed.
pub async fn refresh_packages(transaction: &Transaction<'_>, project_id: i64) -> ApiResult<()> {
    stored::lock(transaction, project_id).await?;
    let listed = "SELECT live_checkout_id, packages FROM listings WHERE project_id = $1";
    if let Some(row) = transaction.row(listed, &[&project_id]).await?
        && tally::read(transaction, row.try_get("live_checkout_id")?).await?
            != row.json("packages")?
    {
        refresh(transaction, project_id).await?;
    }
    Ok(())
}

fn named(technology: &Technology) -> KnownTechnology {
    KnownTechnology {
        id: technology.id.clone(),
        name: technology.name.clone(),
        kind: technology.kind,
    }
}

fn worst_risk(present: &[&StoredCheckout]) -> Option<WorstRisk> {
    let all = present
        .iter()
        .flat_map(|checkout| checkout.facts.risks.iter().map(move |risk| (risk, checkout)));
    let (risk, checkout) = all.min_by_key(|(risk, _)| risk.kind)?;
    Some(WorstRisk {
        kind: risk.kind,
        level: risk.level,
        count: risk.count,
        machine: checkout.machine.clone(),
    })
}

fn machine_names<'a>(live: &'a StoredCheckout, present: &[&'a StoredCheckout]) -> Vec<&'a str> {
    let mut names = vec![live.machine.as_str()];
    for checkout in present {
        if !names.contains(&checkout.machine.as_str()) {
            names.push(&checkout.machine);
        }
    }
    names
}
