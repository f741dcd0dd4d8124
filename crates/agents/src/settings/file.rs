//! One settings file: its text, what it means, and the text after a change.

use std::path::{Path, PathBuf};

use serde_json::Value as Json;

use super::change::Change;
use super::disk::{self, Mode};
use super::error::{Error, Fault};
use super::{json, toml};

const BOM: &str = "\u{feff}";

pub struct SettingsFile {
    path: PathBuf,
    /// `None` if there is no such file.
    text: Option<String>,
    pub settings: Json,
}

/// What a file is to hold.
pub struct Draft {
    pub path: PathBuf,
    before: Option<String>,
    after: String,
    mode: Mode,
}

impl SettingsFile {
    pub fn open(path: &Path) -> Result<Self, Error> {
        let open = || {
            let text = disk::read(path)?;
            let settings = read(path, text.as_deref().unwrap_or_default())?;
            Ok(Self { path: path.into(), text, settings })
        };
        open().map_err(at(path))
    }

    /// For a JSON file.
    pub fn holds_comment(&self, keys: &[&str]) -> bool {
        let text = self.text.as_deref().unwrap_or_default();
        json::holds_comment(text.trim_start_matches(BOM), keys)
    }

    pub fn draft(self, changes: &[Change], mode: Mode) -> Result<Draft, Error> {
        let after = self.changed(changes).map_err(at(&self.path))?;
        Ok(Draft { path: self.path, before: self.text, after, mode })
    }

    fn changed(&self, changes: &[Change]) -> Result<String, Fault> {
        let (mut expected, mut needed) = (self.settings.clone(), Vec::new());
        for change in changes {
            if change.apply(&mut expected)? {
                needed.push(change.clone());
            }
        }
        let text = self.text.as_deref().unwrap_or_default();
        if needed.is_empty() {
            return Ok(text.to_owned());
        }
        let body = text.strip_prefix(BOM).unwrap_or(text);
        let edit = if is_toml(&self.path) { toml::edit } else { json::edit };
        let edited = format!("{}{}", &text[..text.len() - body.len()], edit(body, &needed)?);
        // Read back by other code than wrote it, the text must mean just what was asked for.
        let is_faithful = read(&self.path, &edited).is_ok_and(|it| is_same(&it, &expected));
        if is_faithful { Ok(edited) } else { Err(Fault::Entangled) }
    }
}

impl Draft {
    /// The whole of a file that is Hangar's own.
    pub fn whole(path: &Path, text: String) -> Result<Self, Error> {
        let before = disk::read(path).map_err(at(path))?;
        Ok(Self { path: path.into(), before, after: text, mode: Mode::Kept })
    }

    pub fn is_change(&self) -> bool {
        self.before.as_deref().unwrap_or_default() != self.after
    }

    /// Finds out whether it could be saved, and leaves nothing behind.
    pub fn rehearse(&self) -> Result<(), Error> {
        if self.is_change() {
            disk::rehearse(&self.path, &self.after).map_err(at(&self.path))?;
        }
        Ok(())
    }

    pub fn save(&self) -> Result<(), Error> {
        let is_exposed = self.mode == Mode::Private && disk::is_shared(&self.path);
        if self.is_change() || is_exposed {
            disk::replace(&self.path, self.before.as_deref(), &self.after, self.mode)
                .map_err(at(&self.path))?;
        }
        Ok(())
    }
}

/// Saves what `draft` makes of the files, anew if their program has written one meanwhile.
pub fn save_all(draft: impl Fn() -> Result<Vec<Draft>, Error>) -> Result<(), Error> {
    let attempt = || {
        let drafts = draft()?;
        drafts.iter().try_for_each(Draft::rehearse)?;
        drafts.iter().try_for_each(Draft::save)
    };
    let has_moved = |it: &_| matches!(it, Err(Error::File { fault: Fault::Moving, .. }));
    (0..3).map(|_| attempt()).find(|outcome| !has_moved(outcome)).unwrap_or_else(attempt)
}

pub fn at(path: &Path) -> impl FnOnce(Fault) -> Error {
    move |fault| Error::File { file: path.into(), fault }
}

fn is_toml(path: &Path) -> bool {
    path.extension().is_some_and(|extension| extension == "toml")
}

fn read(path: &Path, text: &str) -> Result<Json, Fault> {
    let text = text.strip_prefix(BOM).unwrap_or(text);
    if is_toml(path) { toml::read(text) } else { json::read(text) }
}

/// A TOML table without a header of its own goes with its last member.
fn is_same(read: &Json, expected: &Json) -> bool {
    let (Some(read), Some(expected)) = (read.as_object(), expected.as_object()) else {
        return read == expected;
    };
    let is_empty = |value: &Json| value.as_object().is_some_and(|table| table.is_empty());
    read.keys().all(|name| expected.contains_key(name))
        && (expected.iter())
            .all(|(name, it)| read.get(name).map_or(is_empty(it), |read| is_same(read, it)))
}
