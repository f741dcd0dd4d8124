//! Links and modes.

use std::fs::Permissions;
use std::os::unix::fs::{PermissionsExt, symlink};

use super::super::disk::{self, Mode};
use super::super::error::Fault;
use super::*;

fn mode(file: &Path) -> u32 {
    fs::metadata(file).unwrap().permissions().mode() & 0o777
}

#[test]
fn a_link_stays_a_link_even_to_a_file_that_is_not_there_yet() {
    let (home, places) = account();
    let target = places.for_user(Program::ClaudeCode);
    symlink("dotfiles/claude.json", &target.file).unwrap();
    for key in ["one", "two"] {
        target.install(&bridge(key)).unwrap();
        assert!(target.file.is_symlink());
        assert!(text(&home.path().join("dotfiles/claude.json")).contains(key));
    }
}

#[test]
fn a_hard_link_is_not_parted() {
    let (home, target) = holding(Program::Cursor, format!("{{}}{}", " ".repeat(900)));
    let twin = home.path().join("twin.json");
    fs::hard_link(&target.file, &twin).unwrap();
    target.install(&bridge("a-longer-key")).unwrap();
    target.install(&bridge("short")).unwrap();
    assert_eq!((text(&twin), mode(&twin)), (text(&target.file), 0o600));
    assert_eq!(target.entry().unwrap(), Some(Entry::Own(bridge("short"))));
}

#[test]
fn only_the_file_with_the_key_becomes_private() {
    let (_home, target) = holding(Program::ClaudeCode, "{}");
    let permissions = target.permissions.clone().unwrap();
    write(&permissions, "{}");
    for _ in 0..2 {
        for file in [&target.file, &permissions] {
            fs::set_permissions(file, Permissions::from_mode(0o644)).unwrap();
        }
        assert!(target.is_shared());
        target.install(&bridge("one")).unwrap();
        assert_eq!((mode(&target.file), mode(&permissions)), (0o600, 0o644));
    }
}

#[test]
fn a_read_only_file_a_loop_and_a_folder_are_refused() {
    let (_home, target) = holding(Program::Cursor, "{}");
    let refusal = || target.rehearse(&bridge("one")).unwrap_err().to_string();
    fs::set_permissions(&target.file, Permissions::from_mode(0o444)).unwrap();
    assert!(refusal().contains("read-only"));
    fs::remove_file(&target.file).unwrap();
    symlink("mcp.json", &target.file).unwrap();
    assert!(refusal().contains("cannot be read"));
    fs::remove_file(&target.file).unwrap();
    fs::create_dir(&target.file).unwrap();
    assert!(refusal().contains("not a file"));
}

#[test]
fn what_the_program_wrote_meanwhile_is_not_overwritten() {
    let (_home, target) = holding(Program::Cursor, "theirs");
    let outcome = disk::replace(&target.file, Some("earlier"), "ours", Mode::Private);
    assert!(matches!(outcome, Err(Fault::Moving)));
    assert_eq!(text(&target.file), "theirs");
}
