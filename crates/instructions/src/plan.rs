//! What `fix`, `init` and `sync` would write, worked out in full before any of it is.

use std::collections::HashSet;
use std::path::{Path, PathBuf};

use hangar_api::instructions::{
    BlockState, FileChange, InstructionAction, Plan, PlanObstacle, PlannedLine, Replacement,
};
use twox_hash::XxHash3_128;

use crate::block::{self, BEGIN, END, Markers};
use crate::document::{Document, Edit};
use crate::files::{AGENTS, CLAUDE, CLAUDE_IN_FOLDER, Content, Source};
use crate::rules::Fault;
use crate::{Error, count, write};

const TITLE: &str = "# Instructions for coding agents";
const IMPORT: &str = "@AGENTS.md";

pub type Drafts = Result<Vec<Draft>, Error>;

pub struct Draft {
    change: FileChange,
    location: PathBuf,
    before: Option<Vec<u8>>,
    after: Vec<u8>,
}

impl Draft {
    fn edit(source: &Source, document: &Document, edits: &[Edit], change: FileChange) -> Self {
        Self {
            change: FileChange { file: source.file.clone(), ..change },
            location: source.location.clone(),
            before: Some(document.bytes.clone()),
            after: document.edited(edits),
        }
    }

    fn create(folder: &Path, file: &str, text: String) -> Self {
        let change = FileChange { file: file.to_owned(), is_created: true, ..compare("", &text) };
        Self { change, location: folder.join(file), before: None, after: text.into_bytes() }
    }

    pub fn write(&self) -> Result<(), Error> {
        write::replace(&self.change.file, &self.location, self.before.as_deref(), &self.after)
    }
}

pub fn preview(action: InstructionAction, drafts: &Drafts) -> Plan {
    let digest = |bytes: &[u8]| XxHash3_128::oneshot(bytes).to_le_bytes();
    let all = || drafts.iter().flatten();
    let parts = all().flat_map(|it| {
        [it.change.file.as_bytes(), it.before.as_deref().unwrap_or_default(), &it.after]
    });
    let obstacle =
        |error: &Error| PlanObstacle { error: error.to_string(), hint: error.hint().into() };
    Plan {
        action,
        id: format!("{:032x}", XxHash3_128::oneshot(&parts.flat_map(digest).collect::<Vec<_>>())),
        changes: all().map(|draft| draft.change.clone()).collect(),
        obstacle: drafts.as_ref().err().map(obstacle),
    }
}

pub fn fix(sources: &[Source], faults: &[Fault]) -> Drafts {
    let mut drafts = Vec::new();
    for source in sources {
        let Some(document) = source.document() else { continue };
        let (mut edits, mut change) = (Vec::<Edit>::new(), FileChange::default());
        for Fault { finding, edit } in faults.iter().filter(|it| it.finding.file == source.file) {
            let is_apart =
                |edit: &&Edit| edits.last().is_none_or(|last| last.0.end <= edit.0.start);
            if let Some((edit, to)) = edit.as_ref().filter(is_apart).zip(finding.fix.clone()) {
                let from = finding.claim.clone();
                change.replacements.push(Replacement { line: finding.line, from, to });
                edits.push(edit.clone());
            }
        }
        if !edits.is_empty() {
            // Where the block ends is not known, so neither is what lies outside it.
            markers(source, document)?;
            drafts.push(Draft::edit(source, document, &edits, change));
        }
    }
    Ok(drafts)
}

pub fn sync(sources: &[Source], summary: &Result<String, Error>) -> Drafts {
    let mut drafts = Vec::new();
    for source in sources.iter().filter(|source| source.is_at_top()) {
        let Some(document) = source.document() else { continue };
        let (markers, text) = (markers(source, document)?, &document.text);
        let Some(first) = markers.insides.first() else { continue };
        let summary = summary.as_ref().map_err(Error::clone)?;
        if markers.state(text, Some(summary)) == BlockState::Stale {
            let edits: Vec<_> =
                markers.insides.iter().map(|it| (it.clone(), summary.clone())).collect();
            let change = compare(&text[first.clone()], summary);
            drafts.push(verified(Draft::edit(source, document, &edits, change), summary)?);
        }
    }
    Ok(drafts)
}

pub fn init(folder: &Path, sources: &[Source], summary: &Result<String, Error>) -> Drafts {
    let at_top = || sources.iter().filter(|source| source.is_at_top());
    let has = |file: &str| at_top().any(|source| source.file == file);
    let mut drafts = sync(sources, summary)?;
    let has_block = |it: &Document| !Markers::find(&it.text).insides.is_empty();
    if !at_top().filter_map(Source::document).any(has_block) {
        let summary = summary.as_ref().map_err(Error::clone)?;
        drafts.push(match at_top().find(|source| !matches!(source.content, Content::Alias)) {
            Some(source) => append(source, summary)?,
            None => Draft::create(folder, AGENTS, format!("{TITLE}\n\n{BEGIN}{summary}{END}\n")),
        });
    }
    if !has(CLAUDE) && !has(CLAUDE_IN_FOLDER) {
        drafts.push(Draft::create(folder, CLAUDE, format!("{IMPORT}\n")));
    }
    Ok(drafts)
}

fn append(source: &Source, summary: &str) -> Result<Draft, Error> {
    let file = source.file.clone();
    let document = match &source.content {
        Content::Text(document) => document,
        Content::Unreadable(cause) => return Err(Error::Unreadable { file, cause: cause.clone() }),
        Content::Outside | Content::Alias => return Err(Error::LinkedOutside { file }),
    };
    let text = &document.text;
    let ends = text[text.trim_end().len()..].matches('\n').count();
    let gap = match ends {
        _ if text.is_empty() => 0,
        _ if text.ends_with('\n') => 2_usize.saturating_sub(ends),
        _ => 2,
    };
    let block = format!("{BEGIN}{summary}{END}\n");
    let edit = (text.len()..text.len(), "\n".repeat(gap) + &block);
    verified(Draft::edit(source, document, &[edit], compare("", &block)), summary)
}

fn markers(source: &Source, document: &Document) -> Result<Markers, Error> {
    let markers = Markers::find(&document.text);
    match markers.unpaired.first() {
        Some(marker) => Err(Error::BrokenBlock {
            file: source.file.clone(),
            line: document.line_at(marker.start),
        }),
        None => Ok(markers),
    }
}

/// A block that did not read back as current would be written again and again.
fn verified(draft: Draft, summary: &str) -> Result<Draft, Error> {
    let state = |it: Document| Markers::find(&it.text).state(&it.text, Some(summary));
    match Document::decode(draft.after.clone()).map(state) {
        Some(BlockState::Current) => Ok(draft),
        _ => Err(Error::OpenCode { file: draft.change.file }),
    }
}

/// The old lines are only counted, since a person may have written anything there.
fn compare(old: &str, new: &str) -> FileChange {
    let (before, after): (HashSet<_>, HashSet<_>) =
        (block::lines(old).collect(), block::lines(new).collect());
    let line = |text: &str| PlannedLine {
        text: text.to_owned(),
        is_new: old.is_empty() || block::lines(text).any(|line| !before.contains(line)),
    };
    FileChange {
        lines: new.trim().lines().map(line).collect(),
        dropped: count(block::lines(old).filter(|line| !after.contains(line)).count()),
        ..FileChange::default()
    }
}
