//! OSV's two calls: which advisories a version has, and what one says.

use std::collections::HashSet;

use hangar_api::dependencies::Ecosystem;
use hangar_catalog::osv::{Record, ecosystem_name};
use hangar_catalog::packages::pypi_name;
use reqwest::StatusCode;
use serde::Deserialize;
use serde_json::{Value, json};

use crate::http::Request;
use crate::service::{Lookup, Outcome};
use crate::{Listed, PackageVersion, Settings, names};

const MAX_PAGES: usize = 100;
/// With more rejections than this in a batch, the versions are not what is wrong.
const MAX_REJECTED: usize = 16;

#[derive(Deserialize)]
struct Answers {
    results: Vec<Answer>,
}

#[derive(Deserialize)]
struct Answer {
    vulns: Option<Vec<Entry>>,
    next_page_token: Option<String>,
}

#[derive(Deserialize)]
struct Entry {
    id: String,
    #[serde(default)]
    modified: String,
}

/// A query, with its place among the versions and the number of pages read for it.
struct Open {
    place: usize,
    query: Value,
    pages: usize,
}

pub fn is_id(id: &str) -> bool {
    id.len() <= 128
        && id.starts_with(|c: char| c.is_ascii_alphanumeric())
        && id.chars().all(|c| c.is_ascii_alphanumeric() || "-_.:".contains(c))
}

/// `None` for what must not be sent. Without an exact version, OSV would list every advisory.
pub fn query(settings: &Settings, package: &PackageVersion) -> Option<Value> {
    let PackageVersion { ecosystem, name, version } = package;
    if !settings.may_send(*ecosystem, name) || !names::is_version(version) {
        return None;
    }
    let name = match ecosystem {
        Ecosystem::Pypi => pypi_name(name),
        Ecosystem::Composer => name.to_lowercase(),
        _ => name.clone(),
    };
    let package = match ecosystem_name(*ecosystem) {
        Some(ecosystem) => json!({ "ecosystem": ecosystem, "name": name }),
        None => json!({ "purl": format!("pkg:cargo/{name}") }),
    };
    // Go's records write versions without the `v`.
    let bare = version.strip_prefix('v').filter(|it| *ecosystem == Ecosystem::Go && !it.is_empty());
    Some(json!({ "package": package, "version": bare.unwrap_or(version) }))
}

pub async fn listed(
    lookup: &Lookup<'_>,
    queries: Vec<Option<Value>>,
) -> Outcome<Vec<Option<Vec<Listed>>>> {
    let mut lists: Vec<Option<Vec<Listed>>> = vec![None; queries.len()];
    let open =
        |(place, query): (usize, Option<Value>)| Some(Open { place, query: query?, pages: 0 });
    let mut batches: Vec<Vec<Open>> =
        vec![queries.into_iter().enumerate().filter_map(open).collect()];
    let asked = batches[0].len();
    let mut rejected = 0;
    while let Some(mut batch) = batches.pop() {
        let queries: Vec<_> = batch.iter().map(|open| &open.query).collect();
        let body = json!({ "queries": queries }).to_string();
        let reply = lookup.send(&Request::post("/v1/querybatch".into(), body)).await?;
        // One bad query fails its batch, and OSV does not say which: halving finds it.
        if reply.status == StatusCode::BAD_REQUEST && batch.iter().all(|open| open.pages == 0) {
            if batch.len() > 1 {
                let half = batch.split_off(batch.len() / 2);
                batches.extend([half, batch]);
                continue;
            }
            rejected += 1;
            if rejected < asked && rejected <= MAX_REJECTED {
                continue;
            }
        }
        let answers: Answers = lookup.parse(&lookup.body(reply)?)?;
        let unfinished = gather(lookup, batch, answers.results, &mut lists)?;
        if !unfinished.is_empty() {
            batches.push(unfinished);
        }
    }
    for list in lists.iter_mut().flatten() {
        let mut seen = HashSet::new();
        list.retain(|listed| seen.insert(listed.id.clone()));
    }
    Ok(lists)
}

/// Adds a page of answers to `lists`, and returns the queries that have another.
fn gather(
    lookup: &Lookup<'_>,
    batch: Vec<Open>,
    answers: Vec<Answer>,
    lists: &mut [Option<Vec<Listed>>],
) -> Outcome<Vec<Open>> {
    if answers.len() != batch.len() {
        return Err(lookup.bad_reply("does not have one result for each query"));
    }
    let mut unfinished = Vec::new();
    for (mut open, answer) in batch.into_iter().zip(answers) {
        let list = lists[open.place].get_or_insert_default();
        for Entry { id, modified } in answer.vulns.unwrap_or_default() {
            if !is_id(&id) || modified.len() > 64 || modified.contains(char::is_control) {
                return Err(lookup.bad_reply("lists a malformed advisory"));
            }
            list.push(Listed { id, modified });
        }
        if let Some(token) = answer.next_page_token.filter(|token| !token.is_empty()) {
            open.pages += 1;
            if open.pages == MAX_PAGES {
                return Err(lookup.bad_reply(&format!("runs to over {MAX_PAGES} pages")));
            }
            open.query["page_token"] = token.into();
            unfinished.push(open);
        }
    }
    Ok(unfinished)
}

pub async fn record(lookup: &Lookup<'_>, id: &str) -> Outcome<Option<Record>> {
    let record: Option<Record> = lookup.json(Request::get(format!("/v1/vulns/{id}"))).await?;
    match record {
        Some(record) if !is_id(&record.id) => Err(lookup.bad_reply("is not an advisory")),
        record => Ok(record),
    }
}
