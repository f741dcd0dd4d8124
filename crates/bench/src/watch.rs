//! A worker over many generated projects, with a catalog of its own.

use std::fs::{self, File};
use std::path::{Path, PathBuf};
use std::process::Child;
use std::thread::sleep;
use std::time::{Duration, Instant};

use anyhow::{Context, Result, ensure};

use crate::races::{Figure, Track};
use crate::rig::Rig;
use crate::{generated, memory};

const CHANGED_FILES: usize = 10_000;
const COMMIT: &str =
    "-c user.name=Dev -c user.email=dev@example.com commit -q --allow-empty -m Work";
/// Past the second look that the worker takes at a new folder.
const SETTLING: Duration = Duration::from_secs(100);
/// Long enough for several turns of the sweep, and for one heartbeat and one search.
const IDLE: Duration = Duration::from_secs(300);
const PATIENCE: Duration = Duration::from_secs(30 * 60);

/// A running worker, which stops when it is dropped.
struct Worker {
    process: Child,
    log: PathBuf,
}

pub fn run(track: &Track) -> Result<Vec<Figure>> {
    let Track { runner, watched, .. } = track;
    eprintln!("Generating {watched} projects");
    let folder = runner.home.join("watched");
    let made = generated::projects(runner, &folder, (*watched).try_into()?)?;
    let large = made.last().context("There is no project to watch")?.path.as_path();
    add_large_branch(track, large)?;
    // A file written in the same second as the index is read on every status.
    sleep(Duration::from_secs(1));
    runner.time(made.iter().map(|it| runner.git(&it.path, "status")))?;

    let rig = Rig::empty(track, "watched")?;
    let worker = Worker::start(track, &rig, &folder)?;
    eprintln!("Waiting for the first scan");
    wait("the first scan", || Ok(worker.log_lines("Caught up")? > 0))?;
    let last = large.file_name().unwrap_or_default().to_string_lossy();
    ensure!(commits(&rig, &last)? == made[0].commits, "The first scan left a project out");

    let mut slowest = Duration::ZERO;
    for round in 1..=u64::from(track.rounds) {
        runner.time([runner.git(&made[0].path, COMMIT)])?;
        let committed = Instant::now();
        wait("a commit to show", || Ok(commits(&rig, "project-0")? == made[0].commits + round))?;
        slowest = slowest.max(committed.elapsed());
    }
    let seconds = slowest.as_secs_f64();

    eprintln!("Checking out {CHANGED_FILES} files");
    // Every reading that an event causes is logged with its folder, changed or not.
    let readings = || worker.log_lines(&large.to_string_lossy());
    let before = readings()?;
    runner.time([runner.git(large, "checkout -q large")])?;
    wait("the checkout to show", || Ok(commits(&rig, &last)? > made[0].commits))?;
    sleep(SETTLING);
    let rescans = readings()? - before;

    let mut figures = vec![
        Figure::measured(
            "Commit to catalog, slowest",
            format!("{seconds:.1} s"),
            "≤ 5 s",
            seconds <= 5.0,
        ),
        Figure::measured("Rescans for 10,000 files", rescans.to_string(), "1", rescans == 1),
    ];
    figures.extend(idle(worker.process.id())?);
    Ok(figures)
}

/// A branch called `large`, which changes the manifest and adds folders of files.
fn add_large_branch(track: &Track, repository: &Path) -> Result<()> {
    let git = |arguments| track.runner.time([track.runner.git(repository, arguments)]);
    git("checkout -q -b large")?;
    fs::write(repository.join("package.json"), "{}")?;
    for number in 1..CHANGED_FILES {
        let folder = repository.join(format!("tables{}", number / 100));
        fs::create_dir_all(&folder)?;
        fs::write(folder.join(format!("{number}.ts")), format!("export default {number};"))?;
    }
    ["add -A", "config gc.auto 0", COMMIT, "checkout -q main"]
        .into_iter()
        .try_for_each(|it| git(it).map(drop))
}

fn wait(what: &str, mut is_done: impl FnMut() -> Result<bool>) -> Result<()> {
    let started = Instant::now();
    while !is_done()? {
        ensure!(started.elapsed() < PATIENCE, "Gave up waiting for {what}");
        sleep(Duration::from_millis(50));
    }
    Ok(())
}

fn commits(rig: &Rig<'_>, slug: &str) -> Result<u64> {
    let project = rig.json(&["show", slug])?;
    project["checkouts"][0]["git"]["commits"].as_u64().context("The catalog has no count")
}

impl Worker {
    fn start(track: &Track, rig: &Rig<'_>, folder: &Path) -> Result<Self> {
        let log = track.runner.home.join("worker.log");
        // Not the rig's command, which turns watching off.
        let mut command = track.runner.command(&track.hangar);
        command.env("HANGAR_SERVER", &rig.url).env("HANGAR_TOKEN", rig.token("machine", "bench")?);
        command.arg("watch").arg(folder).stderr(File::create(&log)?);
        Ok(Self { process: command.spawn()?, log })
    }

    fn log_lines(&self, ending: &str) -> Result<usize> {
        let log = fs::read_to_string(&self.log)?;
        ensure!(!log.contains("error: "), "The worker failed: {log}");
        Ok(log.lines().filter(|line| line.ends_with(ending)).count())
    }
}

impl Drop for Worker {
    fn drop(&mut self) {
        self.process.kill().and_then(|()| self.process.wait()).ok();
    }
}

fn idle(pid: u32) -> Result<Vec<Figure>> {
    if !cfg!(target_os = "linux") {
        let reason = "it is measured only on Linux".to_owned();
        return Ok(vec![Figure::Skipped { work: "Idle worker", reason }]);
    }
    eprintln!("Leaving the worker idle for {} s", IDLE.as_secs());
    let (started, before) = (Instant::now(), processor_seconds(pid)?);
    let mut megabytes = 0.0_f64;
    while started.elapsed() < IDLE {
        megabytes = megabytes.max(memory::of_process(pid, "VmRSS")?);
        sleep(Duration::from_secs(1));
    }
    let percent = 100.0 * (processor_seconds(pid)? - before) / started.elapsed().as_secs_f64();
    Ok(vec![
        Figure::measured(
            "Idle worker, memory",
            format!("{megabytes:.0} MB"),
            "< 50 MB",
            megabytes < 50.0,
        ),
        Figure::measured(
            "Idle worker, share of a core",
            format!("{percent:.2}%"),
            "< 1%",
            percent < 1.0,
        ),
    ])
}

/// With that of the readers which it has run.
fn processor_seconds(pid: u32) -> Result<f64> {
    const TICKS_PER_SECOND: f64 = 100.0;
    let stat = fs::read_to_string(format!("/proc/{pid}/stat"))?;
    let after_name = stat.rsplit(')').next().unwrap_or_default().split_whitespace();
    let ticks: Result<f64, _> = after_name.skip(11).take(4).map(str::parse::<f64>).sum();
    Ok(ticks? / TICKS_PER_SECOND)
}
