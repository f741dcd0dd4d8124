//! Applies one deletion to every store. It names items by id, so it means the same in any backup.

use deadpool_postgres::{Object, Transaction};
use hangar_api::forgetting::{Deletion, DeletionAction};
use serde_json::json;
use tokio_postgres::types::Json;

use super::journal::Entry;
use super::scope;
use crate::audit::chain;
use crate::catalog::{listing, stored};
use crate::database::sql::{Param, Sql};
use crate::http::error::ApiResult;
use crate::offers::generation;
use crate::{criteria, studies};

/// For both actions. `$1` is the ids and `$2` the actor. What was purged stays so.
const END_ELIGIBILITY: &[&str] = &[
    "WITH changed AS (
         UPDATE notes SET state = CASE WHEN is_purged THEN 'purged' ELSE 'withdrawn' END, decided_by = $2, changed_at = now(),
                revision = (SELECT coalesce(max(revision), 0) + 1 FROM note_revisions WHERE note_id = notes.id)
         FROM forgotten WHERE forgotten.id = notes.id AND notes.id = ANY ($1) RETURNING notes.*)
     INSERT INTO note_revisions
     SELECT id, revision, state, everywhere, place, valid_until, authority, decided_by, successor, NULL, now(), predicates FROM changed",
    "WITH changed AS (
         UPDATE decisions SET state = CASE WHEN is_purged THEN 'purged' ELSE 'withdrawn' END, decided_by = $2, changed_at = now(),
                revision = (SELECT coalesce(max(revision), 0) + 1 FROM decision_revisions WHERE decision_id = decisions.id)
         FROM forgotten WHERE forgotten.id = decisions.id AND decisions.id = ANY ($1) RETURNING decisions.*)
     INSERT INTO decision_revisions SELECT id, revision, state, decided_by FROM changed",
    "UPDATE commitments SET state = CASE WHEN is_purged THEN 'purged' ELSE 'withdrawn' END, decided_by = $2,
            changed_at = now(), revision = revision + 1
     FROM forgotten WHERE forgotten.id = commitments.id AND commitments.id = ANY ($1)",
    "WITH changed AS (
         UPDATE criteria SET state = CASE WHEN is_purged THEN 'purged' ELSE 'withdrawn' END, is_served = false, decided_by = $2, changed_at = now(),
                revision = (SELECT coalesce(max(revision), 0) + 1 FROM criterion_revisions WHERE criterion_id = criteria.id)
         FROM forgotten WHERE forgotten.id = criteria.id AND criteria.id = ANY ($1) RETURNING criteria.*)
     INSERT INTO criterion_revisions SELECT id, revision, state, false, topic, predicates, decided_by FROM changed",
    "UPDATE taste_observations SET is_withdrawn = true WHERE id = ANY ($1) OR source = ANY ($1)",
    "UPDATE questions SET is_withdrawn = true WHERE id = ANY ($1)",
    "UPDATE critiques SET is_withdrawn = true WHERE id = ANY ($1)",
    "DELETE FROM awaited_grounds WHERE note_id = ANY ($1)",
    "WITH gone AS (DELETE FROM journal WHERE id = ANY ($1) RETURNING *),
     counted AS (UPDATE journal_sessions SET entries = entries - lost
                 FROM (SELECT session_id, count(*) AS lost FROM gone GROUP BY 1) AS each WHERE id = session_id)
     UPDATE forgotten SET (kind, project_id, kept) = ('entry', gone.project_id, to_jsonb(gone) - 'words')
     FROM gone WHERE gone.id = forgotten.id",
    "WITH gone AS (DELETE FROM tasks WHERE id = ANY ($1) RETURNING *)
     UPDATE forgotten SET (kind, project_id, kept) = ('task', gone.project_id, to_jsonb(gone)) FROM gone WHERE gone.id = forgotten.id",
    "WITH gone AS (
         DELETE FROM facts USING captured_sessions AS own WHERE own.serial = facts.session AND own.id = ANY ($1)
         RETURNING own.id, own.project_id, to_jsonb(facts) AS fact)
     UPDATE forgotten SET (kind, project_id, kept) = ('session', each.project_id, facts)
     FROM (SELECT id, project_id, jsonb_agg(fact) AS facts FROM gone GROUP BY 1, 2) AS each
     WHERE each.id = forgotten.id AND NOT is_purged",
    "DELETE FROM turns USING captured_sessions AS own WHERE own.serial = turns.session AND own.id = ANY ($1)",
    "DELETE FROM commit_claims USING captured_sessions AS own WHERE own.serial = commit_claims.session AND own.id = ANY ($1)",
];

/// For a purge, after the above. Bodies go first, while the notes still say where they held.
const BLANK: &[&str] = &[
    // An offer also names the paths of the notes that it does not hold.
    "WITH places AS (SELECT DISTINCT place FROM note_revisions WHERE note_id = ANY ($1) AND place IS NOT NULL),
     copies AS (
         SELECT body_hash AS hash FROM offers WHERE serial IN (SELECT offer FROM offer_units WHERE unit_id = ANY ($1))
         UNION SELECT hash FROM places JOIN offer_bodies
               ON strpos(substring(body FROM '\nMore notes apply to: [^\n]*'), place) > 0),
     unlinked AS (UPDATE offers SET body_hash = NULL WHERE body_hash IN (TABLE copies))
     DELETE FROM offer_bodies WHERE hash IN (TABLE copies)",
    "UPDATE notes SET (text, place, predicates) = ('', NULL, NULL) WHERE id = ANY ($1)",
    "UPDATE note_revisions SET (place, predicates) = (NULL, NULL) WHERE note_id = ANY ($1)",
    "UPDATE decisions SET (parts, words, predicates) = ('{}', '', NULL) WHERE id = ANY ($1)",
    "UPDATE commitments SET (text, conditions) = ('', NULL) WHERE id = ANY ($1)",
    "UPDATE criteria SET (text, predicates) = ('', NULL) WHERE id = ANY ($1)",
    "UPDATE criterion_revisions SET predicates = NULL WHERE criterion_id = ANY ($1)",
    "DELETE FROM taste_observations WHERE id = ANY ($1) OR source = ANY ($1)",
    "DELETE FROM questions WHERE id = ANY ($1)",
    "UPDATE questions SET draft = NULL WHERE citations && $1",
    // Its hash stays, or the file would be judged again.
    "UPDATE critiques SET (name, image, findings) = ('', NULL, '[]') WHERE id = ANY ($1)",
    "UPDATE critiques SET findings = (
         SELECT coalesce(jsonb_agg(flaw), '[]') FROM jsonb_array_elements(findings) AS flaw WHERE flaw->>'criterion' <> ALL ($1))
     WHERE citations && $1",
    "DELETE FROM quotes WHERE unit_id = ANY ($1) OR source = ANY ($1)",
    "DELETE FROM checks WHERE unit_id = ANY ($1)",
    "DELETE FROM observations WHERE unit_id = ANY ($1)",
    "UPDATE forgotten SET kept = NULL WHERE id = ANY ($1)",
    "UPDATE contexts SET session = 'purged:' || contexts.id FROM captured_sessions AS own
     WHERE own.id = ANY ($1) AND (own.machine_id, own.agent, own.session, own.project_id)
         = (contexts.machine_id, contexts.agent, contexts.session, contexts.project_id)",
    "UPDATE captured_sessions SET session = 'purged:' || md5(session) WHERE id = ANY ($1) AND session NOT LIKE 'purged:%'",
];

/// Returns its receipt, and the projects whose commits lost a credit. The caller holds `Lock::Memory`.
pub async fn erase(
    db: &Transaction<'_>,
    entry: &Entry,
    actor: &str,
    replayed: bool,
) -> ApiResult<(Deletion, Vec<i64>)> {
    let Entry { id, action, target, items, at } = entry;
    let (is_purge, counts) = (*action == DeletionAction::Purge, scope::counts(db, items).await?);

    // Each gets a last audit row, or its approval would hold again once SQL set its state back.
    let in_force = "SELECT id, kind FROM units WHERE id = ANY ($1) AND state IN ('approved', 'active', 'open', 'signed', 'inferred') ORDER BY id";
    for unit in db.rows(in_force, &[items]).await? {
        let operation = format!("{}.{action}", unit.try_get::<_, &str>("kind")?);
        chain::append(db, actor, &operation, unit.try_get("id")?, &json!({ "deletion": id }))
            .await?;
    }
    let mark = "
        INSERT INTO forgotten (id, is_purged) SELECT DISTINCT unnest($1), $2
        ON CONFLICT (id) DO UPDATE SET is_purged = forgotten.is_purged OR $2";
    db.run(mark, &[items, &is_purge]).await?;
    for statement in END_ELIGIBILITY.iter().chain(if is_purge { BLANK } else { &[] }) {
        db.run(statement, &[items, &actor]).await?;
    }
    studies::void_lapsed(db).await?;
    studies::void_syntheses(db, false).await?;
    criteria::settle(db).await?;
    let uncredit = "
        WITH gone AS (
            DELETE FROM credited_commits USING captured_sessions AS own
            WHERE own.serial = credited_commits.session AND own.id = ANY ($1) RETURNING checkout_id)
        SELECT array(SELECT DISTINCT project_id FROM checkouts WHERE id IN (TABLE gone))";
    let projects = db.value(uncredit, &[items]).await?;

    let receipt = "
        WITH counted AS (UPDATE deletion_journal SET generation = generation + 1)
        INSERT INTO deletions (id, action, target, counts, item_ids, actor, is_replayed, at) VALUES ($1, $2, $3, $4, $5, $6, $7, $8)";
    let params: &[&dyn Param] =
        &[id, &action.to_string(), &Json(target), &Json(counts), items, &actor, &replayed, at];
    db.run(receipt, params).await?;
    generation::advance(db, None).await?;
    let details = json!({ "items": items.len(), "replayed": replayed });
    chain::append(db, actor, &format!("memory.{action}"), id, &details).await?;
    let (id, target, actor) = (id.clone(), target.clone(), actor.to_owned());
    Ok((Deletion { id, action: *action, target, counts, actor, at: *at, replayed }, projects))
}

/// Apart from the deletion, since a project's lock comes before `Lock::Memory`.
pub async fn refresh_listings(connection: &mut Object, projects: Vec<i64>) -> ApiResult<()> {
    for project_id in projects {
        let db = connection.transaction().await?;
        stored::lock(&db, project_id).await?;
        listing::refresh(&db, project_id).await?;
        db.commit().await?;
    }
    Ok(())
}
