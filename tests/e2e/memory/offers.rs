//! What the server answers a hook: which project, and which notes.

use serde_json::{Value, json};

use super::desk::text;
use super::{KESTREL, TIDEWATCH, id_in, never_says, says, together, two_projects};
use crate::documents::{checkout, with};

#[tokio::test]
async fn a_sleeping_note_is_given_once_in_each_generation_of_a_context() {
    let (catalog, agent) = two_projects().await;
    let desk = catalog.machine("desk").await;
    catalog.write(json!({ "project": "kestrel", "text": "Awake" })).await;
    let id = catalog
        .write(json!({ "project": "kestrel", "text": "Append only", "where": "db/**" }))
        .await;
    let start = desk.offer(&[]).await;
    never_says(text(&start), "Append only");
    says(text(&start), "More notes apply to: db/**.");
    for file in ["dbx/a.sql", "../tidewatch/db/a.sql", "db/../a.sql"] {
        assert_eq!(desk.edit(file).await, Value::Null, "{file}");
    }

    let edit = json!({ "agent": "codex", "event": "edit", "session": "one", "folder": KESTREL, "files": ["/code/kestrel/db/a.sql"] });
    let racing = (0..4).map(|_| {
        let (api, edit) = (desk.0.clone(), edit.clone());
        async move { api.post("/api/hooks/offers", &edit).await.ok()["offer"].clone() }
    });
    let given: Vec<Value> = together(racing).await.into_iter().filter(|it| !it.is_null()).collect();
    assert_eq!(given.len(), 1);
    says(text(&given[0]), "Append only");
    never_says(text(&given[0]), "Awake");

    for other in
        [("session", json!("two")), ("subagent", json!("helper")), ("agent", json!("opencode"))]
    {
        let reply = desk.0.post("/api/hooks/offers", &with(edit.clone(), &[other])).await.ok();
        says(text(&reply["offer"]), "Append only");
    }
    // Also when the agent was compacted in another project's folder.
    for (event, folder) in [("resume", KESTREL), ("clear", KESTREL), ("compact", TIDEWATCH)] {
        assert_eq!(desk.edit("db/b.sql").await, Value::Null);
        desk.offer(&[("event", json!(event)), ("folder", json!(folder))]).await;
        says(text(&desk.edit("db/b.sql").await), "Append only");
    }
    catalog.patch(&format!("/api/notes/{id}"), json!({ "text": "Append, never edit" })).await.ok();
    says(text(&desk.edit("db/b.sql").await), "never edit");

    let context = text(&start).split('"').find(|word| word.starts_with("x-")).unwrap();
    for (project, linked) in [("kestrel", json!(context)), ("tidewatch", Value::Null)] {
        let call = json!({ "project": project, "contextId": context, "contextGeneration": 1 });
        let offer = json!({ "id": id_in(&agent.call("context", call).await, "o-") });
        assert_eq!(catalog.delivery(&offer).await["account"]["snapshot"]["contextId"], linked);
    }
}

#[tokio::test]
async fn a_hook_finds_its_project_by_folder_worktree_or_remote_and_never_guesses() {
    let (catalog, _) = two_projects().await;
    let inner = |name: &str| {
        let changes = [
            ("name", json!(name)),
            ("path", json!(format!("/code/mono/{name}"))),
            ("git.inner_path", json!(name)),
        ];
        with(checkout("/code/mono"), &changes)
    };
    catalog.ingest([checkout(KESTREL), checkout(TIDEWATCH), inner("web"), inner("api")]).await;
    for slug in ["kestrel", "tidewatch", "web", "api"] {
        catalog.write(json!({ "project": slug, "text": format!("Rule of {slug}") })).await;
    }
    catalog.write(json!({ "project": "api", "text": "Version routes", "where": "src/**" })).await;
    let (desk, laptop) = (catalog.machine("desk").await, catalog.machine("laptop").await);
    let remote =
        |top, name| json!({ "top": top, "remote": format!("git@example.com:dev/{name}.git") });
    let cases = [
        (&desk, "/code/kestrel/src/deep", Value::Null, Some(("checkout", KESTREL, "kestrel"))),
        (&desk, "/code/kestrel-two", Value::Null, None),
        (&desk, "/code", Value::Null, None),
        (&laptop, KESTREL, Value::Null, None),
        (
            &laptop,
            r"C:\dev\k\src",
            remote(r"C:\dev\k", "kestrel"),
            Some(("remote", r"C:\dev\k", "kestrel")),
        ),
        (&laptop, "/m/web/src", remote("/m", "mono"), Some(("remote", "/m/web", "web"))),
        (
            &desk,
            "/tmp/tree/src",
            json!({ "top": "/tmp/tree", "main": KESTREL }),
            Some(("remote", "/tmp/tree", "kestrel")),
        ),
        (
            &desk,
            "/code/kestrel/t",
            remote("/code/kestrel/t", "tidewatch"),
            Some(("remote", "/code/kestrel/t", "tidewatch")),
        ),
        (
            &desk,
            "/code/kestrel/v",
            remote("/code/kestrel/v", "foreign"),
            Some(("checkout", KESTREL, "kestrel")),
        ),
        (&desk, "/code/mono", remote("/code/mono", "mono"), None),
    ];
    for (machine, folder, repository, expected) in cases {
        let reply = machine.hook(&[("folder", json!(folder)), ("repository", repository)]).await;
        let Some((recognition, top, slug)) = expected else {
            assert_eq!(
                (&reply["recognition"], &reply["offer"]),
                (&json!("unknown"), &Value::Null),
                "{folder}"
            );
            continue;
        };
        assert_eq!(
            (&reply["recognition"], &reply["folder"]),
            (&json!(recognition), &json!(top)),
            "{folder}"
        );
        says(text(&reply["offer"]), &format!("Rule of {slug}"));
    }
    let from_the_top = [
        ("folder", json!("/code/mono")),
        ("repository", remote("/code/mono", "mono")),
        ("event", json!("edit")),
        ("files", json!(["/code/mono/api/src/a.rs"])),
    ];
    says(text(&desk.offer(&from_the_top).await), "Version routes");

    catalog.sql("UPDATE projects SET excluded_at = now() WHERE slug = 'kestrel'").await;
    let excluded = desk.hook(&[]).await;
    assert_eq!((&excluded["recognition"], &excluded["offer"]), (&json!("excluded"), &Value::Null));
    let relative = json!({ "agent": "codex", "event": "start", "folder": "kestrel" });
    desk.0.post("/api/hooks/offers", &relative).await.refused(400, "invalid_input");
}
