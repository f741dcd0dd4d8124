//! What each registry is asked, and what is made of its answer.

use hangar_api::dependencies::Ecosystem::{self, *};
use hangar_api::enrichment::LookupFailureKind;
use hangar_mocks::{Fault, Mocks, Package, Service};
use hangar_registry::{Release, Services};
use serde_json::json;
use strum::VariantArray;

use crate::{name, pass, release, settings};

fn package() -> Package {
    Package::new(["1.2.0", "1.9.0", "1.10.0", "1.11.0", "2.0.0-rc1"]).yanked(["1.2.0", "1.11.0"])
}

/// What comes of a registry that answers every request with `body`.
async fn reading(ecosystem: Ecosystem, body: impl ToString) -> Option<Release> {
    let mocks = Mocks::start();
    mocks.fail(ecosystem, Fault::Body(body.to_string()));
    pass(&mocks).release(ecosystem, name(ecosystem)).await.unwrap()
}

#[tokio::test]
async fn each_registry_gives_the_latest_with_its_deprecation_and_yanks() {
    let yanks = &["1.11.0", "1.2.0"][..];
    #[rustfmt::skip]
    let rows = [
        (Npm, "@Harbour/tide", &["/@Harbour%2Ftide/latest"][..], Some("swell"), &[][..]),
        (Pypi, "Tide_.Watch", &["/pypi/tide-watch/json"], Some(""), yanks),
        (Cargo, "Tide_watch", &["/ti/de/tide_watch"], None, yanks),
        (Cargo, "Sea", &["/3/s/sea"], None, yanks),
        (Cargo, "io", &["/2/io"], None, yanks),
        (Cargo, "x", &["/1/x"], None, yanks),
        (Rubygems, "tide", &["/api/v1/gems/tide.json"], None, &[]),
        (Composer, "Harbour/tide", &["/p2/harbour/tide.json"], Some("Replaced by swell"), &[]),
        (Pub, "tide", &["/api/packages/tide"], Some("Replaced by swell"), yanks),
        (Maven, "example.harbour:tide_2.13", &["/example/harbour/tide_2.13/maven-metadata.xml"], None, &[]),
        (Nuget, "Harbour.Tide", &[
            "/v3-flatcontainer/harbour.tide/index.json",
            "/v3/registration5-gz-semver2/harbour.tide/index.json",
        ], Some("swell"), yanks),
    ];
    for (ecosystem, name, paths, deprecated, yanked) in rows {
        let mocks = Mocks::start();
        mocks.publish(ecosystem, name, package().deprecated("swell"));
        let mut found = pass(&mocks).release(ecosystem, name).await.unwrap();
        found.iter_mut().for_each(|release| release.yanked.sort());
        assert_eq!(found, release("1.10.0", deprecated, yanked), "{ecosystem}");
        assert_eq!(mocks.paths(ecosystem), paths);
    }
}

#[tokio::test]
async fn a_plain_package_has_no_notice_and_an_unknown_one_no_release() {
    for &ecosystem in Ecosystem::VARIANTS {
        let (mocks, name) = (Mocks::start(), name(ecosystem));
        let services = pass(&mocks);
        assert_eq!(services.release(ecosystem, name).await, Ok(None), "{ecosystem}");

        mocks.publish(ecosystem, name, Package::new(["0.1.0-beta.1", "0.1.0-beta.2"]));
        let latest = if ecosystem == Go { "v0.1.0-beta.2" } else { "0.1.0-beta.2" };
        assert_eq!(services.release(ecosystem, name).await, Ok(release(latest, None, &[])));

        mocks.publish(ecosystem, name, Package::new(["1.0.0"]).yanked(["1.0.0"]));
        assert_eq!(services.release(ecosystem, name).await, Ok(None), "{ecosystem}");

        mocks.fail(ecosystem, Fault::Status(410));
        assert_eq!(services.release(ecosystem, name).await, Ok(None), "{ecosystem}");
    }
}

#[tokio::test]
async fn requests_name_hangar_and_ask_for_the_right_type() {
    let mocks = Mocks::start();
    for (ecosystem, accept) in [(Npm, "application/json"), (Pub, "application/vnd.pub.v2+json")] {
        pass(&mocks).release(ecosystem, "tide").await.unwrap();
        let headers = &mocks.requests_to(ecosystem)[0].headers;
        assert_eq!(headers["accept"], accept);
        assert_eq!(headers["accept-encoding"], "gzip");
        assert!(headers["user-agent"].to_str().unwrap().starts_with("Hangar/"));
    }
}

#[tokio::test]
async fn a_notice_becomes_one_short_line_and_a_version_must_look_like_one() {
    let notice = format!("Use\n\u{1b}[31mswell\0 {}", "now ".repeat(500));
    let found = reading(Npm, json!({ "version": "1.0.0", "deprecated": notice })).await;
    let notice = found.unwrap().deprecated.unwrap();
    assert!(notice.starts_with("Use swell now") && notice.chars().count() <= 300, "{notice}");

    for (deprecated, read) in [(json!(""), None), (json!(false), None), (json!(true), Some(""))] {
        let found = reading(Npm, json!({ "version": "1.0.0", "deprecated": deprecated })).await;
        assert_eq!(found, release("1.0.0", read, &[]));
    }
    assert_eq!(reading(Npm, json!({ "version": "1.0\u{0}" })).await, None);
}

#[tokio::test]
async fn pypi_yanks_a_release_only_with_all_its_files() {
    let (kept, yanked) = (json!({ "yanked": false }), json!({ "yanked": true }));
    let releases = json!({ "1.0": [kept, yanked], "1.5": [], "2.0": [yanked] });
    let project = json!({ "info": { "version": "2.0", "yanked": true }, "releases": releases });
    assert_eq!(reading(Pypi, project).await, release("1.0", None, &["2.0"]));
    let without_releases = json!({ "info": { "version": "2.0" } });
    assert_eq!(reading(Pypi, without_releases).await, release("2.0", None, &[]));
}

#[tokio::test]
async fn a_document_of_every_release_may_pass_four_megabytes() {
    let padding = " ".repeat(9 << 20);
    let project = json!({ "info": { "version": "2.0", "description": padding } });
    assert_eq!(reading(Pypi, project).await, release("2.0", None, &[]));
    let package = json!({ "latest": { "version": "2.0.0", "pubspec": padding } });
    assert_eq!(reading(Pub, package).await, release("2.0.0", None, &[]));
}

#[tokio::test]
async fn only_cargo_takes_451_for_absent() {
    let mocks = Mocks::start();
    mocks.fail(Cargo, Fault::Status(451)).fail(Npm, Fault::Status(451));
    assert_eq!(pass(&mocks).release(Cargo, "tide").await, Ok(None));
    let failure = pass(&mocks).release(Npm, "tide").await.unwrap_err();
    assert_eq!(failure.kind, LookupFailureKind::Refused);
}

#[tokio::test]
async fn go_escapes_capitals_and_reads_the_latest_go_mod() {
    let (mocks, module) = (Mocks::start(), "harbour.example/TideWatch");
    mocks.publish(Go, module, package().deprecated("use swell"));
    let found = pass(&mocks).release(Go, module).await.unwrap();
    assert_eq!(found, release("v1.10.0", Some("use swell"), &["v1.11.0", "v1.2.0"]));
    let base = "/harbour.example/!tide!watch";
    assert_eq!(mocks.paths(Go), [format!("{base}/@latest"), format!("{base}/@v/v1.10.0.mod")]);
}

#[tokio::test]
async fn go_falls_back_to_the_list_of_versions() {
    let mocks = Mocks::start();
    mocks.publish(Go, name(Go), Package::new(["v1.9.0", "v1.10.0", "v1.11.0-rc.1"]));
    mocks.fail_at(Go, "@latest", Fault::Status(404));
    assert_eq!(pass(&mocks).release(Go, name(Go)).await, Ok(release("v1.10.0", None, &[])));
}

#[tokio::test]
async fn go_reads_ranges_of_retractions_and_only_the_modules_own_deprecation() {
    let retracting = "// Tides.\n//\n// Deprecated: use\n// swell.\n//\n// Thanks.\nmodule m\n\
        retract (\n\t// Broken.\n\t[v1.1.0, v1.2.0] // Bad.\n\t\"v1.4.0\"\n)\nrequire (\n\tv v1.0.0\n)\n";
    let unrelated = "// Deprecated: no\n\n// Not Deprecated: no\nmodule m\n\
        // Deprecated: no\nrequire n v1.0.0 // Deprecated: no\n";
    for (go_mod, expected) in [
        (
            retracting,
            release("v1.3.0", Some("use swell."), &["v1.1.0", "v1.1.5", "v1.2.0", "v1.4.0"]),
        ),
        ("module m // Deprecated: gone\r\n", release("v1.4.0", Some("gone"), &[])),
        (unrelated, release("v1.4.0", None, &[])),
    ] {
        let mocks = Mocks::start();
        let tags =
            ["v1.0.0", "v1.1.0", "v1.1.5", "v1.2.0", "v1.3.0", "v1.4.0", "v2.0.0+incompatible"];
        mocks.publish(Go, name(Go), Package::new(tags)).fail_at(
            Go,
            ".mod",
            Fault::Body(go_mod.into()),
        );
        assert_eq!(pass(&mocks).release(Go, name(Go)).await, Ok(expected), "{go_mod}");
    }
}

#[tokio::test]
async fn nuget_reads_the_page_that_holds_the_latest() {
    let mocks = Mocks::start();
    let stable = (0..100).map(|patch| format!("1.0.{patch}"));
    let previews = (0..100).map(|number| format!("2.0.0-Preview.{number}"));
    let package = Package::new(stable.chain(previews)).yanked(["1.0.99"]).deprecated("Use Swell");
    mocks.publish(Nuget, "Tide", package);
    let found = pass(&mocks).release(Nuget, "Tide").await;
    assert_eq!(found, Ok(release("1.0.98", Some("Use Swell"), &["1.0.99"])));
    assert_eq!(mocks.paths(Nuget).len(), 3);
}

#[tokio::test]
async fn nuget_follows_no_link_to_another_address() {
    let (mocks, other) = (Mocks::start(), Mocks::start());
    let link = format!("{}/page.json", other.address(Nuget));
    let index = json!({ "items": [{ "@id": link, "lower": "1.0.0", "upper": "1.0.0" }] });
    mocks.publish(Nuget, "tide", Package::new(["1.0.0"]));
    mocks.fail_at(Nuget, "registration", Fault::Body(index.to_string()));
    assert_eq!(pass(&mocks).release(Nuget, "tide").await, Ok(release("1.0.0", None, &[])));
    assert!(other.requests().is_empty());
}

#[tokio::test]
async fn an_extra_request_that_is_not_served_leaves_the_answer_but_an_outage_does_not() {
    for (ecosystem, extra, latest) in [(Go, "/@v/", "v1.0.0"), (Nuget, "registration", "1.0.0")] {
        let (mocks, name) = (Mocks::start(), name(ecosystem));
        mocks.publish(ecosystem, name, Package::new(["1.0.0"]).deprecated("Gone"));
        for fault in [Fault::Status(404), Fault::Status(403), Fault::NotJson] {
            mocks.fail_at(ecosystem, extra, fault);
            assert_eq!(pass(&mocks).release(ecosystem, name).await, Ok(release(latest, None, &[])));
        }
        mocks.fail_at(ecosystem, extra, Fault::RetryAfter("600".into()));
        let failure = pass(&mocks).release(ecosystem, name).await.unwrap_err();
        assert_eq!(failure.kind, LookupFailureKind::RateLimited);
    }
}

#[tokio::test]
async fn deps_dev_answers_for_a_registry_without_an_address() {
    let yanks = &["1.2.0", "1.11.0"][..];
    for (ecosystem, name, path, deprecated, yanked) in [
        (Npm, "@harbour/tide", "/v3/systems/npm/packages/%40harbour%2Ftide", Some("Gone"), &[][..]),
        (Pypi, "Tide_Watch", "/v3/systems/pypi/packages/tide-watch", None, yanks),
        (Cargo, "tide", "/v3/systems/cargo/packages/tide", None, yanks),
    ] {
        let mocks = Mocks::start();
        let plain = Package::new(["1.9.0", "1.10.0"]).deprecated("Gone");
        mocks.publish(ecosystem, name, if ecosystem == Npm { plain } else { package() });
        let settings = settings(&mocks, &[(&Service::from(ecosystem).variable(), "")]);
        assert_eq!(settings.registry_address(ecosystem), Some(mocks.address(Service::DepsDev)));
        let services = Services::new(&settings);
        let found = services.release(ecosystem, name).await;
        assert_eq!(found, Ok(release("1.10.0", deprecated, yanked)), "{ecosystem}");
        assert_eq!(mocks.paths(Service::DepsDev), [path]);
        assert_eq!(services.release(ecosystem, "unknown").await, Ok(None));
    }
}

#[tokio::test]
async fn metadata_that_is_nested_without_end_is_a_bad_reply() {
    let mocks = Mocks::start();
    mocks.fail(Maven, Fault::Body("<metadata>".repeat(100_000)));
    let failure = pass(&mocks).release(Maven, name(Maven)).await.unwrap_err();
    assert_eq!(failure.kind, LookupFailureKind::BadReply);
}
