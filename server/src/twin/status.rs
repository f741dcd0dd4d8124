//! How far the Twin has come, the one thing to do next, and its settings.

use std::collections::{BTreeMap, BTreeSet};

use axum::Json;
use axum::extract::State;
use hangar_api::consent::Grant;
use hangar_api::spend::CallFamily;
use hangar_api::studies::StudyPurpose;
use hangar_api::taste::TASTE_CHARS;
use hangar_api::twin::{AskFigures, TasteFile, Twin, TwinAction, TwinBlock, TwinChange};
use serde_json::json;
use tokio_postgres::Row;

use super::outbox::Sent;
use crate::access::{Approver, Reader};
use crate::audit::chain;
use crate::authorship::{self, PROJECT_COLUMNS};
use crate::capture::Consents;
use crate::catalog::slugs;
use crate::database::sql::{Columns, Lock, Sql};
use crate::http::error::ApiResult;
use crate::http::input::Body;
use crate::offers::generation;
use crate::spend::{Allowance, Settings};
use crate::{Server, audit, criteria, machines, studies};

const COUNTS: &str = "
    SELECT turns.*, asked.*, (SELECT count(*) FROM taste_observations WHERE NOT is_withdrawn) AS observations,
           (SELECT count(*) FROM listings) AS projects,
           EXISTS (SELECT FROM jobs JOIN studies ON job_id = id WHERE finished_at IS NULL AND not_before <= now() AND purpose IN ('observe', 'synthesise')) AS is_busy
    FROM (SELECT count(*) AS turns, count(*) FILTER (WHERE NOT is_taken) AS unread FROM turns WHERE purpose = 'twin') AS turns,
         (SELECT count(*) FILTER (WHERE state = 'waiting') AS waiting, count(*) FILTER (WHERE state = 'drafted') AS drafted,
                 count(*) FILTER (WHERE state = 'abstained') AS abstained, count(is_agreed) AS graded,
                 count(*) FILTER (WHERE is_agreed) AS agreed, count(draft) FILTER (WHERE is_agreed IS NULL) AS ungraded
          FROM questions WHERE agent_id IS NOT NULL AND NOT is_withdrawn) AS asked";

fn count(items: usize) -> u32 {
    items.try_into().unwrap_or(u32::MAX)
}

/// Read how the Twin stands
#[utoipa::path(get, path = "/api/twin", tag = "twin", security(("token" = ["operator", "viewer"])),
    responses((status = OK, body = Twin)))]
pub async fn get_twin(_: Reader, State(server): State<Server>) -> ApiResult<Json<Twin>> {
    read(&server.database.connection().await?).await.map(Json)
}

async fn read(db: &impl Sql) -> ApiResult<Twin> {
    let counts = db.one(COUNTS, &[]).await?;
    let (consents, served) = (Consents::load(db).await?, criteria::all_served(db).await?);
    let is_granted = |agent: &_| {
        consents.everywhere(*agent).periods.twin.is_some()
            || !consents.granted_projects(*agent, Grant::Twin).is_empty()
    };
    let scopes = BTreeSet::from_iter(
        served.iter().map(|it| it.project.as_ref().map(|project| &project.slug)),
    );
    let digests = format!(
        "SELECT {PROJECT_COLUMNS} FROM taste_digests JOIN listings USING (project_id) JOIN projects AS home ON home.id = project_id
         WHERE is_on ORDER BY name_key"
    );
    let stalled =
        format!("SELECT coalesce(sum(records), 0) FROM {} WHERE purpose = $1", studies::stalled());
    let stalled = async |purpose: StudyPurpose| {
        db.value::<i64>(&stalled, &[&purpose.to_string()])
            .await
            .map(|it| it.try_into().unwrap_or(0))
    };
    let (to_observe, to_sum_up): (u32, u32) =
        (stalled(StudyPurpose::Observe).await?, stalled(StudyPurpose::Synthesise).await?);
    let mut twin = Twin {
        next: TwinAction::Rest,
        blocked_by: None,
        agents: consents.sources.keys().copied().filter(is_granted).collect(),
        turns: counts.count("turns")?,
        unread_turns: counts.count("unread")?.saturating_add(to_observe),
        observations: counts.count("observations")?,
        new_observations: count(
            criteria::usable_observations(db).await?.iter().filter(|it| it.is_new).count(),
        )
        .saturating_add(to_sum_up),
        waiting: criteria::waiting(db).await?.try_into().unwrap_or(u32::MAX),
        served: count(served.len()),
        projects_reached: if scopes.contains(&None) {
            counts.count("projects")?
        } else {
            count(scopes.len())
        },
        characters: criteria::characters(db).await?,
        most_characters: TASTE_CHARS,
        auto_publish: criteria::has_permission(db).await?,
        files: files(db, &served.iter().map(|it| &it.id).collect()).await?,
        digests: db
            .rows(&digests, &[])
            .await?
            .iter()
            .map(authorship::project_name)
            .collect::<ApiResult<_>>()?,
        ask: figures(&counts)?,
    };
    let actions = [
        (twin.files.iter().any(|it| it.writable && it.problem.is_some()), TwinAction::MendFile),
        (twin.waiting > 0, TwinAction::Review),
        (counts.try_get("is_busy")?, TwinAction::Wait),
        (twin.unread_turns > 0, TwinAction::Observe),
        (twin.new_observations > 0, TwinAction::Synthesise),
        (counts.count("ungraded")? > 0, TwinAction::Grade),
        (twin.agents.is_empty(), TwinAction::Allow),
        (twin.observations == 0, TwinAction::Talk),
    ];
    twin.next = actions.into_iter().find(|it| it.0).map_or(TwinAction::Rest, |it| it.1);
    if matches!(twin.next, TwinAction::Observe | TwinAction::Synthesise | TwinAction::Wait) {
        let allowance =
            Allowance::of(db, &Settings::load(db).await?, CallFamily::Read, None).await?;
        let has_model = studies::any_reader(db, StudyPurpose::Observe).await?.is_some();
        twin.blocked_by = if has_model {
            (allowance.left == 0).then_some(TwinBlock::CapReached)
        } else {
            Some(TwinBlock::NoModel)
        };
    }
    Ok(twin)
}

fn figures(counts: &Row) -> ApiResult<AskFigures> {
    let [waiting, drafted, abstained, graded, agreed] =
        ["waiting", "drafted", "abstained", "graded", "agreed"].map(|column| counts.count(column));
    let (drafted, abstained, graded, agreed) = (drafted?, abstained?, graded?, agreed?);
    let share = |part: u32, whole: u32| (whole > 0).then(|| f64::from(part) / f64::from(whole));
    let (coverage, fidelity) =
        (share(drafted, drafted.saturating_add(abstained)), share(agreed, graded));
    Ok(AskFigures { waiting: waiting?, drafted, abstained, graded, agreed, coverage, fidelity })
}

async fn files(db: &impl Sql, served: &BTreeSet<&String>) -> ApiResult<Vec<TasteFile>> {
    let select = "
        SELECT name, coalesce(is_personal, false) AS is_personal, 'write' = ANY (classes) AS is_writable, taste_files.*
        FROM machines JOIN workers ON workers.machine_id = id LEFT JOIN taste_files ON taste_files.machine_id = id
        WHERE retired_at IS NULL ORDER BY name";
    let file = |row: &Row| {
        let (lines, problem): (Option<BTreeMap<String, Sent>>, Option<String>) =
            (row.optional_json("lines")?, row.try_get("problem")?);
        let holds_all = lines.is_some_and(|it| {
            it.keys().eq(served.iter().copied()) && it.values().all(|it| it.is_read_back)
        });
        Ok(TasteFile {
            machine: row.try_get("name")?,
            personal: row.try_get("is_personal")?,
            writable: row.try_get("is_writable")?,
            path: row.try_get("path")?,
            current: holds_all && problem.is_none(),
            problem,
            synced_at: row.try_get("synced_at")?,
        })
    };
    db.rows(select, &[]).await?.iter().map(file).collect()
}

/// Change the standing permission, a project's digest, or which machines are personal
///
/// Without the permission, what was served unsigned no longer is.
#[utoipa::path(patch, path = "/api/twin", tag = "twin", security(("token" = ["operator"])),
    request_body = TwinChange, responses((status = OK, body = Twin)))]
pub async fn change_twin(
    Approver(actor): Approver,
    State(server): State<Server>,
    Body(change): Body<TwinChange>,
) -> ApiResult<Json<Twin>> {
    let mut connection = server.database.connection().await?;
    let db = connection.transaction().await?;
    db.lock(Lock::Memory).await?;
    for (name, is_personal) in &change.personal {
        let id = machines::find(&db, name).await?;
        db.run("UPDATE machines SET is_personal = $2 WHERE id = $1", &[&id, is_personal]).await?;
        chain::append(
            &db,
            &actor,
            "twin.personal",
            &format!("machine {name}"),
            &json!({ "personal": is_personal }),
        )
        .await?;
    }
    for (slug, is_on) in &change.digests {
        let id = slugs::follow(&db, slug).await?;
        db.run("INSERT INTO taste_digests VALUES ($1, $2) ON CONFLICT (project_id) DO UPDATE SET is_on = $2", &[&id, is_on]).await?;
        generation::advance(&db, Some(id)).await?;
        chain::append(
            &db,
            &actor,
            "twin.digest",
            &format!("project {slug}"),
            &json!({ "on": is_on }),
        )
        .await?;
    }
    if let Some(is_on) = change.auto_publish {
        criteria::set_permission(&db, &actor, is_on).await?;
    }
    db.commit().await?;
    audit::anchor_last(&server, &mut connection).await;
    read(&connection).await.map(Json)
}
