//! Each machine's TASTE.md. Every write is an edition, and counts as made once it has been read back.

use std::collections::{BTreeMap, BTreeSet};

use axum::extract::State;
use axum::{Extension, Json};
use hangar_api::criteria::{Criterion, CriterionState};
use hangar_api::refusal::RefusalCode;
use hangar_api::taste::{Digest, MAX_TASTE_LINES, Replaced, TasteLine, TasteOrders, TasteReport};
use hangar_catalog::text::{one_line, shorten};
use jiff::Timestamp;
use serde::{Deserialize, Serialize};
use tokio_postgres::types::Json as Jsonb;

use super::edits::{Editor, Fate, Reading};
use crate::access::OwnMachine;
use crate::authorship::Family;
use crate::changes::Changed;
use crate::criteria::{self, Pen};
use crate::database::sql::{Columns, Lock, Sql};
use crate::http::error::{ApiError, ApiResult};
use crate::http::input::Body;
use crate::{Server, audit, forgetting};

const PROBLEM_CHARS: usize = 500;

/// A criterion's line in one machine's file.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct Sent {
    /// The one that brought it. A file of an earlier edition never had it, and so has not lost it.
    pub edition: i64,
    pub topic: String,
    pub is_read_back: bool,
}

#[derive(Default, Clone, PartialEq)]
pub struct Outbox {
    pub hash: Option<String>,
    pub lines: BTreeMap<String, Sent>,
    edition: i64,
    problem: Option<String>,
}

impl Outbox {
    async fn load(db: &impl Sql, machine_id: i64) -> ApiResult<Option<Self>> {
        let Some(row) =
            db.row("SELECT * FROM taste_files WHERE machine_id = $1", &[&machine_id]).await?
        else {
            return Ok(None);
        };
        let (hash, edition, problem) =
            (row.try_get("hash")?, row.try_get("edition")?, row.try_get("problem")?);
        Ok(Some(Self { hash, lines: row.json("lines")?, edition, problem }))
    }

    async fn save(&self, db: &impl Sql, machine_id: i64, path: &str) -> ApiResult<()> {
        let save = "
            INSERT INTO taste_files VALUES ($1, left($2, 1000), $3, $4, $5, $6, now()) ON CONFLICT (machine_id) DO UPDATE
            SET (path, hash, edition, lines, problem, synced_at) = (excluded.path, $3, $4, $5, $6, now())";
        db.run(
            save,
            &[&machine_id, &path, &self.hash, &self.edition, &Jsonb(&self.lines), &self.problem],
        )
        .await?;
        Ok(())
    }

    /// What makes the file hold just `served`, given what became of each of its lines.
    fn orders(
        &mut self,
        report: &TasteReport,
        fates: Vec<Fate>,
        served: &[Criterion],
    ) -> TasteOrders {
        let edition = Timestamp::now().as_millisecond().max(self.edition.saturating_add(1));
        let mut orders = TasteOrders { edition, ..TasteOrders::default() };
        let (before, mut present) = (std::mem::take(&mut self.lines), BTreeSet::new());
        for ((index, line), fate) in (0..).zip(&report.lines).zip(fates) {
            let criterion = match &fate {
                Fate::Is(id) | Fate::Stays(Some(id)) => served.iter().find(|it| it.id == *id),
                Fate::Stays(None) | Fate::Goes => None,
            };
            let stays = matches!(fate, Fate::Stays(_));
            let is_in_place = |it: &&Criterion| {
                stays || line.topic.as_ref().is_none_or(|topic| *topic == it.topic)
            };
            match criterion.filter(is_in_place).filter(|it| present.insert(it.id.clone())) {
                Some(it) => {
                    let own = report.edition.unwrap_or(0);
                    let edition = before.get(&it.id).map_or(own, |sent| sent.edition.min(own));
                    self.lines.insert(
                        it.id.clone(),
                        Sent { edition, topic: it.topic.clone(), is_read_back: true },
                    );
                    let is_marked = stays || line.id.as_ref() == Some(&it.id);
                    orders
                        .replaced
                        .extend((!is_marked).then(|| Replaced { index, by: Some(line_of(it)) }));
                }
                None if stays => {}
                None => orders.replaced.push(Replaced { index, by: None }),
            }
        }
        for it in served.iter().filter(|it| !present.contains(&it.id)) {
            self.lines.insert(
                it.id.clone(),
                Sent { edition, topic: it.topic.clone(), is_read_back: false },
            );
            orders.added.push(line_of(it));
        }
        if !orders.added.is_empty() || !orders.replaced.is_empty() {
            self.edition = edition;
        }
        orders
    }
}

fn line_of(Criterion { id, text, topic, project, .. }: &Criterion) -> TasteLine {
    let project = project.as_ref().map(|it| it.slug.clone());
    TasteLine { topic: Some(topic.clone()), project, text: text.clone(), id: Some(id.clone()) }
}

/// Report what TASTE.md holds, and learn how to change it
///
/// On a personal machine, its edits are the owner's word. Reporting it again changes nothing.
#[utoipa::path(post, path = "/api/worker/taste", tag = "worker", security(("token" = ["machine"])),
    request_body = TasteReport, responses((status = OK, body = TasteOrders)))]
pub async fn report_taste(
    machine: OwnMachine,
    State(server): State<Server>,
    Body(mut report): Body<TasteReport>,
) -> ApiResult<(Extension<Changed>, Json<TasteOrders>)> {
    if report.lines.len() > MAX_TASTE_LINES || report.hash.as_ref().is_some_and(|it| it.len() > 64)
    {
        return Err(ApiError::invalid(
            "lines",
            format!("it takes a SHA-256, and at most {MAX_TASTE_LINES} lines"),
        ));
    }
    report
        .lines
        .iter_mut()
        .for_each(|it| it.topic = it.topic.as_deref().and_then(hangar_memory::taste::topic_of));
    let mut connection = server.database.connection().await?;
    forgetting::standing(&server, &mut connection).await?.require_clear()?;
    let mut db = connection.transaction().await?;
    db.lock(Lock::Memory).await?;
    let before = Outbox::load(&db, machine.id).await?;
    let (mut outbox, mut orders, mut has_acted) =
        (before.clone().unwrap_or_default(), TasteOrders::default(), false);
    let mut problem = report.fault.take();
    if problem.is_none() {
        let is_personal = "SELECT coalesce(is_personal, false) FROM machines WHERE id = $1";
        let (is_personal, actor) = (
            db.value(is_personal, &[&machine.id]).await?,
            &format!("TASTE.md on {}", machine.name),
        );
        // Under a savepoint, since an edit that does not fit is refused whole.
        let attempt = db.transaction().await?;
        let editor = Editor {
            pen: Pen { db: &attempt, actor },
            machine: &machine.name,
            is_personal,
            outbox: &outbox,
        };
        match editor.take(&report).await {
            Ok(reading) => {
                attempt.commit().await?;
                let Reading { fates, .. } = reading;
                (has_acted, problem, outbox.hash) =
                    (reading.has_acted, reading.problem, report.hash.clone());
                orders = outbox.orders(&report, fates, &criteria::all_served(&db).await?);
            }
            Err(ApiError(refusal)) if refusal.code == RefusalCode::TasteFull => {
                attempt.rollback().await?;
                problem = Some(format!("{}. {}", refusal.error, refusal.hint));
                orders = removals(&db, &report).await?;
            }
            Err(error) => return Err(error),
        }
    }
    outbox.problem = problem.map(|it| shorten(&one_line(&it), PROBLEM_CHARS));
    outbox.save(&db, machine.id, &report.path).await?;
    (orders.problem, orders.digests) = (outbox.problem.clone(), digests(&db, machine.id).await?);
    db.commit().await?;
    let mut changed = if before == Some(outbox) { Changed::Nothing } else { Changed::Machines };
    if has_acted {
        audit::anchor_last(&server, &mut connection).await;
        changed = Changed::Everything;
    }
    Ok((Extension(changed), Json(orders)))
}

/// What was withdrawn or purged leaves even a file whose edit is refused. Its edition stays.
async fn removals(db: &impl Sql, report: &TasteReport) -> ApiResult<TasteOrders> {
    let gone = super::edits::forgotten(db, report).await?;
    let lines = (0..)
        .zip(&report.lines)
        .filter(|(_, line)| line.id.as_ref().is_some_and(|id| gone.contains(id)));
    let replaced = lines.map(|(index, _)| Replaced { index, by: None }).collect();
    Ok(TasteOrders { edition: report.edition.unwrap_or(0), replaced, ..TasteOrders::default() })
}

/// Only the signed, and none with conditions or checks, which a block could not evaluate.
/// A digest that was left behind by an exclusion or a merge is emptied, or no purge would reach it.
async fn digests(db: &impl Sql, machine_id: i64) -> ApiResult<Vec<Digest>> {
    let select = "
        SELECT path, checkouts.project_id, bool_or(is_on AND digest.project_id = projects.id AND excluded_at IS NULL) AS is_on
        FROM checkouts JOIN projects ON projects.id = checkouts.project_id
        JOIN taste_digests AS digest ON digest.project_id IN (checkouts.project_id, former_project_id)
        WHERE machine_id = $1 AND missing_since IS NULL AND displacement = 0 GROUP BY 1, 2 ORDER BY path";
    let mut digests = Vec::new();
    for row in db.rows(select, &[&machine_id]).await? {
        let mut served = match row.try_get("is_on")? {
            true => {
                criteria::served(db, Some(&Family::of(db, row.try_get("project_id")?).await?))
                    .await?
            }
            false => Vec::new(),
        };
        served.retain(|it| {
            it.state == CriterionState::Signed && it.predicates.is_empty() && it.checks == 0
        });
        served.sort_by(|a, b| (&a.topic, &a.text).cmp(&(&b.topic, &b.text)));
        digests.push(Digest {
            path: row.try_get("path")?,
            lines: served.into_iter().map(|it| it.text).collect(),
        });
    }
    Ok(digests)
}
