use std::fs;

use hangar_tests::Machine;
use serde_json::Value;

use super::{install, owner, text};

#[track_caller]
fn assert_finds(machine: &Machine, name: &str, result: &str, words: &str) {
    let report = machine.hangar(&["doctor", "--json"]).json();
    let is_it = |check: &Value| {
        check["name"] == name
            && check["result"] == result
            && check["detail"].as_str().unwrap().contains(words)
    };
    assert!(report["checks"].as_array().unwrap().iter().any(is_it), "{report:#}");
}

#[tokio::test]
async fn doctor_tries_the_gate_and_names_each_fault_of_an_agents_settings() {
    let (mut server, laptop) = owner().await;
    assert_finds(&laptop, "mcp", "ok", "refuses a caller without a key");
    assert_finds(&laptop, "approval", "ok", "Untried");
    let key = install(&laptop, "gemini", &[]);
    assert_finds(&laptop, "gemini", "ok", "its key is in force");
    assert_finds(&laptop, "approval", "ok", "is refused");
    install(&laptop, "cursor", &["--project", "kestrel"]);
    assert_finds(&laptop, "cursor", "warning", "git does not ignore");

    let file = laptop.home.join(".gemini/settings.json");
    let sound = text(&file);
    let gone = serde_json::json!(laptop.home.join("gone")).to_string();
    for (content, words) in [
        (sound.replace(&key, &server.operator_token), "holds the operator token"),
        (sound.replace(&key, "hangar_revoked"), "is not in force"),
        (sound.replace("\"command\"", &format!("\"command\": {gone}, \"was\"")), "is gone"),
        (format!("{sound},"), "not valid JSON"),
    ] {
        fs::write(&file, content).unwrap();
        assert_finds(&laptop, "gemini", "failed", words);
    }
    fs::write(&file, sound).unwrap();
    server.kill();
    assert_finds(&laptop, "gemini", "ok", "its server was not asked");
    #[cfg(unix)]
    {
        fs::set_permissions(&file, std::os::unix::fs::PermissionsExt::from_mode(0o644)).unwrap();
        assert_finds(&laptop, "gemini", "failed", "Other accounts may read");
    }
}
