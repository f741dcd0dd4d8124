//! What is timed against what, and the target of each.

use std::path::{Path, PathBuf};
use std::process::Command;
use std::time::Duration;
use std::{fmt, thread};

use anyhow::{Context, Result, ensure};
use serde_json::Value;

use crate::corpus::{Corpus, Repository, check_scan};
use crate::runner::Runner;
use crate::{
    agents, enrich, generated, handoff, hook, load, memory, portfolio, reader, video, watch,
};

const STATUS: &str = "--no-optional-locks status --porcelain -uall";
const LOG: &str = "log --format=%H%x20%ae%x20%ct%x20%(trailers:key=Co-authored-by)";
const FEW: usize = 100;
const MANY: usize = 1000;

#[derive(Clone, Copy, clap::ValueEnum)]
pub enum Race {
    /// A full scan against `git status` and `git log`
    Scan,
    /// A scan with nothing changed against `git status`
    Rescan,
    /// A search against `rg`
    Search,
    /// Reading generated histories of each coding agent, and the memory that it takes
    Reader,
    /// Measuring against `du -s`
    Disk,
    /// A search of all history for keys against `git log --all -p`
    History,
    /// A full scan against onefetch and syft
    Peers,
    /// 1,000 generated projects against 100, and their peak memory
    Scale,
    /// A worker over generated projects: its delay, its rescans and its idle cost
    Watch,
    /// Looking 20,000 packages up at slow mock services, and a second pass
    Enrich,
    /// `hangar_context` and `hangar_recall`, with 100,000 journal entries
    Agents,
    /// 10,000 projects on 20 machines: reads, ingest, memory, the SPA and a start. It needs Chromium
    Load,
    /// The start hook as a whole process, with 5,000 units in the archive
    Hook,
    /// Listing 1,000 conversations of 2 GB, and handing 50 MB off
    Handoff,
    /// A 20-second preview of a site with three pages. It needs Chromium and ffmpeg
    Video,
}

pub enum Figure {
    Measured { work: &'static str, result: String, target: String, is_met: bool },
    Skipped { work: &'static str, reason: String },
}

impl Figure {
    pub fn measured(work: &'static str, result: String, target: &str, is_met: bool) -> Self {
        Self::Measured { work, result, target: target.to_owned(), is_met }
    }
}

impl fmt::Display for Figure {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Measured { work, result, target, is_met } => {
                let verdict = if *is_met { "met" } else { "MISSED" };
                write!(formatter, "{work:<32}{result:<30}  target {target:<14}{verdict}")
            }
            Self::Skipped { work, reason } => write!(formatter, "{work:<32}SKIPPED: {reason}"),
        }
    }
}

pub struct Track {
    pub runner: Runner,
    pub hangar: PathBuf,
    pub corpus: Corpus,
    pub rounds: u32,
    pub watched: u32,
}

#[derive(Clone, Copy, PartialEq)]
enum Cache {
    With,
    Without,
}

impl Track {
    pub fn run(&self, race: Race) -> Result<Vec<Figure>> {
        let Corpus { folder, repositories } = &self.corpus;
        let full_scan = || Ok(self.scan(folder, repositories, Cache::Without)?.0);
        match race {
            Race::Scan => {
                let git = || Ok(self.status()? + self.log()?);
                Ok(vec![self.ratio("Scan / git status + git log", 1.0, full_scan, git)?])
            }
            Race::Rescan => {
                let (_, uncached) = self.scan(folder, repositories, Cache::Without)?;
                let rescan = || {
                    let (seconds, projects) = self.scan(folder, repositories, Cache::With)?;
                    ensure!(projects == uncached, "A rescan differs. Did a repository change?");
                    Ok(seconds)
                };
                Ok(vec![self.ratio("Rescan / git status", 2.0, rescan, || self.status())?])
            }
            Race::Search => Ok(vec![portfolio::search(self)?]),
            Race::Reader => reader::run(&self.runner, self.rounds),
            Race::Disk => Ok(vec![portfolio::disk(self)?]),
            Race::History => Ok(vec![portfolio::history(self)?]),
            Race::Peers => {
                let work = "Scan / onefetch + syft";
                let mut peers = ["onefetch", "syft"].into_iter();
                if let Some(missing) = peers.find(|peer| self.runner.version(peer).is_none()) {
                    let reason = format!("{missing} is not on PATH. conda-forge has it");
                    return Ok(vec![Figure::Skipped { work, reason }]);
                }
                Ok(vec![self.ratio(work, 0.05, full_scan, || self.peers())?])
            }
            Race::Scale => self.scale(),
            Race::Agents => agents::run(self),
            Race::Load => load::run(self),
            Race::Hook => hook::run(self),
            Race::Video => video::run(self),
            Race::Handoff => handoff::run(self),
            Race::Watch => watch::run(self),
            Race::Enrich => enrich::run(self),
        }
    }

    /// The median of each round's ratio: the two sides of a round meet the same load.
    pub fn ratio(
        &self,
        work: &'static str,
        most: f64,
        ours: impl Fn() -> Result<f64>,
        theirs: impl Fn() -> Result<f64>,
    ) -> Result<Figure> {
        let mut laps = Vec::new();
        for round in 0..=self.rounds {
            eprint!("\r{work}: round {} of {} ", round + 1, self.rounds + 1);
            laps.push((ours()?, theirs()?));
        }
        eprintln!();
        let of = |part: fn(&(f64, f64)) -> f64| median(laps[1..].iter().map(part).collect());
        let ratio = of(|(ours, theirs)| ours / theirs);
        let result = format!("{ratio:.3} ({:.3} s / {:.3} s)", of(|lap| lap.0), of(|lap| lap.1));
        Ok(Figure::Measured { work, result, target: format!("≤ {most}"), is_met: ratio <= most })
    }

    fn scan_command(&self, folder: &Path, cache: Cache) -> Command {
        let mut scan = self.runner.command(&self.hangar);
        scan.arg("scan").arg(folder).arg("--json");
        scan.args((cache == Cache::Without).then_some("--no-cache"));
        scan
    }

    fn scan(&self, folder: &Path, held: &[Repository], cache: Cache) -> Result<(f64, Vec<Value>)> {
        let lap = self.runner.time([self.scan_command(folder, cache)])?;
        Ok((lap.seconds, check_scan(&lap.outputs.concat(), held)?))
    }

    pub fn paths(&self) -> impl Iterator<Item = &Path> {
        self.corpus.repositories.iter().map(|repository| repository.path.as_path())
    }

    fn status(&self) -> Result<f64> {
        Ok(self.runner.time(self.paths().map(|path| self.runner.git(path, STATUS)))?.seconds)
    }

    fn log(&self) -> Result<f64> {
        let lap = self.runner.time(self.paths().map(|path| self.runner.git(path, LOG)))?;
        let lines: usize = lap.outputs.iter().map(|log| log.lines().count()).sum();
        ensure!(lines as u64 >= self.corpus.commits(), "`git log` left commits out");
        Ok(lap.seconds)
    }

    fn peers(&self) -> Result<f64> {
        let time = |program: &str, arguments: &[&str], field: &str| -> Result<f64> {
            let lap = self.runner.time(self.paths().map(|path| {
                let mut peer = self.runner.command(program);
                peer.args(arguments).arg(path);
                peer
            }))?;
            for output in lap.outputs {
                let report: Value = serde_json::from_str(&output)
                    .with_context(|| format!("{program} did not print JSON"))?;
                ensure!(report[field].is_array(), "{program}'s report has no `{field}`");
            }
            Ok(lap.seconds)
        };
        Ok(time("onefetch", &["--output", "json"], "infoFields")?
            + time("syft", &["scan", "--from", "dir", "--output", "syft-json"], "artifacts")?)
    }

    fn scale(&self) -> Result<Vec<Figure>> {
        eprintln!("Generating {MANY} projects");
        let folder = self.runner.home.join("generated");
        let made = generated::projects(&self.runner, &folder, MANY)?;
        // A file written in the same second as the index is read on every status.
        thread::sleep(Duration::from_secs(1));
        self.runner.time(made.iter().map(|it| self.runner.git(&it.path, "status")))?;
        let scan = |folder: &Path, held| {
            let (seconds, projects) = self.scan(folder, held, Cache::Without)?;
            let packages = |project: &Value| project["dependencies"].as_array().map(Vec::len);
            let is_whole = projects.iter().all(|it| packages(it) == Some(generated::PACKAGES));
            ensure!(is_whole, "The scan left out dependencies of the generated projects");
            Ok(seconds)
        };
        let (many, few) = (|| scan(&folder, &made), || scan(&folder.join("0"), &made[..FEW]));
        let time = self.ratio("1,000 projects / 100", 11.0, many, few)?;

        let work = "Peak memory, 1,000 projects";
        let peak = |cache| memory::peak(&self.runner, &self.scan_command(&folder, cache));
        // The second fills the cache, and the third reads it.
        let peaks = [peak(Cache::Without)?, peak(Cache::With)?, peak(Cache::With)?];
        let memory = match peaks.into_iter().max().flatten().map(|bytes| bytes / 1_000_000) {
            Some(megabytes) => Figure::Measured {
                work,
                result: format!("{megabytes} MB"),
                target: "< 300 MB".to_owned(),
                is_met: megabytes < 300,
            },
            None => Figure::Skipped { work, reason: "it is measured only on Unix".to_owned() },
        };
        Ok(vec![time, memory])
    }
}

pub fn median(mut values: Vec<f64>) -> f64 {
    values.sort_by(f64::total_cmp);
    values[(values.len() - 1) / 2].midpoint(values[values.len() / 2])
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_median_of_an_even_count_lies_between_the_middle_two() {
        assert_eq!(median(vec![9.0, 1.0, 2.0]), 2.0);
        assert_eq!(median(vec![9.0, 1.0, 2.0, 4.0]), 3.0);
    }
}
