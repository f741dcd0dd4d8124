//! A real render, the tour's limits, and an agent's tools.

use std::fs;

use hangar_tests::{Reply, eventually};
use reqwest::Method;
use serde_json::json;

use super::{page, probe};
use crate::memory::Agent;
use crate::models::Bakery;
use crate::notifications::receiver::Receiver;

#[tokio::test]
async fn a_site_is_filmed_into_an_mp4_that_is_relayed_and_never_stored() {
    #[cfg_attr(not(unix), expect(unused_mut))]
    let mut bakery = Bakery::filming().await;
    bakery.with_pages();
    let changes = || {
        bakery.laptop.git(&bakery.laptop.code.join("oven"), &["status", "--porcelain", "--ignored"])
    };
    let (before, job) = (
        changes(),
        bakery.video(&["--goal", "trailer", "--format", "s", "--out", "oven.mp4"]).success().json(),
    );
    assert_eq!(changes(), before);
    let (production, streams) = (&job["result"]["production"], probe(&bakery.console, "oven.mp4"));
    assert_eq!(
        production["scripts"][0]["lines"],
        json!([
            "Oven. A timer for bread ovens, which rings at each stage of a bake",
            "Bake on time",
            "Every loaf. Rye, Spelt",
            "Oven"
        ])
    );
    assert_eq!(
        [
            &streams[0]["codec_name"],
            &streams[0]["pix_fmt"],
            &streams[0]["duration"],
            &streams[1]["codec_name"]
        ],
        ["h264", "yuv420p", "12.700000", "aac"]
    );
    assert_eq!([&streams[0]["width"], &streams[0]["height"]], [720, 720]);

    let (api, whole) =
        (bakery.server.operator(), fs::read(bakery.console.home.join("oven.mp4")).unwrap());
    let address = |name: &str| format!("/api/videos/{}/files/{name}", job["id"]);
    let range = async |range: &str| {
        Reply::to(api.request(Method::GET, &address("trailer-1x1-en.mp4")).header("range", range))
            .await
    };
    for (asked, wanted) in [
        ("bytes=4-11", &whole[4..12]),
        ("bytes=-5", &whole[whole.len() - 5..]),
        ("bytes=9-", &whole[9..]),
    ] {
        let reply = range(asked).await;
        assert_eq!((reply.status, &reply.bytes[..]), (206, wanted));
    }
    assert_eq!(range("bytes=999999999-").await.status, 416);
    assert!(
        api.get(&address("trailer-1x1-en.vtt"))
            .await
            .bytes
            .starts_with(b"WEBVTT\n\n00:00.000 --> 00:02.800\nOven.")
    );
    assert!(api.get(&address("trailer-1x1-en.jpg")).await.bytes.starts_with(b"\xff\xd8"));
    api.get(&address("production.json")).await.refused(404, "not_found");
    assert_eq!(bakery.server.database.count("SELECT count(*) FROM relay").await, 0);

    // Larger than one piece.
    let long = Vec::from_iter((0..2_500_000_u32).map(|it| (it % 251) as u8));
    let folder = std::path::Path::new(production["folder"].as_str().unwrap());
    fs::write(folder.join("trailer-1x1-en.mp4"), &long).unwrap();
    bakery.sql("UPDATE jobs SET result = jsonb_set(result, '{production,cuts,0,video,bytes}', '2500000') WHERE kind = 'video'").await;
    assert!(api.get(&address("trailer-1x1-en.mp4")).await.bytes == long);

    #[cfg(unix)]
    {
        bakery.worker.terminate();
        api.get(&address("trailer-1x1-en.jpg")).await.refused(409, "no_worker");
        bakery.worker = hangar_tests::TestWorker::start(&bakery.laptop);
    }
    let delete = ["video", "--delete", &job["id"].to_string(), "--yes"];
    eventually("the deletion", || (bakery.console.hangar(&delete).code == Some(0)).then_some(()));
    assert!(!folder.exists());
}

#[tokio::test]
async fn the_tour_keeps_to_its_origin_sends_no_form_and_fails_on_a_blank_page() {
    let (bakery, other) = (Bakery::filming().await, Receiver::start());
    let lures = format!(
        "<a href={0}>Partner</a> <a href=leave.html>Leave</a> <a href=logout.html>Log out</a> <iframe src={0}></iframe>\
         <form action=sent.html><input name=q></form><script>document.forms[0].submit(); alert('Hello')</script>",
        other.url("elsewhere")
    );
    let leave = format!("<script>location = '{}'</script>", other.url("away"));
    let pages = [
        ("index.html", page("Home", &lures)),
        ("leave.html", leave),
        ("logout.html", page("Goodbye", "")),
        ("sent.html", page("Sent", "")),
    ];
    bakery.with_pages();
    bakery.laptop.write("oven", &pages.each_ref().map(|(name, html)| (*name, &**html)));
    let plan = bakery.production(&["--goal", "sitetour", "--until", "plan"]);
    assert_eq!(
        plan["scripts"][0]["lines"],
        json!([
            "Oven. A timer for bread ovens, which rings at each stage of a bake",
            "Home",
            "Every loaf. Rye, Spelt",
            "Oven"
        ])
    );
    assert!(other.take().is_empty());

    bakery.video(&["--url", "http://bakery.test"]).failure(2, "on the machine itself");
    bakery.laptop.write("oven", &[("index.html", "<body>")]);
    bakery.video(&[]).failure(1, "would be blank");
}

#[tokio::test]
async fn a_project_with_no_page_gets_its_facts_and_other_kinds_say_why_not() {
    let bakery = Bakery::before_apps().await;
    bakery.video(&[]).failure(1, "hangar apps install video");
    bakery.laptop.json(&["apps", "install", "video"]);
    let plan = bakery.production(&["--until", "plan", "--lang", "es"]);
    assert_eq!(
        (&plan["scripts"][0]["goal"], &plan["scripts"][0]["lines"][1]),
        (
            &json!("facts"),
            &json!("Lo que ofrece: Rings at each stage, Knows 12 loaves, Works offline")
        )
    );
    bakery.video(&["--goal", "sitetour"]).failure(1, "it has no web page");
    bakery.laptop.json(&["apps", "disable", "video"]);
    bakery.video(&[]).failure(1, "hangar apps enable video");
}

#[tokio::test]
async fn an_agent_needs_the_scope_and_can_choose_no_model() {
    let bakery = Bakery::filming().await;
    let agent =
        Agent::connect(&bakery.server, json!({ "name": "Codex", "machine": "laptop" })).await;
    let order = json!({ "project": "oven", "until": "plan" });
    assert!(agent.call("apps", json!({})).await.contains("model off; voice off. Ready"));
    assert!(agent.call("video", order.clone()).await.contains("agent-keys allow"));
    bakery.console.json(&["agent-keys", "allow", "codex", "video"]);
    assert!(
        agent
            .call("video", json!({ "project": "oven", "voice": "alloy" }))
            .await
            .contains("no such argument")
    );

    let id = |told: String| told.split(' ').nth(1).unwrap().parse::<u64>().unwrap();
    let first = id(agent.call("video", order.clone()).await);
    assert_eq!(
        bakery
            .server
            .operator()
            .post("/api/projects/oven/videos", &json!({ "order": { "until": "plan" } }))
            .await
            .ok()["id"],
        first
    );
    bakery.settled(first as i64).await;
    assert!(
        agent
            .call("video_jobs", json!({ "project": "oven", "id": first, "wait": 25 }))
            .await
            .contains("What you get")
    );
    assert_eq!(id(agent.call("video", order).await), first);
    let second = id(agent.call("video", json!({ "project": "oven", "force": true })).await);
    assert!(
        agent
            .call("video_cancel", json!({ "project": "oven", "id": second }))
            .await
            .contains("cancelled")
    );
    assert!(
        agent
            .call("video_cancel", json!({ "project": "oven", "id": 1 }))
            .await
            .contains("no such video")
    );
    assert_eq!(agent.call("video_jobs", json!({ "project": "oven" })).await.lines().count(), 2);
}
