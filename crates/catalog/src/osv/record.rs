//! The part of the OSV schema that Hangar reads.
//!
//! Many databases write these records, so a field of the wrong type is dropped and the rest kept.
//! No text keeps a NUL, which PostgreSQL's `jsonb` refuses.

use serde::de::{DeserializeOwned, Error, IgnoredAny};
use serde::{Deserialize, Deserializer, Serialize, Serializer};

use crate::text::{one_line, shorten};

/// Raise it when [`Record`] keeps something new, so that stored ones are fetched again.
pub const RECORD_FORMAT: i32 = 1;

const SUMMARY_CHARS: usize = 200;

#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
#[serde(remote = "Self", default)]
pub struct Record {
    #[serde(deserialize_with = "text")]
    pub id: String,
    #[serde(deserialize_with = "text")]
    pub modified: String,
    #[serde(deserialize_with = "text", skip_serializing_if = "String::is_empty")]
    pub published: String,
    /// Empty unless it was withdrawn.
    #[serde(deserialize_with = "text", skip_serializing_if = "String::is_empty")]
    pub withdrawn: String,
    #[serde(deserialize_with = "texts")]
    pub aliases: Vec<String>,
    /// One short line. Where the database gives none, the start of its details.
    #[serde(deserialize_with = "text")]
    pub summary: String,
    #[serde(deserialize_with = "text", skip_serializing)]
    details: String,
    #[serde(deserialize_with = "list")]
    pub(super) severity: Vec<Score>,
    #[serde(deserialize_with = "list")]
    pub(super) affected: Vec<Affected>,
    #[serde(deserialize_with = "lenient")]
    pub(super) database_specific: Remarks,
}

impl Record {
    pub fn without_details(id: &str) -> Self {
        Self { id: id.to_owned(), ..Self::default() }
    }
}

impl Serialize for Record {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        Self::serialize(self, serializer)
    }
}

impl<'de> Deserialize<'de> for Record {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        let mut record = Self::deserialize(deserializer)?;
        record.id = one_line(&record.id);
        if record.id.is_empty() {
            return Err(D::Error::missing_field("id"));
        }
        record.aliases = record.aliases.iter().map(|alias| one_line(alias)).collect();
        record.aliases.retain(|alias| !alias.is_empty());
        let details = std::mem::take(&mut record.details);
        let mut summary = one_line(&record.summary);
        if summary.is_empty() {
            let lines = details.lines().map(str::trim);
            let prose = lines.skip_while(|line| line.is_empty() || line.starts_with('#'));
            let paragraph: Vec<_> = prose.take_while(|line| !line.is_empty()).collect();
            summary = one_line(&paragraph.join(" "));
        }
        record.summary = shorten(&summary, SUMMARY_CHARS);
        Ok(record)
    }
}

#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub(super) struct Score {
    /// A CVSS vector, which tells its own version, or a rating of some other kind.
    #[serde(deserialize_with = "text")]
    pub score: String,
}

#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub(super) struct Remarks {
    #[serde(deserialize_with = "text", skip_serializing_if = "String::is_empty")]
    pub severity: String,
    /// RustSec's kind of notice, such as `unmaintained`.
    #[serde(deserialize_with = "text", skip_serializing_if = "String::is_empty")]
    pub informational: String,
}

#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub(super) struct Affected {
    #[serde(deserialize_with = "lenient")]
    pub package: Package,
    #[serde(deserialize_with = "list", skip_serializing_if = "Vec::is_empty")]
    pub severity: Vec<Score>,
    #[serde(deserialize_with = "list")]
    pub ranges: Vec<Range>,
    #[serde(deserialize_with = "texts", skip_serializing_if = "Vec::is_empty")]
    pub versions: Vec<String>,
    #[serde(deserialize_with = "lenient")]
    pub database_specific: Remarks,
}

#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub(super) struct Package {
    #[serde(deserialize_with = "text")]
    pub ecosystem: String,
    #[serde(deserialize_with = "text")]
    pub name: String,
    #[serde(deserialize_with = "text", skip_serializing_if = "String::is_empty")]
    pub purl: String,
}

#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub(super) struct Range {
    #[serde(rename = "type", deserialize_with = "text")]
    pub kind: String,
    #[serde(deserialize_with = "list")]
    pub events: Vec<Event>,
}

#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub(super) struct Event {
    #[serde(deserialize_with = "text", skip_serializing_if = "String::is_empty")]
    pub introduced: String,
    #[serde(deserialize_with = "text", skip_serializing_if = "String::is_empty")]
    pub fixed: String,
    #[serde(deserialize_with = "text", skip_serializing_if = "String::is_empty")]
    pub last_affected: String,
}

#[derive(Deserialize)]
#[serde(untagged)]
enum Maybe<T> {
    Valid(T),
    Other(IgnoredAny),
}

impl<T> Maybe<T> {
    fn valid(self) -> Option<T> {
        match self {
            Self::Valid(value) => Some(value),
            Self::Other(_) => None,
        }
    }
}

fn lenient<'de, D: Deserializer<'de>, T: DeserializeOwned + Default>(
    deserializer: D,
) -> Result<T, D::Error> {
    Ok(Maybe::deserialize(deserializer)?.valid().unwrap_or_default())
}

fn list<'de, D: Deserializer<'de>, T: DeserializeOwned>(
    deserializer: D,
) -> Result<Vec<T>, D::Error> {
    let items: Vec<Maybe<T>> = lenient(deserializer)?;
    Ok(items.into_iter().filter_map(Maybe::valid).collect())
}

fn text<'de, D: Deserializer<'de>>(deserializer: D) -> Result<String, D::Error> {
    Ok(lenient::<_, String>(deserializer)?.replace('\0', ""))
}

fn texts<'de, D: Deserializer<'de>>(deserializer: D) -> Result<Vec<String>, D::Error> {
    Ok(list::<_, String>(deserializer)?.iter().map(|text| text.replace('\0', "")).collect())
}
