//! Crashes, reused process ids and replaced binaries.

use std::fs;
use std::process::Child;

use hangar_tests::{Output, binary, eventually, is_listening};
use nix::sys::signal::{Signal, kill};
use nix::unistd::{Pid, getsid};
use serde_json::Value;
use sysinfo::{ProcessRefreshKind, ProcessesToUpdate, UpdateKind};

use super::installation::{Installation, as_each_account};

fn pid(number: &Value) -> Pid {
    Pid::from_raw(number.as_i64().unwrap().try_into().unwrap())
}

/// Kills the process that `status` names at `pointer`.
fn crash(it: &Installation, pointer: &str) {
    let find = || it.status().pointer(pointer).cloned().unwrap_or_default();
    kill(pid(&find()), Signal::SIGKILL).unwrap();
    eventually("the process to die", || find().is_null().then_some(()));
}

/// While it is held, the keeper starts nothing.
fn hold_home(it: &Installation) -> fs::File {
    let lock = fs::File::open(it.home.join("up.lock")).unwrap();
    lock.lock().unwrap();
    lock
}

fn keepers(it: &Installation) -> Vec<Pid> {
    let mut system = sysinfo::System::new().unwrap();
    let details = ProcessRefreshKind::nothing().with_cmd(UpdateKind::Always).without_tasks();
    system.refresh_processes_specifics(ProcessesToUpdate::All, true, details);
    let is_keeper = |process: &&sysinfo::Process| matches!(process.cmd(), [_, command, _, home] if command == "keep-running" && *home == it.home);
    let found = system.processes().values().filter(is_keeper);
    found.map(|process| Pid::from_raw(process.pid().as_u32().cast_signed())).collect()
}

/// An unrelated process of the same user.
struct Bystander(Child);

impl Drop for Bystander {
    fn drop(&mut self) {
        self.0.kill().ok();
        self.0.wait().ok();
    }
}

#[test]
fn the_background_processes_leave_the_terminal_and_its_pipes() {
    as_each_account(|it| {
        // This returns only once every copy of the pipe is closed, the extra descriptor included.
        let mut shell = it.program("sh");
        shell.args(["-c", r#""$0" up --port "$1" 7>&1"#]).arg(&it.binary).arg(it.port.to_string());
        Output::of(&mut shell).success();
        let status = it.status();
        for process in
            [pid(&status["pid"]), pid(&status["database"]["pid"]), pid(&status["worker"]["pid"])]
        {
            assert_eq!(getsid(Some(process)), Ok(process));
        }
    });
}

#[test]
fn a_database_that_died_is_brought_back_under_its_server() {
    as_each_account(|it| {
        it.up().success();
        it.store_keepsake();
        let server = it.status()["pid"].clone();
        let held = hold_home(&it);
        crash(&it, "/database/pid");
        assert_eq!(it.hangar(&["status"]).code, Some(3));
        assert!(it.failed_checks().contains(&"database".to_owned()));

        held.unlock().unwrap();
        eventually("the database", || (it.hangar(&["status"]).code == Some(0)).then_some(()));
        assert!(it.read("server.log").contains("not shut down cleanly"));
        assert_eq!(it.status()["pid"], server);
        assert!(it.has_keepsake());
    });
}

#[test]
fn all_three_come_back_unaided_and_as_they_were_until_down() {
    as_each_account(|mut it| {
        it.up().success();
        it.machine.set("HANGAR_WATCH", "0");
        it.up().success();
        it.store_keepsake();
        for parts in [&["/worker/pid"][..], &["/pid"], &["/worker/pid", "/pid", "/database/pid"]] {
            let held = hold_home(&it);
            parts.iter().for_each(|part| crash(&it, part));
            drop(held);
            eventually("each part to be back", || {
                let status = it.status();
                (status["running"] == true && status["worker"].is_object()).then_some(())
            });
        }
        assert!(it.has_keepsake() && it.read("server.log").contains("The worker has stopped"));
        let processes = |status: Value| (status["pid"].clone(), status["worker"].clone());
        let before = processes(it.status());
        it.up().success();
        assert_eq!(processes(it.status()), before, "they have the settings of the last `up`");
        assert_eq!(keepers(&it).len(), 1);

        it.down();
        assert_eq!(keepers(&it), []);
    });
}

#[test]
fn the_keeper_starts_nothing_once_an_installer_has_replaced_the_program() {
    let mut it = Installation::new();
    it.use_copy_of_binary();
    it.up().success();
    // Once it has started something, it has noted which program it is.
    let held = hold_home(&it);
    crash(&it, "/worker/pid");
    drop(held);
    eventually("the worker", || it.status()["worker"].is_object().then_some(()));
    let installed = it.binary.clone();
    fs::rename(&installed, installed.with_extension("previous")).unwrap();
    Output::of(it.machine.command("cp").arg(binary()).arg(&installed)).success();

    crash(&it, "/worker/pid");
    eventually("the keeper to end", || keepers(&it).is_empty().then_some(()));
    assert!(it.status()["worker"].is_null() && it.read("server.log").contains("was replaced"));
}

#[test]
fn after_a_reboot_whoever_has_the_old_process_id_is_left_alone() {
    as_each_account(|it| {
        it.up().success();
        it.store_keepsake();
        let database = it.status()["database"]["pid"].to_string();
        for keeper in keepers(&it) {
            kill(keeper, Signal::SIGKILL).unwrap();
        }
        eventually("the keeper to die", || keepers(&it).is_empty().then_some(()));
        assert!(it.hangar(&["doctor"]).stdout.contains("Its keeper has stopped"));
        crash(&it, "/worker/pid");
        crash(&it, "/pid");
        crash(&it, "/database/pid");

        let mut bystander = Bystander(it.program("sleep").arg("600").spawn().unwrap());
        for file in ["postgres/data/postmaster.pid", "postgres/.s.PGSQL.5432.lock"] {
            let reused = it.read(file).replacen(&database, &bystander.0.id().to_string(), 1);
            fs::write(it.home.join(file), reused).unwrap();
        }
        it.assert_nothing_ran();
        assert!(it.up().success().stderr.contains("not shut down cleanly"));
        assert!(it.has_keepsake());
        it.down();
        assert_eq!(bystander.0.try_wait().unwrap(), None);
    });
}

#[test]
fn a_copy_of_a_running_home_does_not_stop_the_original() {
    as_each_account(|it| {
        it.up().success();
        let before = it.status();
        // The database may remove a file under `cp`, so its exit code says nothing.
        Output::of(it.program("cp").args(["-Rp", ".hangar", "copy"]));
        assert!(it.machine.home.join("copy/postgres/data/postmaster.pid").exists());
        it.hangar(&["down", "--home", "copy"]).success();
        assert_eq!(it.status(), before);
    });
}

#[test]
fn a_server_is_found_after_its_home_is_moved_or_deleted() {
    let mut it = Installation::new();
    it.up().success();
    let before = it.status();
    let old_home = it.home.clone();
    it.name_home("moved");
    fs::rename(&old_home, &it.home).unwrap();
    let after = it.status();
    assert_eq!((&after["pid"], &after["database"]), (&before["pid"], &before["database"]));
    it.up().success();

    let _held = hold_home(&it);
    crash(&it, "/database/pid");
    // The worker may be writing to its cache.
    eventually("the home to be deleted", || fs::remove_dir_all(&it.home).ok());
    let stopped = it.down();
    assert!(stopped["stopped_server"] == true && stopped["stopped_worker"] == true, "{stopped}");
    assert!(!is_listening(it.port));
}

#[test]
fn a_new_binary_takes_over_the_server() {
    let mut it = Installation::new();
    it.up().success();
    let old = it.status();
    it.use_copy_of_binary();
    assert!(it.up().success().stderr.contains("the hangar program has changed"));
    let new = it.status();
    assert!(new["pid"] != old["pid"] && is_listening(it.port));
    assert_ne!(new["worker"], old["worker"]);
    assert_eq!(new["database"], old["database"]);
}
