//! Telling a cluster's live server from a stale `postmaster.pid`.
//!
//! `pg_ctl` believes that file, and would signal whichever process has since been given its id.

use std::io;
use std::path::Path;

use sha2::{Digest, Sha256};

use crate::files;
use crate::process::Process;

const PID_FILE: &str = "postmaster.pid";

/// The setting that ties a server's command line to its data folder.
pub fn marker(data: &Path) -> io::Result<String> {
    let digest = Sha256::digest(dunce::canonicalize(data)?.as_os_str().as_encoded_bytes());
    Ok(format!("cluster_name=hangar-{}", hex::encode(&digest[..8])))
}

/// The running server of `data`.
pub fn find(data: &Path) -> io::Result<Option<Process>> {
    let Some(text) = files::read_text(&data.join(PID_FILE))? else { return Ok(None) };
    // A server in single-user mode writes its id with a minus sign.
    let pid = text.lines().next().and_then(|line| line.trim_start_matches('-').parse().ok());
    let Some(process) = pid.map(Process::with_id).transpose()?.flatten() else { return Ok(None) };

    let marker = marker(data)?;
    let is_marked = process.arguments.iter().any(|argument| *argument == *marker);
    // One that was started by hand, or whose folder has moved, still works inside it.
    let is_postgres = Path::new(&process.arguments[0]).ends_with("postgres");
    let works_here = process.folder.as_deref().is_some_and(|folder| files::is_same(folder, data));
    Ok((is_marked || (is_postgres && works_here)).then_some(process))
}

/// Removes the lock files of a server that [`find`] did not find, and tells if it left any.
pub fn clear_stale_locks(folder: &Path, data: &Path) -> io::Result<bool> {
    for entry in fs_err::read_dir(folder)?.flatten() {
        if entry.file_name().to_string_lossy().starts_with(".s.PGSQL.") {
            fs_err::remove_file(entry.path())?;
        }
    }
    let pid_file = data.join(PID_FILE);
    let was_left = pid_file.exists();
    if was_left {
        fs_err::remove_file(pid_file)?;
    }
    Ok(was_left)
}
