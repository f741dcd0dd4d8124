//! Replaces a file's bytes so that a crash leaves either the old ones or the new.

use std::fs::{self, File, Metadata};
use std::io::{self, Write};
use std::path::Path;

use crate::Error;

/// `location` has its links resolved, so they stay. `before` is none for a file to create.
pub fn replace(
    file: &str,
    location: &Path,
    before: Option<&[u8]>,
    after: &[u8],
) -> Result<(), Error> {
    let failed = |error: io::Error| match error.kind() {
        io::ErrorKind::AlreadyExists | io::ErrorKind::NotFound => Error::Outdated,
        _ => Error::Unwritable { file: file.to_owned(), cause: error.to_string() },
    };
    let Some(before) = before else { return create(location, after).map_err(failed) };
    let metadata = location.metadata().map_err(failed)?;
    if metadata.permissions().readonly() {
        return Err(Error::ReadOnly { file: file.to_owned() });
    }
    let mut draft = draft_beside(location, &tempfile::Builder::new(), after).map_err(failed)?;
    keep_access(draft.as_file_mut(), &metadata).map_err(failed)?;
    // As late as can be, since an editor or an agent may be saving the same file.
    match fs::read(location).map_err(failed)? {
        now if now == after => Ok(()),
        now if now != before => Err(Error::Outdated),
        _ if has_other_names(&metadata) => overwrite(location, after).map_err(failed),
        _ => draft.persist(location).map(drop).map_err(|error| failed(error.error)),
    }
}

fn create(location: &Path, bytes: &[u8]) -> io::Result<()> {
    #[cfg_attr(not(unix), expect(unused_mut))]
    let mut builder = tempfile::Builder::new();
    // Less the umask, as any editor would make it.
    #[cfg(unix)]
    builder.permissions(std::os::unix::fs::PermissionsExt::from_mode(0o666));
    draft_beside(location, &builder, bytes)?.persist_noclobber(location)?;
    Ok(())
}

fn draft_beside(
    location: &Path,
    builder: &tempfile::Builder<'_, '_>,
    bytes: &[u8],
) -> io::Result<tempfile::NamedTempFile> {
    let mut draft = builder.tempfile_in(location.parent().unwrap_or(location))?;
    draft.write_all(bytes)?;
    draft.as_file().sync_all()?;
    Ok(draft)
}

/// A rename would part a hard link from its twin.
fn overwrite(location: &Path, bytes: &[u8]) -> io::Result<()> {
    let mut file = File::options().write(true).open(location)?;
    file.write_all(bytes)?;
    file.set_len(bytes.len() as u64)?;
    file.sync_all()
}

fn keep_access(draft: &mut File, metadata: &Metadata) -> io::Result<()> {
    #[cfg(unix)]
    {
        use std::os::unix::fs::{MetadataExt, fchown};
        // Only root may give a file away, and only root's write needs to.
        fchown(&*draft, Some(metadata.uid()), Some(metadata.gid())).ok();
    }
    draft.set_permissions(metadata.permissions())
}

#[cfg(unix)]
fn has_other_names(metadata: &Metadata) -> bool {
    std::os::unix::fs::MetadataExt::nlink(metadata) > 1
}

#[cfg(not(unix))]
fn has_other_names(_: &Metadata) -> bool {
    false
}
