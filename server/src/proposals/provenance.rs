//! The quotes behind a rule that Hangar found.

use hangar_api::provenance::{Provenance, Quote, TargetRule};
use hangar_memory::visible::{visible, visible_line};
use hangar_secrets::redact;

use crate::database::sql::{Columns, Sql};
use crate::http::error::ApiResult;

pub async fn record(db: &impl Sql, unit_id: &str, provenance: &Provenance) -> ApiResult<()> {
    let Provenance { method, model, relation, target, quotes } = provenance;
    let (method, relation, target) =
        (method.to_string(), relation.to_string(), target.as_ref().map(|it| &it.id));
    let insert = "INSERT INTO provenance VALUES ($1, $2, $3, $4, $5)";
    db.run(insert, &[&unit_id, &method, model, &relation, &target]).await?;
    for (position, Quote { text, source, place, at }) in (0_i64..).zip(quotes) {
        let (text, place) = (redact(&visible(text)).into_owned(), visible_line(place));
        let insert = "INSERT INTO quotes VALUES ($1, $2, $3, $4, $5, $6)";
        db.run(insert, &[&unit_id, &position, &text, source, &place, at]).await?;
    }
    Ok(())
}

/// Each blank is a unit's id, and where its provenance goes.
pub async fn fill(
    db: &impl Sql,
    mut blanks: Vec<(&str, &mut Option<Box<Provenance>>)>,
) -> ApiResult<()> {
    let select = "
        SELECT provenance.*, (SELECT headline FROM units WHERE id = target AND state NOT IN ('withdrawn', 'purged')),
               (SELECT jsonb_agg(to_jsonb(quotes) ORDER BY position) FROM quotes WHERE unit_id = provenance.unit_id) AS quotes
        FROM provenance WHERE unit_id = ANY ($1)";
    let ids = Vec::from_iter(blanks.iter().map(|(id, _)| (*id).to_owned()));
    for row in db.rows(select, &[&ids]).await? {
        let unit_id: &str = row.try_get("unit_id")?;
        let Some((_, blank)) = blanks.iter_mut().find(|(id, _)| *id == unit_id) else { continue };
        let target = Option::zip(row.try_get("target")?, row.try_get("headline")?);
        **blank = Some(Box::new(Provenance {
            method: row.word("method")?,
            model: row.try_get("model")?,
            relation: row.word("relation")?,
            target: target.map(|(id, text)| TargetRule { id, text }),
            quotes: row.optional_json("quotes")?.unwrap_or_default(),
        }));
    }
    Ok(())
}
