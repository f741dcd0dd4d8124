//! The home as a scan makes and uses it.

use std::fs;

use super::installation::{Installation, as_each_account};

#[test]
fn a_home_that_a_scan_made_is_still_to_be_set_up() {
    as_each_account(|it| {
        let code = it.machine.code.to_str().unwrap();
        it.hangar(&["scan", code, "--no-cache"]).success();
        assert!(!it.home.exists());
        let reports = || ["status", "doctor"].map(|command| it.hangar(&[command, "--json"]).stdout);
        let before = reports();

        it.hangar(&["scan", code]).success();
        assert!(it.home.join("cache/scan").is_dir());
        assert_eq!(it.read(".gitignore").trim(), "*");
        assert_eq!(reports(), before);
        it.up().success();
        assert_eq!(it.failed_checks(), [""; 0]);
    });
}

#[test]
fn a_scan_does_without_a_home_that_it_cannot_use() {
    let it = Installation::new();
    let papers = it.machine.write("papers", &[("letter.txt", "Dear")]);
    for home in [papers.clone(), papers.join("letter.txt").join("home")] {
        let scan = it.machine.hangar(&["scan", "code", "--home", home.to_str().unwrap()]).success();
        assert_eq!(scan.stderr, "");
    }
    assert_eq!(fs::read_dir(papers).unwrap().count(), 1);
}
