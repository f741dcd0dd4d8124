//! Recognising Hangar's entry in a program's settings, and bringing it up to date.

use std::path::Path;

use serde_json::Value as Json;

use super::change::{Action, Change};
use crate::value::Value;
use crate::{Connection, ENTRY, KEY_VARIABLE, Program, Route};

const HTTP_FIELDS: [&str; 7] = [
    "url",
    "httpUrl",
    "headers",
    "http_headers",
    "env_http_headers",
    "bearer_token_env_var",
    "oauth",
];
const BRIDGE_FIELDS: [&str; 6] = ["command", "args", "env", "environment", "env_vars", "cwd"];
/// Left in, each would switch the entry off or overrule a field that an install writes.
const OVERRULING: [&str; 5] = ["enabled", "disabled", "httpUrl", "bearer_token_env_var", "type"];
/// An install decides these, so one that it does not write is out of date.
const OWN_VARIABLES: [&str; 3] = ["HANGAR_HOME", "HANGAR_SERVER", "HANGAR_CA_CERT"];

/// What stands under Hangar's name.
#[derive(Debug, Clone, PartialEq)]
pub enum Entry {
    /// Its key is empty, or not a key at all, where the owner has it come from elsewhere.
    Own(Connection),
    /// Some other server's.
    Foreign,
}

pub fn read(program: Program, settings: &Json) -> Option<Entry> {
    let entry = &settings[program.servers_table()][ENTRY];
    let is_blank = entry.is_null() || entry.as_object().is_some_and(|fields| fields.is_empty());
    (!is_blank).then(|| bridge(entry).or_else(|| http(entry)).map_or(Entry::Foreign, Entry::Own))
}

fn bridge(entry: &Json) -> Option<Connection> {
    let command = entry["command"].as_str().or_else(|| entry["command"][0].as_str())?;
    let environment = entry.get("env").unwrap_or(&entry["environment"]);
    let key = environment[KEY_VARIABLE].as_str();
    let mut words = ["command", "args"].into_iter().filter_map(|it| entry[it].as_array()).flatten();
    let is_named = Path::new(command).file_stem().is_some_and(|it| it == ENTRY);
    let is_own = key.is_some() || (is_named && words.any(|word| word == "mcp"));
    let variables = (OWN_VARIABLES.iter())
        .filter_map(|name| Some(((*name).to_owned(), environment[name].as_str()?.to_owned())));
    is_own.then(|| Connection {
        route: Route::Bridge { command: command.into(), variables: variables.collect() },
        key: key.unwrap_or_default().to_owned().into(),
    })
}

fn http(entry: &Json) -> Option<Connection> {
    let url = entry["httpUrl"].as_str().or_else(|| entry["url"].as_str())?;
    let headers = entry.get("headers").unwrap_or(&entry["http_headers"]).as_object();
    let bearer = (headers.into_iter().flatten())
        .find(|(name, _)| name.eq_ignore_ascii_case("authorization"))
        .and_then(|(_, value)| value.as_str()?.split_whitespace().nth(1));
    // Most servers' addresses end so. It is the key, or its variable's name, that tells them apart.
    let variable = entry["bearer_token_env_var"].as_str();
    let has_own_key = bearer.or(variable).is_some_and(|it| it.to_lowercase().contains("hangar_"));
    (has_own_key && url.trim_end_matches('/').ends_with("/mcp")).then(|| Connection {
        route: Route::Http { url: url.into() },
        key: bearer.unwrap_or_default().to_owned().into(),
    })
}

pub fn removal(program: Program) -> Change {
    Change::new(&[program.servers_table()], ENTRY, Action::Remove)
}

/// What the owner has added to the entry, such as a timeout, stays.
pub fn changes(program: Program, settings: &Json, wanted: &Connection) -> Vec<Change> {
    let (servers, fields) = (program.servers_table(), wanted.fields(program));
    let is_foreign = read(program, settings) == Some(Entry::Foreign);
    let present = if is_foreign { &Json::Null } else { &settings[servers][ENTRY] };
    let mut changes = Vec::from_iter(is_foreign.then(|| removal(program)));

    let other_route: &[&str] = match wanted.route {
        Route::Http { .. } => &BRIDGE_FIELDS,
        Route::Bridge { .. } => &HTTP_FIELDS,
    };
    let is_written = |name: &str| fields.iter().any(|(field, _)| *field == name);
    let stale = other_route.iter().chain(&OVERRULING).filter(|name| !is_written(name));
    let removals =
        Vec::from_iter(stale.map(|it| Change::new(&[servers, ENTRY], it, Action::Remove)));

    for (name, value) in fields {
        match (value, present[name].as_object()) {
            (Value::Table(members), Some(had)) => {
                let place = [servers, ENTRY, name];
                let is_replaced =
                    |old: &str| match members.iter().find(|it| it.0.eq_ignore_ascii_case(old)) {
                        Some((new, _)) => new != old,
                        None => OWN_VARIABLES.contains(&old),
                    };
                let set = |(it, value): &(String, Value)| {
                    Change::new(&place, it, Action::Set(value.clone()))
                };
                changes.extend(members.iter().map(set));
                let replaced = had.keys().filter(|old| is_replaced(old));
                changes.extend(replaced.map(|old| Change::new(&place, old, Action::Remove)));
            }
            (value, _) => changes.push(Change::new(&[servers, ENTRY], name, Action::Set(value))),
        }
    }
    // Last, so that the entry is never empty, which in TOML may be no entry.
    changes.extend(removals);
    changes
}
