//! Holds a batch to its closed shapes, so that no field can carry what anyone said.

use hangar_api::capture::{CaptureBatch, MAX_BATCH_FACTS, MAX_BATCH_SIGHTINGS, MAX_BATCH_TURNS};
use hangar_api::facts::{Fact, Happening, MAX_CONTRACTS, MAX_PATHS};
use hangar_api::studies::{MAX_TURN_CHARS, TurnMark, TurnPlace};
use hangar_catalog::paths;
use hangar_memory::marker;
use hangar_memory::visible::visible_line;
use jiff::Timestamp;

use crate::http::error::{ApiError, ApiResult};

const MAX_ID_BYTES: usize = 128;
const MAX_VERSION_BYTES: usize = 40;
const MAX_PATH_BYTES: usize = 1024;
const MAX_CURSOR_BYTES: usize = 256;

fn is_made_of(text: &str, most: usize, marks: &[u8]) -> bool {
    (1..=most).contains(&text.len())
        && text.bytes().all(|byte| byte.is_ascii_alphanumeric() || marks.contains(&byte))
}

/// Whether it can be an agent's own id of a session, a subagent or a record.
pub fn is_agents_id(text: &str) -> bool {
    is_made_of(text, MAX_ID_BYTES, b"_.:-")
}

/// An odd part is dropped, since a refusal would stop the reader at that record for good.
pub fn checked(mut batch: CaptureBatch) -> ApiResult<CaptureBatch> {
    if !is_agents_id(&batch.session) {
        return Err(ApiError::invalid(
            "session",
            "it takes 1 to 128 of letters, digits and `_.:-`",
        ));
    }
    for (field, length, most) in [
        ("facts", batch.facts.len(), MAX_BATCH_FACTS),
        ("sightings", batch.sightings.len(), MAX_BATCH_SIGHTINGS),
        ("turns", batch.turns.len(), MAX_BATCH_TURNS),
    ] {
        if length > most {
            return Err(ApiError::invalid(field, format!("a batch holds at most {most}")));
        }
    }
    batch.version = batch.version.filter(|it| is_made_of(it, MAX_VERSION_BYTES, b".+-"));
    batch.facts.retain_mut(tidy);
    batch.turns.retain(is_a_place);
    Ok(batch)
}

fn is_a_place(TurnMark { chars, place, .. }: &TurnMark) -> bool {
    let TurnPlace { hash, transcript, record, cursor } = place;
    *chars as usize <= MAX_TURN_CHARS
        && [hash, transcript, record].into_iter().all(|id| is_agents_id(id))
        && is_made_of(cursor, MAX_CURSOR_BYTES, b"{}[]\":,_-")
}

/// Whether it is worth keeping.
fn tidy(fact: &mut Fact) -> bool {
    let now = Timestamp::now();
    fact.at = fact.at.filter(|at| *at > Timestamp::UNIX_EPOCH).map(|at| at.min(now));
    let is_fit = match &mut fact.what {
        Happening::Read { paths, outside, .. } | Happening::Edit { paths, outside, .. } => {
            let given = paths.len();
            paths.retain(|path| is_in_project(path));
            *outside |= paths.len() < given;
            paths.truncate(MAX_PATHS);
            for path in paths {
                *path = hangar_secrets::redact(&visible_line(path)).into_owned();
            }
            true
        }
        Happening::Commit { id } => {
            id.make_ascii_lowercase();
            (7..=64).contains(&id.len()) && id.bytes().all(|byte| byte.is_ascii_hexdigit())
        }
        Happening::ReceiptSeen { contracts } => {
            contracts.retain(|id| marker::is_id(id));
            contracts.truncate(MAX_CONTRACTS);
            !contracts.is_empty()
        }
        Happening::Other => false,
        _ => true,
    };
    is_fit && is_agents_id(&fact.record)
}

fn is_in_project(path: &str) -> bool {
    (1..=MAX_PATH_BYTES).contains(&path.len())
        && !paths::is_absolute(path)
        && !path.contains(char::is_control)
        && !path.split('/').any(|segment| segment == "..")
}
