//! Work that no remote has had for some days, once for each spell of it.

use hangar_api::notifications::EventKind;

use super::Event;
use crate::catalog::risks::IS_UNBACKED;
use crate::machines::worker::IS_ONLINE;

pub const EVENT: Event = Event {
    kind: EventKind::Unbacked,
    part: "unbacked",
    // The old work was backed up, or it was snoozed since.
    is_void: Some("
        NOT EXISTS (SELECT FROM unbacked_spells WHERE checkout_id = notices.checkout_id
                    AND since <= now() - (SELECT unbacked_days FROM channels WHERE id = $1) * interval '1 day')
        OR EXISTS (SELECT FROM snoozes WHERE checkout_id = notices.checkout_id AND snoozed_at > told_at)"),
    is_still_true: None,
    untold,
    items: "
        SELECT row_number() OVER (ORDER BY min(risk_rank), min(since), slug) AS place,
               jsonb_build_object(
                   'project', jsonb_build_object('name', name, 'slug', slug),
                   'machines', (array_agg(DISTINCT machine))[:10],
                   'risk', (array_agg(risk ORDER BY risk_rank))[1],
                   'days', floor(extract(epoch FROM now() - min(since)) / 86400)::bigint) AS item
        FROM untold JOIN LATERAL (SELECT facts#>'{risks,0,kind}' AS risk FROM checkouts WHERE id = checkout_id) AS worst ON true
        GROUP BY slug, name",
};

/// The facts must be recent, and must themselves show the work as that old: it may have been pushed
/// since. A watcher that is in touch vouches for all below its roots, which it sends only on a change.
fn untold() -> String {
    format!(
        r"
        SELECT checkout_id, '' AS subject, NULL::text[] AS ids, slug, listings.name, machines.name AS machine, checkout.risk_rank, since
        FROM unbacked_spells AS spell
        JOIN (SELECT id, project_id, machine_id, path, scanned_at, risk_rank FROM checkouts
              WHERE {IS_UNBACKED} AND missing_since IS NULL) AS checkout ON checkout.id = checkout_id
        JOIN listings USING (project_id) JOIN machines ON machines.id = machine_id,
        LATERAL (SELECT CASE WHEN EXISTS (
                     SELECT FROM workers, jsonb_array_elements(roots) AS root
                     WHERE workers.machine_id = checkout.machine_id AND {IS_ONLINE}
                       AND watcher->>'state' IN ('watching', 'over_limit', 'failed') AND root->>'state' = 'readable'
                       AND starts_with(translate(path, '\', '/') || '/', rtrim(translate(root->>'path', '\', '/'), '/') || '/')
                 ) THEN now() ELSE scanned_at END AS known_at) AS facts
        WHERE known_at > now() - interval '1 day'
          AND since <= least(known_at, now()) - (SELECT unbacked_days FROM channels WHERE id = $1) * interval '1 day'
          AND NOT EXISTS (SELECT FROM snoozes WHERE checkout_id = spell.checkout_id AND until > now())
          AND NOT EXISTS (SELECT FROM notices WHERE channel_id = $1 AND event = 'unbacked' AND checkout_id = spell.checkout_id)"
    )
}
