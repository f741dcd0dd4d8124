//! Reading the catalog: search, filters, paging, totals and icons.

use hangar_tests::TestServer;
use serde_json::{Value, json};

use crate::documents::{checkout, column, days_ago, scan, with};

async fn catalog_of(projects: impl IntoIterator<Item = Value>) -> TestServer {
    let server = TestServer::start().await;
    server
        .operator()
        .post("/api/ingest", &with(scan(projects), &[("machine", json!("laptop"))]))
        .await
        .ok();
    server
}

async fn found(server: &TestServer, query: &str) -> String {
    column(&server.operator().get(&format!("/api/projects?{query}")).await.ok()["items"], "slug")
        .join(" ")
}

fn written_in(language: &str) -> (&'static str, Value) {
    (
        "languages",
        json!([{ "name": language, "bytes": 97, "share": 0.97 }, { "name": "Perl", "bytes": 3, "share": 0.03 }]),
    )
}

#[tokio::test]
async fn search_ignores_case_and_accents_and_ranks_names_first() {
    let described = |path, text: &str| with(checkout(path), &[("description", json!(text))]);
    let server = catalog_of([
        described("/code/almanac", "Tide tables for the Mañana ferry, 100% offline"),
        checkout("/code/riptide"),
        checkout("/code/tidewatch"),
        checkout("/code/Tide"),
        with(described("/code/notes", "東京の潮汐表"), &[written_in("C++")]),
    ])
    .await;
    for (typed, slugs) in [
        ("TÍDE", "tide tidewatch riptide almanac"),
        ("watch", "tidewatch"),
        ("manana+tab", "almanac"),
        ("ffline", "almanac"),
        ("潮汐", "notes"),
        ("c%2B%2B", "notes"),
        ("%25", "almanac"),
        ("_", ""),
        ("'):*%26!%00", ""),
    ] {
        assert_eq!(found(&server, &format!("q={typed}")).await, slugs, "{typed}");
    }
}

#[tokio::test]
async fn filters_combine_and_agree_with_the_totals() {
    let last_commit = |days| ("git.last_commit_at", json!(days_ago(days)));
    let by_claude = [
        ("git.agents", json!([{ "id": "claude", "commits": 4 }])),
        ("git.agent_commits", json!(4)),
    ];
    let server = catalog_of([
        with(with(checkout("/code/active"), &by_claude), &[last_commit(59), written_in("Rust"), ("git.stashes", json!(1))]),
        with(checkout("/code/paused"), &[last_commit(61), written_in("Rust"), ("git.commits", json!(50))]),
        with(checkout("/code/dormant"), &[last_commit(366), written_in("Go"), ("git.unpushed", json!(2))]),
        json!({ "path": "/code/loose", "name": "loose", "modified_at": days_ago(1) }),
        json!({ "path": "/code/broken", "name": "broken", "git": {}, "problems": [{ "file": ".git", "message": "corrupt" }] }),
    ])
    .await;
    for (query, slugs) in [
        ("q=&limit=&cursor=", "loose active paused dormant broken"),
        ("sort=risk", "loose dormant active broken paused"),
        ("sort=commits&limit=1", "paused"),
        ("state=active", "active"),
        ("state=paused", "paused"),
        ("state=dormant", "dormant"),
        ("state=no_git", "loose"),
        ("state=unknown", "broken"),
        ("backup=pushed", "paused"),
        ("attention=true", "loose active dormant broken"),
        ("language=rust&backup=unbacked", "active"),
        ("language=Perl", ""),
        ("agent=claude&machine=laptop", "active"),
        ("machine=studio", ""),
    ] {
        assert_eq!(found(&server, query).await, slugs, "{query}");
    }
    let overview = server.operator().get("/api/overview").await.ok();
    let totals = ["projects", "unbacked", "attention", "commits", "agent_commits"]
        .map(|total| overview[total].clone());
    assert_eq!(totals, [5, 3, 4, 60, 4]);
    assert_eq!(
        overview["languages"],
        json!([{ "name": "Rust", "projects": 2 }, { "name": "Go", "projects": 1 }])
    );
    assert_eq!(overview["agents"], json!([{ "id": "claude", "commits": 4, "projects": 1 }]));

    let at_risk = async |query: &str| {
        column(&server.operator().get(&format!("/api/risks?{query}")).await.ok()["items"], "slug")
            .join(" ")
    };
    assert_eq!(at_risk("").await, "loose dormant active broken");
    assert_eq!(at_risk("level=high&machine=laptop").await, "loose dormant");

    for (query, field) in [
        ("state=asleep", "state"),
        ("limit=0", "limit"),
        ("cursor=x", "cursor"),
        ("langauge=go", "langauge"),
    ] {
        let refusal = server
            .operator()
            .get(&format!("/api/projects?{query}"))
            .await
            .refused(400, "invalid_input");
        assert_eq!(refusal["field"], field);
    }
}

#[tokio::test]
async fn pages_hold_each_item_once_despite_ties_and_newcomers() {
    let tied = |index: u32| {
        let name = json!(["app", "app two"][index as usize % 2]);
        with(
            checkout(&format!("/code/p{index}")),
            &[("name", name), ("git.unpushed", json!(1 + index % 3))],
        )
    };
    let server = catalog_of((0..23).map(tied)).await;
    let lists = [
        "projects?sort=recent",
        "projects?sort=name",
        "projects?sort=risk",
        "projects?sort=commits",
        "projects?q=app",
        "risks?",
    ];
    for (round, list) in lists.iter().enumerate() {
        let whole = server.operator().get(&format!("/api/{list}&limit=9999")).await.ok();
        let (mut paged, mut cursor) = (Vec::new(), Some(String::new()));
        while let Some(after) = cursor {
            let page =
                server.operator().get(&format!("/api/{list}&limit=5&cursor={after}")).await.ok();
            paged.extend(column(&page["items"], "slug").into_iter().map(str::to_owned));
            cursor = page["next"].as_str().map(str::to_owned);
            // Sorts before the cursor, so an offset would now repeat an item.
            let newcomer = with(
                checkout(&format!("/a/{round}-{}", paged.len())),
                &[("git.unpushed", json!(1))],
            );
            let document = json!({ "format": 1, "machine": "laptop", "projects": [newcomer] });
            server.operator().post("/api/ingest", &document).await.ok();
        }
        let before = column(&whole["items"], "slug");
        paged.retain(|slug| before.contains(&slug.as_str()));
        assert_eq!(paged, before, "{list}");
    }
    let by_name = server.operator().get("/api/projects?sort=name&limit=1").await.ok();
    let other_order =
        format!("/api/projects?sort=risk&cursor={}", by_name["next"].as_str().unwrap());
    server.operator().get(&other_order).await.refused(400, "invalid_input");
}

#[tokio::test]
async fn an_icon_needs_a_credential_and_cannot_run() {
    // <svg/>
    let icon = json!({ "file": "logo.svg", "media_type": "image/svg+xml", "data": "PHN2Zy8+" });
    let server =
        catalog_of([with(checkout("/code/año"), &[("icon", icon)]), checkout("/code/plain")]).await;
    let address =
        server.operator().get("/api/projects/ano").await.ok()["icon"].as_str().unwrap().to_owned();
    server.anonymous().get(&address).await.refused(401, "unauthenticated");
    let reply = server.operator().get(&address).await;
    assert_eq!(
        (reply.bytes.as_slice(), reply.header("content-type")),
        (&b"<svg/>"[..], "image/svg+xml")
    );
    assert!(reply.header("content-security-policy").contains("sandbox"));
    server.operator().get("/api/projects/plain/icon").await.refused(404, "not_found");
}
