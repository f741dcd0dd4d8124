//! This machine's model. The server is never told its key.

use std::io::{self, IsTerminal, Read};

use clap::Subcommand;
use clap::builder::{NonEmptyStringValueParser, PossibleValuesParser};
use dialoguer::Password;
use hangar_api::access::Secret;
use hangar_api::jobs::JobClass;
use hangar_local::{Home, ModelChoice};
use hangar_models::{Error, KeySource, Model, PROVIDERS, ProgramState, Provider, find_program};
use serde::Serialize;

use super::evaluate;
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
    /// Score the model at finding lasting rules in made-up conversations, at one call each
    Evaluate(evaluate::Args),
}

#[derive(clap::Args)]
struct Connection {
    /// `compatible` is any server that speaks OpenAI's Chat Completions. The last four are agent
    /// programs, which use their own sign-in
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
    /// Set for an agent program.
    program: Option<ProgramState>,
    problem: Option<String>,
    providers: Vec<&'static str>,
}

pub async fn run(args: Args, context: &Context) -> Outcome {
    let home = context.home()?;
    match args.action {
        Some(Action::Connect(connection)) => connect(connection, &home).await?,
        Some(Action::Evaluate(args)) => return evaluate::run(args, context).await,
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
    let program = match policy.model.as_ref().and_then(|it| it.program.as_deref()) {
        Some(path) => Some(ProgramState::of(path).await),
        None => None,
    };
    let standing = Standing {
        program,
        allowed: policy.classes.contains(&JobClass::Model),
        connected: policy.model,
        key,
        key_source,
        problem: problem.map(|error| format!("{error}. {}", error.hint())),
        providers: PROVIDERS.iter().map(|it| it.id).collect(),
    };
    context.report(&standing, text)
}

async fn connect(wanted: Connection, home: &Home) -> Result<(), Failure> {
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
    let program = provider.agent().map(find_program).transpose().map_err(refused)?;
    if let Some(path) = &program {
        if wanted.base_url.is_some() {
            return Err(Failure::new(
                Exit::Refused,
                "An agent program has no address",
                "Leave out --base-url",
            ));
        }
        if ProgramState::of(path).await != ProgramState::Installed {
            let error = format!("`{}` does not start", path.display());
            return Err(Failure::new(Exit::Refused, error, "Run it with --version to see why"));
        }
    }
    let usual_address = provider.base_url.or(program.as_ref().map(|_| ""));
    let choice = ModelChoice {
        base_url: given(wanted.base_url, usual_address, "address", "--base-url")?,
        model: given(wanted.model, provider.model, "model", "--model")?,
        provider: wanted.provider,
        allow_http: wanted.allow_http,
        program,
    };
    // Before anyone is asked for a key.
    Model::new(home, &choice, Some("-".to_owned().into())).map_err(refused)?;
    // Changing only the model's name takes no key again.
    let key = match choice.program {
        Some(_) => None,
        None => read_key(provider.id)?.or(home.model_key(&choice)?),
    };
    Model::new(home, &choice, key.clone()).map_err(refused)?;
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

pub fn read_key(whose: &str) -> Result<Option<Secret>, Failure> {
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
        let question = format!("The key for {whose} (not shown; Enter for no new one)");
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
    let Some(ModelChoice { provider, base_url, model, program, .. }) = &standing.connected else {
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
    let program = program.as_ref().zip(standing.program).map(|(path, state)| {
        let state = match state {
            ProgramState::Installed => "run with its tools off",
            ProgramState::Broken => "which does not start",
            ProgramState::Absent => "which is gone",
        };
        format!("{}, {state}", path.display())
    });
    let blocked = format!(
        "This machine does not allow `model` jobs. Run `{}`",
        JobClass::Model.allow_command()
    );
    terminal::fields(
        Tone::Strong.paint(&printable(&format!("{model} ({provider})"))),
        [
            ("Address", Some(base_url.clone()).filter(|it| !it.is_empty())),
            ("Program", program),
            ("Key", key),
            ("Problem", standing.problem.clone().or((!standing.allowed).then_some(blocked))),
            (
                "Unasked",
                Some("It reads each journal session that an agent closes, to propose notes".into()),
            ),
            ("Caps", Some("`hangar spend` shows and sets them".into())),
        ],
    )
}
