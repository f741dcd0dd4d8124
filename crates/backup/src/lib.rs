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
use serde::{Deserialize, Serialize};
use sha2::{Digest, Sha256};

const NAME: &str = "hangar-backup ";
const FORMAT: &str = "1\n";
pub const END_OF_TABLE: &[u8] = b"\\.\n";
/// A line end, `sha256 `, the digits and a line end.
const TRAILER_BYTES: u64 = 73;
const MOST_MANIFEST_BYTES: u64 = 1 << 20;
/// Far above any that Hangar stores. A small file can unpack to a line without end.
const MOST_ROW_BYTES: u64 = 256 << 20;

/// Each message follows the words "The backup".
#[derive(Debug, thiserror::Error)]
pub enum Error {
    #[error("cannot be read: {0}")]
    Unreadable(#[from] io::Error),
    #[error("is not one that Hangar wrote")]
    Foreign,
    #[error("is cut short or was altered: its checksum does not match")]
    Altered,
    #[error("has format {0}")]
    UnknownFormat(String),
    #[error("has no manifest")]
    NoManifest,
    #[error("has a row of over {} MiB", MOST_ROW_BYTES >> 20)]
    EndlessRow,
}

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

/// A file whose checksum is right. It stays open, so that what is restored is what was checked.
pub struct BackupReader<R> {
    pub manifest: Manifest,
    rows: BufReader<GzDecoder<BufReader<R>>>,
}

impl<R: Read + Seek> BackupReader<R> {
    pub fn check(mut file: R) -> Result<Self, Error> {
        let mut heading = Vec::new();
        file.rewind()?;
        BufReader::new((&mut file).take(32)).read_until(b'\n', &mut heading)?;
        let format = heading.strip_prefix(NAME.as_bytes()).ok_or(Error::Foreign)?;
        if !has_its_checksum(&mut file)? {
            return Err(Error::Altered);
        }
        if format != FORMAT.as_bytes() {
            return Err(Error::UnknownFormat(format.trim_ascii().escape_ascii().to_string()));
        }
        file.seek(SeekFrom::Start(heading.len() as u64))?;
        let mut rows = BufReader::new(GzDecoder::new(BufReader::new(file)));
        let mut line = Vec::new();
        (&mut rows).take(MOST_MANIFEST_BYTES).read_until(b'\n', &mut line)?;
        let manifest = serde_json::from_slice(&line).map_err(|_| Error::NoManifest)?;
        Ok(Self { manifest, rows })
    }

    /// About `most` bytes of the current table's rows, and whether they are its last.
    pub fn next_rows(&mut self, most: usize) -> Result<(Vec<u8>, bool), Error> {
        let mut rows = Vec::new();
        while rows.len() < most {
            let start = rows.len();
            match (&mut self.rows).take(MOST_ROW_BYTES).read_until(b'\n', &mut rows)? as u64 {
                0 => return Err(io::Error::from(io::ErrorKind::UnexpectedEof).into()),
                MOST_ROW_BYTES => return Err(Error::EndlessRow),
                _ => {}
            }
            if rows[start..] == *END_OF_TABLE {
                rows.truncate(start);
                return Ok((rows, true));
            }
        }
        Ok((rows, false))
    }
}

fn has_its_checksum(file: &mut (impl Read + Seek)) -> io::Result<bool> {
    let Some(length) = file.seek(SeekFrom::End(0))?.checked_sub(TRAILER_BYTES) else {
        return Ok(false);
    };
    let (mut hashing, mut end) = (Hashing(io::sink(), Sha256::new()), Vec::new());
    file.rewind()?;
    io::copy(&mut BufReader::with_capacity(1 << 16, file.by_ref().take(length)), &mut hashing)?;
    file.read_to_end(&mut end)?;
    Ok(end == trailer(hashing.1).as_bytes())
}

#[cfg(test)]
mod tests {
    use jiff::Timestamp;

    use super::*;

    fn written(rows: &[u8]) -> Vec<u8> {
        let (release, catalog) = ("0.5.0".to_owned(), "abc".to_owned());
        let taken_at = Timestamp::UNIX_EPOCH;
        let contents = BackupContents { taken_at, release, schema: 1, catalog, projects: 1 };
        let manifest = Manifest { contents, tables: Vec::new(), sequences: BTreeMap::new() };
        let mut writer = BackupWriter::start(Vec::new(), &manifest).unwrap();
        writer.write(rows).unwrap();
        writer.finish().unwrap()
    }

    fn read(bytes: &[u8]) -> Result<BackupReader<io::Cursor<&[u8]>>, Error> {
        BackupReader::check(io::Cursor::new(bytes))
    }

    #[test]
    fn no_cut_no_changed_byte_and_no_addition_passes() {
        let whole = written(b"1\ta\\\\.\n2\tb\n\\.\n");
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
    }

    #[test]
    fn a_table_without_its_end_is_an_error() {
        let unfinished = written(b"1\ta\n2");
        assert!(matches!(read(&unfinished).unwrap().next_rows(1024), Err(Error::Unreadable(_))));
    }
}
