//! `DATABASE_URL`, and who can reach the private database.

use std::fs;

use hangar_tests::{Output, TestDatabase, free_port};
use tokio_postgres::NoTls;

use super::installation::Installation;

const PASSWORD: &str = "correct-horse-battery";

fn up_on(it: &Installation, url: &str) -> Output {
    let url = url.replacen("hangar@", &format!("hangar:{PASSWORD}@"), 1);
    let output = Output::of(it.up_command().env("DATABASE_URL", url));
    assert!(!format!("{output:?}").contains(PASSWORD), "{output:#?}");
    output
}

#[tokio::test]
async fn a_named_database_is_used_and_its_password_kept_nowhere() {
    let (it, database) = (Installation::new(), TestDatabase::create().await);
    up_on(&it, &database.url).success();
    assert_eq!(database.count("SELECT count(*) FROM tokens").await, 2);
    let status = it.status();
    assert_eq!(status["database"]["kind"], "external");
    let mut paths = vec![it.home.clone()];
    while let Some(path) = paths.pop() {
        match fs::read_dir(&path) {
            Ok(entries) => paths.extend(entries.map(|entry| entry.unwrap().path())),
            Err(_) => {
                assert!(!String::from_utf8_lossy(&fs::read(path).unwrap()).contains(PASSWORD))
            }
        }
    }
    #[cfg(target_os = "linux")]
    {
        let arguments = fs::read_to_string(format!("/proc/{}/cmdline", status["pid"])).unwrap();
        assert!(!arguments.contains("postgres://"), "{arguments}");
    }

    it.up().failure(2, "DATABASE_URL, which is not set");
    assert!(!it.home.join("postgres").exists());
    up_on(&it, &database.url).success();
    assert_eq!(it.status(), status);
}

#[test]
fn an_unreachable_database_starts_nothing() {
    let it = Installation::new();
    let url = format!("postgres://hangar@127.0.0.1:{}/hangar", free_port());
    up_on(&it, &url).failure(3, "could not be reached");
    it.assert_nothing_ran();
}

#[tokio::test]
async fn switching_databases_loses_neither() {
    let (it, database) = (Installation::new(), TestDatabase::create().await);
    it.up().success();
    it.store_keepsake();
    let token = it.read("operator-token");

    assert!(up_on(&it, &database.url).success().stderr.contains("the database has changed"));
    assert!(!it.has_keepsake());
    assert!(it.status()["database"]["pid"].is_null(), "the private one has stopped");
    it.hangar(&["signin"]).success();

    assert!(it.up().success().stderr.contains("private one again"));
    assert!(it.has_keepsake());
    assert_eq!(it.read("operator-token"), token);
}

#[tokio::test]
async fn without_a_socket_the_database_asks_for_its_password() {
    let mut it = Installation::new();
    it.name_home(&"x".repeat(110));
    it.up().success();
    let record: serde_json::Value = it.read("postgres/cluster.json").parse().unwrap();
    let address = format!("host=127.0.0.1 port={} user=hangar dbname=postgres", record["port"]);
    let connect = async |password: &str| {
        tokio_postgres::connect(&format!("{address} password={password}"), NoTls).await.is_ok()
    };
    assert!(!connect("guess").await);
    assert!(connect(it.read("postgres/password").trim()).await);
}

#[cfg(unix)]
#[test]
fn only_the_owner_reaches_the_tokens_and_the_socket() {
    use std::os::unix::fs::PermissionsExt;

    super::installation::as_each_account(|it| {
        let mode = |path: &str| it.home.join(path).metadata().unwrap().permissions().mode() & 0o777;
        fs::set_permissions(&it.machine.home, PermissionsExt::from_mode(0o700)).unwrap();
        let up = it.up().success();
        let modes = ["..", "postgres", "operator-token", "machine-token", "server.log"].map(mode);
        assert_eq!(modes, [0o700, 0o700, 0o600, 0o600, 0o600]);
        let pid_file = it.read("postgres/data/postmaster.pid");
        assert_eq!(pid_file.lines().nth(5), Some(""), "no TCP address");

        // Root's database runs as another account, which cannot enter this home.
        if let Ok(elsewhere) = it.home.join("postgres").read_link() {
            assert!(up.stderr.contains(elsewhere.to_str().unwrap()), "{up:#?}");
        }
        it.store_keepsake();
        it.down();
        it.up().success();
        assert!(it.has_keepsake());

        fs::set_permissions(it.home.join("machine-token"), PermissionsExt::from_mode(0o644))
            .unwrap();
        assert_eq!(it.failed_checks(), ["machine-token"]);
    });
}
