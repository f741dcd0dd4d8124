//! A release as its scripts put it together, and the one line that installs it.

use std::env::consts::ARCH;
use std::fs;
use std::path::PathBuf;

use hangar_tests::{Machine, Output};

const SCRIPTS: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/../release");
const SYSTEM: &str = if cfg!(target_os = "macos") { "apple-darwin" } else { "unknown-linux-gnu" };

/// Returns the folder of its files. Its program is a script, since the real one is slow to pack.
fn release(machine: &Machine, version: &str) -> PathBuf {
    let program = format!(
        "#!/bin/sh\ncase $1 in --version) echo hangar {version};; *) echo 'A catalog of every project';; esac\n"
    );
    let built = machine.write(version, &[("program", &program), ("notices", "None")]);
    let steps = r#"
        cp program hangar && chmod +x hangar && "$0/package.sh" ./hangar "$1" notices dist &&
        "$0/assemble.sh" dist "file://$PWD/dist" registry.example/hangar:"$2""#;
    let args = ["-c", steps, SCRIPTS, &format!("{ARCH}-{SYSTEM}"), version];
    Output::of(machine.command("sh").args(args).current_dir(&built)).success();
    built.join("dist")
}

fn install(machine: &Machine, release: &std::path::Path, first_on_path: &str) -> Output {
    let script = fs::File::open(release.join("install.sh")).unwrap();
    let path = format!("{}:/usr/bin:/bin", machine.home.join(first_on_path).display());
    Output::of(machine.command("sh").stdin(script).env("PATH", path))
}

fn version(machine: &Machine, program: &str) -> String {
    Output::of(machine.command(machine.home.join(program)).arg("--version")).success().stdout
}

#[test]
fn it_installs_then_upgrades_in_place_and_keeps_the_one_before() {
    let machine = Machine::default();
    let (old, new) = (release(&machine, "1.0.0"), release(&machine, "1.1.0"));
    assert!(install(&machine, &old, "elsewhere").success().stdout.contains("to your PATH"));
    assert_eq!(version(&machine, ".local/bin/hangar"), "hangar 1.0.0\n");

    fs::rename(machine.home.join(".local/bin"), machine.home.join("my tools")).unwrap();
    for said in ["Upgraded to hangar 1.1.0", "already"] {
        assert!(install(&machine, &new, "my tools").success().stdout.contains(said));
        assert_eq!(version(&machine, "my tools/hangar"), "hangar 1.1.0\n");
        assert_eq!(version(&machine, "my tools/hangar.previous"), "hangar 1.0.0\n");
    }
    assert_eq!(fs::read_dir(machine.home.join("my tools")).unwrap().count(), 2);

    let compose = fs::read_to_string(new.join("compose.yaml")).unwrap();
    assert!(
        compose.contains("  server:\n    image: registry.example/hangar:1.1.0\n    environment:"),
        "{compose}"
    );
}

#[test]
fn what_does_not_match_its_checksum_is_never_installed() {
    let machine = Machine::default();
    let (old, new) = (release(&machine, "1.0.0"), release(&machine, "1.1.0"));
    install(&machine, &old, ".local/bin").success();
    let archive = format!("hangar-{ARCH}-{SYSTEM}.tar.gz");
    fs::copy(old.join(&archive), new.join(&archive)).unwrap();
    install(&machine, &new, ".local/bin").failure(1, "does not match its checksum");
    fs::write(new.join("SHA256SUMS"), "").unwrap();
    install(&machine, &new, ".local/bin").failure(1, "does not match its checksum");
    fs::remove_file(new.join("SHA256SUMS")).unwrap();
    install(&machine, &new, ".local/bin").failure(1, "could not be downloaded");
    assert_eq!(fs::read_dir(machine.home.join(".local/bin")).unwrap().count(), 1);
}
