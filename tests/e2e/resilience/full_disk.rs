use serde_json::json;

use crate::documents::{checkout, scan, with};
use crate::packages::Catalog;

/// Filling a real disk takes a mount, and so root. PostgreSQL reports one with this same code.
#[tokio::test]
async fn a_full_database_is_named_and_keeps_nothing_half_written() {
    let catalog = Catalog::start().await;
    let fill = "
        CREATE FUNCTION fail() RETURNS trigger LANGUAGE plpgsql AS $$ BEGIN RAISE disk_full; END $$;
        CREATE TRIGGER is_full BEFORE INSERT ON listings EXECUTE FUNCTION fail()";
    catalog.sql(fill).await;
    let document = with(scan([checkout("/code/kestrel")]), &[("machine", json!("desk"))]);
    let refusal =
        catalog.api.post("/api/ingest", &document).await.refused(503, "database_unavailable");
    assert_eq!(refusal["error"], "The database's disk is full");
    assert!(refusal["hint"].as_str().unwrap().contains("Make room"), "{refusal}");
    assert_eq!(catalog.server.database.count("SELECT count(*) FROM projects").await, 0);

    catalog.sql("DROP TRIGGER is_full ON listings").await;
    assert_eq!(catalog.api.post("/api/ingest", &document).await.ok()["added"], 1);
}

#[cfg(target_os = "linux")]
#[tokio::test]
async fn output_that_finds_no_room_fails_and_says_so() {
    let server = hangar_tests::TestServer::start().await;
    for args in [&["backup", "-"][..], &["scan", "code", "--json"]] {
        let full = std::fs::File::options().write(true).open("/dev/full").unwrap();
        let output = hangar_tests::Output::of(
            server.host.command(hangar_tests::binary()).args(args).stdout(full),
        );
        assert!(output.code != Some(0) && output.stderr.contains("No space left"), "{output:#?}");
    }
}
