//! What the server makes of what a worker saw.

use jiff::Timestamp;
use serde_json::{Value, json};

use super::desk::{sha256, sighting, text};
use super::{KESTREL, TIDEWATCH, id_in, never_says, says, two_projects};
use crate::documents::{checkout, column, days_ago, with};

fn until_now() -> (&'static str, Value) {
    ("covered", json!({ "from": days_ago(1), "until": Timestamp::now() }))
}

#[tokio::test]
async fn a_reception_rises_with_the_evidence_and_never_falls() {
    let (catalog, _) = two_projects().await;
    let desk = catalog.machine("desk").await;
    let kept = catalog.write(json!({ "project": "kestrel", "text": "Tabs" })).await;
    let lost = catalog.write(json!({ "project": "kestrel", "text": "Cents" })).await;
    let before = desk.offer(&[]).await;
    catalog.consent("allow", None, 1).await;
    let offer = desk.offer(&[]).await;
    let reception = async || catalog.delivery(&offer).await["reception"].clone();
    assert_eq!(catalog.delivery(&offer).await["doubt"], "not_read");

    desk.capture(&[until_now()]).await;
    assert_eq!(reception().await, "not_observed");
    assert_eq!(catalog.delivery(&before).await["doubt"], "not_allowed");

    let cut = [("whole", Value::Null), ("units", json!([sha256(&format!("- Tabs ({kept})"))]))];
    let cut = ("sightings", json!([with(sighting(&offer), &cut)]));
    desk.capture(std::slice::from_ref(&cut)).await;
    assert_eq!(reception().await, "partial");
    for (note, expected) in [(&kept, "full"), (&lost, "not_observed")] {
        let last = catalog.get(&format!("/api/notes/{note}")).await["last_delivery"].clone();
        assert_eq!(
            (&last["reception"], &last["delivery"]["machine"]),
            (&json!(expected), &json!("desk"))
        );
    }
    let standing = async || catalog.get("/api/memory/status").await["agents"][0].clone();
    assert!(standing().await["invoked_at"].is_string() && standing().await["hooks"].is_null());
    assert_eq!(standing().await["versions"][0]["verified_at"], Value::Null);

    let whole = ("sightings", json!([sighting(&offer)]));
    for batch in [whole.clone(), whole, cut, until_now()] {
        desk.capture(&[batch]).await;
        assert_eq!(reception().await, "full");
    }
    let version = standing().await["versions"][0].clone();
    assert!(version["version"] == "1.2.3" && version["verified_at"].is_string(), "{version}");

    let owner = catalog.operator();
    let counts = json!({ "full": 1, "partial": 0, "not_observed": 0, "unknown": 1 });
    assert_eq!(owner.json(&["memory", "status"])["receipts"], counts);
    let run = |args: &[&str]| owner.hangar(args).success().stdout;
    says(&run(&["memory"]), "in 1.2.3");
    says(&run(&["notes", "list", "--project", "kestrel"]), "Last delivered to Codex on desk");
    says(&run(&["memory", "deliveries", "--unit", &kept]), "arrived whole");
    says(&run(&["memory", "deliveries", offer["id"].as_str().unwrap()]), text(&offer));
}

#[tokio::test]
async fn an_offer_counts_only_in_its_own_session_and_at_its_own_site() {
    let (catalog, agent) = two_projects().await;
    let (desk, laptop) = (catalog.machine("desk").await, catalog.machine("laptop").await);
    catalog.consent("allow", None, 1).await;
    catalog.consent("revoke", Some("tidewatch"), 0).await;
    let own = desk.offer(&[]).await;
    let brief = agent
        .call("context", json!({ "path": KESTREL, "contextId": text(&own).split('"').nth(1) }))
        .await;
    let clone = json!({ "top": KESTREL, "remote": "https://example.com/dev/kestrel" });
    let others = [
        (desk.offer(&[("session", json!("two"))]).await, "not_read"),
        (desk.offer(&[("session", Value::Null)]).await, "no_session"),
        (desk.offer(&[("session", json!("not an id"))]).await, "no_session"),
        (desk.offer(&[("subagent", json!("helper"))]).await, "no_session"),
        (desk.offer(&[("agent", json!("gemini"))]).await, "no_site"),
        (desk.offer(&[("folder", json!(TIDEWATCH))]).await, "not_allowed"),
        (laptop.offer(&[("repository", clone)]).await, "not_read"),
        (catalog.delivery(&json!({ "id": id_in(&brief, "o-") })).await, "no_site"),
    ];
    let mut seen: Vec<Value> = others.iter().map(|(offer, _)| sighting(offer)).collect();
    seen.push(with(sighting(&own), &[("site", json!("edit"))]));
    desk.capture(&[("sightings", json!(seen)), until_now()]).await;
    for (offer, doubt) in &others {
        assert_eq!(catalog.delivery(offer).await["doubt"], *doubt, "{offer}");
    }
    assert_eq!(catalog.delivery(&own).await["reception"], "not_observed");
    laptop.send(&desk.batch().await, &[]).await.refused(404, "not_found");
}

#[tokio::test]
async fn facts_are_stored_once_and_only_in_their_closed_shapes() {
    let (catalog, _) = two_projects().await;
    let desk = catalog.machine("desk").await;
    catalog.consent("allow", None, 2).await;
    let paths = json!(["src/a.rs", "/home/canary", "../canary", "a\ncanary"]);
    let facts = [
        json!({ "kind": "edit", "tool": "canary", "paths": paths, "outside": false, "change": "create" }),
        json!({ "kind": "command", "family": "canary", "line": "echo canary" }),
        json!({ "kind": "test_result", "outcome": "fail", "passed": 3, "failed": 1, "skipped": null }),
        json!({ "kind": "commit", "id": "the canary" }),
        json!({ "kind": "receipt_seen", "contracts": ["canary"] }),
        json!({ "kind": "canary" }),
    ];
    let placed = |(fact, index): (Value, u16)| {
        with(fact, &[("record", json!("r1")), ("index", json!(index)), ("at", json!(days_ago(1)))])
    };
    let facts = json!(Vec::from_iter(facts.into_iter().zip(0..).map(placed)));
    for _ in 0..2 {
        desk.capture(&[("facts", facts.clone()), ("version", json!("a canary"))]).await;
    }
    let sessions = catalog.get("/api/memory/sessions?project=kestrel").await;
    let session = &sessions["items"][0];
    assert_eq!(
        (&session["edited"], &session["tally"]["tests_failed"]),
        (&json!(["src/a.rs"]), &json!(1))
    );
    let id = session["id"].as_str().unwrap();
    let stored = catalog.get(&format!("/api/memory/sessions/{id}/facts")).await;
    assert_eq!(column(&stored["items"], "kind"), ["edit", "command", "test_result"]);
    let rows = "SELECT count(*) FROM facts, captured_sessions AS sessions WHERE facts::text || sessions::text ~ 'canary'";
    assert_eq!(catalog.server.database.count(rows).await, 0);
    never_says(&catalog.get("/api/memory/sessions?project=tidewatch").await.to_string(), id);

    let run = |args: &[&str]| catalog.operator().hangar(args).success().stdout;
    says(&run(&["memory", "sessions"]), "1 failing test run");
    says(&run(&["memory", "sessions", id]), "edited src/a.rs, something outside");
}

#[tokio::test]
async fn an_unsigned_commit_is_credited_for_as_long_as_it_is_in_the_history() {
    let (catalog, _) = two_projects().await;
    let desk = catalog.machine("desk").await;
    catalog.consent("allow", None, 2).await;
    let commit = |letter: &str, day: u8, agents: &[&str]| {
        json!({ "id": letter.repeat(40), "subject": "Work", "author": "Dev", "email": "", "agents": agents,
                "at": format!("2020-01-0{day}T00:00:00Z") })
    };
    let scan = async |recent: Value| {
        let changes = [("git.recent_commits", recent), ("git.agent_commits", json!(0))];
        catalog.ingest([with(checkout(KESTREL), &changes)]).await;
    };
    let git = async || catalog.get("/api/projects/kestrel").await["checkouts"][0]["git"].clone();
    let (root, signed) = (commit("0", 1, &[]), commit("b", 3, &["claude"]));
    scan(json!([signed, commit("a", 2, &[]), root])).await;
    let claim = |letter: &str| json!({ "record": letter, "index": 0, "at": null, "kind": "commit", "id": letter.repeat(7) });
    desk.capture(&[("facts", json!([claim("a"), claim("b"), claim("c")]))]).await;
    let recent = git().await["recent_commits"].clone();
    assert_eq!((&recent[0]["agents"], &recent[0]["credited"]), (&json!(["claude"]), &Value::Null));
    assert_eq!((&recent[1]["agents"], &recent[1]["credited"]), (&json!(["codex"]), &json!(true)));
    assert_eq!(catalog.get("/api/projects?agent=codex").await["total"], 1);

    // One arrives after its claim, one scrolls out of sight, and then the first is amended.
    scan(json!([commit("c", 4, &[]), signed])).await;
    assert_eq!(git().await["agents"], json!([{ "id": "codex", "commits": 2 }]));
    scan(json!([commit("d", 5, &[]), signed])).await;
    assert_eq!(git().await["agent_commits"], 1);
}
