use std::fs::File;
use std::io;
use std::path::{Path, PathBuf};

use hangar_api::backups::Restored;
use hangar_client::Client;
use hangar_local::TokenFile;
use hangar_local::server::Server;
use hangar_server::{CheckedBackup, Database};
use tempfile::NamedTempFile;

use super::reach::{Direct, Reach};
use super::{PIPE, described};
use crate::commands::up;
use crate::context::Context;
use crate::failure::{Exit, Failure, Outcome};
use crate::terminal::progress::Progress;
use crate::terminal::{self, Tone, printable};
use crate::views::words::count;

const ACTOR: &str = "hangar restore";

fn unreadable(error: io::Error) -> Failure {
    Failure::new(
        Exit::Refused,
        format!("The backup could not be read: {error}"),
        "Nothing was changed",
    )
}

pub async fn run(typed: &Path, context: &Context) -> Outcome {
    let is_stream = typed.metadata().is_ok_and(|it| !it.is_file() && !it.is_dir());
    let piped = match typed == Path::new(PIPE) {
        true => Some(spool(io::stdin().lock(), context)?),
        false if is_stream => Some(spool(File::open(typed).map_err(unreadable)?, context)?),
        false => None,
    };
    let file = piped.as_ref().map_or(typed, NamedTempFile::path);
    // Before anything is started, so that a bad file does not even make a database.
    let checked = file.exists().then(|| check(file)).transpose()?;
    let (restored, next) =
        match Reach::find(context, checked.is_some()).map_err(|it| or_missing(it, file))? {
            Reach::Database(direct) => {
                let backup = checked.map_or_else(|| check(&on_shelf(file, &direct)), Ok)?;
                restore_here(backup, &direct, context).await?
            }
            Reach::Server(client) => (restore_there(file, checked, &client, context).await?, None),
        };
    context.report(&restored, |restored| text(restored, next))
}

fn or_missing(failure: Failure, file: &Path) -> Failure {
    let missing = || {
        Failure::new(
            Exit::Refused,
            format!("`{}` is not there", file.display()),
            "Name a backup's file",
        )
    };
    if file.exists() { failure } else { missing() }
}

/// In the server's own folder, which may be the only one that a container can write to.
fn spool(mut stream: impl io::Read, context: &Context) -> Result<NamedTempFile, Failure> {
    let mut file = context.shelf()?.begin()?;
    io::copy(&mut stream, &mut file).map_err(unreadable)?;
    Ok(file)
}

fn check(file: &Path) -> Result<CheckedBackup, Failure> {
    let _progress = Progress::start("Checking the backup");
    Ok(CheckedBackup::open(file)?)
}

fn on_shelf(name: &Path, direct: &Direct) -> PathBuf {
    let kept = direct.shelf.folder().map(|folder| folder.join(name));
    kept.filter(|kept| kept.exists()).unwrap_or_else(|| name.to_owned())
}

fn ask(what: &str, place: &str, context: &Context) -> Result<(), Failure> {
    terminal::note(&printable(&format!(
        "The backup holds {what}. It would replace all that is in {place}, which is kept as another backup."
    )));
    context.require("Restore it?")
}

/// Also gives the command to run next, if there is one.
async fn restore_here(
    backup: CheckedBackup,
    direct: &Direct,
    context: &Context,
) -> Result<(Restored, Option<&'static str>), Failure> {
    // An older server would go on serving a schema that it does not know.
    if let Some((home, _)) = &direct.home
        && Server::find(home)?.is_some_and(|server| !server.is_current_build())
    {
        let error = "The server that is running is another build of Hangar";
        return Err(Failure::new(Exit::Refused, error, "Run `hangar up` or `hangar down` first"));
    }
    let place = match Database::place_of(direct.url.expose())? {
        _ if direct.home.is_some() => "this machine's catalog".to_owned(),
        place => format!("the database at {place}"),
    };
    ask(&described(backup.contents()), &place, context)?;
    let progress = Progress::start("Restoring");
    let database = Database::open(direct.url.expose(), &direct.shelf).await?;
    let restored = database.restore(backup, &direct.shelf, ACTOR).await?;
    drop(progress);
    let Some((home, lock)) = &direct.home else {
        return Ok((restored, Some("For a link that signs a browser in: hangar signin")));
    };
    if Server::find(home)?.is_none() {
        return Ok((restored, Some("Start it with: hangar up")));
    }
    for file in [TokenFile::Operator, TokenFile::Machine] {
        up::ensure_token(home, lock, &database, file).await?;
    }
    Ok((restored, None))
}

async fn restore_there(
    file: &Path,
    checked: Option<CheckedBackup>,
    client: &Client,
    context: &Context,
) -> Result<Restored, Failure> {
    let name = file.to_string_lossy().into_owned();
    let contents = match &checked {
        Some(backup) => backup.contents().clone(),
        None => client.check_backup(&name).await?,
    };
    ask(&described(&contents), &format!("the catalog at {}", client.server().as_str()), context)?;
    let _progress = Progress::start("Restoring");
    let name = match checked {
        Some(_) => client.upload_backup(std::fs::read(file).map_err(unreadable)?).await?.name,
        None => name,
    };
    Ok(client.restore_backup(&name).await?)
}

fn text(restored: &Restored, next: Option<&str>) -> String {
    let undo = Tone::Command.paint(&format!("hangar restore {}", restored.replaced.name));
    let lines = [
        Some(format!("Restored {}.", described(&restored.backup))),
        (restored.replayed > 0).then(|| {
            format!("Done again from the journal: {}.", count(restored.replayed, "deletion"))
        }),
        Some(format!("To go back to what was there: {undo}")),
        next.map(str::to_owned),
        restored.quarantine.map(|fault| {
            let warning =
                format!("The deletion journal is {fault}, so agents get no memory until you run");
            format!(
                "{} {}",
                Tone::Warning.paint(&warning),
                Tone::Command.paint("hangar memory reconcile")
            )
        }),
    ];
    lines.into_iter().flatten().collect::<Vec<_>>().join("\n")
}
