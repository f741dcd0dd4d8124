//! Environment variables that neither an example file nor the code has heard of.

use std::sync::LazyLock;

use hangar_api::instructions::FindingKind;
use hangar_scanner::outline;
use regex::Regex;

use super::hedges::Sentence;
use super::{Page, Suspect};
use crate::markdown::{Kind, Piece};
use crate::project::Project;

/// The starts of those that the system or a tool reads, and no project declares.
#[rustfmt::skip]
const OF_TOOLS: &[&str] = &[
    "NODE_", "NPM_", "PNPM_", "BUN_", "RUST_", "RUSTC_", "CARGO_", "UV_", "PIP_", "PYTEST_", "CGO_",
    "JAVA_", "ANDROID_", "GIT_", "GH_", "GITHUB_TOKEN", "DOCKER_", "COMPOSE_", "XDG_", "LC_", "LD_",
    "DYLD_", "NO_", "FORCE_COLOR", "HTTP_PROXY", "HTTPS_PROXY", "RAILS_ENV", "CLAUDE_", "CODEX_",
    "PLAYWRIGHT_", "ERR_",
];
/// Words of a name that shows how to write names.
const STAND_INS: &[&str] = &["CASE", "SNAKE", "UPPER", "CAPS", "YOUR", "MY", "FOO", "XXX", "VAR"];

pub struct Variables {
    /// The example file nearest the top. Without one nothing is checked.
    example: Option<String>,
    /// The text of them all.
    examples: String,
}

impl Variables {
    pub fn read(project: &Project) -> Self {
        let environments = project.facts.iter().flat_map(|facts| &facts.runbook.environments);
        let files: Vec<_> = environments.map(|it| &it.example_file).collect();
        let texts: Option<Vec<_>> =
            files.iter().map(|file| outline::read_text(&project.folder.join(file))).collect();
        Self {
            example: files.first().filter(|_| texts.is_some()).map(|file| (*file).clone()),
            examples: texts.unwrap_or_default().join("\n"),
        }
    }

    pub fn check(&self, page: &mut Page<'_>, piece: &Piece) {
        static NAME: LazyLock<Regex> = LazyLock::new(|| {
            Regex::new(r"\b[A-Z][A-Z0-9]{0,40}(?:_[A-Z0-9]{1,40}){1,12}\b")
                .expect("a valid pattern")
        });
        let Some(example) = self.example.as_ref().filter(|_| piece.kind == Kind::Prose) else {
            return;
        };
        let (text, start) = (&page.text[piece.range.clone()], piece.range.start);
        for found in NAME.find_iter(text) {
            let (name, range) = (found.as_str(), start + found.start()..start + found.end());
            if is_part_of_more(&text[..found.start()], &text[found.end()..])
                || OF_TOOLS.iter().any(|start| name.starts_with(start))
                || name.split('_').any(|word| STAND_INS.contains(&word))
            {
                continue;
            }
            page.claim(|page| {
                let mut declared =
                    self.examples.split(|c: char| !c.is_ascii_alphanumeric() && c != '_');
                let is_clear = declared.any(|word| word == name)
                    || !page.project.namesakes(name).is_empty()
                    || Sentence::around(page.text, piece, &range).is_hedged();
                (!is_clear).then(|| Suspect {
                    kind: FindingKind::MissingVariable,
                    range,
                    fix: None,
                    hint: format!("Neither `{example}` nor the code has it"),
                    alibis: spellings(name),
                })
            });
        }
    }
}

/// The name, and the starts from which a program may put it together.
fn spellings(name: &str) -> Vec<String> {
    let starts = name.match_indices('_').map(|(at, _)| &name[..=at]);
    let starts = starts.filter(|start| *start != "VITE_" && !start.ends_with("PUBLIC_"));
    // A single word is a prefix only as a string of its own.
    let spell = |start: &str| match start.matches('_').count() {
        1 => vec![format!("\"{start}\""), format!("'{start}'")],
        _ => vec![start.to_owned()],
    };
    starts.flat_map(spell).chain([name.to_owned()]).collect()
}

/// Whether a name is a file's, a member's, a value, a label, a placeholder or the start of a pattern.
fn is_part_of_more(before: &str, after: &str) -> bool {
    let is_member = before.ends_with('.') && !before.ends_with("env.");
    let has_ending = after.strip_prefix('.').is_some_and(|it| it.starts_with(char::is_alphabetic));
    is_member
        || has_ending
        || (before.ends_with(" (") && after.starts_with(')'))
        || before.ends_with(['/', '<', '[', '=', '-'])
        || before.ends_with("::")
        || (before.ends_with('{') && !before.ends_with("${"))
        || after.starts_with(['(', '/', '-'])
}
