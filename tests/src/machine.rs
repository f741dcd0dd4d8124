use std::ffi::OsStr;
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};
use std::{env, fs};

use serde_json::Value;
use tempfile::TempDir;

const GIT_CONFIG: &str = "[user]\nname = Dev\nemail = dev@example.com\n[init]\ndefaultBranch = main\n[maintenance]\nauto = false\n";
/// All that a program needs from the real environment in order to start.
const INHERITED: [&str; 6] =
    ["PATH", "CHROME", "SYSTEMROOT", "TEMP", "TMP", hangar_local::postgres::SEARCH_VARIABLE];

pub fn binary() -> PathBuf {
    let beside_tests = || {
        let profile = env::current_exe().unwrap().ancestors().nth(2).unwrap().to_owned();
        profile.join(format!("hangar{}", env::consts::EXE_SUFFIX))
    };
    let binary = env::var_os("HANGAR_BIN").map_or_else(beside_tests, PathBuf::from);
    assert!(binary.is_file(), "{} is not built: run `cargo test --workspace`", binary.display());
    binary
}

pub fn is_root() -> bool {
    #[cfg(unix)]
    return nix::unistd::geteuid().is_root();
    #[cfg(not(unix))]
    return false;
}

/// A temporary folder that another account may enter, as PostgreSQL's must under root.
pub(crate) fn scratch_folder() -> TempDir {
    let folder = tempfile::Builder::new().prefix("hangar-test-").tempdir().unwrap();
    #[cfg(unix)]
    fs::set_permissions(folder.path(), std::os::unix::fs::PermissionsExt::from_mode(0o755))
        .unwrap();
    folder
}

/// A developer's machine: a scratch home with a `code` folder, and a clean environment.
pub struct Machine {
    pub root: PathBuf,
    pub home: PathBuf,
    pub code: PathBuf,
    variables: Vec<(String, String)>,
    _folder: TempDir,
}

impl Default for Machine {
    fn default() -> Self {
        let folder = scratch_folder();
        let root = dunce::canonicalize(folder.path()).unwrap();
        let (home, code) = (root.join("home"), root.join("home").join("code"));
        fs::create_dir_all(&code).unwrap();
        fs::write(home.join(".gitconfig"), GIT_CONFIG).unwrap();
        Self { root, home, code, variables: Vec::new(), _folder: folder }
    }
}

impl Machine {
    /// Sets a variable for every later command.
    pub fn set(&mut self, name: &str, value: &str) -> &mut Self {
        self.variables.push((name.to_owned(), value.to_owned()));
        self
    }

    /// Any program, in this machine's environment.
    pub fn command(&self, program: impl AsRef<OsStr>) -> Command {
        let mut command = Command::new(program);
        command
            .env_clear()
            .envs(INHERITED.iter().filter_map(|name| Some((name, env::var_os(name)?))));
        command.env("HOME", &self.home).env("USERPROFILE", &self.home);
        command.env("LANG", "C.UTF-8").env("GIT_CONFIG_NOSYSTEM", "1").env("HANGAR_OFFLINE", "1");
        command.envs(self.variables.iter().cloned()).current_dir(&self.home).stdin(Stdio::null());
        command
    }

    /// Runs `hangar` in the home folder, so that `code` is a relative path to the projects.
    pub fn hangar(&self, args: &[&str]) -> Output {
        Output::of(self.command(binary()).args(args))
    }

    /// Runs `hangar` with `--json`, and expects success.
    #[track_caller]
    pub fn json(&self, args: &[&str]) -> Value {
        self.hangar(&[args, &["--json"]].concat()).success().json()
    }

    #[track_caller]
    pub fn git(&self, repository: &Path, args: &[&str]) -> String {
        Output::of(self.command("git").current_dir(repository).args(args))
            .success()
            .stdout
            .trim()
            .to_owned()
    }

    /// Writes files into `code/<folder>`, and returns that folder.
    pub fn write(&self, folder: &str, files: &[(&str, &str)]) -> PathBuf {
        let folder = self.code.join(folder);
        fs::create_dir_all(&folder).unwrap();
        for (name, text) in files {
            fs::create_dir_all(folder.join(name).parent().unwrap()).unwrap();
            fs::write(folder.join(name), text).unwrap();
        }
        folder
    }

    /// Writes files into `code/<folder>` and commits everything there.
    pub fn commit(&self, folder: &str, files: &[(&str, &str)], message: &str) -> PathBuf {
        let repository = self.write(folder, files);
        self.git(&repository, &["add", "-A"]);
        self.git(&repository, &["commit", "-q", "--allow-empty", "-m", message]);
        repository
    }

    /// A repository at `code/<folder>` with one commit and no remote.
    pub fn repository(&self, folder: &str, files: &[(&str, &str)]) -> PathBuf {
        self.git(&self.write(folder, &[]), &["init", "-q"]);
        self.commit(folder, files, &format!("Start {folder}"))
    }

    /// The same, with its commit pushed to a remote of its own.
    pub fn pushed_repository(&self, folder: &str, files: &[(&str, &str)]) -> PathBuf {
        let repository = self.repository(folder, files);
        self.git(&repository, &["remote", "add", "origin", &self.empty_remote(folder)]);
        self.git(&repository, &["push", "-qu", "origin", "main"]);
        repository
    }

    /// The address of a new bare repository outside the home.
    pub fn empty_remote(&self, name: &str) -> String {
        let remote =
            self.root.join("remotes").join(format!("{name}.git")).to_str().unwrap().to_owned();
        self.git(&self.root, &["init", "-q", "--bare", &remote]);
        remote
    }
}

#[derive(Debug)]
pub struct Output {
    pub code: Option<i32>,
    pub stdout: String,
    pub stderr: String,
}

impl Output {
    pub fn of(command: &mut Command) -> Self {
        let output =
            command.output().unwrap_or_else(|error| panic!("{command:?} did not start: {error}"));
        let text = |bytes: &[u8]| String::from_utf8_lossy(bytes).into_owned();
        Self {
            code: output.status.code(),
            stdout: text(&output.stdout),
            stderr: text(&output.stderr),
        }
    }

    #[track_caller]
    pub fn success(self) -> Self {
        assert_eq!(self.code, Some(0), "{self:#?}");
        self
    }

    /// Expects this exit code, and an error that says `words` and gives a next step.
    #[track_caller]
    pub fn failure(self, code: i32, words: &str) -> Self {
        assert_eq!(self.code, Some(code), "{self:#?}");
        assert!(
            self.stderr.contains(words) && self.stderr.contains("hint: "),
            "expected `{words}`: {self:#?}"
        );
        self
    }

    #[track_caller]
    pub fn json(&self) -> Value {
        serde_json::from_str(&self.stdout).unwrap_or_else(|error| panic!("{error}: {self:#?}"))
    }
}
