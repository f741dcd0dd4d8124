//! A note from an export.

use deadpool_postgres::Transaction;
use hangar_api::export::ExportedNote;
use hangar_api::notes::{Authority, NoteChange, NoteState};

use super::propose::{checked_place, checked_text, draft};
use super::{caps, ruling};
use crate::authorship::Family;
use crate::checks;
use crate::http::error::{ApiError, ApiResult};

/// One that was approved is approved here too. Any other waits. It commits `db`.
pub async fn import(
    db: Transaction<'_>,
    actor: &str,
    family: Option<&Family>,
    id: &str,
    exported: ExportedNote,
) -> ApiResult<()> {
    let mut new = draft(checked_text("text", &exported.text)?, family.map(|family| family.id))?;
    let note = &mut new.note;
    (note.id, note.valid_until) = (id.to_owned(), exported.valid_until);
    note.place = checked_place(exported.place.as_deref().unwrap_or_default())?;
    note.predicates = checks::checked_predicates(&db, id, exported.predicates).await?;
    if exported.state == NoteState::Approved {
        let steps = async move |ruling: &mut ruling::Ruling<'_>| {
            ruling.approve("note.import", new, NoteChange::default()).await
        };
        return ruling::within(db, actor, steps).await.map(drop);
    }
    let family = family.ok_or_else(|| ApiError::invalid("state", "a proposal needs a project"))?;
    caps::check_queue(&db, family, 1).await?;
    (note.revision, note.authority) = (1, Authority::AgentReport);
    new.save(&db, None).await?;
    Ok(db.commit().await?)
}
