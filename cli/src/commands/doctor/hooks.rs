//! Checks of the agents' hooks: whether they can run, and whether they got their answers.

use hangar_api::hooks::{HookState, HookStatus};
use hangar_local::Home;
use hangar_worker::MachineHooks;

use super::{Checked, Report, failed, ok, warning};
use crate::commands::hooks::state_words;
use crate::context::Context;
use crate::views::words::{ago, count, local_path};

impl Report {
    pub(super) fn examine_hooks(&mut self, context: &Context) {
        let Ok(home) = context.home() else { return };
        for status in MachineHooks::new(&home).iter().flat_map(MachineHooks::statuses) {
            for (name, check) in
                [("hooks", state(&status)), ("hook-misses", misses(&status, &home))]
            {
                if let Some(checked) = check {
                    self.add(name, checked);
                }
            }
        }
    }
}

fn state(status: &HookStatus) -> Option<Checked> {
    let (name, file) = (status.agent.name(), local_path(&status.file));
    let detail = format!("{name}: {} in {file}", state_words(status.state).1);
    let problem = status.problem.clone().unwrap_or_default();
    match status.state {
        HookState::NotInstalled => None,
        HookState::Installed => Some(ok(detail)),
        HookState::Broken => Some(failed(detail, problem)),
        _ => Some(warning(detail, problem)),
    }
}

fn misses(status: &HookStatus, home: &Home) -> Option<Checked> {
    let detail = format!(
        "{}: a hook missed {} in seven days, last {}. {}",
        status.agent.name(),
        count(status.misses, "time"),
        ago(status.last_miss_at?),
        home.misses(status.agent).cause
    );
    Some(warning(detail, "The agent went on with a dated copy of its memory, or without"))
}
