//! A parcel in one JSON file.

use std::fs::File;
use std::io::Read;
use std::path::{Path, PathBuf};

use hangar_api::handoff::HandoffWarning;
use hangar_history::LARGEST_CONVERSATION;
use jiff::Timestamp;
use serde::{Deserialize, Serialize};

use crate::parcel::as_title;
use crate::{Error, Parcel, files, mask};

const FORMAT: u64 = 1;
/// Escapes can make it larger than the transcript was.
const LARGEST: u64 = 2 * LARGEST_CONVERSATION;

#[derive(Serialize, Deserialize)]
struct Bundle<P> {
    hangar_conversation: u64,
    made_at: Timestamp,
    conversation: P,
}

#[derive(Deserialize)]
struct Version {
    hangar_conversation: u64,
}

pub fn write(parcel: &Parcel, file: &Path) -> Result<(), Error> {
    let bundle =
        Bundle { hangar_conversation: FORMAT, made_at: Timestamp::now(), conversation: parcel };
    files::create(file, |out| files::json_line(out, &bundle))
}

impl Parcel {
    /// It is masked again, since anyone could have written the file.
    pub fn open(path: &Path) -> Result<Self, Error> {
        let bad =
            |cause: &dyn ToString| Error::BadBundle { path: path.into(), cause: cause.to_string() };
        let mut bytes = Vec::new();
        let read = File::open(path).and_then(|file| file.take(LARGEST + 1).read_to_end(&mut bytes));
        if read.map_err(|error| bad(&error))? as u64 > LARGEST {
            return Err(bad(&format!("it is larger than {} MiB", LARGEST >> 20)));
        }
        // As PowerShell saves what it is sent.
        if let Some(encoding) = hangar_scanner::outline::utf16_text(&bytes) {
            bytes = encoding.decode(&bytes).0.into_owned().into_bytes();
        }
        let text = bytes.strip_prefix("\u{feff}".as_bytes()).unwrap_or(&bytes);
        let mut parcel = match serde_json::from_slice::<Bundle<Self>>(text) {
            Ok(bundle) if bundle.hangar_conversation == FORMAT => bundle.conversation,
            read => {
                return Err(match serde_json::from_slice(text) {
                    Ok(Version { hangar_conversation: newer }) if newer > FORMAT => {
                        Error::NewerBundle(newer)
                    }
                    _ => bad(&read.err().map_or("it has no format".to_owned(), |it| cause(&it))),
                });
            }
        };
        parcel.steps.retain(|step| step.speech().is_none_or(|text| !text.trim().is_empty()));
        if parcel.steps.is_empty() {
            return Err(Error::Empty);
        }
        let hidden = mask::mask(&mut parcel.steps);
        let left = &mut parcel.left_behind;
        left.secrets = left.secrets.saturating_add(hidden);
        // A tier adds to these.
        for count in [&mut left.earlier_turns, &mut left.tool_calls, &mut left.shortened] {
            *count = (*count).min(u32::MAX / 2);
        }
        parcel.source.title = as_title(&parcel.source.title);
        parcel.source.id = as_title(&parcel.source.id);
        Ok(parcel)
    }

    /// Where to continue a bundle: in the project's checkout around `here`, or else under `roots`.
    pub fn find_checkout(&self, here: &Path, roots: &[PathBuf]) -> Result<PathBuf, Error> {
        let project =
            self.project.as_ref().ok_or_else(|| Error::NoCheckout(self.folder.clone()))?;
        project.find(here, roots)
    }

    /// How the checkout at `folder` differs from the one that a bundle was made in.
    pub(crate) fn differences(&self, folder: &Path) -> Vec<HandoffWarning> {
        self.project.as_ref().map(|project| project.differences(folder)).unwrap_or_default()
    }
}

/// A reader's own message may quote the file.
fn cause(error: &serde_json::Error) -> String {
    match error.is_eof() {
        true => "it is cut short".to_owned(),
        false => format!("it is damaged at line {}, column {}", error.line(), error.column()),
    }
}
