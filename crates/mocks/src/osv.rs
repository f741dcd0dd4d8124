//! OSV's batch query and its records.

use std::collections::{BTreeMap, BTreeSet, HashMap};

use axum::http::{Method, StatusCode};
use hangar_api::dependencies::Ecosystem;
use serde_json::{Value, json};
use strum::VariantArray;

use crate::server::Answer;
use crate::{Request, registries};

const MAX_QUERIES: usize = 1000;
const PAGE_SIZE: usize = 1000;

/// Builds a record in OSV's format.
#[derive(Debug, Clone)]
pub struct Advisory(Value);

impl Advisory {
    /// One that affects `versions`, and by its range all others, until it is `fixed`.
    pub fn new(id: &str, ecosystem: Ecosystem, name: &str, versions: &[&str]) -> Self {
        let package = match osv_name(ecosystem) {
            Some(written) => json!({ "ecosystem": written, "name": name }),
            None => json!({ "name": name, "purl": format!("pkg:cargo/{name}") }),
        };
        let is_semver = matches!(ecosystem, Ecosystem::Npm | Ecosystem::Go | Ecosystem::Cargo);
        let kind = if is_semver { "SEMVER" } else { "ECOSYSTEM" };
        let ranges = json!([{ "type": kind, "events": [{ "introduced": "0" }] }]);
        Self(json!({
            "schema_version": "1.7.0",
            "id": id,
            "published": "2026-01-05T10:00:00Z",
            "modified": "2026-01-06T10:00:00.123456Z",
            "summary": format!("A flaw in {name}"),
            "affected": [{ "package": package, "ranges": ranges, "versions": versions }],
        }))
    }

    pub fn fixed(mut self, version: &str) -> Self {
        self.0["affected"][0]["ranges"][0]["events"] =
            json!([{ "introduced": "0" }, { "fixed": version }]);
        self
    }

    /// `LOW`, `MODERATE`, `HIGH` or `CRITICAL`.
    pub fn severity(self, severity: &str) -> Self {
        self.with("database_specific", json!({ "severity": severity }))
    }

    pub fn cvss(self, vector: &str) -> Self {
        let major = vector.strip_prefix("CVSS:").and_then(|rest| rest.get(..1)).unwrap_or("2");
        self.with("severity", json!([{ "type": format!("CVSS_V{major}"), "score": vector }]))
    }

    pub fn aliases(self, aliases: &[&str]) -> Self {
        self.with("aliases", aliases)
    }

    /// Sets any other field, such as `summary`, `modified` or `withdrawn`.
    pub fn with(mut self, field: &str, value: impl Into<Value>) -> Self {
        self.0[field] = value.into();
        self
    }
}

impl From<Advisory> for Value {
    fn from(advisory: Advisory) -> Self {
        advisory.0
    }
}

/// Cargo's packages go by their purl.
fn osv_name(ecosystem: Ecosystem) -> Option<&'static str> {
    Some(match ecosystem {
        Ecosystem::Npm => "npm",
        Ecosystem::Pub => "Pub",
        Ecosystem::Pypi => "PyPI",
        Ecosystem::Go => "Go",
        Ecosystem::Cargo => return None,
        Ecosystem::Rubygems => "RubyGems",
        Ecosystem::Composer => "Packagist",
        Ecosystem::Maven => "Maven",
        Ecosystem::Nuget => "NuGet",
    })
}

/// An ecosystem, a name and a version.
type Key = (Ecosystem, String, String);

fn key(package: &Value, version: &Value) -> Option<Key> {
    let (ecosystem, name) =
        match package["purl"].as_str().and_then(|it| it.strip_prefix("pkg:cargo/")) {
            Some(name) => (Ecosystem::Cargo, name),
            None => {
                let written = package["ecosystem"].as_str()?;
                let ecosystem =
                    Ecosystem::VARIANTS.iter().find(|it| osv_name(**it) == Some(written))?;
                (*ecosystem, package["name"].as_str()?)
            }
        };
    let name =
        if ecosystem == Ecosystem::Pypi { registries::key(ecosystem, name) } else { name.into() };
    Some((ecosystem, name, version.as_str()?.trim_start_matches('v').into()))
}

fn keys(record: &Value) -> impl Iterator<Item = Key> {
    record["affected"].as_array().into_iter().flatten().flat_map(|affected| {
        let versions = affected["versions"].as_array().into_iter().flatten();
        versions.filter_map(|version| key(&affected["package"], version))
    })
}

#[derive(Default)]
pub struct Database {
    records: BTreeMap<String, Value>,
    ids: HashMap<Key, BTreeSet<String>>,
    pub page_size: Option<usize>,
    pub rejected: Vec<String>,
}

impl Database {
    pub fn insert(&mut self, record: Value) {
        let id = record["id"].as_str().expect("a record with an id").to_owned();
        self.remove(&id);
        for key in keys(&record) {
            self.ids.entry(key).or_default().insert(id.clone());
        }
        self.records.insert(id, record);
    }

    pub fn remove(&mut self, id: &str) {
        for key in self.records.remove(id).iter().flat_map(keys) {
            self.ids.entry(key).or_default().remove(id);
        }
    }

    pub fn answer(&self, method: &Method, request: &Request) -> Option<Answer> {
        if method == Method::POST && request.path == "/v1/querybatch" {
            let invalid = || Answer::json(json!({ "code": 3, "message": "invalid query" }));
            let answer = self.batch(&request.body).map(Answer::json);
            return Some(answer.unwrap_or_else(|| invalid().status(StatusCode::BAD_REQUEST)));
        }
        let id = request.path.strip_prefix("/v1/vulns/").filter(|_| method == Method::GET)?;
        self.records.get(id).cloned().map(Answer::json)
    }

    /// One invalid query fails them all.
    fn batch(&self, body: &str) -> Option<Value> {
        let body: Value = serde_json::from_str(body).ok()?;
        let queries = body["queries"].as_array().filter(|it| it.len() <= MAX_QUERIES)?;
        let results: Option<Vec<_>> = queries.iter().map(|query| self.page(query)).collect();
        Some(json!({ "results": results? }))
    }

    fn page(&self, query: &Value) -> Option<Value> {
        let package = &query["package"];
        let key = key(package, &query["version"]).filter(|key| !self.rejected.contains(&key.1))?;
        if package["purl"].is_string() && package.as_object()?.len() > 1 {
            return None;
        }
        let start = match query["page_token"].as_str() {
            Some(token) => token.strip_prefix("after-")?.parse().ok()?,
            None => 0,
        };
        let ids: Vec<_> = self.ids.get(&key).into_iter().flatten().collect();
        let end = ids.len().min(start + self.page_size.unwrap_or(PAGE_SIZE));
        let entry = |id: &&String| json!({ "id": id, "modified": self.records[*id]["modified"] });
        // Empty fields are left out, as in any JSON that is made from protocol buffers.
        let mut result = json!({});
        if start < end {
            result["vulns"] = ids[start..end].iter().map(entry).collect();
        }
        if end < ids.len() {
            result["next_page_token"] = format!("after-{end}").into();
        }
        Some(result)
    }
}
