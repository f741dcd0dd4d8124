//! `hangar handoff` as a whole process: listing a large history, and handing one conversation off.

use std::fs;
use std::path::Path;

use anyhow::{Result, ensure};
use hangar_mocks::histories::Format;
use serde_json::Value;

use crate::races::{Figure, Track, median};
use crate::reader::session;

const FORMATS: [Format; 4] = [Format::Claude, Format::Codex, Format::Gemini, Format::Opencode];
const CONVERSATIONS: usize = 1000;
const BYTES_OF_EACH: f64 = 2e6;
const BYTES_HANDED_OFF: f64 = 50e6;
const SAMPLE_TURNS: usize = 20;

pub fn run(track: &Track) -> Result<Vec<Figure>> {
    Ok(vec![listing(track)?, handing_off(track)?])
}

fn hangar(track: &Track, home: &Path, arguments: &[&str]) -> Result<(f64, Value)> {
    let mut command = track.runner.command(&track.hangar);
    command.arg("handoff").args(arguments).arg("--json");
    command.envs(["HOME", "USERPROFILE"].map(|name| (name, home)));
    let lap = track.runner.time([command])?;
    Ok((lap.seconds, serde_json::from_str(&lap.outputs[0])?))
}

/// How many turns make so many bytes in that agent's store.
fn turns_for(track: &Track, format: Format, bytes: f64) -> Result<usize> {
    let home = tempfile::tempdir_in(&track.runner.home)?;
    session(format, home.path(), 0, SAMPLE_TURNS);
    let sample =
        hangar(track, home.path(), &[])?.1["items"][0]["bytes"].as_f64().unwrap_or(f64::MAX);
    Ok((bytes / sample * SAMPLE_TURNS as f64).ceil() as usize)
}

fn listing(track: &Track) -> Result<Figure> {
    let home = tempfile::tempdir_in(&track.runner.home)?;
    for (first, format) in FORMATS.into_iter().enumerate() {
        let turns = turns_for(track, format, BYTES_OF_EACH)?;
        for number in (first..CONVERSATIONS).step_by(FORMATS.len()) {
            session(format, home.path(), number, turns);
        }
    }
    let lap = |_| {
        let (seconds, list) = hangar(track, home.path(), &["--limit", &CONVERSATIONS.to_string()])?;
        let items = list["items"].as_array().cloned().unwrap_or_default();
        let bytes: f64 = items.iter().filter_map(|item| item["bytes"].as_f64()).sum();
        ensure!(
            items.len() == CONVERSATIONS && bytes >= 2e9,
            "{} of {bytes} bytes were listed",
            items.len()
        );
        Ok(seconds * 1000.0)
    };
    let laps = (0..=track.rounds).map(lap).collect::<Result<Vec<_>>>()?;
    let time = median(laps[1..].to_vec());
    Ok(Figure::measured(
        "Listing 1,000 conversations",
        format!("{time:.0} ms"),
        "< 300 ms",
        time < 300.0,
    ))
}

/// The slowest of the twelve pairs.
fn handing_off(track: &Track) -> Result<Figure> {
    let mut slowest = (0.0, String::new());
    for source in FORMATS {
        let home = tempfile::tempdir_in(&track.runner.home)?;
        fs::create_dir(home.path().join("shop"))?;
        session(Format::Opencode, home.path(), 1, 1);
        let turns = turns_for(track, source, BYTES_HANDED_OFF)?;
        let id = session(source, home.path(), 0, turns).session;
        for target in FORMATS.into_iter().filter(|target| *target != source) {
            let lap = |_| {
                let (seconds, done) = hangar(track, home.path(), &[&id, "--to", target.agent()])?;
                ensure!(done["carried"]["turns"] == 2 * turns && done["id"].is_string(), "{done}");
                Ok(seconds)
            };
            let laps = (0..=track.rounds).map(lap).collect::<Result<Vec<_>>>()?;
            let seconds = median(laps[1..].to_vec());
            if seconds > slowest.0 {
                slowest = (seconds, format!("{source:?} to {target:?}"));
            }
        }
    }
    let (seconds, pair) = slowest;
    Ok(Figure::measured(
        "Handing off 50 MB",
        format!("{seconds:.2} s, {pair}"),
        "< 1 s",
        seconds < 1.0,
    ))
}
