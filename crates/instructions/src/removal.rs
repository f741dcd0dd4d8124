//! Takes the managed blocks out of a project's instruction files.

use std::ops::Range;
use std::path::Path;

use crate::block::{BEGIN, END, Markers};
use crate::{Error, files, write};

/// The files at the top of `folder` that have a block, or half of one.
pub fn files_with_blocks(folder: &Path) -> Vec<String> {
    let has_block = |text: &str| {
        let markers = Markers::find(text);
        !markers.insides.is_empty() || !markers.unpaired.is_empty()
    };
    let sources = files::at_top(folder).into_iter();
    sources
        .filter(|it| it.document().is_some_and(|it| has_block(&it.text)))
        .map(|it| it.file)
        .collect()
}

/// Every other byte of `file` stays, but for the blank line that set a block apart.
pub fn remove_blocks(folder: &Path, file: &str) -> Result<(), Error> {
    for source in files::read_all(folder, [file]) {
        let Some(document) = source.document() else { continue };
        let (text, markers) = (&document.text, Markers::find(&document.text));
        if let Some(marker) = markers.unpaired.first() {
            return Err(Error::BrokenBlock {
                file: file.to_owned(),
                line: document.line_at(marker.start),
            });
        }
        let mut edits = Vec::new();
        let mut done = 0;
        for inside in markers.wholes() {
            let block = with_its_lines(text, inside.start - BEGIN.len()..inside.end + END.len());
            edits.push((block.start.max(done)..block.end, String::new()));
            done = block.end;
        }
        write::replace(file, &source.location, Some(&document.bytes), &document.edited(&edits))?;
    }
    Ok(())
}

fn with_its_lines(text: &str, block: Range<usize>) -> Range<usize> {
    let (before, after) = (text[..block.start].trim_end_matches([' ', '\t']), &text[block.end..]);
    let Some(after) = without_line_end(after).or(after.is_empty().then_some(after)) else {
        return block;
    };
    // Where text follows at once, the blank line before is all that parts two paragraphs.
    let is_parted = after.is_empty() || without_line_end(after).is_some();
    let unspaced = before.strip_suffix("\r\n").or_else(|| before.strip_suffix('\n'));
    let before = unspaced.filter(|it| is_parted && it.ends_with('\n')).unwrap_or(before);
    before.len()..text.len() - after.len()
}

fn without_line_end(text: &str) -> Option<&str> {
    text.strip_prefix("\r\n").or_else(|| text.strip_prefix('\n'))
}

#[cfg(test)]
mod tests {
    use std::fs;

    use super::*;

    fn removed(text: &str) -> Result<String, Error> {
        let scratch = tempfile::tempdir().unwrap();
        let folder = dunce::canonicalize(scratch.path()).unwrap();
        fs::write(folder.join("AGENTS.md"), text.replace("BLOCK", &format!("{BEGIN}\n- a\n{END}")))
            .unwrap();
        assert_eq!(files_with_blocks(&folder), ["AGENTS.md"]);
        remove_blocks(&folder, "AGENTS.md")?;
        assert_eq!(files_with_blocks(&folder), [""; 0]);
        Ok(fs::read_to_string(folder.join("AGENTS.md")).unwrap())
    }

    #[test]
    fn only_a_block_and_its_blank_line_go() {
        for (before, after) in [
            ("# Año\n\nBLOCK\n", "# Año\n"),
            ("\u{feff}# A\r\n\r\nBLOCK\r\n\r\nMine\r\n", "\u{feff}# A\r\n\r\nMine\r\n"),
            ("One\n\nBLOCK\nTwo\n", "One\n\nTwo\n"),
            ("One\nBLOCK\n\nBLOCK\nBLOCK", "One\n\n"),
            ("BLOCK and mine\n", " and mine\n"),
            ("BLOCK", ""),
        ] {
            assert_eq!(removed(before).unwrap(), after, "{before:?}");
        }
    }

    #[test]
    fn half_a_block_is_left_to_its_owner() {
        let refused = removed(&format!("BLOCK\n{BEGIN}\nMine\n"));
        assert!(matches!(refused, Err(Error::BrokenBlock { line: 4, .. })), "{refused:?}");
    }
}
