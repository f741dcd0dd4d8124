//! Checks AGENTS.md and CLAUDE.md against their project, and keeps the managed block.
//!
//! It uses no network and runs none of a project's code. A check reports the claims that a file
//! makes, and never the text around them.

mod block;
mod digest;
mod directives;
mod document;
mod error;
mod files;
mod markdown;
mod plan;
mod project;
mod prose;
mod removal;
mod rules;
mod summary;
#[cfg(test)]
mod tests;
mod write;

use std::path::Path;

use hangar_api::instructions::{
    BlockState, InstructionAction, InstructionFile, Plan, ProjectInstructions,
};
use hangar_api::scan::Checkout;
use hangar_scanner::{Options, outline, path_text};

use crate::block::Markers;
pub use crate::digest::set_digest;
pub use crate::directives::{Directive, directives_in, directives_of};
pub use crate::error::Error;
use crate::files::Source;
use crate::plan::Draft;
use crate::project::Project;
pub use crate::prose::{Prose, prose_of};
pub use crate::removal::{files_with_blocks, remove_blocks};

const MOST_EDITS: usize = 12;

/// All that is known of the instruction files in `folder`, which must have its links resolved.
pub fn check(folder: &Path, options: &Options) -> ProjectInstructions {
    let project = Project::read(folder, options);
    let found = files::all(&project);
    let verdicts = rules::judge(&project, &found.sources);
    let summary = summary::of(folder, project.facts.as_ref());
    let describe = |(source, claims): (&Source, &u32)| InstructionFile {
        file: source.file.clone(),
        link_to: source.link_to.clone(),
        tokens: source.document().map(|document| document.tokens()),
        block: source.document().filter(|_| source.is_at_top()).map(|document| {
            Markers::find(&document.text).state(&document.text, summary.as_deref().ok())
        }),
        claims: *claims,
    };
    let drafts = [
        (InstructionAction::Fix, plan::fix(&found.sources, &verdicts.faults)),
        (InstructionAction::Init, plan::init(folder, &found.sources, &summary)),
        (InstructionAction::Sync, plan::sync(&found.sources, &summary)),
    ];
    let previews = drafts.iter().map(|(action, drafts)| plan::preview(*action, drafts));
    let (edits, unread) = outline::edits(folder, &found.at_top(folder), MOST_EDITS, options);
    ProjectInstructions {
        path: path_text(folder),
        files: found.sources.iter().zip(&verdicts.claims).map(describe).collect(),
        findings: verdicts.faults.iter().map(|fault| fault.finding.clone()).collect(),
        inherited: files::inherited(folder, &found.sources),
        edits,
        plans: previews.filter(|it| !it.changes.is_empty() || it.obstacle.is_some()).collect(),
        problems: [found.problems(), verdicts.problems, project.listing.problems, unread].concat(),
    }
}

/// Does `action` and returns what it did. With `previewed`, only if that is still the plan's id.
pub fn apply(
    folder: &Path,
    action: InstructionAction,
    previewed: Option<&str>,
    options: &Options,
) -> Result<Plan, Error> {
    let summary = || summary::of(folder, outline::facts(folder, options).as_ref());
    let drafts = match action {
        InstructionAction::Fix => {
            let project = Project::read(folder, options);
            let sources = files::all(&project).sources;
            plan::fix(&sources, &rules::judge(&project, &sources).faults)
        }
        InstructionAction::Init => plan::init(folder, &files::at_top(folder), &summary()),
        InstructionAction::Sync => plan::sync(&files::at_top(folder), &summary()),
    };
    let plan = plan::preview(action, &drafts);
    let drafts = drafts?;
    if previewed.is_some_and(|id| id != plan.id) {
        return Err(Error::Outdated);
    }
    drafts.iter().try_for_each(Draft::write)?;
    Ok(plan)
}

/// Whether a changed file could stop a rebase or a bisection.
fn is_busy(checkout: &Checkout) -> bool {
    checkout.git.as_ref().is_some_and(|git| git.mid_operation || git.branch.is_none())
}

/// Brings existing blocks up to date after a scan that gave `scanned`, and names the files it wrote.
///
/// A block that is current is not written, so the scan that a write sets off ends the matter.
pub fn refresh(folder: &Path, scanned: &Checkout, options: &Options) -> Result<Vec<String>, Error> {
    if is_busy(scanned) {
        return Ok(Vec::new());
    }
    let sources = files::at_top(folder);
    let is_stale = |text: &str| {
        block::may_be_in(text) && {
            let summary = summary::of(folder, Some(scanned));
            Markers::find(text).state(text, summary.as_deref().ok()) == BlockState::Stale
        }
    };
    if !sources.iter().filter_map(Source::document).any(|document| is_stale(&document.text)) {
        return Ok(Vec::new());
    }
    let done = apply(folder, InstructionAction::Sync, None, options)?;
    Ok(done.changes.into_iter().map(|change| change.file).collect())
}

fn count(items: usize) -> u32 {
    items.try_into().unwrap_or(u32::MAX)
}
