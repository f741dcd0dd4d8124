//! Checks and their findings, as sentences.

use hangar_api::checks::{CheckFinding, CheckPurpose, CheckReason, Expectation};
use hangar_api::contract::UnitKind;

use crate::i18n::t;
use crate::packages::labels::ecosystem_name;
use crate::project::short_id;

const MOST_QUOTED_CHARS: usize = 160;

pub fn purpose_name(purpose: CheckPurpose) -> String {
    match purpose {
        CheckPurpose::Grounds => t!("purpose-grounds"),
        CheckPurpose::Applicability => t!("purpose-applicability"),
        CheckPurpose::Violation => t!("purpose-violation"),
        CheckPurpose::Completion => t!("purpose-completion"),
    }
}

pub fn purpose_effect(purpose: CheckPurpose, unit: UnitKind) -> String {
    match purpose {
        CheckPurpose::Grounds if unit == UnitKind::Note => t!("purpose-grounds-of-note"),
        CheckPurpose::Grounds => t!("purpose-grounds-about"),
        CheckPurpose::Applicability => t!("purpose-applicability-about"),
        CheckPurpose::Violation => t!("purpose-violation-about"),
        CheckPurpose::Completion => t!("purpose-completion-about"),
    }
}

fn clipped(text: &str) -> String {
    match text.char_indices().nth(MOST_QUOTED_CHARS) {
        Some((end, _)) => format!("{}…", &text[..end]),
        None => text.to_owned(),
    }
}

pub fn expectation(expect: &Expectation) -> String {
    match expect {
        Expectation::PathExists { path, expected: true } => t!("expect-path", path = path),
        Expectation::PathExists { path, .. } => t!("expect-no-path", path = path),
        Expectation::FileHash { path, sha256 } => {
            t!("expect-hash", path = path, hash = short_id(sha256))
        }
        Expectation::TextPresent { path, text } => {
            t!("expect-text", path = path, text = clipped(text))
        }
        Expectation::TextAbsent { path, text } => {
            t!("expect-no-text", path = path, text = clipped(text))
        }
        Expectation::ManifestScript { path, name, definition: None } => {
            t!("expect-script", path = path, name = name)
        }
        Expectation::ManifestScript { path, name, definition: Some(definition) } => {
            t!("expect-definition", path = path, name = name, text = clipped(definition))
        }
        Expectation::DirectDependency { ecosystem, name, version, expected } => {
            let version = version.as_ref().map(|it| format!(" {it}")).unwrap_or_default();
            let package = format!("{name}{version} ({})", ecosystem_name(*ecosystem));
            match expected {
                true => t!("expect-dependency", package = package),
                false => t!("expect-no-dependency", package = package),
            }
        }
        Expectation::StructuredKey { path, keys, value: None } => {
            t!("expect-key", path = path, key = keys.join(" › "))
        }
        Expectation::StructuredKey { path, keys, value: Some(value) } => {
            t!("expect-value", path = path, key = keys.join(" › "), text = clipped(value))
        }
        Expectation::Other => t!("expect-other"),
    }
}

pub fn finding(CheckFinding { reason, found, .. }: &CheckFinding) -> String {
    match (reason, found) {
        (CheckReason::AsExpected, _) => t!("found-as-expected"),
        (CheckReason::PathMissing, _) => t!("found-path-missing"),
        (CheckReason::PathExists, _) => t!("found-path-exists"),
        (CheckReason::OtherHash, _) => t!("found-other-hash"),
        (CheckReason::TextMissing, _) => t!("found-text-missing"),
        (CheckReason::TextFound, Some(line)) => t!("found-text-on-line", line = line),
        (CheckReason::TextFound, None) => t!("found-text"),
        (CheckReason::ScriptMissing, _) => t!("found-script-missing"),
        (CheckReason::OtherDefinition, _) => t!("found-other-definition"),
        (CheckReason::DependencyMissing, _) => t!("found-dependency-missing"),
        (CheckReason::DependencyFound, _) => t!("found-dependency"),
        (CheckReason::OtherVersion, Some(version)) => t!("found-version", version = version),
        (CheckReason::OtherVersion, None) => t!("found-other-version"),
        (CheckReason::KeyMissing, _) => t!("found-key-missing"),
        (CheckReason::OtherValue, _) => t!("found-other-value"),
        (CheckReason::FileMissing, _) => t!("found-file-missing"),
        (CheckReason::Unreadable, _) => t!("found-unreadable"),
        (CheckReason::Malformed, _) => t!("found-malformed"),
        (CheckReason::TooLarge, _) => t!("found-too-large"),
        (CheckReason::OutsideProject, _) => t!("found-outside"),
        (CheckReason::RootMissing, _) => t!("found-root-missing"),
        (CheckReason::Private, _) => t!("found-private"),
        (CheckReason::VersionUnknown, _) => t!("found-version-unknown"),
        (CheckReason::Unsupported, _) => t!("found-unsupported"),
    }
}
