//! Withdrawing and purging.

use hangar_tests::{Reply, until};
use serde_json::{Value, json};

use super::desk::{Desk, text};
use super::patrol::lacks;
use super::{Agent, KESTREL, id_in, never_says, says, two_projects};
use crate::documents::{column, days_ago, with};
use crate::packages::Catalog;

/// It is in all that is to be forgotten, and nowhere else.
pub const CANARY: &str = "zebrafinch";

pub fn item(id: &str) -> Value {
    json!({ "kind": "item", "id": id })
}

/// A catalog whose project `kestrel` has a note with the canary, which was delivered on each road.
pub struct Scene {
    pub catalog: Catalog,
    pub agent: Agent,
    pub desk: Desk,
    pub note: String,
}

impl Scene {
    pub async fn set() -> Self {
        let (catalog, agent) = two_projects().await;
        let note = agent.propose("kestrel", &format!("The {CANARY} deal closes soon")).await;
        catalog.approve(&note, json!({})).await.ok();
        catalog.write(json!({ "project": "kestrel", "text": "Indent with tabs" })).await;
        let scene = Self { desk: catalog.machine("desk").await, catalog, agent, note };
        assert!(scene.roads().await.iter().all(|road| road.contains(CANARY)));
        scene
    }

    /// What each road gives an agent, or an export.
    pub async fn roads(&self) -> Vec<String> {
        let recall = async |field: &str, value: &str| {
            self.agent.call("recall", json!({ "project": "kestrel", field: value })).await
        };
        vec![
            text(&self.desk.offer(&[]).await).to_owned(),
            self.agent.context("kestrel").await,
            recall("query", "deal").await,
            recall("memoryId", &self.note).await,
            self.catalog
                .api
                .post("/api/memory/preview", &json!({ "project": "kestrel" }))
                .await
                .json
                .to_string(),
            self.catalog.api.get("/api/memory/export?project=kestrel").await.json.to_string(),
        ]
    }

    pub async fn assert_not_served(&self) {
        self.roads().await.iter().for_each(|road| never_says(road, CANARY));
    }

    pub async fn assert_purged(&self) {
        self.assert_not_served().await;
        let dump = self.catalog.server.database.dump();
        assert!(dump.contains("Indent with tabs") && dump.contains(&self.note));
        assert_eq!(dump.lines().find(|line| line.contains(CANARY)), None);
    }

    pub async fn assert_chain_is_sound(&self) {
        assert_eq!(self.catalog.get("/api/audit-log/verification").await["findings"], json!([]));
    }
}

impl Catalog {
    pub async fn preview(&self, action: &str, target: &Value) -> Value {
        self.api
            .post("/api/deletions/preview", &json!({ "action": action, "target": target }))
            .await
            .ok()
    }

    pub async fn confirm(&self, action: &str, target: &Value, preview: &Value) -> Reply {
        self.api
            .post(
                "/api/deletions",
                &json!({ "action": action, "target": target, "plan": preview["plan"] }),
            )
            .await
    }

    pub async fn forget(&self, action: &str, target: &Value) -> Value {
        self.confirm(action, target, &self.preview(action, target).await).await.ok()
    }
}

#[tokio::test]
async fn a_withdrawal_keeps_the_text_and_a_purge_leaves_none() {
    let scene = Scene::set().await;
    let Scene { catalog, desk, note, .. } = &scene;
    let console = catalog.server.console();
    catalog.add_check(note, "violation", lacks(CANARY)).await.ok();
    desk.see(KESTREL, "one", &["text_found"]).await;
    let mark = desk.hook(&[]).await["copies_mark"].clone();

    let before = catalog.get("/api/audit-log").await["total"].clone();
    let previewed = console.hangar(&["memory", "purge", note]).success().stdout;
    for words in
        ["1 note, 1 check, 1 incident", "older backup", "next contact with: desk", "Add --yes"]
    {
        says(&previewed, words);
    }
    assert_eq!(
        (
            &catalog.get("/api/audit-log").await["total"],
            &catalog.get("/api/deletions").await["total"]
        ),
        (&before, &json!(0))
    );

    console.json(&["memory", "withdraw", note, "--yes"]);
    scene.assert_not_served().await;
    says(catalog.get(&format!("/api/notes/{note}")).await["text"].as_str().unwrap(), CANARY);
    assert_ne!(desk.hook(&[]).await["copies_mark"], mark);
    catalog.undo(note).await.refused(409, "conflict");
    catalog.approve(note, json!({})).await.refused(409, "conflict");
    catalog
        .sql(&format!("UPDATE notes SET state = 'approved', revision = 2 WHERE id = '{note}'"))
        .await;
    never_says(&scene.agent.context("kestrel").await, CANARY);

    console.json(&["memory", "purge", note, "--yes"]);
    scene.assert_purged().await;
    scene.assert_chain_is_sound().await;
    says(&console.hangar(&["memory", "purge", note, "--yes"]).success().stdout, "nothing left");
    assert_eq!(
        column(&console.json(&["memory", "deletions"])["items"], "action"),
        ["purge", "withdraw"]
    );
    for file in std::fs::read_dir(catalog.server.state()).unwrap() {
        never_says(&std::fs::read_to_string(file.unwrap().path()).unwrap(), CANARY);
    }
}

#[tokio::test]
async fn a_plan_confirms_only_what_was_previewed_and_covers_later_copies() {
    let scene = Scene::set().await;
    let Scene { catalog, note, .. } = &scene;
    let (target, project) = (item(note), json!({ "kind": "project", "slug": "kestrel" }));
    let preview = catalog.preview("purge", &target).await;
    catalog.confirm("withdraw", &target, &preview).await.refused(409, "stale_plan");
    catalog.confirm("purge", &project, &preview).await.refused(409, "stale_plan");
    catalog.confirm("purge", &target, &json!({})).await.refused(400, "invalid_input");
    let expired =
        format!("1700000000.{}", preview["plan"].as_str().unwrap().split_once('.').unwrap().1);
    says(
        catalog
            .confirm("purge", &target, &json!({ "plan": expired }))
            .await
            .refused(409, "stale_plan")["error"]
            .as_str()
            .unwrap(),
        "ten minutes",
    );
    catalog.patch(&format!("/api/notes/{note}"), json!({ "valid_until": "2999-01-01" })).await.ok();
    catalog.confirm("purge", &target, &preview).await.refused(409, "stale_plan");

    let preview = catalog.preview("purge", &target).await;
    scene.roads().await;
    let receipt = catalog.confirm("purge", &target, &preview).await.ok();
    assert!(receipt["counts"]["deliveries"].as_i64() > preview["counts"]["deliveries"].as_i64());
    scene.assert_purged().await;
    assert_eq!(catalog.confirm("purge", &target, &preview).await.ok(), receipt);
    catalog.confirm("withdraw", &target, &preview).await.refused(409, "stale_plan");
    assert_eq!(catalog.get("/api/deletions").await["total"], 1);
}

#[tokio::test]
async fn what_has_other_support_is_retained_and_named() {
    let scene = Scene::set().await;
    let Scene { catalog, agent, note, .. } = &scene;
    let quoted = json!({ "project": "tidewatch", "summary": format!("I was told: The {CANARY} deal closes soon") });
    let entry = id_in(&agent.call("log", quoted).await, "j-");
    let successor = catalog
        .patch(&format!("/api/notes/{note}"), json!({ "text": "A deal closes soon" }))
        .await
        .ok();
    let retained = catalog.preview("purge", &item(note)).await["retained"].clone();
    assert_eq!(column(&retained, "id"), [successor["id"].as_str().unwrap(), &entry]);
    assert_eq!(column(&retained, "because"), ["other_version", "same_words"]);

    let all_versions =
        with(item(successor["id"].as_str().unwrap()), &[("all_versions", json!(true))]);
    assert_eq!(catalog.forget("purge", &all_versions).await["counts"]["notes"], 2);
    catalog.forget("withdraw", &item(&entry)).await;
    never_says(&agent.context("tidewatch").await, CANARY);
    says(&catalog.server.database.dump(), CANARY);
    catalog.forget("purge", &item(&entry)).await;
    scene.assert_purged().await;
}

#[tokio::test]
async fn a_session_a_source_and_a_project_go_whole_and_take_nothing_else() {
    let scene = Scene::set().await;
    let Scene { catalog, agent, desk, .. } = &scene;
    catalog.consent("allow", None, 2).await;
    let capture = async |session: &str, record: &str| {
        let fact = json!({ "record": record, "index": 0, "at": days_ago(0), "kind": "read", "tool": "read", "paths": [CANARY], "outside": false });
        desk.offer(&[("session", json!(session))]).await;
        desk.capture(&[("session", json!(session)), ("facts", json!([fact]))]).await;
    };
    let sessions = async || catalog.get("/api/memory/sessions").await;
    capture("first-session", "1").await;
    let first = sessions().await["items"][0]["id"].clone();
    capture("second-session", "1").await;
    assert_eq!(catalog.forget("purge", &item(first.as_str().unwrap())).await["counts"]["facts"], 1);
    let as_in_an_older_backup = "DELETE FROM captured_sessions WHERE session LIKE 'purged:%'";
    catalog.server.database.connect().await.batch_execute(as_in_an_older_backup).await.unwrap();
    never_says(&catalog.server.database.dump(), "first-session");
    capture("first-session", "2").await;
    assert_eq!(sessions().await["total"], 1, "a purged session is not read again");
    catalog.forget("withdraw", &json!({ "kind": "source", "agent": "codex" })).await;
    assert_eq!(sessions().await["total"], 0);

    let sleeper =
        json!({ "project": "kestrel", "text": "Asleep", "where": format!("{CANARY}/**") });
    let sleeper = catalog.write(sleeper).await;
    says(text(&desk.offer(&[]).await), &format!("More notes apply to: {CANARY}"));
    catalog.forget("purge", &item(&sleeper)).await;
    never_says(&catalog.server.database.dump(), &format!("{CANARY}/**"));

    catalog.decide(json!({ "decision": "Cents", "rationale": CANARY })).await;
    catalog
        .api
        .post("/api/commitments", &json!({ "project": "kestrel", "text": CANARY }))
        .await
        .ok();
    agent
        .call("log", json!({ "project": "kestrel", "summary": "Done", "filesTouched": [CANARY] }))
        .await;
    agent.call("create_task", json!({ "project": "kestrel", "title": CANARY })).await;
    agent.propose("kestrel", CANARY).await;
    catalog.write(json!({ "project": "tidewatch", "text": "Indent with tabs" })).await;
    catalog
        .write(json!({ "project": "kestrel", "everywhere": true, "text": "Commits are small" }))
        .await;
    let project = json!({ "kind": "project", "slug": "kestrel" });
    assert!(
        column(&catalog.preview("purge", &project).await["retained"], "because")
            .contains(&"all_projects")
    );
    let counts = catalog.forget("purge", &project).await["counts"].clone();
    let stores = ["notes", "decisions", "commitments", "entries", "tasks", "sessions", "facts"];
    assert_eq!(stores.map(|store| counts[store].as_i64().unwrap()), [3, 1, 1, 1, 1, 1, 1]);
    scene.assert_purged().await;
    says(&agent.context("kestrel").await, "Commits are small");
    scene.assert_chain_is_sound().await;
}

/// Each lock stops the purge at one of its steps. The first two come before the journal.
#[tokio::test]
async fn a_purge_that_is_killed_at_any_step_has_finished_or_never_began() {
    let mut scene = Scene::set().await;
    let steps = [
        ("deletion_journal", false),
        ("deletions", false),
        ("audit_log", true),
        ("forgotten", true),
        ("notes", true),
        ("journal", true),
        ("offer_bodies", true),
        ("checks", true),
        ("credited_commits", true),
        ("memory_generations", true),
        ("memory_quota", true),
    ];
    for (index, (table, is_journalled)) in steps.into_iter().enumerate() {
        let words = format!("Killed at step {index}.");
        let target =
            item(&scene.catalog.write(json!({ "project": "kestrel", "text": words })).await);
        says(&scene.agent.context("kestrel").await, &words);
        let request = json!({ "action": "purge", "target": target, "plan": scene.catalog.preview("purge", &target).await["plan"] });

        let database = scene.catalog.server.database.clone();
        let mode = if table == "deletions" { "ACCESS EXCLUSIVE" } else { "EXCLUSIVE" };
        let holder = database.connect().await;
        holder.batch_execute(&format!("BEGIN; LOCK TABLE {table} IN {mode} MODE")).await.unwrap();
        let purging = tokio::spawn(
            scene
                .catalog
                .api
                .request(reqwest::Method::POST, "/api/deletions")
                .json(&request)
                .send(),
        );
        let waiting = format!(
            "SELECT count(*) FROM pg_locks WHERE NOT granted AND relation = '{table}'::regclass
             AND database = (SELECT oid FROM pg_database WHERE datname = current_database())"
        );
        until(table, async || (database.count(&waiting).await > 0).then_some(())).await;
        scene.catalog.server.kill();
        assert!(purging.await.unwrap().is_err());
        holder.batch_execute("ROLLBACK").await.unwrap();
        scene.catalog.server.revive();

        assert_eq!(database.dump().contains(&words), !is_journalled, "{table}");
        assert_eq!(
            scene.agent.context("kestrel").await.contains(&words),
            !is_journalled,
            "{table}"
        );
        let receipt = scene.catalog.api.post("/api/deletions", &request).await.ok();
        assert_eq!(receipt["replayed"], is_journalled && table != "memory_quota", "{table}");
    }
    assert_eq!(scene.catalog.get("/api/deletions").await["total"], steps.len());
    scene.assert_chain_is_sound().await;
}
