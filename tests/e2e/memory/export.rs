//! Memory as a file.

use serde_json::{Value, json};

use super::forgetting::{CANARY, Scene, item};
use super::patrol::lacks;
use super::{id_in, never_says, says, two_projects};
use crate::documents::{column, with};

const IMPORT: &str = "/api/memory/import?project=kestrel";

#[tokio::test]
async fn an_export_comes_back_whole_in_another_catalog_and_only_once() {
    let Scene { catalog, agent, note, .. } = &Scene::set().await;
    catalog.add_check(note, "applicability", lacks("x")).await.ok();
    let predicates =
        json!({ "except_when": { "check_result_is": { "check": 1, "result": "fail" } } });
    catalog
        .patch(
            &format!("/api/notes/{note}"),
            json!({ "predicates": predicates, "where": "src/**" }),
        )
        .await
        .ok();
    agent.propose("kestrel", "Still waiting").await;
    catalog.decide(json!({ "decision": "Cents", "rationale": "Floats drift ✓" })).await;
    let task = id_in(
        &agent.call("create_task", json!({ "project": "kestrel", "title": "Round totals" })).await,
        "t-",
    );
    let commitment = json!({ "project": "kestrel", "text": "No drift", "task": task, "checks": [{ "purpose": "completion", "expect": lacks("0.1") }] });
    catalog.api.post("/api/commitments", &commitment).await.ok();
    for summary in ["One", "Two"] {
        agent
            .call(
                "log",
                json!({ "project": "kestrel", "summary": summary, "filesTouched": ["a.rs"] }),
            )
            .await;
    }
    let console = catalog.server.console();
    console.json(&["memory", "export", "--project", "kestrel", "--out", "memory.json"]);
    let file = console.home.join("memory.json");

    let (other, other_agent) = two_projects().await;
    let import = |more: &[&str]| {
        other
            .server
            .console()
            .json(&[&["memory", "import", file.to_str().unwrap(), "--project"], more].concat())
    };
    assert_eq!(import(&["kestrel"])["notes"], 2);
    assert_eq!(other.get("/api/notes").await["total"], 0, "without --yes it only previews");
    assert_eq!(import(&["kestrel", "--yes"])["refused"], json!([]));
    let export = async |catalog: &crate::packages::Catalog| {
        with(
            catalog.get("/api/memory/export?project=kestrel").await,
            &[("exported_at", Value::Null)],
        )
    };
    assert_eq!(export(&other).await, export(catalog).await);
    let brief = other_agent.context("kestrel").await;
    says(&brief, "Indent with tabs");
    never_says(&brief, "Still waiting");
    assert_eq!(import(&["kestrel", "--yes"])["present"], 8);
    assert_eq!(import(&["tidewatch", "--yes"])["entries"], 2);
    assert_eq!(import(&["tidewatch", "--yes"])["present"], 8);
    assert_eq!(other.get("/api/audit-log/verification").await["findings"], json!([]));
}

#[tokio::test]
async fn an_import_brings_back_nothing_purged_and_a_bad_item_costs_only_itself() {
    let scene = Scene::set().await;
    let catalog = &scene.catalog;
    let export = catalog.get("/api/memory/export?project=kestrel").await;
    says(&export.to_string(), CANARY);
    let elsewhere = IMPORT.replace("kestrel", "tidewatch");
    catalog.api.post(&elsewhere, &export).await.ok();
    catalog.forget("purge", &json!({ "kind": "project", "slug": "tidewatch" })).await;
    assert_eq!(catalog.api.post(&elsewhere, &export).await.ok()["notes"], 0);
    catalog.forget("purge", &item(&scene.note)).await;
    assert_eq!(catalog.api.post(IMPORT, &export).await.ok()["forgotten"], 1);
    scene.assert_purged().await;

    catalog
        .api
        .post(IMPORT, &with(export.clone(), &[("hangar_memory", json!(2))]))
        .await
        .refused(400, "unsupported_format");
    catalog
        .api
        .post(IMPORT, &json!({ "format": 1, "projects": [] }))
        .await
        .refused(400, "invalid_input");
    catalog.api.post("/api/memory/import", &export).await.refused(400, "invalid_input");
    let note = |id: &str, text: String| json!({ "id": id, "state": "approved", "text": text });
    let outside = json!([{ "number": 1, "purpose": "grounds", "expect": { "kind": "path_exists", "path": "../x" } }]);
    let mut notes = vec![
        note("long", "x".repeat(501)),
        with(note("outside", "Up".into()), &[("checks", outside)]),
    ];
    notes.extend(["a", "b", "c", "d"].map(|id| note(id, id.repeat(500))));
    let report = catalog.api.post(IMPORT, &with(export, &[("notes", json!(notes))])).await.ok();
    assert_eq!(
        (&report["notes"], column(&report["refused"], "id")),
        (&json!(3), vec!["long", "outside", "d"])
    );
    scene.assert_chain_is_sound().await;
}
