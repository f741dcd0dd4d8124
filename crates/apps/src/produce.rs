//! One job: starts the app, gives it the help that is switched on, and keeps what it made.

use std::path::{Path, PathBuf};
use std::time::Duration;

use hangar_api::apps::AppProvider;
use hangar_api::descriptions::WritingLanguage;
use hangar_api::jobs::JobProgress;
use hangar_api::spend::CallFamily;
use hangar_api::videos::{Production, VideoOrder};
use hangar_client::Client;
use hangar_local::files;
use hangar_models::{Charge, Model, Prompt};
use serde::{Deserialize, Serialize};
use serde_json::Value;
use sha2::{Digest, Sha256};
use tokio::time::timeout;

use crate::child::Child;
use crate::protocol::{Commission, Help, PRODUCE, RESUME, Step};
use crate::{Error, Shelf};

/// Longer than a project's packages may take to install.
const SILENCE: Duration = Duration::from_mins(15);
/// A script and a narration for each goal and language.
const MOST_STEPS: usize = 25;
const ROOM: u32 = 2048;

/// What a job has from its machine.
pub struct Helpers<'a> {
    pub ledger: Client,
    /// Whether the machine allows `model` jobs.
    pub may_call_model: bool,
    pub on_progress: &'a dyn Fn(JobProgress),
}

#[derive(Serialize, Deserialize)]
struct KeptScript {
    answer: Value,
}

struct Work<'a> {
    shelf: &'a Shelf<'a>,
    helpers: &'a Helpers<'a>,
    child: &'a Child,
    is_new_story: bool,
    calls: u32,
}

impl Shelf<'_> {
    /// Dropping it kills the app, and all that this has started.
    pub async fn produce(
        &self,
        order: &VideoOrder,
        project: &Path,
        helpers: &Helpers<'_>,
    ) -> Result<Production, Error> {
        let _turn = self.turn()?;
        if self.status()?.disabled {
            return Err(self.obstacle()?.unwrap_or(Error::Busy));
        }
        let child = self.launch().await?;
        let mut progress = child.progress.clone();
        let watching = async {
            loop {
                match timeout(SILENCE, progress.changed()).await {
                    Ok(Ok(())) => (helpers.on_progress)(*progress.borrow_and_update()),
                    Ok(Err(_)) => return Error::Child("it ended".to_owned()),
                    Err(_) => return Error::Child("it made no progress for 15 minutes".to_owned()),
                }
            }
        };
        let mut work =
            Work { shelf: self, helpers, child: &child, is_new_story: order.new_story, calls: 0 };
        let outcome = tokio::select! {
            biased;
            outcome = work.run(order, project) => outcome,
            error = watching => Err(error),
        };
        child.end().await;
        outcome
    }
}

impl Work<'_> {
    async fn run(&mut self, order: &VideoOrder, project: &Path) -> Result<Production, Error> {
        self.shelf.obstacle()?.map_or(Ok(()), Err)?;
        let commission = Commission {
            order: order.clone(),
            project: project.to_owned(),
            scratch: self.child.scratch.clone(),
            may_write: self.is_on(AppProvider::Model),
            may_speak: self.is_on(AppProvider::Voice),
        };
        let mut step = self.child.call(PRODUCE, &commission).await?;
        for number in 0..MOST_STEPS {
            let help = match step {
                Step::Done { production } => {
                    return self
                        .shelf
                        .keep(Production { calls: self.calls, ..production }, &self.child.scratch);
                }
                Step::Failed { error, hint } => return Err(Error::Failed { error, hint }),
                Step::Write { instructions, material } => {
                    self.write(Prompt { instructions, material, room: ROOM, picture: None }).await
                }
                Step::Speak { language, lines } => self.speak(language, &lines, number).await,
            };
            step = self
                .child
                .call(RESUME, &help.unwrap_or_else(|cause| Help::Refused { cause }))
                .await?;
        }
        Err(Error::Child("it asked for help without end".to_owned()))
    }

    /// Read each time, so that switching it off holds for a job under way.
    fn is_on(&self, provider: AppProvider) -> bool {
        self.shelf.state().is_ok_and(|state| state.providers.contains(&provider))
    }

    async fn write(&mut self, prompt: Prompt) -> Result<Help, String> {
        if !self.is_on(AppProvider::Model) || !self.helpers.may_call_model {
            return Err("The machine does not let the app call a model".to_owned());
        }
        let model = Model::of(self.shelf.home).map_err(|error| error.to_string())?;
        let name = hex::encode(Sha256::digest(
            [model.label(), prompt.instructions.clone(), prompt.material.clone()].join("\0"),
        ));
        let folder = self.shelf.storage().join("scripts");
        let file = folder.join(name).with_extension("json");
        if let Ok(Some(KeptScript { answer })) = files::read_json(&file)
            && !self.is_new_story
        {
            return Ok(Help::Written { model: model.label(), answer });
        }
        let answer = model
            .ask(&self.helpers.ledger, CallFamily::App, &prompt)
            .await
            .map_err(|error| error.to_string())?;
        self.calls += 1;
        let kept = KeptScript { answer };
        fs_err::create_dir_all(folder).and_then(|()| files::write_json(&file, &kept)).ok();
        Ok(Help::Written { model: model.label(), answer: kept.answer })
    }

    async fn speak(
        &mut self,
        language: WritingLanguage,
        lines: &[String],
        step: usize,
    ) -> Result<Help, String> {
        let voice = self
            .shelf
            .state()
            .ok()
            .and_then(|state| state.voice)
            .filter(|_| self.is_on(AppProvider::Voice));
        let voice = voice.ok_or("The voice is switched off")?;
        if !voice.speaks(language) {
            return Err(format!("{} does not speak `{language}`", voice.label()));
        }
        let mut files = Vec::<PathBuf>::new();
        for (number, line) in lines.iter().enumerate() {
            let following = u32::try_from(lines.len() - number - 1).unwrap_or(u32::MAX);
            let (charge, file) = (
                Charge { following, ..CallFamily::App.into() },
                self.child.scratch.join(format!("voice-{step}-{number}.wav")),
            );
            voice
                .speak(&self.helpers.ledger, charge, line, &file)
                .await
                .map_err(|error| error.to_string())?;
            self.calls += u32::from(voice.is_paid());
            files.push(file);
        }
        Ok(Help::Spoken { files })
    }
}
