use hangar_api::access::{NewSigninLink, Role, Secret, SigninLink};
use hangar_local::{Home, TokenFile};
use hangar_server::{Database, LinkBase, SIGNIN_LINK_LIFETIME};

use crate::context::{self, Context};
use crate::failure::{Exit, Failure, Outcome};
use crate::terminal::{Tone, notify};

#[derive(clap::Args)]
pub struct Args {
    /// Also revoke every older link, and sign out the browsers that used one
    #[arg(long)]
    rotate: bool,
    /// Let the browser read the catalog and change nothing
    #[arg(long)]
    viewer: bool,
}

/// Access to the database is authority enough, so that a lost token locks nobody out.
pub async fn run(args: Args, context: &Context) -> Outcome {
    let wanted = NewSigninLink {
        role: if args.viewer { Role::Viewer } else { Role::Operator },
        rotate: args.rotate,
        other_device: false,
    };
    let home = context.home().ok();
    let database_url = if context.server.is_none() { database_url(home.as_ref())? } else { None };
    let link = match database_url {
        Some(url) => {
            let (public_url, own_url) =
                (context::public_url()?, home.map(|home| home.server_url()).transpose()?.flatten());
            let base = LinkBase { public_url: public_url.as_deref(), own_url: own_url.as_deref() };
            Database::open_existing(url.expose()).await?.signin_link(&wanted, base).await?
        }
        None => context.client(TokenFile::Operator)?.signin_link(&wanted).await?,
    };
    if args.rotate {
        notify("Every browser is signed out, and every older link and machine code is revoked");
    }
    context.report(&link, text)
}

/// The database of the home's catalog. In a project's shell, `DATABASE_URL` may be that project's.
pub fn database_url(home: Option<&Home>) -> Result<Option<Secret>, Failure> {
    let config = home.map(Home::config).transpose()?.flatten();
    if config.is_some_and(|config| config.joined.is_some()) {
        return Ok(None);
    }
    let private = home.map(Home::database_url).transpose()?.flatten();
    if let Some(home) = home.filter(|_| private.is_some())
        && home.cluster().pid()?.is_none()
    {
        return Err(Failure::new(
            Exit::Unreachable,
            "Hangar is not running",
            "Start it with `hangar up`, which prints a link too",
        ));
    }
    Ok(private.or_else(|| context::variable("DATABASE_URL").map(Secret::from)))
}

pub fn text(link: &SigninLink) -> String {
    format!(
        "Open this link to sign in as {}. It works once, for {} minutes.\n\n  {}\n\nOr type the code {} on the sign-in page.",
        link.role,
        SIGNIN_LINK_LIFETIME.as_mins(),
        Tone::Command.paint(link.link.expose()),
        Tone::Strong.paint(link.code.expose()),
    )
}
