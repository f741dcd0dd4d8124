//! A first pass over many packages, against mocks that answer slowly, and then a second.

use std::fs;
use std::time::{Duration, Instant};

use anyhow::{Result, ensure};
use hangar_api::dependencies::Ecosystem;
use hangar_mocks::{Advisory, Mocks, Package, Service};
use serde_json::{Value, json};

use crate::races::{Figure, Track};
use crate::rig::Rig;

const PACKAGES: usize = 20_000;
const PER_PROJECT: usize = 250;
const ONE_VULNERABLE_IN: usize = 20;
const LATENCY: Duration = Duration::from_millis(50);
const MOST_AT_ONCE: usize = 8;

/// All are npm's: one registry's limit makes that slower than a mix of them.
pub fn run(track: &Track) -> Result<Vec<Figure>> {
    let Track { runner, .. } = track;
    let mocks = Mocks::start();
    mocks.answer_any(Package::new(["1.0.0", "1.1.0"])).latency(LATENCY);
    let names: Vec<String> = (0..PACKAGES).map(|number| format!("package-{number}")).collect();
    for name in names.iter().step_by(ONE_VULNERABLE_IN) {
        let advisory = Advisory::new(&format!("GHSA-{name}"), Ecosystem::Npm, name, &["1.0.0"]);
        mocks.advise(advisory.severity("HIGH").fixed("1.1.0"));
    }
    let folder = runner.home.join("enriched");
    for (number, names) in names.chunks(PER_PROJECT).enumerate() {
        let project = folder.join(format!("project-{number}"));
        let pinned: Value = names.iter().map(|name| (name.as_str(), "1.0.0")).collect();
        fs::create_dir_all(&project)?;
        fs::write(project.join("package.json"), json!({ "dependencies": pinned }).to_string())?;
    }
    let rig = Rig::asking(track, "enriched", &mocks)?;

    eprintln!("Looking {PACKAGES} packages up");
    let started = Instant::now();
    runner.time([rig.hangar(&["scan", "enriched", "--save"])])?;
    let ended = rig.json(&["enrich"])?;
    let seconds = started.elapsed().as_secs_f64();
    let answered = [&ended["sources"][0]["answered"], &ended["sources"][1]["answered"]];
    ensure!(answered == [PACKAGES; 2], "The pass left packages out: {ended}");
    let found = rig.json(&["advisories", "--limit", "1"])?;
    ensure!(found["total"] == PACKAGES / ONE_VULNERABLE_IN, "The pass left advisories out");
    let at_once = Service::all().map(|service| mocks.most_at_once(service)).max().unwrap_or(0);

    mocks.forget_requests();
    runner.time([rig.hangar(&["enrich"])])?;
    let again = mocks.requests().len();
    Ok(vec![
        Figure::measured(
            "Looking 20,000 packages up",
            format!("{seconds:.0} s"),
            "< 180 s",
            seconds < 180.0,
        ),
        Figure::measured(
            "Most at once to one service",
            at_once.to_string(),
            "≤ 8",
            at_once <= MOST_AT_ONCE,
        ),
        Figure::measured("Requests in a second pass", again.to_string(), "0", again == 0),
    ])
}
