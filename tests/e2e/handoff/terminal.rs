use std::path::Path;

use hangar_mocks::histories::Format;
use hangar_tests::{Machine, Output, binary};

use super::{CANARY, Laptop, SESSION, converse};
use crate::documents::column;

fn handoff(machine: &Machine, folder: &Path, args: &[&str]) -> Output {
    Output::of(machine.command(binary()).current_dir(folder).arg("handoff").args(args))
}

#[test]
fn without_a_server_this_folders_newest_goes_on_in_another_agent() {
    let machine = Machine::default();
    let [shop, blog] = ["shop", "blog"].map(|name| machine.repository(name, &[("src/a", "")]));
    handoff(&machine, &shop, &["--to", "codex"]).failure(1, "No conversation was found");
    converse(&machine, Format::Gemini, SESSION, &shop);
    converse(&machine, Format::Codex, "later-and-elsewhere", &blog);

    let listed = handoff(&machine, &shop, &[]).success().stdout;
    assert!(listed.contains("0000aaaa") && listed.contains("Fix the quokka cart"), "{listed}");
    let dry = handoff(&machine, &shop, &["--to", "claude", "--dry-run"]).success().stdout;
    assert!(
        dry.contains("2 turns, 1 tool call") && !machine.home.join(".claude").exists(),
        "{dry}"
    );

    let done = handoff(&machine, &shop.join("src"), &["--to", "claude", "--json"]).success();
    assert_eq!(done.stderr, "");
    let (done, found) =
        (done.json(), machine.json(&["handoff", "--search", "QUOKKA", "--limit", "1"]));
    assert_eq!(done["source"]["id"], SESSION);
    assert_eq!(done["resume"], format!("claude --resume {}", done["id"].as_str().unwrap()));
    assert_eq!((&found["items"][0]["id"], found["has_more"].as_bool()), (&done["id"], Some(true)));

    let brief = handoff(&machine, &blog, &["0000aaaa", "--to", "cursor"]).success();
    assert!(brief.stdout.starts_with("# Fix the") && brief.stderr.contains("Paste it into Cursor"));
    handoff(&machine, &shop, &["--to", "bundle"]).failure(2, "--out");
    assert!(!machine.home.join(".hangar").exists());
}

#[test]
fn a_bundle_goes_into_the_other_machines_checkout_of_the_project() {
    let (laptop, desktop) = (Machine::default(), Machine::default());
    let shop = laptop.pushed_repository("shop", &[("api/a", "")]);
    let origin = laptop.git(&shop, &["remote", "get-url", "origin"]);
    laptop.commit("shop", &[("api/b", "")], "Not pushed");
    converse(&laptop, Format::Codex, SESSION, &shop.join("api"));
    let bundle = laptop.home.join("cart.json");
    let bundle = bundle.to_str().unwrap();
    handoff(&laptop, &shop, &["--to", "bundle", "--out", bundle]).success();

    let arrive =
        |folder: &Path| handoff(&desktop, folder, &["--from", bundle, "--to", "codex", "--json"]);
    let namesake = desktop.repository("shop", &[("other", "")]);
    desktop.hangar(&["machine", "add-root", desktop.code.to_str().unwrap()]).success();
    arrive(&namesake).failure(1, "No checkout of `shop`");
    desktop.git(&desktop.code, &["clone", "-q", &origin, "tienda"]);
    let done = arrive(&namesake).success().json();
    assert_eq!(done["folder"], desktop.code.join("tienda").join("api").to_str().unwrap());
    assert_eq!(done["warnings"][0], "other_commit");
    assert_eq!(desktop.json(&["handoff"])["items"][0]["id"], done["id"]);

    desktop.git(&desktop.code, &["clone", "-q", &origin, "boutique"]);
    arrive(&namesake).failure(1, "several checkouts");
    arrive(&desktop.code.join("boutique")).success();
}

#[tokio::test]
async fn a_receipt_holds_counts_and_a_server_that_is_away_stops_nothing() {
    let Laptop { worker: _worker, mut server, machine, shop } = Laptop::start().await;
    for args in [&["--to", "gemini", "--dry-run"][..], &["--to", "claude"], &["--to", "codex"]] {
        handoff(&machine, &shop, args).success();
    }
    let receipts = server.console().json(&["handoff", "--receipts"])["items"].clone();
    assert_eq!([column(&receipts, "target"), column(&receipts, "project")], [["codex"], ["shop"]]);
    assert_eq!(receipts[0]["carried"]["tool_calls"], 1);
    assert!(!server.database.dump().contains(CANARY));

    server.kill();
    let done = handoff(&machine, &shop, &["--to", "gemini"]).success();
    assert!(
        done.stdout.contains("  gemini --resume") && done.stderr.contains("No receipt was stored")
    );
}
