//! What could not be read, and why.

use std::collections::BTreeMap;
use std::panic::{AssertUnwindSafe, catch_unwind};
use std::{fmt, io};

use hangar_api::scan::{Problem, ProblemCode};
use hangar_catalog::text;

/// The most problems listed for one project.
const MOST_LISTED: usize = 50;
const MOST_MESSAGE_CHARS: usize = 400;

/// Why something could not be read, in words that quote none of its content.
#[derive(Debug, Clone)]
pub struct Cause(pub String);

impl fmt::Display for Cause {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.write_str(&self.0)
    }
}

impl From<io::Error> for Cause {
    fn from(error: io::Error) -> Self {
        let message = error.to_string();
        Self(message.split(" (os error").next().unwrap_or(&message).to_owned())
    }
}

impl From<gix::Error> for Cause {
    /// Leaves out the inner errors, which can quote a configuration line with a password in it.
    fn from(error: gix::Error) -> Self {
        match error.downcast_any_ref::<io::Error>() {
            Some(inner) => Self(format!("{} ({})", error.error(), inner.kind())),
            None => Self(error.error().to_string()),
        }
    }
}

pub fn problem(code: ProblemCode, file: &str, message: &str) -> Problem {
    let message = text::shorten(&text::one_line(message), MOST_MESSAGE_CHARS);
    Problem { code, file: file.to_owned(), message }
}

/// Of a project whose reader panicked.
pub fn unreadable_project(cause: &Cause) -> Problem {
    problem(ProblemCode::Other, ".", &format!("The project could not be read: {cause}"))
}

pub fn unreadable_folder(folder: &str, error: io::Error) -> Problem {
    let message = format!("The folder could not be listed: {}", Cause::from(error));
    problem(ProblemCode::UnreadableFolder, folder, &message)
}

pub fn unreadable_file(file: &str, error: io::Error) -> Problem {
    let message = format!("The file could not be read: {}", Cause::from(error));
    problem(ProblemCode::UnreadableFile, file, &message)
}

pub fn symlink_loop(link: &str) -> Problem {
    problem(ProblemCode::SymlinkLoop, link, "The link leads back to itself, and was not followed")
}

/// Runs `work`, and turns a panic in it into a cause.
pub fn without_panic<T>(work: impl FnOnce() -> T) -> Result<T, Cause> {
    catch_unwind(AssertUnwindSafe(work)).map_err(|panic| {
        let said = panic.downcast_ref::<&str>().copied().unwrap_or("on unexpected content");
        Cause(format!("the reader failed ({said})"))
    })
}

/// One project's problems, each once, in an order that does not depend on how they were met.
#[derive(Debug, Default)]
pub struct Problems(BTreeMap<(String, String), ProblemCode>);

impl Problems {
    pub fn add(&mut self, problem: Problem) {
        self.0.insert((problem.file, problem.message), problem.code);
    }

    pub fn append(&mut self, mut other: Self) {
        self.0.append(&mut other.0);
    }

    /// Reads one part of a repository. A failure, or a panic, costs only that part.
    pub fn attempt<T>(&mut self, part: &str, read: impl FnOnce() -> Result<T, Cause>) -> Option<T> {
        let report = |cause| {
            let message = format!("{part} could not be read: {cause}");
            self.add(problem(ProblemCode::UnreadableRepository, ".git", &message));
        };
        without_panic(read).flatten().map_err(report).ok()
    }

    pub fn is_empty(&self) -> bool {
        self.0.is_empty()
    }

    /// Without the cap of [`Self::into_list`].
    pub fn into_all(self) -> impl Iterator<Item = Problem> {
        self.0.into_iter().map(|((file, message), code)| Problem { code, file, message })
    }

    pub fn into_list(self) -> Vec<Problem> {
        let left_out = self.0.len().saturating_sub(MOST_LISTED);
        let mut list: Vec<Problem> = self.into_all().collect();
        // Why a count is missing matters more than the fiftieth broken link.
        list.sort_by_key(|problem| problem.code != ProblemCode::UnreadableRepository);
        list.truncate(MOST_LISTED);
        if left_out > 0 {
            let message = format!("Only {MOST_LISTED} problems are listed; {left_out} more exist");
            list.push(problem(ProblemCode::OverLimit, ".", &message));
        }
        list
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_panic_becomes_a_problem() {
        let mut problems = Problems::default();
        assert_eq!(problems.attempt::<()>("The index", || panic!("out of range")), None);
        assert_eq!(
            problems.into_list()[0].message,
            "The index could not be read: the reader failed (out of range)"
        );
    }

    #[test]
    fn the_list_is_capped_and_says_so() {
        let mut problems = Problems::default();
        for link in (0..53).chain(0..53) {
            problems.add(symlink_loop(&format!("link-{link}")));
        }
        let list = problems.into_list();
        assert_eq!(list.len(), 51);
        assert_eq!(list[50].message, "Only 50 problems are listed; 3 more exist");
    }
}
