//! Replicas, proxies and databases as a hosted setup has them.

use std::fs;

use hangar_tests::{TestDatabase, TestServer, until};
use serde_json::json;

use super::programs::Program;
use super::workload::{Workload, end_leases, host};
use crate::tls::{authority, serve_with};

#[tokio::test(flavor = "multi_thread", worker_threads = 2)]
async fn two_replicas_behind_nginx_and_before_pgbouncer_outlast_a_restart() {
    let mut database = TestDatabase::alone_over_tcp();
    let pooler = Program::pgbouncer(&database);
    database.detour = Some(pooler.url.clone());
    let mut first = TestServer::start_at(database, host()).await;
    let mut sharing_state = host();
    sharing_state.set("HANGAR_STATE", first.state().to_str().unwrap());
    let mut second = TestServer::spawn(first.database.clone(), sharing_state);
    second.wait_until_listening();
    let proxy = Program::nginx(&[&first.url, &second.url]);
    let mut workload = Workload::start(&first, &proxy.url).await;
    for replica in [&first, &second] {
        let has_served =
            |log: String| log.contains("POST /mcp") && log.contains("POST /api/ingest");
        until("each replica's share", async || has_served(replica.log()).then_some(())).await;
    }

    first.terminate();
    assert!(first.wait_for_exit().success());
    workload.goes_on().await;
    first.revive();
    second.kill();
    end_leases(&first).await;
    workload.goes_on().await;
    workload.assert_balanced(&first).await;

    let backup = first.operator().post("/api/backups", &json!({})).await.ok();
    first.host.json(&["restore", backup["name"].as_str().unwrap(), "--yes"]);
    first.operator().get("/api/projects/kestrel").await.ok();
}

#[tokio::test(flavor = "multi_thread", worker_threads = 2)]
async fn a_database_over_tls_serves_as_any_other() {
    let (mut database, certificate, host) =
        (TestDatabase::alone_over_tcp(), authority("127.0.0.1"), host());
    serve_with(&database, &certificate.pem(), certificate.key()).await;
    fs::write(host.home.join("ca.pem"), certificate.pem()).unwrap();
    database.detour = Some(format!("{}?sslmode=verify-full&sslrootcert=ca.pem", database.url));
    let server = TestServer::start_at(database, host).await;
    Workload::start(&server, &server.url).await.assert_balanced(&server).await;

    let are_encrypted = "
        SELECT bool_and(ssl)::int::bigint FROM pg_stat_ssl JOIN pg_stat_activity USING (pid) WHERE application_name = 'hangar'";
    assert_eq!(server.database.count(are_encrypted).await, 1);
}
