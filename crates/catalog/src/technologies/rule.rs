//! The shape of a row, and the short words that the tables are written in.

use hangar_api::dependencies::Ecosystem;
use hangar_api::stack::{Category, TechnologyKind};

#[derive(Debug)]
pub struct Rule {
    /// Stored in catalogs and corrections, so never changed.
    pub id: &'static str,
    pub name: &'static str,
    pub kind: TechnologyKind,
    pub categories: &'static [Category],
    /// The ids of those that go without saying when this one is shown.
    pub hides: &'static [&'static str],
    /// Whether it is an outside service, with an account behind it.
    pub is_service: bool,
    /// Whether a development dependency, or a folder of tests, is its usual place.
    pub is_for_development: bool,
    pub signals: &'static [Signal],
    pub example: Example,
}

/// Counts once, however often its clue is found.
#[derive(Debug)]
pub struct Signal {
    pub clue: Clue,
    pub weight: f64,
}

/// Each list of names holds alternatives, separated by spaces.
#[derive(Debug, Clone, Copy)]
pub enum Clue {
    /// A direct dependency on the technology itself, which gives its version.
    Package(Ecosystem, &'static str),
    /// A direct dependency on a client or a plug-in. `@scope/*` and `group:*` match all within.
    Companion(Ecosystem, &'static str),
    /// A file such as `fly.toml`, `vite.config.*` or `bin/rails`, or `*.vue` at any depth.
    File(&'static str),
    Folder(&'static str),
    /// One of the files holds one of the texts, outside comments.
    Content(&'static str, &'static [&'static str]),
    /// A script in `package.json` runs the program.
    Script(&'static str),
    /// A twentieth of the code, or more, is in the language.
    Language(&'static str),
}

/// The smallest project that a rule must recognise.
#[derive(Debug, Clone, Copy)]
pub enum Example {
    /// One that depends on this package.
    Needs(Ecosystem, &'static str),
    /// One with this file and content.
    Has(&'static str, &'static str),
}

pub const fn rule(
    kind: TechnologyKind,
    id: &'static str,
    name: &'static str,
    categories: &'static [Category],
    example: Example,
    signals: &'static [Signal],
) -> Rule {
    Rule {
        id,
        name,
        kind,
        categories,
        hides: &[],
        is_service: false,
        is_for_development: false,
        signals,
        example,
    }
}

impl Rule {
    pub(super) const fn hiding(self, hides: &'static [&'static str]) -> Self {
        Self { hides, ..self }
    }

    pub(super) const fn dev_tool(self) -> Self {
        Self { is_for_development: true, ..self }
    }

    pub(super) const fn service(self) -> Self {
        Self { is_service: true, ..self }
    }
}

pub const fn package(ecosystem: Ecosystem, names: &'static str) -> Signal {
    Signal { clue: Clue::Package(ecosystem, names), weight: 0.9 }
}

pub const fn companion(ecosystem: Ecosystem, names: &'static str) -> Signal {
    Signal { clue: Clue::Companion(ecosystem, names), weight: 0.7 }
}

pub const fn file(names: &'static str, weight: f64) -> Signal {
    Signal { clue: Clue::File(names), weight }
}

pub const fn folder(names: &'static str, weight: f64) -> Signal {
    Signal { clue: Clue::Folder(names), weight }
}

pub const fn content(files: &'static str, texts: &'static [&'static str], weight: f64) -> Signal {
    Signal { clue: Clue::Content(files, texts), weight }
}

pub const fn script(programs: &'static str) -> Signal {
    Signal { clue: Clue::Script(programs), weight: 0.3 }
}

pub const fn code(language: &'static str) -> Signal {
    Signal { clue: Clue::Language(language), weight: 0.7 }
}
