//! The list of projects: searched, filtered, sorted and paged in SQL.

use axum::Json;
use axum::extract::State;
use hangar_api::Page;
use hangar_api::git::AgentCommits;
use hangar_api::projects::{ProjectCard, ProjectQuery, ProjectSort};
use hangar_catalog::activity::{self, PULSE_WEEKS};
use hangar_catalog::health;
use hangar_catalog::state::{DORMANT_AFTER, PAUSED_AFTER};
use hangar_catalog::text::fold;
use jiff::Timestamp;
use tokio_postgres::Row;

use super::listing::Card;
use super::search;
use crate::Server;
use crate::access::Reader;
use crate::database::sql::{Columns, Conditions, Sql};
use crate::http::error::ApiResult;
use crate::http::input::Query;
use crate::http::paging::{Order, Paging};

/// List projects
#[utoipa::path(get, path = "/api/projects", tag = "catalog", security(("token" = ["operator", "viewer"])),
    params(ProjectQuery), responses((status = OK, body = Page<ProjectCard>)))]
pub async fn list_projects(
    _: Reader,
    State(server): State<Server>,
    Query(query): Query<ProjectQuery>,
) -> ApiResult<Json<Page<ProjectCard>>> {
    let db = server.database.connection().await?;
    let now = Timestamp::now();
    let typed = query.q.as_deref().map(str::trim).filter(|typed| !typed.is_empty());
    if let Some(prefixes) = typed.and_then(search::prefix_query) {
        let mut conditions = filters(&query, now);
        // A subquery hides the words from the planner, which for a common one would forgo the index.
        conditions.add_if("search_terms @@ (SELECT ?::tsquery)", Some(prefixes));
        let page = page(&db, &query, typed, conditions, now).await?;
        if page.total > 0 {
            return Ok(Json(page));
        }
    }
    // No index serves this, so it is tried only when the terms find nothing.
    let mut conditions = filters(&query, now);
    conditions.add_if("strpos(search_text, ?) > 0", typed.map(fold));
    page(&db, &query, typed, conditions, now).await.map(Json)
}

async fn page(
    db: &impl Sql,
    query: &ProjectQuery,
    typed: Option<&str>,
    mut conditions: Conditions,
    now: Timestamp,
) -> ApiResult<Page<ProjectCard>> {
    let sort = query.sort.unwrap_or(if typed.is_some() {
        ProjectSort::Relevance
    } else {
        ProjectSort::Recent
    });
    let health = health_sql(&mut conditions, now);
    let rank = match sort {
        ProjectSort::Name => None,
        ProjectSort::Recent => Some("recent_rank".to_owned()),
        ProjectSort::Risk => Some("risk_rank".to_owned()),
        ProjectSort::Commits => Some("commits_rank".to_owned()),
        ProjectSort::Health => Some(format!("coalesce({health}, 101)")),
        ProjectSort::Relevance => typed.map(|typed| {
            let key = conditions.bind(search::name_key(typed));
            format!("CASE WHEN name_key = {key} THEN 0 ELSE CASE strpos(name_key, {key}) WHEN 1 THEN 1 WHEN 0 THEN 3 ELSE 2 END END")
        }),
    };
    let order =
        Order { name: sort.into(), rank: rank.as_deref(), text: "name_key", id: "project_id" };
    let paging = Paging::new(order, query.limit, query.cursor.as_deref())?;
    let total = if typed.is_some() && query.cursor.is_none() {
        // A search may match most projects, so one pass both counts them and picks the page.
        let picking = paging.select("count(*) OVER () AS total", "listings", &mut conditions);
        let picked = db.rows(&picking, &conditions.params()).await?;
        let ids =
            picked.iter().map(|row| row.try_get("cursor_id")).collect::<Result<Vec<i64>, _>>()?;
        conditions.take_sql();
        conditions.add_if("project_id = ANY (?)", Some(ids));
        picked.first().map_or(Ok(0), |row| row.try_get("total"))?
    } else {
        db.count("listings", &conditions).await?
    };
    let columns = format!(
        "slug, name, {} AS state, touched_at, backup, commits, languages, agents, commits_by_agent, machines, card,
         packages, categories, origin, is_copy, favourite, hidden, {health} AS health",
        state_sql(&mut conditions, now)
    );
    let rows = db
        .rows(&paging.select(&columns, "listings", &mut conditions), &conditions.params())
        .await?;
    paging.page(&rows, total, |row| project_card(row, now))
}

fn filters(query: &ProjectQuery, now: Timestamp) -> Conditions {
    let mut conditions = Conditions::default();
    conditions.add_if("backup = ?", query.backup.map(|backup| backup.to_string()));
    conditions.add_if("needs_attention = ?", query.attention);
    conditions
        .add_if("language_keys @> ARRAY[?]", query.language.as_deref().map(str::to_lowercase));
    conditions.add_if("agents @> ARRAY[?]", query.agent.as_deref().map(str::to_lowercase));
    conditions.add_if("machines @> ARRAY[?]", query.machine.clone());
    conditions
        .add_if("technologies @> ARRAY[?]", query.technology.as_deref().map(str::to_lowercase));
    conditions
        .add_if("categories @> ARRAY[?]", query.category.map(|category| category.to_string()));
    conditions.add_if("origin = ?", query.origin.map(|origin| origin.to_string()));
    conditions.add_if("(origin <> 'foreign') = ?", query.mine);
    conditions.add_if("favourite = ?", query.favourite);
    let only_hidden = query.hidden == Some(true);
    conditions.add(if only_hidden { "hidden" } else { "NOT hidden" });
    // A hidden copy must be found to be restored.
    if !query.copies.unwrap_or(only_hidden) {
        conditions.add("NOT is_copy");
    }
    if let Some(state) = query.state {
        let state_today = state_sql(&mut conditions, now);
        conditions.add_if(&format!("{state_today} = ?"), Some(state.to_string()));
    }
    conditions
}

/// The SQL for a listing's state, which depends on the date and so is never stored.
pub fn state_sql(conditions: &mut Conditions, now: Timestamp) -> String {
    let (dormant, paused) =
        (conditions.bind(now - DORMANT_AFTER), conditions.bind(now - PAUSED_AFTER));
    format!(
        "coalesce(undated_state, CASE WHEN touched_at <= {dormant} THEN 'dormant'
                                      WHEN touched_at <= {paused} THEN 'paused' ELSE 'active' END)"
    )
}

/// The SQL for a listing's health today, rounded half up.
fn health_sql(conditions: &mut Conditions, now: Timestamp) -> String {
    let steps = conditions.bind(health::freshness_steps(now));
    let freshness = format!(
        "CASE WHEN undated_state IS NULL THEN width_bucket(touched_at, {steps}) ELSE 0 END"
    );
    format!(
        "((200 * (health_earned + {freshness}) + health_available) / nullif(2 * health_available, 0))"
    )
}

fn project_card(row: &Row, now: Timestamp) -> ApiResult<ProjectCard> {
    let card: Card = row.json("card")?;
    let (agents, commits): (Vec<String>, Vec<i64>) =
        (row.try_get("agents")?, row.try_get("commits_by_agent")?);
    let pulse = card.activity.and_then(|weeks| activity::up_to(&weeks, now, PULSE_WEEKS));
    Ok(ProjectCard {
        slug: row.try_get("slug")?,
        name: row.try_get("name")?,
        description: card.description,
        summary: card.summary,
        icon: card.icon,
        technologies: card.technologies,
        categories: row
            .try_get::<_, Vec<&str>>("categories")?
            .into_iter()
            .map(str::parse)
            .collect::<Result<_, _>>()?,
        health: row.try_get::<_, Option<i32>>("health")?.map(|score| score as u8),
        origin: row.word("origin")?,
        copies: card.copies,
        is_copy: row.try_get("is_copy")?,
        state: row.word("state")?,
        touched_at: row.try_get("touched_at")?,
        languages: row.try_get("languages")?,
        commits: row.optional_count("commits")?,
        agents: agents
            .into_iter()
            .zip(commits)
            .map(|(id, commits)| AgentCommits { id, commits: commits as u32 })
            .collect(),
        pulse: pulse.map(|weeks| weeks.commits),
        backup: row.word("backup")?,
        risk: card.risk,
        problems: card.problems,
        packages: row.json("packages")?,
        path: card.path,
        machines: row.try_get("machines")?,
        checkouts: card.checkouts,
        favourite: row.try_get("favourite")?,
        hidden: row.try_get("hidden")?,
    })
}
