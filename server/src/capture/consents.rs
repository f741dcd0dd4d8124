//! All that the owner has ever allowed and revoked. It is little, so it is read whole.

use std::collections::{BTreeMap, BTreeSet};

use hangar_api::consent::Grant;
use hangar_api::programs::AgentProgram;
use hangar_api::refusal::RefusalCode;
use hangar_memory::consent::{self, Allowed, Setting};
use jiff::Timestamp;

use crate::database::sql::{Columns, Sql};
use crate::http::error::{ApiError, ApiResult};

#[derive(Default)]
pub struct Consents {
    /// Since when each source has been allowed.
    pub sources: BTreeMap<AgentProgram, Timestamp>,
    settings: BTreeMap<(AgentProgram, Grant), Vec<Setting>>,
    /// The project that each one with a setting is part of today.
    homes: BTreeMap<i64, i64>,
    floors: BTreeMap<i64, Timestamp>,
}

impl Consents {
    pub async fn load(db: &impl Sql) -> ApiResult<Self> {
        let settings = "
            SELECT agent, purpose, project_id, coalesce(merged_into, id) AS home_id, notice, at
            FROM grant_settings LEFT JOIN projects ON id = project_id ORDER BY serial";
        let (sources, settings, floors) = tokio::try_join!(
            db.rows("SELECT * FROM sources", &[]),
            db.rows(settings, &[]),
            db.rows("SELECT * FROM capture_floors", &[]),
        )?;
        let mut consents = Self::default();
        for row in floors {
            consents.floors.insert(row.try_get("project_id")?, row.try_get("at")?);
        }
        for row in sources {
            let agent = row.word("agent")?;
            consents.sources.insert(agent, row.try_get("allowed_at")?);
        }
        for row in settings {
            let project: Option<i64> = row.try_get("project_id")?;
            let notice =
                row.try_get::<_, Option<i16>>("notice")?.map(|it| it.try_into().unwrap_or(0));
            let agent = row.word("agent")?;
            let setting = Setting { project, notice, at: row.try_get("at")? };
            let grant = row.word("purpose")?;
            consents.settings.entry((agent, grant)).or_default().push(setting);
            consents.homes.extend(project.zip(row.try_get("home_id")?));
        }
        Ok(consents)
    }

    /// The projects in `home` that have ever had a setting.
    pub fn members(&self, home: i64) -> Vec<i64> {
        self.homes.iter().filter(|(_, it)| **it == home).map(|(id, _)| *id).collect()
    }

    pub fn homes(&self) -> BTreeSet<i64> {
        self.homes.values().copied().collect()
    }

    /// Capture's setting, with the periods of every grant.
    pub fn allowed(&self, agent: AgentProgram, project_id: i64) -> Allowed {
        self.whole(agent, &self.members(project_id), self.floors.get(&project_id).copied())
    }

    pub fn everywhere(&self, agent: AgentProgram) -> Allowed {
        self.whole(agent, &[], None)
    }

    fn whole(&self, agent: AgentProgram, projects: &[i64], floor: Option<Timestamp>) -> Allowed {
        let mut allowed = self.among(agent, Grant::Capture, projects);
        for since in [&mut allowed.periods.receipts, &mut allowed.periods.facts] {
            *since = since.and(floor.max(*since));
        }
        for grant in Grant::OF_TURNS {
            let both =
                allowed.periods.receipts.zip(self.among(agent, grant, projects).periods.receipts);
            if let Some(since) = allowed.periods.of_turns_mut(grant) {
                *since = both.map(|(capture, own)| capture.max(own));
            }
        }
        allowed
    }

    /// One grant's own setting in a project or for all, whether or not capture lets it hold.
    pub fn setting(&self, agent: AgentProgram, grant: Grant, project_id: Option<i64>) -> Allowed {
        self.among(agent, grant, &project_id.map(|id| self.members(id)).unwrap_or_default())
    }

    /// Those whose own setting allows something, each taken apart from any merge.
    pub fn granted_projects(&self, agent: AgentProgram, grant: Grant) -> Vec<i64> {
        let is_granted = |allowed: Allowed| allowed.is_own && allowed.notice > 0;
        self.homes
            .keys()
            .copied()
            .filter(|id| is_granted(self.among(agent, grant, &[*id])))
            .collect()
    }

    fn among(&self, agent: AgentProgram, grant: Grant, projects: &[i64]) -> Allowed {
        consent::allowed(self.settings.get(&(agent, grant)).map_or(&[], Vec::as_slice), projects)
    }
}

/// Those that are set by project.
pub fn grants() -> impl Iterator<Item = Grant> + Clone {
    [Grant::Capture].into_iter().chain(Grant::OF_TURNS)
}

pub async fn add(
    db: &impl Sql,
    agent: AgentProgram,
    grant: Grant,
    setting: Setting,
) -> ApiResult<()> {
    let insert = "INSERT INTO grant_settings (agent, purpose, project_id, notice, at) VALUES ($1, $2, $3, $4, $5)";
    let (agent, grant, notice) =
        (agent.to_string(), grant.to_string(), setting.notice.map(i16::from));
    Ok(db.run(insert, &[&agent, &grant, &setting.project, &notice, &setting.at]).await.map(drop)?)
}

pub fn consent_required(agent: AgentProgram) -> ApiError {
    ApiError::new(
        RefusalCode::ConsentRequired,
        format!("Reading the history of {} is not allowed there", agent.name()),
        format!("`hangar memory allow {agent} capture` shows the notice, and allows it"),
    )
}
