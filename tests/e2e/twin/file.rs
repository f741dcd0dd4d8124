//! TASTE.md, as people and their editors treat it.

use std::fs;

use hangar_tests::{TestWorker, eventually};
use serde_json::{Value, json};

use super::TASTE;
use crate::models::Bakery;
use crate::models::talk::id;

const PLAIN: &str = "Write error messages in plain words";

impl Bakery {
    /// With two criteria in a file that has been read back.
    async fn taught() -> (Self, String) {
        let bakery = Self::tasting().await;
        bakery.twin(&["teach", TASTE, "--topic", "backend"]);
        bakery.twin(&["teach", PLAIN, "--topic", "backend", "--project", "oven"]);
        let text = bakery.settled_file();
        (bakery, text)
    }

    /// Saves by rename, and returns once the server has been told.
    fn save(&self, bytes: impl AsRef<[u8]>) -> Value {
        let (draft, heard) =
            (self.taste_file().with_extension("swp"), || self.twin(&[])["files"][0].clone());
        fs::write(&draft, bytes).unwrap();
        // With the lock, no report of the earlier text is under way, to be taken for this one's.
        let lock = eventually("the file's lock", || self.home().try_lock_taste().unwrap());
        let before = heard();
        fs::rename(draft, self.taste_file()).unwrap();
        drop(lock);
        eventually("the report", || {
            Some(heard()).filter(|it| it["synced_at"] != before["synced_at"])
        })
    }

    fn served(&self) -> Vec<String> {
        let served = self.criteria().into_iter().filter(|it| it["served"] == true);
        served.map(|it| it["text"].as_str().unwrap().to_owned()).collect()
    }
}

fn without(text: &str, words: &str) -> String {
    text.split_inclusive('\n').filter(|line| !line.contains(words)).collect()
}

#[tokio::test]
async fn deleting_vetoes_rewriting_signs_and_a_new_bullet_teaches() {
    let (bakery, text) = Bakery::taught().await;
    assert!(
        text.contains(&format!("## backend\n\n- {TASTE} <!-- r-"))
            && text.contains(&format!("- only in oven: {PLAIN}"))
    );
    let edited = without(&text, TASTE).replace("plain words", "Spanish")
        + "\n## Design\n\nMy own notes.\n\n- only in mill: Use no gradients\n";
    bakery.save(edited);
    let text = bakery.until_file(|it| it.contains("gradients <!-- r-"));
    assert!(text.contains("My own notes."));
    assert_eq!(bakery.served(), ["Use no gradients", "Write error messages in Spanish"]);
    assert_eq!(
        (&bakery.criteria()[0]["topic"], &bakery.criteria()[0]["project"]["slug"]),
        (&json!("design"), &json!("mill"))
    );
    let past = bakery.twin(&["list", "--past"]);
    assert_eq!(
        (&past["items"][0]["state"], &past["items"][1]["state"]),
        (&json!("retired"), &json!("vetoed"))
    );
    assert!(
        bakery.provider.take().is_empty()
            && !bakery.server.database.dump().contains("My own notes")
    );
}

#[tokio::test]
async fn an_editor_that_stayed_open_can_undo_and_delete_but_revives_nothing() {
    let (bakery, text) = Bakery::taught().await;
    let old_id = id(&bakery.criteria()[0]).to_owned();
    for buffer in [text.replace("plain words", "Spanish"), text.clone()] {
        bakery.save(buffer);
        bakery.until_file(|it| !it.contains(&old_id));
    }
    assert_eq!(bakery.served(), [PLAIN, TASTE]);

    let text = bakery.settled_file();
    bakery.twin(&["sign", id(&bakery.criteria()[1]), "--text", "Return early"]);
    bakery.until_file(|it| it.contains("Return early"));
    let buffer = without(&text, TASTE) + "- Name every wallaby\n";
    bakery.save(&buffer);
    eventually("the edit", || (bakery.served() == ["Name every wallaby", PLAIN]).then_some(()));

    bakery.console.json(&["memory", "purge", id(&bakery.criteria()[0]), "--yes"]);
    bakery.until_file(|it| !it.contains("wallaby"));
    bakery.save(&buffer);
    bakery.until_file(|it| !it.contains("wallaby"));
    assert_eq!(bakery.served(), [PLAIN]);
}

#[tokio::test]
async fn a_restore_signs_and_vetoes_nothing_and_gives_no_permission_back() {
    let (bakery, _) = Bakery::taught().await;
    bakery.twin(&["permit"]);
    let api = bakery.server.operator();
    let backup = api.post("/api/backups", &json!({})).await.ok();
    bakery.twin(&["permit", "--off"]);
    bakery.twin(&["digest", "oven"]);
    bakery.twin(&["sign", id(&bakery.criteria()[1]), "--text", "Return early"]);
    bakery.until_file(|it| it.contains("Return early"));
    api.post(&format!("/api/backups/{}/restore", backup["name"].as_str().unwrap()), &json!({}))
        .await
        .ok();
    bakery.until_file(|it| it.contains(TASTE) && !it.contains("Return early"));
    assert_eq!(
        (&bakery.criteria()[0]["state"], bakery.served()),
        (&json!("proposed"), [PLAIN, TASTE].map(String::from).into())
    );
    let twin = bakery.twin(&[]);
    assert_eq!(
        (&twin["auto_publish"], &twin["digests"][0]["slug"]),
        (&json!(false), &json!("oven"))
    );
}

#[tokio::test]
async fn the_start_hook_sends_a_pending_edit_first() {
    let (mut bakery, text) = Bakery::taught().await;
    bakery.worker.kill();
    fs::write(bakery.taste_file(), without(&text, TASTE) + "- Indent with tabs\n").unwrap();
    let told = bakery.told("oven");
    assert!(
        !told.contains(TASTE) && told.contains(PLAIN) && told.contains("Indent with tabs"),
        "{told}"
    );
}

#[tokio::test]
async fn however_an_editor_saves_it_nothing_changes() {
    let (bakery, text) = Bakery::taught().await;
    let before = bakery.criteria();
    let mut lines = Vec::from_iter(text.lines());
    let last = lines.len() - 1;
    lines.swap(last - 1, last);
    for saved in [
        format!("\u{feff}{}", text.replace('\n', "\r\n")),
        text.replace("\n- ", "\n* "),
        text.replace(" nested ", "\n  nested ").replace(" <!-- r-", "\n  <!-- r-"),
        lines.join("\n"),
    ] {
        assert_eq!(bakery.save(&saved)["current"], true);
        assert_eq!(bakery.criteria(), before, "{saved}");
        assert_eq!(bakery.settled_file(), saved);
    }
}

#[tokio::test]
async fn a_missing_empty_or_unreadable_file_vetoes_nothing() {
    let (bakery, text) = Bakery::taught().await;
    let before = bakery.criteria();
    let utf16 = Vec::from_iter(without(&text, TASTE).bytes().flat_map(|it| [it, 0]));
    for (bytes, cause) in [(utf16, "not UTF-8"), (vec![b'a'; (1 << 20) + 1], "1 MiB")] {
        bakery.save(&bytes);
        eventually("the cause", || {
            bakery.twin(&[])["files"][0]["problem"].as_str()?.contains(cause).then_some(())
        });
        assert_eq!(
            (&bakery.twin(&[])["next"], fs::read(bakery.taste_file()).unwrap()),
            (&json!("mend_file"), bytes)
        );
    }
    fs::remove_file(bakery.taste_file()).unwrap();
    bakery.until_file(|it| it.contains(TASTE));
    bakery.save("\n");
    bakery.until_file(|it| it.contains(TASTE));
    assert_eq!(bakery.criteria(), before);
}

#[tokio::test]
async fn a_file_from_before_a_write_is_no_veto_and_a_crash_rewrites_nothing() {
    let (mut bakery, older) = Bakery::taught().await;
    bakery.twin(&["teach", "Indent with tabs"]);
    bakery.until_file(|it| it.contains("tabs"));
    bakery.settled_file();
    bakery.save(older + "- Sort the imports\n");
    bakery.until_file(|it| it.contains("tabs") && it.contains("imports <!-- r-"));
    assert_eq!(bakery.served().len(), 4);

    // It ended after the rename, and before it had read the file back.
    let (text, written) = (bakery.settled_file(), || {
        fs::metadata(bakery.laptop.home.join(".hangar/TASTE.md")).unwrap().modified().unwrap()
    });
    let before = written();
    bakery.worker.kill();
    bakery.sql("UPDATE taste_files SET hash = 'earlier', lines = replace(lines::text, 'true', 'false')::jsonb").await;
    assert_eq!(bakery.twin(&[])["files"][0]["current"], false);
    bakery.worker = TestWorker::start(&bakery.laptop);
    assert_eq!((bakery.settled_file(), written()), (text, before));
}

#[tokio::test]
async fn what_does_not_fit_is_refused_whole_and_stays_in_the_file() {
    let (bakery, text) = Bakery::taught().await;
    let long = |number: usize| format!("Rule {number} {}", "is long ".repeat(36));
    let edited = without(&text, TASTE)
        + String::from_iter((0..11).map(|it| format!("- {}\n", long(it)))).as_str();
    assert!(bakery.save(&edited)["problem"].as_str().unwrap().contains("3000 characters"));
    assert_eq!((bakery.served().len(), bakery.until_file(|_| true)), (2, edited));

    bakery.save(&text);
    (0..9).for_each(|it| drop(bakery.twin(&["teach", &long(it)])));
    bakery
        .console
        .hangar(&["twin", "teach", &long(9), "--project", "oven"])
        .failure(2, "3000 characters");
    bakery.twin(&["teach", &long(9), "--project", "mill"]);
}

#[tokio::test]
async fn an_edit_on_a_shared_machine_is_only_a_proposal() {
    let (bakery, text) = Bakery::taught().await;
    bakery.twin(&["personal", "laptop", "--off"]);
    bakery.save(without(&text, TASTE) + "- Push straight to main\n");
    bakery.until_file(|it| it.contains(TASTE) && !it.contains("straight"));
    let [proposed, _, doubted] = bakery.criteria().try_into().unwrap();
    assert_eq!(
        (&proposed["state"], &doubted["doubted_on"]),
        (&json!("proposed"), &json!("laptop"))
    );
    let told = bakery.told("shop");
    assert!(told.contains(TASTE) && !told.contains("straight"));
    assert_eq!(bakery.twin(&[])["waiting"], 2);
}

#[tokio::test]
async fn the_digest_fills_the_managed_block_of_a_project_that_opts_in() {
    let (bakery, _) = Bakery::taught().await;
    bakery.twin(&["teach", "Only when reading", "--when", "operation:read"]);
    let block = |project: &str| {
        fs::read_to_string(bakery.laptop.code.join(project).join("AGENTS.md")).unwrap()
    };
    for project in ["code/oven", "code/mill"] {
        bakery.laptop.hangar(&["md", "init", project, "--yes"]).success();
    }
    let before = block("oven");
    bakery.twin(&["digest", "oven"]);
    let filled = eventually("the digest", || Some(block("oven")).filter(|it| it.contains(TASTE)));
    assert!(
        filled.contains(PLAIN)
            && !filled.contains("when reading")
            && !block("mill").contains(TASTE)
    );
    bakery.console.json(&["memory", "purge", id(&bakery.criteria()[1]), "--yes"]);
    eventually("the purge", || (!block("oven").contains(PLAIN)).then_some(()));
    bakery.twin(&["digest", "oven", "--off"]);
    eventually("the block as it was", || (block("oven") == before).then_some(()));

    bakery.twin(&["digest", "mill"]);
    eventually("the other digest", || block("mill").contains(TASTE).then_some(()));
    bakery.console.json(&["merge", "mill", "--into", "shop", "--yes"]);
    eventually("the digest that a merge left", || (!block("mill").contains(TASTE)).then_some(()));
}

#[tokio::test]
async fn criteria_take_conditions_and_checks_and_travel_in_an_export() {
    let (bakery, _) = Bakery::taught().await;
    let gated = bakery.twin(&["teach", "Grind finely", "--unless", "project:mill"]);
    assert!(
        bakery.told("oven").contains("Grind finely")
            && !bakery.told("mill").contains("Grind finely")
    );
    let gated = bakery.twin(&["sign", id(&gated), "--unless", "path:vendor"]);
    let check =
        json!({ "purpose": "violation", "expect": { "kind": "path_exists", "path": "README.md" } });
    bakery.server.operator().post(&format!("/api/units/{}/checks", id(&gated)), &check).await.ok();

    let export = bakery.server.operator().get("/api/memory/export").await.ok();
    let other = hangar_tests::TestServer::start().await;
    assert_eq!(other.operator().post("/api/memory/import", &export).await.ok()["criteria"], 2);
    let imported = other.operator().get(&format!("/api/twin/criteria/{}", id(&gated))).await.ok();
    assert_eq!((&imported["predicates"], &imported["checks"]), (&gated["predicates"], &json!(1)));
}
