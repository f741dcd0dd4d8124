//! Adding, changing and removing channels.

use reqwest::Method;
use serde_json::{Value, json};

use super::Scene;
use crate::documents::{column, with};

const HIDDEN: &str = "never-shown";

fn mail_form(scene: &Scene) -> Value {
    let mail = json!({
        "host": "127.0.0.1", "port": scene.receiver.address.port(), "security": "starttls",
        "username": "dev", "from": "hangar@example.com", "to": ["dev@example.com"],
    });
    json!({ "kind": "email", "name": "Mail", "mail": mail, "password": HIDDEN })
}

#[tokio::test]
async fn a_bad_form_names_its_field() {
    let scene = Scene::start().await;
    let ntfy = json!({ "kind": "ntfy", "name": "Phone", "url": scene.receiver.url(HIDDEN) });
    let mail = mail_form(&scene);
    for (form, field, value) in [
        (&ntfy, "kind", Value::Null),
        (&ntfy, "kind", json!("pager")),
        (&ntfy, "name", json!(" ")),
        (&ntfy, "url", Value::Null),
        (&ntfy, "url", json!(HIDDEN)),
        (&ntfy, "url", json!(format!("mailto:{HIDDEN}"))),
        (&ntfy, "url", json!(scene.receiver.url(&format!("{HIDDEN}!")))),
        (&ntfy, "token", json!(format!("{HIDDEN}\r\nX: y"))),
        (&ntfy, "password", json!(HIDDEN)),
        (&ntfy, "events", json!(["secret", "weather"])),
        (&ntfy, "language", json!("fr")),
        (&ntfy, "unbacked_days", json!(0)),
        (&ntfy, "silent_days", json!(366)),
        (&ntfy, "brief_hour", json!(24)),
        (&ntfy, "time_zone", json!("Mars/Olympus")),
        (&mail, "mail", Value::Null),
        (&mail, "mail.host", json!("127.0.0.1:25")),
        (&mail, "mail.port", json!(0)),
        (&mail, "mail.from", json!("hangar")),
        (&mail, "mail.to", json!([])),
        (&mail, "mail.to", json!(["a@example.com\r\nBcc: b@example.com"])),
        (&mail, "mail.username", Value::Null),
        (&mail, "password", Value::Null),
    ] {
        let reply = scene.api.post("/api/channels", &with(form.clone(), &[(field, value)])).await;
        let refusal = reply.refused(400, "invalid_input");
        assert_eq!(refusal["field"], field, "{refusal}");
        assert!(!refusal.to_string().contains(HIDDEN), "{refusal}");
    }
    assert_eq!(scene.get("/api/channels").await["items"], json!([]));
    scene.api.post("/api/channels", &ntfy).await.ok();
    let again = scene.api.post("/api/channels", &with(ntfy, &[("name", json!("phone"))])).await;
    assert_eq!(again.refused(409, "label_taken")["field"], "name");
}

#[tokio::test]
async fn a_credential_is_kept_through_changes_but_never_shown_or_sent_elsewhere() {
    let scene = Scene::start().await;
    let url = scene.receiver.url(HIDDEN);
    let id = scene.add("ntfy", "Phone", &[("url", json!(url)), ("token", json!(HIDDEN))]).await;
    let renamed = scene.change(id, json!({ "name": "Tablet", "silent_days": 9 })).await.ok();
    assert_eq!([&renamed["channel"]["id"], &renamed["channel"]["silent_days"]], [id, 9]);
    scene.receiver.answer(403, &[], &format!("No access to {url}"));
    let failed = scene.test(id).await;
    assert_eq!(scene.receiver.take_one().headers["authorization"], format!("Bearer {HIDDEN}"));

    let moved = scene.change(id, json!({ "url": url.replace("127.0.0.1", "localhost") })).await;
    assert_eq!(moved.refused(400, "invalid_input")["field"], "token");
    let form = mail_form(&scene);
    let mail = scene.api.post("/api/channels", &form).await.ok();
    for (field, value) in [("host", "localhost"), ("security", "plain")] {
        let change = json!({ "mail": with(form["mail"].clone(), &[(field, json!(value))]) });
        let refused = scene.change(mail["channel"]["id"].as_i64().unwrap(), change).await;
        assert_eq!(refused.refused(400, "invalid_input")["field"], "password");
    }
    let (channels, log) = (scene.get("/api/channels").await, scene.get("/api/deliveries").await);
    let shown = json!([renamed, failed, mail, channels, log, scene.server.log()]).to_string();
    assert!(shown.contains("403 Forbidden") && !shown.contains(HIDDEN), "{shown}");

    scene.change(id, json!({ "token": "" })).await.ok();
    scene.test(id).await;
    assert!(!scene.receiver.take_one().headers.contains_key("authorization"));
    let route = format!("/api/channels/{id}");
    scene.send(Method::DELETE, &route, Value::Null).await.ok();
    scene.send(Method::DELETE, &route, Value::Null).await.refused(404, "not_found");
    assert_eq!(column(&scene.get("/api/channels").await["items"], "name"), ["Mail"]);
    assert_eq!(scene.get("/api/deliveries").await["items"], json!([]));
}
