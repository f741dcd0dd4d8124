//! Takes an export in, item by item, under the same rules as if the owner had written each.

use std::collections::{HashMap, HashSet};

use axum::extract::State;
use axum::{Extension, Json};
use deadpool_postgres::Transaction;
use hangar_api::checks::NewCheck;
use hangar_api::commitments::{CommitmentState, NewCommitment};
use hangar_api::contract::UnitKind;
use hangar_api::decisions::DecisionState;
use hangar_api::export::{
    EXPORT_FORMAT, ExportedCheck, ExportedCommitment, ExportedCriterion, ExportedDecision,
    ExportedEntry, ExportedNote, ExportedTask, ImportQuery, ImportReport, MemoryExport,
    RefusedItem,
};
use hangar_api::forgetting::ItemKind;
use hangar_api::notes::NoteState;
use hangar_api::refusal::RefusalCode;
use hangar_memory::marker::sha256;
use serde::Deserialize;
use serde_json::json;

use super::{gather, work};
use crate::access::Approver;
use crate::audit::chain;
use crate::authorship::{self, Family};
use crate::changes::Changed;
use crate::checks::{self, CheckedUnit};
use crate::criteria::Pen;
use crate::database::sql::{Lock, Sql};
use crate::http::error::{ApiError, ApiResult};
use crate::http::input::{JsonText, Query, parse_json};
use crate::{Server, audit, commitments, decisions, forgetting, notes};

/// Import memory
///
/// Its approved notes and active decisions are in force at once. Importing it again adds nothing.
#[utoipa::path(post, path = "/api/memory/import", tag = "memory", security(("token" = ["operator"])),
    params(ImportQuery), request_body = MemoryExport, responses((status = OK, body = ImportReport)))]
pub async fn import_memory(
    Approver(actor): Approver,
    State(server): State<Server>,
    Query(query): Query<ImportQuery>,
    JsonText(body): JsonText,
) -> ApiResult<(Extension<Changed>, Json<ImportReport>)> {
    let export = read(&body)?;
    if export.project.is_some() && query.project.is_none() {
        return Err(ApiError::invalid("project", "the file is one project's")
            .with_hint("Name the project that it is for"));
    }
    let mut connection = server.database.connection().await?;
    forgetting::standing(&server, &mut connection).await?.require_clear()?;
    let mut db = connection.transaction().await?;
    db.lock(Lock::Memory).await?;
    let family = Family::named(&db, query.project.as_deref()).await?;
    let own = items(gather::gather(&db, family.as_ref()).await?);
    let mut importer = Importer {
        actor: &actor,
        family: family.as_ref(),
        substances: own
            .iter()
            .filter(|item| !item.is_past())
            .map(|item| (item.substance(), item.id().to_owned()))
            .collect(),
        own_ids: own.iter().map(|item| item.id().to_owned()).collect(),
        ids: HashMap::new(),
        report: ImportReport::default(),
    };
    for item in items(export) {
        importer.take(&mut db, item).await?;
    }
    let report = importer.report;
    if query.dry_run == Some(true) {
        return Ok((Extension(Changed::Nothing), Json(report)));
    }
    let details = json!({ "fingerprint": chain::digest(&json!(body)) });
    let row = chain::append(&db, &actor, "memory.import", "import", &details).await?;
    db.commit().await?;
    audit::anchor(&server, &mut connection, &row).await;
    Ok((Extension(Changed::Everything), Json(report)))
}

fn read(body: &str) -> ApiResult<MemoryExport> {
    #[derive(Deserialize)]
    #[serde(expecting = "an export of Hangar's memory")]
    struct Versioned {
        hangar_memory: u32,
    }
    let hint = "Give a file that `hangar memory export` wrote. Nothing was imported";
    match parse_json(body, None).map_err(|error| error.with_hint(hint))? {
        Versioned { hangar_memory: EXPORT_FORMAT } => {
            parse_json(body, None).map_err(|error| error.with_hint(hint))
        }
        Versioned { hangar_memory } => Err(ApiError::new(
            RefusalCode::UnsupportedFormat,
            format!("The export has format {hangar_memory}, and this server reads {EXPORT_FORMAT}"),
            "Update Hangar on the server",
        )),
    }
}

enum Item {
    Note(ExportedNote),
    Decision(Box<ExportedDecision>),
    Criterion(ExportedCriterion),
    Task(ExportedTask),
    Commitment(ExportedCommitment),
    Entry(ExportedEntry),
}

/// Tasks come before the commitments that name them.
fn items(
    MemoryExport { notes, decisions, criteria, commitments, tasks, journal, .. }: MemoryExport,
) -> Vec<Item> {
    let decisions = decisions.into_iter().map(|decision| Item::Decision(Box::new(decision)));
    let units =
        notes.into_iter().map(Item::Note).chain(decisions).chain(tasks.into_iter().map(Item::Task));
    units
        .chain(criteria.into_iter().map(Item::Criterion))
        .chain(commitments.into_iter().map(Item::Commitment))
        .chain(journal.into_iter().map(Item::Entry))
        .collect()
}

impl Item {
    fn id(&self) -> &str {
        match self {
            Self::Note(note) => &note.id,
            Self::Decision(decision) => &decision.id,
            Self::Criterion(criterion) => &criterion.id,
            Self::Task(task) => &task.id,
            Self::Commitment(commitment) => &commitment.id,
            Self::Entry(entry) => &entry.id,
        }
    }

    /// With the letter that its ids start with.
    fn kind(&self) -> (ItemKind, char) {
        match self {
            Self::Note(_) => (ItemKind::Note, 'n'),
            Self::Decision(_) => (ItemKind::Decision, 'd'),
            Self::Criterion(_) => (ItemKind::Criterion, 'r'),
            Self::Task(_) => (ItemKind::Task, 't'),
            Self::Commitment(_) => (ItemKind::Commitment, 'c'),
            Self::Entry(_) => (ItemKind::Entry, 'j'),
        }
    }

    fn is_past(&self) -> bool {
        match self {
            Self::Note(note) => !matches!(
                note.state,
                NoteState::Proposed | NoteState::Approved | NoteState::Challenged
            ),
            Self::Decision(decision) => decision.state != DecisionState::Active,
            Self::Commitment(commitment) => commitment.state != CommitmentState::Open,
            Self::Criterion(_) | Self::Task(_) | Self::Entry(_) => false,
        }
    }

    /// The same for two that say the same, whatever their ids.
    fn substance(&self) -> String {
        chain::digest(&match self {
            Self::Note(it) => json!(["note", it.text, it.place, it.predicates]),
            Self::Decision(it) => json!(["decision", it.parts, it.predicates]),
            Self::Criterion(it) => json!(["criterion", it.text]),
            Self::Task(it) => json!(["task", it.title, it.created_at]),
            Self::Commitment(it) => json!(["commitment", it.text, it.conditions]),
            Self::Entry(it) => json!(["entry", it.summary, it.at]),
        })
    }
}

struct Importer<'a> {
    actor: &'a str,
    family: Option<&'a Family>,
    /// The id of what the project has, by its substance.
    substances: HashMap<String, String>,
    own_ids: HashSet<String>,
    /// The id here of each item of the file that is here.
    ids: HashMap<String, String>,
    report: ImportReport,
}

impl Importer<'_> {
    async fn take(&mut self, db: &mut Transaction<'_>, item: Item) -> ApiResult<()> {
        let (given, (kind, letter), substance) =
            (item.id().to_owned(), item.kind(), item.substance());
        // For where its own is taken. It is the same each time, so a purge holds against the file.
        let project = self.family.map_or(0, |family| family.id);
        let substitute = format!("{letter}-{:.10}", sha256(&format!("{project} {given}")));
        let here = [&given, &substitute].into_iter().find_map(|id| self.own_ids.get(id));
        let here = here.or(self.substances.get(&substance)).cloned();
        let is_forgotten = "SELECT EXISTS (SELECT FROM forgotten WHERE id IN ($1, $2))";
        if db.value(is_forgotten, &[&given, &substitute]).await? {
            self.report.forgotten += 1;
        } else if item.is_past() {
            self.report.past += 1;
        } else if let Some(id) = here {
            self.report.present += 1;
            self.ids.insert(given, id);
        } else {
            let id = free_id(db, [&given, &substitute], letter).await?;
            let is_proposal =
                matches!(&item, Item::Note(note) if note.state != NoteState::Approved);
            // Under a savepoint, so that one which is refused costs only itself.
            match self.add(db.transaction().await?, &id, item).await {
                Ok(()) => *self.counter(kind, is_proposal) += 1,
                Err(error)
                    if matches!(
                        error.0.code,
                        RefusalCode::Internal | RefusalCode::DatabaseUnavailable
                    ) =>
                {
                    return Err(error);
                }
                Err(error) => {
                    self.report.refused.push(RefusedItem { kind, id: given, error: error.0.error });
                    return Ok(());
                }
            }
            self.substances.insert(substance, id.clone());
            self.ids.insert(given, id);
        }
        Ok(())
    }

    fn counter(&mut self, kind: ItemKind, is_proposal: bool) -> &mut u32 {
        match kind {
            ItemKind::Note if is_proposal => &mut self.report.proposals,
            ItemKind::Note => &mut self.report.notes,
            ItemKind::Decision => &mut self.report.decisions,
            ItemKind::Commitment => &mut self.report.commitments,
            ItemKind::Task => &mut self.report.tasks,
            ItemKind::Criterion => &mut self.report.criteria,
            _ => &mut self.report.entries,
        }
    }

    async fn add(&self, db: Transaction<'_>, id: &str, item: Item) -> ApiResult<()> {
        let project =
            || self.family.ok_or_else(|| ApiError::invalid("project", "it belongs in a project"));
        match item {
            Item::Note(note) => {
                self.add_checks(&db, id, UnitKind::Note, &note.checks).await?;
                return notes::import(db, self.actor, self.family, id, note).await;
            }
            Item::Decision(decision) => {
                self.add_checks(&db, id, UnitKind::Decision, &decision.checks).await?;
                decisions::import(&db, self.actor, self.family.map(|it| it.id), id, *decision)
                    .await?;
            }
            Item::Commitment(ExportedCommitment {
                text,
                conditions,
                task,
                follows,
                checks,
                ..
            }) => {
                self.add_checks(&db, id, UnitKind::Commitment, &checks).await?;
                let [task, follows] = [task, follows].map(|id| self.ids.get(&id?).cloned());
                let wanted =
                    NewCommitment { text, conditions, task, follows, ..NewCommitment::default() };
                commitments::write(&db, self.actor, project()?, id, wanted).await?;
            }
            Item::Criterion(criterion) => {
                self.add_checks(&db, id, UnitKind::Criterion, &criterion.checks).await?;
                Pen { db: &db, actor: self.actor }
                    .import(self.family.map(|it| it.id), id, criterion)
                    .await?;
            }
            Item::Task(task) => work::import_task(&db, project()?, id, &task).await?,
            Item::Entry(entry) => work::import_entry(&db, project()?, id, &entry).await?,
        }
        Ok(db.commit().await?)
    }

    async fn add_checks(
        &self,
        db: &Transaction<'_>,
        id: &str,
        kind: UnitKind,
        checks: &[ExportedCheck],
    ) -> ApiResult<()> {
        let unit = CheckedUnit::new(id, kind, self.family.map(|family| family.id));
        for ExportedCheck { number, purpose, expect } in checks.iter().cloned() {
            checks::Writer { db, actor: self.actor }
                .add(&unit, Some(number), NewCheck { purpose, expect }, false)
                .await?;
        }
        Ok(())
    }
}

/// The first of `wanted` that is fit and free, or else a new one.
async fn free_id(db: &impl Sql, wanted: [&str; 2], letter: char) -> ApiResult<String> {
    let taken = "SELECT FROM units WHERE id = $1 UNION ALL SELECT FROM tasks WHERE id = $1 UNION ALL SELECT FROM journal WHERE id = $1";
    for id in wanted {
        let random =
            id.strip_prefix(letter).and_then(|it| it.strip_prefix('-')).unwrap_or_default();
        let is_fit = random.len() == 10
            && random.bytes().all(|it| it.is_ascii_lowercase() || it.is_ascii_digit());
        if is_fit && db.rows(taken, &[&id]).await?.is_empty() {
            return Ok(id.to_owned());
        }
    }
    authorship::new_id(letter)
}
