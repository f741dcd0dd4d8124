//! An update proposal that waits, once.

use hangar_api::notifications::EventKind;

use super::Event;

pub const EVENT: Event = Event {
    kind: EventKind::Update,
    part: "updates",
    is_void: None,
    is_still_true: Some("EXISTS (SELECT FROM runs WHERE job_id::text = subject)"),
    untold,
    items: "
        SELECT row_number() OVER (ORDER BY job_id) AS place,
               jsonb_build_object('id', job_id, 'package', outline #> '{upgrade,name}', 'to', outline #> '{upgrade,to}',
                                  'verified', outline->'verified',
                                  'project', jsonb_build_object('name', name, 'slug', slug)) AS item
        FROM untold",
};

fn untold() -> String {
    "SELECT NULL::bigint AS checkout_id, job_id::text AS subject, NULL::text[] AS ids, job_id, outline, name, slug
     FROM run_standings JOIN listings USING (project_id)
     WHERE proposal = 'waiting'
       AND NOT EXISTS (SELECT FROM notices WHERE channel_id = $1 AND event = 'update' AND subject = job_id::text)"
        .to_owned()
}
