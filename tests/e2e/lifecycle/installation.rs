//! A scratch machine on which `hangar up` runs, and which is stopped when the test ends.

use std::fs;
use std::net::TcpListener;
use std::path::PathBuf;
use std::process::Command;

use hangar_tests::{Machine, Output, binary, free_port};
use serde_json::Value;

#[cfg(unix)]
const NOBODY: u32 = 65534;

pub struct Installation {
    pub machine: Machine,
    /// The Hangar home, which does not exist at first.
    pub home: PathBuf,
    pub port: u16,
    pub binary: PathBuf,
    /// The user id to run as, in place of root.
    #[cfg(unix)]
    account: Option<u32>,
}

/// Runs `test` as this account and, if that is root, as an ordinary one too.
pub fn as_each_account(test: impl Fn(Installation)) {
    test(Installation::new());
    #[cfg(unix)]
    if hangar_tests::is_root() {
        eprintln!("again, as an ordinary user");
        test(Installation::unprivileged());
    }
}

pub fn occupy(port: u16) -> TcpListener {
    TcpListener::bind(("127.0.0.1", port)).unwrap()
}

impl Installation {
    pub fn new() -> Self {
        let machine = Machine::default();
        machine.write("kestrel", &[("package.json", r#"{"name": "kestrel"}"#), ("a.js", "1\n")]);
        Self {
            home: machine.home.join(".hangar"),
            machine,
            port: free_port(),
            binary: binary(),
            #[cfg(unix)]
            account: None,
        }
    }

    /// One of an ordinary account, even if this one is root.
    #[cfg(unix)]
    pub fn unprivileged() -> Self {
        let mut installation = Self::new();
        if hangar_tests::is_root() {
            installation.account = Some(NOBODY);
            // The build folder may be closed to others.
            installation.use_copy_of_binary();
        }
        installation
    }

    /// Moves the home, before it is made, to `name` inside the user's folder.
    pub fn name_home(&mut self, name: &str) {
        self.home = self.machine.home.join(name);
        self.machine.set("HANGAR_HOME", self.home.to_str().unwrap());
    }

    /// From now on runs a copy of the binary, which has another date.
    #[cfg(unix)]
    pub fn use_copy_of_binary(&mut self) {
        let copy = self.binary.file_name().unwrap().to_str().unwrap().to_owned() + "-copy";
        let copy = self.machine.root.join(copy);
        // Not `fs::copy`: a child of another test could inherit the open file, and keep it busy.
        Output::of(self.machine.command("cp").arg(&self.binary).arg(&copy)).success();
        self.binary = copy;
    }

    /// Any program, as this installation's user.
    pub fn program(&self, program: impl AsRef<std::ffi::OsStr>) -> Command {
        #[cfg_attr(windows, expect(unused_mut))]
        let mut command = self.machine.command(program);
        #[cfg(unix)]
        if let Some(id) = self.account {
            use std::os::unix::process::CommandExt;
            // Whatever the test has written since is the user's too.
            let mut chown = self.machine.command("chown");
            chown.args(["-R", &format!("{id}:{id}")]).arg(&self.machine.home).output().unwrap();
            command.uid(id).gid(id);
        }
        command
    }

    pub fn command(&self, args: &[&str]) -> Command {
        let mut command = self.program(&self.binary);
        command.args(args);
        command
    }

    pub fn hangar(&self, args: &[&str]) -> Output {
        Output::of(&mut self.command(args))
    }

    pub fn up_command(&self) -> Command {
        let code = self.machine.code.to_str().unwrap();
        self.command(&["up", code, "--json", "--port", &self.port.to_string()])
    }

    pub fn up(&self) -> Output {
        Output::of(&mut self.up_command())
    }

    #[track_caller]
    pub fn down(&self) -> Value {
        self.hangar(&["down", "--json"]).success().json()
    }

    pub fn status(&self) -> Value {
        self.hangar(&["status", "--json"]).json()
    }

    /// The names of `doctor`'s failed checks, each of which must give a next step.
    #[track_caller]
    pub fn failed_checks(&self) -> Vec<String> {
        let output = self.hangar(&["doctor", "--json"]);
        let mut checks = output.json()["checks"].as_array().unwrap().clone();
        checks.retain(|check| check["result"] == "failed");
        assert!(checks.iter().all(|check| check["hint"].is_string()), "{output:#?}");
        assert_eq!(output.code, Some(i32::from(!checks.is_empty())), "{output:#?}");
        checks.iter().map(|check| check["name"].as_str().unwrap().to_owned()).collect()
    }

    #[track_caller]
    pub fn read(&self, file: &str) -> String {
        fs::read_to_string(self.home.join(file)).unwrap()
    }

    /// Stores something that no scan would bring back.
    #[track_caller]
    pub fn store_keepsake(&self) {
        self.hangar(&["tokens", "create", "--role", "viewer", "--label", "keepsake"]).success();
    }

    #[track_caller]
    pub fn has_keepsake(&self) -> bool {
        self.hangar(&["tokens", "list", "--json"]).success().stdout.contains("keepsake")
    }

    #[track_caller]
    pub fn assert_nothing_ran(&self) {
        let stopped = self.down();
        assert!(stopped["stopped_server"] == false && stopped["stopped_database"] == false);
        assert_eq!(stopped["stopped_worker"], false);
    }
}

impl Drop for Installation {
    fn drop(&mut self) {
        self.command(&["down"]).output().ok();
        // Under root, the database of a closed home is kept outside it.
        if let Ok(elsewhere) = self.home.join("postgres").read_link() {
            fs::remove_dir_all(elsewhere).ok();
        }
    }
}
