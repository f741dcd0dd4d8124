//! Commands that run a script, a task or a target by name.

use std::collections::{BTreeMap, BTreeSet};
use std::ops::Range;
use std::path::{Path, PathBuf};

use hangar_api::instructions::FindingKind;
use hangar_scanner::outline;

use super::hedges::Sentence;
use super::{Page, Suspect};
use crate::markdown::{Kind, Piece};
use crate::project::{Project, name};

const MOST_MANIFESTS: usize = 2000;
const MOST_COMMAND_BYTES: usize = 400;
/// Flags whose value is the next word.
const VALUED: &[&str] =
    &["--filter", "-F", "--workspace", "-w", "--prefix", "--dir", "--cwd", "-C"];
/// Programs that Yarn and Bun find in a package of another name.
const PROGRAMS: &[&str] = &["tsc", "playwright", "biome", "ng", "nest", "svelte-kit", "changeset"];
const STAND_INS: &[&str] =
    &["script", "script-name", "name", "command", "task", "target", "x", "foo"];

#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Runner {
    Node,
    Deno,
    Composer,
    Make,
    Just,
}

impl Runner {
    fn of_file(name: &str) -> Option<Self> {
        Some(match name {
            "package.json" => Self::Node,
            "deno.json" | "deno.jsonc" => Self::Deno,
            "composer.json" => Self::Composer,
            "Makefile" | "makefile" | "GNUmakefile" => Self::Make,
            "justfile" | "Justfile" | ".justfile" => Self::Just,
            _ => return None,
        })
    }

    fn lack(self) -> &'static str {
        match self {
            Self::Node => "No package.json has this script",
            Self::Deno => "No deno.json has this task",
            Self::Composer => "No composer.json has this script",
            Self::Make => "No Makefile has this target",
            Self::Just => "No justfile has this recipe",
        }
    }

    /// None if the file cannot be read, or gets some of its names from elsewhere.
    fn names_in(self, file: &Path) -> Option<Vec<String>> {
        let table = match self {
            Self::Node | Self::Composer => "scripts",
            Self::Deno => "tasks",
            Self::Make | Self::Just => return self.rules_in(&outline::read_text(file)?),
        };
        let manifest = outline::read_json(file)?;
        Some(manifest[table].as_object().into_iter().flat_map(|it| it.keys().cloned()).collect())
    }

    fn rules_in(self, text: &str) -> Option<Vec<String>> {
        let mut names = Vec::new();
        for line in text.lines().filter(|line| !line.starts_with(['\t', '#'])) {
            let first = line.split_whitespace().next().unwrap_or_default();
            if first.starts_with("$(")
                || ["include", "import", "mod"].contains(&first.trim_matches(['-', '?']))
            {
                return None;
            }
            let Some((head, rest)) = line.split_once(':') else { continue };
            let words = head.split_whitespace().map(|word| word.trim_start_matches('@').to_owned());
            match self {
                Self::Make if head.contains('=') || rest.starts_with('=') => {}
                Self::Make if head.contains('$') || head.trim_end().ends_with('%') => return None,
                Self::Make => names.extend(words),
                _ if first == "alias" => names.extend(words.skip(1).take(1)),
                _ if line.starts_with(' ') || rest.starts_with('=') => {}
                _ => names.extend(words.take(1)),
            }
        }
        Some(names)
    }
}

/// For each runner that the project has a file for, every name in any of them, if all are known.
pub struct Scripts(BTreeMap<Runner, Option<BTreeSet<String>>>);

struct Call<'a> {
    runner: Runner,
    script: &'a str,
    /// From the program to the script's end.
    range: Range<usize>,
    may_be_a_program: bool,
}

impl Scripts {
    pub fn read(project: &Project) -> Self {
        let listed = project.listing.files.iter().filter(|it| Runner::of_file(name(it)).is_some());
        let above =
            project.bases().skip(1).flat_map(|it| it.read_dir().into_iter().flatten().flatten());
        let files: Vec<PathBuf> =
            listed.map(|file| project.folder.join(file)).chain(above.map(|it| it.path())).collect();
        let mut known = BTreeMap::new();
        if project.listing.is_partial || files.len() > MOST_MANIFESTS {
            return Self(known);
        }
        for file in files {
            let Some(runner) = file.file_name().and_then(|it| Runner::of_file(it.to_str()?)) else {
                continue;
            };
            let names = known.entry(runner).or_insert_with(|| Some(BTreeSet::new()));
            // Deep down, a broken manifest is more often some test's input.
            let is_near = file.components().count() <= project.folder.components().count() + 3;
            match (names.as_mut(), runner.names_in(&file)) {
                (Some(names), Some(more)) => names.extend(more),
                (_, None) if is_near => *names = None,
                _ => {}
            }
        }
        Self(known)
    }

    pub fn check(&self, page: &mut Page<'_>, piece: &Piece) {
        if !matches!(piece.kind, Kind::Code | Kind::Shell) {
            return;
        }
        let (text, mut start) = (page.text, piece.range.start);
        for line in text[piece.range.clone()].split_inclusive('\n') {
            let mut at = start;
            start += line.len();
            for command in line.split('#').next().unwrap_or(line).split(['&', '|', ';']) {
                // The rest is about some other project.
                if ["cd ..", "cd ~", "cd /", "git clone"].iter().any(|it| command.contains(it)) {
                    return;
                }
                if let Some(call) = Call::parse(command, at)
                    && let Some(Some(names)) = self.0.get(&call.runner)
                {
                    page.claim(|page| self.doubt(page, piece, &call, names));
                }
                at += command.len() + 1;
            }
        }
    }

    fn doubt(
        &self,
        page: &Page<'_>,
        piece: &Piece,
        call: &Call<'_>,
        names: &BTreeSet<String>,
    ) -> Option<Suspect> {
        let Call { runner, script, range, .. } = call;
        let mut packages = page.project.facts.iter().flat_map(|facts| &facts.dependencies);
        let is_in_package_json = || {
            self.0
                .get(&Runner::Node)
                .is_some_and(|it| it.as_ref().is_none_or(|it| it.contains(*script)))
        };
        if names.contains(*script)
            || (*runner == Runner::Deno && is_in_package_json())
            || (call.may_be_a_program
                && (PROGRAMS.contains(script)
                    || packages.any(|it| it.direct && name(&it.name) == *script)))
            || (piece.kind == Kind::Code && Sentence::around(page.text, piece, range).is_hedged())
        {
            return None;
        }
        let mut near = names.iter().filter(|name| is_near(script, name) && is_a_name(name));
        let near = near.next().filter(|_| near.next().is_none());
        let program = &page.text[range.start..range.end - script.len()];
        // `npm test` is a command of its own, and any other script needs `run`.
        let run = if *runner == Runner::Node && !program.contains(" run") { "run " } else { "" };
        Some(Suspect {
            kind: FindingKind::MissingScript,
            range: range.clone(),
            fix: near.map(|near| format!("{program}{run}{near}")),
            hint: match near {
                Some(near) => format!("{}. The nearest is `{near}`", runner.lack()),
                None => runner.lack().to_owned(),
            },
            alibis: Vec::new(),
        })
    }
}

impl<'a> Call<'a> {
    /// `command` starts at `offset` in its file.
    fn parse(command: &'a str, offset: usize) -> Option<Self> {
        let mut at = offset;
        let words = command.split_inclusive(char::is_whitespace).filter_map(|word| {
            at += word.len();
            Some((at - word.len(), word.trim_end())).filter(|(_, word)| !word.is_empty())
        });
        let mut words =
            words.skip_while(|(_, word)| ["$", ">"].contains(word) || word.contains('='));
        let is_binding = command.len() <= MOST_COMMAND_BYTES && !command.contains("--if-present");
        let (start, program) = words.next().filter(|_| is_binding)?;
        let mut next = || loop {
            match words.next()? {
                (_, flag) if flag.starts_with('-') && ["make", "just"].contains(&program) => {
                    return None;
                }
                (_, "-w") if program == "pnpm" => {}
                (_, flag) if VALUED.contains(&flag) => _ = words.next(),
                (_, flag) if flag.starts_with('-') => {}
                word => return Some(word),
            }
        };
        let first = next()?;
        let (runner, (at, script)) = match (program, first.1) {
            ("npm" | "pnpm" | "yarn" | "bun", "run" | "run-script") => (Runner::Node, next()?),
            ("npm" | "pnpm" | "yarn", "test") => (Runner::Node, first),
            // No program and no command of theirs has a colon in its name.
            ("pnpm" | "yarn" | "bun", word) if word.contains(':') => (Runner::Node, first),
            ("deno", "task") => (Runner::Deno, next()?),
            ("composer", "run" | "run-script") => (Runner::Composer, next()?),
            // With more words it may be English, as in "make sure it builds".
            ("make" | "just", _) if next().is_some_and(|(_, word)| !word.contains('=')) => {
                return None;
            }
            ("make", _) => (Runner::Make, first),
            ("just", _) => (Runner::Just, first),
            _ => return None,
        };
        let may_be_a_program = ["yarn", "bun"].contains(&program);
        (is_a_name(script) && !STAND_INS.contains(&script)).then(|| Self {
            runner,
            script,
            range: start..at + script.len(),
            may_be_a_program,
        })
    }
}

/// Not a file, a pattern or a placeholder.
fn is_a_name(word: &str) -> bool {
    word.starts_with(|c: char| c.is_ascii_lowercase())
        && word.ends_with(|c: char| c.is_ascii_alphanumeric())
        && word.chars().all(|c| c.is_ascii_alphanumeric() || ":_-".contains(c))
}

/// The same but for a slip of the keys or the punctuation, or narrowed, as `test` to `test:unit`.
fn is_near(written: &str, real: &str) -> bool {
    let letters = |name: &str| name.replace([':', '-', '_'], "").to_lowercase();
    let slips = if written.len() < 8 { 1 } else { 2 };
    // `db:up` and `db:ui` are two scripts, however alike they look.
    let last = |name: &str| name.rsplit([':', '-']).next().map_or(0, str::len);
    letters(written) == letters(real)
        || real.strip_prefix(written).is_some_and(|rest| rest.starts_with(':'))
        || (last(written).max(last(real)) > 3 && strsim::osa_distance(written, real) <= slips)
}
