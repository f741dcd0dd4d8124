//! Codes that join a machine, and the names that they lead to.

use hangar_tests::{Reply, TestServer};
use serde_json::{Value, json};

use crate::documents::with;

async fn log_in(server: &TestServer, code: &Value, changes: &[(&str, Value)]) -> Reply {
    server
        .anonymous()
        .post("/api/login", &with(json!({ "code": code, "machine": "macbook" }), changes))
        .await
}

async fn session(server: &TestServer, token: &Value) -> Reply {
    server.anonymous().with_token(token.as_str().unwrap()).get("/api/session").await
}

#[tokio::test]
async fn a_code_joins_one_machine_and_never_takes_over_a_namesake() {
    let server = TestServer::start().await;
    let new_code = |args: &[&str]| {
        server.console().json(&[&["machines", "add"], args].concat())["code"].clone()
    };
    let code = new_code(&[]);
    server
        .anonymous()
        .post("/api/signin", &json!({ "code": code }))
        .await
        .refused(401, "invalid_code");
    let first = log_in(&server, &code, &[]).await.ok();
    assert_eq!((&first["machine"], &first["operator_token"]), (&json!("macbook"), &Value::Null));
    log_in(&server, &code, &[]).await.refused(401, "invalid_code");

    let code = new_code(&[]);
    log_in(&server, &code, &[("exact_name", json!(true))]).await.refused(409, "name_taken");
    log_in(&server, &code, &[("machine", json!("\u{1b}[2J"))]).await.refused(400, "invalid_input");
    let second = log_in(&server, &code, &[]).await.ok();
    assert_eq!(session(&server, &second["machine_token"]).await.ok()["machine"], "macbook-2");

    let again =
        log_in(&server, &new_code(&[]), &[("previous_token", second["machine_token"].clone())])
            .await
            .ok();
    assert_eq!(again["machine"], "macbook-2");
    session(&server, &second["machine_token"]).await.refused(401, "unauthenticated");
    session(&server, &first["machine_token"]).await.ok();

    let reinstalled = log_in(&server, &new_code(&["--replace", "macbook"]), &[]).await.ok();
    assert_eq!(reinstalled["machine"], "macbook");
    session(&server, &first["machine_token"]).await.refused(401, "unauthenticated");
}

#[tokio::test]
async fn only_an_operators_code_gives_an_operators_token() {
    let server = TestServer::start().await;
    let viewers = json!(server.signin_code("viewer"));
    log_in(&server, &viewers, &[]).await.refused(401, "invalid_code");
    server.anonymous().post("/api/signin", &json!({ "code": viewers })).await.ok();

    let joined = log_in(&server, &json!(server.signin_code("operator")), &[]).await.ok();
    assert_eq!(session(&server, &joined["operator_token"]).await.ok()["role"], "operator");
}

#[tokio::test]
async fn beside_the_database_a_code_needs_no_token_and_rotation_revokes_it() {
    let mut server = TestServer::start().await;
    server.host.set("HANGAR_PUBLIC_URL", "https://hangar.example.com");
    let made = server.host.json(&["machines", "add"]);
    let line = format!(
        "hangar setup https://hangar.example.com --code {}",
        made["code"].as_str().unwrap()
    );
    assert_eq!((&made["command"], &made["local_only"]), (&json!(line), &json!(false)));
    server.host.json(&["signin", "--rotate"]);
    log_in(&server, &made["code"], &[]).await.refused(401, "invalid_code");
}

#[tokio::test]
async fn a_retired_machine_loses_its_operators_token_too_and_comes_back_under_its_name() {
    let server = TestServer::start().await;
    let code = || json!(server.signin_code("operator"));
    let desk = log_in(&server, &code(), &[("machine", json!("desk"))]).await.ok();
    let other = log_in(&server, &code(), &[]).await.ok();
    server.console().json(&["machines", "retire", "desk", "--yes"]);
    session(&server, &desk["operator_token"]).await.refused(401, "unauthenticated");
    session(&server, &other["operator_token"]).await.ok();

    let held = [("previous_token", desk["machine_token"].clone())];
    let back = log_in(&server, &code(), &held).await.ok();
    assert_eq!(back["machine"], "desk");
    // The revoked token cannot take the name from the machine that has it now.
    assert_eq!(log_in(&server, &code(), &held).await.ok()["machine"], "macbook-2");

    let replacing = server.console().json(&["machines", "add", "--replace", "desk"]);
    log_in(&server, &replacing["code"], &[]).await.ok();
    session(&server, &back["operator_token"]).await.refused(401, "unauthenticated");
}
