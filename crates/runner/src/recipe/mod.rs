//! What each package manager runs, for a workspace as its last commit has it.

mod cargo;
mod dart;
mod go;
mod members;
mod node;
mod python;
mod workspace;

use hangar_api::dependencies::Ecosystem;
use hangar_api::runs::{StepKind, Upgrade};
pub use workspace::Workspace;

use crate::halt::Halt;

/// Stands for the folder that a step may write to, wherever its isolation has that.
pub const WORK: &str = "{work}";

#[derive(Debug, Clone, PartialEq)]
pub struct Invocation {
    pub kind: StepKind,
    /// The program, and its arguments.
    pub words: Vec<String>,
    /// From the top of the copy.
    pub folder: String,
    pub evidence: Option<Evidence>,
}

/// How to tell from a test command that passed whether it had any test to run.
#[derive(Debug, Clone, PartialEq)]
pub enum Evidence {
    /// A line that shows that it had.
    Some(String),
    /// A line that shows that it had none. It may then exit badly, too.
    None(&'static str),
}

/// What decides a container's image.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub struct Toolchain {
    /// In the name of the variable that overrides the image.
    pub name: &'static str,
    pub image: Option<&'static str>,
}

/// Gets a program where it is missing, into the throwaway home.
#[derive(Debug, Clone)]
pub struct Provision {
    pub program: &'static str,
    pub needs: &'static str,
    pub steps: Vec<Invocation>,
}

#[derive(Debug, Clone)]
pub struct Recipe {
    pub toolchain: Toolchain,
    pub programs: Vec<&'static str>,
    pub provision: Option<Provision>,
    pub variables: Vec<(&'static str, String)>,
    /// Before anything else, in every copy.
    pub setup: Vec<Invocation>,
    /// Brings the lockfile in line with the manifests, moving nothing that still fits.
    pub lock: Vec<Invocation>,
    /// Moves a package that no manifest of the project constrains. None if that cannot be done.
    pub lift: Option<Vec<Invocation>>,
    /// With the packages' own scripts off, where the manager can do that.
    pub install: Vec<Invocation>,
    pub prepare: Vec<Invocation>,
    /// Is idle if the tests would run without the upgraded package, as with an optional one.
    pub presence: Option<Invocation>,
    pub test: Vec<Invocation>,
    pub build: Vec<Invocation>,
}

impl Recipe {
    /// `upgrade` has a plain name and version.
    pub fn of(workspace: &Workspace, upgrade: Option<&Upgrade>) -> Result<Self, Halt> {
        match workspace.ecosystem {
            Ecosystem::Npm => Ok(node::recipe(workspace, upgrade)),
            Ecosystem::Cargo => Ok(cargo::recipe(workspace, upgrade)),
            Ecosystem::Go => go::recipe(workspace, upgrade),
            Ecosystem::Pub => Ok(dart::recipe(workspace, upgrade)),
            Ecosystem::Pypi => python::recipe(workspace, upgrade),
            other => Err(Halt::unsupported(format!("Hangar does not run {other} projects"))),
        }
    }

    fn new(toolchain: Toolchain, programs: &[&'static str]) -> Self {
        Self {
            toolchain,
            programs: programs.to_vec(),
            provision: None,
            variables: Vec::new(),
            setup: Vec::new(),
            lock: Vec::new(),
            lift: None,
            install: Vec::new(),
            prepare: Vec::new(),
            presence: None,
            test: Vec::new(),
            build: Vec::new(),
        }
    }
}

impl Invocation {
    fn with(self, evidence: Evidence) -> Self {
        Self { evidence: Some(evidence), ..self }
    }

    /// For one that lists packages, each at the start of a line.
    fn listing(self, name: &str) -> Self {
        self.with(Evidence::Some(format!(r"^{}(\s|$)", regex::escape(name))))
    }

    fn within(self, folder: &str) -> Self {
        Self { folder: folder.to_owned(), ..self }
    }

    pub fn may_use_network(&self) -> bool {
        !matches!(self.kind, StepKind::Test | StepKind::Build)
    }
}
