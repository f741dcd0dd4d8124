//! A worker that was not stopped and has not reported for some days, once for each silence.

use hangar_api::notifications::EventKind;

use super::Event;

pub const EVENT: Event = Event {
    kind: EventKind::SilentMachine,
    part: "silent_machines",
    // It has reported, or was snoozed, since.
    is_void: Some("
        EXISTS (SELECT FROM workers LEFT JOIN snoozes USING (machine_id)
                WHERE machine_id::text = subject AND greatest(seen_at, snoozed_at) > told_at)"),
    is_still_true: None,
    untold,
    items: "
        SELECT row_number() OVER (ORDER BY heard_at, name) AS place,
               jsonb_build_object('machine', name,
                                  'days', floor(extract(epoch FROM now() - heard_at) / 86400)::bigint) AS item
        FROM untold",
};

/// Only time in which a server was there to listen counts, and after a downtime all get a while to
/// come back. A machine whose tokens were revoked was silenced on purpose.
fn untold() -> String {
    "SELECT NULL::bigint AS checkout_id, id::text AS subject, NULL::text[] AS ids, name, heard_at
     FROM machines JOIN workers ON machine_id = id, greatest(seen_at, last_scan_at) AS heard_at
     WHERE NOT is_stopped AND retired_at IS NULL
       AND EXISTS (SELECT FROM tokens WHERE machine_id = machines.id AND revoked_at IS NULL)
       AND now() - heard_at - (SELECT coalesce(sum(ended_at - greatest(began_at, heard_at)), '0')
                               FROM downtimes WHERE ended_at > heard_at)
           >= (SELECT silent_days FROM channels WHERE id = $1) * interval '1 day'
       AND NOT EXISTS (SELECT FROM downtimes WHERE ended_at > now() - interval '15 minutes')
       AND NOT EXISTS (SELECT FROM snoozes WHERE machine_id = machines.id AND until > now())
       AND NOT EXISTS (SELECT FROM notices WHERE channel_id = $1 AND event = 'silent_machine' AND subject = machines.id::text)"
        .to_owned()
}
