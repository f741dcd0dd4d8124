use std::fs;
use std::path::PathBuf;

use hangar_api::scan::Checkout;
use hangar_catalog::paths;
use hangar_catalog::sbom;
use jiff::Timestamp;
use serde_json::Value;

use super::subject::{Subject, SubjectArg};
use crate::context::Context;
use crate::failure::{Exit, Failure, Outcome};
use crate::terminal::{self, Tone};
use crate::views::words::count;

const MOST_NAMED: usize = 12;

#[derive(clap::Args)]
pub struct Args {
    #[command(flatten)]
    subject: SubjectArg,
    /// Write it to this file, and not to standard output
    #[arg(long, value_name = "FILE")]
    out: Option<PathBuf>,
}

pub async fn run(args: Args, context: &Context) -> Outcome {
    let document = match args.subject.find(context).await? {
        Subject::Listed { client, slug } => client.sbom(&slug).await?,
        Subject::Folder(checkouts) => describe(topmost(&checkouts)?)?,
    };
    match &args.out {
        Some(file) => fs::write(file, format!("{document:#}\n")).map_err(|error| {
            Failure::unwritten(file, &error, "Give --out a file in a folder that you can write to")
        })?,
        None => terminal::print_json(&document)?,
    }
    if document["compositions"][0]["aggregate"] == "incomplete" {
        let note = "It is marked incomplete: some manifest has no readable lockfile to list its transitive packages.";
        terminal::note(&Tone::Warning.paint(note));
    }
    Ok(Exit::Success)
}

/// The project that holds all the others. A bill of materials is of one.
fn topmost(checkouts: &[Checkout]) -> Result<&Checkout, Failure> {
    let holds_all =
        |top: &&Checkout| checkouts.iter().all(|it| paths::below(&top.path, &it.path).is_some());
    checkouts.iter().find(holds_all).ok_or_else(|| {
        let named: String =
            checkouts.iter().take(MOST_NAMED).map(|it| format!("\n  {}", it.path)).collect();
        let message = format!("That folder holds {}:{named}", count(checkouts.len(), "project"));
        Failure::new(Exit::Refused, message, "Name the folder of one")
    })
}

fn describe(Checkout { name, manifests, dependencies, .. }: &Checkout) -> Result<Value, Failure> {
    let mut random = [0; 16];
    getrandom::fill(&mut random).map_err(|error| {
        Failure::new(
            Exit::Failed,
            format!("No serial number could be made: {error}"),
            "Run the command again",
        )
    })?;
    Ok(sbom::cyclonedx(&sbom::Subject { name, manifests, dependencies }, Timestamp::now(), random))
}
