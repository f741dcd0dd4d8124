//! The start hook as a whole process, in a project with a large archive.

use std::fs::{self, File};
use std::time::Instant;

use anyhow::{Context, Result, ensure};
use serde_json::{Value, json};

use crate::agents::sentence;
use crate::races::{Figure, Track};
use crate::rig::Rig;

const UNITS: u64 = 5000;
const AWAKE_NOTES: u64 = 15;
const SLEEPING_NOTES: u64 = 30;
const RUNS: usize = 300;
const TARGET_MS: f64 = 30.0;

pub fn run(track: &Track) -> Result<Vec<Figure>> {
    let rig = Rig::start(track, "remembered")?;
    let (project, path) = rig.first_project()?;
    fill(&rig, &project)?;

    let (mut times, input) = (Vec::new(), track.runner.home.join("hook-input.json"));
    for number in 0..RUNS {
        let message = json!({
            "session_id": format!("session-{number}"),
            "cwd": path,
            "hook_event_name": "SessionStart",
            "source": "startup",
        });
        fs::write(&input, message.to_string())?;
        let mut hook = rig.hangar(&["hook", "session-start", "--agent", "claude-code"]);
        hook.stdin(File::open(&input)?);
        let started = Instant::now();
        let printed = hook.output()?.stdout;
        times.push(started.elapsed().as_secs_f64() * 1000.0);

        let answer: Value = serde_json::from_slice(&printed).context("The hook gave no answer")?;
        let text = answer["hookSpecificOutput"]["additionalContext"].as_str().unwrap_or_default();
        let has_notes = (0..AWAKE_NOTES).all(|number| text.contains(&sentence(number, 12)));
        // A copy would open with its date.
        ensure!(text.starts_with("hangar-memory") && has_notes, "The hook gave `{text}`");
    }
    times.sort_by(f64::total_cmp);
    let (median, p99) = (times[RUNS / 2], times[RUNS * 99 / 100]);
    let result = format!("{median:.1} ms (p99 {p99:.1})");
    Ok(vec![Figure::measured("Start hook, median", result, "≤ 30 ms", median <= TARGET_MS)])
}

/// Notes have caps, so most of the archive is decisions.
fn fill(rig: &Rig<'_>, project: &str) -> Result<()> {
    let made = rig.json(&["tokens", "create", "--role", "operator", "--label", "writer"])?;
    let token = made["token"].as_str().context("No token was made")?;
    let http = reqwest::Client::builder().no_proxy().tls_certs_only([]).build()?;
    let runtime = tokio::runtime::Builder::new_current_thread().enable_all().build()?;
    for number in 0..UNITS {
        if number % 1000 == 0 {
            eprintln!("Writing the archive: {number} of {UNITS}");
        }
        let text = sentence(number, 12);
        let (route, mut unit) = if number < AWAKE_NOTES {
            ("notes", json!({ "text": text }))
        } else if number < AWAKE_NOTES + SLEEPING_NOTES {
            ("notes", json!({ "text": text, "where": format!("src/{number}/**") }))
        } else {
            let parts = json!({ "decision": text, "rationale": sentence(UNITS + number, 40) });
            ("decisions", json!({ "parts": parts }))
        };
        unit["project"] = project.into();
        let request = http.post(format!("{}/api/{route}", rig.url)).bearer_auth(token).json(&unit);
        runtime.block_on(async { request.send().await?.error_for_status() })?;
    }
    Ok(())
}
