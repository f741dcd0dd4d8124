//! A conversation that is ready to travel: read whole, masked, and in no agent's form.

use hangar_api::handoff::{HandoffSource, HandoffWarning, LeftBehind};
use hangar_catalog::text::{one_line, shorten};
use hangar_history::{Conversation, Detail, LARGEST_CONVERSATION, Step};
use hangar_scanner::path_text;
use serde::{Deserialize, Serialize};

use crate::digest::Digest;
use crate::project::Project;
use crate::{Error, Found, mask};

const TITLE_CHARS: usize = 80;

/// This is also the body of a bundle.
#[derive(Debug, Clone, Serialize, Deserialize)]
pub struct Parcel {
    pub(crate) source: HandoffSource,
    /// Where it was held.
    pub(crate) folder: String,
    /// Set in a bundle.
    pub(crate) project: Option<Project>,
    pub(crate) digest: Digest,
    pub(crate) left_behind: LeftBehind,
    #[serde(skip)]
    pub(crate) warnings: Vec<HandoffWarning>,
    /// The size of its transcript. None if that is not on this machine.
    #[serde(skip)]
    pub(crate) bytes: Option<u64>,
    pub(crate) steps: Vec<Step>,
}

impl Parcel {
    pub fn read(found: &Found) -> Result<Self, Error> {
        let head = &found.head;
        if head.bytes > LARGEST_CONVERSATION {
            return Err(Error::TooLarge(head.bytes));
        }
        let read = found.read(|transcript| transcript.conversation(Detail::Everything))?;
        let mut read = read.ok_or(Error::Empty)?;
        read.left_behind.secrets = mask::mask(&mut read.steps);
        let warnings = [
            read.is_unfinished.then_some(HandoffWarning::StillWriting),
            read.is_fork.then_some(HandoffWarning::Forked),
        ];
        Ok(Self {
            source: HandoffSource {
                agent: found.agent(),
                id: head.session.clone(),
                title: title_of(&read),
            },
            folder: path_text(&head.folder),
            project: None,
            digest: Digest::of(&read.steps),
            left_behind: read.left_behind,
            warnings: warnings.into_iter().flatten().collect(),
            bytes: Some(head.bytes),
            steps: read.steps,
        })
    }
}

/// Masked before it is cut, or half a key could pass for none.
pub fn title_of(conversation: &Conversation) -> String {
    let steps = &conversation.steps;
    let first = steps.iter().find(|it| it.is_prompt()).or(steps.first()).and_then(Step::speech);
    let given = conversation.title.as_deref().filter(|title| !title.trim().is_empty());
    as_title(given.or(first).unwrap_or_default())
}

pub fn as_title(text: &str) -> String {
    let start = &text[..text.floor_char_boundary(8 << 10)];
    shorten(&one_line(&hangar_secrets::redact(start)), TITLE_CHARS)
}
