//! How this machine reaches its catalog: by the database if it can, and else through the server.

use hangar_api::access::Secret;
use hangar_client::Client;
use hangar_local::server::Server;
use hangar_local::{DatabaseKind, Home, HomeLock, TokenFile};
use hangar_server::Shelf;

use crate::context::{self, Context};
use crate::failure::Failure;
use crate::terminal::notify;

pub enum Reach {
    Database(Direct),
    Server(Client),
}

/// A private database that was started for this is stopped again.
pub struct Direct {
    pub url: Secret,
    pub shelf: Shelf,
    /// Set if `hangar up` keeps this catalog, or will.
    pub home: Option<(Home, HomeLock)>,
    started_database: bool,
}

impl Reach {
    /// Without `may_create`, a home that has no catalog gets none.
    pub fn find(context: &Context, may_create: bool) -> Result<Self, Failure> {
        let home = context.home().ok();
        let config = home.as_ref().map(Home::config).transpose()?.flatten();
        if context.server.is_some() || config.as_ref().is_some_and(|it| it.joined.is_some()) {
            return context.client(TokenFile::Operator).map(Self::Server);
        }
        let (mut shelf, named) =
            (context.shelf()?, context::variable("DATABASE_URL").map(Secret::from));
        let kind = config.filter(|config| config.has_catalog).map(|config| config.database);
        let home = match (home, &named, kind) {
            (_, Some(url), None) => {
                return Ok(Self::Database(Direct {
                    url: url.clone(),
                    shelf,
                    home: None,
                    started_database: false,
                }));
            }
            (Some(home), ..)
                if kind.is_some() || may_create || home.cluster().major()?.is_some() =>
            {
                home
            }
            _ => return Err(context::no_server()),
        };
        let lock = home.lock(&notify)?;
        let running = Server::find(&home)?;
        if let Some(server) = &running {
            shelf.state = server.named_state().or_else(|| home.state());
        }
        // In a project's shell, `DATABASE_URL` may be that project's.
        let (url, started_database) = match (running.and_then(|server| server.database_url()), kind)
        {
            (Some(url), _) => (url, false),
            (None, Some(DatabaseKind::External)) => (
                named.ok_or(hangar_local::Error::DatabaseUrlMissing {
                    config: home.config_path(),
                })?,
                false,
            ),
            (None, _) => {
                let started = home.cluster().start(&notify)?;
                (started.url, !started.was_running)
            }
        };
        Ok(Self::Database(Direct { url, shelf, home: Some((home, lock)), started_database }))
    }
}

impl Drop for Direct {
    fn drop(&mut self) {
        if let Some((home, _)) = self.home.as_ref().filter(|_| self.started_database)
            && let Err(error) = home.cluster().stop()
        {
            notify(&error.to_string());
        }
    }
}
