//! A project as stored, and the facts that it shows.

use deadpool_postgres::Transaction;
use hangar_api::corrections::{Corrections, IconCorrection};
use hangar_api::curation::Marks;
use hangar_api::packages::PackageTally;
use hangar_api::projects::CopyOf;
use hangar_api::scan::{Checkout, Os};
use hangar_catalog::lineage::Lineage;
use hangar_catalog::liveness::{holds_on, live_first};
use hangar_catalog::{corrections, health, origin};
use jiff::Timestamp;
use tokio_postgres::Row;

use super::icon;
use crate::capture::credits;
use crate::database::sql::{Columns, Sql};
use crate::http::error::{ApiError, ApiResult};
use crate::owner;
use crate::packages::tally;

/// The SQL for a checkout whose project is not excluded.
pub const IS_ADMITTED: &str =
    "checkouts.project_id NOT IN (SELECT id FROM projects WHERE excluded_at IS NOT NULL)";

/// Makes writers to one project take turns, so that what each reads next includes the others' work.
pub async fn lock(transaction: &Transaction<'_>, project_id: i64) -> ApiResult<()> {
    transaction.run("SELECT FROM projects WHERE id = $1 FOR NO KEY UPDATE", &[&project_id]).await?;
    Ok(())
}

pub struct StoredProject {
    pub slug: String,
    pub added_at: Timestamp,
    /// The live one first, and missing ones last. Never empty.
    pub checkouts: Vec<StoredCheckout>,
    pub corrections: Corrections,
    pub marks: Marks,
    /// The live checkout's.
    pub packages: PackageTally,
    /// The live checkout's facts, with today's health and origin, as corrected.
    pub shown: Checkout,
    uploaded_icon_version: Option<String>,
}

pub struct StoredCheckout {
    pub id: i64,
    pub machine: String,
    pub os: Os,
    pub scanned_at: Timestamp,
    pub missing_since: Option<Timestamp>,
    pub copy_of: Option<CopyOf>,
    /// How many checkouts are a copy of this one.
    pub copies: u32,
    pub facts: Checkout,
    pub dependencies_hash: Vec<u8>,
    icon_version: Option<String>,
}

/// Where a project's [`PackageTally`] comes from.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Tallying {
    Anew,
    /// Its listing, if that is of the same packages. A look-up reaches it only once it has ended.
    AsListed,
}

impl StoredProject {
    /// Without a `live_checkout_id`, the live checkout is chosen anew.
    pub async fn load(
        db: &impl Sql,
        project_id: i64,
        live_checkout_id: Option<i64>,
    ) -> ApiResult<Self> {
        Self::load_with(db, project_id, live_checkout_id, Tallying::Anew).await
    }

    pub async fn load_with(
        db: &impl Sql,
        project_id: i64,
        live_checkout_id: Option<i64>,
        tallying: Tallying,
    ) -> ApiResult<Self> {
        let project = "
            SELECT projects.slug, created_at, projects.favourite, projects.hidden, coalesce(corrections, '{}') AS corrections,
                   icon_version, live_checkout_id AS was_live, dependencies_hash, packages
            FROM projects LEFT JOIN corrections ON corrections.project_id = id LEFT JOIN listings ON listings.project_id = id
            WHERE id = $1";
        let checkouts = format!("
            SELECT own.id, machines.name AS machine, os, own.scanned_at, own.missing_since, own.facts, icons.version, own.dependencies_hash,
                   projects.slug AS live_slug, live.path AS live_path, likeness,
                   (SELECT count(*) FROM copies WHERE live_checkout_id = own.id) AS copies, {} AS credits
            FROM checkouts AS own
            JOIN machines ON machines.id = own.machine_id
            LEFT JOIN icons ON icons.checkout_id = own.id
            LEFT JOIN copies ON copies.checkout_id = own.id
            LEFT JOIN checkouts AS live ON live.id = copies.live_checkout_id
            LEFT JOIN projects ON projects.id = live.project_id
            WHERE own.project_id = $1
              -- A repository that came back to its folder is shown there once.
              AND (own.displacement = 0 OR NOT EXISTS (
                  SELECT FROM checkouts WHERE (project_id, machine_id, path) = ($1, own.machine_id, own.path) AND id > own.id))
            ORDER BY own.id", credits::COLUMN);
        let now = Timestamp::now();
        // Sent together, since the wait for each costs more than the query.
        let (checkouts, project, owner) = tokio::try_join!(
            async { Ok(db.rows(&checkouts, &[&project_id]).await?) },
            async { Ok(db.row(project, &[&project_id]).await?) },
            owner::load(db),
        )?;
        let mut checkouts =
            checkouts.iter().map(StoredCheckout::read).collect::<ApiResult<Vec<_>>>()?;
        checkouts.sort_by_key(|checkout| !checkout.is_present());
        let present = checkouts.partition_point(StoredCheckout::is_present);
        let (present, missing) = checkouts.split_at_mut(present);
        for part in [present, missing] {
            live_first(part, |checkout| &checkout.facts, now);
        }
        let (Some(row), Some(best)) = (project, checkouts.first()) else {
            return Err(ApiError::internal(format!("project {project_id} has no checkout")));
        };
        let was_live: Option<i64> = row.try_get("was_live")?;
        let incumbent = checkouts.iter().find(|checkout| {
            Some(checkout.id) == was_live
                && checkout.is_present()
                && checkout.machine != best.machine
                && checkout.copy_of.is_none()
                && holds_on(&checkout.facts, &best.facts, now)
        });
        let live_id = live_checkout_id.unwrap_or(incumbent.unwrap_or(best).id);
        checkouts.sort_by_key(|checkout| checkout.id != live_id);
        let live = &checkouts[0];
        let corrections = row.json("corrections")?;
        let mut shown = live.facts.clone();
        let is_listed = was_live == Some(live.id)
            && row.try_get::<_, &[u8]>("dependencies_hash")? == live.dependencies_hash;
        let packages = match tallying {
            Tallying::AsListed if is_listed => row.json("packages")?,
            _ => tally::read(db, live.id).await?,
        };
        shown.health = health::assess_with(&shown, packages, now);
        shown.origin = origin::judge(&Lineage::from(&shown), &owner);
        corrections::apply(&mut shown, &corrections, live.os);
        Ok(Self {
            slug: row.try_get("slug")?,
            added_at: row.try_get("created_at")?,
            uploaded_icon_version: row.try_get("icon_version")?,
            marks: Marks { favourite: row.try_get("favourite")?, hidden: row.try_get("hidden")? },
            checkouts,
            corrections,
            packages,
            shown,
        })
    }

    pub fn live(&self) -> &StoredCheckout {
        &self.checkouts[0]
    }

    pub fn icon_address(&self) -> Option<String> {
        let version = match self.corrections.icon {
            Some(IconCorrection::Uploaded | IconCorrection::Removed) => &self.uploaded_icon_version,
            None => &self.live().icon_version,
        };
        version.as_ref().map(|version| icon::address(&self.slug, version))
    }
}

impl StoredCheckout {
    fn read(row: &Row) -> ApiResult<Self> {
        let copy_of = match row.try_get("live_slug")? {
            Some(slug) => Some(CopyOf {
                slug,
                path: row.try_get("live_path")?,
                likeness: row.json("likeness")?,
            }),
            None => None,
        };
        let mut facts: Checkout = row.json("facts")?;
        if let (Some(git), Some(credited)) = (&mut facts.git, row.optional_json("credits")?) {
            credits::apply(git, &credited);
        }
        Ok(Self {
            id: row.try_get("id")?,
            machine: row.try_get("machine")?,
            os: row.word("os")?,
            scanned_at: row.try_get("scanned_at")?,
            missing_since: row.try_get("missing_since")?,
            copy_of,
            copies: row.count("copies")?,
            facts,
            dependencies_hash: row.try_get("dependencies_hash")?,
            icon_version: row.try_get("version")?,
        })
    }

    pub fn is_present(&self) -> bool {
        self.missing_since.is_none()
    }
}
