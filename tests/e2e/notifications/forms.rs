//! What each kind of service is sent.

use hangar_tests::{Machine, Output};
use jiff::Timestamp;
use serde_json::json;

use super::receiver::Post;
use super::{SITE, Scene, python, unpushed};
use crate::documents::with;

pub const HOSTILE: &str = "@everyone <!here> *[a](https://b.example)*\r\nBcc: c@d.example";

/// Runs the check that the manual gives.
fn is_signed(post: &Post, secret: &str) -> bool {
    let manual = include_str!("../../../docs/notifications.md");
    let check = manual.split_once("```python").unwrap().1.split_once("```").unwrap().0;
    let script = format!(
        "import base64, hmac, json, sys\nsecret, headers, body = json.loads(sys.argv[1])\n\
         body = body.encode()\n{check}\nprint(is_ours)"
    );
    let (machine, input) = (Machine::default(), json!([secret, post.headers, post.body]));
    let output = Output::of(python(&machine).args(["-c", &script, &input.to_string()]));
    output.success().stdout.trim() == "True"
}

/// One summary each for a webhook, Slack, Discord and ntfy, in that order.
async fn summaries(scene: &Scene) -> [Post; 4] {
    scene.wait("1 minute").await;
    scene.add("webhook", "a", &[]).await;
    scene.add("slack", "b", &[]).await;
    scene.add("discord", "c", &[("url", json!(scene.receiver.url("c?thread_id=7")))]).await;
    let topic = scene.receiver.url("d/my-news");
    scene.add("ntfy", "d", &[("url", json!(topic)), ("token", json!("tk_abc"))]).await;
    scene.settle().await;
    let mut posts = scene.receiver.take();
    posts.sort_by(|a, b| a.path.cmp(&b.path));
    posts.try_into().unwrap()
}

#[tokio::test]
async fn a_webhook_is_signed_with_its_current_secret() {
    let scene = Scene::start().await;
    let form = json!({ "kind": "webhook", "name": "Hook", "language": "es", "url": scene.receiver.url("in") });
    let saved = scene.api.post("/api/channels", &form).await.ok();
    let (id, first) =
        (saved["channel"]["id"].as_i64().unwrap(), saved["signing_secret"].as_str().unwrap());
    assert_eq!(scene.test(id).await["state"], "sent");
    let mut post = scene.receiver.take_one();
    assert_eq!([&post.json["type"], &post.json["title"]], ["hangar.test", "Hangar: una prueba"]);
    assert!(post.json["url"].is_null(), "a link to loopback leads nowhere: {post:?}");
    let sent_at: i64 = post.headers["webhook-timestamp"].parse().unwrap();
    assert!((Timestamp::now().as_second() - sent_at).abs() < 300);
    assert!(is_signed(&post, first));
    post.body.push(' ');
    assert!(!is_signed(&post, first));

    let renewed = scene.change(id, json!({ "renew_secret": true })).await.ok();
    scene.test(id).await;
    let post = scene.receiver.take_one();
    assert!(is_signed(&post, renewed["signing_secret"].as_str().unwrap()));
    assert!(!is_signed(&post, first));
}

#[tokio::test]
async fn each_service_gets_its_own_form() {
    let scene = Scene::start_with(&[("HANGAR_PUBLIC_URL", SITE)]).await;
    scene.ingest([unpushed("kestrel", 9)]).await;
    let [webhook, slack, discord, ntfy] = summaries(&scene).await;
    let title = "Hangar summary: 1 unbacked project";
    let (line, link) =
        ("• kestrel on desk: unpushed commits, for 9 days", format!("{SITE}/at-risk"));
    let text = format!("Unbacked work\n{line}\n{link}");

    let work = json!({ "project": { "slug": "kestrel", "name": "kestrel" }, "machines": ["desk"], "risk": "unpushed", "days": 9 });
    assert_eq!(
        webhook.json,
        json!({
            "type": "hangar.summary", "version": 1, "timestamp": webhook.json["timestamp"],
            "title": title, "text": text, "url": SITE,
            "data": { "unbacked": { "total": 1, "items": [work] },
                      "secrets": null, "advisories": null, "silent_machines": null, "proposals": null, "updates": null, "brief": null },
        })
    );
    assert_eq!(
        slack.json,
        json!({ "text": title, "unfurl_links": false, "unfurl_media": false, "blocks": [
            { "type": "header", "text": { "type": "plain_text", "text": title, "emoji": false } },
            { "type": "section", "text": { "type": "mrkdwn", "text": format!("*<{link}|Unbacked work>*"), "verbatim": true } },
            { "type": "section", "text": { "type": "plain_text", "text": line, "emoji": false } },
        ] })
    );
    let content =
        format!("**{title}**\n\n**Unbacked work** <{link}>\n{}", line.replace(':', "\\:"));
    assert_eq!(discord.path, "/c?thread_id=7&wait=true");
    assert_eq!(
        discord.json,
        json!({ "content": content, "allowed_mentions": { "parse": [] }, "flags": 4 })
    );
    assert_eq!([&ntfy.path, &ntfy.headers["authorization"]], ["/d/", "Bearer tk_abc"]);
    assert_eq!(
        ntfy.json,
        json!({ "topic": "my-news", "title": title, "message": text, "priority": 3, "markdown": false, "click": link })
    );
    for post in [webhook, slack, discord, ntfy] {
        assert_eq!(post.headers["content-type"], "application/json");
    }
}

#[tokio::test]
async fn hostile_names_stay_text_and_many_stay_within_each_limit() {
    let scene = Scene::start().await;
    let named =
        |folder: &str, days, name: String| with(unpushed(folder, days), &[("name", json!(name))]);
    let long = (0..40).map(|at| named(&format!("p{at}"), 9, format!("{at}{}", "&*😀".repeat(30))));
    scene.ingest(long.chain([named("first", 30, HOSTILE.into())])).await;
    let [webhook, slack, discord, ntfy] = summaries(&scene).await;

    let work = &webhook.json["data"]["unbacked"];
    assert_eq!((&work["total"], work["items"].as_array().unwrap().len()), (&json!(41), 20));
    let texts = [
        (&webhook.json["text"], usize::MAX),
        (&slack.json["blocks"][2]["text"]["text"], 3000),
        (&discord.json["content"], 2000),
        (&ntfy.json["message"], 4096),
    ];
    let [_, in_slack, in_discord, in_ntfy] = texts.map(|(text, most)| {
        let text = text.as_str().unwrap();
        let listed = text.lines().filter(|line| line.starts_with('•')).count();
        assert!(listed > 1 && text.ends_with(&format!("… and {} more", 41 - listed)), "{text}");
        assert!(text.encode_utf16().count() <= most && text.contains("everyone"), "{text}");
        assert!(
            !["@everyone", "://", "\nBcc", "\r"].iter().any(|live| text.contains(live)),
            "{text}"
        );
        text
    });
    assert!(in_slack.contains("&lt;!here&gt;") && !in_slack.contains('<'), "{in_slack}");
    assert!(in_discord.contains(r"\<!here\> \*\[a\](https\:"), "{in_discord}");
    assert!(in_ntfy.len() <= 4096);
    for post in [&webhook, &slack, &discord, &ntfy] {
        assert!(!format!("{:?}", post.headers).contains("everyone"), "{post:?}");
    }
}
