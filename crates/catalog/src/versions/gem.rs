//! RubyGems' `Gem::Version`: any letter makes a pre-release.

use super::{Part, Version, number, runs, trim_zeros};

#[rustfmt::skip]
/// How the platform starts that a lockfile appends, as in `1.16.0-x86_64-linux`.
const PLATFORMS: &[&str] = &[
    "x86", "x64", "i386", "i486", "i586", "i686", "arm", "aarch64", "universal", "java", "jruby",
    "mingw", "mswin", "dalvik", "dotnet", "ppc", "powerpc", "s390", "sparc", "riscv", "loongarch",
    "wasm",
];

pub fn parse(text: &str) -> Option<Version> {
    let text = match text.split_once('-') {
        Some((version, rest)) if PLATFORMS.iter().any(|it| rest.starts_with(it)) => version,
        _ => text,
    };
    let text = text.replace('-', ".pre.");
    number(text.split('.').next()?)?;
    let mut parts = Vec::new();
    let mut is_prerelease = false;
    for segment in text.split('.') {
        if segment.is_empty() || !segment.bytes().all(|byte| byte.is_ascii_alphanumeric()) {
            return None;
        }
        for run in runs(segment) {
            if let Some(number) = number(run) {
                parts.push(Part::Number(number));
                continue;
            }
            // Zeros before the first word do not count. Before a later one they outrank a word,
            // yet leave the version older than one that has ended.
            let length = parts.len();
            trim_zeros(&mut parts);
            if is_prerelease {
                parts.resize(length, Part::Early(1, String::new()));
            }
            parts.push(Part::Early(0, run.to_owned()));
            is_prerelease = true;
        }
    }
    trim_zeros(&mut parts);
    Some(Version::from_parts(parts, is_prerelease))
}
