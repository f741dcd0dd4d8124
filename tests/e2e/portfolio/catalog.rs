//! Every question over the catalog, through two real workers.

use std::fs;

use hangar_tests::{Machine, TestServer, TestWorker, eventually, until};
use serde_json::Value;

use crate::documents::column;

/// Built here, so that the repository holds no key.
fn key() -> String {
    ["AK", "IA", "Q3ZT7HW2", "KD5MJ6RB"].concat()
}

struct Fleet {
    server: TestServer,
    console: Machine,
    laptop: Machine,
    studio: Machine,
    workers: Vec<TestWorker>,
}

impl Fleet {
    async fn start() -> Self {
        let server = TestServer::start().await;
        let (laptop, studio) = (server.machine("laptop").await, server.machine("studio").await);
        let shop = [
            ("package.json", r#"{"name": "shop"}"#),
            (".gitignore", "node_modules\n"),
            ("pay.js", "// Charge the Kestrel plan\n"),
            ("img/forgotten-banner.png", "png"),
        ];
        laptop.repository("shop", &shop);
        laptop.write("shop", &[("node_modules/left/index.js", &"kestrel".repeat(1000))]);
        studio.repository(
            "tool",
            &[("go.mod", "module example.com/tool\n"), ("main.go", "package main\n\n// KESTREL\n")],
        );
        let workers = vec![TestWorker::start(&laptop), TestWorker::start(&studio)];
        let console = server.console();
        Self { server, console, laptop, studio, workers }
    }

    fn ask(&self, args: &[&str]) -> Value {
        self.console.hangar(&[args, &["--json"]].concat()).json()
    }

    fn wait_for_worker(&self, what: &str, will_do: impl Fn(&Value) -> bool) {
        eventually(what, || {
            self.ask(&["machines"])["items"]
                .as_array()?
                .iter()
                .any(|machine| will_do(&machine["worker"]))
                .then_some(())
        });
    }
}

#[tokio::test(flavor = "multi_thread")]
async fn a_search_merges_the_machines_and_names_one_that_is_away() {
    let fleet = Fleet::start().await;
    let found = fleet.ask(&["search", "kestrel"]);
    let mut files = column(&found["hits"], "file");
    files.sort_unstable();
    assert_eq!(files, ["main.go", "pay.js"]);
    assert_eq!(
        column(&fleet.ask(&["search", "kestrel", "--project", "tool"])["hits"], "machine"),
        ["studio"]
    );
    let assets = fleet.console.hangar(&["assets"]).success().stdout;
    assert!(assets.contains("forgotten-banner.png"), "{assets}");

    fleet.studio.repository("../private", &[("diary.txt", "kestrel")]);
    fleet.studio.hangar(&["scan", "private", "--save"]).success();
    let guarded = fleet.ask(&["search", "kestrel", "--machine", "studio"]);
    assert_eq!(
        (column(&guarded["hits"], "file"), column(&guarded["unanswered"], "machine")),
        (vec!["main.go"], vec!["studio"])
    );

    drop(fleet.workers);
    let silence = "UPDATE workers SET seen_at = now() - interval '1 hour'";
    fleet.server.database.connect().await.batch_execute(silence).await.unwrap();
    let away = fleet.console.hangar(&["search", "kestrel"]);
    assert!(
        away.stderr.contains("`laptop` is offline") && away.stderr.contains("`studio` is offline"),
        "{away:#?}"
    );
}

#[tokio::test(flavor = "multi_thread")]
async fn a_committed_key_is_found_unasked_and_stored_nowhere() {
    let fleet = Fleet::start().await;
    let shop = fleet.laptop.commit(
        "shop",
        &[("old.js", &format!("id = '{}' // yellowbird\n", key()))],
        "Add a key",
    );
    let listed = async || fleet.server.operator().get("/api/secrets").await.ok();
    let finding =
        until("the key to be found", async || listed().await["items"].get(0).cloned()).await;
    assert_eq!((&finding["file"], &finding["line"]), (&"old.js".into(), &1.into()));
    let hits = fleet.console.hangar(&["search", "yellowbird"]).success().stdout;
    assert!(hits.contains("old.js") && !hits.contains(&key()), "{hits}");
    fleet.console.hangar(&["search", &key()]).success();

    let brought_in = fleet.laptop.git(&shop, &["rev-parse", "HEAD"]);
    fleet.laptop.commit("shop", &[("old.js", "")], "Remove the key");
    until("the key to be gone", async || (listed().await["total"] == 0).then_some(())).await;
    fleet.laptop.git(&shop, &["worktree", "add", "-q", "../shop-fix"]);
    fleet.laptop.hangar(&["scan", "code", "--save"]).success();
    let history = fleet.console.hangar(&["secrets", "--history", "--json"]);
    assert_eq!(
        (history.code, column(&history.json()["findings"], "commit")),
        (Some(1), vec![&*brought_in])
    );

    let reason = format!("{} was revoked", key());
    fleet
        .console
        .hangar(&[
            "secrets",
            "dismiss",
            finding["fingerprint"].as_str().unwrap(),
            "--reason",
            &reason,
        ])
        .success();
    eventually("the laptop to hear of the dismissal", || {
        (fleet.laptop.hangar(&["secrets", "code", "--history"]).code == Some(0)).then_some(())
    });

    let dump = fleet.server.database.dump();
    assert!(dump.contains("was revoked"));
    for text in [dump, fleet.server.log(), fleet.workers[0].log()] {
        assert!(!text.contains(&key()) && !text.contains("yellowbird"));
    }
}

#[tokio::test(flavor = "multi_thread")]
async fn a_machine_is_cleaned_and_rescued_only_as_it_allows() {
    let fleet = Fleet::start().await;
    let installed = fleet.laptop.code.join("shop/node_modules");
    let regenerable = async || {
        fleet.server.operator().get("/api/disk/totals").await.ok()["regenerable_bytes"]
            .as_u64()
            .unwrap()
    };
    fleet.console.hangar(&["disk"]).success();
    assert!(regenerable().await > 0);
    let blocked = fleet.console.hangar(&["clean", "--yes"]);
    assert!(
        format!("{blocked:?}").contains("hangar machine allow write") && installed.exists(),
        "{blocked:#?}"
    );

    fleet.laptop.hangar(&["machine", "allow", "write", "--yes"]).success();
    fleet.wait_for_worker("the class", |worker| {
        worker["classes"].as_array().is_some_and(|it| it.len() == 2)
    });
    fleet.console.hangar(&["clean", "--yes"]).success();
    assert_eq!((installed.exists(), regenerable().await), (false, 0));

    let rescue = ["rescue", "shop", "--machine", "laptop"];
    let nowhere = fleet.console.hangar(&rescue);
    assert!(
        nowhere.code == Some(1) && format!("{nowhere:?}").contains("rescue-folder"),
        "{nowhere:#?}"
    );
    let vault = fleet.laptop.root.join("vault");
    fs::create_dir(&vault).unwrap();
    fleet.laptop.hangar(&["machine", "rescue-folder", vault.to_str().unwrap(), "--yes"]).success();
    let saved = fleet.console.json(&rescue);
    let heads = fleet
        .laptop
        .git(&vault, &["bundle", "list-heads", saved["saved"][0]["file"].as_str().unwrap()]);
    assert!(heads.contains("refs/heads/main"), "{heads}");
}

#[tokio::test(flavor = "multi_thread")]
async fn a_gap_in_history_does_not_fail_a_check_of_files() {
    let fleet = Fleet::start().await;
    let (console, studio) = (&fleet.console, &fleet.studio);
    let tool = studio.commit("tool", &[("a.txt", "a")], "Add a file");
    let address = format!("file://{}", tool.display());
    studio.git(&studio.code, &["clone", "-q", "--depth=1", &address, "cut"]);
    studio.write("plain", &[("go.mod", "module example.com/plain\n")]);
    studio.hangar(&["scan", "code", "--save"]).success();

    let history = console.hangar(&["secrets", "--history"]);
    assert!(
        history.code == Some(1) && history.stderr.contains("read only in part"),
        "{history:#?}"
    );
    assert!(history.stderr.contains("1 project: no git, and so no history"), "{history:#?}");
    console.hangar(&["secrets", "--history", "--project", "plain"]).failure(2, "has no history");
    let totals = &console.json(&["secrets"])["totals"];
    let counts = ["incomplete", "files_incomplete", "history_incomplete", "without_history"];
    assert_eq!(counts.map(|name| &totals[name]), [1, 0, 1, 1]);

    fleet.laptop.commit("shop", &[("old.js", &key())], "Add a key");
    fleet.ask(&["secrets"]);
    assert_eq!(fleet.ask(&["secrets", "--history"])["totals"]["findings"], 1);
    assert_eq!(fleet.server.operator().get("/api/secrets").await.ok()["total"], 2);
}
