//! What a step's output says of why it ended as it did.

use std::sync::LazyLock;

use hangar_api::runs::RunVerdict;
use regex::Regex;

use crate::halt::Halt;
use crate::{log, pattern};

/// A manager gives its reason last. What comes before may be a retry that then worked.
const LAST_LINES: usize = 25;
const LONGEST_REASON: usize = 300;

fn line_with<'a>(output: &'a str, sought: &Regex) -> Option<&'a str> {
    let line = output.lines().rev().take(LAST_LINES).filter(|it| sought.is_match(it)).last()?;
    Some(log::last(line.trim(), LONGEST_REASON))
}

/// An install that failed for want of a registry says nothing of the project, or of an upgrade.
pub fn registry_fault(output: &str) -> Option<Halt> {
    static FAULT: LazyLock<Regex> = LazyLock::new(|| {
        pattern(
            r"(?x) \b(ENOTFOUND|EAI_AGAIN|ECONNREFUSED|ECONNRESET|ETIMEDOUT|E[45]\d\d|ConnectionRefused)\b
            | ERR_PNPM_(META_)?FETCH | dial\ tcp | dns\ error | Could(\ not|n't)\ resolve\ host
            | NewConnectionError | Max\ retries\ exceeded | Got\ socket\ error | Failed\ to\ fetch
            | All\ attempts\ to\ connect | failed\ to\ (download|load\ source|get\ successful\ HTTP)",
        )
    });
    let line = line_with(output, &FAULT)?;
    Some(Halt::because(RunVerdict::Fault, format!("A registry failed or refused: {line}")))
}

/// Why the new version could not even be locked. `is_indirect` if no manifest names the package.
pub fn unobtainable(output: &str, version: &str, is_indirect: bool) -> Option<Halt> {
    static OVERRIDDEN: LazyLock<Regex> = LazyLock::new(|| pattern("Override for .* conflicts"));
    static OUT_OF_RANGE: LazyLock<Regex> =
        LazyLock::new(|| pattern("failed to select a version for the requirement"));
    let absent = pattern(&format!(
        r"(?i)(no matching (version|distribution)|no version (of|matching)|any versions for|select a version for the requirement|unknown revision).*{0}|{0}.*(no candidates found|match any versions|invalid version|\.info: (404|410))",
        regex::escape(version)
    ));
    let held = line_with(output, &OVERRIDDEN)
        .or(line_with(output, &OUT_OF_RANGE).filter(|_| is_indirect))
        .map(|line| Halt::because(RunVerdict::HeldBack, line));
    held.or(line_with(output, &absent).map(|line| Halt::because(RunVerdict::NoTarget, line)))
}

/// unittest counts a skipped test as one that ran.
pub fn skipped_all(output: &str) -> bool {
    static TOTALS: LazyLock<Regex> =
        LazyLock::new(|| pattern(r"(?m)^Ran (\d+) tests? in .*\s+OK \(skipped=(\d+)\)"));
    TOTALS.captures(output).is_some_and(|totals| totals[1] == totals[2])
}

#[cfg(test)]
mod tests {
    use super::*;

    fn verdict(halt: Option<Halt>) -> Option<RunVerdict> {
        halt.and_then(|it| if let Halt::Verdict(verdict, _) = it { Some(verdict) } else { None })
    }

    #[test]
    fn a_failure_that_is_not_the_upgrades_is_told_apart() {
        let offline = "go: tide@v2.0.0: Get \"https://proxy.test\": dial tcp: no such host";
        assert_eq!(verdict(registry_fault(offline)), Some(RunVerdict::Fault));
        assert_eq!(registry_fault("npm error code ERESOLVE"), None);

        let why = |output: &str| verdict(unobtainable(output, "2.0.0", false));
        let absent = "npm error notarget No matching version found for tide@2.0.0.";
        assert_eq!(why(absent), Some(RunVerdict::NoTarget));
        assert_eq!(why(&absent.replace("tide@2.0.0", "boat@3.1.0")), None);
        let overridden = "npm error Override for tide@2.0.0 conflicts with direct dependency";
        assert_eq!(why(overridden), Some(RunVerdict::HeldBack));
    }

    #[test]
    fn a_suite_that_skips_everything_has_tested_nothing() {
        assert!(skipped_all("ss\n---\nRan 2 tests in 0.000s\n\nOK (skipped=2)\n"));
        assert!(!skipped_all("s.\n---\nRan 2 tests in 0.000s\n\nOK (skipped=1)\n"));
    }
}
