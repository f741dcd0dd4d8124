//! `/metrics`, and the logs of the server and the worker.

use hangar_tests::{Machine, TestDatabase, TestServer, TestWorker};
use serde_json::Value;

use crate::documents::checkout;
use crate::packages::Catalog;

#[tokio::test]
async fn metrics_count_by_route_and_name_nothing_that_a_caller_chose() {
    let catalog = Catalog::start().await;
    catalog.ingest([checkout("/code/kestrel"), checkout("/code/tidewatch")]).await;
    for path in
        ["/api/projects/kestrel", "/api/projects/tidewatch", "/api/projects/absent", "/absent"]
    {
        catalog.api.get(path).await;
    }
    let reply = catalog.api.get("/metrics").await;
    assert!(reply.header("content-type").starts_with("application/openmetrics-text"));
    let text = String::from_utf8(reply.bytes).unwrap();
    for line in [
        r#"hangar_http_requests_total{method="GET",route="/api/projects/{slug}",status="200"} 2"#,
        r#"hangar_http_requests_total{method="GET",route="/api/projects/{slug}",status="404"} 1"#,
        r#"hangar_http_requests_total{method="GET",route="other",status="200"} 1"#,
        r#"hangar_http_request_duration_seconds_count{method="POST",route="/api/ingest"} 1"#,
        "hangar_projects 2",
        "hangar_memory_quarantined 0",
        "# EOF",
    ] {
        assert!(text.lines().any(|it| it == line), "no `{line}` in:\n{text}");
    }
    assert!(!text.contains("kestrel") && !text.contains("absent"), "{text}");
}

#[tokio::test]
async fn json_logs_hold_one_object_a_line_and_no_token() {
    let mut host = Machine::default();
    host.set("HANGAR_LOG_FORMAT", "json");
    let server = TestServer::start_at(TestDatabase::create().await, host).await;
    let (token, mut laptop) = (server.token("machine", "laptop").await, Machine::default());
    laptop
        .set("HANGAR_SERVER", &server.url)
        .set("HANGAR_TOKEN", &token)
        .set("HANGAR_LOG_FORMAT", "json");
    laptop.repository("kestrel", &[("a.js", "1")]);
    let worker = TestWorker::start(&laptop);
    for path in [
        format!("/api/projects/{token}"),
        format!("/{token}/x"),
        format!("/api/projects?q={token}"),
    ] {
        server.operator().get(&path).await;
    }

    for log in [server.log(), worker.log()] {
        assert!(!log.contains(&token) && !log.contains(&server.operator_token), "{log}");
        // The last line may be under way.
        for line in log[..log.rfind('\n').unwrap()].lines() {
            let event: Value = line.parse().unwrap_or_else(|_| panic!("{line}"));
            assert!(
                ["timestamp", "level", "message"].iter().all(|it| event[it].is_string()),
                "{line}"
            );
        }
    }
    assert!(
        server.log().contains(r#""message":"POST /api/ingest","status":200,"ms":"#),
        "{}",
        server.log()
    );
    laptop
        .set("HANGAR_LOG_FORMAT", "xml")
        .hangar(&["watch", "--home", "other"])
        .failure(2, "HANGAR_LOG_FORMAT");
}
