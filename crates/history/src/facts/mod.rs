//! What may leave the machine of a conversation: kinds, counts, hashes and the project's own paths.

mod commands;
mod results;

use std::borrow::Cow;
use std::collections::HashSet;
use std::path::{Component, Path, PathBuf};

use hangar_api::capture::{Periods, Sighting};
use hangar_api::facts::{
    CommandFamily, Fact, FailureCause, Happening, MAX_CONTRACTS, MAX_PATHS, ToolKind,
};
use hangar_memory::receipt;
use jiff::{SignedDuration, Timestamp};

use self::commands::CommandLine;
use crate::{Call, Ending, Event, EventKind, Head, RecordId, ToolUse};

const LONGEST_PATH: usize = 512;
const LONGEST_VERSION: usize = 32;

/// Gives an absolute path from the project's top, or none if it lies outside.
pub type Locate<'a> = &'a dyn Fn(&Path) -> Option<PathBuf>;

/// The facts and sightings of one read.
#[derive(Debug, Default)]
pub struct Gathered {
    pub facts: Vec<Fact>,
    pub sightings: Vec<Sighting>,
    /// The agent's release, as the last record names it.
    pub version: Option<String>,
    /// The time of the last record.
    pub latest: Option<Timestamp>,
    pub has_gap: bool,
}

pub struct Harvest<'a> {
    pub gathered: Gathered,
    folder: &'a Path,
    locate: Locate<'a>,
    periods: Periods,
    until: Timestamp,
    skew: SignedDuration,
    seen: HashSet<RecordId>,
}

impl<'a> Harvest<'a> {
    /// Each purpose keeps the events from the start of its period on.
    pub fn new(head: &'a Head, locate: Locate<'a>, periods: Periods) -> Self {
        let version = head.version.clone().filter(|version| is_version(version));
        Self {
            gathered: Gathered { version, ..Gathered::default() },
            folder: &head.folder,
            locate,
            periods,
            until: Timestamp::MAX,
            skew: SignedDuration::ZERO,
            seen: HashSet::new(),
        }
    }

    /// Tells all times by a clock that is `skew` ahead of this machine's.
    pub fn with_skew(self, skew: SignedDuration) -> Self {
        Self { skew, ..self }
    }

    /// Keeps only the events before `until`.
    pub fn before(self, until: Timestamp) -> Self {
        Self { until, ..self }
    }

    pub fn add(&mut self, event: Event<'_>) {
        let at = event.at.and_then(|at| at.checked_add(self.skew).ok());
        self.gathered.latest = self.gathered.latest.max(at);
        if let Some(version) = event.version
            && self.gathered.version.as_deref() != Some(version)
            && is_version(version)
        {
            self.gathered.version = Some(version.to_owned());
        }
        let period = match event.kind {
            EventKind::Prompt(_) | EventKind::Reply(_) => return,
            EventKind::Tool(_) => self.periods.facts,
            _ => self.periods.receipts,
        };
        let is_within = |since| at.is_none_or(|at| (since..self.until).contains(&at));
        if !period.is_some_and(is_within) || !self.seen.insert(event.id) {
            return;
        }
        let happenings = self.happenings(event.kind);
        let fact = |(index, what)| Fact { record: event.id.to_string(), index, at, what };
        self.gathered.facts.extend((0..).zip(happenings).map(fact));
    }

    fn happenings(&mut self, kind: EventKind<'_>) -> Vec<Happening> {
        match kind {
            EventKind::Prompt(_) | EventKind::Reply(_) => Vec::new(),
            EventKind::Tool(used) => self.of_tool(&used),
            EventKind::Lifecycle(stage) => vec![Happening::Lifecycle { stage }],
            EventKind::Gap { bytes } => {
                self.gathered.has_gap = true;
                vec![Happening::Gap { bytes }]
            }
            EventKind::Hook { site, text } => {
                let mut found = receipt::sightings(site, &text.decode());
                found.truncate(MAX_CONTRACTS);
                let contracts: Vec<_> = found.iter().map(|it| it.contract.clone()).collect();
                self.gathered.sightings.extend(found);
                Vec::from_iter(
                    (!contracts.is_empty()).then_some(Happening::ReceiptSeen { contracts }),
                )
            }
        }
    }

    fn of_tool(&self, used: &ToolUse<'_>) -> Vec<Happening> {
        let ToolUse { call, ending, .. } = used;
        let tool = call.tool;
        let line = CommandLine::of(call.command.as_deref().unwrap_or_default());
        let mut found = Vec::new();
        if !self.stays_in_project(call.folder.iter().chain(&line.folders)) {
            return found;
        }
        if tool == ToolKind::Shell && *ending != Ending::Failed {
            found.extend(of_command(used, &line));
        }
        let failure = |cause| Happening::Failure { tool, cause };
        found.extend(match ending {
            Ending::Succeeded => self.of_files(call),
            Ending::ExitedBadly | Ending::Failed => Some(failure(FailureCause::ToolError)),
            Ending::Interrupted => Some(failure(FailureCause::Interrupted)),
            Ending::Unknown => None,
        });
        found
    }

    /// Another folder may be another project, with a consent of its own.
    fn stays_in_project<'f>(&self, moves: impl IntoIterator<Item = &'f String>) -> bool {
        let mut folder = Cow::Borrowed(self.folder);
        moves.into_iter().all(|next| {
            if folder.as_os_str() == &**next {
                return true;
            }
            folder = without_dots(&folder.join(next)).into();
            !is_unknown_folder(next) && (self.locate)(&folder).is_some()
        })
    }

    fn of_files(&self, call: &Call) -> Option<Happening> {
        let (tool, change) = (call.tool, call.change);
        let (paths, outside) = self.paths(call);
        match tool {
            ToolKind::Mcp | ToolKind::Other => None,
            ToolKind::Shell if call.paths.is_empty() => None,
            ToolKind::Read | ToolKind::Search | ToolKind::Shell => {
                Some(Happening::Read { tool, paths, outside })
            }
            ToolKind::Write | ToolKind::Edit | ToolKind::Patch | ToolKind::Notebook => {
                Some(Happening::Edit { tool, paths, outside, change })
            }
        }
    }

    fn paths(&self, call: &Call) -> (Vec<String>, bool) {
        let folder = self.folder.join(call.folder.as_deref().unwrap_or_default());
        let (mut paths, mut outside) = (Vec::new(), false);
        for path in &call.paths {
            let absolute = (!starts_at_home(path)).then(|| without_dots(&folder.join(path)));
            match absolute.and_then(|path| (self.locate)(&path)).and_then(|it| with_slashes(&it)) {
                Some(path) if path.is_empty() || paths.contains(&path) => {}
                Some(path) if paths.len() < MAX_PATHS => paths.push(path),
                Some(_) => {}
                None => outside = true,
            }
        }
        (paths, outside)
    }
}

fn of_command(used: &ToolUse<'_>, line: &CommandLine) -> Vec<Happening> {
    let mut found = vec![Happening::Command { family: line.family }];
    let is_test = line.family == CommandFamily::Test;
    if is_test || line.commits {
        let output = used.output.decode();
        found.extend(is_test.then(|| results::of_tests(&output, line, used.ending)));
        found.extend(line.commits.then(|| results::commits(&output)).into_iter().flatten());
    }
    found
}

/// A shorthand for the home folder is no name in the project.
fn starts_at_home(path: &str) -> bool {
    ["~", "$HOME", "${HOME}"].iter().any(|shorthand| path.starts_with(shorthand))
}

/// Only the shell knew where it led, unless it asked git, as for the top of the repository.
fn is_unknown_folder(folder: &str) -> bool {
    let is_expanded = folder.starts_with(['$', '`']) && !folder.starts_with("$(git");
    folder == "-" || is_expanded || starts_at_home(folder)
}

fn without_dots(path: &Path) -> PathBuf {
    let mut plain = PathBuf::with_capacity(path.as_os_str().len());
    for part in path.components() {
        match part {
            Component::ParentDir => drop(plain.pop()),
            Component::CurDir => {}
            _ => plain.push(part),
        }
    }
    plain
}

/// None for what cannot be a file's name, and may be text.
fn with_slashes(path: &Path) -> Option<String> {
    let text = path.to_str()?.replace(std::path::MAIN_SEPARATOR, "/");
    (text.len() <= LONGEST_PATH && !text.contains(char::is_control)).then_some(text)
}

fn is_version(text: &str) -> bool {
    text.len() <= LONGEST_VERSION
        && text.starts_with(|first: char| first.is_ascii_digit())
        && text.bytes().all(|byte| byte.is_ascii_alphanumeric() || b".+-".contains(&byte))
}
