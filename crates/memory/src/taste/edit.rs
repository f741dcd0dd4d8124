//! Carries out the server's orders on the text that they were given for.

use std::collections::BTreeMap;
use std::ops::Range;

use hangar_api::taste::{Replaced, TasteLine, TasteOrders};

use super::{EDITION, FORMAT, TasteDocument};

const OPENING: &str = "# Taste\n\n\
Hangar gives each line below to your coding agents. Add a line to teach one, rewrite a line to make it \
your own, or delete a line to veto it. Start a line with `only in PROJECT:` to limit it.\n";

fn written(TasteLine { project, text, id, .. }: &TasteLine) -> String {
    let scope = project.as_ref().map(|slug| format!("only in {slug}: ")).unwrap_or_default();
    let comment = id.as_ref().map(|id| format!(" <!-- {id} -->")).unwrap_or_default();
    format!("- {scope}{text}{comment}\n")
}

impl TasteDocument {
    /// None if there is nothing to do.
    pub fn edited(
        &self,
        TasteOrders { edition, replaced, added, .. }: &TasteOrders,
    ) -> Option<String> {
        if replaced.is_empty() && added.is_empty() {
            return None;
        }
        let replacement = |Replaced { index, by }: &Replaced| {
            Some((
                self.ranges.get(*index as usize)?.clone(),
                by.as_ref().map(written).unwrap_or_default(),
            ))
        };
        let mut edits: Vec<(Range<usize>, String)> =
            replaced.iter().filter_map(replacement).collect();
        let (mut by_topic, mut sections) = (BTreeMap::<_, String>::new(), String::new());
        for line in added {
            by_topic
                .entry(line.topic.as_deref().unwrap_or("other"))
                .or_default()
                .push_str(&written(line));
        }
        for (topic, lines) in by_topic {
            let last = self.lines.iter().rposition(|line| line.topic.as_deref() == Some(topic));
            match (
                last.map(|at| self.ranges[at].end),
                self.headings.iter().find(|it| it.0 == topic),
            ) {
                (Some(end), _) => edits.push((end..end, lines)),
                // The blank line keeps what follows from reading as more of the last bullet.
                (None, Some((_, heading))) => {
                    let gap =
                        if self.text[heading.end..].starts_with(|c| c != '\n') { "\n" } else { "" };
                    edits.push((heading.end..heading.end, format!("\n{lines}{gap}")));
                }
                (None, None) => sections.push_str(&format!("\n## {topic}\n\n{lines}")),
            }
        }
        edits.sort_by_key(|(range, _)| (range.start, range.end));
        edits.dedup_by(|later, earlier| later.0.start < earlier.0.end);
        let mut text = self.text.clone();
        for (range, new) in edits.into_iter().rev() {
            text.replace_range(range, &new);
        }
        let marker = format!("<!-- hangar-taste {FORMAT} edition {edition} -->");
        let text = match EDITION.is_match(&text) {
            true => EDITION.replace(&text, marker).into_owned(),
            false if text.trim().is_empty() && self.lines.is_empty() => {
                format!("{marker}\n{OPENING}")
            }
            false => format!("{marker}\n{text}"),
        };
        let text = format!("{}\n{sections}", text.trim_end_matches('\n'));
        Some(if self.has_crlf { text.replace('\n', "\r\n") } else { text })
    }
}
