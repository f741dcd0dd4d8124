//! How far the worker has read each agent's history.

use std::io;

use serde::Serialize;
use serde::de::DeserializeOwned;

use crate::{Error, Home, files};

const FILE: &str = "capture.json";

impl Home {
    /// A damaged file counts as missing, since reading a history again adds nothing twice.
    pub fn capture_cursors<T: DeserializeOwned>(&self) -> Result<Option<T>, Error> {
        files::read_replaceable_json(&self.path().join(FILE))
    }

    pub fn save_capture_cursors(&self, cursors: &impl Serialize) -> io::Result<()> {
        files::write_json(&self.path().join(FILE), cursors)
    }
}
