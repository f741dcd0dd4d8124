//! A start that cannot go ahead, and a home that is half made.

use std::{fs, thread};

use hangar_tests::{Output, free_port, is_listening};

use super::installation::{Installation, as_each_account, occupy};

#[test]
fn a_taken_port_is_refused_and_disturbs_nothing() {
    as_each_account(|it| {
        let squatter = occupy(it.port);
        it.up().failure(2, "is taken");
        it.assert_nothing_ran();
        drop(squatter);

        it.up().success();
        let (before, taken) = (it.status(), free_port());
        let _squatter = occupy(taken);
        it.hangar(&["up", "--port", &taken.to_string()]).failure(2, "--port");
        assert_eq!(it.status(), before);
    });
}

#[test]
fn a_mistyped_variable_leaves_the_running_server_alone() {
    let it = Installation::new();
    it.up().success();
    let before = it.status();
    for name in ["HANGAR_LOG_FORMAT", "HANGAR_TRUSTED_PROXIES", "HANGAR_MCP_RATE_LIMIT"] {
        hangar_tests::Output::of(it.up_command().env(name, "xml")).failure(2, name);
    }
    assert_eq!(it.status(), before);
}

#[test]
fn two_starts_at_once_make_one_server() {
    as_each_account(|it| {
        let outputs = thread::scope(|scope| {
            [it.up_command(), it.up_command()]
                .map(|mut up| scope.spawn(move || Output::of(&mut up)))
                .map(|running| running.join().unwrap())
        });
        let creators = outputs.iter().filter(|output| output.stderr.contains("Creating"));
        assert_eq!(creators.count(), 1, "{outputs:#?}");
        // On a slow machine the second gives up waiting.
        for refused in outputs.into_iter().filter(|output| output.code != Some(0)) {
            refused.failure(2, "still working");
        }
        assert_eq!(it.status()["running"], true);
    });
}

#[test]
fn a_start_that_waits_too_long_for_another_is_refused() {
    let it = Installation::new();
    let home = hangar_local::Home::locate(Some(it.home.clone())).unwrap();
    let _lock = home.lock(&|_| ()).unwrap();
    it.up().failure(2, "still working");
    assert!(!it.home.join("postgres").exists());
}

#[test]
fn a_folder_of_the_users_own_things_is_never_made_a_home() {
    as_each_account(|it| {
        let project = it.machine.write("kestrel", &[(".gitignore", "dist\n")]);
        Output::of(it.command(&["up", "--home", "."]).current_dir(&project))
            .failure(2, "not a Hangar home");
        it.hangar(&["down", "--home", "code/kestrel"]).success();
        assert_eq!(fs::read_to_string(project.join(".gitignore")).unwrap(), "dist\n");
        assert_eq!(fs::read_dir(project).unwrap().count(), 3);
    });
}

#[test]
fn an_interrupted_first_start_begins_again() {
    as_each_account(|it| {
        let unfinished = it.home.join("postgres/initdb-0a1b2c3d");
        fs::create_dir_all(unfinished.join("base")).unwrap();
        fs::write(it.home.join("up.lock"), "").unwrap();
        assert!(it.up().success().stderr.contains("was interrupted"));
        assert!(!unfinished.exists());
        assert_eq!(it.failed_checks(), [""; 0]);
    });
}

#[test]
fn lost_tokens_and_settings_are_written_anew() {
    as_each_account(|it| {
        it.up().success();
        it.store_keepsake();
        let lost = it.read("operator-token");
        fs::remove_file(it.home.join("operator-token")).unwrap();
        fs::write(it.home.join("machine-token"), "").unwrap();
        assert_eq!(it.failed_checks(), ["operator-token", "machine-token"]);
        assert!(it.up().success().stderr.contains("machine-token was missing"));
        it.hangar(&["tokens", "list", "--token", lost.trim()]).failure(2, "token");

        fs::write(it.home.join("config.json"), "").unwrap();
        fs::remove_file(it.home.join(".gitignore")).unwrap();
        fs::write(it.home.join("postgres/cluster.json"), "{").unwrap();
        assert_eq!(it.failed_checks(), ["home"]);
        assert!(it.hangar(&["up"]).success().stderr.contains("config.json is missing"));
        assert!(is_listening(it.port) && it.has_keepsake());
        assert_eq!(it.failed_checks(), [""; 0]);

        fs::write(it.home.join("config.json"), "{ oops").unwrap();
        it.up().failure(2, "config.json` is not valid");
        assert_eq!(it.read("config.json"), "{ oops");
        assert_eq!(it.down()["stopped_server"], true);
    });
}

#[test]
fn damaged_data_is_refused_and_left_as_it_is() {
    as_each_account(|it| {
        it.up().success();
        it.store_keepsake();
        it.down();
        let aside = it.home.join("aside");
        for (lost, words) in [
            ("postgres/data", "`data` folder is gone"),
            ("postgres/data/PG_VERSION", "PG_VERSION"),
            ("postgres/data/global/pg_control", "did not start"),
        ] {
            fs::rename(it.home.join(lost), &aside).unwrap();
            it.up().failure(2, words);
            it.assert_nothing_ran();
            fs::rename(&aside, it.home.join(lost)).unwrap();
        }

        let version = it.read("postgres/data/PG_VERSION");
        fs::write(it.home.join("postgres/data/PG_VERSION"), "11\n").unwrap();
        it.up().failure(2, "PostgreSQL 11, which wrote this home's data");
        assert_eq!(it.failed_checks(), ["database"]);
        fs::write(it.home.join("postgres/data/PG_VERSION"), version).unwrap();

        it.up().success();
        assert!(it.has_keepsake());
    });
}

#[test]
fn a_start_that_fails_halfway_stops_what_it_started() {
    as_each_account(|it| {
        it.up().success();
        it.down();
        // The server's log is opened only once the database runs.
        fs::remove_file(it.home.join("server.log")).unwrap();
        fs::create_dir(it.home.join("server.log")).unwrap();
        it.up().failure(2, "server.log");
        it.assert_nothing_ran();
    });
}
