//! `cargo xtask`: installs and tests Hangar on a machine that has only Rust.
//!
//! It has no dependencies, so that it builds in a moment and before anything is set up.

mod packages;
#[path = "../../crates/local/src/postgres/installed.rs"]
mod postgres;
mod shell;
mod toolchain;

use std::ffi::OsString;
use std::path::{Path, PathBuf};
use std::process::{Command, ExitCode};
use std::{env, fs};

use packages::Tool;
use shell::{Outcome, run};
use toolchain::Toolchain;

const USAGE: &str = "\
Usage: cargo xtask <TASK>

  up [ARGS]     Build and install `hangar`, then run `hangar up ARGS`
  test [ARGS]   Set up what the tests need, then run `cargo test ARGS` on the workspace
  compat [ARGS] Run the real coding agents and MCP clients against a debug build
  toolchains [ARGS]
                Run real upgrades with every package manager, at every level of isolation
  bench FOLDER  Time a release build beside its peers, on the repositories in FOLDER
  setup         Set up what the tests and the linters need";

fn main() -> ExitCode {
    let arguments: Vec<OsString> = env::args_os().skip(1).collect();
    let outcome = match arguments.split_first() {
        Some((task, rest)) if task == "up" => up(rest),
        Some((task, rest)) if task == "test" => test(rest),
        Some((task, rest)) if task == "compat" => suite("compat", "AGENTS_NPM_PREFIX", rest),
        Some((task, rest)) if task == "toolchains" => {
            suite("toolchains", "TOOLCHAINS_PREFIX", rest)
        }
        Some((task, rest)) if task == "bench" && !rest.is_empty() => bench(rest),
        Some((task, [])) if task == "setup" => setup(),
        _ => {
            eprintln!("{USAGE}");
            return ExitCode::from(2);
        }
    };
    outcome.unwrap_or_else(|message| {
        eprintln!("error: {message}");
        ExitCode::FAILURE
    })
}

fn up(arguments: &[OsString]) -> Outcome<ExitCode> {
    let toolchain = Toolchain::with_wasm()?;
    let root = install_root()?;
    let binary = root.join("bin/hangar").with_extension(env::consts::EXE_EXTENSION);

    // Windows lets the binary of a running server be renamed, but not replaced.
    let previous = binary.with_extension("old");
    let is_set_aside = cfg!(windows) && fs::rename(&binary, &previous).is_ok();
    let mut install = toolchain.command("cargo");
    let installed = run(install.args(["install", "--locked", "--path", "cli", "--root"]).arg(root));
    if is_set_aside && installed.is_err() {
        let _ = fs::rename(previous, &binary);
    }
    installed?;

    shell::hand_over(Command::new(binary).arg("up").args(arguments))
}

fn test(arguments: &[OsString]) -> Outcome<ExitCode> {
    let toolchain = Toolchain::with_wasm()?;
    packages::ensure(&Tool::FOR_TESTS)?;
    let mut test = toolchain.command("cargo");
    shell::hand_over(test.args(["test", "--workspace", "--locked"]).args(arguments))
}

/// `prefix` is the variable that says where it installs the programs that it drives.
fn suite(name: &str, prefix: &str, arguments: &[OsString]) -> Outcome<ExitCode> {
    if !cfg!(target_os = "linux") {
        return Err("The suite is kept offline by a network namespace. Run this on Linux".into());
    }
    let toolchain = Toolchain::with_wasm()?;
    packages::ensure(&[Tool::PostgreSQL, Tool::Git])?;
    let target = workspace().join(env::var_os("CARGO_TARGET_DIR").unwrap_or("target".into()));
    let mut suite = Command::new(workspace().join("tests").join(name).join("run.sh"));
    if env::var_os("HANGAR_BIN").is_none() {
        run(toolchain.command("cargo").args(["build", "--locked", "--package", "hangar"]))?;
        suite.env("HANGAR_BIN", target.join("debug/hangar"));
    }
    if env::var_os(prefix).is_none() {
        suite.env(prefix, target.join(name));
    }
    shell::hand_over(suite.args(arguments))
}

fn bench(arguments: &[OsString]) -> Outcome<ExitCode> {
    let toolchain = Toolchain::with_wasm()?;
    let spares_build = |argument: &OsString| {
        ["--hangar", "--help", "-h"].iter().any(|flag| argument.to_string_lossy().starts_with(flag))
    };
    // One race times code that is linked into the benchmark, so that is optimised too.
    let cargo = |task: &str, package: &str| {
        let mut cargo = toolchain.command("cargo");
        cargo.args([task, "--release", "--locked", "--package", package]);
        cargo
    };
    if !arguments.iter().any(spares_build) {
        run(&mut cargo("build", "hangar"))?;
    }
    let mut bench = cargo("run", "hangar-bench");
    // The folder may be given relative to where the task was started.
    shell::hand_over(bench.current_dir(".").args(["--quiet", "--"]).args(arguments))
}

fn setup() -> Outcome<ExitCode> {
    Toolchain::with_wasm()?.ensure_linters()?;
    packages::ensure(
        &[&Tool::FOR_TESTS[..], &[Tool::Shellcheck, Tool::Flake8, Tool::Mypy]].concat(),
    )?;
    Ok(ExitCode::SUCCESS)
}

/// The folder whose `bin` receives the binary.
fn install_root() -> Outcome<PathBuf> {
    let named = ["CARGO_INSTALL_ROOT", "CARGO_HOME"].into_iter().find_map(env::var_os);
    let root = named.map(PathBuf::from).or_else(|| Some(env::home_dir()?.join(".cargo")));
    root.and_then(|root| std::path::absolute(root).ok())
        .ok_or_else(|| "There is no home folder to install into. Set CARGO_INSTALL_ROOT".into())
}

fn workspace() -> &'static Path {
    let xtask = Path::new(env!("CARGO_MANIFEST_DIR"));
    xtask.parent().unwrap_or(xtask)
}
