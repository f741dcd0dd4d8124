//! A channel with its credentials, which never leave the server.

use hangar_api::access::Secret;
use hangar_api::notifications::{Channel, ChannelKind, Delivery, EventKind, MessageLanguage};
use hangar_api::refusal::RefusalCode;
use tokio_postgres::Row;

use crate::database::sql::{Columns, Sql};
use crate::http::error::{ApiError, ApiResult};

#[derive(Debug, Clone)]
pub struct StoredChannel {
    pub shown: Channel,
    pub url: Option<Secret>,
    /// A webhook's signing secret, ntfy's token or the SMTP password.
    pub credential: Option<Secret>,
}

impl StoredChannel {
    pub async fn load(db: &impl Sql, id: i64) -> ApiResult<Self> {
        let row = db.row("SELECT * FROM channels WHERE id = $1", &[&id]).await?;
        Self::read(&row.ok_or_else(|| not_found(id))?)
    }

    pub fn read(row: &Row) -> ApiResult<Self> {
        let secret =
            |column| row.try_get::<_, Option<String>>(column).map(|it| it.map(Secret::from));
        let (kind, credential) = (row.word("kind")?, secret("credential")?);
        let events: Vec<&str> = row.try_get("events")?;
        let shown = Channel {
            id: row.try_get("id")?,
            name: row.try_get("name")?,
            kind,
            mail: row.optional_json("mail")?,
            has_credential: credential.is_some() && kind != ChannelKind::Webhook,
            paused: row.try_get("is_paused")?,
            events: events.into_iter().filter_map(|event| event.parse().ok()).collect(),
            language: row.try_get::<_, &str>("language")?.parse().unwrap_or(MessageLanguage::En),
            unbacked_days: row.count("unbacked_days")?,
            silent_days: row.count("silent_days")?,
            brief_hour: row.count("brief_hour")?,
            time_zone: row.try_get("time_zone")?,
            created_at: row.try_get("created_at")?,
            last_delivery: None,
        };
        Ok(Self { shown, url: secret("url")?, credential })
    }

    pub fn takes(&self, event: EventKind) -> bool {
        self.shown.events.contains(&event)
    }

    pub fn has_same_destination(&self, other: &Self) -> bool {
        (&self.url, &self.shown.mail, &self.credential)
            == (&other.url, &other.shown.mail, &other.credential)
    }

    pub fn show(self, last_delivery: Option<Delivery>) -> Channel {
        Channel { last_delivery, ..self.shown }
    }
}

pub fn not_found(id: i64) -> ApiError {
    ApiError::new(
        RefusalCode::NotFound,
        format!("No channel has the id {id}"),
        "`hangar notify list` shows them",
    )
}
