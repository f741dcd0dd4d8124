//! The service, with stand-ins for each system's manager.

use std::os::unix::fs::{MetadataExt, symlink};
use std::path::PathBuf;
use std::{env, fs};

use hangar_tests::{Machine, TestServer, binary, eventually, free_port};
use serde_json::{Value, json};

use super::{check, home_file, log_in, machine_code, token};
use crate::lifecycle::installation::Installation;

const INSTALL_UNIT: [&str; 4] = ["service", "install", "--manager", "systemd"];

/// The folder of the stand-ins, which is first on the machine's `PATH`.
pub struct Managers(PathBuf);

impl Managers {
    pub fn on(machine: &mut Machine) -> Self {
        let folder = machine.root.join("managers");
        fs::create_dir(&folder).unwrap();
        let script = concat!(env!("CARGO_MANIFEST_DIR"), "/e2e/setup/stand-in.sh");
        for name in ["systemctl", "loginctl", "launchctl", "schtasks"] {
            symlink(script, folder.join(name)).unwrap();
        }
        machine.set("PATH", &format!("{}:{}", folder.display(), env::var("PATH").unwrap()));
        let managers = Self(folder);
        managers.refuse(&[]);
        managers
    }

    fn refuse(&self, calls: &[&str]) {
        fs::write(self.0.join("refuse"), [calls, &["no such call"]].concat().join("\n")).unwrap();
    }

    /// Expects calls that start like these, in this order.
    #[track_caller]
    pub fn assert_called(&self, expected: &[&str]) {
        let calls = fs::read_to_string(self.0.join("calls")).unwrap();
        let mut lines = calls.lines();
        for start in expected {
            assert!(lines.any(|line| line.starts_with(start)), "no `{start}` in order:\n{calls}");
        }
    }
}

impl Drop for Managers {
    fn drop(&mut self) {
        self.refuse(&[]);
        let mut stop = std::process::Command::new(self.0.join("systemctl"));
        stop.args(["--user", "disable", "--now", "any"]).output().ok();
    }
}

#[track_caller]
pub fn worker_of(machine: &Machine, starter: &str) -> Value {
    eventually("the worker", || {
        Some(machine.json(&["machine"])["worker"].clone()).filter(|it| it["started_by"] == starter)
    })
}

#[cfg(target_os = "linux")]
#[tokio::test]
async fn one_paste_leaves_a_worker_that_keeps_the_catalog_current() {
    let (server, mut laptop) = (TestServer::start().await, Machine::default());
    let managers = Managers::on(&mut laptop);
    laptop
        .set("EDITOR", "nano")
        .set("HANGAR_KEY", "an-agents-key")
        .set("DATABASE_URL", "a-projects");
    laptop.repository("kestrel", &[("a.js", "1")]);
    let code = machine_code(&server).await;
    let report = laptop.json(&["setup", &server.url, "--code", &code, "--yes"]);
    assert!(report["service"]["linger"] == true && report["watch_command"].is_null(), "{report}");
    managers.assert_called(&[
        "systemctl --user enable",
        "systemctl --user daemon-reload",
        "systemctl --user restart hangar.service",
        "loginctl --no-ask-password enable-linger",
    ]);

    let file = laptop.home.join(".config/systemd/user/hangar.service");
    let unit = fs::read_to_string(&file).unwrap();
    assert_eq!(unit, laptop.hangar(&["service", "print"]).success().stdout);
    assert!(
        unit.contains(&format!("PATH={}:", managers.0.display())) && unit.contains("EDITOR=nano")
    );
    for secret in [&token(&laptop, "machine-token"), "an-agents-key", "a-projects"] {
        assert!(!unit.contains(secret), "{unit}");
    }
    assert_eq!(file.metadata().unwrap().mode() & 0o777, 0o600);

    let first = worker_of(&laptop, "service");
    eventually("its report", || (check(&laptop, "watcher")["result"] == "ok").then_some(()));
    assert_eq!(check(&laptop, "service")["result"], "ok");
    assert_eq!(laptop.json(&["service", "status"])["running"], true);
    laptop.hangar(&["watch"]).failure(2, "already runs");

    // The new token must reach the worker.
    laptop.json(&["login", &server.url, "--code", &server.signin_code("operator")]);
    eventually("a new worker", || (worker_of(&laptop, "service") != first).then_some(()));
    laptop.repository("tidewatch", &[("a.js", "1")]);
    eventually("the new project", || {
        (laptop.hangar(&["show", "tidewatch"]).code == Some(0)).then_some(())
    });

    assert_eq!(laptop.json(&["logout", "--yes"])["removed_service"], true);
    assert!(!file.exists() && laptop.json(&["machine"])["worker"].is_null());
}

#[tokio::test]
async fn with_no_service_manager_setup_prints_the_line_and_succeeds() {
    let (server, mut laptop) = (TestServer::start().await, Machine::default());
    let managers = Managers::on(&mut laptop);
    managers.refuse(&["systemctl", "launchctl"]);
    laptop.hangar(&["service", "install"]).failure(2, "no server to report to");

    let home = laptop.home.join("my home");
    laptop.set("HANGAR_HOME", home.to_str().unwrap());
    let setup =
        laptop.hangar(&["setup", &server.url, "--code", &machine_code(&server).await]).success();
    assert!(
        setup.stdout.contains(&format!("hangar watch --home '{}'", home.display())),
        "{setup:#?}"
    );
    laptop.hangar(&["service", "install"]).failure(2, "no service manager");
    assert_eq!(laptop.hangar(&["service", "status"]).code, Some(1));
}

#[tokio::test]
async fn what_systemd_refuses_is_said_and_leaves_nothing_half_installed() {
    let (server, mut laptop) = (TestServer::start().await, Machine::default());
    let managers = Managers::on(&mut laptop);
    log_in(&laptop, &server, &[]).await.success();
    managers.refuse(&["--user enable"]);
    laptop.hangar(&INSTALL_UNIT).failure(2, "Refused, as the test asked");
    assert_eq!(laptop.hangar(&["service", "status", "--json"]).json()["installed"], false);

    managers.refuse(&["enable-linger"]);
    let installed = laptop.hangar(&INSTALL_UNIT).success();
    assert!(installed.stdout.contains("sudo loginctl enable-linger"), "{installed:#?}");
    worker_of(&laptop, "service");

    managers.refuse(&["systemctl"]);
    assert_eq!(laptop.json(&["service", "uninstall"])["removed"], true);
    assert!(laptop.json(&["machine"])["worker"].is_null());
    assert_eq!(laptop.json(&["service", "uninstall"])["removed"], false);
}

#[tokio::test]
async fn launchd_loads_the_agent_and_doctor_misses_its_worker() {
    let (server, mut laptop) = (TestServer::start().await, Machine::default());
    let managers = Managers::on(&mut laptop);
    log_in(&laptop, &server, &[]).await.success();
    let file = laptop.home.join("Library/LaunchAgents/local.hangar.worker.plist");
    assert_eq!(laptop.json(&["service", "install", "--manager", "launchd"])["file"], json!(file));
    assert_eq!(check(&laptop, "service")["result"], "failed");

    laptop.json(&["service", "uninstall"]);
    managers.assert_called(&[
        "launchctl enable gui/",
        "launchctl bootstrap gui/",
        "launchctl bootout gui/",
    ]);
    assert!(!file.exists());
}

#[tokio::test]
async fn the_windows_task_runs_a_supervisor_that_restarts_the_worker() {
    let (server, mut laptop) = (TestServer::start().await, Machine::default());
    let managers = Managers::on(&mut laptop);
    log_in(&laptop, &server, &[]).await.success();
    laptop.json(&["service", "install", "--manager", "task_scheduler"]);

    let mut task = laptop.command(binary());
    let mut task =
        task.args(["service", "run", "--home"]).arg(laptop.home.join(".hangar")).spawn().unwrap();
    let first = worker_of(&laptop, "service");
    let pid = nix::unistd::Pid::from_raw(first["pid"].as_i64().unwrap().try_into().unwrap());
    nix::sys::signal::kill(pid, nix::sys::signal::SIGKILL).unwrap();
    eventually("a new worker", || (worker_of(&laptop, "service") != first).then_some(()));

    laptop.json(&["service", "uninstall"]);
    task.wait().unwrap();
    managers.assert_called(&["schtasks /Create /F", "schtasks /Run", "schtasks /Delete /F"]);
    assert!(
        laptop.json(&["machine"])["worker"].is_null()
            && !home_file(&laptop, "service.json").exists()
    );
}

#[test]
fn the_service_takes_over_from_up_and_follows_its_port() {
    let mut it = Installation::new();
    let _managers = Managers::on(&mut it.machine);
    it.up().success();
    it.machine.json(&INSTALL_UNIT);
    let first = worker_of(&it.machine, "service");
    assert_eq!(it.up().success().json()["worker"], first);

    it.port = free_port();
    assert!(it.up().success().stderr.contains("Restarting the service"));
    eventually("a new worker", || (worker_of(&it.machine, "service") != first).then_some(()));
    assert_eq!(it.down()["stopped_worker"], false);
}
