use std::io::{self, BufWriter, Write};
use std::path::{Path, PathBuf};
use std::time::Instant;
use std::{env, fs};

use hangar_api::ingest::IngestReport;
use hangar_api::scan::ScanDocument;
use hangar_catalog::folders::DEFAULT_DEPTH;
use hangar_client::Client;
use hangar_local::{Home, TokenFile};
use hangar_scanner::Options;

use crate::context::Context;
use crate::failure::{Exit, Failure, Outcome};
use crate::terminal::progress::Progress;
use crate::{terminal, views};

#[derive(clap::Args)]
pub struct Args {
    /// Folders to search
    #[arg(value_name = "PATH", default_value = ".")]
    paths: Vec<PathBuf>,
    /// Show every fact about each project, not a table
    #[arg(long, short)]
    verbose: bool,
    /// Show the folders that are copies of another, not a table
    #[arg(long, short)]
    duplicates: bool,
    /// Also write the scan document, as JSON, to this file
    #[arg(long, value_name = "FILE")]
    out: Option<PathBuf>,
    /// Also store the scan in the catalog
    #[arg(long)]
    save: bool,
    /// How many levels below each folder to search
    #[arg(long, value_name = "N", default_value_t = DEFAULT_DEPTH, value_parser = clap::value_parser!(u32).range(..=64))]
    depth: u32,
    /// Leave repositories unread; their backup is then unknown
    #[arg(long, conflicts_with = "save")]
    no_git: bool,
    /// Read everything anew, and leave the home's cache alone
    #[arg(long)]
    no_cache: bool,
}

pub async fn run(args: Args, context: &Context) -> Outcome {
    check_folders(&args.paths)?;
    let client = args.save.then(|| context.client(TokenFile::Machine)).transpose()?;
    let started = Instant::now();
    let home = context.home().ok();
    let cache = home.as_ref().filter(|_| !args.no_cache).and_then(Home::cache);
    let document = scan(
        &args.paths,
        Options { depth: args.depth, read_git: !args.no_git, cache, ..Options::default() },
        home.as_ref(),
    );
    // Printed first: a file or a server that fails must not cost the scan.
    context.report(&document, |document| {
        let facts = (args.verbose || !args.duplicates)
            .then(|| views::scan::report(document, args.verbose, started.elapsed()));
        let copies = args.duplicates.then(|| views::scan::families(document));
        facts.into_iter().chain(copies).collect::<Vec<_>>().join("\n\n")
    })?;
    if let Some(file) = &args.out {
        write_document(file, &document).map_err(|error| {
            Failure::unwritten(file, &error, "Give --out a file in a folder that you can write to")
        })?;
    }
    if let Some(client) = client {
        terminal::note(&views::scan::saved(&save(&client, &document).await?));
    }
    Ok(Exit::Success)
}

/// Refuses a mistyped path. A folder that exists and cannot be read is the scan's problem to list.
pub fn check_folders(paths: &[PathBuf]) -> Result<(), Failure> {
    for path in paths {
        let fault = match fs::metadata(path) {
            Ok(found) if !found.is_dir() => "is not a folder",
            Err(error)
                if matches!(
                    error.kind(),
                    io::ErrorKind::NotFound | io::ErrorKind::NotADirectory
                ) =>
            {
                "does not exist"
            }
            _ => continue,
        };
        return Err(Failure::new(
            Exit::Refused,
            format!("`{}` {fault}", path.display()),
            "Name the folders that hold your projects",
        ));
    }
    Ok(())
}

/// Scans as this machine's user, showing progress.
pub fn scan(roots: &[PathBuf], options: Options, home: Option<&Home>) -> ScanDocument {
    let progress = Progress::start("Searching");
    let options = Options { home: env::home_dir(), ..options };
    let mut document = hangar_scanner::scan(roots, &options, &|step| match step {
        hangar_scanner::Progress::Searching { found } => {
            progress.detail(&views::words::count(found, "project"))
        }
        hangar_scanner::Progress::Reading { done, total, path } => {
            progress.count("Reading", done, total);
            progress.detail(&path.file_name().unwrap_or_default().to_string_lossy());
        }
    });
    document.machine = Some(hangar_local::machine_name());
    if let Some(home) = home {
        hangar_worker::note_unplugged_drives(home, &mut document.roots);
    }
    document
}

/// Stores a scan in the catalog, showing progress.
pub async fn save(client: &Client, document: &ScanDocument) -> Result<IngestReport, Failure> {
    let progress = Progress::start("Saving");
    Ok(client
        .ingest(document, |sent| progress.count("Saving", sent, document.projects.len()))
        .await?)
}

/// The folder on this machine that the scanner wrote as `text`, with `\xNN` for a byte outside UTF-8.
pub fn folder_of(text: &str) -> PathBuf {
    #[cfg(unix)]
    if !Path::new(text).exists() {
        use std::os::unix::ffi::OsStringExt;

        let mut parts = text.split(r"\x");
        let mut bytes = Vec::from(parts.next().unwrap_or_default());
        for part in parts {
            match part.get(..2).and_then(|digits| u8::from_str_radix(digits, 16).ok()) {
                Some(byte @ 0x80..) => bytes.extend([byte].into_iter().chain(part.bytes().skip(2))),
                _ => bytes.extend(br"\x".iter().copied().chain(part.bytes())),
            }
        }
        return std::ffi::OsString::from_vec(bytes).into();
    }
    Path::new(text).to_owned()
}

fn write_document(file: &Path, document: &ScanDocument) -> io::Result<()> {
    let mut out = BufWriter::new(fs::File::create(file)?);
    serde_json::to_writer_pretty(&mut out, document)?;
    writeln!(out)?;
    out.flush()
}

#[cfg(all(test, unix))]
mod tests {
    use super::*;

    #[test]
    fn only_a_byte_outside_ascii_is_unescaped() {
        let folder = folder_of(r"/nowhere/caf\xe9/\x41\x");
        assert_eq!(folder.as_os_str().as_encoded_bytes(), b"/nowhere/caf\xe9/\\x41\\x");
    }
}
