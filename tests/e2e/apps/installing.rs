//! Versions of an app, with no server. An archive's program is a shell script that starts the real app.

use std::fs;

use flate2::Compression;
use flate2::write::GzEncoder;
use hangar_tests::{Machine, Output, binary};
use serde_json::{Value, json};
use sha2::{Digest, Sha256};
use tar::{EntryType, Header};

struct Package {
    manifest: Value,
    script: String,
    more: Option<(&'static str, EntryType)>,
}

impl Package {
    fn of(version: &str) -> Self {
        let mut manifest: Value =
            serde_json::from_str(include_str!("../../../crates/apps/official/video.json")).unwrap();
        manifest["version"] = version.into();
        Self {
            manifest,
            script: format!(
                "#!/bin/sh\nenv > \"$HOME/variables\"\nexec '{}' \"$@\"\n",
                binary().display()
            ),
            more: None,
        }
    }

    fn install(&self, machine: &Machine) -> Output {
        let mut archive = tar::Builder::new(GzEncoder::new(Vec::new(), Compression::fast()));
        let manifest = self.manifest.to_string();
        let files =
            [("manifest.json", &*manifest), ("hangar-video", &self.script), ("LICENSE", "Free")]
                .map(|(name, text)| (name, text, EntryType::Regular));
        for (name, text, kind) in
            files.into_iter().chain(self.more.map(|(name, kind)| (name, "", kind)))
        {
            let mut header = Header::new_gnu();
            // By its bytes, since the crate refuses to write a path that escapes.
            header.as_old_mut().name[..name.len()].copy_from_slice(name.as_bytes());
            header.set_entry_type(kind);
            header.set_mode(0o755);
            header.set_size(text.len() as u64);
            header.set_cksum();
            archive.append(&header, text.as_bytes()).unwrap();
        }
        let bytes = archive.into_inner().unwrap().finish().unwrap();
        fs::write(machine.home.join("app.tar.gz"), &bytes).unwrap();
        let sum = String::from_iter(Sha256::digest(bytes).iter().map(|it| format!("{it:02x}")));
        machine.hangar(&[
            "apps",
            "install",
            "video",
            "--archive",
            "app.tar.gz",
            "--sha256",
            &sum,
            "--json",
        ])
    }
}

fn versions(machine: &Machine) -> (Value, Value, usize) {
    let app = &machine.json(&["apps"])[0];
    (
        app["version"].clone(),
        app["previous"].clone(),
        fs::read_dir(machine.home.join(".hangar/apps/video/versions")).unwrap().count(),
    )
}

#[test]
fn an_app_installs_offline_updates_rolls_back_and_leaves_its_data() {
    let mut machine = Machine::default();
    machine.set("HANGAR_TOKEN", "wombat").set("OPENAI_API_KEY", "wombat");
    machine.hangar(&["apps", "install", "spreadsheet"]).failure(2, "No app has the id");
    let bundled = machine.json(&["apps", "install", "video"]);
    assert_eq!(
        (&bundled["version"], &bundled["requirements"][1]["met"]),
        (&bundled["bundled"], &json!(true))
    );
    machine.hangar(&["apps", "rollback", "video"]).failure(2, "no earlier version");

    Package::of("9.0.0").install(&machine).success();
    assert!(!fs::read_to_string(machine.home.join("variables")).unwrap().contains("wombat"));
    assert_eq!(machine.json(&["apps", "rollback", "video"])["version"], bundled["version"]);
    Package::of("9.1.0").install(&machine).success();
    assert_eq!(versions(&machine), (json!("9.1.0"), bundled["version"].clone(), 2));

    machine.set("CHROME", "absent-browser");
    assert!(
        machine
            .hangar(&["apps", "probe", "video"])
            .success()
            .stdout
            .contains("Install Chromium 119")
    );
    machine.write("../.hangar/apps/video/productions/p-1", &[("promo.mp4", "film")]);
    assert_eq!(machine.json(&["apps", "uninstall", "video"])["data_bytes"], 4);
    assert_eq!(versions(&machine), (Value::Null, Value::Null, 0));
    machine.hangar(&["apps", "clean", "video"]).failure(2, "--yes");
    assert_eq!(machine.json(&["apps", "clean", "video", "--yes"])["data_bytes"], 0);
}

#[test]
fn a_bad_update_is_refused_and_the_working_version_stays() {
    let machine = Machine::default();
    Package::of("1.0.0").install(&machine).success();
    machine
        .hangar(&["apps", "install", "video", "--archive", "app.tar.gz", "--sha256", "00"])
        .failure(2, "SHA-256");
    for (key, value, cause) in [
        ("postinstall", json!("make"), "unknown field"),
        ("protocol", json!(2), "another format or protocol"),
        ("id", json!("other"), "another app's"),
        ("version", json!("../2"), "1.2.3"),
        ("legal", json!(["NOTICE"]), "has no `NOTICE`"),
        ("entry", json!({ "program": "../hangar-video", "arguments": [] }), "inside the package"),
        (
            "entry",
            json!({ "program": "hangar-video", "arguments": ["app video && true"] }),
            "plain words",
        ),
    ] {
        let mut package = Package::of("2.0.0");
        package.manifest[key] = value;
        package.install(&machine).failure(2, cause);
    }
    for (name, kind, cause) in [
        ("../escaped", EntryType::Regular, "no plain path"),
        ("link", EntryType::Symlink, "a link"),
    ] {
        Package { more: Some((name, kind)), ..Package::of("2.0.0") }
            .install(&machine)
            .failure(2, cause);
    }
    Package { script: "#!/bin/sh\nexit 1\n".into(), ..Package::of("2.0.0") }
        .install(&machine)
        .failure(2, "did not speak MCP");
    assert_eq!(versions(&machine), (json!("1.0.0"), Value::Null, 1));
    machine.json(&["apps", "probe", "video"]);
}
