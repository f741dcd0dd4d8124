//! `secrets` on a folder and as a commit hook, and its dismissals.

use std::fs;

use hangar_tests::{Machine, TestServer, free_port};
use serde_json::{Value, json};
use sha2::{Digest, Sha256};

use crate::documents::column;

/// Made at run time, so that this repository holds no key.
fn key(seed: &str) -> String {
    let digits = hex::encode(Sha256::digest(seed));
    format!("sk_live_{}", &digits[..32])
}

#[track_caller]
fn found(machine: &Machine, args: &[&str]) -> Value {
    let output = machine.hangar(&[&["secrets", "--json"], args].concat());
    assert_eq!(output.code, Some(1), "{output:#?}");
    output.json()
}

fn fingerprint(machine: &Machine) -> String {
    column(&found(machine, &["code"])["findings"], "fingerprint")[0].to_owned()
}

#[test]
fn findings_exit_1_with_advice_and_no_key_is_printed() {
    let machine = Machine::default();
    let shop = machine.pushed_repository("shop", &[("old.js", &key("old"))]);
    let first = machine.git(&shop, &["rev-parse", "HEAD"]);
    let text = format!("\nk = '{}' // \u{1b}[2J", key("new"));
    machine.commit("shop", &[("old.js", ""), ("pay.js", &text)], "Pay");

    let now = &found(&machine, &["code"])["findings"];
    assert_eq!(
        (column(now, "file"), column(now, "project")),
        (vec!["pay.js"], vec![shop.to_str().unwrap()])
    );
    assert_eq!((&now[0]["line"], &now[0]["commit"]), (&json!(2), &Value::Null));
    let ever = &found(&machine, &["code", "--history"])["findings"];
    assert_eq!((&ever[0]["commit"], &ever[0]["pushed"]), (&json!(first), &json!(true)));

    let shown = machine.hangar(&["secrets", "code", "--history"]).stdout;
    for words in ["pay.js:2", "k = 'sk_live_", "on no remote branch", "Rotate each key first"] {
        assert!(shown.contains(words), "{shown}");
    }
    assert!(!shown.contains(&key("new")[..11]) && !shown.contains('\u{1b}'), "{shown}");
    machine.repository("tidy", &[("a.txt", "a")]);
    assert!(machine.hangar(&["secrets", "code/tidy"]).success().stdout.contains("No keys found"));
}

#[test]
fn what_could_not_be_read_does_not_pass_as_clean() {
    let machine = Machine::default();
    machine.write("plain", &[("go.mod", "module plain")]);
    machine.hangar(&["secrets", "code", "--history"]).failure(2, "Nothing was checked");
    machine.hangar(&["secrets", "--staged"]).failure(2, "in no git repository");
    machine.hangar(&["secrets", "nowhere"]).failure(2, "does not exist");
    let shop = machine.repository("shop", &[("a.txt", "a")]);
    fs::write(shop.join(".git/index"), "rubbish").unwrap();
    let output = machine.hangar(&["secrets", "code"]);
    assert_eq!(output.code, Some(1));
    assert!(output.stdout.contains("not everything") && output.stderr.contains("The index"));
}

#[cfg(unix)]
#[test]
fn as_a_hook_it_stops_every_way_to_commit_a_key() {
    use std::os::unix::fs::PermissionsExt;

    use hangar_tests::{Output, binary};

    let machine = Machine::default();
    let shop = machine.repository("shop", &[("old.js", &key("old")), ("pay.js", "")]);
    let hook = shop.join(".git/hooks/pre-commit");
    fs::create_dir_all(hook.parent().unwrap()).unwrap();
    fs::write(&hook, format!("#!/bin/sh\nexec '{}' secrets --staged\n", binary().display()))
        .unwrap();
    fs::set_permissions(&hook, fs::Permissions::from_mode(0o755)).unwrap();
    machine.git(&shop, &["worktree", "add", "-q", "../side"]);
    for name in ["shop", "side"] {
        let folder = machine.write(name, &[("pay.js", &key("new"))]);
        let refuses = |args: &[&str]| {
            let mut git = machine.command("git");
            let output =
                Output::of(git.current_dir(&folder).args(["commit", "-m", "Pay"]).args(args));
            assert!(output.code == Some(1) && output.stderr.contains("pay.js:1"), "{output:#?}");
        };
        refuses(&["-a"]);
        refuses(&["pay.js"]);
        machine.git(&folder, &["add", "pay.js"]);
        refuses(&[]);
        machine.write(name, &[("old.js", &format!("// Moved down\n{}", key("old")))]);
        machine.git(&folder, &["commit", "-m", "Comment", "old.js"]);
    }
}

#[test]
fn a_dismissal_lasts_until_it_is_taken_back_and_shows_in_sarif() {
    let machine = Machine::default();
    machine.repository("my shop", &[("año #1.js", &key("a"))]);
    let whole = fingerprint(&machine);
    let dismiss = |typed: &str, reason: &str| {
        machine.hangar(&["secrets", "dismiss", typed, "--reason", reason])
    };
    dismiss(&whole, " ").failure(2, "A reason has");
    assert!(!dismiss(&key("a"), "x").failure(2, "not a fingerprint").stderr.contains("sk_live"));
    dismiss(&whole[..6], &format!("rotated {}", key("a"))).success();
    let reason = format!("rotated {}…", &key("a")[..10]);
    assert_eq!(column(&machine.json(&["secrets", "dismissed"])["items"], "reason"), [&reason]);

    let sarif = machine.hangar(&["secrets", "code", "--sarif", "-"]).success().json();
    let result = &sarif["runs"][0]["results"][0];
    let place = json!({
        "artifactLocation": { "uri": "my%20shop/a%C3%B1o%20%231.js" }, "region": { "startLine": 1 },
    });
    assert_eq!(result["locations"][0]["physicalLocation"], place);
    assert_eq!(result["suppressions"][0]["justification"], reason);
    assert_eq!(result["ruleId"], sarif["runs"][0]["tool"]["driver"]["rules"][0]["id"]);

    machine.hangar(&["secrets", "undismiss", &whole[..6]]).success();
    machine.hangar(&["secrets", "undismiss", &whole]).failure(2, "No dismissed key");
    assert_eq!(fingerprint(&machine), whole);
}

#[test]
fn a_projects_own_list_holds_without_a_home() {
    let machine = Machine::default();
    let shop = machine.repository("shop", &[("a.js", &key("a")), (".hangar-dismissed", "# Ours")]);
    let whole = fingerprint(&machine);
    machine.json(&["secrets", "dismiss", &whole, "--reason", "a fixture", "--in", "code/shop"]);
    let list = fs::read_to_string(shop.join(".hangar-dismissed")).unwrap();
    assert_eq!(list, format!("# Ours\n{whole} a fixture\n"));
    let report = Machine::default().json(&["secrets", shop.to_str().unwrap()]);
    assert_eq!(column(&report["dismissed"], "reason"), ["a fixture"]);
}

#[tokio::test]
async fn a_dismissal_reaches_the_catalog_or_says_that_it_did_not() {
    let server = TestServer::start().await;
    let mut machine = Machine::default();
    machine.repository("shop", &[("a.js", &key("a"))]);
    let whole = fingerprint(&machine);
    let dismiss = ["secrets", "dismiss", &whole, "--reason", "rotated"];
    machine.set("HANGAR_TOKEN", &server.operator_token);
    machine.set("HANGAR_SERVER", &format!("127.0.0.1:{}", free_port()));
    machine.hangar(&dismiss).failure(3, "the catalog was not told");
    machine.json(&["secrets", "code"]);

    let other = server.console();
    machine.set("HANGAR_SERVER", &server.url).json(&dismiss);
    assert_eq!(column(&other.json(&["secrets", "dismissed"])["items"], "fingerprint"), [&whole]);
    machine.json(&["secrets", "undismiss", &whole]);
    assert_eq!(other.json(&["secrets", "dismissed"])["items"], json!([]));
}
