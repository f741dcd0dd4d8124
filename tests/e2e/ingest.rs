//! What a scan does to the catalog.

use hangar_tests::{Api, Reply, TestServer};
use reqwest::Method;
use serde_json::{Value, json};
use tokio::task::JoinSet;

use crate::documents::{checkout, column, days_ago, scan, with};

async fn machine(server: &TestServer, name: &str) -> Api {
    server.anonymous().with_token(&server.token("machine", name).await)
}

async fn ingest(machine: &Api, document: &Value) -> Value {
    machine.post("/api/ingest", document).await.ok()
}

async fn slugs(server: &TestServer) -> String {
    column(&server.operator().get("/api/projects?sort=name").await.ok()["items"], "slug").join(" ")
}

async fn project(server: &TestServer, slug: &str) -> Value {
    server.operator().get(&format!("/api/projects/{slug}")).await.ok()
}

#[tokio::test]
async fn a_repeat_adds_nothing_and_an_older_scan_changes_nothing() {
    let server = TestServer::start().await;
    let laptop = machine(&server, "laptop").await;
    let with_commits = |commits: u32, age: i64| {
        with(
            scan([with(checkout("/code/kestrel"), &[("git.commits", json!(commits))])]),
            &[("scanned_at", json!(days_ago(age)))],
        )
    };
    assert_eq!(ingest(&laptop, &with_commits(5, 3)).await["added"], 1);
    assert_eq!(ingest(&laptop, &with_commits(5, 2)).await["unchanged"], 1);
    assert_eq!(ingest(&laptop, &with_commits(6, 1)).await["updated"], 1);
    assert_eq!(ingest(&laptop, &with_commits(4, 2)).await["outdated"], 1);
    let kestrel = project(&server, "kestrel").await;
    assert_eq!(kestrel["checkouts"][0]["git"]["commits"], 6);
    assert_eq!(kestrel["history"].as_array().unwrap().len(), 2);

    // A clock that ran ahead once must not block the scans that follow.
    ingest(&laptop, &with_commits(7, -400)).await;
    assert_eq!(ingest(&laptop, &with_commits(8, 0)).await["updated"], 1);
}

#[tokio::test]
async fn history_keeps_the_first_snapshot_and_the_newest_thirty() {
    let server = TestServer::start().await;
    let laptop = machine(&server, "laptop").await;
    for commits in 1..=35 {
        ingest(
            &laptop,
            &scan([with(checkout("/code/kestrel"), &[("git.commits", json!(commits))])]),
        )
        .await;
    }
    let history = project(&server, "kestrel").await["history"].clone();
    let kept: Vec<_> = history
        .as_array()
        .unwrap()
        .iter()
        .map(|snapshot| snapshot["commits"].as_u64().unwrap())
        .collect();
    assert_eq!(kept, (6..=35).rev().chain([1]).collect::<Vec<_>>());
}

#[tokio::test]
async fn a_bad_checkout_is_named_and_costs_only_itself() {
    let server = TestServer::start().await;
    let laptop = machine(&server, "laptop").await;
    ingest(&laptop, &scan([checkout("/code/known")])).await;
    for (change, value, field) in [
        ("git.commits", json!(-1), "projects[1].git.commits"),
        ("git.agents", json!([{ "id": "claude" }]), "projects[1].git.agents[0].commits"),
        ("name", json!(" \n"), "projects[1].name"),
        ("path", json!("code/relative"), "projects[1].path"),
        ("path", json!(format!("/{}", "a".repeat(3000))), "projects[1].path"),
        (
            "icon",
            json!({ "file": "a", "media_type": "text/html", "data": "" }),
            "projects[1].icon.media_type",
        ),
        (
            "icon",
            json!({ "file": "a", "media_type": "image/png", "data": "?" }),
            "projects[1].icon.data",
        ),
    ] {
        let document =
            scan([checkout("/code/good"), with(checkout("/code/bad"), &[(change, value)])]);
        let refusal = laptop.post("/api/ingest", &document).await.refused(400, "invalid_input");
        assert_eq!(refusal["field"], field);
        assert!(refusal["error"].as_str().unwrap().contains(field));
    }
    assert_eq!(slugs(&server).await, "good known");
    assert_eq!(project(&server, "known").await["checkouts"][0]["missing_since"], Value::Null);

    let refused = async |body: Value, code| {
        laptop.post("/api/ingest", &body).await.refused(400, code)["field"].clone()
    };
    assert_eq!(refused(json!({ "format": 1, "projects": 7 }), "invalid_input").await, "projects");
    assert_eq!(refused(json!({ "projects": [] }), "invalid_input").await, "format");
    assert_eq!(refused(json!("a scan"), "invalid_input").await, "body");
    assert_eq!(
        refused(json!({ "format": 2, "projects": {} }), "unsupported_format").await,
        "format"
    );
}

#[tokio::test]
async fn odd_text_and_odd_dates_are_stored() {
    let server = TestServer::start().await;
    let laptop = machine(&server, "laptop").await;
    let odd = with(
        checkout("/code/año 日本'; DROP TABLE projects; --"),
        &[
            ("description", json!("Tides \0 and <b>alerts</b>")),
            ("git.remote", json!("https://dev:hunter2@example.com/dev/odd.git")),
            ("git.branch", json!("nul\0")),
            ("git.last_commit_at", json!("-009000-01-01T00:00:00Z")),
            ("git.activity", json!({ "last_week": "9999-12-27", "commits": [4_294_967_295_u32] })),
            ("added_by_a_later_release", json!(true)),
        ],
    );
    // As Windows PowerShell saves it.
    let utf16: Vec<u8> =
        format!("\u{feff}{}", scan([odd])).encode_utf16().flat_map(u16::to_le_bytes).collect();
    Reply::to(laptop.request(Method::POST, "/api/ingest").body(utf16)).await.ok();
    assert_eq!(slugs(&server).await, "ano-日本-drop-table-projects");
    let stored = project(&server, "ano-日本-drop-table-projects").await;
    assert_eq!(stored["description"], "Tides \u{fffd} and <b>alerts</b>");
    assert_eq!(stored["checkouts"][0]["git"]["remote"], "https://example.com/dev/odd");
}

#[tokio::test]
async fn only_a_complete_scan_marks_a_checkout_missing_and_nothing_is_deleted() {
    let server = TestServer::start().await;
    let (laptop, studio) = (machine(&server, "laptop").await, machine(&server, "studio").await);
    let unbacked = with(checkout("/code/gone"), &[("git.unpushed", json!(2))]);
    let everything = scan([checkout("/code/kept"), unbacked, checkout("/code-old/elsewhere")]);
    ingest(&laptop, &everything).await;

    let only_kept = scan([checkout("/code/kept")]);
    let unreadable = json!([{ "path": "/code", "depth": 6, "problems": [{ "file": "/code/gone", "message": "denied" }] }]);
    for (from, incomplete) in [
        (&laptop, scan([])),
        (&laptop, with(only_kept.clone(), &[("roots", unreadable)])),
        (&laptop, with(only_kept.clone(), &[("sent_earlier", json!(["/code/gone"]))])),
        (&laptop, with(only_kept.clone(), &[("scanned_at", json!(days_ago(1)))])),
        (&studio, with(only_kept.clone(), &[("machine", json!("laptop"))])),
    ] {
        assert_eq!(ingest(from, &incomplete).await["missing"], 0, "{incomplete}");
    }

    assert_eq!(ingest(&laptop, &only_kept).await["missing"], 1);
    assert_eq!(slugs(&server).await, "elsewhere gone kept");
    assert!(project(&server, "gone").await["checkouts"][0]["missing_since"].is_string());
    assert_eq!(server.operator().get("/api/risks").await.ok()["total"], 0);

    ingest(&laptop, &everything).await;
    assert!(project(&server, "gone").await["checkouts"][0]["missing_since"].is_null());
    assert_eq!(server.operator().get("/api/risks").await.ok()["total"], 1);
}

#[tokio::test]
async fn checkouts_of_one_repository_make_one_project() {
    let server = TestServer::start().await;
    let (laptop, studio) = (machine(&server, "laptop").await, machine(&server, "studio").await);
    let from_template = |path| with(checkout(path), &[("git.root_commit.id", json!("template"))]);
    ingest(
        &laptop,
        &scan([
            checkout("/code/kestrel"),
            from_template("/code/shop"),
            from_template("/code/blog"),
        ]),
    )
    .await;

    let over_ssh = [
        ("git.remote", json!("git@example.com:Dev/Kestrel.git")),
        ("git.last_commit_at", json!(days_ago(1))),
        ("git.unpushed", json!(3)),
        ("name", json!("Kestrel 2")),
    ];
    let without_remote =
        [("git.remote", Value::Null), ("git.root_commit.id", json!("root-of-kestrel"))];
    let namesake = json!({ "path": r"C:\work\shop", "name": "shop" });
    let projects = [
        with(checkout(r"C:\old\k"), &without_remote),
        with(checkout(r"C:\work\k"), &over_ssh),
        namesake,
    ];
    ingest(&studio, &with(scan(projects), &[("os", json!("windows"))])).await;

    assert_eq!(slugs(&server).await, "blog kestrel shop shop-work");
    let kestrel = project(&server, "kestrel").await;
    assert_eq!(kestrel["name"], "Kestrel 2", "the live checkout names it, and the slug stays");
    assert_eq!(column(&kestrel["checkouts"], "machine"), ["studio", "laptop", "studio"]);
    let remedy = &kestrel["checkouts"][0]["risks"][0]["remedy"]["command"];
    assert_eq!(remedy, r"cd -LiteralPath 'C:\work\k'; if ($?) { git push --all }");

    let moved =
        with(checkout("/code/kestrel"), &[("git.remote", json!("https://example.com/dev/blog"))]);
    ingest(&laptop, &scan([moved])).await;
    assert_eq!(
        project(&server, "kestrel").await["checkouts"].as_array().unwrap().len(),
        3,
        "a known checkout stays"
    );
}

#[tokio::test(flavor = "multi_thread")]
async fn scans_that_arrive_together_agree() {
    let server = TestServer::start().await;
    let mut scans = JoinSet::new();
    for name in ["laptop", "studio", "nas"] {
        let machine = machine(&server, name).await;
        for is_reversed in [false, true] {
            let mut projects: Vec<_> =
                (0..12).map(|index| checkout(&format!("/code/app{index}"))).collect();
            if is_reversed {
                projects.reverse();
            }
            let machine = machine.clone();
            scans.spawn(async move {
                ingest(&machine, &scan(projects)).await["added"].as_u64().unwrap()
            });
        }
    }
    assert_eq!(scans.join_all().await.iter().sum::<u64>(), 36);
    let listed = server.operator().get("/api/projects").await.ok();
    assert_eq!(listed["total"], 12);
    assert!(
        listed["items"].as_array().unwrap().iter().all(|card| card["checkouts"] == 3),
        "{listed}"
    );
}

#[tokio::test]
async fn an_operator_names_the_machine() {
    let server = TestServer::start().await;
    let document = scan([checkout("/code/kestrel")]);
    assert_eq!(
        server.operator().post("/api/ingest", &document).await.refused(400, "invalid_input")["field"],
        "machine"
    );
    ingest(&server.operator(), &with(document, &[("machine", json!("attic"))])).await;
    let machines = server.operator().get("/api/machines").await.ok();
    assert_eq!(column(&machines["items"], "name"), ["attic"]);
    assert_eq!(column(&machines["items"][0]["roots"], "path"), ["/code"]);
}
