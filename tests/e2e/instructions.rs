//! `hangar md` on a folder and through a worker, and the watcher's care of the managed block.

use std::fs;
use std::path::{Path, PathBuf};

use hangar_tests::{Machine, TestServer, TestWorker, eventually};
use serde_json::json;

use crate::documents::column;

const PRIVATE_WORDS: &str = "The heron keeps the second ledger";

fn manifest(react: u32) -> String {
    json!({ "name": "shop", "scripts": { "dev": "vite" }, "dependencies": { "react": format!("{react}.1.0") } })
        .to_string()
}

/// Its AGENTS.md has two findings, of which one has a correction, and an edit by Claude.
pub fn shop(machine: &Machine) -> PathBuf {
    let sources = [("package.json", &*manifest(19)), ("src/lib/prices.ts", "export {}\n")];
    machine.repository("shop", &sources);
    let start = format!("# Shop\n\n{PRIVATE_WORDS}.\n");
    machine.commit("shop", &[("AGENTS.md", &start)], "Tell agents about the shop");
    let text = format!("{start}\nPrices are in `src/prices.ts`.\nShip with `npm run deploy`.\n");
    let signed = "Say how to ship\n\nCo-Authored-By: Claude <noreply@anthropic.com>";
    machine.commit("shop", &[("AGENTS.md", &text)], signed);
    machine.commit("shop", &[("src/cart.ts", "export {}\n")], "Add the cart")
}

fn agents(project: &Path) -> String {
    fs::read_to_string(project.join("AGENTS.md")).unwrap()
}

#[test]
fn a_folder_is_checked_fixed_and_given_a_block_with_no_server() {
    let machine = Machine::default();
    let project = shop(&machine);
    machine.write("", &[("CLAUDE.md", "Be brief.\n")]);
    let checked = machine.hangar(&["md", "check", "code/shop", "--json"]);
    assert_eq!(checked.code, Some(1));
    let found: serde_json::Value = serde_json::from_str(&checked.stdout).unwrap();
    assert_eq!(column(&found["findings"], "kind"), ["missing_path", "missing_script"]);
    assert_eq!([&found["findings"][0]["line"], &found["inherited"][0]["tokens"]], [5, 3]);
    let commits =
        json!(Vec::from_iter(found["edits"].as_array().unwrap().iter().map(|it| &it["commit"])));
    assert_eq!(column(&commits, "subject"), ["Say how to ship", "Tell agents about the shop"]);
    assert_eq!(commits[0]["agents"], json!(["claude"]));

    let before = agents(&project);
    let preview = machine.hangar(&["md", "fix", "code/shop", "--dry-run"]).success().stdout;
    assert!(preview.contains("line 5: src/prices.ts → src/lib/prices.ts"), "{preview}");
    assert_eq!(agents(&project), before);
    machine.hangar(&["md", "fix", "code/shop"]).success();
    let fixed = before.replace("src/prices.ts", "src/lib/prices.ts");
    assert_eq!(agents(&project), fixed);

    machine.write("shop", &[("AGENTS.md", &fixed.replace("deploy", "dev"))]);
    machine.hangar(&["md", "init", "code/shop"]).success();
    let printed = machine.hangar(&["md", "check", "code/shop/AGENTS.md"]).success().stdout;
    assert!(printed.contains("block up to date") && printed.contains("No findings"), "{printed}");

    machine.write("shop", &[("AGENTS.md", "<!-- hangar:begin -->\n")]);
    machine.hangar(&["md", "sync", "code/shop"]).failure(1, "no partner, on line 1");
    machine.hangar(&["md", "check", "code/absent"]).failure(2, "does not exist");
}

#[test]
fn the_edits_are_the_last_twelve_that_git_log_gives() {
    let machine = Machine::default();
    let project = shop(&machine);
    for turn in 0..13 {
        machine.commit("shop", &[("AGENTS.md", &format!("Turn {turn}\n"))], "Edit");
    }
    machine.git(&project, &["checkout", "-qb", "side"]);
    machine.commit("shop", &[("CLAUDE.md", "@AGENTS.md\n")], "Import it");
    machine.git(&project, &["checkout", "-q", "-"]);
    machine.commit("shop", &[("src/pay.ts", "export {}\n")], "Add payments");
    machine.git(&project, &["merge", "-q", "--no-edit", "side"]);

    let found = machine.json(&["md", "check", "code/shop"]);
    let edits = found["edits"].as_array().unwrap();
    let ids: Vec<_> = edits.iter().map(|edit| edit["commit"]["id"].as_str().unwrap()).collect();
    let log = machine.git(&project, &["log", "-12", "--format=%H", "--", "AGENTS.md", "CLAUDE.md"]);
    assert_eq!(ids, log.lines().collect::<Vec<_>>());
    assert_eq!(edits[0]["files"], json!(["CLAUDE.md"]));
}

#[tokio::test(flavor = "multi_thread")]
async fn a_worker_checks_and_edits_and_the_text_stays_on_its_machine() {
    let server = TestServer::start().await;
    let laptop = server.machine("laptop").await;
    let project = shop(&laptop);
    let block = format!("<!-- hangar:begin -->\n{PRIVATE_WORDS}\n<!-- hangar:end -->\n");
    laptop.write("shop", &[("CLAUDE.md", &block)]);
    let _worker = TestWorker::start(&laptop);
    let console = server.console();

    let checked = console.hangar(&["md", "check", "shop"]);
    assert!(checked.code == Some(1) && checked.stdout.contains("AGENTS.md:6: missing script"));
    console.hangar(&["md", "fix", "shop"]).failure(2, "hangar machine allow write");
    assert_eq!(fs::read_to_string(project.join("CLAUDE.md")).unwrap(), block);
    let stored = server.operator().get("/api/instructions?project=shop").await.ok();
    assert!(!stored.to_string().contains("heron"), "{stored:#}");
    let answer = &stored["items"][0];
    assert_eq!(column(&answer["found"]["plans"], "action"), ["fix", "init", "sync"]);

    laptop.hangar(&["machine", "allow", "write", "--yes"]).success();
    eventually("the class to be reported", || {
        console.json(&["machines"]).to_string().contains("\"write\"").then_some(())
    });
    let edited = agents(&project) + "One more line.\n";
    laptop.write("shop", &[("AGENTS.md", &edited)]);
    let task = json!({ "kind": "edit_instructions", "action": "fix", "plan": answer["found"]["plans"][0]["id"] });
    let wanted = json!({ "task": task, "checkout": answer["checkout"]["id"] });
    let job = server.operator().post("/api/jobs", &wanted).await.ok();
    let followed = console.hangar(&["jobs", "follow", &job["id"].to_string()]);
    assert!(followed.stdout.contains("changed since the preview"), "{}", followed.stdout);
    assert_eq!(agents(&project), edited);

    assert_eq!(console.json(&["md", "fix", "shop"])["machine"], "laptop");
    assert!(agents(&project).contains("`src/lib/prices.ts`"));
    let stored = server.operator().get("/api/instructions").await.ok();
    assert_eq!(column(&stored["items"][0]["found"]["findings"], "kind"), ["missing_script"]);
}

#[tokio::test(flavor = "multi_thread")]
async fn the_watcher_refreshes_a_block_once_and_adds_none() {
    let server = TestServer::start().await;
    let laptop = server.machine("laptop").await;
    let project = shop(&laptop);
    let plain =
        laptop.repository("plain", &[("package.json", &manifest(19)), ("AGENTS.md", "Mine\n")]);
    let bisected = laptop
        .repository("bisected", &[("AGENTS.md", "<!-- hangar:begin -->\n<!-- hangar:end -->\n")]);
    laptop.git(&bisected, &["checkout", "-q", "--detach"]);
    laptop.hangar(&["md", "init", "code/shop"]).success();
    laptop.hangar(&["machine", "allow", "write", "--yes"]).success();
    let before = agents(&project);
    let mut worker = TestWorker::start(&laptop);

    laptop.write("shop", &[("package.json", &manifest(20))]);
    worker.wait_for("Block refreshed");
    assert_eq!(agents(&project), before.replace("React 19", "React 20"));
    // The write sets off one more reading, which finds nothing to do.
    worker.wait_for(&format!("Unchanged: {}", project.display()));
    assert_eq!(worker.count("Block refreshed"), 1);
    assert_eq!(agents(&plain), "Mine\n");
    assert_eq!(laptop.git(&bisected, &["status", "--short"]).trim(), "");
}
