//! The speed and the memory of the readers of agents' histories, without the worker's budget.

use std::env;
use std::path::Path;
use std::process::ExitCode;

use anyhow::{Context, Result, ensure};
use hangar_api::capture::Periods;
use hangar_history::{Cursor, Harvest, Limit, Stop, Stores};
use hangar_mocks::histories::{Format, Recorder, Step};
use jiff::Timestamp;

use crate::memory;
use crate::races::{Figure, median};
use crate::runner::Runner;

const FLAG: &str = "--read-histories";
const SESSIONS: usize = 8;
const TURNS: usize = 600;
/// Three commands, an edit, a test result and a failure.
const FACTS_OF_A_TURN: usize = 6;
const HUGE_RECORD: usize = 64 << 20;
const PASS: Limit = Limit { bytes: 8 << 20, deadline: None };
const MB: f64 = 1e6;

pub fn run(runner: &Runner, rounds: u32) -> Result<Vec<Figure>> {
    let (mut figures, mut peaks) = (Vec::new(), Vec::new());
    for (format, work) in Format::ALL.into_iter().zip([
        "Reading Claude Code's history",
        "Reading Codex's",
        "Reading Codex's older dialect",
        "Reading Gemini CLI's",
        "Reading OpenCode's",
    ]) {
        let home = tempfile::tempdir_in(&runner.home)?;
        let copy = || -> Result<_> {
            let mut copy = runner.command(env::current_exe()?);
            copy.arg(FLAG).arg(format.agent()).arg(home.path());
            Ok(copy)
        };
        let mut last = generate(format, home.path());
        let lap = |_| {
            let lap = runner.time([copy()?])?;
            let [facts, bytes]: [usize; 2] = serde_json::from_str(&lap.outputs.concat())?;
            let expected = SESSIONS * (TURNS * FACTS_OF_A_TURN + 1);
            ensure!(facts >= expected, "{facts} facts were read of {format:?}, not {expected}");
            Ok(bytes as f64 / MB / lap.seconds)
        };
        let speeds = (0..=rounds).map(lap).collect::<Result<Vec<_>>>()?;
        let speed = median(speeds[1..].to_vec());
        figures.push(Figure::measured(
            work,
            format!("{speed:.0} MB/s"),
            "500 MB/s",
            speed >= 500.0,
        ));
        last.play(&[Step::Reply(&"x".repeat(HUGE_RECORD))]);
        peaks.push(memory::peak(runner, &copy()?)?);
    }
    let work = "Its peak memory";
    figures.push(match peaks.into_iter().max().flatten().map(|bytes| bytes as f64 / MB) {
        Some(peak) => Figure::measured(work, format!("{peak:.0} MB"), "< 32 MB", peak < 32.0),
        None => Figure::Skipped { work, reason: "It is measured only on Unix".to_owned() },
    });
    Ok(figures)
}

/// Returns the last session.
fn generate(format: Format, home: &Path) -> Recorder {
    (1..SESSIONS).for_each(|number| drop(session(format, home, number, TURNS)));
    session(format, home, 0, TURNS)
}

/// Turns that read and write source code, which is dense with escapes.
pub fn session(format: Format, home: &Path, number: usize, turns: usize) -> Recorder {
    let code = |lines| "    let total = price(\"net\", &items[index]) * rate; // é\n".repeat(lines);
    let (file, printed, context) = (code(60), code(200), code(120));
    let tests =
        "test cart::adds_an_item ... ok\n".repeat(60) + "test result: FAILED. 60 passed; 1 failed";
    let turn = [
        Step::Prompt("Round the totals to whole cents, and run the tests"),
        Step::Echo(&context),
        Step::Shell { command: "sed -n 1,200p src/cart.rs", output: &printed, code: 0 },
        Step::Create { path: "src/total.rs", text: &file, hook: None },
        Step::Shell { command: "cd shop && cargo test --workspace", output: &tests, code: 101 },
        Step::Shell { command: "git status --short", output: "?? src/total.rs", code: 0 },
        Step::Reply("The totals are now rounded once, at the end. One test still fails."),
    ];
    let mut session =
        Recorder::new(format, home, &format!("{number:08}-session"), &home.join("shop"));
    for _ in 0..turns {
        session.play(&turn);
    }
    session
}

/// Reads a home's histories as a worker does, if this process was started for that.
pub fn serve() -> Option<Result<ExitCode>> {
    let arguments: Vec<_> = env::args_os().skip(1).collect();
    let [flag, agent, home] = arguments.as_slice() else { return None };
    (flag == FLAG).then(|| {
        let (home, agent) = (Path::new(home), agent.to_string_lossy().parse()?);
        let always = Some(Timestamp::MIN);
        let periods = Periods { receipts: always, facts: always, ..Periods::default() };
        let (mut facts, mut bytes) = (0, 0);
        for transcript in Stores::new(home, |_| None).transcripts(agent)? {
            let head = transcript.head()?.context("A transcript names no session")?;
            let locate = |path: &Path| path.strip_prefix(&head.folder).ok().map(Path::to_owned);
            let (mut cursor, mut stop) = (Cursor::default(), Stop::Limit);
            while stop == Stop::Limit {
                let mut harvest = Harvest::new(&head, &locate, periods);
                let reading = transcript.read(&head, &cursor, PASS, |event| harvest.add(event))?;
                (cursor, stop) = (reading.cursor, reading.stop);
                facts += harvest.gathered.facts.len();
            }
            bytes += head.bytes;
        }
        println!("[{facts}, {bytes}]");
        Ok(ExitCode::SUCCESS)
    })
}
