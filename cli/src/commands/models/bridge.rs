use hangar_api::bridge::{Bridge, BridgeStep, StepStanding, StepState};
use hangar_api::hooks::HookState;
use hangar_local::TokenFile;

use crate::context::Context;
use crate::failure::Outcome;
use crate::terminal::{Tone, printable};
use crate::views::words::{count, number};

pub async fn run(context: &Context) -> Outcome {
    context.report(&context.client(TokenFile::Operator)?.bridge().await?, text)
}

fn text(bridge: &Bridge) -> String {
    let line = |&StepStanding { step, state }: &StepStanding| {
        let name = match step {
            BridgeStep::Project => "Catalog a project",
            BridgeStep::Model => "Connect a model",
            BridgeStep::Agent => "Connect an agent",
            BridgeStep::Hooks => "Give agents their memory unasked",
            BridgeStep::Sessions => "Remember sessions",
        };
        match state {
            StepState::Done => format!("{}     {name}\n", Tone::Good.paint("done")),
            StepState::Waiting => Tone::Quiet.paint(&format!("waiting  {name}")) + "\n",
            StepState::Next => {
                let steps = next(step, bridge)
                    .into_iter()
                    .map(|it| format!("         {}\n", printable(&it)));
                format!(
                    "{}     {}\n{}",
                    Tone::Warning.paint("next"),
                    Tone::Strong.paint(name),
                    String::from_iter(steps)
                )
            }
        }
    };
    format!(
        "{}\nMemory holds {}, and {} in the Inbox. Entries in the journal: {}.\n\
         `hangar memory adopt` proposes the rules that your instruction files already hold.",
        String::from_iter(bridge.steps.iter().map(line)),
        count(bridge.rules, "rule"),
        number(bridge.waiting),
        number(bridge.journal_entries),
    )
}

fn next(step: BridgeStep, bridge: &Bridge) -> Vec<String> {
    let one = |text: &str| vec![text.to_owned()];
    match step {
        BridgeStep::Project => {
            one("Run `hangar up FOLDER`, or `hangar watch FOLDER` on a machine that has joined.")
        }
        BridgeStep::Model => {
            one("Run `hangar ai connect PROVIDER`. The later steps also work without a model.")
        }
        BridgeStep::Agent if bridge.keys == 0 => one("Run `hangar connect`."),
        BridgeStep::Agent => {
            one("No key has been used yet. Start the agent, and have it call hangar_context.")
        }
        BridgeStep::Hooks | BridgeStep::Sessions if bridge.agents.is_empty() => {
            one("No machine has found Claude Code, Codex, Gemini CLI or OpenCode. Install one.")
        }
        BridgeStep::Hooks => {
            let faults = bridge.agents.iter().filter_map(|it| {
                let hooks =
                    it.hooks.as_ref().filter(|hooks| hooks.state != HookState::Installed)?;
                let cure =
                    hooks.problem.as_deref().unwrap_or("Run `hangar hooks --install` there.");
                Some(format!("{} on {}: {cure}", it.agent.name(), it.machine))
            });
            faults.collect()
        }
        BridgeStep::Sessions => {
            let command =
                |agent| format!("Run `hangar memory allow {agent} capture --all --notice 2`.");
            bridge.unread.iter().map(command).collect()
        }
    }
}
