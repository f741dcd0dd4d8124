//! One-time codes that join a machine to the catalog, and the tokens that they are traded for.

use std::collections::{BTreeMap, BTreeSet};

use axum::Json;
use axum::extract::State;
use axum::http::StatusCode;
use deadpool_postgres::Transaction;
use hangar_api::access::{LoggedIn, Login, MachineCode, NewMachineCode, NewToken, Role, Secret};
use hangar_api::refusal::RefusalCode;
use jiff::Timestamp;

use super::address::{LinkBase, is_loopback};
use super::attempts::Attempt;
use super::tokens::{self, IN_FORCE};
use super::visitor::Visitor;
use super::{Operator, SIGNIN_LINK_LIFETIME, agent_keys, secret};
use crate::database::sql::{Columns, Lock, Sql};
use crate::http::error::{ApiError, ApiResult};
use crate::http::input::{Body, checked_name};
use crate::{Database, Server, machines};

/// Leaves room for a number after the name, and for the rest of a token's label.
const MAX_NAME_CHARS: usize = 70;
const MOST_AGENTS: usize = 10;

impl Database {
    /// A code that joins one machine, once.
    pub async fn machine_code(
        &self,
        wanted: &NewMachineCode,
        base: LinkBase<'_>,
    ) -> Result<MachineCode, ApiError> {
        let db = self.connection().await?;
        let machine_id = match &wanted.machine {
            Some(name) => Some(machines::find(&db, name).await?),
            None => None,
        };
        let (code, expires_at) = (secret::new_code()?, Timestamp::now() + SIGNIN_LINK_LIFETIME);
        db.run("DELETE FROM machine_codes WHERE expires_at < now()", &[]).await?;
        db.run(
            "INSERT INTO machine_codes VALUES ($1, $2, $3, $4)",
            &[&secret::code_hash(&code), &machine_id, &expires_at, &wanted.personal],
        )
        .await?;
        let url = base.resolve(&db).await?;
        // A shell would take an IPv6 address's brackets for a pattern.
        let quote = if url.contains('[') { "\"" } else { "" };
        let command = format!("hangar setup {quote}{url}{quote} --code {}", code.expose()).into();
        Ok(MachineCode { command, local_only: is_loopback(&url), url, code, expires_at })
    }
}

/// Make a one-time code that joins a machine
#[utoipa::path(post, path = "/api/machine-codes", tag = "access", security(("token" = ["operator"])),
    request_body = NewMachineCode, responses((status = CREATED, body = MachineCode)))]
pub async fn create_machine_code(
    _: Operator,
    State(server): State<Server>,
    visitor: Visitor,
    Body(wanted): Body<NewMachineCode>,
) -> ApiResult<(StatusCode, Json<MachineCode>)> {
    let own_url = visitor.own_url(true);
    let code = server.database.machine_code(&wanted, server.link_base(own_url.as_deref())).await?;
    Ok((StatusCode::CREATED, Json(code)))
}

/// Trade a code for a machine's tokens
///
/// An operator's sign-in code also gives an operator's token. A refusal leaves the code unspent.
#[utoipa::path(post, path = "/api/login", tag = "access", request_body = Login, responses((status = OK, body = LoggedIn)))]
pub async fn log_in(
    State(server): State<Server>,
    visitor: Visitor,
    Body(login): Body<Login>,
) -> ApiResult<Json<LoggedIn>> {
    let mut db = server.database.connection().await?;
    let attempt = Attempt::begin(&db, visitor.client).await?;
    let transaction = db.transaction().await?;
    // Two machines that arrive together must not both find one name free.
    transaction.lock(Lock::NewMachine).await?;
    let grant = spend(&transaction, &login.code).await?;

    let machine = match (grant.machine, replace_previous(&transaction, &login).await?) {
        (Some(replaced), _) => {
            let machine_id = machines::find(&transaction, &replaced).await?;
            machines::revoke_tokens(&transaction, machine_id).await?;
            replaced
        }
        (None, Some(held)) if !login.exact_name || held == login.machine.trim() => held,
        (None, _) => free_name(&transaction, &login).await?,
    };
    let machine_token = issue(&transaction, Role::Machine, &machine).await?;
    let mark = "UPDATE machines SET is_personal = true WHERE name = $1 AND $2";
    transaction.run(mark, &[&machine, &grant.is_personal]).await?;
    let operator_token = if grant.is_operator {
        Some(issue(&transaction, Role::Operator, &machine).await?)
    } else {
        None
    };
    if login.agents.len() > MOST_AGENTS {
        return Err(ApiError::invalid("agents", format!("it takes at most {MOST_AGENTS}")));
    }
    let mut agent_keys = BTreeMap::new();
    for name in BTreeSet::from_iter(login.agents) {
        let key = agent_keys::issue(&transaction, &name, &machine).await?;
        agent_keys.insert(name, key);
    }
    attempt.forgive(&transaction).await?;
    transaction.commit().await?;
    Ok(Json(LoggedIn { machine, machine_token, operator_token, agent_keys }))
}

/// What a code gives.
struct Grant {
    is_operator: bool,
    is_personal: bool,
    /// The known machine that it was made for.
    machine: Option<String>,
}

async fn spend(transaction: &Transaction<'_>, code: &Secret) -> ApiResult<Grant> {
    let statement = "
        WITH for_machine AS (DELETE FROM machine_codes WHERE code_hash = $1 AND expires_at > now() RETURNING machine_id, is_personal),
             for_browser AS (DELETE FROM signin_codes WHERE code_hash = $1 AND expires_at > now() RETURNING role)
        SELECT 'machine' AS role, name, for_machine.is_personal FROM for_machine LEFT JOIN machines ON id = machine_id
        UNION ALL SELECT role, NULL, NULL FROM for_browser";
    let refused = |error: &str| {
        ApiError::new(
            RefusalCode::InvalidCode,
            error,
            "Get a new one under Machines in the web app, or with `hangar machines add`",
        )
    };
    let row = transaction.row(statement, &[&secret::code_hash(code)]).await?;
    let row = row.ok_or_else(|| refused("The code is unknown, used or expired"))?;
    match row.word("role")? {
        Role::Machine => Ok(Grant {
            is_operator: false,
            is_personal: row.try_get("is_personal")?,
            machine: row.try_get("name")?,
        }),
        Role::Operator => Ok(Grant { is_operator: true, is_personal: false, machine: None }),
        Role::Viewer | Role::Agent => {
            Err(refused("That code signs a viewer in, and cannot add a machine"))
        }
    }
}

/// Revokes the token that the caller already held, and returns its machine's name.
///
/// One that was revoked before, as by retiring, still leads to its name unless another has taken it.
async fn replace_previous(
    transaction: &Transaction<'_>,
    login: &Login,
) -> ApiResult<Option<String>> {
    let Some(token) = &login.previous_token else { return Ok(None) };
    let statement = format!(
        "
        UPDATE tokens SET revoked_at = coalesce(revoked_at, now()) FROM machines
        WHERE secret_hash = $1 AND machines.id = machine_id
          AND ({IN_FORCE} OR NOT EXISTS (SELECT FROM tokens WHERE machine_id = machines.id AND {IN_FORCE}))
        RETURNING name"
    );
    let row = transaction.row(&statement, &[&secret::token_hash(token.expose().trim())]).await?;
    Ok(row.map(|row| row.try_get(0)).transpose()?)
}

/// A name that no token in force speaks for. A machine without one is taken to be coming back.
async fn free_name(transaction: &Transaction<'_>, login: &Login) -> ApiResult<String> {
    let wanted = checked_name("machine", &login.machine)?;
    if wanted.chars().count() > MAX_NAME_CHARS {
        return Err(ApiError::invalid(
            "machine",
            format!("it takes {MAX_NAME_CHARS} characters at most"),
        ));
    }
    let is_taken = format!(
        "SELECT EXISTS (SELECT FROM tokens JOIN machines ON machines.id = machine_id WHERE name = $1 AND {IN_FORCE})"
    );
    let (mut name, mut number) = (wanted.to_owned(), 1);
    while transaction.value(&is_taken, &[&name]).await? {
        if login.exact_name {
            let hint = format!(
                "Choose another with --name or, if this is that machine, get a code for it with `hangar machines add --replace {name}`"
            );
            return Err(ApiError::new(
                RefusalCode::NameTaken,
                format!("Another machine is called `{name}`"),
                hint,
            ));
        }
        number += 1;
        name = format!("{wanted}-{number}");
    }
    Ok(name)
}

async fn issue(transaction: &Transaction<'_>, role: Role, machine: &str) -> ApiResult<Secret> {
    let start: String = machine.chars().take(MAX_NAME_CHARS).collect();
    let label = format!("{role}@{start}-{}", secret::random_text::<6>()?.to_lowercase());
    let token = secret::new_token()?;
    let speaks_for = (role == Role::Machine).then(|| machine.to_owned());
    let wanted = NewToken { role, label, machine: speaks_for };
    let issued = tokens::insert(transaction, &wanted, &token).await?;
    if role != Role::Machine {
        let note =
            "UPDATE tokens SET keeper_id = (SELECT id FROM machines WHERE name = $2) WHERE id = $1";
        transaction.run(note, &[&issued.id, &machine]).await?;
    }
    Ok(token)
}
