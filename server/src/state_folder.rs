//! Files in the server's folder outside the database: private, and whole or absent.

use std::io;
use std::path::Path;

use hangar_api::refusal::RefusalCode;
use tempfile::NamedTempFile;

use crate::http::error::{ApiError, ApiResult};

/// How the name of a file starts until it is whole.
pub const PARTIAL: &str = ".partial-";

/// A value from the database, made fit for a file's name.
pub fn file_word(word: &str) -> String {
    word.chars().filter(char::is_ascii_alphanumeric).collect()
}

/// A file beside `path` that only its owner can read, and that is deleted unless it is finished.
pub fn begin(path: &Path) -> io::Result<NamedTempFile> {
    let folder = folder_of(path);
    fs_err::create_dir_all(folder)?;
    tempfile::Builder::new().prefix(PARTIAL).tempfile_in(folder)
}

pub fn finish(file: NamedTempFile, path: &Path) -> io::Result<()> {
    file.as_file().sync_all()?;
    file.persist(path)?;
    // Windows cannot open a folder, and some file systems cannot sync one.
    std::fs::File::open(folder_of(path)).and_then(|folder| folder.sync_all()).ok();
    Ok(())
}

fn folder_of(path: &Path) -> &Path {
    path.parent().filter(|folder| !folder.as_os_str().is_empty()).unwrap_or(Path::new("."))
}

/// Off the runtime's threads.
pub async fn apart<T: Send + 'static>(work: impl FnOnce() -> T + Send + 'static) -> ApiResult<T> {
    tokio::task::spawn_blocking(work).await.map_err(ApiError::internal)
}

pub fn unset() -> ApiError {
    ApiError::new(
        RefusalCode::Conflict,
        "The server has no folder outside its database",
        "Set HANGAR_STATE to a folder that lasts, and start it again",
    )
}

/// The owner is told the cause, since only they can mend it.
pub fn unwritable(error: io::Error) -> ApiError {
    ApiError::new(
        RefusalCode::Conflict,
        format!("A file could not be written: {error}"),
        "Check that its folder may be written to, and that its disk has room. Nothing was changed",
    )
}
