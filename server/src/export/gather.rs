//! Gathers an export. What the audit log does not vouch for is never exported as in force.

use axum::Json;
use axum::extract::State;
use axum::http::{HeaderName, header};
use hangar_api::checks::{Check, Expectation};
use hangar_api::commitments::CommitmentState;
use hangar_api::decisions::DecisionState;
use hangar_api::export::{
    EXPORT_FORMAT, ExportQuery, ExportedCheck, ExportedCommitment, ExportedCriterion,
    ExportedDecision, ExportedNote, MemoryExport,
};
use hangar_api::notes::{Authority, NoteState, ProjectName};
use jiff::Timestamp;
use tokio_postgres::IsolationLevel;

use super::work;
use crate::access::Operator;
use crate::authorship::{self, Family};
use crate::database::sql::{Conditions, Sql};
use crate::http::error::ApiResult;
use crate::http::input::Query;
use crate::{Server, checks, commitments, criteria, decisions, forgetting, notes};

/// Export a project's memory
#[utoipa::path(get, path = "/api/memory/export", tag = "memory", security(("token" = ["operator"])),
    params(ExportQuery), responses((status = OK, body = MemoryExport)))]
pub async fn export_memory(
    _: Operator,
    State(server): State<Server>,
    Query(query): Query<ExportQuery>,
) -> ApiResult<([(HeaderName, String); 1], Json<MemoryExport>)> {
    let mut connection = server.database.connection().await?;
    forgetting::standing(&server, &mut connection).await?.require_clear()?;
    let db = connection
        .build_transaction()
        .isolation_level(IsolationLevel::RepeatableRead)
        .start()
        .await?;
    let export = gather(&db, Family::named(&db, query.project.as_deref()).await?.as_ref()).await?;
    let slug = export.project.as_ref().map_or("all-projects", |project| &project.slug);
    let word: String = slug.chars().filter(|c| c.is_ascii_alphanumeric() || *c == '-').collect();
    let attachment = format!("attachment; filename=\"hangar-memory-{word}.json\"");
    Ok(([(header::CONTENT_DISPOSITION, attachment)], Json(export)))
}

/// A proposal for all projects is still its own project's.
fn belonging(family: Option<&Family>, table: &str) -> Conditions {
    let mut conditions = family.map(|it| Family::conditions(Some(it), table)).unwrap_or_default();
    conditions.add(format!("(everywhere AND {table}.state <> 'proposed') = {}", family.is_none()));
    conditions.add(format!("{table}.state NOT IN ('withdrawn', 'purged')"));
    conditions
}

fn owners_checks(checks: &[Check], unit: &str) -> Vec<ExportedCheck> {
    let own = checks
        .iter()
        .filter(|it| it.unit == unit && !it.automatic && it.expect != Expectation::Other);
    own.map(|it| ExportedCheck {
        number: it.number,
        purpose: it.purpose,
        expect: it.expect.clone(),
    })
    .collect()
}

pub async fn gather(db: &impl Sql, family: Option<&Family>) -> ApiResult<MemoryExport> {
    let notes = notes::load(db, &belonging(family, "notes")).await?;
    let mut decisions = decisions::load(db, &belonging(family, "decisions")).await?;
    // An import would make them the owner's.
    decisions.retain(|it| it.decision.authority != Authority::Inference);
    let ids =
        notes.iter().map(|it| &*it.note.id).chain(decisions.iter().map(|it| &*it.decision.id));
    let checks = checks::of_units(db, ids.collect()).await?;
    let notes = notes.into_iter().map(|stored| stored.note).map(|note| ExportedNote {
        checks: owners_checks(&checks, &note.id),
        id: note.id,
        state: if note.unverified { NoteState::Proposed } else { note.state },
        text: note.text,
        place: note.place,
        valid_until: note.valid_until,
        predicates: note.predicates,
    });
    let decisions =
        decisions.into_iter().rev().map(|stored| stored.decision).map(|it| ExportedDecision {
            checks: owners_checks(&checks, &it.id),
            id: it.id,
            state: if it.unverified { DecisionState::Dismissed } else { it.state },
            parts: it.parts,
            valid_until: it.valid_until,
            predicates: it.predicates,
        });
    let mut export = MemoryExport {
        hangar_memory: EXPORT_FORMAT,
        exported_at: Timestamp::now(),
        project: None,
        notes: notes.collect(),
        decisions: decisions.collect(),
        commitments: Vec::new(),
        criteria: signed_criteria(db, family).await?,
        tasks: Vec::new(),
        journal: Vec::new(),
    };
    if let Some(family) = family {
        export.project = project_name(db, family).await?;
        export.commitments = commitments(db, family).await?;
        (export.tasks, export.journal) =
            (work::tasks(db, family).await?, work::entries(db, family).await?);
    }
    Ok(export)
}

async fn project_name(db: &impl Sql, family: &Family) -> ApiResult<Option<ProjectName>> {
    let select = "
        SELECT projects.slug AS home_slug, coalesce(name, projects.slug) AS home_name
        FROM projects LEFT JOIN listings ON project_id = id WHERE id = $1";
    db.row(select, &[&family.id]).await?.as_ref().map(authorship::project_name).transpose()
}

async fn commitments(db: &impl Sql, family: &Family) -> ApiResult<Vec<ExportedCommitment>> {
    let mut conditions = Family::conditions(Some(family), "commitments");
    conditions.add("state NOT IN ('withdrawn', 'purged')");
    let exported =
        commitments::load(db, &conditions).await?.into_iter().map(|it| ExportedCommitment {
            checks: owners_checks(&it.checks, &it.id),
            id: it.id,
            state: if it.unverified { CommitmentState::Cancelled } else { it.state },
            text: it.text,
            conditions: it.conditions,
            task: it.task,
            follows: it.follows,
        });
    Ok(exported.collect())
}

async fn signed_criteria(
    db: &impl Sql,
    family: Option<&Family>,
) -> ApiResult<Vec<ExportedCriterion>> {
    let mut own = criteria::served(db, family).await?;
    own.retain(|it| {
        it.authority != Authority::Inference && it.project.is_some() == family.is_some()
    });
    let checks = checks::of_units(db, own.iter().map(|it| &*it.id).collect()).await?;
    let exported = own.into_iter().map(|it| ExportedCriterion {
        checks: owners_checks(&checks, &it.id),
        id: it.id,
        text: it.text,
        topic: it.topic,
        predicates: it.predicates,
    });
    Ok(exported.collect())
}
