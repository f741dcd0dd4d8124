//! Makes of a parcel what its target takes.

use std::io::Write;
use std::path::{Path, PathBuf};

use hangar_api::handoff::{
    Carried, DEFAULT_KEPT_TURNS, DigestKind, Handoff, HandoffForm, HandoffOrder, HandoffTarget,
    HandoffTier, HandoffWarning, MAX_KEPT_TURNS,
};
use hangar_api::programs::AgentProgram;
use hangar_history::{Step, Stores, stamp};
use hangar_scanner::path_text;

use crate::project::Project;
use crate::writers::{self, Copy};
use crate::{Error, Parcel, bundle, document, files, resume, tier};

/// Above either, `compact` is suggested.
const LARGE_BYTES: u64 = 16 << 20;
const LARGE_TOKENS: u64 = 150_000;
const DOCUMENT_TURNS: u32 = 6;

/// An order, and the places that only the machine itself may name.
pub struct Delivery<'a> {
    pub order: &'a HandoffOrder,
    pub stores: &'a Stores,
    /// Where the conversation goes on, if not where it was held.
    pub folder: Option<PathBuf>,
    /// For a bundle, or a document.
    pub file: Option<PathBuf>,
}

impl Delivery<'_> {
    /// Refuses what contradicts itself, before anything is read.
    pub fn check(&self) -> Result<HandoffTier, Error> {
        let HandoffOrder { target, tier, keep_turns, dry_run, digest, .. } = *self.order;
        let usual = match digest {
            _ if target.takes_only_a_document() => HandoffTier::Brief,
            DigestKind::Model => HandoffTier::Compact,
            DigestKind::Mechanical => HandoffTier::Full,
        };
        let tier = tier.unwrap_or(usual);
        let (is_brief, is_bundle) = (tier == HandoffTier::Brief, target == HandoffTarget::Bundle);
        let fault = if target.takes_only_a_document() && !is_brief {
            format!("{} takes only the tier `brief`, a document to paste", target.name())
        } else if is_bundle && is_brief {
            "A bundle takes the tier `full` or `compact`".to_owned()
        } else if is_bundle && self.file.is_none() && !dry_run {
            "A bundle needs a file: add --out FILE".to_owned()
        } else if self.file.is_some() && !is_brief && !is_bundle {
            format!(
                "A copy goes into {}'s own store. --out is for a bundle or `brief`",
                target.name()
            )
        } else if digest == DigestKind::Model && tier == HandoffTier::Full {
            "The tier `full` has no digest for a model to write".to_owned()
        } else if keep_turns.is_some_and(|turns| turns > MAX_KEPT_TURNS) {
            format!("At most {MAX_KEPT_TURNS} turns can be kept")
        } else {
            return Ok(tier);
        };
        Err(Error::BadOrder(fault))
    }
}

impl Parcel {
    pub fn send(mut self, delivery: &Delivery) -> Result<Handoff, Error> {
        let (tier, order) = (delivery.check()?, delivery.order);
        let folder = delivery.folder.clone().unwrap_or_else(|| self.folder.clone().into());
        let is_at_home = self.bytes.is_some() && delivery.folder.is_none();
        let form = match (order.target.program(), tier) {
            (_, HandoffTier::Brief) => HandoffForm::Document,
            (None, _) => HandoffForm::Bundle,
            (Some(agent), HandoffTier::Full) if agent == self.source.agent && is_at_home => {
                HandoffForm::SameAgent
            }
            (Some(_), _) => HandoffForm::Copy,
        };
        if form == HandoffForm::Copy && !folder.is_dir() {
            return Err(Error::NoFolder(folder));
        }
        let database = delivery.stores.place(AgentProgram::Opencode);
        if form == HandoffForm::Copy
            && order.target == HandoffTarget::Opencode
            && !database.is_file()
        {
            return Err(Error::NoDatabase);
        }
        let is_by_model = order.digest == DigestKind::Model;
        let model_calls = if is_by_model { self.windows().len() } else { 0 };
        let carried = self.cut_to(tier, order.keep_turns);
        let is_large = self.bytes > Some(LARGE_BYTES) || carried.tokens > LARGE_TOKENS;
        let is_whole_copy = form == HandoffForm::Copy && tier == HandoffTier::Full;
        self.warnings.extend((is_whole_copy && is_large).then_some(HandoffWarning::Large));
        if form == HandoffForm::Copy {
            self.warnings.extend(self.differences(&folder));
        }
        let mut done = Handoff {
            id: None,
            resume: None,
            folder: path_text(&folder),
            resume_anywhere: None,
            sign_in: Vec::new(),
            link: None,
            document: None,
            file: None,
            source: self.source.clone(),
            target: order.target,
            tier,
            form,
            dry_run: order.dry_run,
            carried,
            left_behind: self.left_behind,
            warnings: self.warnings.clone(),
            model_calls: model_calls.try_into().unwrap_or(u32::MAX),
        };
        let file = delivery.file.as_deref().filter(|_| !order.dry_run);
        match (form, order.target.program(), file) {
            (HandoffForm::Document, ..) => self.as_document(file, &mut done)?,
            (HandoffForm::Bundle, _, Some(file)) => {
                self.project = self.project.or_else(|| Some(Project::around(&folder)));
                bundle::write(&self, file)?;
            }
            (HandoffForm::SameAgent, Some(agent), _) => {
                done.id = Some(self.source.id);
                done.sign_in =
                    resume::change_of_account(agent).iter().map(|&it| it.into()).collect();
                done.left_behind = Default::default();
            }
            (HandoffForm::Copy, Some(agent), _) if !order.dry_run => {
                let preface = format!("{}{}", stamp::PREFACE, self.origin(&done.folder, true));
                let copy = Copy::new(&self.source.title, &folder, preface, self.steps)?;
                done.id = Some(writers::write(agent, delivery.stores, &copy)?);
            }
            _ => {}
        }
        done.file = file.map(|file| path_text(&std::path::absolute(file).unwrap_or(file.into())));
        if let Some((agent, id)) = order.target.program().zip(done.id.as_deref()) {
            let command = resume::command(agent, id);
            done.resume_anywhere = Some(resume::in_folder(&done.folder, &command));
            done.link = resume::link(agent, id, cfg!(target_os = "macos"));
            done.resume = Some(command);
        }
        Ok(done)
    }

    fn cut_to(&mut self, tier: HandoffTier, keep_turns: Option<u32>) -> Carried {
        let left = &mut self.left_behind;
        let mut last = |usual| {
            tier::last_turns(std::mem::take(&mut self.steps), keep_turns.unwrap_or(usual), left)
        };
        match tier {
            HandoffTier::Full => return tier::count(&self.steps),
            HandoffTier::Compact => {
                self.steps = last(DEFAULT_KEPT_TURNS);
                tier::lighten(&mut self.steps, &mut self.left_behind);
                let text = self.digest_text(!self.steps.iter().any(Step::is_prompt));
                self.steps.insert(0, Step::Summary { text });
            }
            HandoffTier::Brief => {
                self.steps = last(DOCUMENT_TURNS);
                document::fit(&mut self.steps, &mut self.left_behind);
            }
        }
        // The digest.
        Carried { summaries: 1, ..tier::count(&self.steps) }
    }

    /// A bundle's digest was not written here, so it is masked once more.
    fn digest_text(&self, with_last_exchange: bool) -> String {
        hangar_secrets::redact(&self.digest.text(with_last_exchange)).into_owned()
    }

    fn as_document(&self, file: Option<&Path>, done: &mut Handoff) -> Result<(), Error> {
        let digest = self.digest_text(!self.steps.iter().any(Step::is_prompt));
        let origin = self.origin(&done.folder, false);
        let text = document::text(&self.source.title, &origin, &digest, &self.steps);
        done.carried.tokens = tier::tokens(&text);
        match file {
            Some(file) => files::create(file, |out| out.write_all(text.as_bytes()))?,
            None => done.document = (!done.dry_run).then_some(text),
        }
        Ok(())
    }

    /// What the next model is told. An agent's picker may show its start as a title.
    fn origin(&self, folder: &str, is_copy: bool) -> String {
        let (agent, source) = (self.source.agent.name(), &self.source);
        let sentences = [
            Some(match is_copy {
                true => format!(
                    "{}{}{agent} (session {}), and goes on here. The tool \
                     calls in it were made there, under that agent's names: use your own tools.",
                    source.title,
                    stamp::ORIGIN,
                    source.id
                ),
                false => format!(
                    "{}{agent} stands, in `{folder}`. Take the work up from here.",
                    stamp::DOCUMENT
                ),
            }),
            (folder != self.folder)
                .then(|| format!("What was in `{}` is now in `{folder}`.", self.folder)),
            (self.left_behind.secrets > 0).then(|| {
                "Secrets were masked with `…`: never write a masked value to a file.".to_owned()
            }),
            Some("Files may have changed since, so read one before you edit it.".to_owned()),
        ];
        Vec::from_iter(sentences.into_iter().flatten()).join(" ")
    }
}
