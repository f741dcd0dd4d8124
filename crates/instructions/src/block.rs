//! Where the managed block lies in a text.

use std::ops::Range;

use hangar_api::instructions::BlockState;

use crate::markdown;

pub const BEGIN: &str = "<!-- hangar:begin -->";
pub const END: &str = "<!-- hangar:end -->";
/// Inside a block. What follows it is the digest of TASTE.md, which only a worker changes.
pub const TASTE: &str = "<!-- hangar:taste -->";
pub const BROKEN_HINT: &str = "Put back the other marker, or remove this one";

#[derive(Debug, Default)]
pub struct Markers {
    /// What lies between each pair, up to its digest.
    pub insides: Vec<Range<usize>>,
    /// The rest of each, which is empty without one.
    pub digests: Vec<Range<usize>>,
    pub unpaired: Vec<Range<usize>>,
}

/// Spares most files the parsing.
pub fn may_be_in(text: &str) -> bool {
    text.contains(BEGIN) || text.contains(END)
}

impl Markers {
    /// A marker in a code fence, in backticks or inside a sentence is only an example of one.
    pub fn find(text: &str) -> Self {
        let mut markers = Self::default();
        if !may_be_in(text) {
            return markers;
        }
        let code = markdown::code_ranges(text);
        let mut open: Option<Range<usize>> = None;
        for (at, _) in text.match_indices("<!-- hangar:") {
            let lead = text[..at].trim_end_matches([' ', '\t', '\u{feff}']);
            let is_in_place = lead.is_empty()
                || lead.ends_with(['\n', '\r'])
                || (open.is_some() && text[at..].starts_with(END));
            if markdown::covers(&code, at) || !is_in_place {
                continue;
            }
            if text[at..].starts_with(BEGIN) {
                markers.unpaired.extend(open.replace(at..at + BEGIN.len()));
            } else if text[at..].starts_with(END) {
                match open.take() {
                    Some(begin) => {
                        let digest =
                            text[begin.end..at].find(TASTE).map_or(at, |it| begin.end + it);
                        markers.insides.push(begin.end..digest);
                        markers.digests.push(digest..at);
                    }
                    None => markers.unpaired.push(at..at + END.len()),
                }
            }
        }
        markers.unpaired.extend(open);
        markers
    }

    /// All that lies between each pair.
    pub fn wholes(&self) -> Vec<Range<usize>> {
        self.insides
            .iter()
            .zip(&self.digests)
            .map(|(inside, digest)| inside.start..digest.end)
            .collect()
    }

    /// `summary` is what belongs inside, if that is known.
    pub fn state(&self, text: &str, summary: Option<&str>) -> BlockState {
        let holds =
            |summary, inside: &Range<usize>| lines(&text[inside.clone()]).eq(lines(summary));
        match summary {
            _ if !self.unpaired.is_empty() => BlockState::Broken,
            _ if self.insides.is_empty() => BlockState::Absent,
            None => BlockState::Unknown,
            Some(it) if self.insides.iter().all(|inside| holds(it, inside)) => BlockState::Current,
            Some(_) => BlockState::Stale,
        }
    }
}

/// Without blank lines, indents or the choice of bullet, which a formatter may have its way with.
pub fn lines(text: &str) -> impl Iterator<Item = &str> {
    let bare = text.lines().map(|line| line.trim().trim_start_matches(['-', '*', '+', ' ']));
    bare.filter(|line| !line.is_empty())
}
