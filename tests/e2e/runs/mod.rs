//! Update proposals and build checks, with the real Cargo on packages that the project vendors.
//! `tests/toolchains` has the other managers, registries and containers.

pub mod catalog;
#[cfg(unix)]
mod faults;
mod folder;

use std::path::{Path, PathBuf};
use std::{env, fs};

use hangar_tests::Machine;

/// What `depth()` gives in each of its versions.
const TIDE: [(&str, u8); 4] = [("1.0.0", 1), ("1.1.0", 1), ("1.2.0", 1), ("2.0.0", 2)];
pub const MANIFEST: &str = "[package]\nname = \"app\"\nversion = \"0.1.0\"\nedition = \"2021\"\n\n\
                            [dependencies]\ntide   = { version = \"1.0\" } # sea level\n";
pub const PASSING: &str = "#[test]\nfn works() { assert_eq!(tide::depth(), 1); }\n";

/// Puts the toolchain that built the tests on its PATH, where no rustup stands between.
pub fn with_cargo(machine: &mut Machine) {
    let toolchain = Path::new(env!("CARGO")).parent().unwrap().to_owned();
    let path = env::var_os("PATH").unwrap();
    let path = env::join_paths([toolchain].into_iter().chain(env::split_paths(&path))).unwrap();
    let temp = machine.root.join("tmp");
    fs::create_dir_all(&temp).unwrap();
    machine.set("PATH", path.to_str().unwrap()).set("TMPDIR", temp.to_str().unwrap());
}

pub fn machine() -> Machine {
    let mut machine = Machine::default();
    with_cargo(&mut machine);
    machine
}

/// A repository whose library is `source`, and that has `tide` 1.0.0 locked.
pub fn project(machine: &Machine, name: &str, source: &str) -> PathBuf {
    let checksum = "0".repeat(64);
    for (version, depth) in TIDE {
        machine.write(
            &format!("{name}/vendor/tide-{version}"),
            &[
                (
                    "Cargo.toml",
                    &format!(
                        "[package]\nname = \"tide\"\nversion = \"{version}\"\nedition = \"2021\"\n"
                    ),
                ),
                ("src/lib.rs", &format!("pub fn depth() -> u8 {{ {depth} }}\n")),
                (".cargo-checksum.json", &format!(r#"{{"files": {{}}, "package": "{checksum}"}}"#)),
            ],
        );
    }
    let lock = format!(
        "version = 4\n\n[[package]]\nname = \"app\"\nversion = \"0.1.0\"\ndependencies = [\n \"tide\",\n]\n\n\
         [[package]]\nname = \"tide\"\nversion = \"1.0.0\"\n\
         source = \"registry+https://github.com/rust-lang/crates.io-index\"\nchecksum = \"{checksum}\"\n"
    );
    let vendored =
        "source.crates-io.replace-with = 'vendored'\nsource.vendored.directory = 'vendor'\n";
    machine.repository(
        name,
        &[
            ("Cargo.toml", MANIFEST),
            ("Cargo.lock", &lock),
            (".cargo/config.toml", vendored),
            ("src/lib.rs", source),
        ],
    )
}

/// A test that starts a process outside its group, writes both ids to `pids`, and never ends.
pub fn endless(machine: &Machine) -> String {
    let file = machine.root.join("pids");
    format!(
        r#"#[test]
        fn hangs() {{
            let mut stray = std::process::Command::new("sleep");
            #[cfg(unix)]
            std::os::unix::process::CommandExt::process_group(&mut stray, 0);
            let pids = format!("{{}} {{}}", std::process::id(), stray.arg("600").spawn().unwrap().id());
            std::fs::write({file:?}, pids).unwrap();
            std::thread::sleep(std::time::Duration::from_secs(600));
        }}"#
    )
}

/// The copies, records and processes of runs that are still there.
pub fn leftovers(machine: &Machine) -> Vec<String> {
    let folders = [machine.root.join("tmp"), machine.home.join(".hangar").join("runs")];
    let names = folders
        .iter()
        .flat_map(fs::read_dir)
        .flatten()
        .map(|it| it.unwrap().file_name().into_string().unwrap());
    let pids = fs::read_to_string(machine.root.join("pids")).unwrap_or_default();
    let is_alive = |pid: &&str| {
        let state = machine.command("ps").args(["-o", "stat=", "-p", pid]).output().unwrap().stdout;
        state.trim_ascii().first().is_some_and(|state| *state != b'Z')
    };
    names
        .filter(|name| name.starts_with("hangar-run-"))
        .chain(pids.split_whitespace().filter(is_alive).map(Into::into))
        .collect()
}
