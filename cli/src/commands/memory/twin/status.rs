use hangar_api::twin::{AskFigures, TasteFile, Twin, TwinAction, TwinBlock};

use crate::terminal::{self, Tone, printable};
use crate::views::words::{count, listed, number, percent};

pub fn text(twin: &Twin) -> String {
    let agents = Vec::from_iter(twin.agents.iter().map(|it| it.name().to_owned()));
    let reads = if agents.is_empty() { "no agent's history".to_owned() } else { listed(&agents) };
    let publishing = if twin.auto_publish {
        "well-backed inferences go out unsigned"
    } else {
        "only what you sign goes out"
    };
    let digests = Vec::from_iter(twin.digests.iter().map(|it| it.slug.clone()));
    let (used, most) = (number(twin.characters), number(twin.most_characters));
    let steps = terminal::fields(
        Tone::Strong.paint("Your Twin"),
        [
            (
                "Reads",
                Some(format!(
                    "{reads}: {}, {} unread",
                    count(twin.turns, "turn"),
                    number(twin.unread_turns)
                )),
            ),
            (
                "Noted",
                Some(format!(
                    "{}, {} new",
                    count(twin.observations, "observation"),
                    number(twin.new_observations)
                )),
            ),
            (
                "Criteria",
                Some(format!(
                    "{} served, {} waiting; {publishing}",
                    number(twin.served),
                    number(twin.waiting)
                )),
            ),
            (
                "Reaches",
                Some(format!(
                    "{}; {used} of {most} characters",
                    count(twin.projects_reached, "project")
                )),
            ),
            ("Digests", (!digests.is_empty()).then(|| listed(&digests))),
            ("Questions", figures(twin.ask)),
        ],
    );
    let blocked = match twin.blocked_by {
        Some(TwinBlock::NoModel) => {
            "\nNo model is connected. `hangar ai connect PROVIDER` connects one."
        }
        Some(TwinBlock::CapReached) => {
            "\nToday's cap on `read` is reached. `hangar spend` shows it."
        }
        Some(TwinBlock::Other) | None => "",
    };
    format!(
        "{steps}\n{}\n{} {}{blocked}\nAt any time, and free: {}",
        String::from_iter(twin.files.iter().map(file)),
        Tone::Strong.paint("Next:"),
        next(twin.next),
        Tone::Command.paint("hangar twin teach TEXT"),
    )
}

fn next(action: TwinAction) -> &'static str {
    match action {
        TwinAction::Allow => {
            "let it read what you type: `hangar memory allow AGENT twin --all`. Free."
        }
        TwinAction::Talk => {
            "work with an agent, or read older history with `hangar memory backfill`. Free."
        }
        TwinAction::Observe => "`hangar twin observe` notes your preferences. Calls your model.",
        TwinAction::Synthesise => {
            "`hangar twin synthesise` sums them up as criteria. Calls your model."
        }
        TwinAction::Wait => "wait for the model. `hangar jobs` shows it at work.",
        TwinAction::Review => "read `hangar twin list`, then `hangar twin sign|veto ID`. Free.",
        TwinAction::MendFile => "mend TASTE.md as it says above. Free.",
        TwinAction::Grade => {
            "read `hangar twin questions`, then `hangar twin grade ID agree|disagree`. Free."
        }
        TwinAction::Rest => "nothing waits for you.",
    }
}

pub fn figures(ask: AskFigures) -> Option<String> {
    let share = |share: Option<f64>| share.map_or("unknown".to_owned(), percent);
    let answered = ask.drafted.saturating_add(ask.abstained);
    (answered > 0 || ask.waiting > 0).then(|| {
        format!(
            "coverage {} ({} of {answered} drafted), fidelity {} ({} of {} graded), {} waiting",
            share(ask.coverage),
            ask.drafted,
            share(ask.fidelity),
            ask.agreed,
            ask.graded,
            ask.waiting,
        )
    })
}

fn file(it: &TasteFile) -> String {
    let (tone, state) = match &it.problem {
        _ if !it.writable => (Tone::Quiet, "none, since the machine refuses `write` jobs"),
        Some(problem) => (Tone::Bad, &**problem),
        None if it.current => (Tone::Good, "current"),
        None => (Tone::Warning, "waits for its worker"),
    };
    let shared = if it.personal || !it.writable { "" } else { "; edits there are proposals" };
    let path = it.path.as_deref().unwrap_or("TASTE.md");
    format!("  {} on {}: {}{shared}\n", printable(path), printable(&it.machine), tone.paint(state))
}
