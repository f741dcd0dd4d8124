use AdvisorySeverity::{Critical, High, Low, Medium, Unknown};
use serde_json::{Value, json};

use super::*;

const V2: &str = "AV:N/AC:L/Au:N/C:C/I:C/A:C";
const V3: &str = "CVSS:3.1/AV:N/AC:L/PR:N/UI:N/S:U/C:H/I:H/A:H";
const V4: &str = "CVSS:4.0/AV:N/AC:L/AT:N/PR:N/UI:N/VC:N/VI:N/VA:H/SC:N/SI:N/SA:N";

/// A record for npm's `tide`, whose events are written like `introduced:0 fixed:1.2.0`.
fn ranged(id: &str, events: &str) -> Value {
    let events = events.split(' ').filter_map(|event| event.split_once(':'));
    let events: Vec<_> = events.map(|(kind, version)| json!({ kind: version })).collect();
    json!({ "id": id, "affected": [{
        "package": { "ecosystem": "npm", "name": "tide" },
        "ranges": [{ "type": "SEMVER", "events": events }],
    }] })
}

fn assess_as(ecosystem: Ecosystem, name: &str, version: &str, records: &[Value]) -> Assessment {
    let read = |record: &Value| serde_json::from_value(record.clone()).unwrap();
    let records: Vec<Record> = records.iter().map(read).collect();
    assess(ecosystem, name, version, &Vec::from_iter(&records))
}

fn tide(version: &str, records: &[Value]) -> Assessment {
    assess_as(Ecosystem::Npm, "tide", version, records)
}

#[test]
fn an_odd_record_is_read_and_survives_storage() {
    let written = json!({
        "id": "X-1/../a?b", "modified": "2026-01-02T03:04:05.678Z", "summary": null,
        "details": "### Impact\n\nA \u{1b}[31mlong\0\nheader hangs.\n\nMore.", "withdrawn": null,
        "aliases": [null, "CVE-1\0", 7, ""], "severity": {}, "database_specific": { "severity": 5 },
        "published": "0001-01-01T00:00:00Z",
        "affected": [null, { "package": null, "ranges": null, "versions": ["1\0"] }],
    });
    let record: Record = serde_json::from_value(written).unwrap();
    assert_eq!(record.summary, "A long header hangs.");
    assert_eq!(record.aliases, ["CVE-1"]);
    let stored = serde_json::to_string(&record).unwrap();
    assert!(!stored.contains("u0000") && !stored.contains("More"), "{stored}");
    assert_eq!(serde_json::from_str::<Record>(&stored).unwrap(), record);
    assert!(serde_json::from_str::<Record>(r#"{"code": 5}"#).is_err());

    let odd = json!({ "id": "X/../a?b", "published": "0001-01-01T00:00:00Z" });
    let advisory = &tide("1.0.0", &[odd]).advisories[0];
    assert_eq!(advisory.url, "https://osv.dev/vulnerability/X%2F%2E%2E%2Fa%3Fb");
    assert_eq!(advisory.published_at, None);
}

#[test]
fn aliases_merge_through_one_another_in_any_order() {
    let mut records = [
        json!({ "id": "PYSEC-1", "aliases": ["CVE-1"], "summary": "Long", "related": ["GO-9"] }),
        json!({ "id": "GHSA-b", "aliases": ["CVE-2"], "summary": "Short" }),
        json!({ "id": "OSV-1", "aliases": ["CVE-1", "CVE-2", "GHSA-a"] }),
        json!({ "id": "GO-9", "upstream": ["CVE-1"] }),
        json!({ "id": "GHSA-0", "aliases": ["GO-9", "CVE-1"], "withdrawn": "2026-01-01T00:00:00Z" }),
    ];
    let found = tide("1.0.0", &records);
    let [merged, apart] = &found.advisories[..] else { panic!("{found:?}") };
    assert_eq!((&*merged.id, &*merged.summary, &*apart.id), ("GHSA-a", "Short", "GO-9"));
    assert_eq!(merged.aliases, ["GHSA-b", "PYSEC-1", "CVE-1", "CVE-2", "OSV-1"]);
    records.reverse();
    assert_eq!(tide("1.0.0", &records), found);
}

#[test]
fn a_stated_severity_beats_a_score_which_beats_a_notice() {
    let scores = |all: &[&str]| Value::from_iter(all.iter().map(|it| json!({ "score": it })));
    let under = |name: &str, key: &str, value: Value| json!([{ "package": { "ecosystem": "npm", "name": name }, key: value }]);
    let notice = under("tide", "database_specific", json!({ "informational": "unmaintained" }));
    let [moderate, critical] = ["MODERATE", "CRITICAL"].map(|it| json!({ "severity": it }));
    for (mut record, severity, score) in [
        (json!({ "database_specific": moderate, "severity": scores(&[V3]) }), Medium, Some(9.8)),
        (
            json!({ "database_specific": critical, "severity": scores(&[V4, V3]) }),
            Critical,
            Some(9.8),
        ),
        (json!({ "severity": scores(&[&V3.replace(":H", ":N")]) }), Low, Some(0.0)),
        (json!({ "severity": scores(&[V2]) }), High, Some(10.0)),
        (json!({ "severity": scores(&[V2, V4, V3]) }), High, Some(8.7)),
        (json!({ "affected": under("tide", "severity", scores(&[V3])) }), Critical, Some(9.8)),
        (json!({ "affected": under("other", "severity", scores(&[V3])) }), Unknown, None),
        (json!({ "severity": scores(&["medium", "CVSS:3.1/AV:N", ""]) }), Unknown, None),
        (json!({ "affected": notice }), Low, None),
        (json!({ "affected": notice, "severity": scores(&[V3]) }), Critical, Some(9.8)),
        (json!({ "aliases": ["MAL-2026-1"] }), Critical, None),
    ] {
        record["id"] = "X-1".into();
        let advisory = &tide("1.0.0", &[record.clone()]).advisories[0];
        assert_eq!((advisory.severity, advisory.score), (severity, score), "{record}");
    }
}

#[test]
fn the_fix_is_that_of_the_range_which_holds_the_version() {
    let unsorted = "fixed:2.3.0 introduced:2.0.0 fixed:1.4.0 introduced:0";
    for (events, version, fixed) in [
        (unsorted, "0.0.0-a", Some("1.4.0")),
        (unsorted, "2.0.0", Some("2.3.0")),
        (unsorted, "1.4.0", None),
        (unsorted, "next", None),
        ("introduced:0 last_affected:1.0.0 introduced:2.0.0 fixed:2.1.0", "1.0.0", None),
        ("introduced:0 fixed:2.0.0 introduced:2.0.0 fixed:2.1.0", "2.0.0", Some("2.1.0")),
        ("introduced:1.0.0 fixed:1.0.0 introduced:2.0.0 fixed:2.1.0", "1.5.0", None),
        ("introduced:1 fixed:1.4", "1.0.0", Some("1.4.0")),
    ] {
        let found = tide(version, &[ranged("X-1", events)]);
        assert_eq!(found.advisories[0].fixed.as_deref(), fixed, "{events} {version}");
    }
    let mut commits = ranged("X-1", "introduced:0 fixed:1234567");
    commits["affected"][0]["ranges"][0]["type"] = "GIT".into();
    assert_eq!(tide("1.0.0", &[commits]).upgrade, None);
}

#[test]
fn only_the_matching_package_gives_a_fix() {
    use Ecosystem::{Cargo, Go, Npm, Nuget, Pypi};
    for (ecosystem, written, name, purl, fixed) in [
        (Pypi, "PyPI", "Tide_.Watch", "", Some("1.4.0")),
        (Nuget, "NuGet", "Tide-Watch", "", Some("1.4.0")),
        (Go, "Go", "tide-watch", "", Some("v1.4.0")),
        (Cargo, "", "tide_watch", "pkg:cargo/tide_watch", Some("1.4.0")),
        (Cargo, "registry.example", "tide-watch", "", Some("1.4.0")),
        (Cargo, "Ubuntu:24.04", "tide-watch", "", None),
        (Npm, "npm", "Tide-Watch", "", None),
        (Npm, "PyPI", "tide-watch", "", None),
    ] {
        let mut record = ranged("X-1", "introduced:0 fixed:1.4.0");
        record["affected"][0]["package"] =
            json!({ "ecosystem": written, "name": name, "purl": purl });
        let found = assess_as(ecosystem, "tide-watch", "1.0.0", &[record]);
        assert_eq!(found.advisories[0].fixed.as_deref(), fixed, "{written} {name}");
    }
}

#[test]
fn the_upgrade_is_the_lowest_that_leaves_the_fewest() {
    let records = [
        ranged("A", "introduced:0 fixed:1.1.0 introduced:2.0.0 fixed:2.2.0"),
        ranged("B", "introduced:0 fixed:2.1.0 introduced:3.0.0 fixed:3.1.0"),
        ranged("C", "introduced:0 last_affected:1.5.0"),
        ranged("D", "introduced:0"),
        ranged("E", "introduced:5.0.0"),
    ];
    let found = tide("1.0.0", &records);
    assert_eq!(found.upgrade.as_deref(), Some("2.2.0"));
    let cleared: Vec<_> = found.advisories.iter().map(|it| it.cleared_by_upgrade).collect();
    assert_eq!(cleared, [true, true, true, false, false]);
    assert_eq!(tide("1.0.0", &records[2..]).upgrade, None);

    let early = [ranged("A", "introduced:0 fixed:2.0.0-rc.1 introduced:2.0.0 fixed:2.0.1")];
    assert_eq!(tide("1.0.0", &early).upgrade.as_deref(), Some("2.0.1"));
}
