use std::path::PathBuf;

use hangar_api::VERSION;
use hangar_local::TokenFile;
use hangar_worker::Settings;

use super::scan;
use crate::context::{self, Context};
use crate::failure::{Exit, Failure, Outcome};
use crate::signals::stop_signal;
use crate::{log, terminal};

#[derive(clap::Args)]
pub struct Args {
    /// Folders to watch and remember [default: all those remembered]
    #[arg(value_name = "PATH")]
    paths: Vec<PathBuf>,
    /// Run in the background, as started by `up`
    #[arg(long, hide = true)]
    detached: bool,
    /// Read projects for the worker that started this process
    #[arg(long, hide = true)]
    reader: bool,
}

pub async fn run(args: Args, context: &Context) -> Outcome {
    if args.reader {
        hangar_worker::serve_reader()
            .map_err(|error| Failure::new(Exit::Failed, error, "Restart the worker"))?;
        return Ok(Exit::Success);
    }
    let home = context.home()?;
    if args.detached {
        hangar_local::worker::detach(&home);
    }
    let stop = stop_signal()
        .map_err(|error| Failure::new(Exit::Refused, error, "Run the command again"))?;
    scan::check_folders(&args.paths)?;
    let (is_watching, watch_limit) = (is_watching()?, watch_limit()?);
    let client = context.client(TokenFile::Machine)?;
    // First, so that a worker which already runs takes up the new folders.
    home.remember_roots(&args.paths, &|line| terminal::note(&terminal::printable(line)))?;
    let policy = home.policy()?;
    let _lock = home.lock_worker()?;

    log::start()?;
    tracing::info!("Hangar {VERSION} is working for the catalog at {}", client.server().as_str());
    if policy.roots.is_empty() {
        tracing::warn!("There is no folder to watch. Run `hangar machine add-root FOLDER`");
    }
    if !is_watching {
        tracing::info!("HANGAR_WATCH is off, so the folders are read once and not watched");
    }
    let settings = Settings {
        home,
        policy,
        client,
        connect: &|| context.client(TokenFile::Machine).ok(),
        is_watching,
        watch_limit,
        reader_arguments: &["watch", "--reader"],
    };
    hangar_worker::run(settings, stop).await;
    Ok(Exit::Success)
}

fn is_watching() -> Result<bool, Failure> {
    match context::variable("HANGAR_WATCH").map(|it| it.trim().to_lowercase()).as_deref() {
        None | Some("1" | "true" | "on" | "yes") => Ok(true),
        Some("0" | "false" | "off" | "no") => Ok(false),
        Some(other) => Err(Failure::new(
            Exit::Refused,
            format!("HANGAR_WATCH is `{other}`"),
            "Set it to 0 to stop watching, or unset it",
        )),
    }
}

fn watch_limit() -> Result<Option<usize>, Failure> {
    let limit = context::variable("HANGAR_WATCH_LIMIT").map(|it| it.trim().parse()).transpose();
    limit.map_err(|_| {
        let hint = "Set it to the most folders that may be watched, or unset it";
        Failure::new(Exit::Refused, "HANGAR_WATCH_LIMIT is not a whole number", hint)
    })
}
