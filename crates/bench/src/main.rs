//! Times a release `hangar` beside its peers, in turns, and checks that each side did its work.
//!
//! It writes only to a scratch folder, which is also the home of every program that it runs.

mod agents;
mod corpus;
mod enrich;
mod generated;
mod handoff;
mod hook;
mod load;
mod memory;
mod portfolio;
mod races;
mod reader;
mod rig;
mod runner;
mod video;
mod watch;

use std::env;
use std::path::PathBuf;
use std::process::ExitCode;

use anyhow::{Context, Result};
use clap::{Parser, ValueEnum};

use crate::corpus::Corpus;
use crate::races::{Figure, Race, Track};
use crate::runner::Runner;

/// Times Hangar beside its peers. Exits with 1 if a target is missed
#[derive(Parser)]
#[command(name = "cargo xtask bench", bin_name = "cargo xtask bench")]
struct Args {
    /// A folder with git repositories directly in it
    folder: PathBuf,
    /// The races to run [default: all]
    races: Vec<Race>,
    /// Timed rounds of each race, after one that warms up
    #[arg(long, default_value_t = 5, value_parser = clap::value_parser!(u32).range(1..))]
    rounds: u32,
    /// How many projects `watch` generates
    #[arg(long, value_name = "N", default_value_t = 2000, value_parser = clap::value_parser!(u32).range(2..))]
    watched: u32,
    /// The binary to time [default: a release build of this checkout]
    #[arg(long, value_name = "FILE")]
    hangar: Option<PathBuf>,
}

fn main() -> ExitCode {
    let outcome = memory::serve().or_else(reader::serve).unwrap_or_else(|| run(Args::parse()));
    outcome.unwrap_or_else(|error| {
        eprintln!("error: {error:#}");
        ExitCode::from(2)
    })
}

fn run(args: Args) -> Result<ExitCode> {
    let hangar = args.hangar.map_or_else(release_build, Ok)?;
    let hangar = dunce::canonicalize(&hangar)
        .with_context(|| format!("There is no binary at `{}`", hangar.display()))?;
    let runner = Runner::new()?;
    let corpus = Corpus::read(&args.folder, &runner)?;
    let (repositories, commits) = (corpus.repositories.len(), corpus.commits());
    println!("{repositories} repositories, {commits} commits, {} cores", runner.cores);
    println!("Medians of {} rounds\n", args.rounds);

    let track = Track { runner, hangar, corpus, rounds: args.rounds, watched: args.watched };
    let races = if args.races.is_empty() { Race::value_variants() } else { &args.races };
    let mut has_missed = false;
    for race in races {
        for figure in track.run(*race)? {
            println!("{figure}");
            has_missed |= matches!(figure, Figure::Measured { is_met: false, .. });
        }
    }
    Ok(ExitCode::from(u8::from(has_missed)))
}

/// In the same target folder as this program.
fn release_build() -> Result<PathBuf> {
    let own = env::current_exe()?;
    let target = own.ancestors().nth(2).context("Name the binary to time with --hangar")?;
    Ok(target.join("release").join("hangar").with_extension(env::consts::EXE_EXTENSION))
}
