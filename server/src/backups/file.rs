//! A backup's file: a line with its format, a gzip stream, and the SHA-256 of those two.
//!
//! The stream holds the manifest on one line, and then each table's rows in the text form of
//! PostgreSQL's COPY, with a line `\.` after each table.

use std::collections::BTreeMap;
use std::io::{self, BufRead, BufReader, Read, Seek, SeekFrom, Write};
use std::path::Path;

use flate2::Compression;
use flate2::bufread::GzDecoder;
use flate2::write::GzEncoder;
use hangar_api::backups::BackupContents;
use hangar_api::refusal::RefusalCode;
use serde::{Deserialize, Serialize};
use sha2::{Digest, Sha256};

use crate::database::migrate;
use crate::http::error::{ApiError, ApiResult};

const NAME: &str = "hangar-backup ";
const FORMAT: &str = "1\n";
pub const END_OF_TABLE: &[u8] = b"\\.\n";
/// A line end, `sha256 `, the digits and a line end.
const TRAILER_BYTES: u64 = 73;
const MOST_MANIFEST_BYTES: u64 = 1 << 20;

#[derive(Debug, Clone, Serialize, Deserialize)]
pub struct Manifest {
    #[serde(flatten)]
    pub contents: BackupContents,
    pub tables: Vec<Table>,
    /// The last value of each that has been used.
    pub sequences: BTreeMap<String, i64>,
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct Table {
    pub name: String,
    pub columns: Vec<String>,
}

struct Hashing<W>(W, Sha256);

impl<W: Write> Write for Hashing<W> {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        let written = self.0.write(bytes)?;
        self.1.update(&bytes[..written]);
        Ok(written)
    }

    fn flush(&mut self) -> io::Result<()> {
        self.0.flush()
    }
}

fn trailer(hash: Sha256) -> String {
    format!("\nsha256 {}\n", hex::encode(hash.finalize()))
}

/// A file that is dropped unfinished has no checksum, and so passes for no backup.
pub struct BackupWriter<W: Write>(GzEncoder<Hashing<W>>);

impl<W: Write> BackupWriter<W> {
    pub fn start(out: W, manifest: &Manifest) -> io::Result<Self> {
        let mut out = Hashing(out, Sha256::new());
        out.write_all(format!("{NAME}{FORMAT}").as_bytes())?;
        let mut writer = Self(GzEncoder::new(out, Compression::fast()));
        writer.write((serde_json::to_string(manifest)? + "\n").as_bytes())?;
        Ok(writer)
    }

    pub fn write(&mut self, rows: &[u8]) -> io::Result<()> {
        self.0.write_all(rows)
    }

    pub fn finish(self) -> io::Result<W> {
        let Hashing(mut out, hash) = self.0.finish()?;
        out.write_all(trailer(hash).as_bytes())?;
        out.flush().map(|()| out)
    }
}

/// By its first bytes alone.
pub fn is_backup(path: &Path) -> bool {
    let mut start = [0; NAME.len()];
    std::fs::File::open(path).and_then(|mut file| file.read_exact(&mut start)).is_ok()
        && start == NAME.as_bytes()
}

pub fn refused(cause: impl std::fmt::Display) -> ApiError {
    let hint = "Use another copy of it, or another backup. Nothing was changed";
    ApiError::new(RefusalCode::InvalidInput, format!("The backup {cause}"), hint)
}

fn too_new(what: String) -> ApiError {
    let error = format!("The backup {what}, which this release of Hangar does not know");
    ApiError::new(RefusalCode::UnsupportedFormat, error, "Update Hangar. Nothing was changed")
}

/// A file whose checksum is right. It stays open, so that what is restored is what was checked.
pub struct CheckedBackup {
    pub(super) manifest: Manifest,
    rows: BufReader<GzDecoder<BufReader<std::fs::File>>>,
}

impl CheckedBackup {
    pub fn open(path: &Path) -> ApiResult<Self> {
        let file = fs_err::File::open(path)
            .map_err(|error| refused(format!("cannot be read: {error}")))?;
        Self::read(file.into_file())
    }

    pub fn read(mut file: std::fs::File) -> ApiResult<Self> {
        let unreadable = |error: io::Error| refused(format!("cannot be read: {error}"));
        let mut heading = Vec::new();
        file.rewind().map_err(unreadable)?;
        BufReader::new((&file).take(32)).read_until(b'\n', &mut heading).map_err(unreadable)?;
        let format = heading.strip_prefix(NAME.as_bytes());
        let format = format.ok_or_else(|| refused("is not one that Hangar wrote"))?;
        if !has_its_checksum(&mut file).map_err(unreadable)? {
            return Err(refused("is cut short or was altered: its checksum does not match"));
        }
        if format != FORMAT.as_bytes() {
            return Err(too_new(format!("has format {}", format.trim_ascii().escape_ascii())));
        }
        file.seek(SeekFrom::Start(heading.len() as u64)).map_err(unreadable)?;
        let (mut rows, mut line) =
            (BufReader::new(GzDecoder::new(BufReader::new(file))), Vec::new());
        (&mut rows).take(MOST_MANIFEST_BYTES).read_until(b'\n', &mut line).map_err(unreadable)?;
        let manifest: Manifest =
            serde_json::from_slice(&line).map_err(|_| refused("has no manifest"))?;
        match manifest.contents.schema {
            schema if schema > migrate::newest_version() => {
                Err(too_new(format!("has schema {schema}")))
            }
            ..1 => Err(refused("names no schema")),
            _ => Ok(Self { manifest, rows }),
        }
    }

    pub fn contents(&self) -> &BackupContents {
        &self.manifest.contents
    }

    /// About `most` bytes of the current table's rows, and whether they are its last.
    pub(super) fn next_rows(&mut self, most: usize) -> io::Result<(Vec<u8>, bool)> {
        let mut rows = Vec::new();
        while rows.len() < most {
            let start = rows.len();
            if self.rows.read_until(b'\n', &mut rows)? == 0 {
                return Err(io::ErrorKind::UnexpectedEof.into());
            }
            if rows[start..] == *END_OF_TABLE {
                rows.truncate(start);
                return Ok((rows, true));
            }
        }
        Ok((rows, false))
    }
}

fn has_its_checksum(file: &mut std::fs::File) -> io::Result<bool> {
    let Some(length) = file.metadata()?.len().checked_sub(TRAILER_BYTES) else { return Ok(false) };
    let (mut hashing, mut end) = (Hashing(io::sink(), Sha256::new()), Vec::new());
    file.rewind()?;
    io::copy(&mut BufReader::with_capacity(1 << 16, (&*file).take(length)), &mut hashing)?;
    file.read_to_end(&mut end)?;
    Ok(end == trailer(hashing.1).as_bytes())
}

#[cfg(test)]
mod tests {
    use jiff::Timestamp;

    use super::*;

    fn written(schema: i32) -> Vec<u8> {
        let (release, catalog) = ("0.5.0".to_owned(), "abc".to_owned());
        let contents = BackupContents {
            taken_at: Timestamp::UNIX_EPOCH,
            release,
            schema,
            catalog,
            projects: 1,
        };
        let manifest = Manifest { contents, tables: Vec::new(), sequences: BTreeMap::new() };
        let mut writer = BackupWriter::start(Vec::new(), &manifest).unwrap();
        writer.write(b"1\ta\\\\.\n2\tb\n\\.\n").unwrap();
        writer.finish().unwrap()
    }

    fn read(bytes: &[u8]) -> ApiResult<CheckedBackup> {
        let mut file = tempfile::tempfile().unwrap();
        file.write_all(bytes).unwrap();
        CheckedBackup::read(file)
    }

    #[test]
    fn no_cut_no_changed_byte_and_no_addition_passes() {
        let whole = written(1);
        assert_eq!(
            read(&whole).unwrap().next_rows(1024).unwrap(),
            (b"1\ta\\\\.\n2\tb\n".to_vec(), true)
        );
        for at in 0..whole.len() {
            let mut altered = whole.clone();
            altered[at] ^= 1;
            assert!(read(&altered).is_err() && read(&whole[..at]).is_err(), "{at}");
        }
        assert!(read(&[&whole[..], b"\n"].concat()).is_err());
        assert_eq!(read(&written(9999)).err().unwrap().0.code, RefusalCode::UnsupportedFormat);
    }
}
