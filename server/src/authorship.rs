//! What notes, decisions, journal entries and tasks share: their ids, their project, their agent and their text.

use hangar_api::agent_keys::Agent;
use hangar_api::notes::ProjectName;
use hangar_memory::visible::{visible, visible_line};
use jiff::Timestamp;
use jiff::civil::Date;
use jiff::tz::TimeZone;
use tokio_postgres::Row;

use crate::access::random_text;
use crate::catalog::slugs;
use crate::database::sql::{Conditions, Sql};
use crate::http::error::{ApiError, ApiResult};

pub const PROJECT_COLUMNS: &str =
    "home.id AS home_id, home.slug AS home_slug, coalesce(listings.name, home.slug) AS home_name";

/// Joins the project that a row of `table` is in today, as `home`.
pub fn join_project(table: &str) -> String {
    format!(
        "LEFT JOIN projects AS written ON written.id = {table}.project_id
         LEFT JOIN projects AS home ON home.id = coalesce(written.merged_into, written.id)
         LEFT JOIN listings ON listings.project_id = home.id"
    )
}

pub fn project_name(row: &Row) -> ApiResult<ProjectName> {
    Ok(ProjectName { slug: row.try_get("home_slug")?, name: row.try_get("home_name")? })
}

/// From the columns `ROLE_name` and `ROLE_machine`.
pub fn agent(row: &Row, role: &str) -> ApiResult<Option<Agent>> {
    let name: Option<String> = row.try_get(&*format!("{role}_name"))?;
    let machine = row.try_get(&*format!("{role}_machine"))?;
    Ok(name.map(|name| Agent { name, machine }))
}

/// A project, and those that were merged into it.
#[derive(Debug, Clone)]
pub struct Family {
    pub id: i64,
    pub ids: Vec<i64>,
}

impl Family {
    pub async fn of(db: &impl Sql, id: i64) -> ApiResult<Self> {
        let query =
            "SELECT $1 || array(SELECT id FROM projects WHERE merged_into = $1 ORDER BY id)";
        Ok(Self { id, ids: db.value(query, &[&id]).await? })
    }

    pub async fn named(db: &impl Sql, slug: Option<&str>) -> ApiResult<Option<Self>> {
        match slug {
            Some(slug) => Ok(Some(Self::of(db, slugs::follow(db, slug).await?).await?)),
            None => Ok(None),
        }
    }

    /// The condition that a row of `table` belongs to it.
    pub fn holds(&self, table: &str, conditions: &mut Conditions) -> String {
        // Only with `=` does an index on the project also give the order.
        match self.ids[..] {
            [only] => format!("{table}.project_id = {}", conditions.bind(only)),
            _ => format!("{table}.project_id = ANY ({})", conditions.bind(self.ids.clone())),
        }
    }

    /// A project's own units and those for all projects, or without a project only the latter.
    pub fn reaching(family: Option<&Self>, table: &str) -> Conditions {
        let mut conditions = Conditions::default();
        let own = family.map(|family| family.holds(table, &mut conditions));
        conditions.add(format!("(everywhere OR {})", own.as_deref().unwrap_or("false")));
        conditions
    }

    /// Without a family, the rows of all projects that are not excluded.
    pub fn conditions(family: Option<&Self>, table: &str) -> Conditions {
        let mut conditions = Conditions::default();
        let clause = match family {
            Some(family) => family.holds(table, &mut conditions),
            None => format!(
                "coalesce({table}.project_id, 0) NOT IN (SELECT own.id FROM projects AS own JOIN projects AS excluded
                     ON excluded.id = coalesce(own.merged_into, own.id) WHERE excluded.excluded_at IS NOT NULL)"
            ),
        };
        conditions.add(clause);
        conditions
    }
}

/// Random, so that a key for one project cannot tell how busy the others are.
pub fn new_id(kind: char) -> ApiResult<String> {
    Ok(format!("{kind}-{}", random_text::<10>()?.to_lowercase()))
}

/// `unit` is `note`, `decision` or `criterion`. It is counted from the snapshots, since the unit's
/// own row may have been set back in SQL.
pub async fn next_revision(db: &impl Sql, unit: &'static str, id: &str) -> ApiResult<u32> {
    let last =
        format!("SELECT coalesce(max(revision), 0) FROM {unit}_revisions WHERE {unit}_id = $1");
    let last: i64 = db.value(&last, &[&id]).await?;
    u32::try_from(last.saturating_add(1)).map_err(ApiError::internal)
}

fn within(field: &str, text: String, most: usize) -> ApiResult<String> {
    match text.chars().count() {
        length if length > most => Err(too_long(field, length, most)),
        _ => Ok(hangar_secrets::redact(&text).into_owned()),
    }
}

pub fn too_long(field: &str, length: usize, most: usize) -> ApiError {
    ApiError::invalid(field, format!("it has {length} characters, and takes at most {most}"))
        .with_hint("Shorten it and send it again")
}

/// As it is stored: on one line, with nothing invisible, and with any key in it masked.
pub fn line(field: &str, typed: &str, most: usize) -> ApiResult<String> {
    match visible_line(typed) {
        line if line.is_empty() => {
            Err(ApiError::invalid(field, "it is empty").with_hint("Write it and send it again"))
        }
        line => within(field, line, most),
    }
}

/// The same, with its lines kept. None if it is empty.
pub fn prose(field: &str, typed: Option<&str>, most: usize) -> ApiResult<Option<String>> {
    let text = visible(typed.unwrap_or_default()).trim().to_owned();
    (!text.is_empty()).then(|| within(field, text, most)).transpose()
}

pub fn today() -> Date {
    TimeZone::UTC.to_datetime(Timestamp::now()).date()
}

pub fn is_past(day: Date) -> bool {
    day < today()
}

/// None if it is empty. A day in the past is refused, unless the unit had it already.
pub fn checked_day(typed: &str, current: Option<Date>) -> ApiResult<Option<Date>> {
    if typed.trim().is_empty() {
        return Ok(None);
    }
    match Date::strptime("%Y-%m-%d", typed.trim()) {
        Ok(day) if Some(day) == current || !is_past(day) => Ok(Some(day)),
        Ok(_) => Err(ApiError::invalid("valid_until", "that day has passed, in UTC")),
        Err(_) => Err(ApiError::invalid("valid_until", "write it like 2027-03-31")),
    }
}
