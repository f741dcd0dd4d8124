//! What the command says before it does anything.
//!
//! This test also makes `cargo test --workspace` build the binary that the end-to-end tests drive.

use std::process::{Command, Output};

fn hangar(args: &[&str]) -> Output {
    Command::new(env!("CARGO_BIN_EXE_hangar"))
        .args(args)
        .env_remove("CLICOLOR_FORCE")
        .output()
        .expect("hangar starts")
}

#[test]
fn bad_usage_exits_2_and_says_what_was_meant() {
    for (args, said) in [
        (&["scna"][..], "scan"),
        (&["scan", "--jsno"], "--json"),
        (&["scan", "--depth", "deep"], "--depth"),
        (&["scan", "--no-git", "--save"], "cannot be used with"),
        (&["scan", "no/such/folder"], "`no/such/folder` does not exist"),
        (&["scan", "Cargo.toml"], "is not a folder"),
        (&["list", "--state", "activ"], "'active'"),
        (
            &["tokens", "create", "--role", "admin", "--label", "x"],
            "operator, viewer, machine, agent",
        ),
    ] {
        let output = hangar(args);
        let stderr = String::from_utf8_lossy(&output.stderr);
        assert_eq!(output.status.code(), Some(2), "{args:?}: {stderr}");
        assert!(stderr.contains(said) && output.stdout.is_empty(), "{args:?}: {stderr}");
    }
}

#[test]
fn completions_cover_commands_and_flags() {
    let script = String::from_utf8(hangar(&["completions", "bash"]).stdout).unwrap();
    assert!(script.contains("tokens") && script.contains("--no-git"));
}
