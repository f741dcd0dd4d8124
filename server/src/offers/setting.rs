//! Where an agent works, and which units' predicates and checks rule them out there.

use hangar_api::predicates::Operation;
use hangar_memory::predicate::{self, Situation};
use hangar_memory::settle::settle;
use hangar_memory::unit::Unit;

use crate::authorship::Family;
use crate::checks;
use crate::database::sql::Sql;
use crate::http::error::ApiResult;

/// What is not known stays none, and makes a condition unknown.
#[derive(Clone, Copy, Default)]
pub struct Setting<'a> {
    /// Only if the agent is in this very checkout.
    pub checkout: Option<i64>,
    pub machine: Option<&'a str>,
    pub operation: Option<Operation>,
}

impl Setting<'_> {
    /// The units that stay, and the ids of the others.
    pub async fn settle(
        &self,
        db: &impl Sql,
        family: &Family,
        (files, task): (&[String], &str),
        units: Vec<Unit>,
    ) -> ApiResult<(Vec<Unit>, Vec<String>)> {
        let checked = units.iter().filter(|unit| unit.has_checks).map(|unit| &*unit.reference.id);
        let known = checks::known(db, checked.collect(), self.checkout).await?;
        let mut situation = Situation {
            files: files.to_vec(),
            operation: self.operation,
            machine: self.machine.map(str::to_owned),
            task_kinds: predicate::task_kinds(task),
            ..Situation::default()
        };
        let select = "
            SELECT array(SELECT slug FROM projects WHERE id = ANY ($1)),
                   (SELECT os FROM machines WHERE name = $2 AND os <> 'other')";
        if units.iter().any(|unit| !unit.predicates.is_empty())
            && let Some(row) = db.row(select, &[&family.ids, &self.machine]).await?
        {
            (situation.slugs, situation.system) = (row.try_get(0)?, row.try_get(1)?);
        }
        let (mut kept, mut ruled_out) = (Vec::new(), Vec::new());
        for unit in units {
            let id = unit.reference.id.clone();
            match settle(unit, &situation, known.get(&id).map_or(&[], Vec::as_slice)) {
                Some(unit) => kept.push(unit),
                None => ruled_out.push(id),
            }
        }
        Ok((kept, ruled_out))
    }
}
