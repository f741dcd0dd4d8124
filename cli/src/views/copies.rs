//! Families of copies.

use hangar_api::families::{CopyReason, Likeness};
use hangar_api::risk::Backup;

use super::checkout::join;
use super::words::{bytes, count, percent};
use crate::terminal::{Tone, printable};

pub struct Member<'a> {
    pub path: String,
    pub backup: Backup,
    /// None for the live one.
    pub likeness: Option<&'a Likeness>,
}

/// Each family is a title and its members, the live one first.
pub fn report<'a>(families: impl IntoIterator<Item = (String, Vec<Member<'a>>)>) -> String {
    let (mut text, mut copies, mut redundant) = (String::new(), 0_u32, 0_u64);
    for (title, members) in families {
        text += &format!("{}\n", Tone::Strong.paint(&title));
        for member in members {
            let path = printable(&member.path);
            let Some(likeness) = member.likeness else {
                text += &format!("  {}  {path}\n", Tone::Good.paint("live"));
                continue;
            };
            (copies, redundant) = (copies + 1, redundant.saturating_add(likeness.redundant_bytes));
            let warning = match member.backup {
                Backup::Pushed => String::new(),
                Backup::Unknown => format!(" · {}", Tone::Warning.paint("backup unknown")),
                Backup::Unbacked => format!(" · {}", Tone::Bad.paint("holds unbacked work")),
            };
            text += &format!(
                "  copy  {path}\n        {}{warning}\n",
                Tone::Quiet.paint(&compared(likeness))
            );
        }
        text.push('\n');
    }
    if copies == 0 {
        return "No copies.".to_owned();
    }
    format!(
        "{text}{} with {} of source. Hangar deletes nothing.",
        count(copies, "copy"),
        bytes(redundant)
    )
}

pub fn compared(likeness: &Likeness) -> String {
    let reason = match likeness.reason {
        CopyReason::SameHistory => "same history",
        CopyReason::SameRemote => "same remote",
        CopyReason::SameDependencies => "same name and similar dependencies",
        CopyReason::SameNames => "same names",
    };
    let sureness = if likeness.confidence < 1.0 {
        format!(" ({} sure)", percent(likeness.confidence))
    } else {
        String::new()
    };
    let age = likeness.days_behind.filter(|days| *days != 0).map(|days| {
        format!(
            "{} {}",
            count(days.unsigned_abs(), "day"),
            if days > 0 { "behind" } else { "newer" }
        )
    });
    join(
        [format!("{reason}{sureness}")]
            .into_iter()
            .chain(age)
            .chain([bytes(likeness.redundant_bytes)]),
    )
}
