//! Where the catalog sends its news, what became of each message, and snoozed risks.
//!
//! | Route | Body | Reply |
//! |---|---|---|
//! | `GET /api/channels` | | [`ChannelList`] |
//! | `POST /api/channels` | [`ChannelForm`] | 201, [`SavedChannel`] |
//! | `PATCH /api/channels/{id}` | [`ChannelForm`] | [`SavedChannel`] |
//! | `DELETE /api/channels/{id}` | | 204 |
//! | `POST /api/channels/{id}/test` | | [`Delivery`], sent or failed, within 45 seconds |
//! | `GET /api/deliveries` | [`DeliveryQuery`] | [`DeliveryList`] |
//! | `GET /api/snoozes` | | [`SnoozeList`] |
//! | `PUT /api/checkouts/{id}/snooze` | [`NewSnooze`] | [`SnoozeList`], of those it made |
//! | `PUT /api/projects/{slug}/snooze` | [`NewSnooze`] | The same, one for each checkout |
//! | `PUT /api/machines/{name}/snooze` | [`NewSnooze`] | The same |
//! | `DELETE` on those three | | [`SnoozeList`], of those it ended |
//!
//! A viewer may list snoozes. All else is the operator's.

use jiff::Timestamp;
use serde::{Deserialize, Serialize};
use utoipa::{IntoParams, ToSchema};

use crate::access::Secret;

pub const DEFAULT_UNBACKED_DAYS: u32 = 7;
/// Longer than a long weekend.
pub const DEFAULT_SILENT_DAYS: u32 = 4;
pub const DEFAULT_BRIEF_HOUR: u32 = 8;
/// The most that a snooze, `unbacked_days` and `silent_days` take. The least is 1.
pub const MAX_DAYS: u32 = 365;

words! {
    pub enum ChannelKind {
        /// JSON, signed as Standard Webhooks specifies.
        Webhook,
        Slack,
        Discord,
        Ntfy,
        Email,
    }

    pub enum EventKind {
        /// A high or critical advisory that is new to a project.
        Advisory,
        /// A committed key that is new to a project.
        Secret,
        /// Work that no remote has had for `unbacked_days`.
        Unbacked,
        /// A worker that was not stopped, and has not reported for `silent_days`.
        SilentMachine,
        /// A note that an agent proposed, and that waits for the owner.
        Proposal,
        /// An upgrade that was tried, and waits on its branch.
        Update,
        /// The daily brief, at `brief_hour`.
        Brief,
        /// One from a newer server. It cannot be chosen.
        #[serde(other)]
        Other,
    }

    pub enum MessageLanguage {
        En,
        Es,
    }

    pub enum MailSecurity {
        /// TLS from the first byte.
        Tls,
        /// TLS after the greeting. Nothing is sent to a server that does not offer it.
        Starttls,
        /// No encryption, even of the password.
        Plain,
    }

    pub enum DeliveryKind {
        /// All that a new channel, or a first scan, found.
        Summary,
        News,
        Brief,
        Test,
    }

    pub enum DeliveryState {
        /// For its first attempt or a later one, or for its channel to be resumed.
        Waiting,
        Sending,
        Sent,
        /// It will not be tried again.
        Failed,
    }

    pub enum FailureReason {
        /// `HANGAR_OFFLINE` forbids all but loopback.
        Offline,
        /// The name was not found, or the connection was refused or cut.
        Unreachable,
        Timeout,
        /// The certificate is not trusted, or the two sides do not agree on encryption.
        Tls,
        /// The address, the token or the login was not accepted.
        Unauthorized,
        /// Redirects are not followed.
        Redirected,
        RateLimited,
        /// The service has a fault of its own, which may pass.
        Unavailable,
        /// The service will not take this message.
        Rejected,
        #[serde(other)]
        Other,
    }
}

impl EventKind {
    pub const CHOICES: [Self; 7] = [
        Self::Advisory,
        Self::Secret,
        Self::Unbacked,
        Self::SilentMachine,
        Self::Proposal,
        Self::Update,
        Self::Brief,
    ];
    pub const DEFAULTS: [Self; 6] = [
        Self::Advisory,
        Self::Secret,
        Self::Unbacked,
        Self::SilentMachine,
        Self::Proposal,
        Self::Update,
    ];
}

impl MailSecurity {
    pub fn usual_port(self) -> u16 {
        match self {
            Self::Tls => 465,
            Self::Starttls => 587,
            Self::Plain => 25,
        }
    }
}

/// All that an e-mail channel needs but its password.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, ToSchema)]
pub struct MailSettings {
    /// The SMTP server's name or IP address.
    pub host: String,
    /// Null for 465 with `tls`, 587 with `starttls` and 25 with `plain`.
    #[serde(default)]
    pub port: Option<u16>,
    pub security: MailSecurity,
    /// Null to send without a login.
    #[serde(default)]
    pub username: Option<String>,
    /// `hangar@example.com` or `Hangar <hangar@example.com>`.
    pub from: String,
    /// 1 to 20, in the same forms.
    pub to: Vec<String>,
}

/// A new channel, or a change to one. A field that is absent or null keeps its value or its default.
///
/// A refusal's `field` names the one at fault, such as `url` or `mail.from`.
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize, ToSchema)]
#[serde(default, deny_unknown_fields)]
pub struct ChannelForm {
    /// A new channel needs one that no other has.
    pub name: Option<String>,
    /// A new channel needs it, and it cannot change.
    pub kind: Option<ChannelKind>,
    /// For all kinds but `email`; for ntfy, the topic's. It is never shown again.
    pub url: Option<Secret>,
    /// ntfy's access token; empty for none. It must be given again if `url` moves to another server.
    pub token: Option<Secret>,
    /// For `email`. It replaces the settings whole.
    pub mail: Option<MailSettings>,
    /// For `mail.username`. It must be given again if `mail.host` changes or encryption is turned off.
    pub password: Option<Secret>,
    /// Gives a webhook a new signing secret. The old one stops at once.
    pub renew_secret: bool,
    pub paused: Option<bool>,
    /// All but `brief` by default.
    pub events: Option<Vec<EventKind>>,
    /// English by default.
    pub language: Option<MessageLanguage>,
    pub unbacked_days: Option<u32>,
    pub silent_days: Option<u32>,
    /// From 0 to 23.
    pub brief_hour: Option<u32>,
    /// Such as `Europe/Madrid`; `UTC` by default.
    pub time_zone: Option<String>,
}

/// A channel, without its URL, token, password or signing secret.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, ToSchema)]
pub struct Channel {
    pub id: i64,
    pub name: String,
    pub kind: ChannelKind,
    /// Null unless it is `email`.
    pub mail: Option<MailSettings>,
    /// Whether a token or a password is stored.
    pub has_credential: bool,
    /// It sends nothing but tests. Once resumed, it tells what is still true in one message.
    pub paused: bool,
    pub events: Vec<EventKind>,
    pub language: MessageLanguage,
    pub unbacked_days: u32,
    pub silent_days: u32,
    pub brief_hour: u32,
    pub time_zone: String,
    pub created_at: Timestamp,
    pub last_delivery: Option<Delivery>,
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, ToSchema)]
pub struct ChannelList {
    /// By name.
    pub items: Vec<Channel>,
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, ToSchema)]
pub struct SavedChannel {
    pub channel: Channel,
    /// For a new webhook, and after `renew_secret`. It is shown only this once.
    pub signing_secret: Option<Secret>,
}

/// One message to one channel.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, ToSchema)]
pub struct Delivery {
    pub id: i64,
    pub channel_id: i64,
    /// The channel's name.
    pub channel: String,
    pub kind: DeliveryKind,
    /// The message's title, in the channel's language.
    pub title: String,
    pub state: DeliveryState,
    pub attempts: u32,
    /// Why the last attempt failed; null once it is sent.
    pub failure: Option<DeliveryFailure>,
    pub created_at: Timestamp,
    /// Null unless it is waiting.
    pub next_attempt_at: Option<Timestamp>,
    /// When it was sent, or given up.
    pub finished_at: Option<Timestamp>,
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, ToSchema)]
pub struct DeliveryFailure {
    pub reason: FailureReason,
    /// The HTTP status or the SMTP code, if there was a reply.
    pub status: Option<u16>,
    /// The cause, in English. It never holds a URL or a credential.
    pub error: String,
    /// The next step, in English.
    pub hint: String,
}

#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize, IntoParams)]
#[into_params(parameter_in = Query)]
#[serde(deny_unknown_fields)]
pub struct DeliveryQuery {
    /// Only those of the channel with this id.
    pub channel: Option<i64>,
    /// 50 by default, 500 at most.
    pub limit: Option<u32>,
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, ToSchema)]
pub struct DeliveryList {
    /// Newest first. Each channel keeps its last 200.
    pub items: Vec<Delivery>,
}

/// It replaces an earlier snooze. What is still true when it ends is told once more.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, ToSchema)]
#[serde(deny_unknown_fields)]
pub struct NewSnooze {
    /// From 1 to 365.
    pub days: u32,
}

/// No channel is told of a checkout's unbacked work, or of a machine's silence, until a date.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, ToSchema)]
pub struct Snooze {
    pub machine: String,
    /// Null when it is the machine's silence that is snoozed.
    pub checkout: Option<SnoozedCheckout>,
    pub until: Timestamp,
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, ToSchema)]
pub struct SnoozedCheckout {
    pub id: i64,
    pub slug: String,
    pub name: String,
    pub path: String,
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, ToSchema)]
pub struct SnoozeList {
    /// The first to end comes first.
    pub items: Vec<Snooze>,
}
