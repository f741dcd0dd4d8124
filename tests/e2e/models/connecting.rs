use std::fs;

use hangar_tests::Machine;
use serde_json::json;

use super::{KEY, connect};

#[test]
fn a_key_is_kept_privately_shown_masked_and_never_follows_to_another_address() {
    let mut machine = Machine::default();
    assert!(machine.hangar(&["ai"]).success().stdout.contains("hangar ai connect"));
    let said = connect(&machine, &["anthropic"], &format!("\u{feff}{KEY}\r\n")).success();
    assert!(said.stdout.contains("…7f3a") && !said.stdout.contains(KEY));
    let (home, key) = (machine.home.join(".hangar"), |machine: &Machine| {
        let standing = machine.json(&["ai"]);
        json!([standing["key"], standing["key_source"], standing["allowed"]])
    });
    assert!(!fs::read_to_string(home.join("config.json")).unwrap().contains(KEY));
    #[cfg(unix)]
    {
        use std::os::unix::fs::MetadataExt;
        assert_eq!(home.join("model-key.json").metadata().unwrap().mode() & 0o777, 0o600);
    }

    connect(&machine, &["anthropic", "--model", "another"], "").success();
    assert_eq!(key(&machine), json!(["…7f3a", "file", true]));
    connect(&machine, &["anthropic", "--base-url", "https://models.test"], "")
        .failure(2, "needs a key");
    machine.set("ANTHROPIC_API_KEY", "from-the-shell-and-long-enough-b2c9");
    assert_eq!(key(&machine), json!(["…b2c9", "environment", true]));

    machine.hangar(&["ai", "disconnect"]).success();
    assert_eq!(key(&machine), json!([null, null, false]));
    assert!(!home.join("model-key.json").exists());
}

#[test]
fn a_refused_connection_leaves_the_one_before() {
    let machine = Machine::default();
    connect(&machine, &["ollama", "--model", "small"], "").success();
    let before = machine.json(&["ai"]);
    let lan = ["ollama", "--model", "large", "--base-url", "http://nas.test:11434"];
    connect(&machine, &lan, "").failure(2, "--allow-http");
    connect(&machine, &["openrouter"], KEY).failure(2, "--model");
    connect(&machine, &["openai"], "two words").failure(2, "spaces");
    let refused =
        connect(&machine, &["openai", "--base-url", "https://me:hunter2@models.test"], KEY);
    assert!(!refused.failure(2, "password").stderr.contains("hunter2"));
    assert_eq!(machine.json(&["ai"]), before);
    connect(&machine, &[&lan[..], &["--allow-http"]].concat(), "").success();
}
