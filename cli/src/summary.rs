//! `--summary FILE`: a command's outcome in Markdown, for a CI job's page.

use std::fs::OpenOptions;
use std::io::Write;
use std::path::PathBuf;

use hangar_catalog::text::one_line;

use crate::failure::Failure;

const MOST_ROWS: usize = 200;

#[derive(clap::Args)]
pub struct SummaryArg {
    /// Also add a summary in Markdown to this file, such as $GITHUB_STEP_SUMMARY
    #[arg(long, value_name = "FILE")]
    summary: Option<PathBuf>,
}

impl SummaryArg {
    pub fn append(&self, summary: impl FnOnce() -> Summary) -> Result<(), Failure> {
        let Some(path) = &self.summary else { return Ok(()) };
        let file = OpenOptions::new().create(true).append(true).open(path);
        file.and_then(|mut file| file.write_all(summary().0.as_bytes()))
            .map_err(|error| Failure::unwritten(path, &error, "Name another file for --summary"))
    }
}

/// What it is given is text, and never becomes a link, an image or a tag.
pub struct Summary(String);

impl Summary {
    pub fn new(heading: &str) -> Self {
        Self(format!("### {}\n\n", escaped(heading)))
    }

    pub fn paragraphs(mut self, paragraphs: impl IntoIterator<Item = String>) -> Self {
        self.0.extend(paragraphs.into_iter().map(|text| escaped(&text) + "\n\n"));
        self
    }

    /// Nothing, without rows.
    pub fn table<const N: usize>(
        mut self,
        titles: [&str; N],
        rows: impl Iterator<Item = [String; N]>,
    ) -> Self {
        let line = |cells: [String; N]| format!("| {} |\n", cells.join(" | "));
        let rows = Vec::from_iter(rows);
        let more = rows.len().saturating_sub(MOST_ROWS);
        if !rows.is_empty() {
            self.0.extend([titles, ["---"; N]].map(|cells| line(cells.map(str::to_owned))));
            self.0.extend(
                rows.into_iter().take(MOST_ROWS).map(|row| line(row.map(|it| escaped(&it)))),
            );
            self.0.push('\n');
        }
        self.paragraphs((more > 0).then(|| format!("And {more} more.")))
    }

    pub fn verbatim(mut self, text: &str) -> Self {
        if !text.is_empty() {
            let longest = text.split(|c| c != '`').map(str::len).max().unwrap_or(0);
            let fence = "`".repeat(longest.max(2) + 1);
            self.0 += &format!("{fence}text\n{text}\n{fence}\n\n");
        }
        self
    }
}

fn escaped(text: &str) -> String {
    let escape = |c| "\\`*_[]<>|&~@#$".contains(c).then_some('\\').into_iter().chain([c]);
    one_line(text).chars().flat_map(escape).collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn text_from_a_project_stays_text() {
        let summary = Summary::new("<b>")
            .table(["A"], [["x | [y](z)\n@me".to_owned()]].into_iter())
            .verbatim("```");
        assert_eq!(
            summary.0,
            "### \\<b\\>\n\n| A |\n| --- |\n| x \\| \\[y\\](z) \\@me |\n\n````text\n```\n````\n\n"
        );
    }
}
