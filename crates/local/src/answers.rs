//! A model's answers that were paid for, kept until the server has them.

use std::path::PathBuf;
use std::time::Duration;
use std::{fs, io};

use hangar_api::studies::Findings;
use sha2::{Digest, Sha256};

use crate::{Home, files};

/// As long as a study waits.
const KEPT: Duration = Duration::from_hours(14 * 24);

impl Home {
    fn answers(&self) -> PathBuf {
        self.path().join("answers")
    }

    /// The key is the server's, so it never becomes part of a path.
    fn answer_file(&self, key: &str) -> PathBuf {
        self.answers().join(format!("{}.json", hex::encode(&Sha256::digest(key)[..16])))
    }

    pub fn keep_answer(&self, key: &str, findings: &Findings) -> io::Result<()> {
        files::create_folder(&self.answers(), 0o700)?;
        files::write_json(&self.answer_file(key), findings)
    }

    pub fn kept_answer(&self, key: &str) -> Option<Findings> {
        files::read_json(&self.answer_file(key)).ok().flatten()
    }

    pub fn drop_answer(&self, key: &str) {
        files::remove_if_present(&self.answer_file(key)).ok();
    }

    pub fn drop_all_answers(&self) {
        fs::remove_dir_all(self.answers()).ok();
    }

    pub fn drop_old_answers(&self) {
        for file in fs::read_dir(self.answers()).into_iter().flatten().flatten() {
            let written = file.metadata().and_then(|it| it.modified());
            if written.is_ok_and(|at| at.elapsed().is_ok_and(|age| age > KEPT)) {
                fs::remove_file(file.path()).ok();
            }
        }
    }
}
