//! How bad a vulnerability is, from what its records say.

use cvss::Cvss;
use hangar_api::advisories::AdvisorySeverity;

use super::record::{Affected, Record, Remarks};

/// What one record says of one package.
pub struct Rating {
    stated: Option<AdvisorySeverity>,
    /// The newest version of CVSS first.
    scores: Vec<(AdvisorySeverity, f64)>,
    is_notice: bool,
}

impl Rating {
    pub fn new(record: &Record, affected: &[&Affected]) -> Self {
        let of_package = affected.iter().map(|it| &it.database_specific);
        let mut remarks = of_package.chain([&record.database_specific]);
        let vectors = affected.iter().flat_map(|it| &it.severity).chain(&record.severity);
        let mut scores: Vec<_> = vectors.filter_map(|it| score(&it.score)).collect();
        scores.sort_by(|a, b| b.0.cmp(&a.0).then(b.1.total_cmp(&a.1)));
        Self {
            stated: remarks.clone().find_map(stated),
            scores: scores.iter().map(|&(version, score)| (band(version, score), score)).collect(),
            is_notice: remarks.any(|it| !it.informational.is_empty()),
        }
    }
}

/// The severity and the score. `ratings` are one vulnerability's, the preferred database's first.
pub fn combine(ratings: &[Rating]) -> (AdvisorySeverity, Option<f64>) {
    let scores = || ratings.iter().flat_map(|it| &it.scores).copied();
    let scored = scores().next();
    let severity = (ratings.iter().filter_map(|it| it.stated).max())
        .or_else(|| scored.map(|(severity, _)| severity))
        .or_else(|| ratings.iter().any(|it| it.is_notice).then_some(AdvisorySeverity::Low));
    // Of several scores, one that does not contradict the severity.
    let agreeing = scores().find(|it| Some(it.0) == severity);
    (severity.unwrap_or(AdvisorySeverity::Unknown), agreeing.or(scored).map(|(_, score)| score))
}

fn stated(remarks: &Remarks) -> Option<AdvisorySeverity> {
    match remarks.severity.trim().to_ascii_lowercase().as_str() {
        "critical" => Some(AdvisorySeverity::Critical),
        "high" => Some(AdvisorySeverity::High),
        "moderate" | "medium" => Some(AdvisorySeverity::Medium),
        "low" => Some(AdvisorySeverity::Low),
        _ => None,
    }
}

/// The vector's version of CVSS, and its score.
fn score(vector: &str) -> Option<(u8, f64)> {
    let parsed: Cvss = vector.trim().trim_end_matches('/').parse().ok()?;
    let (version, base_metrics, score) = match &parsed {
        Cvss::CvssV20(vector) => (2, 6, vector.score().value()),
        Cvss::CvssV30(vector) | Cvss::CvssV31(vector) => (3, 8, vector.base_score().value()),
        Cvss::CvssV40(vector) => (4, 11, vector.score().value()),
        _ => return None,
    };
    // The parser takes a vector that was cut short, and scores it as harmless.
    (parsed.metrics().count() >= base_metrics).then_some((version, score))
}

/// CVSS 2 has no critical band.
fn band(version: u8, score: f64) -> AdvisorySeverity {
    match score {
        9.0.. if version > 2 => AdvisorySeverity::Critical,
        7.0.. => AdvisorySeverity::High,
        4.0.. => AdvisorySeverity::Medium,
        _ => AdvisorySeverity::Low,
    }
}
