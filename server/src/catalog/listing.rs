//! A project's row in `listings`, derived from its checkouts whenever one changes.

use deadpool_postgres::Transaction;
use hangar_api::git::Activity;
use hangar_api::projects::WorstRisk;
use hangar_api::risk::Backup;
use hangar_catalog::languages::main_languages;
use hangar_catalog::liveness::liveness;
use hangar_catalog::state;
use jiff::Timestamp;
use serde::{Deserialize, Serialize};
use tokio_postgres::types::Json;

use super::checkouts::{self, StoredCheckout};
use super::{icon, risks, search};
use crate::database::sql::{Param, Sql};
use crate::http::error::{ApiError, ApiResult};

/// The part of a listing that is only ever shown.
#[derive(Debug, Serialize, Deserialize)]
pub struct Card {
    pub description: Option<String>,
    pub icon: Option<String>,
    pub path: String,
    pub activity: Option<Activity>,
    pub risk: Option<WorstRisk>,
    pub problems: u32,
    pub checkouts: u32,
}

pub async fn refresh(transaction: &Transaction<'_>, project_id: i64) -> ApiResult<()> {
    // With the project locked, the checkouts read next include every rival transaction's.
    let slug: String = transaction
        .value("SELECT slug FROM projects WHERE id = $1 FOR NO KEY UPDATE", &[&project_id])
        .await?;
    let mut checkouts = checkouts::of_project(transaction, project_id).await?;
    let now = Timestamp::now();
    checkouts.sort_by(|a, b| {
        let by_presence = b.is_present().cmp(&a.is_present());
        by_presence.then_with(|| liveness(&b.facts, now).total_cmp(&liveness(&a.facts, now)))
    });
    let live = checkouts
        .first()
        .ok_or_else(|| ApiError::internal(format!("project {slug} has no checkout")))?;
    let present: Vec<&StoredCheckout> =
        checkouts.iter().filter(|checkout| checkout.is_present()).collect();
    let (facts, git) = (&live.facts, live.facts.git.as_ref());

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
    let searchable = search::Searchable::new(&slug, facts, &languages, &checkouts);
    let card = Card {
        description: facts.description.clone(),
        icon: icon::address(&slug, live),
        path: facts.path.clone(),
        activity: git.and_then(|git| git.activity.clone()),
        risk: worst_risk(&present),
        problems,
        checkouts: present.len() as u32,
    };

    let columns: &[(&str, &dyn Param)] = &[
        ("project_id", &project_id),
        ("live_checkout_id", &live.id),
        ("slug", &slug),
        ("name", &facts.name),
        ("name_key", &search::name_key(&facts.name)),
        ("search_terms", &searchable.terms),
        ("search_text", &searchable.text),
        ("touched_at", &touched_at),
        ("undated_state", &state::undated_state(facts).map(|state| state.to_string())),
        ("backup", &backup.to_string()),
        ("needs_attention", &(backup == Backup::Unbacked || problems > 0)),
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
        ("card", &Json(&card)),
    ];
    upsert(transaction, columns).await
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

async fn upsert(transaction: &Transaction<'_>, columns: &[(&str, &dyn Param)]) -> ApiResult<()> {
    let (names, values): (Vec<&str>, Vec<&dyn Param>) = columns.iter().copied().unzip();
    let placeholder = |(index, name): (usize, &&str)| match *name {
        "search_terms" => format!("array_to_tsvector(${})", index + 1),
        _ => format!("${}", index + 1),
    };
    let placeholders = names.iter().enumerate().map(placeholder).collect::<Vec<_>>().join(", ");
    let names = names.join(", ");
    let statement = format!(
        "INSERT INTO listings ({names}) VALUES ({placeholders})
         ON CONFLICT (project_id) DO UPDATE SET ({names}) = ({placeholders})"
    );
    transaction.run(&statement, &values).await?;
    Ok(())
}
