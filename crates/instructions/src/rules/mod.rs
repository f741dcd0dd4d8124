//! Finds the claims in instruction files, and those among them that the project contradicts.
//!
//! A false alarm costs more than a miss, so whatever can be read two ways is let be.

mod hedges;
mod mentions;
mod paths;
mod scripts;
mod variables;
mod versions;

use std::collections::HashSet;
use std::ops::Range;

use hangar_api::instructions::{FindingKind, InstructionFinding};
use hangar_api::scan::{Problem, ProblemCode};
use hangar_catalog::text::{one_line, shorten};
use hangar_secrets::redact_keys;

use self::scripts::Scripts;
use self::variables::Variables;
use self::versions::Versions;
pub use self::versions::major;
use crate::block::{BROKEN_HINT, Markers};
use crate::document::{Document, Edit};
use crate::files::Source;
use crate::markdown::{self, Piece};
use crate::project::Project;

const IGNORE: &str = "<!-- hangar:ignore -->";
const MOST_CLAIM_CHARS: usize = 240;
const MOST_SUSPECTS_PER_FILE: usize = 500;

pub struct Fault {
    pub finding: InstructionFinding,
    pub edit: Option<Edit>,
}

#[derive(Default)]
pub struct Verdicts {
    /// By file and place.
    pub faults: Vec<Fault>,
    /// For each source, how many claims it makes.
    pub claims: Vec<u32>,
    pub problems: Vec<Problem>,
}

/// A claim that looks false.
struct Suspect {
    kind: FindingKind,
    range: Range<usize>,
    /// What to write in its place.
    fix: Option<String>,
    hint: String,
    /// Words that clear it, if the project's code has one of them.
    alibis: Vec<String>,
}

/// One file while the rules go through it.
struct Page<'a> {
    project: &'a Project,
    source: &'a Source,
    text: &'a str,
    claims: u32,
    suspects: Vec<Suspect>,
}

impl Page<'_> {
    /// Notes a claim. `doubt` is not asked once the file has more suspects than are reported.
    fn claim(&mut self, doubt: impl FnOnce(&Self) -> Option<Suspect>) {
        self.claims = self.claims.saturating_add(1);
        if self.suspects.len() <= MOST_SUSPECTS_PER_FILE {
            let suspect = doubt(self);
            self.suspects.extend(suspect);
        }
    }
}

pub fn judge(project: &Project, sources: &[Source]) -> Verdicts {
    let mut verdicts = Verdicts { claims: vec![0; sources.len()], ..Verdicts::default() };
    if sources.is_empty() {
        return verdicts;
    }
    let (scripts, versions) = (Scripts::read(project), Versions::of(project));
    let variables = Variables::read(project);
    let mut suspects = Vec::new();
    for (source, claims) in sources.iter().zip(&mut verdicts.claims) {
        let Some(document) = source.document() else { continue };
        let (text, markers) = (document.text.as_str(), Markers::find(&document.text));
        let mut page = Page { project, source, text, claims: 0, suspects: Vec::new() };
        for piece in pieces(document, &markers) {
            paths::check(&mut page, &piece);
            scripts.check(&mut page, &piece);
            versions.check(&mut page, &piece);
            variables.check(&mut page, &piece);
        }
        let ignored: HashSet<_> =
            text.match_indices(IGNORE).map(|it| document.line_at(it.0)).collect();
        page.suspects.retain(|it| !ignored.contains(&document.line_at(it.range.start)));
        page.suspects.extend(markers.unpaired.into_iter().map(unpaired));
        page.suspects.sort_by_key(|suspect| suspect.range.start);
        if page.suspects.len() > MOST_SUSPECTS_PER_FILE {
            page.suspects.truncate(MOST_SUSPECTS_PER_FILE);
            let message = format!("Checking stopped after {MOST_SUSPECTS_PER_FILE} findings");
            let file = source.file.clone();
            verdicts.problems.push(Problem { code: ProblemCode::OverLimit, file, message });
        }
        *claims = page.claims;
        suspects.extend(page.suspects.into_iter().map(|suspect| (source, document, suspect)));
    }
    let alibis = suspects.iter().flat_map(|(.., suspect)| &suspect.alibis).map(String::as_str);
    let (unmentioned, problem) = mentions::unmentioned(project, sources, alibis.collect());
    verdicts.problems.extend(problem);
    suspects.retain(|(.., it)| it.alibis.iter().all(|alibi| unmentioned.contains(alibi)));
    verdicts.faults =
        suspects.into_iter().map(|(source, text, it)| fault(source, text, it)).collect();
    verdicts
}

fn pieces(document: &Document, markers: &Markers) -> Vec<Piece> {
    let mut pieces = markdown::pieces(&document.text);
    let managed = markers.wholes();
    pieces.retain(|piece| !markdown::covers(&managed, piece.range.start));
    pieces
}

fn unpaired(range: Range<usize>) -> Suspect {
    Suspect {
        kind: FindingKind::BrokenBlock,
        range,
        fix: None,
        hint: BROKEN_HINT.into(),
        alibis: Vec::new(),
    }
}

fn fault(source: &Source, document: &Document, suspect: Suspect) -> Fault {
    let shown = |text: &str| shorten(&one_line(&redact_keys(text)), MOST_CLAIM_CHARS);
    let finding = InstructionFinding {
        kind: suspect.kind,
        file: source.file.clone(),
        line: document.line_at(suspect.range.start),
        claim: shown(&document.text[suspect.range.clone()]),
        fix: suspect.fix.as_deref().map(shown),
        hint: shown(&suspect.hint),
    };
    let edit = suspect.fix.map(|fix| least_edit(&document.text, suspect.range, &fix));
    Fault { finding, edit }
}

/// Leaves alone what the old words and the new start with, such as a line end between them.
fn least_edit(text: &str, range: Range<usize>, new: &str) -> Edit {
    let pairs = text[range.clone()].chars().zip(new.chars());
    let same: usize = pairs.take_while(|(old, new)| old == new).map(|(it, _)| it.len_utf8()).sum();
    (range.start + same..range.end, new[same..].to_owned())
}
