//! Memory on day one, from instruction files.

use std::fs;

use serde_json::json;

use super::Bakery;

#[tokio::test]
async fn written_rules_are_proposed_once_and_a_few_at_a_time_with_no_model() {
    let planted = hangar_secrets::rules().next().unwrap().example(7);
    let many =
        String::from_iter((0..12).map(|it| format!("- Keep shelf {it} at {it}00 degrees\n")));
    let own = format!(
        "# Mill\n\nIt grinds.\n\n- Never push to main.\n- Always sign with {planted}\n{many}"
    );
    let bakery = Bakery::start_with("# Oven\n", |laptop| {
        laptop.write("oven", &[("CLAUDE.md", "\u{feff}* Don't push to main\r\n")]);
        let name = laptop
            .code
            .join("oven")
            .to_str()
            .unwrap()
            .replace(|c: char| !c.is_ascii_alphanumeric(), "-");
        let memory = laptop.home.join(".claude/projects").join(name).join("memory");
        fs::create_dir_all(&memory).unwrap();
        fs::write(memory.join("MEMORY.md"), "- The user prefers metric units\n").unwrap();
        fs::write(laptop.home.join(".claude/CLAUDE.md"), "Always answer in Spanish.\n").unwrap();
    })
    .await;
    bakery.laptop.repository("mill", &[("AGENTS.md", &own)]);
    bakery.laptop.hangar(&["scan", "code", "--save"]).success();
    let adopt = ["memory", "adopt", "--machine", "laptop"];
    bakery.console.hangar(&adopt).failure(2, "--yes");

    let first = bakery.console.json(&[&adopt[..], &["--yes", "--no-agent-files"]].concat());
    assert_eq!(
        first["result"],
        json!({ "kind": "adopt", "adopted": { "found": 14, "proposed": 11, "repeats": 0, "left": 3 } })
    );
    let shared = bakery.inbox().remove(0);
    assert_eq!(
        (&shared["everywhere"], shared["provenance"]["quotes"].as_array().unwrap().len()),
        (&json!(true), 2)
    );
    let dump = bakery.server.database.dump();
    assert!(["It grinds", "shelf 11", "Spanish.", &planted].iter().all(|it| !dump.contains(it)));

    bakery.console.json(&["approvals", "reject", shared["id"].as_str().unwrap()]);
    let second = bakery.console.json(&[&adopt[..], &["--yes"]].concat());
    assert_eq!(
        second["result"]["adopted"],
        json!({ "found": 16, "proposed": 5, "repeats": 11, "left": 0 })
    );
    let general =
        bakery.inbox().into_iter().find(|it| it["text"] == "Always answer in Spanish.").unwrap();
    assert_eq!(
        bakery.console.json(&["approvals", "approve", general["id"].as_str().unwrap()])["everywhere"],
        true
    );
}
