//! Lists and searches the conversations in all four stores, and picks one.

use std::cmp::Reverse;
use std::collections::HashSet;
use std::path::{Path, PathBuf};
use std::sync::atomic::{AtomicUsize, Ordering};

use hangar_api::handoff::{ConversationList, ConversationSummary, StoreProblem};
use hangar_api::programs::AgentProgram;
use hangar_catalog::text::{one_line, shorten};
use hangar_history::{
    Conversation, Cursor, Detail, Event, EventKind, Head, Limit, Step, Stores, Transcript,
};
use hangar_scanner::path_text;
use jiff::{SignedDuration, Timestamp};
use rayon::prelude::*;
use regex::{Regex, RegexBuilder};
use strum::VariantArray;

use crate::Error;
use crate::parcel::title_of;

/// So many are read side by side, until enough have been found.
const BATCH: usize = 32;
const SHORTEST_PART_OF_ID: usize = 4;
const EXCERPT_CHARS: usize = 160;
const ACTIVE: SignedDuration = SignedDuration::from_hours(1);

pub struct Finder<'a> {
    pub stores: &'a Stores,
    /// Says of a conversation's folder whether it counts.
    pub admits: &'a (dyn Fn(&Path) -> bool + Sync),
}

pub struct Found {
    pub(crate) transcript: Transcript,
    pub(crate) head: Head,
}

impl Found {
    pub fn agent(&self) -> AgentProgram {
        self.transcript.agent
    }

    pub fn folder(&self) -> &Path {
        &self.head.folder
    }

    /// None if nothing has been said in it.
    pub(crate) fn read(
        &self,
        read: impl FnOnce(&Transcript) -> Result<Conversation, hangar_history::Error>,
    ) -> Result<Option<Conversation>, Error> {
        let conversation =
            read(&self.transcript).map_err(|it| Error::of_store(self.agent(), it))?;
        let is_empty = conversation.steps.is_empty();
        if self.head.is_too_new || (is_empty && conversation.left_behind.unknown_records > 0) {
            return Err(Error::TooNew(self.agent()));
        }
        Ok((!is_empty).then_some(conversation))
    }

    fn summary(&self, conversation: &Conversation) -> ConversationSummary {
        ConversationSummary {
            id: self.head.session.clone(),
            agent: self.agent(),
            title: title_of(conversation),
            folder: path_text(&self.head.folder),
            updated_at: self.transcript.mark.modified,
            bytes: self.head.bytes,
            ended_on_limit: conversation.ended_on_limit,
            is_copy: self.head.is_copy,
            excerpt: None,
        }
    }
}

type Faults = Vec<(AgentProgram, Error)>;

impl Finder<'_> {
    pub fn list(&self, limit: usize) -> ConversationList {
        let describe = |it: &Found| Ok(it.read(Transcript::glance)?.map(|read| it.summary(&read)));
        self.gather(limit, &|_, _| {}, describe)
    }

    /// Those in which `text` was said, whatever its case and spacing. `progress` is told how many
    /// have been read, and of how many.
    pub fn search(
        &self,
        text: &str,
        limit: usize,
        progress: &(dyn Fn(usize, usize) + Sync),
    ) -> Result<ConversationList, Error> {
        let words = Vec::from_iter(text.split_whitespace().map(regex::escape));
        let pattern = RegexBuilder::new(&words.join(r"\s+")).case_insensitive(true).build();
        let pattern = pattern.ok().filter(|_| !words.is_empty());
        let unfit = || Error::BadOrder("A search takes a few words".to_owned());
        let pattern = pattern.ok_or_else(unfit)?;
        Ok(self.gather(limit, progress, |found| {
            let read = found.read(|transcript| transcript.conversation(Detail::Speech))?;
            Ok(read.and_then(|read| {
                let mut said =
                    read.steps.iter().filter_map(Step::speech).chain(read.title.as_deref());
                let excerpt = Some(said.find_map(|text| excerpt(&pattern, text))?);
                Some(ConversationSummary { excerpt, ..found.summary(&read) })
            }))
        }))
    }

    /// By its whole id, or the start or end of it.
    pub fn by_id(&self, typed: &str) -> Result<Found, Error> {
        let (transcripts, mut faults) = self.transcripts();
        let fits = |id: &str| {
            let is_part = id.starts_with(typed) || id.ends_with(typed);
            id == typed || (is_part && typed.len() >= SHORTEST_PART_OF_ID)
        };
        let mut fitting: Vec<Found> = Vec::new();
        for transcript in transcripts.iter().filter(|it| it.may_have_in_id(typed)) {
            match self.open(transcript) {
                Ok(Some(found)) if found.head.session == typed && has_speech(&found) => {
                    return Ok(found);
                }
                Ok(found) => fitting.extend(found.filter(|it| fits(&it.head.session))),
                Err(error) if transcript.is_named_for(typed, None) => return Err(error),
                Err(error) => faults.push((transcript.agent, error)),
            }
        }
        // Gemini CLI may keep one session in several files, of which a new one is empty.
        fitting.sort_by_cached_key(|it| (it.head.session.clone(), !has_speech(it)));
        fitting.dedup_by(|next, first| next.head.session == first.head.session);
        if fitting.len() > 1 {
            let ids = fitting.into_iter().take(5).map(|it| it.head.session).collect();
            return Err(Error::Ambiguous { typed: typed.to_owned(), ids });
        }
        let in_database = faults.into_iter().find(|_| typed.starts_with("ses_"));
        let unknown = || in_database.map_or(Error::UnknownId(typed.to_owned()), |(_, it)| it);
        fitting.pop().ok_or_else(unknown)
    }

    /// The newest in which something was said. With `must_be_plain`, it is refused if another
    /// agent was active within the hour too.
    pub fn newest(&self, must_be_plain: bool) -> Result<Found, Error> {
        let (transcripts, _) = self.transcripts();
        let open = |transcript| self.open(transcript).ok().flatten();
        // One that is too new is not passed over for an older one: reading it says why.
        let is_empty = |found: &Found| matches!(found.read(Transcript::glance), Ok(None));
        let all = || transcripts.iter().filter_map(open).filter(|it| !is_empty(it));
        let newest = all().find(|it| !is_unused_copy(it)).or_else(|| all().next());
        let newest = newest.ok_or(Error::NoneHere)?;
        let since = Timestamp::now() - ACTIVE;
        let recent = transcripts.iter().take_while(|it| must_be_plain && it.mark.modified > since);
        let mut others = recent.filter(|it| it.agent != newest.agent()).filter_map(open);
        match others.find(|it| has_speech(it) && !is_unused_copy(it)) {
            Some(other) => Err(Error::TwoActive(newest.agent(), other.agent())),
            None => Ok(newest),
        }
    }

    /// Newest first.
    fn transcripts(&self) -> (Vec<Transcript>, Faults) {
        let (mut all, mut faults) = (Vec::new(), Faults::new());
        for &agent in AgentProgram::VARIANTS {
            match self.stores.transcripts(agent) {
                Ok(found) => all.extend(found),
                Err(error) => faults.push((agent, Error::of_store(agent, error))),
            }
        }
        all.sort_by_key(|transcript| Reverse(transcript.mark.modified));
        (all, faults)
    }

    /// None for a subagent's, and for one that does not count.
    fn open(&self, transcript: &Transcript) -> Result<Option<Found>, Error> {
        match transcript
            .head_in_haste()
            .map_err(|error| Error::of_store(transcript.agent, error))?
        {
            None if transcript.holds_messages() => Err(Error::TooNew(transcript.agent)),
            Some(head)
                if !head.is_subagent && !head.is_model_call() && (self.admits)(&head.folder) =>
            {
                Ok(Some(Found { transcript: transcript.clone(), head }))
            }
            _ => Ok(None),
        }
    }

    fn gather(
        &self,
        limit: usize,
        progress: &(dyn Fn(usize, usize) + Sync),
        describe: impl Fn(&Found) -> Result<Option<ConversationSummary>, Error> + Sync,
    ) -> ConversationList {
        let (transcripts, mut faults) = self.transcripts();
        let compressed = 0..self.stores.compressed();
        faults
            .extend(compressed.map(|_| (AgentProgram::Codex, Error::TooNew(AgentProgram::Codex))));
        let (mut items, done) = (Vec::new(), AtomicUsize::new(0));
        let mut listed = HashSet::new();
        let read = |transcript| {
            progress(done.fetch_add(1, Ordering::Relaxed), transcripts.len());
            self.open(transcript)?.map_or(Ok(None), |found| describe(&found))
        };
        for batch in transcripts.chunks(BATCH) {
            for (transcript, read) in
                batch.iter().zip(batch.par_iter().map(read).collect::<Vec<_>>())
            {
                match read {
                    // An agent may keep one session in several files.
                    Ok(summary) => {
                        items.extend(summary.filter(|it| listed.insert((it.agent, it.id.clone()))))
                    }
                    Err(error) => faults.push((transcript.agent, error)),
                }
            }
            if items.len() > limit {
                break;
            }
        }
        let has_more = items.len() > limit;
        items.truncate(limit);
        ConversationList { items, has_more, problems: problems(faults) }
    }

    /// For [`Self::admits`]: the folders in or below `top`, even by way of a link.
    pub fn within(top: &Path) -> impl Fn(&Path) -> bool + Sync + use<> {
        let real = |path: &Path| dunce::canonicalize(path).unwrap_or_else(|_| PathBuf::from(path));
        let (given, top) = (top.to_owned(), real(top));
        move |folder| {
            (folder.starts_with(&given) || folder.starts_with(&top))
                && real(folder).starts_with(&top)
        }
    }
}

fn has_speech(found: &Found) -> bool {
    matches!(found.read(Transcript::glance), Ok(Some(_)))
}

/// Its original is the better source: the copy may be shorter, and nothing was added to it.
fn is_unused_copy(Found { transcript, head }: &Found) -> bool {
    let mut is_used = false;
    let note = |event: Event<'_>| is_used |= matches!(event.kind, EventKind::Prompt(_));
    head.is_copy && transcript.read(head, &Cursor::default(), Limit::NONE, note).is_ok() && !is_used
}

fn problems(faults: Faults) -> Vec<StoreProblem> {
    let mut problems: Vec<StoreProblem> = Vec::new();
    for (agent, error) in faults {
        let is_too_new = matches!(error, Error::TooNew(_));
        match problems.iter_mut().find(|it| (it.agent, it.is_too_new) == (agent, is_too_new)) {
            Some(known) => known.count += 1,
            None => problems.push(StoreProblem {
                agent,
                is_too_new,
                count: 1,
                error: error.to_string(),
            }),
        }
    }
    problems
}

/// Masked before it is cut, or half a key could pass for none.
fn excerpt(pattern: &Regex, text: &str) -> Option<String> {
    pattern.find(text)?;
    let text = hangar_secrets::redact(text);
    let found = pattern.find(&text)?.start();
    let start = text.floor_char_boundary(found.saturating_sub(EXCERPT_CHARS / 3));
    let word = text[start..found].find(' ').filter(|_| start > 0).map_or(start, |at| start + at);
    let end = text.floor_char_boundary(word + EXCERPT_CHARS * 8);
    let shown = shorten(&one_line(&text[word..end]), EXCERPT_CHARS);
    Some(if word > 0 { format!("…{shown}") } else { shown })
}
