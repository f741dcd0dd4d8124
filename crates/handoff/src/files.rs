//! New files that appear whole or not at all, and that only their owner can read.

use std::fs;
use std::io::{self, BufWriter, Write};
use std::path::{Path, PathBuf};

use serde::Serialize;

use crate::Error;

pub type Out<'a> = BufWriter<&'a mut fs::File>;

/// Never replaces a file. After a failure, the folders that it made are gone too.
pub fn create(path: &Path, fill: impl FnOnce(&mut Out) -> io::Result<()>) -> Result<(), Error> {
    let folder = path.parent().filter(|it| !it.as_os_str().is_empty()).unwrap_or(Path::new("."));
    let made = missing(folder);
    let write = || {
        let mut folders = fs::DirBuilder::new();
        #[cfg(unix)]
        std::os::unix::fs::DirBuilderExt::mode(&mut folders, 0o700);
        folders.recursive(true).create(folder)?;
        // No agent lists a file of this name.
        let mut file =
            tempfile::Builder::new().prefix(".hangar-").suffix(".tmp").tempfile_in(folder)?;
        let mut out = BufWriter::with_capacity(256 << 10, file.as_file_mut());
        fill(&mut out)?;
        out.into_inner()?.sync_all()?;
        file.persist_noclobber(path).map(drop).map_err(io::Error::from)
    };
    write().map_err(|cause| {
        remove_empty(&made);
        match path.symlink_metadata() {
            Ok(_) => Error::Exists(path.to_owned()),
            Err(_) => Error::Unwritable { path: path.to_owned(), cause },
        }
    })
}

/// `folder` and those above it, as far as they do not exist; the deepest first.
pub fn missing(folder: &Path) -> Vec<PathBuf> {
    let is_missing = |it: &&Path| !it.as_os_str().is_empty() && it.symlink_metadata().is_err();
    folder.ancestors().take_while(is_missing).map(PathBuf::from).collect()
}

pub fn remove_empty(folders: &[PathBuf]) {
    for folder in folders {
        fs::remove_dir(folder).ok();
    }
}

pub fn json_line(out: &mut Out, record: &impl Serialize) -> io::Result<()> {
    serde_json::to_writer(&mut *out, record)?;
    out.write_all(b"\n")
}
