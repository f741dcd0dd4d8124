//! A check's outcome as SARIF 2.1.0, which code hosts and editors show. It quotes no file.

use std::collections::BTreeMap;
use std::fs;
use std::path::Path;

use hangar_api::secrets::{SecretFinding, Severity};
use serde_json::{Value, json};

use super::report::{Finding, Report};
use crate::failure::Failure;
use crate::terminal;

const SCHEMA: &str =
    "https://docs.oasis-open.org/sarif/sarif/v2.1.0/errata01/os/schemas/sarif-schema-2.1.0.json";
const ADVICE: &str =
    "Rotate the key first. Deleting it, or rewriting history, does not take back a copy.";

/// Addresses are relative to `folder` or, for the catalog, start with the project's slug.
pub fn write(report: &Report, folder: Option<&Path>, file: &Path) -> Result<(), Failure> {
    let log = log(report, folder.map(hangar_scanner::path_text).as_deref());
    if file == Path::new("-") {
        return terminal::print_json(&log);
    }
    fs::write(file, format!("{log:#}\n")).map_err(|error| {
        Failure::unwritten(file, &error, "Give --sarif a file in a folder that you can write to")
    })
}

fn log(report: &Report, folder: Option<&str>) -> Value {
    let findings = || report.findings.iter().chain(&report.dismissed);
    // Taken from the findings, since a newer worker may know rules that this program does not.
    let rules: BTreeMap<_, _> = findings().map(|it| (&it.key.rule, rule(&it.key))).collect();
    let problems = report.all_problems().map(|(file, it)| format!("{file}: {}", it.message));
    let unanswered = report.unanswered.iter().map(|it| format!("{}: {}", it.machine, it.error));
    let notification = |text| json!({ "level": "error", "message": { "text": text } });
    json!({
        "$schema": SCHEMA,
        "version": "2.1.0",
        "runs": [{
            "tool": { "driver": {
                "name": "Hangar",
                "semanticVersion": env!("CARGO_PKG_VERSION"),
                "rules": Vec::from_iter(rules.into_values()),
            } },
            "invocations": [{
                "executionSuccessful": report.complete,
                "toolExecutionNotifications": Vec::from_iter(problems.chain(unanswered).map(notification)),
            }],
            "results": Vec::from_iter(findings().map(|finding| result(finding, folder))),
        }],
    })
}

/// SARIF's level, and the score out of 10 by which GitHub ranks a security alert.
fn rank(severity: Severity) -> (&'static str, &'static str) {
    match severity {
        Severity::Critical => ("error", "9.5"),
        Severity::High => ("error", "8.0"),
        Severity::Medium => ("warning", "5.5"),
    }
}

fn rule(key: &SecretFinding) -> Value {
    let (level, score) = rank(key.severity);
    json!({
        "id": key.rule,
        "shortDescription": { "text": key.title },
        "fullDescription": { "text": format!("{} in a project's files or history.", key.title) },
        "help": { "text": ADVICE },
        "defaultConfiguration": { "level": level },
        "properties": { "tags": ["security"], "security-severity": score },
    })
}

fn result(finding: &Finding, folder: Option<&str>) -> Value {
    let Finding { key, project, .. } = finding;
    let inside = folder.and_then(|folder| project.strip_prefix(folder)).or(finding.slug.as_deref());
    let inside = inside.unwrap_or_default().split(std::path::is_separator);
    let steps = inside.chain(key.file.split('/')).filter(|step| !step.is_empty());
    let uri = steps.map(encoded).collect::<Vec<_>>().join("/");
    let mut location = json!({ "artifactLocation": { "uri": uri } });
    if let Some(line) = key.line {
        location["region"] = json!({ "startLine": line });
    }
    let since = key.commit.as_ref().map(|id| format!(", since commit {id}")).unwrap_or_default();
    let suppression =
        |reason| json!({ "kind": "external", "status": "accepted", "justification": reason });
    json!({
        "ruleId": key.rule,
        "level": rank(key.severity).0,
        "message": { "text": format!("{}{since}. {ADVICE} Fingerprint: {}", key.title, key.fingerprint) },
        "locations": [{ "physicalLocation": location }],
        "partialFingerprints": { "hangarKey/v1": key.fingerprint },
        "suppressions": Vec::from_iter(finding.reason.as_ref().map(suppression)),
        "properties": { "commit": key.commit, "pushed": key.pushed, "machine": finding.machine },
    })
}

fn encoded(step: &str) -> String {
    let byte = |byte: u8| match byte.is_ascii_alphanumeric() || b"-._~".contains(&byte) {
        true => char::from(byte).to_string(),
        false => format!("%{byte:02X}"),
    };
    step.bytes().map(byte).collect()
}
