//! A backup's file that this release can restore.

use std::fs::File;
use std::path::Path;

use hangar_api::backups::BackupContents;
use hangar_api::refusal::RefusalCode;
use hangar_backup::{BackupReader, Error};

use crate::database::migrate;
use crate::http::error::{ApiError, ApiResult};

pub fn refused(cause: impl std::fmt::Display) -> ApiError {
    let hint = "Use another copy of it, or another backup. Nothing was changed";
    ApiError::new(RefusalCode::InvalidInput, format!("The backup {cause}"), hint)
}

fn too_new(what: String) -> ApiError {
    let error = format!("The backup {what}, which this release of Hangar does not know");
    ApiError::new(RefusalCode::UnsupportedFormat, error, "Update Hangar. Nothing was changed")
}

pub struct CheckedBackup(pub(super) BackupReader<File>);

impl CheckedBackup {
    pub fn open(path: &Path) -> ApiResult<Self> {
        let file = fs_err::File::open(path).map_err(|error| refused(Error::from(error)))?;
        let reader = BackupReader::check(file.into_file()).map_err(|error| match error {
            Error::UnknownFormat(_) => too_new(error.to_string()),
            error => refused(error),
        })?;
        match reader.manifest.contents.schema {
            schema if schema > migrate::newest_version() => {
                Err(too_new(format!("has schema {schema}")))
            }
            ..1 => Err(refused("names no schema")),
            _ => Ok(Self(reader)),
        }
    }

    pub fn contents(&self) -> &BackupContents {
        &self.0.manifest.contents
    }
}

#[cfg(test)]
mod tests {
    use hangar_backup::{BackupWriter, Manifest};
    use jiff::Timestamp;

    use super::*;

    #[test]
    fn a_later_schema_asks_for_an_update() {
        let (release, catalog) = ("9.0.0".to_owned(), "abc".to_owned());
        let taken_at = Timestamp::UNIX_EPOCH;
        let contents = BackupContents { taken_at, release, schema: 9999, catalog, projects: 1 };
        let manifest = Manifest { contents, tables: Vec::new(), sequences: Default::default() };
        let file = tempfile::NamedTempFile::new().unwrap();
        BackupWriter::start(file.as_file(), &manifest).unwrap().finish().unwrap();
        let refusal = CheckedBackup::open(file.path()).err().unwrap().0;
        assert_eq!(refusal.code, RefusalCode::UnsupportedFormat);
    }
}
