//! A proposal that waits, once. Its words stay in the catalog.

use hangar_api::notifications::EventKind;

use super::Event;
use crate::authorship;

pub const EVENT: Event = Event {
    kind: EventKind::Proposal,
    part: "proposals",
    is_void: None,
    is_still_true: Some("EXISTS (SELECT FROM notes WHERE id = subject AND state = 'proposed')"),
    untold,
    items: "
        SELECT row_number() OVER (ORDER BY serial) AS place,
               jsonb_build_object('id', subject, 'agent', agent,
                                  'project', jsonb_build_object('name', home_name, 'slug', home_slug)) AS item
        FROM untold",
};

fn untold() -> String {
    format!(
        "SELECT NULL::bigint AS checkout_id, notes.id AS subject, NULL::text[] AS ids, serial, coalesce(agents.name, model) AS agent, {}
         FROM notes {} LEFT JOIN agents ON agents.id = agent_id LEFT JOIN provenance ON unit_id = notes.id
         WHERE state = 'proposed' AND revision = 1 AND home.excluded_at IS NULL AND coalesce(agents.name, model) IS NOT NULL
           AND NOT EXISTS (SELECT FROM notices WHERE channel_id = $1 AND event = 'proposal' AND subject = notes.id)",
        authorship::PROJECT_COLUMNS,
        authorship::join_project("notes")
    )
}
