//! The owner's taste, in the managed blocks that a project already has.

use std::path::Path;

use hangar_scanner::{Options, outline};

use crate::block::{self, Markers, TASTE};
use crate::{Error, files, is_busy, summary, write};

/// With no `criteria`, it takes the digest out.
pub fn set_digest(folder: &Path, criteria: &[String], options: &Options) -> Result<(), Error> {
    let lines = criteria.iter().map(|it| format!("- {}\n", summary::plain(it)));
    let wanted = match String::from_iter(lines) {
        lines if lines.is_empty() => lines,
        lines => format!("{TASTE}\n\n## The owner's taste\n\n{lines}\n"),
    };
    for source in files::at_top(folder) {
        let Some(document) = source.document() else { continue };
        let Markers { digests, unpaired, .. } = Markers::find(&document.text);
        let is_current = |at: &std::ops::Range<usize>| {
            block::lines(&document.text[at.clone()]).eq(block::lines(&wanted))
        };
        if !unpaired.is_empty() || digests.iter().all(is_current) {
            continue;
        }
        if outline::facts(folder, options).as_ref().is_some_and(is_busy) {
            return Ok(());
        }
        let edits = Vec::from_iter(digests.into_iter().map(|at| (at, wanted.clone())));
        write::replace(
            &source.file,
            &source.location,
            Some(&document.bytes),
            &document.edited(&edits),
        )?;
    }
    Ok(())
}
