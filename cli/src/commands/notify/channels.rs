use clap::Subcommand;
use hangar_api::notifications::{Channel, ChannelForm, ChannelKind, DeliveryQuery, SavedChannel};
use hangar_client::Client;
use hangar_local::TokenFile;

use super::settings::Settings;
use super::view;
use crate::commands::one_of;
use crate::context::Context;
use crate::failure::{Exit, Failure, Outcome};
use crate::terminal::{self, Tone, printable};

#[derive(Subcommand)]
pub enum Action {
    /// Add a channel; its URL or password is asked for, or read from standard input
    Add {
        #[arg(value_parser = one_of::<ChannelKind>())]
        kind: ChannelKind,
        #[command(flatten)]
        settings: Settings,
    },
    /// List the channels
    List,
    /// Change a channel; what is not named stays as it is
    Change {
        /// Its name
        channel: String,
        /// Send again after --pause, starting with what is still true
        #[arg(long, conflicts_with = "pause")]
        resume: bool,
        /// Give a webhook a new signing secret; the old one stops at once
        #[arg(long)]
        renew_secret: bool,
        #[command(flatten)]
        settings: Settings,
    },
    /// Send a test message, and exit 1 if it is not accepted
    Test {
        /// Its name
        channel: String,
    },
    /// Remove a channel, and its deliveries
    Remove {
        /// Its name
        channel: String,
    },
    /// List the recent deliveries
    Log {
        /// Only those of the channel with this name
        channel: Option<String>,
        /// How many
        #[arg(long, default_value_t = 20)]
        limit: u32,
    },
}

pub async fn run(action: Action, context: &Context) -> Outcome {
    let client = context.client(TokenFile::Operator)?;
    match action {
        Action::Add { kind, settings } => {
            let saved = client.add_channel(&settings.for_new(kind)?).await?;
            context.report(&saved, |saved| report("Added", saved))
        }
        Action::List => context.report(&client.channels().await?, view::channels),
        Action::Change { channel, resume, renew_secret, settings } => {
            let channel = find(&client, &channel).await?;
            let mut form = ChannelForm { renew_secret, ..settings.for_change(&channel)? };
            form.paused = form.paused.or(resume.then_some(false));
            if form == ChannelForm::default() {
                let hint = "`hangar notify change --help` lists what can change";
                return Err(Failure::new(Exit::Refused, "No change was named", hint));
            }
            let saved = client.change_channel(channel.id, &form).await?;
            context.report(&saved, |saved| report("Changed", saved))
        }
        Action::Test { channel } => test(&client, &find(&client, &channel).await?, context).await,
        Action::Remove { channel } => {
            let channel = find(&client, &channel).await?;
            context
                .require(&format!("Remove the channel `{}` and its deliveries?", channel.name))?;
            client.remove_channel(channel.id).await?;
            context.report(&channel, |channel| format!("Removed `{}`.", printable(&channel.name)))
        }
        Action::Log { channel, limit } => {
            let mut query = DeliveryQuery { channel: None, limit: Some(limit) };
            if let Some(name) = channel {
                query.channel = Some(find(&client, &name).await?.id);
            }
            context.report(&client.deliveries(&query).await?, view::deliveries)
        }
    }
}

async fn find(client: &Client, name: &str) -> Result<Channel, Failure> {
    let wanted = name.trim().to_lowercase();
    let mut channels = client.channels().await?.items;
    channels.sort_by_key(|channel| channel.name != name);
    channels.into_iter().find(|channel| channel.name.to_lowercase() == wanted).ok_or_else(|| {
        Failure::new(
            Exit::Refused,
            format!("No channel is called `{name}`"),
            "See `hangar notify list`",
        )
    })
}

async fn test(client: &Client, channel: &Channel, context: &Context) -> Outcome {
    if !context.json {
        terminal::note(&Tone::Quiet.paint(&format!("Sending a test to `{}`…", channel.name)));
    }
    let delivery = client.test_channel(channel.id).await?;
    if context.json {
        terminal::print_json(&delivery)?;
    }
    match delivery.failure {
        Some(failure) => Err(Failure::new(Exit::Failed, failure.error, failure.hint)),
        None if context.json => Ok(Exit::Success),
        None => context.report(&delivery, |delivery| format!("{}.", view::state(delivery).1)),
    }
}

/// A signing secret is all that goes to stdout, so that it can be piped.
fn report(done: &str, saved: &SavedChannel) -> String {
    let name = &saved.channel.name;
    let quoted =
        if name.chars().all(char::is_alphanumeric) { name.clone() } else { format!("{name:?}") };
    let text = format!(
        "{done} {}\nTo try it: {}",
        view::channel(&saved.channel),
        Tone::Command.paint(&format!("hangar notify test {quoted}"))
    );
    let Some(secret) = &saved.signing_secret else { return text };
    terminal::note(&format!("{text}\nIts signing secret is shown only this once:"));
    secret.expose().to_owned()
}
