//! How bad a vulnerability is, from what its records say.

use cvss::Cvss;
use hangar_api::advisories::AdvisorySeverity;

use super::record::{Affected, Record, Remarks};

/// What one record says of one package.
pub struct Rating {
    stated: Option<AdvisorySeverity>,
    scored: Option<(AdvisorySeverity, f64)>,
    is_notice: bool,
}

impl Rating {
    pub fn new(record: &Record, affected: &[&Affected]) -> Self {
        let of_package = affected.iter().map(|it| &it.database_specific);
        let mut remarks = of_package.chain([&record.database_specific]);
        let vectors = affected.iter().flat_map(|it| &it.severity).chain(&record.severity);
        // A vector that was cut short scores 0, which is no rating.
        let scores = vectors.filter_map(|it| score(&it.score)).filter(|(_, score)| *score > 0.0);
        let newest = scores.max_by(|a, b| a.0.cmp(&b.0).then(a.1.total_cmp(&b.1)));
        Self {
            stated: remarks.clone().find_map(stated),
            scored: newest.map(|(version, score)| (band(version, score), score)),
            is_notice: remarks.any(|it| !it.informational.is_empty()),
        }
    }
}

/// The severity and the score. `ratings` are one vulnerability's, the preferred database's first.
pub fn combine(ratings: &[Rating]) -> (AdvisorySeverity, Option<f64>) {
    let scored = ratings.iter().find_map(|it| it.scored);
    let severity = (ratings.iter().filter_map(|it| it.stated).max())
        .or_else(|| scored.map(|(severity, _)| severity))
        .or_else(|| ratings.iter().any(|it| it.is_notice).then_some(AdvisorySeverity::Low));
    // Of several scores, one that does not contradict the severity.
    let agreeing = ratings.iter().filter_map(|it| it.scored).find(|it| Some(it.0) == severity);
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
    match vector.trim().trim_end_matches('/').parse().ok()? {
        Cvss::CvssV20(vector) => Some((2, vector.score().value())),
        Cvss::CvssV30(vector) | Cvss::CvssV31(vector) => Some((3, vector.base_score().value())),
        Cvss::CvssV40(vector) => Some((4, vector.score().value())),
        _ => None,
    }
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
