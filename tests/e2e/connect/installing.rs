use std::fs;

use hangar_tests::Machine;
use serde_json::{Value, json};

use super::{install, is_in_force, owner, settings, text};

const CLIENTS: [&str; 6] =
    ["Claude Code", "codex", "gemini", "opencode", "cursor", "claude-desktop"];

#[tokio::test]
async fn every_client_gets_its_own_key_in_a_private_file_and_never_sees_it_printed() {
    let (server, laptop) = owner().await;
    let operator_token = text(laptop.home.join(".hangar/operator-token"));
    for client in CLIENTS {
        let first = laptop.json(&["agent-key", client, "--install"]);
        let (key, file) = (first["token"].as_str().unwrap(), first["installed"]["file"].as_str());
        let file = file.filter(|file| file.starts_with(laptop.home.to_str().unwrap())).unwrap();
        assert!(text(file).contains(key) && !text(file).contains(operator_token.trim()));
        #[cfg(unix)]
        assert_eq!(
            std::os::unix::fs::MetadataExt::mode(&fs::metadata(file).unwrap()) & 0o777,
            0o600
        );

        let again = laptop.hangar(&["agent-key", client, "--install"]).success();
        let said = [again.stdout, again.stderr].concat().replace("hangar_context", "");
        assert!(said.contains("replaces the earlier one") && !said.contains("hangar_"), "{said}");
        assert!(!is_in_force(&server, key).await && !text(file).contains(key));
    }
    assert_eq!(laptop.json(&["agent-keys"])["items"].as_array().unwrap().len(), CLIENTS.len());
}

#[tokio::test]
async fn a_file_that_cannot_take_the_key_is_untouched_and_the_old_key_works() {
    let (server, laptop) = owner().await;
    let key = install(&laptop, "cursor", &["--http"]);
    let file = laptop.home.join(".cursor/mcp.json");
    assert_eq!(settings(&file)["mcpServers"]["hangar"]["url"], format!("{}/mcp", server.url));
    let foreign = r#"{"mcpServers": {"hangar": {"command": "planes"}}}"#.to_owned();
    for (content, said) in [(text(&file) + "}", "not valid JSON"), (foreign, "another server")] {
        fs::write(&file, &content).unwrap();
        laptop.hangar(&["agent-key", "cursor", "--install"]).failure(2, said);
        assert_eq!(text(&file), content);
        assert!(is_in_force(&server, &key).await);
    }
    let key = install(&laptop, "cursor", &["--yes"]);
    assert!(text(&file).contains(&key));
}

#[tokio::test]
async fn a_projects_install_is_limited_to_it_and_warns_of_git() {
    let (_server, laptop) = owner().await;
    let folder = laptop.code.join("kestrel");
    let run =
        || laptop.hangar(&["agent-key", "claude", "--install", "--project", "kestrel", "--json"]);
    let loose = run().success();
    assert!(loose.stderr.contains("git does not ignore"), "{loose:?}");
    assert_eq!(loose.json()["projects"], json!(["kestrel"]));
    assert!(folder.join(".mcp.json").exists() && !laptop.home.join(".claude.json").exists());

    laptop.git(&folder, &["add", ".mcp.json"]);
    fs::write(folder.join(".gitignore"), "/.mcp.json\n").unwrap();
    assert!(run().success().stderr.contains("rm --cached .mcp.json"));
    laptop.git(&folder, &["rm", "-qf", "--cached", ".mcp.json"]);
    assert_eq!(run().success().json()["installed"]["in_git"], Value::Null);
    laptop
        .hangar(&["agent-key", "claude-desktop", "--install", "--project", "kestrel"])
        .failure(2, "no settings for a single project");
}

#[cfg(unix)]
#[tokio::test]
async fn a_link_into_a_repository_of_dotfiles_is_warned_of() {
    let (_server, laptop) = owner().await;
    let dotfiles = laptop.repository("dotfiles", &[("codex/config.toml", "# Mine\n")]);
    std::os::unix::fs::symlink(dotfiles.join("codex"), laptop.home.join(".codex")).unwrap();
    let installed = laptop.hangar(&["agent-key", "codex", "--install"]).success();
    assert!(installed.stderr.contains("git tracks ~/code/dotfiles/codex/config.toml"));
    assert!(text(dotfiles.join("codex/config.toml")).starts_with("# Mine\n"));
}

#[tokio::test]
async fn deny_rules_are_offered_and_added_only_when_asked_for() {
    let (_server, laptop) = owner().await;
    let file = laptop.home.join(".claude/settings.json");
    let offered = laptop.hangar(&["agent-key", "claude", "--install", "--yes"]).success();
    assert!(offered.stdout.contains("hangar connect --protect claude-code"), "{offered:?}");
    assert_eq!(settings(&file)["permissions"], json!({ "allow": ["mcp__hangar"] }));
    laptop.json(&["connect", "--protect", "claude"]);
    assert!(text(&file).contains(".hangar/operator-token)"));
    assert_eq!(laptop.json(&["connect"])[0]["deny_rules"]["state"], "present");

    laptop
        .hangar(&["agent-key", "codex", "--install", "--protect"])
        .failure(2, "default_permissions");
    assert!(!laptop.home.join(".codex").exists());
}

#[test]
fn settings_are_printed_without_a_server_or_a_key_and_nothing_is_written() {
    let laptop = Machine::default();
    for client in CLIENTS {
        let printed = laptop.hangar(&["connect", "--print", client]).success();
        assert!(printed.stdout.contains("hangar_PASTE_YOUR_KEY_HERE"), "{printed:?}");
    }
    let over_http =
        |client| laptop.hangar(&["connect", "--print", client, "--http", "--server", "nas:4173"]);
    assert_eq!(over_http("opencode").json()["mcp"]["hangar"]["url"], "http://nas:4173/mcp");
    over_http("claude-desktop").failure(2, "cannot be given an address");
    laptop.hangar(&["connect", "--print", "emacs"]).failure(2, "claude-code, codex");
    assert_eq!(fs::read_dir(&laptop.home).unwrap().count(), 2, "only `code` and `.gitconfig`");
}

#[tokio::test]
async fn a_key_that_is_overwritten_or_was_never_in_force_is_told_of() {
    let (server, laptop) = owner().await;
    let limited = install(&laptop, "cursor", &["--only", "kestrel"]);
    let said = laptop.hangar(&["agent-key", "cursor", "--install"]).success().stderr;
    assert!(said.contains("Revoked key") && said.contains("with --only kestrel"), "{said}");
    assert!(!is_in_force(&server, &limited).await);

    let (key, file) = (install(&laptop, "cursor", &[]), laptop.home.join(".cursor/mcp.json"));
    fs::write(&file, text(&file).replace(&key, "hangar_mistyped")).unwrap();
    assert_eq!(laptop.json(&["connect", "--remove", "cursor"])["revoked"], false);
}
