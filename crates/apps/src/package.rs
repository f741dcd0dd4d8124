//! A version's files: laid out from this program or from an archive, and packed into one.

use std::io::{self, Read, Seek};
use std::path::{Component, Path, PathBuf};

use flate2::Compression;
use flate2::read::GzDecoder;
use flate2::write::GzEncoder;
use fs_err::File;
use sha2::{Digest, Sha256};
use tar::EntryType;

use crate::manifest::{self, Manifest};
use crate::{Error, is_plain_name};

const LICENCE: &str = include_str!("../../../LICENSE");
const MOST_BYTES: u64 = 1 << 30;
const MOST_ENTRIES: usize = 10_000;

#[derive(Debug, Clone)]
pub enum Source {
    /// The official apps are part of this very program, so that they install with no network.
    Bundled,
    /// A `.tar.gz`.
    Archive { file: PathBuf, sha256: String },
}

impl Source {
    /// It runs nothing.
    pub(crate) fn lay_out(&self, official: &Manifest, folder: &Path) -> Result<(), Error> {
        let Self::Archive { file, sha256 } = self else {
            fs_err::write(
                folder.join(manifest::FILE),
                serde_json::to_vec_pretty(official).map_err(io::Error::from)?,
            )?;
            fs_err::write(folder.join("LICENSE"), LICENCE)?;
            return Ok(fs_err::copy(std::env::current_exe()?, official.program(folder)).map(drop)?);
        };
        let refused = |error: io::Error| Error::Archive(error.to_string());
        let mut file = File::open(file).map_err(refused)?;
        match checksum(&mut file).map_err(refused)? {
            found if found.eq_ignore_ascii_case(sha256.trim()) => {
                unpack(file, folder).map_err(refused)
            }
            found => Err(Error::Checksum(found)),
        }
    }
}

fn checksum(file: &mut (impl Read + Seek)) -> io::Result<String> {
    let (mut hash, mut buffer) = (Sha256::new(), vec![0; 1 << 16]);
    file.rewind()?;
    while let length @ 1.. = file.read(&mut buffer)? {
        hash.update(&buffer[..length]);
    }
    file.rewind().map(|()| hex::encode(hash.finalize()))
}

fn unpack(file: impl Read, folder: &Path) -> io::Result<()> {
    let (mut archive, mut bytes) =
        (tar::Archive::new(GzDecoder::new(file).take(2 * MOST_BYTES)), 0_u64);
    for (number, entry) in archive.entries()?.enumerate() {
        let mut entry = entry?;
        let path = entry.path()?.into_owned();
        let is_inside = path.components().all(|part| match part {
            Component::Normal(name) => name.to_str().is_some_and(is_plain_name),
            other => other == Component::CurDir,
        });
        bytes = bytes.saturating_add(entry.size());
        let fault = match entry.header().entry_type() {
            _ if !is_inside => "is no plain path inside the package",
            _ if bytes > MOST_BYTES || number >= MOST_ENTRIES => {
                "takes it over 1 GiB or 10,000 files"
            }
            EntryType::Regular | EntryType::Directory => {
                entry.set_mask(0o022);
                entry.unpack_in(folder)?;
                continue;
            }
            _ => "is a link or a device",
        };
        return Err(io::Error::other(format!("{path:?} {fault}")));
    }
    Ok(())
}

/// Returns the archive's SHA-256.
pub fn pack(official: &Manifest, out: &Path) -> Result<String, Error> {
    let (folder, out) = (tempfile::tempdir()?, std::path::absolute(out)?);
    Source::Bundled.lay_out(official, folder.path())?;
    let draft = tempfile::NamedTempFile::new_in(out.parent().unwrap_or(&out))?;
    let mut archive = tar::Builder::new(GzEncoder::new(draft, Compression::fast()));
    archive.append_dir_all(".", folder.path())?;
    let mut draft = archive.into_inner()?.finish()?;
    let sum = checksum(&mut draft)?;
    draft.persist(out).map_err(io::Error::from)?;
    Ok(sum)
}
