//! A note that stops being true, and all that must not pass for that.

use std::fs;

use hangar_tests::TestWorker;
use serde_json::{Value, json};

use super::{RULE, SEED, Shop};
use crate::documents::column;

#[tokio::test]
async fn a_note_is_set_aside_when_its_file_goes_and_served_once_it_is_approved_again() {
    let shop = Shop::open().await;
    let id = shop.agent.propose("shop", RULE).await;
    shop.console.json(&["approvals", "approve", &id]);
    assert!(shop.is_served(RULE).await);
    let checks = shop.until_seen(&id, "shop", "pass").await;
    assert_eq!(checks["items"].as_array().unwrap().len(), 1, "`and/or` is no path: {checks}");
    assert_eq!(
        (&checks["items"][0]["expect"]["path"], &checks["awaited"]),
        (&json!(SEED), &json!([]))
    );

    fs::remove_file(shop.folder.join(SEED)).unwrap();
    let inbox = shop.until("/api/approvals", |inbox| inbox["total"] == 1).await;
    let (note, seen) = (&inbox["items"][0], &inbox["items"][0]["challenge"]["observation"]);
    assert_eq!(
        (&note["state"], &seen["reason"], &seen["branch"]),
        (&json!("challenged"), &json!("path_missing"), &json!("main"))
    );
    assert!(!shop.is_served(RULE).await);
    assert!(
        !shop
            .agent
            .call("recall", json!({ "project": "shop", "memoryId": id }))
            .await
            .contains(RULE)
    );
    let said = shop.console.hangar(&["approvals"]).success().stdout;
    assert!(
        said.contains("`scripts/seed.sh` exists") && said.contains("the path is not there"),
        "{said}"
    );
    shop.console.hangar(&["notes", "undo", &id]).failure(2, "cannot be undone");

    shop.laptop.git(&shop.folder, &["checkout", "--", SEED]);
    shop.until("/api/approvals", |inbox| inbox["items"][0]["challenge"]["passes_now"] == true)
        .await;
    assert!(!shop.is_served(RULE).await, "only the owner brings it back");
    shop.console.json(&["approvals", "approve", &id]);
    shop.until_seen(&id, "shop", "pass").await;
    assert!(shop.is_served(RULE).await);
    assert_eq!(shop.console.json(&["audit-log", "verify"])["findings"], json!([]));
}

#[tokio::test]
async fn a_file_that_goes_before_its_machine_has_looked_counts_and_a_second_approval_holds() {
    let mut shop = Shop::open().await;
    shop.worker.kill();
    let id = shop.made(&["notes", "add", RULE, "--project", "shop", "--where", "src/**"]);
    shop.made(&["checks", "add", &id, "grounds", "--script", "test"]);
    fs::remove_file(shop.folder.join(SEED)).unwrap();
    shop.laptop.commit("shop", &[("package.json", "{}")], "Drop the seed and the tests");
    shop.worker = TestWorker::start(&shop.laptop);
    let route = format!("/api/units/{id}/checks");
    let are_all_seen = |count| {
        move |checks: &Value| {
            let items = checks["items"].as_array().unwrap();
            items.len() == count && items.iter().all(|it| it["latest"][0]["fresh"] == true)
        }
    };
    shop.until(&route, are_all_seen(3)).await;
    assert_eq!(shop.get(&format!("/api/notes/{id}")).await["state"], "challenged");

    let revision = shop.console.json(&["approvals", "approve", &id])["revision"].clone();
    let checks = shop
        .until(&route, |it| {
            are_all_seen(3)(it) && it["items"][0]["latest"][0]["unit_revision"] == revision
        })
        .await;
    assert_eq!([0, 1, 2].map(|at| checks["items"][at]["muted"] == true), [true, true, false]);
    assert_eq!(checks["items"][1]["expect"]["path"], SEED);
    assert_eq!(shop.get(&format!("/api/notes/{id}")).await["state"], "approved");
}

#[tokio::test]
async fn a_stale_clone_an_old_branch_a_worktree_and_an_unreadable_file_challenge_nothing() {
    let shop = Shop::open_with(|laptop| {
        let folder = laptop.code.join("shop");
        laptop.git(
            &laptop.code,
            &["clone", "-q", &laptop.git(&folder, &["remote", "get-url", "origin"]), "stale"],
        );
        laptop.git(&folder, &["branch", "old"]);
        laptop.git(&folder, &["worktree", "add", "-q", "-b", "agent", "../tree"]);
        laptop.commit("shop", &[("docs/rules.json", r#"{"tabs": true}"#)], "Write the rules down");
    })
    .await;
    let id = shop.made(&["notes", "add", "Follow docs/rules.json", "--project", "shop"]);
    for (folder, result) in [("shop", "pass"), ("stale", "fail"), ("tree", "fail")] {
        shop.until_seen(&id, folder, result).await;
    }
    shop.laptop.git(&shop.folder, &["switch", "-q", "old"]);
    shop.until_seen(&id, "shop", "fail").await;
    shop.laptop.git(&shop.folder, &["switch", "-q", "main"]);
    shop.until_seen(&id, "shop", "pass").await;

    let other = shop.made(&["notes", "add", "Indent with tabs", "--project", "shop"]);
    shop.made(&[
        "checks",
        "add",
        &other,
        "grounds",
        "--key",
        "tabs",
        "--in",
        "docs/rules.json",
        "--is",
        "true",
    ]);
    shop.until_seen(&other, "shop", "pass").await;
    shop.laptop.write("shop", &[("docs/rules.json", "{ half")]);
    shop.until_seen(&other, "shop", "unknown").await;

    assert_eq!(column(&shop.get("/api/notes").await["items"], "state"), ["approved", "approved"]);
    assert_eq!(shop.get("/api/incidents").await["total"], 0);
}

#[tokio::test]
async fn a_missing_drive_challenges_nothing() {
    let mut shop = Shop::open().await;
    let id = shop.grounded_note().await;
    shop.worker.kill();
    fs::rename(&shop.laptop.code, shop.laptop.home.join("unplugged")).unwrap();
    fs::create_dir(&shop.laptop.code).unwrap();
    let overdue = "UPDATE latest_observations SET seen_at = now() - interval '1 hour'";
    shop.server.database.connect().await.batch_execute(overdue).await.unwrap();
    shop.worker = TestWorker::spawn(&shop.laptop, &["code"]);
    let checks = shop.until_seen(&id, "shop", "unknown").await;
    assert_eq!(checks["items"][0]["latest"][0]["reason"], "root_missing");
    assert!(shop.is_served(RULE).await);
}

#[tokio::test]
async fn a_stale_clone_decides_nothing_while_the_real_checkout_is_away() {
    let mut shop = Shop::open_with(|laptop| {
        let origin = laptop.git(&laptop.code.join("shop"), &["remote", "get-url", "origin"]);
        laptop.git(&laptop.code, &["clone", "-q", &origin, "stale"]);
        let scripts = ("package.json", r#"{"scripts": {"seed": "sh"}}"#);
        laptop.commit("shop", &[scripts, ("legacy.js", "")], "Go on");
    })
    .await;
    let note = shop.made(&["notes", "add", "Seed first", "--project", "shop"]);
    shop.made(&["checks", "add", &note, "grounds", "--script", "seed"]);
    let promise = ["commitments", "add", "Drop it", "--project", "shop", "--missing", "legacy.js"];
    let promise = shop.made(&promise);
    shop.until_seen(&note, "shop", "pass").await;
    shop.worker.kill();
    fs::rename(&shop.folder, shop.laptop.home.join("unplugged")).unwrap();
    shop.laptop.json(&["scan", "--save", shop.laptop.code.to_str().unwrap()]);
    shop.server.database.connect().await.batch_execute("DELETE FROM observations").await.unwrap();
    shop.worker = TestWorker::spawn(&shop.laptop, &["code"]);
    shop.until_seen(&note, "stale", "fail").await;
    shop.until_seen(&promise, "stale", "pass").await;
    assert_eq!(shop.get(&format!("/api/notes/{note}")).await["state"], "approved");
    assert_eq!(shop.get(&format!("/api/commitments/{promise}")).await["state"], "open");
}

#[tokio::test]
async fn grounds_are_what_the_default_branch_has_and_never_build_output() {
    let shop = Shop::open_with(|laptop| {
        let folder = laptop.code.join("shop");
        laptop.git(&folder, &["switch", "-q", "-c", "spike"]);
        fs::remove_file(folder.join(SEED)).unwrap();
        laptop.commit("shop", &[(".gitignore", "dist\n"), ("dist/app.js", "")], "Try");
    })
    .await;
    let text = "Run scripts/seed.sh, and never edit dist/app.js";
    let id = shop.made(&["notes", "add", text, "--project", "shop"]);
    let checks = shop.until_seen(&id, "shop", "fail").await;
    assert_eq!(checks["items"].as_array().unwrap().len(), 1);
    assert_eq!(checks["items"][0]["expect"]["path"], SEED);
}

#[tokio::test]
async fn a_submodule_that_is_not_checked_out_challenges_nothing() {
    let shop = Shop::open_with(|laptop| {
        let folder = laptop.code.join("shop");
        let link = format!("160000,{},vendor/lib", laptop.git(&folder, &["rev-parse", "HEAD"]));
        laptop.git(&folder, &["update-index", "--add", "--cacheinfo", &link]);
        fs::create_dir_all(folder.join("vendor/lib")).unwrap();
    })
    .await;
    let id = shop.made(&["notes", "add", "Read the header", "--project", "shop"]);
    shop.made(&["checks", "add", &id, "grounds", "--exists", "vendor/lib/api.h"]);
    shop.until_seen(&id, "shop", "unknown").await;
}

#[tokio::test]
async fn a_check_is_tried_at_once_and_leaves_no_trace() {
    let shop = Shop::open().await;
    let trial = |args: &[&str]| {
        shop.console.hangar(&[&["checks", "try", "--project", "shop"], args].concat())
    };
    trial(&["--script", "test", "--is", "vitest"]).success();
    let found = trial(&["--lacks", "TODO", "--in", "src/pay.js"]);
    assert!(found.code == Some(1) && found.stdout.contains("at line 1"), "{found:?}");
    trial(&["--contains", "a-planted-literal", "--in", "package.json"]);
    trial(&["--exists", "../other"]).failure(2, "`..`");
    assert!(!shop.server.database.dump().contains("a-planted-literal"));
    assert_eq!(shop.server.database.count("SELECT count(*) FROM observations").await, 0);

    let id = shop.made(&["decisions", "add", "The seed is frozen", "--project", "shop"]);
    let check = shop.console.json(&["checks", "add", &id, "violation", "--unchanged", SEED]);
    assert_eq!(check["expect"]["sha256"], crate::memory::desk::sha256("echo seed\n"));
}
