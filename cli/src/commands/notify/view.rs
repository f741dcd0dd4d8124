//! Channels, deliveries and snoozes as text.

use hangar_api::notifications::{
    Channel, ChannelList, Delivery, DeliveryList, DeliveryState, EventKind, Snooze, SnoozeList,
};
use jiff::Timestamp;

use crate::terminal::table::{self, Column};
use crate::terminal::{self, Tone, printable};
use crate::views::words::{ago, count, date};

pub fn channels(list: &ChannelList) -> String {
    if list.items.is_empty() {
        return "No channel is set up. `hangar notify add --help` shows how to add one.".to_owned();
    }
    list.items.iter().map(channel).collect::<Vec<_>>().join("\n\n")
}

pub fn channel(channel: &Channel) -> String {
    let event = |event: &EventKind| match event {
        EventKind::Unbacked => format!("{event} ({})", count(channel.unbacked_days, "day")),
        EventKind::SilentMachine => format!("{event} ({})", count(channel.silent_days, "day")),
        EventKind::Brief => format!("{event} ({:02}:00 {})", channel.brief_hour, channel.time_zone),
        _ => event.to_string(),
    };
    let events = channel.events.iter().map(event).collect::<Vec<_>>().join(", ");
    let mail = channel.mail.as_ref();
    let server = mail.map(|mail| {
        let login = mail.username.as_ref().map(|user| format!(", as {user}")).unwrap_or_default();
        let port = mail.port.unwrap_or(mail.security.usual_port());
        format!("{}, port {port}, {}{login}", mail.host, mail.security)
    });
    let last = channel.last_delivery.as_ref().map(|last| {
        let cause = last.failure.as_ref().map(|failure| format!(". {}", failure.error));
        format!("{}, {}{}", state(last).1, ago(last.created_at), cause.unwrap_or_default())
    });
    let paused = if channel.paused { Tone::Warning.paint(", paused") } else { String::new() };
    terminal::fields(
        format!(
            "{} ({}, {}{paused})",
            Tone::Strong.paint(&channel.name),
            channel.kind,
            channel.language
        ),
        [
            ("Events", Some(if events.is_empty() { "none".to_owned() } else { events })),
            ("Server", server),
            ("From", mail.map(|mail| mail.from.clone())),
            ("To", mail.map(|mail| mail.to.join(", "))),
            ("Last", last),
        ],
    )
}

pub fn state(delivery: &Delivery) -> (Tone, String) {
    let minutes =
        delivery.next_attempt_at.map_or(0, |at| at.duration_since(Timestamp::now()).as_mins());
    match delivery.state {
        DeliveryState::Sent => (Tone::Good, "Sent".to_owned()),
        DeliveryState::Failed => (Tone::Bad, "Failed".to_owned()),
        DeliveryState::Sending => (Tone::Plain, "Sending".to_owned()),
        DeliveryState::Waiting if minutes > 0 => {
            (Tone::Warning, format!("Waiting {}", count(minutes, "minute")))
        }
        DeliveryState::Waiting => (Tone::Warning, "Waiting".to_owned()),
    }
}

pub fn deliveries(list: &DeliveryList) -> String {
    if list.items.is_empty() {
        return "Nothing has been sent yet.".to_owned();
    }
    let row = |delivery: &Delivery| {
        [
            (Tone::Plain, ago(delivery.created_at)),
            (Tone::Strong, delivery.channel.clone()),
            state(delivery),
            (Tone::Plain, delivery.attempts.to_string()),
            (Tone::Plain, delivery.title.clone()),
            (Tone::Bad, delivery.failure.as_ref().map(|it| it.error.clone()).unwrap_or_default()),
        ]
    };
    let columns = [
        Column::new("When"),
        Column::new("Channel").between(8, 24),
        Column::new("State"),
        Column::new("Attempts").numeric().optional(1),
        Column::new("Message").between(16, 80),
        Column::new("Last error").between(24, 100),
    ];
    table::render(columns, list.items.iter().map(row))
}

fn snoozed(snooze: &Snooze) -> String {
    printable(&match &snooze.checkout {
        Some(checkout) => format!(
            "the unbacked work of {} ({} on {})",
            checkout.name, checkout.path, snooze.machine
        ),
        None => format!("the silence of {}", snooze.machine),
    })
}

pub fn snoozes(list: &SnoozeList) -> String {
    if list.items.is_empty() {
        return "Nothing is snoozed.".to_owned();
    }
    list.items
        .iter()
        .map(|snooze| format!("Until {}: {}\n", date(snooze.until), snoozed(snooze)))
        .collect()
}

pub fn changed_snoozes(list: &SnoozeList, have_ended: bool) -> String {
    if list.items.is_empty() {
        return "It was not snoozed.".to_owned();
    }
    let line = |snooze: &Snooze| {
        if have_ended {
            format!("No longer snoozed: {}.\n", snoozed(snooze))
        } else {
            format!("Snoozed {} until {}.\n", snoozed(snooze), date(snooze.until))
        }
    };
    list.items.iter().map(line).collect()
}
