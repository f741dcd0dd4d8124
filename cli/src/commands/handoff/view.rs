use hangar_api::Page;
use hangar_api::handoff::{
    ConversationList, ConversationSummary, Handoff, HandoffForm, HandoffReceipt, HandoffWarning,
    LeftBehind, StoreProblem,
};
use hangar_catalog::paths::folder_name;
use hangar_catalog::shell::Shell;

use crate::terminal::table::{self, Column};
use crate::terminal::{self, Tone, printable};
use crate::views::words::{ago, bytes, count, local_path, number};

const SHORT_ID: usize = 8;

/// Its end, since some agents' ids begin with the time.
fn short(id: &str) -> String {
    id[id.floor_char_boundary(id.len().saturating_sub(SHORT_ID))..]
        .trim_start_matches('-')
        .to_owned()
}

pub fn list(list: &ConversationList, is_search: bool) -> String {
    let mut lines = vec![match &list.items[..] {
        [] if is_search => "That was said in no conversation.".to_owned(),
        [] => "No conversation of Claude Code, Codex, Gemini CLI or OpenCode was found.".to_owned(),
        items if is_search => Vec::from_iter(items.iter().map(hit)).join("\n\n"),
        items => rows(items),
    }];
    lines.extend(list.has_more.then(|| Tone::Quiet.paint("There are older ones: raise --limit.")));
    lines.extend(list.problems.iter().map(problem));
    if !list.items.is_empty() {
        lines.push(format!(
            "\nContinue one with {}",
            Tone::Command.paint("hangar handoff ID --to AGENT")
        ));
    }
    lines.join("\n")
}

fn rows(items: &[ConversationSummary]) -> String {
    let columns = [
        Column::new("Id"),
        Column::new("Agent"),
        Column::new("Last turn"),
        Column::new("Folder").between(8, 24),
        Column::new("Size").numeric().optional(1),
        Column::new("Title").between(20, 90),
    ];
    let rows = items.iter().map(|it| {
        let (tone, mark) = match (it.ended_on_limit, it.is_copy) {
            (true, _) => (Tone::Warning, "[limit] "),
            (_, true) => (Tone::Plain, "[copy] "),
            _ => (Tone::Plain, ""),
        };
        [
            (Tone::Strong, short(&it.id)),
            (Tone::Plain, it.agent.name().to_owned()),
            (Tone::Quiet, ago(it.updated_at)),
            (Tone::Plain, folder_name(&it.folder).to_owned()),
            (Tone::Quiet, bytes(it.bytes)),
            (tone, format!("{mark}{}", it.title)),
        ]
    });
    table::render(columns, rows)
}

fn hit(it: &ConversationSummary) -> String {
    let about =
        format!("{}, {}, in {}", it.agent.name(), ago(it.updated_at), local_path(&it.folder));
    let (id, excerpt) =
        (Tone::Strong.paint(&short(&it.id)), it.excerpt.as_deref().unwrap_or_default());
    format!(
        "{id}  {}\n  {}\n  {}",
        printable(&it.title),
        Tone::Quiet.paint(&about),
        printable(excerpt)
    )
}

fn problem(it: &StoreProblem) -> String {
    let (some, agent) = (count(it.count, "record"), it.agent.name());
    Tone::Warning.paint(&match it.is_too_new {
        true => {
            format!("Not listed: {some} of {agent}'s, in a format that is too new. Update Hangar.")
        }
        false => format!("Not listed: {some} of {agent}'s. {}.", it.error),
    })
}

pub fn document(done: &Handoff) -> String {
    terminal::verbatim(done.document.as_deref().unwrap_or_default())
}

/// `is_here` if the conversation's folder is the shell's.
pub fn handoff(done: &Handoff, is_here: bool) -> String {
    let (title, target) = (Tone::Strong.paint(&done.source.title), done.target.name());
    let resume = if is_here { &done.resume } else { &done.resume_anywhere };
    let command = |command: &String| format!("  {}", Tone::Command.paint(command));
    if done.form == HandoffForm::SameAgent {
        let steps = Vec::from_iter(done.sign_in.iter().chain(resume).map(command)).join("\n");
        return format!(
            "{title} is {target}'s own, so nothing was written. To go on under another account:\n{steps}\n\
             For a shorter copy, add --tier compact."
        );
    }
    let verb = if done.dry_run { "Would hand" } else { "Handed" };
    let headline = format!("{verb} {title} from {} to {target}.", done.source.agent.name());
    let carried = done.carried;
    let travels = counted([
        (carried.turns, "turn", "turns"),
        (carried.tool_calls, "tool call", "tool calls"),
        (carried.summaries, "summary", "summaries"),
    ]);
    let travels = format!(
        "{}; about {} tokens",
        travels.as_deref().unwrap_or("the digest"),
        number(carried.tokens)
    );
    let fields = [
        ("Tier", Some(done.tier.to_string())),
        ("Travels", Some(travels)),
        ("Model", counted([(done.model_calls, "call for the digest", "calls for the digest")])),
        ("Stays", Some(stays(done.left_behind).unwrap_or_else(|| "nothing".to_owned()))),
        ("Masked", counted([(done.left_behind.secrets, "secret", "secrets")])),
        ("File", done.file.as_deref().map(local_path)),
    ];
    let mut lines = vec![terminal::fields(headline, fields)];
    lines.extend(done.warnings.iter().map(|it| Tone::Warning.paint(warning(*it))));
    lines.extend(resume.as_ref().map(|resume| format!("\nGo on with:\n{}", command(resume))));
    lines.extend(done.link.as_ref().map(|link| format!("Or in the app:\n{}", command(link))));
    lines.extend(match done.form {
        _ if done.dry_run => Some("\nNothing was written.".to_owned()),
        HandoffForm::Document => Some(format!("\nPaste it into {target} as your first message.")),
        HandoffForm::Bundle => {
            let file = folder_name(done.file.as_deref().unwrap_or_default());
            let next = format!("hangar handoff --from {} --to AGENT", Shell::Posix.argument(file));
            Some(format!("\nOn the other machine:\n{}", command(&next)))
        }
        _ => None,
    });
    lines.join("\n")
}

fn stays(left: LeftBehind) -> Option<String> {
    counted([
        (left.earlier_turns, "earlier turn", "earlier turns"),
        (left.tool_calls, "tool call", "tool calls"),
        (left.shortened, "part of a long text", "parts of long texts"),
        (left.reasoning, "piece of reasoning", "pieces of reasoning"),
        (left.images, "image or file", "images or files"),
        (left.subagent_runs, "subagent run", "subagent runs"),
        (left.offloaded_outputs, "long output", "long outputs"),
        (left.abandoned_messages, "rewound message", "rewound messages"),
        (left.unknown_records, "unknown record", "unknown records"),
    ])
}

/// None if all are 0.
fn counted<const N: usize>(counts: [(u32, &str, &str); N]) -> Option<String> {
    let some = counts.into_iter().filter(|(count, ..)| *count > 0);
    let some = some.map(|(count, one, many)| {
        format!("{} {}", number(count), if count == 1 { one } else { many })
    });
    Some(Vec::from_iter(some).join(", ")).filter(|text| !text.is_empty())
}

fn warning(warning: HandoffWarning) -> &'static str {
    match warning {
        HandoffWarning::Large => {
            "This may be more than the model can hold. --tier compact is shorter."
        }
        HandoffWarning::StillWriting => {
            "The agent was still writing, so its last record is left out."
        }
        HandoffWarning::Forked => {
            "It was forked from another conversation, whose turns are not in it."
        }
        HandoffWarning::OtherCommit => {
            "This checkout is at another commit than the bundle was made on."
        }
        HandoffWarning::UncommittedWork => {
            "The other machine had uncommitted changes, and a bundle holds no files."
        }
    }
}

pub fn receipts(page: &Page<HandoffReceipt>) -> String {
    if page.items.is_empty() {
        return "No handoff has left a receipt.".to_owned();
    }
    let columns = [
        Column::new("When"),
        Column::new("Machine").between(8, 24),
        Column::new("Project").between(8, 24).optional(2),
        Column::new("From"),
        Column::new("To"),
        Column::new("Tier").optional(1),
        Column::new("Turns").numeric().optional(1),
        Column::new("Asked by").between(8, 24),
    ];
    let rows = page.items.iter().map(
        |HandoffReceipt { at, machine, project, requested_by, record, .. }| {
            let copy = record.copy_id.as_deref().map(short).unwrap_or_default();
            [
                (Tone::Quiet, ago(*at)),
                (Tone::Plain, machine.clone()),
                (Tone::Plain, project.clone().unwrap_or_default()),
                (
                    Tone::Plain,
                    format!("{} {}", record.source_agent.name(), short(&record.source_id)),
                ),
                (Tone::Strong, format!("{} {copy}", record.target.name())),
                (Tone::Plain, record.tier.to_string()),
                (Tone::Plain, number(record.carried.turns)),
                (Tone::Plain, requested_by.clone().unwrap_or_else(|| "you".to_owned())),
            ]
        },
    );
    table::render(columns, rows)
}
