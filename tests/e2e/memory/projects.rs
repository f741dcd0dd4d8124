//! Which project a call means, and what a key that is limited to one can learn.

use serde_json::{Value, json};

use super::{Agent, KESTREL, TIDEWATCH, id_in, never_says, says, two_projects};
use crate::documents::{checkout, scan, with};
use crate::packages::Catalog;

fn inside_mono(name: &str) -> Value {
    let changes = [
        ("git.inner_path", json!(format!("apps/{name}"))),
        ("git.remote", json!("https://example.com/dev/mono")),
    ];
    with(checkout(&format!("/code/mono/apps/{name}")), &changes)
}

#[tokio::test]
async fn a_project_is_found_by_folder_repository_slug_or_remote() {
    let catalog = Catalog::start().await;
    let kestrel =
        with(checkout(KESTREL), &[("git.remote", json!("https://example.com/dev/kestrel"))]);
    catalog
        .ingest([
            kestrel,
            checkout("/code/kestrel/vendor/talon"),
            inside_mono("web"),
            inside_mono("api"),
        ])
        .await;
    let namesake = with(checkout("/code/osprey"), &[("path", json!(KESTREL))]);
    catalog
        .api
        .post("/api/ingest", &with(scan([namesake]), &[("machine", json!("laptop"))]))
        .await
        .ok();
    let on_windows = with(checkout("/code/heron"), &[("path", json!(r"C:\Code\Heron"))]);
    let windows = [
        ("machine", json!("tower")),
        ("os", json!("windows")),
        ("roots", json!([{ "path": r"C:\Code", "depth": 6 }])),
    ];
    catalog.api.post("/api/ingest", &with(scan([on_windows]), &windows)).await.ok();

    let agent =
        Agent::connect(&catalog.server, json!({ "name": "Codex", "machine": "desk" })).await;
    let cases = [
        (json!({ "path": "/code/kestrel/src/../lib/" }), "(project: kestrel)"),
        (json!({ "path": "/code/kestrel/vendor/talon/src" }), "(project: talon)"),
        (json!({ "path": "c:/code/heron/src" }), "(project: heron)"),
        (json!({ "project": "Kestrel", "path": "" }), "(project: kestrel)"),
        (json!({ "project": "git@example.com:dev/kestrel.git" }), "(project: kestrel)"),
        (json!({ "project": "example.com/dev/kestrel" }), "(project: kestrel)"),
        (
            json!({ "project": "https://example.com/dev/mono", "path": "/code/mono/apps/api" }),
            "(project: api)",
        ),
        (json!({ "path": "/code/mono/docs" }), "any of these projects: api, web"),
        (json!({ "path": "/code/kestrel-old" }), "No project was found there"),
        (json!({ "project": "absent", "path": KESTREL }), "No project was found there"),
        (json!({}), "`path` is not valid"),
    ];
    for (arguments, expected) in cases {
        says(&agent.call("context", arguments).await, expected);
    }
    let anywhere = Agent::named(&catalog.server, "Gemini").await;
    says(
        &anywhere.call("context", json!({ "path": KESTREL })).await,
        "any of these projects: kestrel, osprey",
    );
}

#[tokio::test]
async fn a_limited_key_cannot_tell_another_project_from_none() {
    let (catalog, agent) = two_projects().await;
    let note = catalog.write(json!({ "project": "tidewatch", "text": "Zeppelin note" })).await;
    let entry = id_in(
        &agent.call("log", json!({ "path": TIDEWATCH, "summary": "Zeppelin entry" })).await,
        "j-",
    );
    let task = id_in(
        &agent.call("create_task", json!({ "path": TIDEWATCH, "title": "Zeppelin task" })).await,
        "t-",
    );
    let for_all = agent
        .call("remember", json!({ "path": TIDEWATCH, "note": "Tabs", "everywhere": true }))
        .await;
    catalog.approve(&id_in(&for_all, "n-"), json!({})).await.ok();

    let limited =
        Agent::connect(&catalog.server, json!({ "name": "Gemini", "projects": ["kestrel"] })).await;
    let brief = limited.call("context", json!({})).await;
    says(&brief, "(project: kestrel)");
    says(&brief, "- Tabs");
    never_says(&brief, "tidewatch");
    says(&limited.call("recall", json!({ "query": "zeppelin" })).await, "Nothing matches");

    let remote =
        catalog.get("/api/projects/tidewatch").await["checkouts"][0]["git"]["remote"].clone();
    let probes = [
        ("context", "path", TIDEWATCH, "/code/absent", json!({})),
        ("context", "project", "tidewatch", "absent", json!({})),
        ("context", "project", remote.as_str().unwrap(), "https://example.com/absent", json!({})),
        ("log", "path", TIDEWATCH, "/code/absent", json!({ "summary": "a" })),
        ("remember", "project", "tidewatch", "absent", json!({ "note": "a" })),
        ("recall", "memoryId", &*note, "n-0000000000", json!({})),
        ("recall", "entryId", &*entry, "j-0000000000", json!({})),
        ("recall", "cursor", &*entry, "j-0000000000", json!({ "query": "a" })),
        ("tasks", "cursor", &*task, "t-0000000000", json!({})),
        ("claim_task", "taskId", &*task, "t-0000000000", json!({})),
        ("complete_task", "taskId", &*task, "t-0000000000", json!({})),
    ];
    for (tool, field, real, unknown, others) in probes {
        let probe = async |value: &str| {
            let mut arguments = others.clone();
            arguments[field] = json!(value);
            limited.call(tool, arguments).await
        };
        let answer = probe(real).await;
        assert!(answer.starts_with("Refused: "), "{answer}");
        assert_eq!(answer, probe(unknown).await);
    }
}
