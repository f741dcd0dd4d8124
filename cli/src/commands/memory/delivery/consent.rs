use hangar_api::consent::{
    ConsentAction, ConsentChange, ConsentList, FACTS_NOTICE, Grant, RECEIPTS_NOTICE, SourceConsent,
};
use hangar_api::programs::AgentProgram;
use hangar_client::Client;

use crate::commands::one_of;
use crate::commands::project::optional_slug;
use crate::context::Context;
use crate::failure::{Exit, Failure, Outcome};
use crate::terminal::{self, Tone, printable};

#[derive(clap::Args)]
struct Scope {
    /// In all projects that have no setting of their own
    #[arg(long, conflicts_with = "project")]
    all: bool,
    /// In this project, whatever holds for all
    #[arg(long)]
    project: Option<String>,
}

#[derive(clap::Args)]
pub struct AllowArgs {
    /// claude-code, codex, gemini or opencode
    #[arg(value_parser = super::agent)]
    agent: AgentProgram,
    /// `source` lets its history be opened; `capture` lets it be read, and allows the source too;
    /// `extract` (rules) and `twin` (taste) send your own turns to your model, and allow capture too
    #[arg(value_parser = one_of::<Grant>())]
    grant: Grant,
    #[command(flatten)]
    scope: Scope,
    /// For capture: 1 is receipts, 2 also typed facts [default: as it is, or 1]
    #[arg(long, value_name = "N", value_parser = clap::value_parser!(u8).range(1..=2))]
    notice: Option<u8>,
}

#[derive(clap::Args)]
pub struct RevokeArgs {
    /// claude-code, codex, gemini or opencode
    #[arg(value_parser = super::agent)]
    agent: AgentProgram,
    /// Revoking `source` ends every grant of that agent, in every project
    #[arg(value_parser = one_of::<Grant>(), default_value = "source")]
    grant: Grant,
    #[command(flatten)]
    scope: Scope,
    /// Remove the project's own setting, so that it follows the one for all
    #[arg(long, requires = "project")]
    inherit: bool,
}

async fn change(
    action: ConsentAction,
    (agent, grant): (AgentProgram, Grant),
    Scope { all, project }: Scope,
    client: &Client,
) -> Result<ConsentChange, Failure> {
    let refused = |error, hint| Err(Failure::new(Exit::Refused, error, hint));
    match (grant, all, &project) {
        (grant, false, None) if grant != Grant::Source => {
            return refused(
                "That grant is set for all projects or for one",
                "Add --all or --project PROJECT",
            );
        }
        (Grant::Source, _, Some(_)) => {
            return refused(
                "A source is not set by project",
                "Name the grant `capture` after the agent",
            );
        }
        _ => {}
    }
    let project = optional_slug(project, client).await?;
    Ok(ConsentChange { action, agent, grant, project, all, notice: None })
}

async fn current(agent: AgentProgram, client: &Client) -> Result<Option<SourceConsent>, Failure> {
    Ok(client.consent().await?.items.into_iter().find(|source| source.agent == agent))
}

pub async fn allow(args: AllowArgs, client: &Client, context: &Context) -> Outcome {
    let mut change =
        change(ConsentAction::Allow, (args.agent, args.grant), args.scope, client).await?;
    let as_it_is = current(change.agent, client).await?.map_or(0, |source| match &change.project {
        Some(slug) => source.capture_in(slug),
        None => source.capture,
    });
    let notice_now = Some(args.notice.unwrap_or(as_it_is.max(RECEIPTS_NOTICE)));
    let capture = ConsentChange { grant: Grant::Capture, notice: notice_now, ..change.clone() };
    let needs_capture = Grant::OF_TURNS.contains(&change.grant) && as_it_is == 0;
    if change.grant == Grant::Capture {
        change.notice = notice_now;
    } else if needs_capture {
        terminal::note(&notice(&capture));
    }
    agree(&change, context)?;
    if needs_capture {
        client.change_consent(&capture).await?;
    }
    apply(&change, client, context).await
}

pub async fn revoke(args: RevokeArgs, client: &Client, context: &Context) -> Outcome {
    let action = if args.inherit { ConsentAction::Inherit } else { ConsentAction::Revoke };
    let change = change(action, (args.agent, args.grant), args.scope, client).await?;
    // Following the setting for all may allow more than the project's own did.
    if let (true, Some(slug)) = (args.inherit, &change.project)
        && let Some(source) = current(change.agent, client).await?
    {
        if change.grant == Grant::Capture && source.capture > source.capture_in(slug) {
            agree(&ConsentChange { notice: Some(source.capture), ..change.clone() }, context)?;
        } else if source
            .turns
            .iter()
            .any(|it| it.grant == change.grant && it.all && !it.is_on(Some(slug)))
        {
            agree(&change, context)?;
        }
    }
    apply(&change, client, context).await
}

fn agree(change: &ConsentChange, context: &Context) -> Result<(), Failure> {
    terminal::note(&notice(change));
    context.require("Allow it?")
}

async fn apply(change: &ConsentChange, client: &Client, context: &Context) -> Outcome {
    context.report(&client.change_consent(change).await?, |ConsentList { items }| {
        items.iter().filter(|source| source.agent == change.agent).map(standing).collect()
    })
}

/// Its number is stored as what the owner agreed to, so a notice may be reworded but never widened.
fn notice(ConsentChange { agent, project, notice, grant, .. }: &ConsentChange) -> String {
    let (name, place) = (agent.name(), project.as_deref().unwrap_or("all projects"));
    let scope = project.as_ref().map_or("--all".to_owned(), |slug| format!("--project {slug}"));
    if *grant == Grant::Extract {
        return format!(
            "{}\n\
             Read    What you type to the agent from now on, by the worker on that machine.\n\
             Sent    To that machine's model: those turns, with keys masked and without code blocks;\
             \n        the paths that were edited, test results, and your rules for the project.\
             \n        To your server: each turn's time, length and hash, and what is proposed, with its quotes.\n\
             Never   The agent's replies, what its tools read or printed, or anything from before now.\n\
             Kept    Proposals and their quotes, until you purge them.\n\
             Cost    Unasked, at most 4 calls a day, and 2 in one project.\n\
             Revoke  `hangar memory revoke {agent} extract {scope}` voids the work under way. Approved memory stays.\n",
            Tone::Strong.paint(&format!("Rules from your own words: {name} in {place}"))
        );
    }
    if *grant == Grant::Twin {
        return format!(
            "{}\n\
             Read    What you type to the agent from now on, by the worker on that machine.\n\
             Sent    To that machine's model: those turns, with keys masked and without code blocks.\
             \n        To your server: each turn's time, length and hash, and what was noted, with its quotes.\
             \n        Later, to the model of any of your machines: those quotes, and your criteria.\n\
             Never   The agent's replies, what its tools read or printed, or anything from before now.\n\
             Kept    Observations and their quotes: for a year, or for as long as a criterion cites them.\n\
             Cost    Unasked, at most 6 calls a day, and 4 in one project.\n\
             Revoke  `hangar memory revoke {agent} twin {scope}` voids the work under way. What was learned stays.\n",
            Tone::Strong.paint(&format!("Your taste, from your own words: {name} in {place}"))
        );
    }
    let revoke =
        format!("Revoke  `hangar memory revoke {agent}` stops it at once. Approved memory stays.");
    let Some(notice) = *notice else {
        return format!(
            "{}\nRead    Nothing yet. It lets you allow `capture`, which has its own notice.\n\
             Sent    The number and size of its files, as before.\n{revoke}\n",
            Tone::Strong.paint(&format!("The history of {name}, on each machine with a worker"))
        );
    };
    let (title, facts) = match notice {
        FACTS_NOTICE => (
            "receipts and activity",
            "\n        The paths of the project's files that were read or edited.\
             \n        The kind of each command, such as build or test, but never the command.\
             \n        Test results as counts, tool failures, and the ids of commits.",
        ),
        _ => ("receipts only", ""),
    };
    format!(
        "{}\n\
         Read    The worker on each machine opens the agent's history there, read-only, from now on.\n\
         Sent    To your server: each session's id, the agent's version, and when it starts and ends.\
         \n        The ids and hashes of the Hangar memory that is found in it.{facts}\n\
         Never   Any text: prompts, replies, code or output.\n\
         Kept    Facts for 90 days. Receipts, and which agent made a commit, have no end date.\n\
         Cost    None. No model is called.\n{revoke}\n",
        Tone::Strong.paint(&format!("Notice {notice}, {title}: {name} in {place}"))
    )
}

pub fn standing(source: &SourceConsent) -> String {
    let level = |notice| match notice {
        0 => "nothing",
        RECEIPTS_NOTICE => "receipts",
        _ => "receipts and activity",
    };
    let name = source.agent.name();
    if source.allowed_at.is_none() {
        return format!("{name}: its history may not be read");
    }
    let own = source.projects.iter();
    let own =
        own.map(|own| format!("; {} in {}", level(own.capture), printable(&own.project.slug)));
    let rest = if source.projects.is_empty() { "all projects" } else { "other projects" };
    let turns = source.turns.iter().filter(|it| it.all || !it.on.is_empty()).map(|it| {
        let places = match (it.all, it.off.is_empty()) {
            (true, true) => "wherever it reads".to_owned(),
            (true, false) => format!("but for {}", it.off.join(", ")),
            (false, _) => format!("in {}", it.on.join(", ")),
        };
        format!("; `{}` is on {}", it.grant, printable(&places))
    });
    format!(
        "{name}: reads {} in {rest}{}",
        level(source.capture),
        String::from_iter(own.chain(turns))
    )
}
