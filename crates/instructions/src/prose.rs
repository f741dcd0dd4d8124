//! What the owner wrote in the files at a project's top, for a model to review.

use std::path::Path;

use hangar_scanner::{Options, outline};

use crate::block::Markers;
use crate::{files, summary};

#[derive(Debug)]
pub struct Prose {
    /// Each file's name and text.
    pub files: Vec<(String, String)>,
    /// The project's stack and commands, if they are known.
    pub facts: Option<String>,
}

pub fn prose_of(folder: &Path, options: &Options) -> Prose {
    let sources = files::at_top(folder);
    let own =
        sources.iter().filter_map(|it| Some((it.file.clone(), unmanaged(&it.document()?.text))));
    let facts = summary::of(folder, outline::facts(folder, options).as_ref()).ok();
    let listed = |facts: String| {
        facts.lines().filter(|line| line.starts_with("- ")).flat_map(|it| [it, "\n"]).collect()
    };
    Prose { files: own.collect(), facts: facts.map(listed) }
}

/// Without the managed block's text, and with every other line at its number.
pub fn unmanaged(text: &str) -> String {
    let mut own = text.to_owned();
    for inside in Markers::find(text).wholes().into_iter().rev() {
        own.replace_range(inside.clone(), &"\n".repeat(text[inside].matches('\n').count()));
    }
    own.replace("\r\n", "\n")
}
