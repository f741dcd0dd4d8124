//! Phones and other browsers, over plain HTTP, HTTPS and a proxy.

use std::fs;
use std::sync::Arc;

use hangar_tests::{Api, Machine, Reply, TestDatabase, TestServer};
use serde_json::json;

async fn sign_in(from: &Api, code: &str) -> Reply {
    from.post("/api/signin", &json!({ "code": code })).await
}

#[tokio::test]
async fn a_phone_gets_a_lan_link_and_a_plain_cookie_and_can_be_signed_out() {
    let server = TestServer::start().await;
    let console = server.console();
    console.hangar(&["devices", "add"]).failure(2, "no address that a phone could reach");
    let wanted = json!({ "role": "viewer", "other_device": true });
    let link = server
        .operator()
        .with_header("host", "192.168.1.9:4173")
        .post("/api/signin-links", &wanted)
        .await
        .ok();
    assert!(link["link"].as_str().unwrap().starts_with("http://192.168.1.9:4173/signin#"));
    assert_eq!(link["local_only"], false);

    let phone = server
        .anonymous()
        .with_header("origin", "http://192.168.1.9:4173")
        .with_header("user-agent", "Mozilla/5.0 (iPhone) Safari/604.1");
    let reply = sign_in(&phone, link["code"].as_str().unwrap()).await;
    assert!(!reply.header("set-cookie").contains("Secure"));
    let phone = phone.with_header("cookie", reply.header("set-cookie").split(';').next().unwrap());
    phone.get("/api/projects").await.ok();

    assert!(console.hangar(&["devices"]).success().stdout.contains("Safari · iPhone"));
    console.hangar(&["devices", "revoke", "tests"]).failure(2, "No signed-in browser");
    console.hangar(&["devices", "revoke", reply.json["label"].as_str().unwrap()]).success();
    phone.get("/api/projects").await.refused(401, "unauthenticated");
}

#[tokio::test]
async fn wrong_codes_are_limited_for_each_address_on_every_replica() {
    let server = TestServer::start().await;
    let mut replica = TestServer::spawn(server.database.clone(), Machine::default());
    replica.wait_until_listening();
    let from =
        |server: &TestServer, address| server.anonymous().with_header("x-forwarded-for", address);

    let guesses =
        tokio::task::JoinSet::from_iter([&server, &replica].repeat(8).into_iter().map(|server| {
            let guesser = from(server, "192.0.2.7");
            async move { sign_in(&guesser, "WRONG").await.status }
        }));
    let mut statuses = guesses.join_all().await;
    statuses.sort_unstable();
    assert_eq!(statuses, [[401].repeat(10), [429].repeat(6)].concat());

    let code = server.signin_code("operator");
    let login = from(&server, "192.0.2.7")
        .post("/api/login", &json!({ "code": code, "machine": "x" }))
        .await;
    assert_eq!(login.header("retry-after"), "300");
    login.refused(429, "too_many_attempts");
    sign_in(&from(&server, "192.0.2.8"), &code).await.ok();

    let wait = "UPDATE code_attempts SET since = since - interval '6 minutes'";
    server.database.connect().await.batch_execute(wait).await.unwrap();
    sign_in(&from(&server, "192.0.2.7"), &server.signin_code("viewer")).await.ok();
}

#[tokio::test]
async fn the_owners_certificate_serves_https_and_is_replaced_without_a_restart() {
    let host = Machine::default();
    let (chain, key) = (host.root.join("chain.pem"), host.root.join("key.pem"));
    let issue = || {
        let made = rcgen::generate_simple_self_signed(["127.0.0.1".to_owned()]).unwrap();
        fs::write(&chain, made.cert.pem()).unwrap();
        fs::write(&key, made.signing_key.serialize_pem()).unwrap();
        let trusted = reqwest::Certificate::from_der(made.cert.der()).unwrap();
        reqwest::Client::builder().no_proxy().tls_certs_only([trusted]).build().unwrap()
    };
    let first = issue();
    let args = ["--tls-cert", chain.to_str().unwrap(), "--tls-key", key.to_str().unwrap()];
    let mut server = TestServer::spawn_with(Arc::new(TestDatabase::create().await), host, &args);
    server.wait_until_listening();
    let https = server.url.replace("http:", "https:");

    let signin = first
        .post(format!("{https}/api/signin"))
        .json(&json!({ "code": server.signin_code("operator") }));
    assert!(Reply::to(signin).await.header("set-cookie").contains("Secure"));
    server.anonymous().get("/api/health").await.ok();

    let second = issue();
    Reply::to(second.get(format!("{https}/api/health"))).await.ok();

    fs::write(&key, rcgen::KeyPair::generate().unwrap().serialize_pem()).unwrap();
    server
        .host
        .hangar(&[&["serve", "--port", "0"], &args[..]].concat())
        .failure(2, "not the certificate's key");
}
