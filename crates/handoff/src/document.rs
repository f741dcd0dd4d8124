//! The `brief` tier: Markdown for an agent whose store cannot be written to.

use hangar_api::handoff::LeftBehind;
use hangar_history::Step;

use crate::digest::line;
use crate::{deeds, tier};

const MESSAGE_CHARS: usize = 2_400;
/// The most steps that it tells of, so that it can be pasted.
const MOST_STEPS: usize = 30;

/// Keeps of `steps` what a document has room for.
pub fn fit(steps: &mut Vec<Step>, left: &mut LeftBehind) {
    let before = tier::count(steps);
    let mut excess = steps.len().saturating_sub(MOST_STEPS);
    // Tool calls go first, then what the agent said between them.
    for may_go in [|it: &Step| it.speech().is_none(), |it: &Step| !it.is_prompt()] {
        steps.retain(|step| {
            let goes = excess > 0 && may_go(step);
            excess -= usize::from(goes);
            !goes
        });
    }
    let after = tier::count(steps);
    left.tool_calls += before.tool_calls - after.tool_calls;
    left.earlier_turns += before.turns - after.turns;
    for step in steps {
        left.shortened += u32::from(match step {
            Step::Prompt { text } | Step::Reply { text } | Step::Summary { text } => {
                tier::abridge(text, MESSAGE_CHARS)
            }
            Step::Tool(tool) => tool.output.as_ref().is_some_and(|output| !output.is_empty()),
        });
    }
}

pub fn text(title: &str, origin: &str, digest: &str, steps: &[Step]) -> String {
    let mut parts = vec![format!("# {title}"), origin.to_owned(), digest.to_owned()];
    parts.extend((!steps.is_empty()).then(|| "## The last turns".to_owned()));
    parts.extend(steps.iter().map(|step| match step {
        Step::Prompt { text } => format!("**User:**\n\n{}", quoted(text)),
        Step::Reply { text } | Step::Summary { text } => format!("**Agent:**\n\n{}", quoted(text)),
        Step::Tool(tool) => {
            let told = line(&format!("{} {}", tool.name, deeds::subject(tool)));
            format!("*Tool:* {told}{}", deeds::outcome(tool))
        }
    }));
    parts.join("\n\n") + "\n"
}

/// So that its headings and open fences stay its own.
fn quoted(text: &str) -> String {
    Vec::from_iter(text.trim().lines().map(|line| format!("> {line}").trim_end().to_owned()))
        .join("\n")
}
