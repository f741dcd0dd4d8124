//! OSV's batches, pages and records.

use hangar_api::dependencies::Ecosystem::{self, *};
use hangar_api::enrichment::LookupFailureKind;
use hangar_catalog::osv::assess;
use hangar_mocks::Service::Osv;
use hangar_mocks::{Advisory, Fault, Mocks};
use hangar_registry::{BATCH, Listed, PackageVersion};
use serde_json::{Value, json};
use strum::VariantArray;

use crate::{name, pass, version};

fn ids(listed: &Option<Vec<Listed>>) -> Vec<&str> {
    listed.as_ref().unwrap().iter().map(|listed| listed.id.as_str()).collect()
}

fn queries(mocks: &Mocks) -> Vec<Vec<Value>> {
    let body = |body: &str| serde_json::from_str::<Value>(body).unwrap();
    let requests = mocks.requests_to(Osv);
    requests.iter().map(|it| body(&it.body)["queries"].as_array().unwrap().clone()).collect()
}

fn many(count: usize) -> Vec<PackageVersion> {
    (0..count).map(|number| version(Npm, &format!("tide-{number}"), "1.0.0")).collect()
}

#[tokio::test]
async fn each_ecosystems_advisories_are_listed_in_order_and_can_be_assessed() {
    let mocks = Mocks::start();
    let mut versions = Vec::new();
    for &ecosystem in Ecosystem::VARIANTS {
        let (id, name) = (format!("GHSA-{ecosystem}"), name(ecosystem));
        mocks.advise(Advisory::new(&id, ecosystem, name, &["1.0.0"]).fixed("1.1.0"));
        versions.extend([version(ecosystem, name, "1.0.0"), version(ecosystem, name, "1.1.0")]);
    }
    let services = pass(&mocks);
    let lists = services.listed(&versions).await.unwrap();
    assert_eq!(lists.len(), versions.len());
    for (&ecosystem, lists) in Ecosystem::VARIANTS.iter().zip(lists.chunks(2)) {
        assert_eq!(ids(&lists[0]), [format!("GHSA-{ecosystem}")]);
        assert_eq!(lists[1], Some(Vec::new()));
        let listed = &lists[0].as_ref().unwrap()[0];
        let record = services.record(&listed.id).await.unwrap().unwrap();
        assert_eq!(record.modified, listed.modified);
        let upgrade = assess(ecosystem, name(ecosystem), "1.0.0", &[&record]).upgrade;
        assert!(upgrade.is_some_and(|it| it.ends_with("1.1.0")), "{ecosystem}");
    }
    assert_eq!(services.record("GHSA-none").await, Ok(None));
}

#[tokio::test]
async fn a_query_is_in_osvs_spelling_and_holds_nothing_else() {
    let mocks = Mocks::start();
    let versions = [
        version(Pypi, "Tide_Watch", "1!2.0"),
        version(Go, "harbour.example/Tide", "v2.0.0+incompatible"),
        version(Cargo, "tide", "1.0.0"),
        version(Composer, "Harbour/Tide", "v1.0.0"),
    ];
    pass(&mocks).listed(&versions).await.unwrap();
    let expected = json!([[
        { "package": { "ecosystem": "PyPI", "name": "tide-watch" }, "version": "1!2.0" },
        { "package": { "ecosystem": "Go", "name": "harbour.example/Tide" }, "version": "2.0.0+incompatible" },
        { "package": { "purl": "pkg:cargo/tide" }, "version": "1.0.0" },
        { "package": { "ecosystem": "Packagist", "name": "harbour/tide" }, "version": "v1.0.0" },
    ]]);
    assert_eq!(json!(queries(&mocks)), expected);
}

#[tokio::test]
async fn only_the_queries_with_another_page_are_sent_again() {
    let mocks = Mocks::start();
    for (id, name) in [("A", 0), ("B", 1), ("C", 1), ("D", 1), ("E", 2), ("F", 2)] {
        mocks.advise(Advisory::new(id, Npm, &format!("tide-{name}"), &["1.0.0"]));
    }
    let lists = pass(mocks.page_size(1)).listed(&many(4)).await.unwrap();
    let lists: Vec<_> = lists.iter().map(|list| ids(list).concat()).collect();
    assert_eq!(lists, ["A", "BCD", "EF", ""]);
    assert_eq!(queries(&mocks).iter().map(Vec::len).collect::<Vec<_>>(), [4, 2, 1]);
}

#[tokio::test]
async fn more_than_a_batch_is_split() {
    let mocks = Mocks::start();
    mocks.advise(Advisory::new("A", Npm, &format!("tide-{BATCH}"), &["1.0.0"]));
    let lists = pass(&mocks).listed(&many(BATCH + 1)).await.unwrap();
    assert_eq!(ids(&lists[BATCH]), ["A"]);
    assert_eq!(queries(&mocks).iter().map(Vec::len).collect::<Vec<_>>(), [BATCH, 1]);
}

#[tokio::test]
async fn a_version_that_cannot_be_asked_about_spares_the_rest() {
    let mocks = Mocks::start();
    mocks.advise(Advisory::new("A", Npm, "tide-6", &["1.0.0"])).reject("tide-5");
    let mut versions = many(8);
    for (package, inexact) in versions.iter_mut().zip(["", "1.*", "^1.0", "${tide}"]) {
        package.version = inexact.into();
    }
    let lists = pass(&mocks).listed(&versions).await.unwrap();
    let counts: Vec<_> = lists.iter().map(|list| list.as_ref().map(Vec::len)).collect();
    assert_eq!(counts, [None, None, None, None, Some(0), None, Some(1), Some(0)]);
    assert_eq!(queries(&mocks)[0].len(), 4);
}

#[tokio::test]
async fn a_service_that_rejects_everything_has_not_found_nothing() {
    for (status, count) in [(400, 1), (400, 3), (400, BATCH), (404, 3)] {
        let mocks = Mocks::start();
        mocks.fail(Osv, Fault::Status(status));
        let failure = pass(&mocks).listed(&many(count)).await.unwrap_err();
        assert_eq!(failure.kind, LookupFailureKind::Refused);
        assert!(mocks.requests().len() < 50);
    }
}

#[tokio::test]
async fn an_answer_that_is_short_endless_or_malformed_is_a_failure() {
    for body in [
        json!({}),
        json!({ "results": [] }),
        json!({ "results": [{ "next_page_token": "again" }] }),
        json!({ "results": [{ "vulns": [{ "id": "../a", "modified": "" }] }] }),
    ] {
        let mocks = Mocks::start();
        mocks.fail(Osv, Fault::Body(body.to_string()));
        let services = pass(&mocks);
        assert_eq!(services.listed(&many(1)).await.unwrap_err().kind, LookupFailureKind::BadReply);
        assert_eq!(services.record("A").await.unwrap_err().kind, LookupFailureKind::BadReply);
    }
}
