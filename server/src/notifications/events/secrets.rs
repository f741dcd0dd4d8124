//! A committed key, once for each key and project. Only its kind and its project are told.

use hangar_api::notifications::EventKind;

use super::Event;

pub const EVENT: Event = Event {
    kind: EventKind::Secret,
    part: "secrets",
    is_void: None,
    is_still_true: Some("EXISTS (SELECT FROM secret_findings WHERE fingerprint = subject)"),
    untold,
    items: "
        SELECT row_number() OVER (ORDER BY min(array_position(ARRAY['critical', 'high', 'medium'], severity)),
                                           name, slug, subject) AS place,
               jsonb_build_object('rule', min(rule), 'title', min(title),
                                  'project', jsonb_build_object('name', name, 'slug', slug)) AS item
        FROM untold GROUP BY slug, name, subject",
};

fn untold() -> String {
    "SELECT checkout_id, fingerprint AS subject, NULL::text[] AS ids, rule, title, severity, slug, listings.name
     FROM secret_findings AS found JOIN checkouts ON checkouts.id = checkout_id JOIN listings USING (project_id)
     WHERE missing_since IS NULL
       AND NOT EXISTS (SELECT FROM secret_dismissals WHERE fingerprint = found.fingerprint)
       AND NOT EXISTS (SELECT FROM notices JOIN checkouts AS told ON told.id = notices.checkout_id
                       WHERE channel_id = $1 AND event = 'secret' AND subject = found.fingerprint
                         AND told.project_id = checkouts.project_id)"
        .to_owned()
}
