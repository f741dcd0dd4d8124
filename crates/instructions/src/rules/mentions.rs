//! Looks for names in a project's code. One that is there is a constant, or a file that the program
//! makes or reads, and so no sign of a stale instruction.

use std::collections::{BTreeSet, HashSet};
use std::io;

use aho_corasick::AhoCorasick;
use hangar_api::scan::{Problem, ProblemCode};
use hangar_scanner::outline::Sources;

use crate::files::Source;
use crate::project::Project;

const MOST_SOURCE_BYTES: u64 = 2 << 20;
const MOST_PROJECT_BYTES: usize = 512 << 20;
/// Other documents go stale along with the instructions.
const DOCUMENTS: &[&str] = &[".md", ".mdx", ".mdc", ".rst", ".adoc", ".cursorrules"];

/// Those of `names` that no source has, in any case. None of them, if a source could not be read.
pub fn unmentioned(
    project: &Project,
    instructions: &[Source],
    names: BTreeSet<&str>,
) -> (HashSet<String>, Option<Problem>) {
    let names = Vec::from_iter(names);
    match search(project, instructions, &names) {
        Ok(left) => (left.into_iter().map(|at| names[at].to_owned()).collect(), None),
        Err((code, file, cause)) => {
            let message = format!("Variables and short paths were not checked: {cause}");
            (HashSet::new(), Some(Problem { code, file: file.to_owned(), message }))
        }
    }
}

fn search<'a>(
    project: &'a Project,
    instructions: &[Source],
    names: &[&str],
) -> Result<HashSet<usize>, (ProblemCode, &'a str, String)> {
    let mut left: HashSet<usize> = (0..names.len()).collect();
    let over = |cause: String| (ProblemCode::OverLimit, ".", cause);
    if project.listing.is_partial && !left.is_empty() {
        return Err(over("not every file could be listed".to_owned()));
    }
    let finder = AhoCorasick::builder().ascii_case_insensitive(true).build(names);
    let finder = finder.map_err(|error| over(error.to_string()))?;
    let (mut reader, mut bytes) = (Sources::default(), 0);
    let is_word = |byte: Option<&u8>| byte.is_some_and(u8::is_ascii_alphanumeric);
    for file in &project.listing.files {
        if left.is_empty() {
            break;
        }
        if DOCUMENTS.iter().any(|ending| file.ends_with(ending))
            || instructions.iter().any(|source| source.link_to.as_ref() == Some(file))
        {
            continue;
        }
        let text = match reader.read(&project.folder.join(file), MOST_SOURCE_BYTES) {
            Ok(text) => text,
            Err(error) if error.kind() == io::ErrorKind::NotFound => continue,
            Err(error) => return Err((ProblemCode::UnreadableFile, file, error.to_string())),
        };
        for found in finder.find_overlapping_iter(text) {
            let before = found.start().checked_sub(1).and_then(|at| text.get(at));
            if !is_word(before) && !is_word(text.get(found.end())) {
                left.remove(&found.pattern().as_usize());
            }
        }
        bytes += text.len();
        if bytes > MOST_PROJECT_BYTES {
            return Err(over(format!("the sources pass {} MiB", MOST_PROJECT_BYTES >> 20)));
        }
    }
    Ok(left)
}
