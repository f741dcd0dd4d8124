//! What is asked, when, and by whom.

use std::sync::Arc;

use hangar_api::dependencies::Ecosystem;
use hangar_mocks::{Advisory, Package, Service};
use hangar_tests::{Reply, TestServer};
use reqwest::Method;
use serde_json::{Value, json};

use super::{Catalog, asking, npm, project};
use crate::documents::{column, with};

#[tokio::test]
async fn new_packages_of_all_nine_ecosystems_are_looked_up_unasked_and_once_a_day() {
    let catalog = Catalog::start().await;
    catalog.pass(false).await;
    let cases = [
        (Ecosystem::Npm, "@scope/left", "1.9.0", "1.10.0", "minor"),
        (Ecosystem::Pub, "path_kit", "1.0.0", "1.0.1", "patch"),
        (Ecosystem::Pypi, "tidal-maths", "2.0rc1", "2.0", "prerelease"),
        (Ecosystem::Go, "example.com/Tide/tables", "v1.2.0", "v1.3.0", "minor"),
        (Ecosystem::Cargo, "knots", "0.4.9", "0.5.0", "major"),
        (Ecosystem::Rubygems, "mooring", "3.1", "3.1.0.1", "patch"),
        (Ecosystem::Composer, "harbour/buoy", "v2.4.0", "v3.0.0", "major"),
        (Ecosystem::Maven, "org.example:keel", "5.9", "5.10", "minor"),
        (Ecosystem::Nuget, "Example.Rudder", "4.0.0", "4.0.1", "patch"),
    ];
    for (ecosystem, name, used, latest, _) in cases {
        catalog.mocks.publish(ecosystem, name, Package::new([used, latest]));
        catalog.mocks.advise(
            Advisory::new(&format!("OSV-{ecosystem}"), ecosystem, name, &[used]).fixed(latest),
        );
    }
    let used = cases.map(|(ecosystem, name, used, ..)| {
        with(npm(name, used), &[("ecosystem", json!(ecosystem))])
    });
    catalog.ingest([project("skiff", used)]).await;

    catalog.until("/api/projects", |page| page["items"][0]["packages"]["advisories"] == 9).await;
    for (ecosystem, name, _, latest, gap) in cases {
        let found = catalog.dependency("skiff", name).await;
        assert_eq!((&found["latest"], &found["gap"]), (&json!(latest), &json!(gap)), "{found}");
        assert_eq!(column(&found["advisories"], "id"), [format!("OSV-{ecosystem}")]);
        assert_eq!(found["upgrade"], latest);
    }

    catalog.mocks.forget_requests();
    catalog.pass(false).await;
    assert_eq!(catalog.mocks.requests().len(), 0);

    catalog.mocks.publish(
        Ecosystem::Cargo,
        "knots",
        Package::new(["0.4.9", "0.4.10"]).yanked(["0.4.9"]),
    );
    catalog.let_a_day_pass().await;
    let before = catalog.get("/api/enrichment").await["finished"].as_i64();
    catalog.sql("UPDATE enrichment SET next_pass_at = now()").await;
    catalog.until("/api/enrichment", |now| now["finished"].as_i64() > before).await;
    let knots = catalog.dependency("skiff", "knots").await;
    assert_eq!((&knots["latest"], &knots["yanked"]), (&json!("0.4.10"), &json!(true)));
    assert_eq!(
        catalog.mocks.paths(Service::Osv),
        ["/v1/querybatch"],
        "records are kept until they are modified"
    );
    let in_half_a_day = "SELECT count(*) FROM enrichment WHERE next_pass_at - now() BETWEEN '11 hours' AND '12 hours'";
    assert_eq!(catalog.server.database.count(in_half_a_day).await, 1);
}

#[tokio::test]
async fn no_private_name_leaves_and_none_takes_a_namesakes_facts() {
    let mut catalog = Catalog::start().await;
    catalog.mocks.answer_any(Package::new(["1.0.0", "2.0.0"]));
    catalog.mocks.advise(Advisory::new("GHSA-aaaa", Ecosystem::Npm, "shared", &["1.0.0"]));
    let private = |name| with(npm(name, "1.0.0"), &[("private", json!(true))]);
    let from = |source, name| with(npm(name, "1.0.0"), &[("source", json!(source))]);
    let office = project(
        "office",
        [private("hush-a"), private("shared"), from("git", "hush-b"), from("workspace", "hush-c")],
    );
    catalog
        .ingest([
            office.clone(),
            project("open", [npm("shared", "1.0.0"), npm("@corp/old", "1.0.0")]),
        ])
        .await;
    catalog.pass(true).await;
    let namesake = catalog.dependency("office", "shared").await;
    assert_eq!(namesake["lookup"], "private");
    assert_eq!(
        [&namesake["latest"], &namesake["gap"], &namesake["advisories_checked_at"]],
        [&Value::Null; 3]
    );
    assert_eq!(catalog.dependency("office", "hush-b").await["lookup"], "not_from_registry");
    assert_eq!(catalog.get("/api/advisories?project=office").await["total"], 0);
    assert_eq!(catalog.points("office", "advisories").await, Value::Null);
    let sent = |catalog: &Catalog| format!("{:?}", catalog.mocks.requests());
    assert!(sent(&catalog).contains("shared") && !sent(&catalog).contains("hush"));

    // The patterns hold for what is stored already, and outlast a start without them.
    for patterns in ["@corp/*", ""] {
        catalog.server.kill();
        catalog.mocks.forget_requests();
        catalog.server.host.set("HANGAR_PRIVATE_PACKAGES", patterns);
        catalog.server.revive();
        catalog.api = catalog.server.operator();
        catalog.pass(true).await;
        assert_eq!(catalog.dependency("open", "corp").await["lookup"], "private");
        assert!(!sent(&catalog).contains("corp"));
    }
    catalog.ingest([office, project("open", [npm("@corp/new", "1.0.0")])]).await;
    catalog.pass(true).await;
    assert!(!sent(&catalog).contains("corp"));
}

#[tokio::test]
async fn of_two_replicas_one_asks() {
    let catalog = Catalog::start().await;
    let mut other = TestServer::spawn(Arc::clone(&catalog.server.database), asking(&catalog.mocks));
    other.wait_until_listening();
    catalog
        .mocks
        .answer_any(Package::new(["1.0.0"]))
        .latency(std::time::Duration::from_millis(200));
    catalog
        .ingest([project("fleet", (0..80).map(|number| npm(&format!("p{number}"), "1.0.0")))])
        .await;
    let ended = catalog.pass(false).await;
    assert_eq!(ended["sources"][0]["answered"], 80);
    let mut paths = catalog.mocks.paths(Ecosystem::Npm);
    let asked = paths.len();
    paths.sort();
    paths.dedup();
    assert_eq!(paths.len(), asked);
    assert_eq!(catalog.mocks.paths(Service::Osv).len(), 1);
}

#[tokio::test]
async fn packages_show_who_uses_which_version() {
    let catalog = Catalog::start().await;
    catalog.mocks.answer_any(Package::new(["9.0.0", "10.0.0"]));
    catalog
        .mocks
        .advise(Advisory::new("GHSA-aaaa", Ecosystem::Npm, "sail", &["9.0.0"]).severity("HIGH"));
    let transitive = with(npm("sail", "9.0.0"), &[("direct", json!(false))]);
    let projects = [
        project("cutter", [npm("sail", "10.0.0"), transitive, npm("sailcloth", "10.0.0")]),
        project("ketch", [npm("sail", "9.0.0"), npm("sailcloth", "10.0.0")]),
        project(
            "yawl",
            [npm("sailcloth", "10.0.0"), with(npm("anchor", ""), &[("version", Value::Null)])],
        ),
    ];
    catalog.ingest(projects).await;
    catalog.pass(false).await;

    let names = async |query: &str| {
        column(&catalog.get(&format!("/api/packages?{query}")).await["items"], "name").join(" ")
    };
    assert_eq!(names("").await, "sailcloth sail anchor");
    assert_eq!(names("q=SAIL").await, "sail sailcloth");
    assert_eq!([names("outdated=true").await, names("vulnerable=true").await], ["sail", "sail"]);
    let next = catalog.get("/api/packages?sort=versions&limit=1").await["next"].clone();
    assert_eq!(
        names(&format!("sort=versions&cursor={}", next.as_str().unwrap())).await,
        "sailcloth anchor"
    );

    let sail = catalog.get("/api/packages?q=sail").await["items"][0].clone();
    assert_eq!(column(&sail["versions"], "version"), ["10.0.0", "9.0.0"]);
    assert_eq!([&sail["projects"], &sail["versions"][1]["projects"]], [2, 2]);
    assert_eq!([&sail["versions"][1]["gap"], &sail["versions"][1]["severity"]], ["major", "high"]);
    let uses = catalog.get(&format!("/api/packages/{}/uses", sail["id"])).await;
    assert_eq!(column(&uses["items"], "gap"), ["current", "major", "major"]);
    assert_eq!(
        catalog.dependency("yawl", "anchor").await["gap"],
        Value::Null,
        "a range is never current"
    );
    let shown = catalog.operator().hangar(&["packages", "sail"]).success().stdout;
    assert!(shown.contains("10.0.0, 9.0.0 ×2") && shown.contains("ketch"), "{shown}");

    let hide = catalog
        .api
        .request(Method::PATCH, "/api/projects/ketch/marks")
        .json(&json!({ "hidden": true }));
    Reply::to(hide).await.ok();
    catalog.until("/api/packages?q=sail", |page| page["items"][0]["projects"] == 1).await;
}
