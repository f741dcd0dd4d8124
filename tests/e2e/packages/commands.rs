//! `outdated`, `audit` and `sbom` on a folder.

use hangar_api::dependencies::Ecosystem::Npm;
use hangar_mocks::{Advisory, Fault, Mocks, Package, Service};
use hangar_tests::Machine;
use serde_json::{Value, json};

use super::{Catalog, asking};
use crate::documents::column;

/// `code/ketch`, with a runtime, a transitive, a development and a private package.
fn write_project(machine: &Machine) {
    let manifest = json!({
        "name": "ketch",
        "dependencies": { "sail": "^1.0.0", "@corp/hush": "^1.0.0" },
        "devDependencies": { "tool": "^1.0.0" },
    });
    let lock = json!({ "lockfileVersion": 3, "packages": {
        "": manifest,
        "node_modules/sail": { "version": "1.0.0" },
        "node_modules/rope": { "version": "1.0.0" },
        "node_modules/tool": { "version": "1.0.0", "dev": true },
        "node_modules/@corp/hush": { "version": "1.0.0" },
    } });
    let (manifest, lock) = (manifest.to_string(), lock.to_string());
    let scope = "@corp:registry=https://packages.example.com\n";
    machine.repository(
        "ketch",
        &[("package.json", &manifest), ("package-lock.json", &lock), (".npmrc", scope)],
    );
}

fn publish(mocks: &Mocks) {
    mocks.answer_any(Package::new(["1.0.0", "2.0.0"]));
    mocks.publish(Npm, "tool", Package::new(["1.0.0"]).deprecated("Use \u{1b}[31manother"));
    mocks.advise(
        Advisory::new("GHSA-rope", Npm, "rope", &["1.0.0"]).severity("MODERATE").fixed("1.0.4"),
    );
    mocks.advise(
        Advisory::new("GHSA-tool", Npm, "tool", &["1.0.0"])
            .severity("HIGH")
            .aliases(&["CVE-2026-7"]),
    );
}

#[test]
fn audit_needs_no_server_and_exits_by_severity() {
    let mocks = Mocks::start();
    let machine = asking(&mocks);
    publish(&mocks);
    write_project(&machine);
    let audit = |flags: &[&str]| machine.hangar(&[&["audit", "code/ketch"], flags].concat());
    let found = audit(&[]);
    for words in [
        "GHSA-rope",
        "Upgrade to 1.0.4",
        "a transitive dependency",
        "No fixed version",
        "Not checked: 1 private",
    ] {
        assert!(found.stdout.contains(words), "{found:?}");
    }
    let cases: [(&[&str], i32); 6] = [
        (&[], 1),
        (&["--severity", "high"], 1),
        (&["--severity", "critical"], 0),
        (&["--severity", "high", "--no-dev"], 0),
        (&["--severity", "high", "--ignore", "cve-2026-7"], 0),
        (&["--severity", "grave"], 2),
    ];
    for (flags, code) in cases {
        assert_eq!(audit(flags).code, Some(code), "{flags:?}");
    }
    assert_eq!(column(&audit(&["--json"]).json()["items"], "name"), ["tool", "rope"]);
    assert!(!format!("{:?}", mocks.requests()).contains("hush"));

    mocks.fail(Service::Osv, Fault::NotJson);
    let unanswered =
        audit(&["--severity", "critical"]).failure(3, "3 packages could not be checked");
    assert!(unanswered.stdout.contains("Nothing was checked"), "{unanswered:?}");
}

#[test]
fn audit_does_not_pass_what_it_cannot_see() {
    let mocks = Mocks::start();
    let machine = asking(&mocks);
    let manifest = ("package.json", r#"{ "dependencies": { "sail": "^1.0.0" } }"#);
    machine.repository("loose", &[manifest]);
    machine.repository("torn", &[manifest, ("package-lock.json", "<<<<<<< HEAD")]);
    machine.repository("bare", &[("package.json", "{}")]);
    machine.hangar(&["audit", "code/loose"]).failure(1, "No package has an exact version");
    machine.hangar(&["audit", "code/torn"]).failure(1, "package-lock.json could not be read");
    machine.hangar(&["audit", "code/bare"]).success();
    machine.hangar(&["audit", "code/absent"]).failure(2, "does not exist");
    machine.hangar(&["sbom", "code"]).failure(2, "holds 3 projects");
    assert_eq!(machine.json(&["sbom", "code/loose"])["compositions"][0]["aggregate"], "incomplete");

    machine.repository("cut", &[("pom.xml", "<project><dependencies>")]);
    machine.hangar(&["audit", "code/cut"]).failure(1, "pom.xml could not be read");
    let mirrored = "--index-url https://ours.lan/simple\nkelp==1.0\n";
    machine.repository("mirrored", &[("requirements.txt", mirrored)]);
    machine.hangar(&["audit", "code/mirrored"]).failure(1, "HANGAR_PUBLIC_MIRRORS");
}

#[test]
fn outdated_needs_no_server() {
    let mocks = Mocks::start();
    let machine = asking(&mocks);
    publish(&mocks);
    write_project(&machine);
    let report = machine.json(&["outdated", "code/ketch"]);
    assert_eq!(column(&report["items"], "name"), ["sail", "tool"]);
    assert_eq!([&report["compared"], &report["not_compared"]], [2, 1]);
    let all = machine.json(&["outdated", "code/ketch", "--transitive", "--no-dev"]);
    assert_eq!(column(&all["items"], "name"), ["rope", "sail"]);
    let shown = machine.hangar(&["outdated", "code/ketch"]).success().stdout;
    assert!(shown.contains("deprecated: Use") && !shown.contains('\u{1b}'), "{shown}");

    mocks.fail(Npm, Fault::Status(401));
    machine.hangar(&["outdated", "code/ketch"]).failure(3, "401");
}

#[tokio::test]
async fn a_folder_takes_the_catalogs_answers_and_dismissals_and_has_the_same_bill() {
    let catalog = Catalog::start().await;
    let machine = catalog.operator();
    publish(&catalog.mocks);
    write_project(&machine);
    machine.hangar(&["scan", "code", "--save"]).success();
    machine.hangar(&["enrich"]).success();
    machine
        .hangar(&[
            "advisories",
            "dismiss",
            "CVE-2026-7",
            "--project",
            "ketch",
            "--reason",
            "Only in tests",
        ])
        .success();
    catalog.mocks.forget_requests();
    machine.hangar(&["audit", "code/ketch", "--severity", "high"]).success();
    assert_eq!(machine.json(&["outdated", "code/ketch"]), machine.json(&["outdated", "ketch"]));
    assert_eq!(catalog.mocks.requests().len(), 0);

    let (of_folder, of_catalog) =
        (machine.json(&["sbom", "code/ketch"]), machine.json(&["sbom", "ketch"]));
    assert_eq!(of_folder["components"], of_catalog["components"]);
    assert_ne!(of_folder["serialNumber"], of_catalog["serialNumber"]);
    let purls = [
        "pkg:npm/%40corp/hush@1.0.0",
        "pkg:npm/rope@1.0.0",
        "pkg:npm/sail@1.0.0",
        "pkg:npm/tool@1.0.0",
    ];
    assert_eq!(column(&of_folder["components"], "purl"), purls);
    assert_eq!(of_folder["components"][3]["scope"], "excluded");
    let direct: Value = ["npm:@corp/hush@1.0.0", "npm:sail@1.0.0", "npm:tool@1.0.0"].into();
    assert_eq!(of_folder["dependencies"][0]["dependsOn"], direct);
}

#[tokio::test]
async fn a_folder_outside_the_catalog_keeps_the_servers_private_names() {
    let mut catalog = Catalog::start().await;
    catalog.server.host.set("HANGAR_PRIVATE_PACKAGES", "npm:sa*");
    catalog.restart();
    let machine = catalog.operator();
    publish(&catalog.mocks);
    write_project(&machine);
    machine.hangar(&["audit", "code/ketch", "--severity", "critical"]).success();
    machine.hangar(&["outdated", "code/ketch"]).success();
    let sent = format!("{:?}", catalog.mocks.requests());
    assert!(sent.contains("tool") && !sent.contains("sail"), "{sent}");
}
