use hangar_tests::Machine;
use serde_json::json;

use super::{install, is_in_force, owner, settings, text};

#[tokio::test]
async fn a_key_is_printed_once_limited_listed_and_revoked() {
    let (server, laptop) = owner().await;
    let printed = laptop.hangar(&["agent-key", "Night shift"]).success();
    let key = printed.stdout.trim();
    assert!(is_in_force(&server, key).await && !printed.stderr.contains(key));
    let limited = laptop.json(&["agent-key", "night shift", "--only", "tide,code/kestrel"]);
    assert_eq!(limited["projects"], json!(["kestrel", "tidewatch"]));
    laptop.hangar(&["agent-key", "x", "--only", "nowhere"]).failure(2, "No project matches");
    laptop.hangar(&["agent-key", "Night shift", "--install"]).failure(2, "claude-desktop");

    let listed = laptop.hangar(&["agent-keys"]).success().stdout;
    assert!(listed.contains("kestrel, tidewatch") && !listed.contains(key), "{listed}");
    laptop.hangar(&["agent-keys", "revoke", "Night shift"]).failure(2, "has 2 keys");
    laptop.json(&["agent-keys", "revoke", &limited["id"].to_string()]);
    assert!(is_in_force(&server, key).await);
    laptop.json(&["agent-keys", "revoke", "NIGHT SHIFT"]);
    assert!(!is_in_force(&server, key).await);
    assert_eq!(laptop.json(&["agent-keys", "list"])["items"], json!([]));
}

#[tokio::test]
async fn a_new_key_leaves_no_settings_with_a_dead_one_and_no_stray_in_force() {
    let (server, laptop) = owner().await;
    let (main, twin) = (laptop.code.join("kestrel"), laptop.code.join("kestrel-fix"));
    laptop.git(&main, &["worktree", "add", "-q", "../kestrel-fix"]);
    laptop.json(&["scan", "code", "--save"]);
    let everywhere = install(&laptop, "cursor", &[]);
    install(&laptop, "cursor", &["--project", "code/kestrel"]);
    let shared = install(&laptop, "cursor", &["--project", "code/kestrel-fix"]);
    for folder in [&main, &twin] {
        assert!(text(folder.join(".cursor/mcp.json")).contains(&shared));
    }
    assert!(is_in_force(&server, &everywhere).await);

    install(&laptop, "cursor", &["--only", "tidewatch"]);
    assert!(!is_in_force(&server, &everywhere).await && is_in_force(&server, &shared).await);
    let printed = laptop.hangar(&["agent-key", "cursor", "--only", "tidewatch"]).success();
    assert!(printed.stderr.contains("holds the key that this one replaces"), "{printed:?}");
}

#[tokio::test]
async fn a_key_from_elsewhere_is_installed_and_removed_without_the_operators_token() {
    let (server, laptop) = owner().await;
    let made = laptop.json(&["agent-key", "gemini", "--machine", "studio"]);
    let key = made["token"].as_str().unwrap();
    let mut studio = Machine::default();
    let file = studio.home.join(".gemini/settings.json");
    studio.set("HANGAR_SERVER", &server.url);
    studio.hangar(&["connect", "gemini"]).failure(2, "No key was given");
    studio.set("HANGAR_KEY", &server.operator_token);
    studio.hangar(&["connect", "gemini"]).failure(2, "only an agent's key");
    assert!(!file.exists());

    studio.set("HANGAR_KEY", key).json(&["connect", "gemini"]);
    let variables = json!({ "HANGAR_KEY": key, "HANGAR_SERVER": server.url });
    assert_eq!(settings(&file)["mcpServers"]["hangar"]["env"], variables);
    assert_eq!(studio.json(&["connect"])[0]["server"], server.url);
    assert_eq!(studio.json(&["connect", "--remove", "gemini"])["revoked"], true);
    assert!(!text(&file).contains("hangar") && !is_in_force(&server, key).await);
}
