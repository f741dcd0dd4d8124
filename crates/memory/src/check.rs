//! What a check may expect, and its English words.

use hangar_api::checks::{CheckFinding, CheckReason, Expectation, MAX_KEYS, MAX_LITERAL_CHARS};

use crate::place;
use crate::untrusted::inline;

const MAX_PATH_CHARS: usize = 500;
const MAX_NAME_CHARS: usize = 256;

#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Fault {
    pub field: &'static str,
    pub cause: String,
}

fn fault(field: &'static str, cause: impl ToString) -> Fault {
    Fault { field, cause: cause.to_string() }
}

fn within(field: &'static str, text: String, most: usize) -> Result<String, Fault> {
    match text.chars().count() {
        0 => Err(fault(field, "it is empty")),
        length if length > most => {
            Err(fault(field, format!("it has {length} characters, and takes at most {most}")))
        }
        _ => Ok(text),
    }
}

fn path(typed: String) -> Result<String, Fault> {
    let path = place::relative_path(typed.trim()).map_err(|cause| fault("path", cause))?;
    within("path", path, MAX_PATH_CHARS)
}

fn name(field: &'static str, typed: String) -> Result<String, Fault> {
    within(field, typed.trim().to_owned(), MAX_NAME_CHARS)
}

/// Files are compared with their line ends made `\n`.
fn literal(field: &'static str, typed: String) -> Result<String, Fault> {
    within(field, typed.replace("\r\n", "\n").replace('\r', "\n"), MAX_LITERAL_CHARS)
}

fn given(typed: Option<String>) -> Option<String> {
    typed.filter(|text| !text.is_empty())
}

/// As it is stored. Only a trial may leave a hash out.
pub fn checked(expect: Expectation, is_trial: bool) -> Result<Expectation, Fault> {
    use Expectation::{
        DirectDependency, FileHash, ManifestScript, Other, PathExists, StructuredKey, TextAbsent,
        TextPresent,
    };
    Ok(match expect {
        PathExists { path: typed, expected } => PathExists { path: path(typed)?, expected },
        FileHash { path: typed, sha256 } => {
            let sha256 = sha256.trim().to_ascii_lowercase();
            if !(is_sha256(&sha256) || is_trial && sha256.is_empty()) {
                return Err(fault("sha256", "it takes 64 hex digits; a trial shows the file's"));
            }
            FileHash { path: path(typed)?, sha256 }
        }
        TextPresent { path: typed, text } => {
            TextPresent { path: path(typed)?, text: literal("text", text)? }
        }
        TextAbsent { path: typed, text } => {
            TextAbsent { path: path(typed)?, text: literal("text", text)? }
        }
        ManifestScript { path: typed, name: script, definition } => ManifestScript {
            path: path(typed)?,
            name: name("name", script)?,
            definition: given(definition).map(|it| literal("definition", it)).transpose()?,
        },
        DirectDependency { ecosystem, name: package, version, expected } => DirectDependency {
            ecosystem,
            name: name("name", package)?,
            version: given(version).map(|it| name("version", it)).transpose()?,
            expected,
        },
        StructuredKey { keys, .. } if keys.is_empty() || keys.len() > MAX_KEYS => {
            return Err(fault("keys", format!("it takes 1 to {MAX_KEYS}")));
        }
        StructuredKey { path: typed, keys, value } => {
            let keys = keys.into_iter().map(|key| within("keys", key, MAX_NAME_CHARS));
            StructuredKey {
                path: path(typed)?,
                keys: keys.collect::<Result<_, _>>()?,
                value: given(value).map(|it| literal("value", it)).transpose()?,
            }
        }
        Other => {
            return Err(fault(
                "kind",
                "it takes path_exists, file_hash, text_present, text_absent, manifest_script, \
                 direct_dependency or structured_key",
            ));
        }
    })
}

pub fn is_sha256(text: &str) -> bool {
    text.len() == 64 && text.bytes().all(|byte| matches!(byte, b'0'..=b'9' | b'a'..=b'f'))
}

/// All the text in it that someone typed, but for a hash.
pub fn typed(expect: &Expectation) -> Vec<&str> {
    let own: Vec<&String> = match expect {
        Expectation::TextPresent { text, .. } | Expectation::TextAbsent { text, .. } => vec![text],
        Expectation::ManifestScript { name, definition: more, .. }
        | Expectation::DirectDependency { name, version: more, .. } => {
            [name].into_iter().chain(more).collect()
        }
        Expectation::StructuredKey { keys, value, .. } => keys.iter().chain(value).collect(),
        Expectation::PathExists { .. } | Expectation::FileHash { .. } | Expectation::Other => {
            Vec::new()
        }
    };
    expect.path().into_iter().chain(own.into_iter().map(String::as_str)).collect()
}

/// A clause on one line, true when the check passes. Long values are cut.
pub fn clause(expect: &Expectation) -> String {
    let quoted = |text: &str| format!("`{}`", inline(text));
    let then = |words: &str, text: &Option<String>| {
        text.as_ref().map(|text| format!(" {words} {}", quoted(text))).unwrap_or_default()
    };
    let file = quoted(expect.path().unwrap_or_default());
    match expect {
        Expectation::PathExists { expected: true, .. } => format!("{file} exists"),
        Expectation::PathExists { .. } => format!("{file} does not exist"),
        Expectation::FileHash { sha256, .. } => {
            format!("the SHA-256 of {file} starts with {:.12}", inline(sha256))
        }
        Expectation::TextPresent { text, .. } => format!("{file} holds {}", quoted(text)),
        Expectation::TextAbsent { text, .. } => format!("{file} does not hold {}", quoted(text)),
        Expectation::ManifestScript { name, definition, .. } => {
            format!("{file} has the script {}{}", quoted(name), then("as", definition))
        }
        Expectation::DirectDependency { ecosystem, name, version, expected } => format!(
            "the project {} directly on the {ecosystem} package {}{}",
            if *expected { "depends" } else { "does not depend" },
            quoted(name),
            then("at", version)
        ),
        Expectation::StructuredKey { keys, value, .. } => {
            format!("{file} has the key {}{}", quoted(&keys.join(".")), then("set to", value))
        }
        Expectation::Other => "a check of a newer release passes".to_owned(),
    }
}

/// Its result, and why.
pub fn outcome(finding: &CheckFinding) -> String {
    let why = match finding.reason {
        CheckReason::AsExpected => return finding.result.to_string(),
        CheckReason::PathMissing => "the path is not there",
        CheckReason::PathExists => "the path is there",
        CheckReason::OtherHash => "the file's hash is another",
        CheckReason::TextMissing => "the text is not in the file",
        CheckReason::TextFound => "the text is in the file, at line",
        CheckReason::ScriptMissing => "there is no such script",
        CheckReason::OtherDefinition => "the script runs something else",
        CheckReason::DependencyMissing => "no manifest names the package",
        CheckReason::DependencyFound => "a manifest names the package",
        CheckReason::OtherVersion => "the version is",
        CheckReason::KeyMissing => "there is no such key",
        CheckReason::OtherValue => "the key has another value",
        CheckReason::FileMissing => "the file is not there",
        CheckReason::Unreadable => "the file cannot be read",
        CheckReason::Malformed => "the file cannot be parsed",
        CheckReason::TooLarge => "the file is over 1 MiB",
        CheckReason::OutsideProject => "a link leads out of the project",
        CheckReason::RootMissing => "the project's folder is gone or empty",
        CheckReason::Private => "Hangar does not read that file",
        CheckReason::VersionUnknown => "no lockfile of up to 1 MiB gives the version",
        CheckReason::Unsupported => "this release cannot tell from that file",
    };
    let is_named = matches!(finding.reason, CheckReason::TextFound | CheckReason::OtherVersion);
    let found = finding.found.iter().filter(|_| is_named).map(|it| format!(" {}", inline(it)));
    format!("{}: {why}{}", finding.result, found.collect::<String>())
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_check_stays_inside_its_project_and_its_limits() {
        let text = |path: &str, text: &str| {
            checked(Expectation::TextPresent { path: path.into(), text: text.into() }, false)
        };
        let tidy = Expectation::TextPresent { path: "a/b".into(), text: "x\ny".into() };
        assert_eq!(text(" ./a//b ", "x\r\ny"), Ok(tidy));
        for path in ["../a", "/etc/passwd", "C:/a", "~/a", r"a\b", "src/*", ""] {
            assert_eq!(text(path, "x").unwrap_err().field, "path", "{path}");
        }
        assert!(text("a", &"ñ".repeat(2048)).is_ok());
        assert_eq!(text("a", &"ñ".repeat(2049)).unwrap_err().field, "text");

        let keys = |count| {
            let keys = vec!["k".to_owned(); count];
            checked(Expectation::StructuredKey { path: "a".into(), keys, value: None }, false)
        };
        assert!(keys(20).is_ok() && keys(21).is_err() && keys(0).is_err());
        let unhashed = Expectation::FileHash { path: "a".into(), sha256: String::new() };
        assert!(checked(unhashed.clone(), true).is_ok() && checked(unhashed, false).is_err());
    }
}
