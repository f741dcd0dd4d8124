//! The offer of an agent's own deny rules for the operator's token.

use std::path::PathBuf;

use hangar_agents::Program;
use hangar_agents::settings::{DenyRules, Places};
use hangar_local::TokenFile;
use serde::Serialize;

use crate::context::Context;
use crate::failure::{Failure, Outcome};
use crate::terminal::{prompt, warn};
use crate::views::words::shown;

const LIMIT: &str = "They stop an agent that wanders, not one that means to get past them";

#[derive(Serialize)]
#[serde(tag = "state", rename_all = "snake_case")]
pub enum Protection {
    Present {
        file: PathBuf,
    },
    /// `hangar connect --protect` would add them, or say what stands in the way.
    Missing,
    /// This machine has no operator's token, or the agent has no such rules.
    NotApplicable,
}

impl Protection {
    pub fn text(&self, program: Program) -> Option<String> {
        match self {
            Self::Present { file } => {
                Some(format!("{} denies it the operator's token", shown(file)))
            }
            Self::Missing => Some(format!(
                "None keep it from the operator's token. To add some: `hangar connect --protect {}`",
                program.id()
            )),
            Self::NotApplicable => None,
        }
    }
}

pub fn rules(program: Program, context: &Context) -> Result<DenyRules, Failure> {
    let token = context.home()?.token_path(TokenFile::Operator);
    Ok(DenyRules::new(&Places::from_environment()?, program, &token)?)
}

pub fn state(program: Program, context: &Context) -> Protection {
    let has_token = context.home().is_ok_and(|it| it.token_path(TokenFile::Operator).exists());
    match rules(program, context) {
        Ok(rules) if rules.are_present() => Protection::Present { file: rules.file },
        Ok(_) if has_token => Protection::Missing,
        _ => Protection::NotApplicable,
    }
}

/// `--yes` changes no agent's permissions: only `--protect` and the owner's own answer do. The key
/// is installed by now, so a failure is only a warning.
pub fn offer(program: Program, is_wanted: bool, context: &Context) -> Protection {
    let may_ask = !context.yes
        && prompt::is_possible()
        && matches!(state(program, context), Protection::Missing);
    let add = || -> Result<(), Failure> {
        let rules = rules(program, context)?;
        let (name, file) = (program.name(), shown(&rules.file));
        let question = format!(
            "{name} could read the operator's token or edit TASTE.md, and so approve its own rules. Add deny rules to {file}?"
        );
        if rules.are_missing()? && (is_wanted || prompt::confirm(&question, true)?) {
            rules.add()?;
        }
        Ok(())
    };
    if (is_wanted || may_ask)
        && let Err(failure) = add()
    {
        warn(&failure.message, &failure.hint);
    }
    state(program, context)
}

pub fn run(program: Program, context: &Context) -> Outcome {
    let rules = rules(program, context)?;
    let _lock = context.home()?.lock_agents()?;
    rules.add()?;
    let done = format!(
        "The rules in {} deny {} the operator's token, from its next start.\n{LIMIT}.",
        shown(&rules.file),
        program.name()
    );
    context.report(&Protection::Present { file: rules.file }, |_| done)
}
