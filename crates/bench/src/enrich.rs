//! A first pass over many packages, against mocks that answer slowly, and then a second.

use std::fs;
use std::net::TcpListener;
use std::process::Command;
use std::time::{Duration, Instant};

use anyhow::{Result, ensure};
use hangar_api::dependencies::Ecosystem;
use hangar_mocks::{Advisory, Mocks, Package, Service};
use serde_json::{Value, json};

use crate::races::{Figure, Track};

const PACKAGES: usize = 20_000;
const PER_PROJECT: usize = 250;
const ONE_VULNERABLE_IN: usize = 20;
const LATENCY: Duration = Duration::from_millis(50);
const MOST_AT_ONCE: usize = 8;

/// A running catalog, which stops when it is dropped.
struct Rig<'a> {
    track: &'a Track,
    mocks: Mocks,
}

/// All are npm's: one registry's limit makes that slower than a mix of them.
pub fn run(track: &Track) -> Result<Vec<Figure>> {
    let Track { runner, .. } = track;
    let rig = Rig { track, mocks: Mocks::start() };
    rig.mocks.answer_any(Package::new(["1.0.0", "1.1.0"])).latency(LATENCY);
    let names: Vec<String> = (0..PACKAGES).map(|number| format!("package-{number}")).collect();
    for name in names.iter().step_by(ONE_VULNERABLE_IN) {
        let advisory = Advisory::new(&format!("GHSA-{name}"), Ecosystem::Npm, name, &["1.0.0"]);
        rig.mocks.advise(advisory.severity("HIGH").fixed("1.1.0"));
    }
    let folder = runner.home.join("enriched");
    for (number, names) in names.chunks(PER_PROJECT).enumerate() {
        let project = folder.join(format!("project-{number}"));
        let pinned: Value = names.iter().map(|name| (name.as_str(), "1.0.0")).collect();
        fs::create_dir_all(&project)?;
        fs::write(project.join("package.json"), json!({ "dependencies": pinned }).to_string())?;
    }
    let port = TcpListener::bind("127.0.0.1:0")?.local_addr()?.port().to_string();
    runner.time([rig.hangar(&["up", "--port", &port, "--yes"])])?;

    eprintln!("Looking {PACKAGES} packages up");
    let started = Instant::now();
    runner.time([rig.hangar(&["scan", "enriched", "--save"])])?;
    let ended: Value =
        serde_json::from_str(&runner.time([rig.hangar(&["enrich", "--json"])])?.outputs[0])?;
    let seconds = started.elapsed().as_secs_f64();
    let answered = [&ended["sources"][0]["answered"], &ended["sources"][1]["answered"]];
    ensure!(answered == [PACKAGES; 2], "The pass left packages out: {ended}");
    let found: Value = serde_json::from_str(
        &runner.time([rig.hangar(&["advisories", "--limit", "1", "--json"])])?.outputs[0],
    )?;
    ensure!(found["total"] == PACKAGES / ONE_VULNERABLE_IN, "The pass left advisories out");
    let at_once = Service::all().map(|service| rig.mocks.most_at_once(service)).max().unwrap_or(0);

    rig.mocks.forget_requests();
    runner.time([rig.hangar(&["enrich"])])?;
    let again = rig.mocks.requests().len();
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

impl Rig<'_> {
    fn hangar(&self, arguments: &[&str]) -> Command {
        let mut command = self.track.runner.command(&self.track.hangar);
        command.args(arguments).arg("--home").arg(self.track.runner.home.join("enriched-catalog"));
        command.envs(self.mocks.variables()).env("HANGAR_WATCH", "0");
        command
    }
}

impl Drop for Rig<'_> {
    fn drop(&mut self) {
        self.hangar(&["down"]).output().ok();
    }
}
