//! Where systems keep PostgreSQL.
//!
//! This file uses the standard library alone, because `cargo xtask` includes it too.

use std::env;
use std::path::{Path, PathBuf};
use std::process::Command;

/// Folders to search for the programs, written like `PATH`, in place of the usual ones.
pub const SEARCH_VARIABLE: &str = "HANGAR_POSTGRES_PATH";

/// Folders that hold one installation per version, and how those are named.
const VERSIONED: [(&str, &str); 9] = [
    ("/usr/lib/postgresql", ""),                          // Debian, Ubuntu
    ("/usr", "pgsql-"),                                   // Red Hat, Fedora
    ("/usr/lib", "postgresql"),                           // openSUSE
    ("/usr/libexec", "postgresql"),                       // Alpine
    ("/opt/homebrew/opt", "postgresql"),                  // Homebrew on Apple silicon
    ("/usr/local/opt", "postgresql"),                     // Homebrew on Intel
    ("/opt/local/lib", "postgresql"),                     // MacPorts
    ("/Applications/Postgres.app/Contents/Versions", ""), // Postgres.app
    ("/Library/PostgreSQL", ""),                          // EDB's installer
];

pub fn program(folder: &Path, name: &str) -> PathBuf {
    folder.join(name).with_extension(env::consts::EXE_EXTENSION)
}

/// The folders that hold a whole server and not only its clients, best first.
pub fn folders() -> Vec<PathBuf> {
    let mut folders = match env::var_os(SEARCH_VARIABLE).filter(|list| !list.is_empty()) {
        Some(list) => env::split_paths(&list).flat_map(std::path::absolute).collect(),
        None => usual_folders(),
    };
    folders.retain(|folder| {
        let has = |name| program(folder, name).is_file();
        folder.is_absolute() && has("initdb") && has("pg_ctl") && has("postgres")
    });
    folders
}

fn usual_folders() -> Vec<PathBuf> {
    let mut folders: Vec<_> = env::split_paths(&env::var_os("PATH").unwrap_or_default()).collect();
    if let Ok(output) = Command::new("pg_config").arg("--bindir").output() {
        folders.push(String::from_utf8_lossy(&output.stdout).trim().into());
    }
    for (parent, prefix) in VERSIONED {
        folders.extend(versions_in(Path::new(parent), prefix));
    }
    if let Some(programs) = env::var_os("ProgramFiles") {
        folders.extend(versions_in(&Path::new(&programs).join("PostgreSQL"), ""));
    }
    folders.push("/usr/local/pgsql/bin".into());
    folders
}

/// The `bin` folder of each installation in `parent`, newest first.
pub fn versions_in(parent: &Path, prefix: &str) -> Vec<PathBuf> {
    let entries = std::fs::read_dir(parent).into_iter().flatten().flatten();
    let mut folders: Vec<_> = entries
        .filter(|entry| entry.file_name().to_string_lossy().starts_with(prefix))
        .map(|entry| entry.path().join("bin"))
        .collect();
    folders.sort_by(|a, b| b.cmp(a));
    folders
}
