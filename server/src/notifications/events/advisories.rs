//! A high or critical advisory, once for each package and project, whatever id leads it.

use hangar_api::notifications::EventKind;

use super::Event;

pub const EVENT: Event = Event {
    kind: EventKind::Advisory,
    part: "advisories",
    // A snooze since it was told. It is left out while that lasts, and is then news once more.
    is_void: Some("
        EXISTS (SELECT FROM advisory_dismissals AS snooze LEFT JOIN projects ON projects.id = snooze.project_id
                WHERE until IS NOT NULL AND dismissed_at > told_at AND advisory = ANY(notices.ids)
                  AND (snooze.project_id IS NULL OR coalesce(merged_into, projects.id) =
                       (SELECT project_id FROM checkouts WHERE id = notices.checkout_id)))"),
    is_still_true: Some("
        EXISTS (SELECT FROM checkouts JOIN listings USING (project_id)
                JOIN dependencies ON dependencies.checkout_id = live_checkout_id
                JOIN vulnerabilities USING (package_id, version)
                WHERE checkouts.id = notices.checkout_id AND package_id::text = subject
                  AND vulnerabilities.ids && notices.ids)"),
    untold,
    items: "
        SELECT row_number() OVER (ORDER BY max(severity) DESC, bool_or(is_direct) DESC,
                                           count(DISTINCT slug) DESC, packages.name) AS place,
               jsonb_build_object(
                   'ecosystem', ecosystem, 'package', packages.name,
                   'severity', CASE max(severity) WHEN 4 THEN 'critical' ELSE 'high' END,
                   'ids', jsonb_build_object('total', count(DISTINCT advisory_id),
                                             'items', (array_agg(DISTINCT advisory_id))[:10]),
                   'versions', jsonb_build_object('total', count(DISTINCT version), 'items', (array_agg(
                       DISTINCT jsonb_build_object('version', version, 'upgrade', CASE WHEN is_cleared THEN upgrade END)))[:10]),
                   'projects', jsonb_build_object('total', count(DISTINCT slug), 'items', (array_agg(
                       DISTINCT jsonb_build_object('name', project, 'slug', slug)))[:10])) AS item
        FROM (SELECT *, bool_or(is_cleared_by_upgrade) OVER (PARTITION BY package_id, version) AS is_cleared
              FROM untold) AS found
        JOIN package_versions USING (package_id, version) JOIN packages ON packages.id = package_id
        GROUP BY packages.id",
};

fn untold() -> String {
    "SELECT checkout_id, package_id::text AS subject, ids, package_id, version, advisory_id, severity,
            is_direct, is_cleared_by_upgrade, slug, listings.name AS project
     FROM exposures JOIN listings USING (project_id) JOIN checkouts AS live ON live.id = checkout_id
     WHERE severity >= 3 AND NOT is_dismissed_or_snoozed
       AND NOT hidden AND NOT is_copy AND origin <> 'foreign' AND live.missing_since IS NULL
       AND NOT EXISTS (SELECT FROM notices JOIN checkouts AS told ON told.id = notices.checkout_id
                       WHERE channel_id = $1 AND event = 'advisory' AND told.project_id = exposures.project_id
                         AND subject = exposures.package_id::text AND notices.ids && exposures.ids)"
        .to_owned()
}
