//! Whether an offer arrived. A machine hashes what it finds, and the server compares the hashes.

use hangar_api::capture::{Sighting, Site};
use hangar_api::contract::Road;
use hangar_api::deliveries::Reception;

use crate::marker::{self, Marker, sha256};

/// More than any offer holds.
const MOST_UNITS: usize = 400;

/// The offers in `text`, which an agent recorded as added by a hook. It may hold other text too.
pub fn sightings(site: Site, text: &str) -> Vec<Sighting> {
    let mut found = Vec::new();
    let mut open: Option<(&str, usize)> = None;
    let sighting = |id: &str, seen: &str, is_whole: bool| Sighting {
        contract: id.to_owned(),
        site,
        whole: is_whole.then(|| sha256(seen)),
        units: units(seen).take(MOST_UNITS).map(sha256).collect(),
    };
    let mut last_end = 0;
    for (start, line) in lines(text) {
        let end = start + line.len();
        match (marker::parse(line), open) {
            (Some(Marker::End(id)), Some((opened, from))) if id == opened => {
                found.push(sighting(id, &text[from..end], true));
                (open, last_end) = (None, end);
            }
            (Some(Marker::End(id)), None) => {
                found.push(sighting(id, &text[last_end..end], false));
                last_end = end;
            }
            (Some(Marker::Begin(id)), _) => {
                found.extend(open.map(|(id, from)| sighting(id, &text[from..start], false)));
                open = Some((id, start));
            }
            _ => {}
        }
    }
    found.extend(open.map(|(id, from)| sighting(id, &text[from..], false)));
    found
}

/// Each with the byte at which it starts.
fn lines(text: &str) -> impl Iterator<Item = (usize, &str)> {
    text.split('\n').map(|line| (line.as_ptr().addr() - text.as_ptr().addr(), line))
}

/// A unit is a line that starts with a dash, and the indented lines after it.
fn units(text: &str) -> impl Iterator<Item = &str> {
    let mut lines = lines(text).peekable();
    std::iter::from_fn(move || {
        let (start, first) = lines.find(|(_, line)| line.starts_with("- "))?;
        let mut end = start + first.len();
        while let Some((at, line)) = lines.next_if(|(_, line)| line.starts_with("  ")) {
            end = at + line.len();
        }
        Some(&text[start..end])
    })
}

/// What the server kept of an offer.
#[derive(Debug)]
pub struct Offered<'a> {
    pub road: Road,
    pub rendered_hash: &'a str,
    pub unit_hashes: &'a [String],
}

#[derive(Debug, PartialEq)]
pub struct Arrival {
    pub reception: Reception,
    /// For each of the offer's units.
    pub intact: Vec<bool>,
}

/// None if it was seen where that offer cannot have been put.
pub fn judge(offer: &Offered<'_>, seen: &Sighting) -> Option<Arrival> {
    let fits = matches!(
        (offer.road, seen.site),
        (Road::Start, Site::Start | Site::AnyHook) | (Road::Edit, Site::Edit | Site::AnyHook)
    );
    let is_whole = seen.whole.as_deref() == Some(offer.rendered_hash);
    let intact: Vec<bool> =
        offer.unit_hashes.iter().map(|hash| is_whole || seen.units.contains(hash)).collect();
    let is_full = is_whole || (!intact.is_empty() && !intact.contains(&false));
    let reception = if is_full { Reception::Full } else { Reception::Partial };
    fits.then_some(Arrival { reception, intact })
}
