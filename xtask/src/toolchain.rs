//! A Rust toolchain that can build the SPA.

use std::env;
use std::path::{Path, PathBuf};
use std::process::Command;

use crate::shell::{Outcome, ask, is_on_path, run};
use crate::workspace;

const WASM: &str = "wasm32-unknown-unknown";

/// Where conda-forge's toolchain goes, and which release. `.ci/run` knows the folder too.
const FALLBACK_FOLDER: &str = "target/toolchain";
const FALLBACK_RELEASE: &str = "1.96";

/// What `cargo run` says about this crate. Some build scripts watch these variables, so passing
/// them on would rebuild whatever a plain `cargo` had built.
const INHERITED: [&str; 5] = [
    "CARGO_PKG_",
    "CARGO_MANIFEST_",
    "CARGO_BIN_NAME",
    "CARGO_CRATE_NAME",
    "CARGO_PRIMARY_PACKAGE",
];

pub struct Toolchain {
    /// Goes first on `PATH`; `None` for the user's own toolchain.
    bin: Option<PathBuf>,
}

impl Toolchain {
    /// The user's toolchain with the wasm target added; failing that, one from conda-forge.
    pub fn with_wasm() -> Outcome<Self> {
        let folder = workspace().join(FALLBACK_FOLDER);
        let (own, fallback) = (Self { bin: None }, Self { bin: Some(folder.join("bin")) });
        if own.has_wasm() {
            return Ok(own);
        }
        if fallback.has_wasm() {
            return Ok(fallback);
        }
        if run(own.command("rustup").args(["target", "add", WASM])).is_ok() && own.has_wasm() {
            return Ok(own);
        }
        if is_on_path("micromamba") {
            let mut create = Command::new("micromamba");
            create.args(["create", "--yes", "--channel", "conda-forge", "--prefix"]).arg(folder);
            create.arg(format!("rust={FALLBACK_RELEASE}"));
            run(create.arg(format!("rust-std-{WASM}={FALLBACK_RELEASE}")))?;
            return Ok(fallback);
        }
        Err(format!(
            "Rust's {WASM} target is missing, and rustup could not add it. Install it from where \
             this Rust came from, or install Rust with rustup"
        ))
    }

    pub fn ensure_linters(&self) -> Outcome {
        for (subcommand, component) in [("fmt", "rustfmt"), ("clippy", "clippy")] {
            if ask(self.command("cargo").args([subcommand, "--version"])).is_none() {
                run(self.command("rustup").args(["component", "add", component]))?;
            }
        }
        Ok(())
    }

    /// One of its programs, as if run by hand from the workspace's root.
    pub fn command(&self, program: &str) -> Command {
        let mut command = Command::new(program);
        for (name, _) in env::vars_os() {
            if INHERITED.iter().any(|prefix| name.to_string_lossy().starts_with(prefix)) {
                command.env_remove(name);
            }
        }
        if let Some(bin) = &self.bin {
            let path = env::var_os("PATH").unwrap_or_default();
            let folders = [bin.clone()].into_iter().chain(env::split_paths(&path));
            command.env("PATH", env::join_paths(folders).unwrap_or(path.clone()));
            command.env_remove("CARGO");
        }
        command.current_dir(workspace());
        command
    }

    fn has_wasm(&self) -> bool {
        ask(self.command("rustc").args(["--print", "target-libdir", "--target", WASM]))
            .is_some_and(|folder| Path::new(&folder).is_dir())
    }
}
