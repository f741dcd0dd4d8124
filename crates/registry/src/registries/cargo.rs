//! Cargo's sparse index: a line of JSON for each version.

use hangar_api::dependencies::Ecosystem;
use reqwest::StatusCode;
use serde::Deserialize;

use super::Listing;
use crate::Release;
use crate::http::Request;
use crate::service::{Lookup, Outcome};

const ABSENT: [StatusCode; 3] =
    [StatusCode::NOT_FOUND, StatusCode::GONE, StatusCode::UNAVAILABLE_FOR_LEGAL_REASONS];

#[derive(Deserialize)]
struct Line {
    vers: String,
    yanked: Option<bool>,
}

pub fn path(name: &str) -> String {
    // A crate's name is ASCII, or it would have been refused.
    let name = name.to_ascii_lowercase();
    match name.len() {
        length @ ..=2 => format!("/{length}/{name}"),
        3 => format!("/3/{}/{name}", &name[..1]),
        _ => format!("/{}/{}/{name}", &name[..2], &name[2..4]),
    }
}

pub async fn release(lookup: &Lookup<'_>, name: &str) -> Outcome<Option<Release>> {
    let reply = lookup.send(&Request::get(path(name)).accepting("text/plain").large()).await?;
    if ABSENT.contains(&reply.status) {
        return Ok(None);
    }
    let mut listing = Listing::default();
    for line in lookup.body(reply)?.trim_ascii().split(|byte| *byte == b'\n') {
        let line: Line = lookup.parse(line)?;
        listing.add(line.vers, line.yanked == Some(true));
    }
    Ok(listing.release(Ecosystem::Cargo))
}
