//! Making a new cluster.

use std::path::Path;

use super::account::Account;
use super::{Programs, USER};
use crate::{Error, Notify, files, log, random_hex};

pub const PASSWORD_FILE: &str = "password";

/// Starts the name of a data folder that `initdb` has not finished.
const UNFINISHED: &str = "initdb-";

/// Creates `folder` for `account` alone. Where that account could not reach it, as inside root's
/// own home, it becomes a link to a folder that it can.
pub fn make_folder(folder: &Path, account: &Account, notify: Notify) -> Result<(), Error> {
    #[cfg(unix)]
    if let Some(parent) = folder.parent()
        && let Err(Error::OutOfReach { account: name, .. }) = account.check_reach(parent)
    {
        let shared = Path::new("/var/lib/hangar");
        files::create_folder(shared, 0o711)?;
        let elsewhere = shared.join(random_hex::<8>()?);
        files::create_folder(&elsewhere, 0o700)?;
        fs_err::os::unix::fs::symlink(&elsewhere, folder)?;
        notify(&format!(
            "The database runs as `{name}`, who cannot enter `{}`, so its files are in `{}`",
            parent.display(),
            elsewhere.display()
        ));
    }
    #[cfg(windows)]
    let _ = (account, notify);
    Ok(files::create_folder(folder, 0o700)?)
}

/// Runs `initdb` beside `data` and renames the result, so `data` is whole or absent.
pub fn make_data(
    folder: &Path,
    data: &Path,
    programs: &Programs,
    account: &Account,
    notify: Notify,
) -> Result<(), Error> {
    for entry in fs_err::read_dir(folder)?.flatten() {
        // Such a folder was never served, so it holds nothing of the user's.
        if entry.file_name().to_string_lossy().starts_with(UNFINISHED) {
            notify("An earlier start was interrupted while it created the database; starting over");
            // A new name is used below, so one that an orphaned `initdb` still writes to may stay.
            let _ = fs_err::remove_dir_all(entry.path());
        }
    }
    notify(&format!("Creating a private PostgreSQL {} database", programs.major()));

    let password = folder.join(PASSWORD_FILE);
    files::write_line(&password, &random_hex::<24>()?)?;
    account.take(&password)?;

    let unfinished = folder.join(format!("{UNFINISHED}{}", random_hex::<4>()?));
    let mut initdb = programs.command("initdb");
    initdb.args(["--username", USER, "--encoding=UTF8", "--locale=C", "--data-checksums"]);
    initdb.args(["--auth-local=trust", "--auth-host=scram-sha-256", "--pwfile"]).arg(&password);
    let output = initdb.env("PGDATA", &unfinished).output()?;
    if !output.status.success() {
        let output = log::excerpt(&String::from_utf8_lossy(&output.stderr));
        return Err(Error::CreateFailed { output });
    }
    Ok(fs_err::rename(unfinished, data)?)
}
