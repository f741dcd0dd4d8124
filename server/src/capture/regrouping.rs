//! Keeps a merge, a split or a readmission from having more read than the owner allowed.

use std::collections::BTreeMap;

use hangar_api::consent::Grant;
use hangar_api::programs::AgentProgram;
use hangar_memory::consent::Setting;
use jiff::Timestamp;

use super::consents::{self, Consents};
use crate::database::sql::{Lock, Sql};
use crate::http::error::ApiResult;
use crate::offers::generation;
use crate::studies;

/// For each grant of each allowed source, the least that was allowed in any of the projects before the change.
pub struct Regrouping(BTreeMap<(AgentProgram, Grant), u8>);

impl Regrouping {
    pub async fn begin(db: &impl Sql, project_ids: &[i64]) -> ApiResult<Self> {
        db.lock(Lock::Memory).await?;
        let consents = Consents::load(db).await?;
        let least = |(agent, grant)| {
            let notices =
                project_ids.iter().map(|id| consents.setting(agent, grant, Some(*id)).notice);
            ((agent, grant), notices.min().unwrap_or(0))
        };
        let all = consents
            .sources
            .keys()
            .flat_map(|&agent| consents::grants().map(move |it| (agent, it)));
        Ok(Self(all.map(least).collect()))
    }

    /// Holds the projects that the change leaves to that, and starts their periods anew.
    pub async fn finish(self, db: &impl Sql, project_ids: &[i64]) -> ApiResult<()> {
        let (consents, at) = (Consents::load(db).await?, Timestamp::now());
        for &id in project_ids {
            for (&(agent, grant), &least) in &self.0 {
                if consents.setting(agent, grant, Some(id)).notice > least {
                    let setting = Setting { project: Some(id), notice: Some(least), at };
                    consents::add(db, agent, grant, setting).await?;
                }
            }
            let raise = "INSERT INTO capture_floors VALUES ($1, $2) ON CONFLICT (project_id) DO UPDATE SET at = $2";
            db.run(raise, &[&id, &at]).await?;
            generation::advance(db, Some(id)).await?;
        }
        studies::void_lapsed(db).await
    }
}
