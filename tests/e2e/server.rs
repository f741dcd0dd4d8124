//! The server as a process: starting, migrating, logging, losing its database and stopping.

use std::sync::Arc;

use hangar_tests::{Machine, Reply, TestDatabase, TestServer, eventually};
use reqwest::Method;
use serde_json::{Value, json};

fn serve_on(url: &str) -> hangar_tests::Output {
    Machine::default().set("DATABASE_URL", url).hangar(&["serve", "--port", "0"])
}

#[tokio::test]
async fn replicas_that_start_together_share_one_catalog_and_one_session() {
    let database = Arc::new(TestDatabase::create().await);
    let mut replicas = [(); 3].map(|()| TestServer::spawn(database.clone(), Machine::default()));
    replicas.iter_mut().for_each(TestServer::wait_until_listening);

    let log = eventually("a link in the log", || {
        Some(replicas[0].log()).filter(|log| log.contains("sign-in page"))
    });
    let code = log.split_once("/signin#").unwrap().1.lines().next().unwrap();
    let reply = replicas[1].anonymous().post("/api/signin", &json!({ "code": code })).await;
    let cookie = reply.header("set-cookie").split(';').next().unwrap();
    replicas[2].anonymous().with_header("cookie", cookie).get("/api/projects").await.ok();

    let mut later = TestServer::spawn(database, Machine::default());
    later.wait_until_listening();
    later.anonymous().get("/api/projects?q=private-words").await.refused(401, "unauthenticated");
    let log = eventually("the request in the log", || {
        Some(later.log()).filter(|log| log.contains("GET /api/projects"))
    });
    assert!(
        log.contains("status=401") && !log.contains("private-words") && !log.contains("/signin#"),
        "{log}"
    );
}

#[tokio::test]
async fn a_database_that_is_not_this_releases_is_refused_untouched() {
    let server = TestServer::start().await;
    let from_the_future =
        "INSERT INTO refinery_schema_history VALUES (9000, 'later', '2099-01-01T00:00:00Z', '1')";
    server.database.connect().await.batch_execute(from_the_future).await.unwrap();
    serve_on(&server.database.url).failure(2, "schema 9000");

    let foreign = TestDatabase::create().await;
    Machine::default()
        .set("DATABASE_URL", &foreign.url)
        .hangar(&["signin"])
        .failure(2, "holds no Hangar catalog");
    foreign.connect().await.batch_execute("CREATE TABLE invoices ()").await.unwrap();
    serve_on(&foreign.url).failure(2, "`invoices`");
    assert_eq!(
        foreign.count("SELECT count(*) FROM pg_tables WHERE schemaname = 'public'").await,
        1
    );

    let refusal =
        serve_on(&format!("postgres://dev:hunter2@127.0.0.1:{}/db", hangar_tests::free_port()));
    assert!(!refusal.failure(3, "could not be reached").stderr.contains("hunter2"));
    Machine::default().hangar(&["serve"]).failure(2, "DATABASE_URL is not set");
}

#[tokio::test]
async fn an_outage_is_a_retryable_refusal_and_ends_by_itself() {
    let server = TestServer::start_on(TestDatabase::alone()).await;
    server.database.cluster().stop().unwrap();
    for path in ["/api/health", "/api/projects"] {
        assert_eq!(
            server.operator().get(path).await.refused(503, "database_unavailable")["retryable"],
            true
        );
    }
    assert_eq!(server.anonymous().get("/").await.status, 200, "the SPA still loads, to say so");
    let cli = Machine::default().hangar(&[
        "list",
        "--server",
        &server.url,
        "--token",
        &server.operator_token,
    ]);
    cli.failure(3, "database");

    server.database.cluster().start(&|_| {}).unwrap();
    server.operator().get("/api/projects").await.ok();
}

#[tokio::test]
async fn plans_are_kept_on_a_direct_connection_and_outlast_a_restore() {
    let server = TestServer::start().await;
    // Only the connection itself can tell what it has prepared.
    let spy = "
        CREATE TABLE seen (prepared bigint);
        CREATE FUNCTION spy() RETURNS trigger LANGUAGE plpgsql AS $$
            BEGIN INSERT INTO seen SELECT count(*) FROM pg_prepared_statements; RETURN NULL; END $$;
        CREATE TRIGGER spy AFTER INSERT ON listings EXECUTE FUNCTION spy()";
    server.database.connect().await.batch_execute(spy).await.unwrap();
    let scan =
        json!({ "format": 1, "machine": "desk", "projects": [{ "path": "/code/a", "name": "a" }] });
    server.operator().post("/api/ingest", &scan).await.ok();
    assert!(server.database.count("SELECT max(prepared) FROM seen").await > 5);

    let page = server.operator().get("/api/projects/a").await.ok();
    let backup = server.operator().post("/api/backups", &json!({})).await.ok();
    server.console().json(&["restore", backup["name"].as_str().unwrap(), "--yes"]);
    assert_eq!(server.operator().get("/api/projects/a").await.ok(), page);
}

#[cfg(unix)]
#[tokio::test]
async fn a_request_under_way_finishes_before_the_server_stops() {
    use std::io::{Read, Write};
    use std::net::TcpStream;

    let mut server = TestServer::start().await;
    let body =
        r#"{"format":1,"machine":"laptop","projects":[{"path":"/code/late","name":"late"}]}"#;
    let mut stream = TcpStream::connect(server.url.trim_start_matches("http://")).unwrap();
    let head = format!(
        "POST /api/ingest HTTP/1.1\r\nHost: hangar\r\nAuthorization: Bearer {}\r\nExpect: 100-continue\r\nContent-Length: {}\r\n\r\n",
        server.operator_token,
        body.len()
    );
    stream.write_all(head.as_bytes()).unwrap();
    stream.read_exact(&mut [0; "HTTP/1.1 100 Continue\r\n\r\n".len()]).unwrap();

    server.terminate();
    eventually("the server to begin stopping", || server.log().contains("stopping").then_some(()));
    stream.write_all(body.as_bytes()).unwrap();
    let mut reply = String::new();
    stream.read_to_string(&mut reply).unwrap();
    assert!(reply.starts_with("HTTP/1.1 200") && reply.contains(r#""added":1"#), "{reply}");
    assert!(server.wait_for_exit().success());
}

#[tokio::test]
async fn views_get_the_spa_under_a_strict_policy_and_programs_get_refusals() {
    let server = TestServer::start().await;
    let page = server.anonymous().get("/projects/any/view").await;
    let policy = page.header("content-security-policy");
    assert!(policy.contains("default-src 'none'") && !policy.contains("unsafe-inline"), "{policy}");
    let html = String::from_utf8(page.bytes.clone()).unwrap();
    let build = html.split_once("/assets/").unwrap().1.split('/').next().unwrap();
    let wasm = server.anonymous().get(&format!("/assets/{build}/app_bg.wasm")).await;
    assert!(wasm.bytes.starts_with(b"\0asm") && wasm.header("cache-control").contains("immutable"));

    for (accepted, sent) in
        [("gzip, deflate, br", "br"), ("gzip", "gzip"), ("br;q=0, gzip;q=0.5", "gzip")]
    {
        let asking = server.anonymous().with_header("accept-encoding", accepted);
        assert_eq!(
            asking.get(&format!("/assets/{build}/app.css")).await.header("content-encoding"),
            sent
        );
    }

    for path in ["/api/absent", "/assets/old/app.js", "/.well-known/oauth-authorization-server"] {
        server.operator().get(path).await.refused(404, "not_found");
    }
    Reply::to(server.operator().request(Method::PUT, "/api/projects"))
        .await
        .refused(405, "method_not_allowed");
    let large = server
        .anonymous()
        .post("/api/signin", &json!({ "code": "A".repeat(2 * 1024 * 1024) }))
        .await;
    large.refused(413, "too_large");
}

#[tokio::test]
async fn the_openapi_document_defines_all_that_it_refers_to() {
    let server = TestServer::start().await;
    let document = server.anonymous().get("/api/openapi.json").await.ok();
    let text = document.to_string();
    let referred: Vec<_> = text
        .split("\"#/components/schemas/")
        .skip(1)
        .filter_map(|rest| rest.split('"').next())
        .collect();
    assert!(referred.contains(&"GitFacts"));
    for name in referred {
        assert_ne!(document["components"]["schemas"][name], Value::Null, "{name}");
    }
}
