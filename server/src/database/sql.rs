//! Queries that name their parameters' types.
//!
//! They need no prepared statement, so each takes one round trip and works behind a pooler in
//! transaction mode. [`plans`] tells of the exception.

use std::fmt::Debug;
use std::pin::pin;
use std::str::FromStr;

use deadpool_postgres::{Object, StatementCache, Transaction};
use futures_util::TryStreamExt;
use jiff::Timestamp;
use jiff::civil::Date;
use serde::Serialize;
use strum::ParseError;
use tokio_postgres::types::{FromSqlOwned, Json, ToSql, Type};
use tokio_postgres::{Client, Error, Row, Statement};

use super::plans;
use crate::http::error::ApiResult;

/// A Rust type that always travels as one PostgreSQL type.
pub trait Typed {
    const TYPE: Type;
}

macro_rules! typed {
    ($($rust:ty => $postgres:ident,)*) => {$(
        impl Typed for $rust {
            const TYPE: Type = Type::$postgres;
        }
    )*};
}

typed! {
    bool => BOOL,
    i16 => INT2,
    i32 => INT4,
    i64 => INT8,
    str => TEXT,
    String => TEXT,
    Date => DATE,
    Timestamp => TIMESTAMPTZ,
    Vec<u8> => BYTEA,
    Vec<i32> => INT4_ARRAY,
    Vec<i64> => INT8_ARRAY,
    Vec<Timestamp> => TIMESTAMPTZ_ARRAY,
    Vec<&str> => TEXT_ARRAY,
    Vec<String> => TEXT_ARRAY,
}

impl<T: Typed + ?Sized> Typed for &T {
    const TYPE: Type = T::TYPE;
}

impl<T: Typed> Typed for Option<T> {
    const TYPE: Type = T::TYPE;
}

impl<T: Serialize + Debug> Typed for Json<T> {
    const TYPE: Type = Type::JSONB;
}

pub trait Param: Send + Sync {
    fn typed(&self) -> (&(dyn ToSql + Sync), Type);
}

impl<T: Typed + ToSql + Send + Sync> Param for T {
    fn typed(&self) -> (&(dyn ToSql + Sync), Type) {
        (self, T::TYPE)
    }
}

/// Locks that last until their transaction ends.
#[derive(Clone, Copy)]
pub enum Lock {
    Migration = 1,
    /// Held while a new checkout picks its project, and a new project its slug.
    NewCheckout = 2,
    /// Held while the owner or the families are worked out, each of which rewrites many listings.
    AcrossProjects = 3,
    /// Held while a machine that logs in is given its name.
    NewMachine = 4,
    /// Held while the users of each package are counted.
    PackageUses = 5,
    /// Held while a unit or a grant changes, so that caps hold, and shared while an offer or a fact
    /// is stored under them. It comes before `Audit`.
    Memory = 6,
    /// Held from reading the audit log's last row until the next is committed.
    Audit = 7,
    Ledger = 8,
    NewTask = 9,
    AgentKeys = 10,
    Backup = 11,
    /// Held while a call to a model is counted and reserved, or a cap changes. It comes before `Audit`.
    Spend = 12,
    /// Shared while a scan names packages, and held while the unused ones are deleted.
    Packages = 13,
}

/// A connection, or a transaction on one.
pub(crate) trait Sql: Sync {
    fn client(&self) -> &Client;
    fn statements(&self) -> &StatementCache;

    async fn prepared(
        &self,
        query: &str,
        params: &[&dyn Param],
    ) -> Result<Option<Statement>, Error> {
        let types = Vec::from_iter(params.iter().map(|param| param.typed().1));
        plans::statement(self.client(), self.statements(), query, &types).await
    }

    async fn rows(&self, query: &str, params: &[&dyn Param]) -> Result<Vec<Row>, Error> {
        match self.prepared(query, params).await? {
            Some(statement) => self.client().query(&statement, &values(params)).await,
            None => self.client().query_typed(query, &typed(params)).await,
        }
    }

    /// For many rows: each is dropped once it is read.
    async fn read_each<T, E: From<Error>>(
        &self,
        query: &str,
        params: &[&dyn Param],
        read: impl Fn(&Row) -> Result<T, E>,
    ) -> Result<Vec<T>, E> {
        let mut rows = pin!(self.client().query_typed_raw(query, typed(params)).await?);
        let mut all = Vec::new();
        while let Some(row) = rows.try_next().await? {
            all.push(read(&row)?);
        }
        Ok(all)
    }

    async fn row(&self, query: &str, params: &[&dyn Param]) -> Result<Option<Row>, Error> {
        match self.prepared(query, params).await? {
            Some(statement) => self.client().query_opt(&statement, &values(params)).await,
            None => self.client().query_typed_opt(query, &typed(params)).await,
        }
    }

    /// For a query that always gives exactly one row, such as a count.
    async fn one(&self, query: &str, params: &[&dyn Param]) -> Result<Row, Error> {
        match self.prepared(query, params).await? {
            Some(statement) => self.client().query_one(&statement, &values(params)).await,
            None => self.client().query_typed_one(query, &typed(params)).await,
        }
    }

    /// The first column of such a query.
    async fn value<T: FromSqlOwned>(&self, query: &str, params: &[&dyn Param]) -> Result<T, Error> {
        self.one(query, params).await?.try_get(0)
    }

    /// How many rows of `from` meet `conditions`.
    async fn count(&self, from: &str, conditions: &Conditions) -> Result<i64, Error> {
        self.value(
            &format!("SELECT count(*) FROM {from} WHERE {}", conditions.sql()),
            &conditions.params(),
        )
        .await
    }

    /// Returns how many rows were changed.
    async fn run(&self, query: &str, params: &[&dyn Param]) -> Result<u64, Error> {
        match self.prepared(query, params).await? {
            Some(statement) => self.client().execute(&statement, &values(params)).await,
            None => self.client().execute_typed(query, &typed(params)).await,
        }
    }

    /// Writes the row whose key is its first `key_length` columns, and returns its column `id`.
    async fn upsert(
        &self,
        table: &str,
        key_length: usize,
        columns: &[(&str, &dyn Param)],
        id: &str,
    ) -> Result<i64, Error> {
        let (names, values): (Vec<&str>, Vec<&dyn Param>) = columns.iter().copied().unzip();
        let placeholders: Vec<String> =
            (1..=names.len()).map(|number| format!("${number}")).collect();
        let statement = format!(
            "INSERT INTO {table} ({}) VALUES ({}) ON CONFLICT ({}) DO UPDATE SET ({}) = ROW({}) RETURNING {id}",
            names.join(", "),
            placeholders.join(", "),
            names[..key_length].join(", "),
            names[key_length..].join(", "),
            placeholders[key_length..].join(", "),
        );
        self.value(&statement, &values).await
    }

    async fn lock(&self, lock: Lock) -> Result<(), Error> {
        self.run("SELECT pg_advisory_xact_lock($1, $2)", &[&HANGAR, &(lock as i32)]).await.map(drop)
    }

    async fn try_lock(&self, lock: Lock) -> Result<bool, Error> {
        self.value("SELECT pg_try_advisory_xact_lock($1, $2)", &[&HANGAR, &(lock as i32)]).await
    }

    /// Keeps out only whoever wants it alone. Never prepared, so that it is sent when first polled.
    async fn share(&self, lock: Lock) -> Result<(), Error> {
        let share = "SELECT pg_advisory_xact_lock_shared($1, $2)";
        self.client().execute_typed(share, &typed(&[&HANGAR, &(lock as i32)])).await.map(drop)
    }
}

const HANGAR: i32 = i32::from_be_bytes(*b"hngr");

fn typed<'a>(params: &[&'a dyn Param]) -> Vec<(&'a (dyn ToSql + Sync), Type)> {
    params.iter().map(|param| param.typed()).collect()
}

fn values<'a>(params: &[&'a dyn Param]) -> Vec<&'a (dyn ToSql + Sync)> {
    params.iter().map(|param| param.typed().0).collect()
}

impl Sql for Object {
    fn client(&self) -> &Client {
        self
    }

    fn statements(&self) -> &StatementCache {
        &self.statement_cache
    }
}

impl Sql for Transaction<'_> {
    fn client(&self) -> &Client {
        tokio_postgres::Transaction::client(self)
    }

    fn statements(&self) -> &StatementCache {
        &self.statement_cache
    }
}

/// A `WHERE` clause put together at run time. Values only ever enter it as parameters.
#[derive(Default)]
pub struct Conditions {
    clauses: Vec<String>,
    params: Vec<Box<dyn Param>>,
}

impl Conditions {
    /// Adds a parameter, and returns its placeholder.
    pub fn bind(&mut self, value: impl Param + 'static) -> String {
        self.params.push(Box::new(value));
        format!("${}", self.params.len())
    }

    pub fn add(&mut self, clause: impl Into<String>) {
        self.clauses.push(clause.into());
    }

    /// Adds a clause whose `?` stands for `value`, if there is a value.
    pub fn add_if(&mut self, clause: &str, value: Option<impl Param + 'static>) {
        if let Some(value) = value {
            let placeholder = self.bind(value);
            self.add(clause.replace('?', &placeholder));
        }
    }

    pub fn is_empty(&self) -> bool {
        self.clauses.is_empty()
    }

    pub fn sql(&self) -> String {
        if self.is_empty() { "true".to_owned() } else { self.clauses.join(" AND ") }
    }

    /// The clauses so far, for a subquery. Their parameters stay.
    pub fn take_sql(&mut self) -> String {
        let sql = self.sql();
        self.clauses.clear();
        sql
    }

    pub fn params(&self) -> Vec<&dyn Param> {
        self.params.iter().map(Box::as_ref).collect()
    }
}

/// Columns as the types that the API uses.
pub trait Columns {
    /// A `bigint` that counts something.
    fn count(&self, column: &str) -> Result<u32, Error>;
    fn optional_count(&self, column: &str) -> Result<Option<u32>, Error>;
    fn json<T: serde::de::DeserializeOwned>(&self, column: &str) -> Result<T, Error>;
    fn optional_json<T: serde::de::DeserializeOwned>(
        &self,
        column: &str,
    ) -> Result<Option<T>, Error>;
    /// A `text` that names one variant of an enum.
    fn word<T: FromStr<Err = ParseError>>(&self, column: &str) -> ApiResult<T>;
    fn optional_word<T: FromStr<Err = ParseError>>(&self, column: &str) -> ApiResult<Option<T>>;
}

impl Columns for Row {
    fn count(&self, column: &str) -> Result<u32, Error> {
        Ok(self.optional_count(column)?.unwrap_or(0))
    }

    fn optional_count(&self, column: &str) -> Result<Option<u32>, Error> {
        Ok(self
            .try_get::<_, Option<i64>>(column)?
            .map(|count| u32::try_from(count).unwrap_or(u32::MAX)))
    }

    fn json<T: serde::de::DeserializeOwned>(&self, column: &str) -> Result<T, Error> {
        Ok(self.try_get::<_, Json<T>>(column)?.0)
    }

    fn optional_json<T: serde::de::DeserializeOwned>(
        &self,
        column: &str,
    ) -> Result<Option<T>, Error> {
        Ok(self.try_get::<_, Option<Json<T>>>(column)?.map(|json| json.0))
    }

    fn word<T: FromStr<Err = ParseError>>(&self, column: &str) -> ApiResult<T> {
        Ok(self.try_get::<_, &str>(column)?.parse()?)
    }

    fn optional_word<T: FromStr<Err = ParseError>>(&self, column: &str) -> ApiResult<Option<T>> {
        Ok(self.try_get::<_, Option<&str>>(column)?.map(str::parse).transpose()?)
    }
}
