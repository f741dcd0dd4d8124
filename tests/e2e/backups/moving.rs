//! The private database, and a new machine that has only the backup.

use std::fs;

use hangar_tests::eventually;
use serde_json::json;

use crate::lifecycle::installation::Installation;

const RULE: &str = "Releases are cut on Tuesdays";

fn is_served(installation: &Installation) -> bool {
    installation
        .hangar(&["memory", "preview", "--project", "kestrel"])
        .success()
        .stdout
        .contains(RULE)
}

#[test]
fn a_catalog_moves_to_a_new_machine_with_only_its_backup() {
    let old = Installation::new();
    old.hangar(&["backup", "none.backup"]).failure(3, "No Hangar server");
    old.up();
    old.hangar(&["notes", "add", RULE, "--project", "kestrel"]).success();
    old.hangar(&["backup", "hangar.backup"]).success();
    old.down();
    old.hangar(&["backup", "hangar.backup"]).success();
    assert_eq!(old.down()["stopped_database"], false, "what it started, it stopped");

    for has_run_before in [false, true] {
        let new = Installation::new();
        fs::copy(old.machine.home.join("hangar.backup"), new.machine.home.join("hangar.backup"))
            .unwrap();
        if has_run_before {
            new.up();
        }
        let said = new.hangar(&["restore", "hangar.backup", "--yes"]).success().stdout;
        assert!(
            said.contains("hangar memory reconcile")
                && said.contains("hangar up") != has_run_before,
            "{said}"
        );
        if !has_run_before {
            new.up();
        }
        assert!(!is_served(&new));
        assert!(new.hangar(&["doctor"]).stdout.contains("quarantine"));
        new.hangar(&["memory", "reconcile", "--yes"]).success();
        assert!(is_served(&new));
        assert_eq!(
            new.hangar(&["audit-log", "verify", "--json"]).success().json()["findings"],
            json!([])
        );
        let own = new.machine.code.join("kestrel");
        eventually("its worker to send its own checkout", || {
            let listed = new.hangar(&["show", own.to_str().unwrap(), "--json"]);
            listed.stdout.contains(own.to_str().unwrap()).then_some(())
        });
    }
}
