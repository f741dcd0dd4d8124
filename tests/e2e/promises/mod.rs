//! What programs and stored data rely on. A changed snapshot here may be a break: only add to one.

pub mod stored;

use hangar_tests::{Machine, TestServer};
use serde_json::{Value, json};

use crate::memory::Agent;

#[tokio::test]
async fn the_openapi_document() {
    let mut document = TestServer::start().await.anonymous().get("/api/openapi.json").await.ok();
    document["info"]["version"] = Value::Null;
    // One line each, so that a change names its route or schema.
    let (paths, schemas) = (document["paths"].take(), document["components"]["schemas"].take());
    let operations = paths.as_object().unwrap().iter().flat_map(|(path, operations)| {
        operations
            .as_object()
            .unwrap()
            .iter()
            .map(move |(method, it)| format!("{method} {path} {it}"))
    });
    let schemas = schemas.as_object().unwrap().iter().map(|(name, it)| format!("{name} {it}"));
    let lines = Vec::from_iter([document.to_string()].into_iter().chain(operations).chain(schemas));
    insta::assert_snapshot!("openapi", lines.join("\n"));
}

#[tokio::test]
async fn the_mcp_tools() {
    let server = TestServer::start().await;
    let tools = Agent::named(&server, "Codex").await.rpc("tools/list", json!({})).await.ok();
    insta::assert_snapshot!("mcp_tools", format!("{:#}", tools["result"]["tools"]));
}

/// A command's help, and then that of each below it.
fn help(machine: &Machine, command: &[&str]) -> String {
    let whole = machine
        .hangar(&[command, &["--help"]].concat())
        .success()
        .stdout
        .replace("hangar.exe", "hangar");
    let own = match whole.split_once("\nGlobal options:") {
        Some((own, _)) if !command.is_empty() => own,
        _ => &whole,
    };
    let listed =
        own.split_once("\nCommands:\n").map_or("", |(_, rest)| rest.split("\n\n").next().unwrap());
    let names = listed.lines().filter_map(|line| line.strip_prefix("  ")?.split(' ').next());
    let below = names
        .filter(|name| !["", "help"].contains(name))
        .map(|name| help(machine, &[command, &[name]].concat()));
    let own = Vec::from_iter(own.lines().map(str::trim_end)).join("\n");
    format!(
        "$ {} --help\n{own}\n\n{}",
        [&["hangar"], command].concat().join(" "),
        String::from_iter(below)
    )
}

#[test]
fn the_command_line() {
    let all = help(&Machine::default(), &[]);
    // The default is each system's own.
    let all = all
        .replace("[default: launchd]", "[default: systemd]")
        .replace("[default: task]", "[default: systemd]");
    insta::assert_snapshot!("command_line", all);
}
