//! `hangar_context`: gathers what the brief is made of.

use hangar_memory::brief::{
    Brief, Few, Here, MOST_OUTDATED, MOST_TASKS, MOST_UPDATES, MOST_VULNERABILITIES, Outdated,
    Vulnerability,
};
use jiff::Timestamp;
use tokio_postgres::Row;

use super::Call;
use crate::catalog::stored::{StoredProject, Tallying};
use crate::database::sql::{Columns, Sql};
use crate::dependencies::IS_PUBLIC;
use crate::http::error::ApiResult;
use crate::machines::worker::IS_ONLINE;
use crate::offers::{self, Wanted};
use crate::{journal, runs, tasks};

pub async fn brief(call: &mut Call<'_>) -> ApiResult<String> {
    let given = &call.given;
    let files = offers::checked_files(given.paths("files"))?;
    // "read", "edit" and "other" say nothing of what the work is about.
    let operation = given.text("operation").filter(|it| !matches!(*it, "read" | "edit" | "other"));
    let task = format!("{} {}", given.required("task"), operation.unwrap_or_default());
    let located = call.project().await?;
    let continuation = given.text("continuation").map(str::to_owned);
    let wanted = Wanted::Work { files: &files, task: &task, continuation: continuation.as_deref() };
    if continuation.is_some() || call.standing.is_quarantined {
        return Ok(call.offer(&located, wanted).await?.presentation.text);
    }
    let (db, agent, family) = (&call.db, call.agent, &located.family);

    // Sent together, so that the database's distance is paid for once and not for each.
    let (project, visit, tasks, vulnerabilities, outdated, is_watched, updates) = tokio::try_join!(
        StoredProject::load_with(db, family.id, Some(located.live_checkout_id), Tallying::AsListed),
        journal::visit(db, family, agent.id),
        tasks::first(db, Some(family), false, None, MOST_TASKS),
        vulnerabilities(db, located.live_checkout_id),
        outdated(db, located.live_checkout_id),
        is_watched(db, located.checkout_id),
        runs::read::waiting(db, Some(family.id), MOST_UPDATES),
    )?;
    let here = project.checkouts.iter().find(|checkout| checkout.id == located.checkout_id);
    let here = here.unwrap_or(project.live());
    let brief = Brief {
        slug: &project.slug,
        project: &project.shown,
        here: Here {
            facts: &here.facts,
            machine: &here.machine,
            scanned_at: here.scanned_at,
            is_watched,
        },
        packages: project.packages,
        rules: call.offer(&located, wanted).await?.presentation.text,
        last_entry_at: visit.own_last_at,
        updates: Few { items: updates.0, total: updates.1 as usize },
        vulnerabilities,
        outdated,
        tasks,
        entries: visit.by_others,
    };
    Ok(brief.text(Timestamp::now()))
}

async fn is_watched(db: &impl Sql, checkout_id: i64) -> ApiResult<bool> {
    let query = format!(
        "SELECT EXISTS (
             SELECT FROM checkouts JOIN workers USING (machine_id), jsonb_array_elements(workers.roots) AS root
             WHERE id = $1 AND {IS_ONLINE} AND watcher->>'state' = 'watching' AND starts_with(path, root->>'path'))"
    );
    Ok(db.value(&query, &[&checkout_id]).await?)
}

fn few<T>(rows: &[Row], item: impl Fn(&Row) -> ApiResult<T>) -> ApiResult<Few<T>> {
    let total = rows.first().map(|row| row.count("total")).transpose()?.unwrap_or(0) as usize;
    Ok(Few { items: rows.iter().map(item).collect::<ApiResult<_>>()?, total })
}

async fn vulnerabilities(db: &impl Sql, checkout_id: i64) -> ApiResult<Few<Vulnerability>> {
    let query = format!(
        "SELECT name, version, advisory, count(*) OVER () AS total
         FROM checkout_exposures JOIN packages ON packages.id = package_id
         WHERE checkout_id = $1 AND NOT is_dismissed_or_snoozed
         ORDER BY severity DESC, is_direct DESC, is_dev IS TRUE, name, advisory_id LIMIT {MOST_VULNERABILITIES}"
    );
    few(&db.rows(&query, &[&checkout_id]).await?, |row| {
        Ok(Vulnerability {
            package: row.try_get("name")?,
            version: row.try_get("version")?,
            advisory: row.json("advisory")?,
        })
    })
}

async fn outdated(db: &impl Sql, checkout_id: i64) -> ApiResult<Few<Outdated>> {
    let query = format!(
        "SELECT name, version, latest, count(*) OVER () AS total
         FROM dependencies JOIN package_versions USING (package_id, version) JOIN releases USING (package_id)
         JOIN packages ON packages.id = package_id
         WHERE checkout_id = $1 AND is_direct AND {IS_PUBLIC} AND gap <> 'current' AND latest IS NOT NULL
         ORDER BY array_position(ARRAY['major', 'minor', 'patch'], gap), is_dev IS TRUE, name LIMIT {MOST_OUTDATED}"
    );
    few(&db.rows(&query, &[&checkout_id]).await?, |row| {
        Ok(Outdated {
            package: row.try_get("name")?,
            version: row.try_get("version")?,
            latest: row.try_get("latest")?,
        })
    })
}
