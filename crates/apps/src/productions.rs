//! What an app has made. Only the files that its result lists are kept, and only those are served.

use std::fs::{self, File};
use std::io::{self, Read, Seek, SeekFrom};
use std::path::{Path, PathBuf};

use hangar_api::videos::{CHUNK_BYTES, Production};
use hangar_local::files;

use crate::{Error, Shelf, is_plain_name};

const RECORD: &str = "production.json";

fn is_regular(file: &Path) -> bool {
    file.symlink_metadata().is_ok_and(|it| it.is_file())
}

fn entries(folder: &Path) -> impl Iterator<Item = fs::DirEntry> + use<> {
    fs::read_dir(folder).into_iter().flatten().flatten()
}

fn remove(folder: &Path) -> io::Result<()> {
    fs_err::remove_dir_all(folder)
        .or_else(|error| if error.kind() == io::ErrorKind::NotFound { Ok(()) } else { Err(error) })
}

impl Shelf<'_> {
    pub(crate) fn storage(&self) -> PathBuf {
        self.official.storage(&self.folder)
    }

    fn production(&self, id: &str) -> Result<PathBuf, Error> {
        is_plain_name(id).then(|| self.storage().join(id)).ok_or(Error::Gone)
    }

    pub(crate) fn data_bytes(&self) -> u64 {
        let files = entries(&self.storage()).flat_map(|it| entries(&it.path()));
        files.filter_map(|it| it.metadata().ok()).map(|it| it.len()).sum()
    }

    pub(crate) fn keep(
        &self,
        mut production: Production,
        scratch: &Path,
    ) -> Result<Production, Error> {
        if production.cuts.is_empty() {
            return Ok(production);
        }
        fs_err::create_dir_all(self.storage())?;
        let folder =
            tempfile::Builder::new().prefix("p-").rand_bytes(10).tempdir_in(self.storage())?;
        for file in production
            .cuts
            .iter_mut()
            .flat_map(|cut| [&mut cut.video, &mut cut.poster, &mut cut.captions])
        {
            let made = scratch.join(&file.name);
            if !is_plain_name(&file.name) || !is_regular(&made) {
                return Err(Error::Child("it listed a file that it did not make".to_owned()));
            }
            file.bytes = fs_err::copy(made, folder.path().join(&file.name))?;
        }
        production.id =
            folder.path().file_name().unwrap_or_default().to_string_lossy().into_owned();
        production.folder = folder.path().to_string_lossy().into_owned();
        files::write_json(&folder.path().join(RECORD), &production)?;
        drop(folder.keep());
        Ok(production)
    }

    pub fn read(
        &self,
        production: &str,
        name: &str,
        offset: u64,
        length: u32,
    ) -> Result<Vec<u8>, Error> {
        let folder = self.production(production)?;
        let listed: Production = files::read_json(&folder.join(RECORD))?.ok_or(Error::Gone)?;
        if !is_plain_name(name)
            || listed.files().all(|it| it.name != name)
            || !is_regular(&folder.join(name))
        {
            return Err(Error::Gone);
        }
        let (mut file, mut bytes) = (File::open(folder.join(name))?, Vec::new());
        file.seek(SeekFrom::Start(offset))?;
        file.take(length.min(CHUNK_BYTES).into()).read_to_end(&mut bytes)?;
        Ok(bytes)
    }

    pub(crate) fn forget(&self, production: &str) -> Result<(), Error> {
        Ok(remove(&self.production(production)?)?)
    }

    pub(crate) fn clean(&self) -> Result<(), Error> {
        Ok(remove(&self.storage())?)
    }
}
