//! The connection pool, and what happens when a database is opened.

mod address;
pub(crate) mod migrate;
pub(crate) mod plans;
pub(crate) mod sql;
mod tls;

use std::error::Error as _;
use std::time::Duration;

use deadpool_postgres::{HookError, Manager, Object, Pool, PoolError, Runtime};

use self::address::Address;
use crate::backups::Shelf;

const POOL_SIZE: usize = 10;
const CONNECT_TIMEOUT: Duration = Duration::from_secs(10);

/// A migrated Hangar database. Clones share one pool.
#[derive(Clone)]
pub struct Database {
    pool: Pool,
    place: String,
}

#[derive(Debug, thiserror::Error)]
pub enum DatabaseError {
    #[error("The database's address is not valid: {0}")]
    BadAddress(String),
    #[error("The certificates in `{file}` could not be read: {cause}")]
    BadCertificates { file: String, cause: String },
    #[error("The database at {place} could not be reached: {cause}")]
    Unreachable { place: String, cause: String },
    #[error("The database has schema {found}, and this release of Hangar knows only up to {known}")]
    NewerSchema { found: i32, known: i32 },
    #[error("The database has schema {found}, from a server older than this program")]
    OlderSchema { found: i32 },
    #[error("The database at {place} holds another program's tables, such as `{table}`")]
    NotOurs { place: String, table: String },
    #[error(
        "The database at {place} is encoded in {encoding}, which cannot hold every project's name"
    )]
    NotUnicode { place: String, encoding: String },
    #[error("The database at {place} holds no Hangar catalog")]
    NoCatalog { place: String },
    #[error("The database could not be prepared: {0}")]
    Migration(String),
    #[error("The database was not upgraded, because its backup failed. {0}")]
    Backup(String),
}

impl DatabaseError {
    pub fn hint(&self) -> String {
        match self {
            Self::BadAddress(_) => "Write DATABASE_URL as postgres://USER:PASSWORD@HOST:5432/DATABASE",
            Self::BadCertificates { .. } => "Point `sslrootcert` at a PEM file with your database's authority",
            Self::Unreachable { cause, .. } if cause.contains("TLS") => "Check `sslmode` and `sslrootcert` against the server's certificate",
            Self::Unreachable { cause, .. } if cause.contains("could not write") => "Check that PostgreSQL's disk has room",
            Self::Unreachable { .. } => "Check that PostgreSQL is running, and the address, user and password given for it",
            Self::NewerSchema { .. } => "Update Hangar. Nothing in the database was changed",
            Self::OlderSchema { .. } => "Start this release's server, with `hangar up` or `hangar serve`, which upgrades it",
            Self::NotOurs { .. } => "Point DATABASE_URL at an empty database, or unset it if it is meant for another program",
            Self::NotUnicode { .. } => "Create a database with ENCODING 'UTF8' and point DATABASE_URL at it",
            Self::NoCatalog { .. } => "Start the server first, with `hangar up` or `hangar serve`",
            Self::Migration(_) => "Check that the database's user may create tables and that its disk has room",
            Self::Backup(_) => "Make room in HANGAR_STATE, or set HANGAR_BACKUPS_KEPT=0 to go on without one",
        }
        .to_owned()
    }
}

impl Database {
    /// Connects to a `postgres://` URL or a `key=value` string, and brings the schema up to date.
    /// One that is behind is backed up to `shelf` first.
    pub async fn open(address: &str, shelf: &Shelf) -> Result<Self, DatabaseError> {
        let database = Self::at(address)?;
        migrate::run(&database, shelf).await?;
        Ok(database)
    }

    /// Connects to a database that already holds a catalog, and changes nothing in it.
    pub async fn open_existing(address: &str) -> Result<Self, DatabaseError> {
        let database = Self::at(address)?;
        migrate::check(&database).await?;
        Ok(database)
    }

    /// The same, whichever release's schema it has.
    pub async fn open_to_back_up(address: &str) -> Result<Self, DatabaseError> {
        let database = Self::at(address)?;
        match migrate::check(&database).await {
            Ok(()) | Err(DatabaseError::OlderSchema { .. }) => Ok(database),
            Err(error) => Err(error),
        }
    }

    fn at(address: &str) -> Result<Self, DatabaseError> {
        let Address { mut config, verification } = Address::parse(address)?;
        let place = address::describe(&config);
        config.application_name("hangar");
        let pool = Pool::builder(Manager::new(config, tls::connector(&verification)?))
            .max_size(POOL_SIZE)
            .post_create(plans::on_connecting())
            .post_recycle(plans::on_reuse())
            .runtime(Runtime::Tokio1)
            .create_timeout(Some(CONNECT_TIMEOUT))
            .wait_timeout(Some(CONNECT_TIMEOUT))
            .build()
            .map_err(|error| DatabaseError::BadAddress(error.to_string()))?;
        Ok(Self { pool, place })
    }

    /// As [`Self::place`], without connecting.
    pub fn place_of(address: &str) -> Result<String, DatabaseError> {
        Ok(address::describe(&Address::parse(address)?.config))
    }

    /// The host and the database's name, without credentials.
    pub fn place(&self) -> &str {
        &self.place
    }

    pub(crate) fn pool_status(&self) -> deadpool_postgres::Status {
        self.pool.status()
    }

    pub(crate) async fn connection(&self) -> Result<Object, DatabaseError> {
        self.pool.get().await.map_err(|error| DatabaseError::Unreachable {
            place: self.place.clone(),
            cause: match error {
                PoolError::Backend(error)
                | PoolError::PostCreateHook(HookError::Backend(error)) => cause_of(&error),
                PoolError::Timeout(_) => {
                    format!("no connection within {} seconds", CONNECT_TIMEOUT.as_secs())
                }
                other => other.to_string(),
            },
        })
    }
}

/// The driver's own text is as short as "db error"; the reason is one level down.
pub(crate) fn cause_of(error: &tokio_postgres::Error) -> String {
    match (error.as_db_error(), error.source()) {
        (Some(reported), _) => reported.message().to_owned(),
        (None, Some(source)) => format!("{error}: {source}"),
        (None, None) => error.to_string(),
    }
}
