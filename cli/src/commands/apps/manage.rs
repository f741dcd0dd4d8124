use std::path::PathBuf;

use clap::Subcommand;
use hangar_api::apps::{App, AppAction, AppProvider};
use hangar_api::jobs::{JobResult, NewJob, Task};
use hangar_apps::{Shelf, Source};
use hangar_local::{Home, TokenFile};
use hangar_models::Voice;
use serde_json::json;

use super::view;
use crate::commands::fleet::follow;
use crate::commands::models::ai::read_key;
use crate::commands::one_of;
use crate::context::Context;
use crate::failure::{Exit, Failure, Outcome};
use crate::terminal::progress::Progress;
use crate::terminal::{self, printable};
use crate::views::words::bytes;

#[derive(clap::Args)]
pub struct Args {
    #[command(subcommand)]
    action: Option<Action>,
    /// Another machine's apps, through the server [default: this one's, which needs no server]
    #[arg(long, global = true, value_name = "NAME")]
    machine: Option<String>,
}

#[derive(Subcommand)]
enum Action {
    /// List the apps, with what each still needs (the default)
    List,
    /// Install the version that came with Hangar, with no network, or another from its archive
    #[command(visible_alias = "update")]
    Install {
        app: String,
        /// A .tar.gz that `hangar apps pack` made
        #[arg(long, value_name = "FILE", requires = "sha256", conflicts_with = "machine")]
        archive: Option<PathBuf>,
        /// The archive's checksum
        #[arg(long, value_name = "HEX", requires = "archive")]
        sha256: Option<String>,
    },
    /// Go back to the version before
    Rollback { app: String },
    /// Take no new work
    Disable { app: String },
    /// Take work again
    Enable { app: String },
    /// Remove its versions and settings; what it made stays
    Uninstall { app: String },
    /// Delete all that it made
    Clean { app: String },
    /// Look for its requirements again
    Probe { app: String },
    /// Let it use the machine's model, or the voice that was chosen
    Allow(Switching),
    /// Stop that
    Deny(Switching),
    /// Choose the voice that reads its scripts, and allow that. A speech server's key is read from stdin
    Voice(VoiceArgs),
    /// Write the version that came with Hangar as an archive, and print its checksum
    Pack {
        app: String,
        #[arg(long, value_name = "FILE", conflicts_with = "machine")]
        out: PathBuf,
    },
}

#[derive(clap::Args)]
struct Switching {
    app: String,
    #[arg(value_parser = one_of::<AppProvider>())]
    provider: AppProvider,
}

#[derive(clap::Args)]
#[command(group(clap::ArgGroup::new("kind").required(true).conflicts_with("machine")))]
struct VoiceArgs {
    app: String,
    /// A Piper voice's .onnx file; `piper` must be installed
    #[arg(long, value_name = "FILE", group = "kind")]
    piper: Option<PathBuf>,
    /// A server of OpenAI's speech API, such as https://api.openai.com/v1
    #[arg(long, value_name = "URL", group = "kind")]
    base_url: Option<String>,
    /// That server's model
    #[arg(long, default_value = "tts-1")]
    model: String,
    /// That server's voice
    #[arg(long, default_value = "alloy")]
    voice: String,
}

pub async fn run(Args { action, machine }: Args, context: &Context) -> Outcome {
    let home = context.home()?;
    let place = Place { home: &home, machine, context };
    let (id, action) = match action.unwrap_or(Action::List) {
        Action::List => {
            return context.report(&place.apps().await?, |apps| {
                Vec::from_iter(apps.iter().map(view::app)).join("\n\n")
            });
        }
        Action::Install { app, archive: Some(file), sha256 } => {
            let progress = Progress::start("Installing");
            let installed = Shelf::of(&home, &app)?
                .install(Source::Archive { file, sha256: sha256.unwrap_or_default() })
                .await?;
            drop(progress);
            return context.report(&installed, view::app);
        }
        Action::Pack { app, out } => {
            let progress = Progress::start("Packing");
            let sum = Shelf::of(&home, &app)?.pack(&out)?;
            drop(progress);
            return context.report(&json!({ "file": out, "sha256": sum }), |_| {
                format!("{sum}  {}", out.display())
            });
        }
        Action::Voice(VoiceArgs { app, piper, base_url, model, voice }) => {
            let voice = match piper {
                Some(file) => Voice::piper(&file),
                None => Voice::endpoint(
                    base_url.unwrap_or_default(),
                    model,
                    voice,
                    read_key("the speech server")?,
                ),
            };
            let voice = voice.map_err(|error| Failure::new(Exit::Refused, &error, error.hint()))?;
            place
                .confirm(&app, &AppAction::Switch { provider: AppProvider::Voice, on: true })
                .await?;
            return context.report(&Shelf::of(&home, &app)?.choose_voice(voice).await?, view::app);
        }
        Action::Install { app, .. } => (app, AppAction::Install),
        Action::Rollback { app } => (app, AppAction::Rollback),
        Action::Disable { app } => (app, AppAction::Disable),
        Action::Enable { app } => (app, AppAction::Enable),
        Action::Uninstall { app } => (app, AppAction::Uninstall),
        Action::Clean { app } => (app, AppAction::Clean),
        Action::Probe { app } => (app, AppAction::Probe),
        Action::Allow(Switching { app, provider }) => {
            (app, AppAction::Switch { provider, on: true })
        }
        Action::Deny(Switching { app, provider }) => {
            (app, AppAction::Switch { provider, on: false })
        }
    };
    place.confirm(&id, &action).await?;
    context.report(&place.act(id, action).await?, view::app)
}

/// This machine, or the one that was named.
struct Place<'a> {
    home: &'a Home,
    machine: Option<String>,
    context: &'a Context,
}

impl Place<'_> {
    async fn apps(&self) -> Result<Vec<App>, Failure> {
        let Some(name) = &self.machine else {
            return Ok(Shelf::all(self.home).map(|it| it.status()).collect::<Result<_, _>>()?);
        };
        let machines = self.context.client(TokenFile::Operator)?.apps().await?.items;
        let unknown = || {
            Failure::new(
                Exit::Refused,
                format!("No worker has run on `{}`", printable(name)),
                "`hangar machines` lists them",
            )
        };
        machines
            .into_iter()
            .find(|it| it.machine.eq_ignore_ascii_case(name))
            .map(|it| it.apps)
            .ok_or_else(unknown)
    }

    async fn confirm(&self, id: &str, action: &AppAction) -> Result<(), Failure> {
        let app = self
            .apps()
            .await?
            .into_iter()
            .find(|it| it.id == id)
            .ok_or_else(|| hangar_apps::Error::Unknown(id.to_owned()))?;
        match action {
            AppAction::Clean => self
                .context
                .require(&format!("Delete all that it made, {}?", bytes(app.data_bytes))),
            AppAction::Switch { provider, on: true } => {
                app.providers
                    .iter()
                    .filter(|it| it.id == *provider)
                    .for_each(|it| terminal::note(&printable(&it.sends.en)));
                self.context.require("Calls count under the cap on `app`. Allow it?")
            }
            _ => Ok(()),
        }
    }

    async fn act(&self, app: String, action: AppAction) -> Result<App, Failure> {
        if self.machine.is_none() {
            let _progress = Progress::start("Working");
            return Ok(Shelf::of(self.home, &app)?.act(&action).await?);
        }
        let wanted = NewJob {
            task: Task::App { app, action },
            machine: self.machine.clone(),
            checkout: None,
        };
        match follow::result(&self.context.client(TokenFile::Operator)?, &wanted).await? {
            JobResult::App { app } => Ok(app),
            _ => Err(follow::no_answer()),
        }
    }
}
