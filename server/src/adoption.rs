//! Proposes the rules that a machine found in instruction files, a few at a time.

use std::cmp::Reverse;
use std::collections::hash_map::Entry;
use std::collections::{BTreeSet, HashMap};

use deadpool_postgres::Transaction;
use hangar_api::adoption::{Adopted, FoundRule, MAX_FOUND_RULES};
use hangar_api::provenance::{FindingMethod, Provenance, Quote, Relation};
use hangar_api::refusal::RefusalCode;
use hangar_api::worker::AssignedCheckout;
use hangar_memory::gist::Gist;

use crate::authorship::Family;
use crate::database::sql::Sql;
use crate::http::error::{ApiError, ApiResult};
use crate::notes;
use crate::proposals::{self, Held};

const MOST_AT_ONCE: u32 = 30;
const MOST_OF_A_PROJECT: i64 = 10;
const MOST_PLACES: usize = 5;

/// The job's own checkout, or else those that are not another's work, or an old copy.
const COVERED: &str = "
    SELECT checkouts.id, path, checkouts.project_id, slug FROM jobs
    JOIN checkouts ON checkouts.machine_id = jobs.machine_id AND missing_since IS NULL
    JOIN listings ON listings.project_id = checkouts.project_id
    WHERE jobs.id = $1
      AND coalesce(checkouts.id = jobs.checkout_id, checkouts.id = live_checkout_id AND listings.origin <> 'foreign' AND NOT is_copy)
    ORDER BY recent_rank, checkouts.id";

pub async fn checkouts(db: &impl Sql, job: i64) -> ApiResult<Vec<AssignedCheckout>> {
    let rows = db.rows(COVERED, &[&job]).await?;
    rows.iter()
        .map(|it| Ok(AssignedCheckout { id: it.try_get("id")?, path: it.try_get("path")? }))
        .collect()
}

/// One rule, with all the places where it stands.
struct Group {
    gist: Gist,
    quotes: Vec<Quote>,
    /// None stands for an agent's file for all projects.
    projects: BTreeSet<Option<i64>>,
}

/// In the transaction that ends the job, which holds `Lock::Memory`.
pub async fn propose(db: &Transaction<'_>, job: i64, rules: Vec<FoundRule>) -> ApiResult<Adopted> {
    let mut groups = grouped(db, job, rules).await?;
    groups.sort_by_key(|it| Reverse((it.projects.contains(&None), it.projects.len())));
    let (mut adopted, mut queues) = (Adopted::default(), HashMap::new());
    for Group { mut quotes, mut projects, .. } in groups {
        let Some(text) = quotes.first().map(|it| it.text.clone()) else { continue };
        for &project in &projects {
            if let Entry::Vacant(new) = queues.entry(project) {
                let family =
                    if let Some(id) = project { Some(Family::of(db, id).await?) } else { None };
                let room = notes::queue_room(db, family.as_ref()).await?.min(MOST_OF_A_PROJECT);
                new.insert((Held::load(db, family.as_ref()).await?, room));
            }
        }
        projects.retain(|project| !queues[project].0.repeats(&text, None, &[]));
        adopted.found += 1;
        adopted.repeats += u32::from(projects.is_empty());
        let Some(&home) = projects.first() else { continue };
        let Some((_, room)) = queues.get_mut(&home) else { continue };
        if *room == 0 || adopted.proposed == MOST_AT_ONCE {
            adopted.left += 1;
            continue;
        }
        match notes::propose_found(db, (home, home.is_none() || projects.len() > 1), &text, None)
            .await
        {
            Err(ApiError(refusal)) if refusal.code == RefusalCode::InvalidInput => {
                adopted.found -= 1
            }
            id => {
                quotes.truncate(MOST_PLACES);
                let (method, relation) = (FindingMethod::File, Relation::Add);
                let provenance = Provenance { method, model: None, relation, target: None, quotes };
                proposals::record(db, &id?, &provenance).await?;
                (*room, adopted.proposed) = (*room - 1, adopted.proposed + 1);
            }
        }
    }
    Ok(adopted)
}

async fn grouped(db: &impl Sql, job: i64, rules: Vec<FoundRule>) -> ApiResult<Vec<Group>> {
    let mut homes = HashMap::<i64, (i64, String)>::new();
    for row in db.rows(COVERED, &[&job]).await? {
        homes.insert(row.try_get("id")?, (row.try_get("project_id")?, row.try_get("slug")?));
    }
    let mut groups = Vec::<Group>::new();
    for FoundRule { text, checkout, file, line } in rules.into_iter().take(MAX_FOUND_RULES) {
        let (project, place) = match checkout.map(|id| homes.get(&id)) {
            None => (None, format!("{file}:{line}")),
            Some(Some((id, slug))) => (Some(*id), format!("{slug}, {file}:{line}")),
            Some(None) => continue,
        };
        let (gist, quote) = (Gist::of(&text), Quote { text, source: None, place, at: None });
        match groups.iter_mut().find(|group| group.gist.repeats(&gist)) {
            Some(group) => {
                group.projects.insert(project);
                group.quotes.push(quote);
            }
            None => groups.push(Group { gist, quotes: vec![quote], projects: [project].into() }),
        }
    }
    Ok(groups)
}
