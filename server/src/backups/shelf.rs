//! The backups that the server keeps. A file's name says all that is listed of it.

use std::cmp::Reverse;
use std::path::{Path, PathBuf};
use std::time::Duration;

use hangar_api::backups::{BackupKind, KeptBackup};
use hangar_api::refusal::RefusalCode;
use jiff::Timestamp;
use jiff::civil::DateTime;
use jiff::tz::TimeZone;
use tempfile::NamedTempFile;

use crate::http::error::{ApiError, ApiResult};
use crate::state_folder::{self, PARTIAL, apart, file_word, unwritable};

pub const DEFAULT_KEPT: u32 = 7;
const STAMP: &str = "%Y%m%dT%H%M%S%3fZ";
/// Someone who tries one backup after another must be able to get back to where they began.
const REPLACED_STAYS: Duration = Duration::from_hours(7 * 24);
/// A partial file this old was left by a crash.
const ABANDONED: Duration = Duration::from_hours(6);

#[derive(Debug, Clone)]
pub struct Shelf {
    /// The server's folder outside the database.
    pub state: Option<PathBuf>,
    /// Of each kind. With 0, none is taken unasked and none is deleted.
    pub kept: u32,
}

/// `hangar-CATALOG-TIME-KIND.backup`
fn parse(name: &str) -> Option<(&str, Timestamp, BackupKind)> {
    let mut parts = name.strip_prefix("hangar-")?.strip_suffix(".backup")?.split('-');
    let (catalog, time, kind) = (parts.next()?, parts.next()?, parts.next()?);
    let time = TimeZone::UTC.to_timestamp(DateTime::strptime(STAMP, time).ok()?).ok()?;
    let is_plain = parts.next().is_none() && file_word(catalog) == catalog;
    Some((catalog, time, kind.parse().ok().filter(|_| is_plain)?))
}

impl Shelf {
    pub fn folder(&self) -> Option<PathBuf> {
        self.state.as_ref().map(|state| state.join("backups"))
    }

    pub(crate) fn is_automatic(&self) -> bool {
        self.state.is_some() && self.kept > 0
    }

    /// Newest first.
    pub(super) fn list(&self, own_catalog: &str) -> Vec<KeptBackup> {
        let entries = self.folder().into_iter().flat_map(std::fs::read_dir).flatten().flatten();
        let described = entries.filter_map(|entry| {
            let name = entry.file_name().into_string().ok()?;
            let (catalog, kept_at, kind) = parse(&name)?;
            let (foreign, bytes) =
                (catalog != file_word(own_catalog), entry.metadata().ok()?.len());
            Some(KeptBackup { name, kind, kept_at, bytes, foreign })
        });
        let mut backups: Vec<_> = described.collect();
        backups.sort_by_key(|backup| Reverse(backup.kept_at));
        backups
    }

    pub(super) fn find(&self, name: &str) -> ApiResult<PathBuf> {
        let path = self.folder().filter(|_| parse(name).is_some()).map(|folder| folder.join(name));
        path.filter(|path| path.is_file()).ok_or_else(|| {
            let error = format!("The server keeps no backup called `{name}`");
            ApiError::new(RefusalCode::NotFound, error, "`hangar backups` lists them")
        })
    }

    pub fn begin(&self) -> ApiResult<NamedTempFile> {
        let folder = self.folder().ok_or_else(state_folder::unset)?;
        state_folder::begin(&folder.join(PARTIAL)).map_err(unwritable)
    }

    /// The oldest of that kind then go. Another catalog's never do: they may be all that is left of it.
    pub(super) async fn keep(
        &self,
        file: NamedTempFile,
        catalog: &str,
        kind: BackupKind,
    ) -> ApiResult<KeptBackup> {
        let folder = self.folder().ok_or_else(state_folder::unset)?;
        let name = format!(
            "hangar-{}-{}-{kind}.backup",
            file_word(catalog),
            Timestamp::now().strftime(STAMP)
        );
        let (shelf, catalog) = (self.clone(), catalog.to_owned());
        let keeping = move || {
            state_folder::finish(file, &folder.join(&name)).map_err(unwritable)?;
            let alike =
                shelf.list(&catalog).into_iter().filter(|it| it.kind == kind && !it.foreign);
            let (new, others): (Vec<_>, Vec<_>) = alike.partition(|it| it.name == name);
            let staying = shelf.kept.checked_sub(1).map_or(usize::MAX, |others| others as usize);
            let may_go = |old: &&KeptBackup| {
                kind != BackupKind::Replaced || old.kept_at < Timestamp::now() - REPLACED_STAYS
            };
            for old in others.iter().skip(staying).filter(may_go) {
                std::fs::remove_file(folder.join(&old.name)).ok();
            }
            clear_abandoned(&folder);
            new.into_iter()
                .next()
                .ok_or_else(|| ApiError::internal("a backup is gone as soon as it was written"))
        };
        apart(keeping).await?
    }
}

fn clear_abandoned(folder: &Path) {
    for entry in std::fs::read_dir(folder).into_iter().flatten().flatten() {
        let age = entry.metadata().ok().and_then(|it| it.modified().ok()?.elapsed().ok());
        if entry.file_name().to_string_lossy().starts_with(PARTIAL) && age > Some(ABANDONED) {
            std::fs::remove_file(entry.path()).ok();
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_a_name_of_the_shelfs_own_form_is_a_backup() {
        let at = "2027-03-01T03:00:07.25Z".parse().unwrap();
        let name = "hangar-a1-20270301T030007250Z-nightly.backup";
        assert_eq!(parse(name), Some(("a1", at, BackupKind::Nightly)));
        for wrong in [
            name.replace("a1", "../a1"),
            name.replace("nightly", "nightly-x"),
            "mine.backup".into(),
        ] {
            assert_eq!(parse(&wrong), None, "{wrong}");
        }
    }
}
