//! This machine's model. Nothing here calls it, or tells the server its key.

use std::io::{self, IsTerminal, Read};

use clap::Subcommand;
use clap::builder::{NonEmptyStringValueParser, PossibleValuesParser};
use dialoguer::Password;
use hangar_api::access::Secret;
use hangar_api::jobs::JobClass;
use hangar_local::{Home, ModelChoice};
use hangar_models::{Error, KeySource, Model, PROVIDERS, Provider};
use serde::Serialize;

use crate::context::Context;
use crate::failure::{Exit, Failure, Outcome};
use crate::terminal::{self, Tone, printable};

const LONGEST_KEY: u64 = 8 << 10;

#[derive(clap::Args)]
pub struct Args {
    #[command(subcommand)]
    action: Option<Action>,
}

#[derive(Subcommand)]
enum Action {
    /// Connect a model, and allow `model` jobs here. Its key is read from stdin
    Connect(Connection),
    /// Forget the model and its key
    Disconnect,
}

#[derive(clap::Args)]
struct Connection {
    /// `compatible` is any server that speaks OpenAI's Chat Completions
    #[arg(value_parser = PossibleValuesParser::new(PROVIDERS.iter().map(|it| it.id)))]
    provider: String,
    /// In place of the provider's usual address
    #[arg(long, value_name = "URL")]
    base_url: Option<String>,
    /// By the provider's name for it
    #[arg(long, value_parser = NonEmptyStringValueParser::new())]
    model: Option<String>,
    /// Allow plain HTTP to an address that is not this machine's
    #[arg(long)]
    allow_http: bool,
}

#[derive(Serialize)]
struct Standing {
    connected: Option<ModelChoice>,
    /// Its last characters at most.
    key: Option<String>,
    key_source: Option<KeySource>,
    /// Whether this machine allows `model` jobs.
    allowed: bool,
    problem: Option<String>,
    providers: Vec<&'static str>,
}

pub fn run(args: Args, context: &Context) -> Outcome {
    let home = context.home()?;
    match args.action {
        Some(Action::Connect(connection)) => connect(connection, &home)?,
        Some(Action::Disconnect) => {
            home.remove_model_key()?;
            home.change_config(&terminal::note, |config| {
                config.model = None;
                config.choose(JobClass::Model, false);
            })?;
        }
        None => {}
    }
    let (policy, model) = (home.policy()?, Model::of(&home));
    let (key, key_source) = model.as_ref().ok().and_then(Model::masked_key).unzip();
    let problem = model.err().filter(|_| policy.model.is_some());
    let standing = Standing {
        allowed: policy.classes.contains(&JobClass::Model),
        connected: policy.model,
        key,
        key_source,
        problem: problem.map(|error| format!("{error}. {}", error.hint())),
        providers: PROVIDERS.iter().map(|it| it.id).collect(),
    };
    context.report(&standing, text)
}

fn connect(wanted: Connection, home: &Home) -> Result<(), Failure> {
    let refused = |error: Error| Failure::new(Exit::Refused, &error, error.hint());
    let provider = Provider::named(&wanted.provider)
        .ok_or_else(|| refused(Error::UnknownProvider(wanted.provider.clone())))?;
    let given = |typed: Option<String>, usual: Option<&str>, what: &str, flag: &str| {
        typed.or(usual.map(str::to_owned)).ok_or_else(|| {
            Failure::new(
                Exit::Refused,
                format!("`{}` has no usual {what}", provider.id),
                format!("Name one with {flag}"),
            )
        })
    };
    let choice = ModelChoice {
        base_url: given(wanted.base_url, provider.base_url, "address", "--base-url")?,
        model: given(wanted.model, provider.model, "model", "--model")?,
        provider: wanted.provider,
        allow_http: wanted.allow_http,
    };
    // Before anyone is asked for a key.
    Model::new(&choice, Some("-".to_owned().into())).map_err(refused)?;
    // Changing only the model's name takes no key again.
    let key = read_key(provider)?.or(home.model_key(&choice)?);
    Model::new(&choice, key.clone()).map_err(refused)?;
    match key {
        Some(key) if key.expose().contains(char::is_whitespace) => {
            return Err(refused(Error::BadKey));
        }
        Some(key) => home.save_model_key(&choice, key)?,
        None => home.remove_model_key()?,
    }
    home.change_config(&terminal::note, |config| {
        config.model = Some(choice);
        config.choose(JobClass::Model, true);
    })?;
    Ok(())
}

fn read_key(provider: &Provider) -> Result<Option<Secret>, Failure> {
    let failed = |error: &dyn ToString| {
        Failure::new(
            Exit::Refused,
            format!("The key could not be read: {}", error.to_string()),
            "Give it on stdin",
        )
    };
    let mut key = String::new();
    if !io::stdin().is_terminal() {
        io::stdin().take(LONGEST_KEY).read_to_string(&mut key).map_err(|error| failed(&error))?;
    } else if terminal::prompt::is_possible() {
        let question = format!("The key for {} (not shown; Enter for no new one)", provider.id);
        key = Password::new()
            .with_prompt(question)
            .allow_empty_password(true)
            .interact()
            .map_err(|error| failed(&error))?;
    }
    let key = key.trim_start_matches('\u{feff}').trim();
    Ok((!key.is_empty()).then(|| key.to_owned().into()))
}

fn text(standing: &Standing) -> String {
    let Some(ModelChoice { provider, base_url, model, .. }) = &standing.connected else {
        return format!(
            "No model is connected on this machine.\n`hangar ai connect PROVIDER` connects one of {}.",
            standing.providers.join(", ")
        );
    };
    let key = standing.key.as_ref().zip(standing.key_source).map(|(key, source)| match source {
        KeySource::File => format!("{key}, from a private file in Hangar's home"),
        KeySource::Environment => {
            let variable = Provider::named(provider).map_or("", |it| it.key_variable);
            format!("{key}, from {variable}. A worker that lacks the variable uses the key given on stdin")
        }
    });
    let blocked = format!(
        "This machine does not allow `model` jobs. Run `{}`",
        JobClass::Model.allow_command()
    );
    terminal::fields(
        Tone::Strong.paint(&printable(&format!("{model} ({provider})"))),
        [
            ("Address", Some(base_url.clone())),
            ("Key", key),
            ("Problem", standing.problem.clone().or((!standing.allowed).then_some(blocked))),
            (
                "Caps",
                Some("`hangar spend` shows them. No call is made until you ask for one".into()),
            ),
        ],
    )
}
