//! Which project a hook runs in.

use hangar_api::hooks::{HookRepository, HookRequest, Recognition};
use hangar_catalog::paths::{self, below, folders_above};
use hangar_catalog::remote;
use tokio_postgres::Row;

use crate::authorship::Family;
use crate::database::sql::{Param, Sql};
use crate::http::error::ApiResult;

#[derive(Clone)]
pub struct Place {
    pub family: Family,
    pub slug: String,
    pub checkout_id: i64,
    pub recognition: Recognition,
    /// The project's top, on the hook's machine.
    pub folder: String,
    inner_path: String,
}

async fn places(db: &impl Sql, condition: &str, params: &[&dyn Param]) -> ApiResult<Vec<Place>> {
    let select = format!(
        "SELECT checkouts.id, project_id, slug, path, inner_path, excluded_at IS NOT NULL AS is_excluded,
                project_id || array(SELECT id FROM projects WHERE merged_into = project_id ORDER BY id) AS ids
         FROM checkouts JOIN projects ON projects.id = project_id WHERE displacement = 0 AND {condition}"
    );
    let place = |row: &Row| {
        let is_excluded = row.try_get("is_excluded")?;
        Ok(Place {
            family: Family { id: row.try_get("project_id")?, ids: row.try_get("ids")? },
            slug: row.try_get("slug")?,
            checkout_id: row.try_get("id")?,
            recognition: if is_excluded { Recognition::Excluded } else { Recognition::Checkout },
            folder: row.try_get("path")?,
            inner_path: row.try_get("inner_path")?,
        })
    };
    db.rows(&select, params).await?.iter().map(place).collect()
}

const IS_HERE: &str = "machine_id = $1 AND missing_since IS NULL";

async fn nearest(db: &impl Sql, machine_id: i64, folder: &str) -> ApiResult<Option<Place>> {
    let condition = format!("{IS_HERE} AND path = ANY ($2) ORDER BY length(path) DESC LIMIT 1");
    Ok(places(db, &condition, &[&machine_id, &folders_above(folder)]).await?.pop())
}

/// What is known of the folder's own repository counts before a checkout that only holds it.
pub async fn locate(
    db: &impl Sql,
    machine_id: i64,
    hook: &HookRequest,
) -> ApiResult<Option<Place>> {
    let holder = nearest(db, machine_id, &hook.folder).await?;
    let inside = hook.repository.as_ref().and_then(|it| Some((it, below(&it.top, &hook.folder)?)));
    let Some((HookRepository { top, main, remote }, inner)) = inside else { return Ok(holder) };
    if holder.as_ref().is_some_and(|holder| below(top, &holder.folder).is_some()) {
        return Ok(holder);
    }

    if let Some(main) = main
        && let Some(twin) = nearest(db, machine_id, &paths::join(main, &inner)).await?
        && let Some(segments) = below(main, &twin.folder)
    {
        return Ok(Some(twin.clone().seen_at(paths::join(top, &segments))));
    }
    if let Some(remote) = remote
        && let Some(clone) = clone_of(db, remote, &inner).await?
    {
        let folder = paths::join(top, &inner[..clone.depth()]);
        return Ok(Some(clone.seen_at(folder)));
    }

    // The top of a repository whose projects are all in folders.
    let condition = format!("{IS_HERE} AND inner_path <> '' AND starts_with(path, $2)");
    let mut within = places(db, &condition, &[&machine_id, &hook.folder]).await?;
    within.retain(|place| below(top, &place.folder).is_some_and(|it| it.len() == place.depth()));
    within.retain(|place| below(&hook.folder, &place.folder).is_some());
    if within.len() > 1 {
        within.retain(|place| hook.files.iter().any(|file| below(&place.folder, file).is_some()));
    }
    Ok(within.into_iter().next().or(holder))
}

/// The one project with that remote that holds the folder. Of two, neither is guessed.
async fn clone_of(db: &impl Sql, remote: &str, inner: &[&str]) -> ApiResult<Option<Place>> {
    let folders: Vec<String> = (0..=inner.len()).map(|depth| inner[..depth].join("/")).collect();
    let condition = "remote_key = $1 AND inner_path = ANY ($2) ORDER BY length(inner_path)";
    let mut clones = places(db, condition, &[&remote::key(remote), &folders]).await?;
    let is_alone = |best: &Place| {
        !clones.iter().any(|other| other.inner_path == best.inner_path && other.slug != best.slug)
    };
    Ok(if clones.last().is_some_and(is_alone) { clones.pop() } else { None })
}

impl Place {
    /// How far it is below the top of its repository.
    fn depth(&self) -> usize {
        self.inner_path.split('/').filter(|segment| !segment.is_empty()).count()
    }

    /// The same project, in a folder that the catalog does not have.
    fn seen_at(self, folder: String) -> Self {
        let is_excluded = self.recognition == Recognition::Excluded;
        let recognition = if is_excluded { self.recognition } else { Recognition::Remote };
        Self { folder, recognition, ..self }
    }
}
