//! Which project a call means. Every query here sees only the projects that the key may.

use hangar_api::refusal::RefusalCode;
use hangar_catalog::{paths, remote};
use hangar_memory::untrusted::inline;

use super::arguments::{Arguments, Field, Shape, refused};
use crate::access::AgentCaller;
use crate::authorship::Family;
use crate::database::sql::{Param, Sql};
use crate::http::error::{ApiError, ApiResult};

pub const FIELDS: [Field; 2] = [
    Field::optional("path", Shape::Name, "Absolute working folder"),
    Field::optional("project", Shape::Name, "Or its slug or git remote"),
];
const MOST_CANDIDATES: usize = 20;

/// The folder of a checkout's repository.
const ROOT: &str = "left(path, -length(inner_path) - 1)";

pub struct Located {
    pub family: Family,
    pub slug: String,
    pub live_checkout_id: i64,
    /// The checkout that fits the call best, and its folder.
    pub checkout_id: i64,
    pub folder: String,
    /// Whether that is on the key's machine, or the key names none.
    pub may_be_own: bool,
}

struct Finder<'a, D> {
    db: &'a D,
    agent: &'a AgentCaller,
}

impl<D: Sql> Finder<'_, D> {
    /// The projects of the checkouts that meet `condition` and are best by `rank`. `$1` is `value`.
    async fn best(
        &self,
        condition: &str,
        rank: &str,
        value: &dyn Param,
    ) -> ApiResult<Vec<Located>> {
        let query = format!(
            "SELECT DISTINCT ON (slug) * FROM (
                 SELECT project_id, slug, live_checkout_id, checkouts.id, path, missing_since,
                        machines.name IS NOT DISTINCT FROM $3 AS is_own, rank() OVER (ORDER BY {rank}) AS place
                 FROM checkouts JOIN listings USING (project_id) JOIN machines ON machines.id = machine_id
                 WHERE ({condition}) AND coalesce(project_id = ANY ($2), true)) AS found
             WHERE place = 1 ORDER BY slug, missing_since IS NOT NULL, NOT is_own, id <> live_checkout_id, id
             LIMIT {MOST_CANDIDATES} + 1"
        );
        let rows =
            self.db.rows(&query, &[value, &self.agent.projects, &self.agent.machine]).await?;
        let located = |row: &tokio_postgres::Row| {
            Ok(Located {
                family: Family { id: row.try_get("project_id")?, ids: Vec::new() },
                slug: row.try_get("slug")?,
                live_checkout_id: row.try_get("live_checkout_id")?,
                checkout_id: row.try_get("id")?,
                folder: row.try_get("path")?,
                may_be_own: self.agent.machine.is_none() || row.try_get("is_own")?,
            })
        };
        rows.iter().map(located).collect()
    }

    /// The nearest checkout above the folder, or else the projects inside its repository.
    async fn by_path(&self, path: &str) -> ApiResult<Vec<Located>> {
        let is_windows = !path.starts_with('/');
        let (above, fold) = (paths::folders_above(path), if is_windows { "lower" } else { "" });
        // A subquery hides their number from the planner, which would otherwise plan each call anew.
        let folders = format!("array(SELECT {fold}(unnest($1) COLLATE \"C\"))");
        for (folder, scope) in [("path", "true"), (ROOT, "inner_path <> ''")] {
            let condition =
                format!("{fold}({folder}) = ANY ({folders}) AND {scope} AND displacement = 0");
            let rank = format!(
                "missing_since IS NOT NULL, machines.name IS DISTINCT FROM $3, length({folder}) DESC"
            );
            let found = self.best(&condition, &rank, &above).await?;
            if !found.is_empty() {
                return Ok(found);
            }
        }
        Ok(Vec::new())
    }

    async fn by_name(&self, name: &str) -> ApiResult<Vec<Located>> {
        let by_slug =
            "project_id = (SELECT coalesce(merged_into, id) FROM projects WHERE slug = lower($1))";
        let found = self.best(by_slug, "true::bool", &name).await?;
        if !found.is_empty() {
            return Ok(found);
        }
        // With no scheme, `host/owner/name` would pass for a folder.
        let keys = vec![remote::key(name), remote::key(&format!("https://{name}"))];
        self.best("remote_key = ANY ($1)", "inner_path <> ''", &keys).await
    }
}

pub async fn locate(db: &impl Sql, agent: &AgentCaller, given: &Arguments) -> ApiResult<Located> {
    let finder = Finder { db, agent };
    let mut asked = [given.text("project"), given.text("path")].into_iter().flatten().peekable();
    let mut found = match asked.peek() {
        None if agent.projects.is_some() => finder.best("$1", "true::bool", &true).await?,
        None => return Err(refused("path", "give your absolute working folder, or `project`")),
        Some(_) => Vec::new(),
    };
    for typed in asked {
        let fitting = match paths::is_absolute(typed) {
            true => finder.by_path(typed).await?,
            false => Vec::new(),
        };
        let mut fitting = if fitting.is_empty() { finder.by_name(typed).await? } else { fitting };
        // `path` only chooses among the projects that `project` could mean.
        fitting.retain(|it| found.is_empty() || found.iter().any(|other| other.slug == it.slug));
        if !fitting.is_empty() {
            found = fitting;
        } else if found.is_empty() {
            return Err(unknown(&finder).await?);
        }
    }
    match found.pop() {
        Some(only) if found.is_empty() => {
            Ok(Located { family: Family::of(db, only.family.id).await?, ..only })
        }
        Some(last) => {
            found.push(last);
            let error = format!("That could be any of these projects: {}", slugs(&found));
            Err(ApiError::new(RefusalCode::Conflict, error, "Call again with one as `project`"))
        }
        None => Err(unknown(&finder).await?),
    }
}

fn slugs(found: &[Located]) -> String {
    let slugs = found.iter().take(MOST_CANDIDATES).map(|it| inline(&it.slug));
    let more = (found.len() > MOST_CANDIDATES).then(|| "and more".to_owned());
    slugs.chain(more).collect::<Vec<_>>().join(", ")
}

/// It says the same whether the project does not exist or is closed to this key.
async fn unknown(finder: &Finder<'_, impl Sql>) -> ApiResult<ApiError> {
    let allowed = match finder.agent.projects {
        Some(_) => finder.best("$1", "true::bool", &true).await?,
        None => Vec::new(),
    };
    let hint = match allowed.is_empty() {
        false => format!("This key is limited to: {}. Give that as `project`", slugs(&allowed)),
        true => "Give an absolute `path`, or the git remote as `project`. If neither is known, \
                 ask the owner to run `hangar scan --save` on the folder"
            .to_owned(),
    };
    Ok(ApiError::new(RefusalCode::NotFound, "No project was found there", hint))
}
