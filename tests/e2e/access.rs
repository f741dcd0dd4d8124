//! Roles, tokens, sign-in and what protects a browser.

use std::collections::BTreeMap;

use hangar_tests::{Reply, TestServer};
use reqwest::Method;
use serde_json::{Value, json};

const ROLES: [&str; 4] = ["operator", "viewer", "machine", "agent"];

#[tokio::test]
async fn every_route_admits_exactly_the_roles_that_the_document_lists() {
    let server = TestServer::start().await;
    let mut callers = BTreeMap::new();
    for role in ROLES {
        callers.insert(role, server.anonymous().with_token(&server.token(role, role).await));
    }
    let document = server.anonymous().get("/api/openapi.json").await.ok();
    let mut admitted = Vec::new();
    for (route, operations) in document["paths"].as_object().unwrap() {
        for (method, operation) in operations.as_object().unwrap() {
            let method: Method = method.to_uppercase().parse().unwrap();
            let path = route
                .replace("{slug}", "absent")
                .replace("{name}", "absent")
                .replace("{fingerprint}", "absent")
                .replace("{id}", "0");
            let call = |api: &hangar_tests::Api| {
                Reply::to(api.request(method.clone(), &path).json(&json!({})))
            };
            let Some(listed) = operation["security"][0]["token"].as_array() else {
                admitted.push(format!("{method} {route}: anyone"));
                continue;
            };
            call(&server.anonymous()).await.refused(401, "unauthenticated");
            call(&server.anonymous().with_token("wrong")).await.refused(401, "unauthenticated");
            for (role, api) in &callers {
                let reply = if route == "/api/tokens/own" {
                    call(&server.anonymous().with_token(&server.token(role, "doomed").await)).await
                } else {
                    call(api).await
                };
                if listed.contains(&json!(role)) {
                    assert!(
                        ![401, 403].contains(&reply.status) && reply.status < 500,
                        "{role} {method} {route}: {reply:?}"
                    );
                } else {
                    reply.refused(403, "wrong_role");
                }
            }
            admitted.push(format!(
                "{method} {route}: {}",
                listed.iter().filter_map(Value::as_str).collect::<Vec<_>>().join(", ")
            ));
        }
    }
    insta::assert_snapshot!("who_may_call_what", admitted.join("\n"));
}

#[tokio::test]
async fn tokens_are_stored_hashed_and_revoked_at_once() {
    let server = TestServer::start().await;
    let operator = server.console();
    let create = ["tokens", "create", "--role", "viewer", "--label", "wall screen"];
    let token = operator.hangar(&create).success().stdout.trim().to_owned();
    let viewer = server.anonymous().with_token(&token);
    viewer.get("/api/projects").await.ok();

    operator.hangar(&create).failure(2, "already has the label");
    let listed = operator.hangar(&["tokens", "list"]).success().stdout;
    assert!(listed.contains("wall screen") && !listed.contains(&token), "{listed}");
    let in_clear = format!(
        "SELECT count(*) FROM tokens WHERE strpos(tokens::text || encode(secret_hash, 'escape'), '{token}') > 0"
    );
    assert_eq!(server.database.count(&in_clear).await, 0);
    assert!(!server.log().contains(&token));

    operator.hangar(&["tokens", "revoke", "--label", "wall screen"]).success();
    viewer.get("/api/projects").await.refused(401, "unauthenticated");
    operator
        .hangar(&["tokens", "revoke", "--label", "wall screen"])
        .failure(2, "No token in force");
    operator.hangar(&create).success();
}

#[tokio::test]
async fn access_to_the_database_is_enough_to_make_a_token() {
    let server = TestServer::start().await;
    let created = server.host.json(&[
        "tokens",
        "create",
        "--role",
        "machine",
        "--label",
        "ci",
        "--machine",
        "nas",
    ]);
    let machine = server.anonymous().with_token(created["token"].as_str().unwrap());
    assert_eq!(machine.get("/api/session").await.ok()["machine"], "nas");
    server.host.hangar(&["tokens", "revoke", "--label", "ci"]).success();
    machine.get("/api/session").await.refused(401, "unauthenticated");
}

#[tokio::test]
async fn a_code_signs_in_once_however_it_is_typed() {
    let server = TestServer::start().await;
    let code = server.signin_code("viewer");
    let typed = json!({ "code": format!(" {} ", code.to_lowercase().replace('-', " ")) });
    let reply = server.anonymous().post("/api/signin", &typed).await;
    let cookie = reply.header("set-cookie").to_owned();
    assert_eq!(reply.ok()["role"], "viewer");
    for attribute in ["HttpOnly", "SameSite=Strict", "Max-Age=7776000"] {
        assert!(cookie.contains(attribute), "{cookie}");
    }
    assert!(!cookie.contains("Secure"), "plain HTTP must work: {cookie}");
    server.anonymous().post("/api/signin", &typed).await.refused(401, "invalid_code");

    let over_https = server.anonymous().with_header("origin", "https://hangar.example.com");
    let reply =
        over_https.post("/api/signin", &json!({ "code": server.signin_code("viewer") })).await;
    assert!(reply.header("set-cookie").contains("Secure"));

    let late = json!({ "code": server.signin_code("operator") });
    server
        .database
        .connect()
        .await
        .batch_execute("UPDATE signin_codes SET expires_at = now()")
        .await
        .unwrap();
    server.anonymous().post("/api/signin", &late).await.refused(401, "invalid_code");
}

#[tokio::test]
async fn a_session_ends_with_its_token() {
    let server = TestServer::start().await;
    let revoked = server.browser_session("viewer").await;
    let id = revoked.get("/api/session").await.ok()["token_id"].clone();
    Reply::to(server.operator().request(Method::DELETE, &format!("/api/tokens/{id}"))).await.ok();
    revoked.get("/api/projects").await.refused(401, "unauthenticated");

    let signed_out = server.browser_session("viewer").await.with_header("x-hangar-csrf", "1");
    signed_out.post("/api/signout", &json!({})).await.ok();
    signed_out.get("/api/projects").await.refused(401, "unauthenticated");

    let (older_session, older_code) =
        (server.browser_session("operator").await, server.signin_code("operator"));
    let newer = server.host.json(&["signin", "--rotate"]);
    older_session.get("/api/projects").await.refused(401, "unauthenticated");
    server
        .anonymous()
        .post("/api/signin", &json!({ "code": older_code }))
        .await
        .refused(401, "invalid_code");
    server.anonymous().post("/api/signin", &json!({ "code": newer["code"] })).await.ok();
    server.operator().get("/api/projects").await.ok();
    assert_eq!(newer["link"], format!("{}/signin#{}", server.url, newer["code"].as_str().unwrap()));
}

#[tokio::test]
async fn a_cookie_signed_by_another_installation_is_refused() {
    let cookie_of = async |server: &TestServer| {
        let reply = server
            .anonymous()
            .post("/api/signin", &json!({ "code": server.signin_code("operator") }))
            .await;
        let (name, jwt) =
            reply.header("set-cookie").split(';').next().unwrap().split_once('=').unwrap();
        (name.to_owned(), jwt.to_owned())
    };
    let (server, other) = (TestServer::start().await, TestServer::start().await);
    let ((name, jwt), (other_name, other_jwt)) =
        (cookie_of(&server).await, cookie_of(&other).await);
    let sending = |cookies: String| server.anonymous().with_header("cookie", &cookies);
    // A browser sends both when the two share a host.
    sending(format!("{other_name}={other_jwt}; {name}={jwt}")).get("/api/session").await.ok();
    sending(format!("{name}={other_jwt}"))
        .get("/api/session")
        .await
        .refused(401, "unauthenticated");
}

#[tokio::test]
async fn another_site_cannot_act_with_the_cookie() {
    let server = TestServer::start().await;
    let browser = server.browser_session("operator").await;
    let wanted = json!({ "role": "operator", "label": "planted" });
    browser.post("/api/tokens", &wanted).await.refused(403, "cross_site");
    let with_header = browser.with_header("x-hangar-csrf", "1");
    with_header
        .clone()
        .with_header("sec-fetch-site", "same-site")
        .post("/api/tokens", &wanted)
        .await
        .refused(403, "cross_site");
    with_header.post("/api/tokens", &wanted).await.ok();

    let elsewhere = server.anonymous().with_header("origin", "http://other.example.com");
    let preflight = Reply::to(elsewhere.request(Method::OPTIONS, "/api/tokens")).await;
    assert!(!preflight.headers.contains_key("access-control-allow-origin"));
    let form = json!({ "code": server.signin_code("viewer") }).to_string();
    let from_form = elsewhere
        .request(Method::POST, "/api/signin")
        .header("content-type", "text/plain")
        .body(form);
    Reply::to(from_form).await.refused(403, "cross_site");
}
