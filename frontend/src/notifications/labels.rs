//! Names for the kinds of channel and of event.

use hangar_api::notifications::{ChannelKind, EventKind};

use crate::i18n::t;
use crate::ui::Icon;

pub fn kind_name(kind: ChannelKind) -> String {
    match kind {
        ChannelKind::Webhook => "Webhook".into(),
        ChannelKind::Slack => "Slack".into(),
        ChannelKind::Discord => "Discord".into(),
        ChannelKind::Ntfy => "ntfy".into(),
        ChannelKind::Email => t!("channel-email"),
    }
}

pub fn kind_icon(kind: ChannelKind) -> Icon {
    match kind {
        ChannelKind::Webhook => Icon::Code,
        ChannelKind::Slack | ChannelKind::Discord => Icon::Chat,
        ChannelKind::Ntfy => Icon::Phone,
        ChannelKind::Email => Icon::Mail,
    }
}

/// Where its address comes from.
pub fn kind_hint(kind: ChannelKind) -> String {
    match kind {
        ChannelKind::Webhook => t!("channel-webhook-hint"),
        ChannelKind::Slack => t!("channel-slack-hint"),
        ChannelKind::Discord => t!("channel-discord-hint"),
        ChannelKind::Ntfy => t!("channel-ntfy-hint"),
        ChannelKind::Email => t!("channel-email-hint"),
    }
}

pub fn event_name(event: EventKind) -> String {
    match event {
        EventKind::Advisory => t!("notice-advisory"),
        EventKind::Secret => t!("notice-secret"),
        EventKind::Unbacked => t!("notice-unbacked"),
        EventKind::SilentMachine => t!("notice-silent"),
        EventKind::Proposal => t!("notice-proposal"),
        EventKind::Update => t!("notice-update"),
        EventKind::Brief => t!("notice-brief"),
        EventKind::Other => t!("unknown"),
    }
}
