//! What may be read of agents' histories, and what was.

use hangar_api::Page;
use hangar_api::consent::{ConsentChange, ConsentList};
use hangar_api::facts::{CapturedSession, Fact, SessionQuery};

use super::{ApiError, Get, Topic, client, segment};
use crate::navigation::with_query;

pub fn consent() -> Get<ConsentList> {
    Get::new("/api/memory/consent")
}

/// In order, up to the first that is refused.
pub async fn change_consent(changes: Vec<ConsentChange>) -> Result<(), ApiError> {
    for change in changes {
        client::post::<ConsentList>(&consent().address, &change).await?;
    }
    Ok(())
}

pub fn captured_sessions(slug: &str) -> Get<Page<CapturedSession>> {
    let query = SessionQuery { project: Some(slug.to_owned()), ..SessionQuery::default() };
    Get::new(with_query("/api/memory/sessions", &query)).about(Topic::Machines)
}

pub fn session_facts(id: &str) -> Get<Page<Fact>> {
    Get::new(format!("/api/memory/sessions/{}/facts", segment(id))).about(Topic::Machines)
}
