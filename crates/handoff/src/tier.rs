//! Measures a conversation, and cuts it down to its last turns.

use std::borrow::Cow;

use hangar_api::handoff::{Carried, LeftBehind};
use hangar_history::Step;
use serde_json::Value;

const CHARS_PER_TOKEN: u64 = 4;
/// One turn can be an afternoon of tool calls, so `compact` bounds those too.
const COMPACT_TOOL_CHARS: u64 = 160_000;
const COMPACT_TEXT_CHARS: usize = 4_000;

/// Whether the step at `at` begins a turn: the user's side, or the agent's.
fn begins_turn(steps: &[Step], at: usize) -> bool {
    let before = steps[..at].iter().rfind(|step| !matches!(step, Step::Summary { .. }));
    match &steps[at] {
        Step::Summary { .. } => false,
        step => before.is_none_or(|before| before.is_prompt() != step.is_prompt()),
    }
}

pub fn count(steps: &[Step]) -> Carried {
    let how_many = |is_it: fn(&Step) -> bool| steps.iter().filter(|it| is_it(it)).count() as u32;
    Carried {
        turns: (0..steps.len()).filter(|&at| begins_turn(steps, at)).count() as u32,
        tool_calls: how_many(|step| matches!(step, Step::Tool(_))),
        summaries: how_many(|step| matches!(step, Step::Summary { .. })),
        tokens: steps.iter().map(characters).sum::<u64>().div_ceil(CHARS_PER_TOKEN),
    }
}

pub fn tokens(text: &str) -> u64 {
    (text.chars().count() as u64).div_ceil(CHARS_PER_TOKEN)
}

fn characters(step: &Step) -> u64 {
    fn in_value(value: &Value) -> usize {
        match value {
            Value::String(text) => text.chars().count(),
            Value::Array(items) => items.iter().map(in_value).sum(),
            Value::Object(fields) => fields.values().map(in_value).sum(),
            _ => 4,
        }
    }
    let count = match step {
        Step::Tool(tool) => {
            let output = tool.output.as_deref().unwrap_or_default().chars().count();
            tool.name.len() + tool.input.values().map(in_value).sum::<usize>() + output
        }
        _ => step.speech().unwrap_or_default().chars().count(),
    };
    count as u64
}

/// The last `turns` turns without their summaries, which the digest holds. The rest is counted.
pub fn last_turns(mut steps: Vec<Step>, turns: u32, left: &mut LeftBehind) -> Vec<Step> {
    let before = count(&steps);
    let starts = (0..steps.len()).rev().filter(|&at| begins_turn(&steps, at));
    let first = starts.take(turns as usize).last().unwrap_or(steps.len());
    steps.drain(..first);
    steps.retain(|step| !matches!(step, Step::Summary { .. }));
    let after = count(&steps);
    left.earlier_turns += before.turns - after.turns;
    left.tool_calls += before.tool_calls - after.tool_calls;
    steps
}

/// Cuts long inputs and outputs short, and drops the oldest calls that still have no room.
pub fn lighten(steps: &mut Vec<Step>, left: &mut LeftBehind) {
    let mut spent = 0;
    steps.reverse();
    steps.retain_mut(|step| {
        let Step::Tool(tool) = step else { return true };
        let inputs = tool.input.values_mut().filter_map(|value| match value {
            Value::String(text) => Some(text),
            _ => None,
        });
        let texts = inputs.chain(tool.output.as_mut());
        let shortened: u32 = texts.map(|it| u32::from(abridge(it, COMPACT_TEXT_CHARS))).sum();
        spent += characters(step);
        let fits = spent <= COMPACT_TOOL_CHARS;
        if fits {
            left.shortened += shortened
        } else {
            left.tool_calls += 1
        }
        fits
    });
    steps.reverse();
}

/// Returns whether it was longer than `most`.
pub fn abridge(text: &mut String, most: usize) -> bool {
    let Cow::Owned(shorter) = abridged(text, most) else { return false };
    *text = shorter;
    true
}

/// Its two ends, if it has more than `most` characters.
pub fn abridged(text: &str, most: usize) -> Cow<'_, str> {
    let (length, half) = (text.chars().count(), most / 2);
    let start = text.char_indices().nth(half).map(|(at, _)| &text[..at]);
    let end = text.char_indices().nth_back(half.saturating_sub(1)).map(|(at, _)| &text[at..]);
    match start.zip(end).filter(|_| length > most) {
        Some((start, end)) => {
            format!("{start}\n[… {} characters left out …]\n{end}", length - 2 * half).into()
        }
        None => text.into(),
    }
}
