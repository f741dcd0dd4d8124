//! A task's case as an agent reads it.

use hangar_api::checks::{Check, CheckPurpose};
use hangar_api::commitments::{Case, Commitment};

use crate::untrusted::{Origin, WARNING, block_up_to, inline};
use crate::{check, work};

const BODY_CHARS: usize = 1000;
/// Kept free for the headings, and the lines that say what was left out.
const FRAME_BYTES: usize = 512;
const UNKNOWN: &str = "unknown";

/// `rules` is the contract with its decisions and open commitments, if it has any.
pub fn text(case: &Case, rules: Option<&str>, most_bytes: usize) -> String {
    let mut asked = case.asked.clone();
    asked.result = None;
    let asked = work::task(&asked, BODY_CHARS);
    let taken = FRAME_BYTES + WARNING.len() + asked.len() + rules.map_or(0, str::len);
    let room = most_bytes.saturating_sub(taken);

    let checked = column(case.checked.iter().map(commitment).collect(), room / 2);
    let author = case.asked.holder.as_ref().map(work::agent_name);
    let result = case.declared.result.iter().map(|result| {
        format!("Result\n{}", block_up_to(BODY_CHARS, Origin::Tasks, author.as_deref(), result))
    });
    let entries = case.declared.entries.iter().map(|entry| work::entry(entry, None));
    let declared = column(result.chain(entries).collect(), room.saturating_sub(checked.len()));
    let decided = rules.unwrap_or(UNKNOWN);
    format!(
        "{WARNING}\n## Asked\n{asked}\n## Decided\n{decided}\n\
         ## Declared, and not verified\n{declared}\n## Checked\n{checked}"
    )
}

fn column(mut parts: Vec<String>, mut room: usize) -> String {
    let total = parts.len();
    let fitting = parts.iter().map_while(|part| {
        room = room.checked_sub(part.len() + 1)?;
        Some(())
    });
    parts.truncate(fitting.count());
    let dropped = total - parts.len();
    parts.extend((dropped > 0).then(|| format!("Left out for room: {dropped}.")));
    if parts.is_empty() { UNKNOWN.to_owned() } else { parts.join("\n") }
}

fn commitment(commitment: &Commitment) -> String {
    let by = if commitment.by_criteria { " by its criteria" } else { "" };
    let heading = format!("Commitment {} is {}{by}.", commitment.id, commitment.state);
    let lines: Vec<String> = commitment.checks.iter().map(observed).collect();
    let lines = if lines.is_empty() { format!("  No check: {UNKNOWN}") } else { lines.join("\n") };
    format!("{heading}\n{lines}")
}

fn observed(check: &Check) -> String {
    let seen = match check.latest.iter().find(|latest| latest.fresh) {
        Some(latest) => format!(
            "{} (on {}{}, {})",
            check::outcome(&latest.observation.finding),
            inline(&latest.observation.machine),
            if latest.decisive { "" } else { ", not the live checkout's default branch" },
            work::time(latest.seen_at)
        ),
        None => UNKNOWN.to_owned(),
    };
    let role = if check.purpose == CheckPurpose::Completion { "Criterion" } else { "Check" };
    format!("  {role}: {}. Seen: {seen}", check::clause(&check.expect))
}
