//! A message as the JSON that each service takes, within that service's limits.

use hangar_catalog::text::shorten;
use serde_json::{Value, json};

use super::Outgoing;
use crate::notifications::report::{MOST_ITEMS, REPORT_FORMAT};
use crate::notifications::wording::{Message, Section};

/// More would bury a chat.
const CHAT_LINES: usize = 10;
const SLACK_HEADER_CHARS: usize = 150;
const SLACK_SECTION_CHARS: usize = 3000;
const DISCORD_CHARS: usize = 2000;
const DISCORD_SUPPRESS_EMBEDS: u32 = 1 << 2;
/// ntfy makes an attachment of more than 4,096, and push services count the title too.
const NTFY_BYTES: usize = 3500;

/// The text with as many lines to a section as `fits` allows.
fn fullest(text: impl Fn(usize) -> String, fits: impl Fn(&str) -> bool) -> String {
    (1..=CHAT_LINES).rev().map(&text).find(|text| fits(text)).unwrap_or_else(|| text(0))
}

/// No service counts more characters than this.
fn length(text: &str) -> usize {
    text.encode_utf16().count()
}

pub fn webhook(outgoing: &Outgoing, message: &Message) -> Value {
    json!({
        "type": format!("hangar.{}", outgoing.kind),
        "version": REPORT_FORMAT,
        "timestamp": outgoing.reported_at,
        "title": message.title,
        "text": message.text(MOST_ITEMS),
        "url": outgoing.site,
        "data": outgoing.report,
    })
}

/// Lines are `plain_text`, in which Slack reads no markup and no mention.
pub fn slack(message: &Message) -> Value {
    let escape = |text: &str| text.replace('&', "&amp;").replace('<', "&lt;").replace('>', "&gt;");
    let plain = |text: String| json!({ "type": "plain_text", "text": text, "emoji": false });
    let mut blocks = vec![
        json!({ "type": "header", "text": plain(shorten(&message.title, SLACK_HEADER_CHARS)) }),
    ];
    for section in &message.sections {
        let heading = match &section.link {
            Some(link) => format!("*<{}|{}>*", escape(link), section.heading),
            None => format!("*{}*", section.heading),
        };
        let lines = fullest(
            |most| escape(&section.lines(most).join("\n")),
            |text| length(text) <= SLACK_SECTION_CHARS,
        );
        blocks.push(json!({ "type": "section", "text": { "type": "mrkdwn", "text": heading, "verbatim": true } }));
        blocks.push(json!({ "type": "section", "text": plain(lines) }));
    }
    json!({ "text": message.title, "blocks": blocks, "unfurl_links": false, "unfurl_media": false })
}

pub fn discord(message: &Message) -> Value {
    let section = |section: &Section, most| {
        let link = section.link.as_ref().map(|link| format!(" <{link}>")).unwrap_or_default();
        format!(
            "\n\n**{}**{link}\n{}",
            section.heading,
            escape_markdown(&section.lines(most).join("\n"))
        )
    };
    let whole = |most| {
        let sections: String = message.sections.iter().map(|it| section(it, most)).collect();
        format!("**{}**{sections}", message.title)
    };
    json!({
        "content": fullest(whole, |text| length(text) <= DISCORD_CHARS),
        "allowed_mentions": { "parse": [] },
        "flags": DISCORD_SUPPRESS_EMBEDS,
    })
}

/// Each line starts with a bullet, so the marks that count only at the start of one need nothing.
fn escape_markdown(text: &str) -> String {
    let mut escaped = String::new();
    for letter in text.chars() {
        if r"\*_~`|<>[]@:".contains(letter) {
            escaped.push('\\');
        }
        escaped.push(letter);
    }
    escaped
}

/// As JSON, so that no text travels in a header.
pub fn ntfy(outgoing: &Outgoing, message: &Message, topic: &str) -> Value {
    let report = &outgoing.report;
    let is_urgent = report.secrets.is_some() || report.advisories.is_some();
    let mut body = json!({
        "topic": topic,
        "title": message.title,
        "message": fullest(|most| message.text(most), |text| text.len() <= NTFY_BYTES),
        "priority": if is_urgent { 4 } else { 3 },
        "markdown": false,
    });
    if let Some(link) = message.sections.first().and_then(|section| section.link.as_ref()) {
        body["click"] = json!(link);
    }
    body
}
