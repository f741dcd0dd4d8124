use clap::Subcommand;
use hangar_api::access::{CreatedToken, NewToken, Role, TokenInfo, TokenList};
use hangar_client::Client;
use hangar_local::TokenFile;
use hangar_server::Database;

use super::one_of;
use crate::context::{self, Context};
use crate::failure::{Exit, Failure, Outcome};
use crate::terminal::table::{self, Column};
use crate::terminal::{self, Tone, printable};
use crate::views::words::ago;

#[derive(Subcommand)]
pub enum Action {
    /// Make a token and print it, this once
    Create {
        /// What the token may do
        #[arg(long, value_parser = one_of::<Role>())]
        role: Role,
        /// What it is for
        #[arg(long)]
        label: String,
        /// The machine that a machine token speaks for [default: the label]
        #[arg(long, value_name = "NAME")]
        machine: Option<String>,
    },
    /// List the tokens and signed-in browsers
    List,
    /// Revoke a token or sign a browser out, at once
    Revoke {
        /// As `hangar tokens list` shows it
        #[arg(long)]
        label: String,
    },
}

/// Where tokens are kept: behind the API or, for someone beside a bare server, in its database.
enum Keeper {
    Api(Client),
    Database(Database),
}

impl Keeper {
    async fn reach(context: &Context) -> Result<Self, Failure> {
        let has_server = context.server.is_some()
            || context.home().is_ok_and(|home| matches!(home.server_url(), Ok(Some(_))));
        match context::variable("DATABASE_URL").filter(|_| !has_server) {
            Some(url) => Ok(Self::Database(Database::open_existing(&url).await?)),
            None => context.client(TokenFile::Operator).map(Self::Api),
        }
    }

    async fn create(&self, wanted: &NewToken) -> Result<CreatedToken, Failure> {
        Ok(match self {
            Self::Api(client) => client.create_token(wanted).await?,
            Self::Database(database) => database.create_token(wanted).await?,
        })
    }

    async fn list(&self) -> Result<TokenList, Failure> {
        Ok(match self {
            Self::Api(client) => client.tokens().await?,
            Self::Database(database) => database.tokens().await?,
        })
    }

    async fn revoke(&self, id: i64) -> Result<(), Failure> {
        match self {
            Self::Api(client) => Ok(client.revoke_token(id).await?),
            Self::Database(database) => Ok(database.revoke_token(id).await?),
        }
    }
}

pub async fn run(action: Action, context: &Context) -> Outcome {
    let keeper = Keeper::reach(context).await?;
    match action {
        Action::Create { role, label, machine } => {
            let created = keeper.create(&NewToken { role, label, machine }).await?;
            context.report(&created, |created| {
                terminal::note(&format!(
                    "Made the {role} token `{}`. It is shown only this once:",
                    created.info.label
                ));
                created.token.expose().to_owned()
            })
        }
        Action::List => context.report(&keeper.list().await?, list),
        Action::Revoke { label } => context
            .report(&revoke(&keeper, label.trim()).await?, |token| {
                format!("Revoked `{}`.", printable(&token.label))
            }),
    }
}

async fn revoke(keeper: &Keeper, label: &str) -> Result<TokenInfo, Failure> {
    let token =
        keeper.list().await?.items.into_iter().find(|token| token.label == label).ok_or_else(
            || {
                Failure::new(
                    Exit::Refused,
                    format!("No token in force has the label `{label}`"),
                    "See `hangar tokens list`",
                )
            },
        )?;
    keeper.revoke(token.id).await?;
    Ok(token)
}

fn list(tokens: &TokenList) -> String {
    let row = |token: &TokenInfo| {
        let holder =
            if token.browser { "a browser" } else { token.machine.as_deref().unwrap_or_default() };
        [
            (Tone::Strong, token.label.clone()),
            (Tone::Plain, token.role.to_string()),
            (Tone::Plain, holder.to_owned()),
            (Tone::Plain, ago(token.created_at)),
            (Tone::Plain, token.last_used_at.map_or_else(|| "never".to_owned(), ago)),
        ]
    };
    table::render(
        ["Label", "Role", "For", "Made", "Last used"].map(Column::new),
        tokens.items.iter().map(row),
    )
}
