//! A model that writes the script and a voice that reads it, each only once it is switched on.

use serde_json::json;

use crate::models::{Bakery, family};

/// Two seconds and a half of a tone, in bytes that are all ASCII so that the mock can send them.
fn wav() -> String {
    let header = "RIFF\x44\x4e\0\0WAVEfmt \x10\0\0\0\x01\0\x01\0\x40\x1f\0\0\x40\x1f\0\0\x01\0\x08\0data\x20\x4e\0\0";
    header.to_owned() + "\x7f\x60\x40\x60".repeat(5000).as_str()
}

#[tokio::test]
async fn a_model_writes_within_the_facts_and_the_cap_and_is_paid_once() {
    let bakery = Bakery::filming().await;
    bakery.connect(&bakery.laptop, "compatible").await;
    let plan = |more: &[&str]| {
        bakery.production(&[&["--until", "plan", "--brief", "Be warm"], more].concat())
    };
    assert_eq!(plan(&[])["scripts"][0]["model"], json!(null));
    assert!(bakery.provider.take().is_empty());

    bakery.laptop.hangar(&["apps", "allow", "video", "model"]).failure(2, "--yes");
    bakery.laptop.json(&["apps", "allow", "video", "model", "--yes"]);
    let scenes = [
        ("Loaf Pro", "Never burn a loaf"),
        ("Knows 12 loaves", "And rings for each"),
        ("Loved by 5000 bakers", "Built in Python"),
    ];
    bakery.will_say(&json!({ "scenes": scenes.map(|(heading, caption)| json!({ "heading": heading, "caption": caption })) }).to_string(), "stop");
    let written = plan(&[]);
    assert_eq!(
        written["scripts"][0]["lines"],
        json!([
            "Oven. Never burn a loaf",
            "Knows 12 loaves. And rings for each: Rings at each stage, Knows 12 loaves, Works offline",
            "Built with: Python",
            "Oven"
        ])
    );
    let sent = bakery.provider.take_one().body;
    assert!(sent.contains("Be warm") && !sent.contains("sourdough"));
    assert_eq!((&plan(&[])["scripts"], &written["calls"]), (&written["scripts"], &json!(1)));

    bakery.console.json(&["spend", "cap", "app", "1"]);
    assert!(plan(&["--new-story"])["notes"].to_string().contains("cap on `app`"));
    assert!(bakery.provider.take().is_empty());
}

#[tokio::test]
async fn a_voice_reads_each_line_and_its_scene_waits_for_it() {
    let bakery = Bakery::filming().await;
    bakery
        .laptop
        .hangar(&["apps", "allow", "video", "voice", "--yes"])
        .failure(2, "No voice has been chosen");
    bakery.laptop.json(&[
        "apps",
        "voice",
        "video",
        "--base-url",
        &bakery.provider.url("v1"),
        "--yes",
    ]);
    (0..4).for_each(|_| bakery.provider.answer(200, &[], &wav()));
    let cut = &bakery.production(&["--format", "s"])["cuts"][0];
    // The features keep their 4.2 seconds, and the three other scenes grow to 3.25.
    assert_eq!((&cut["narrated"], &cut["seconds"]), (&json!(true), &json!(14.0)));
    let first = bakery.provider.take().remove(0);
    assert_eq!(
        (&*first.path, &first.json["input"]),
        (
            "/v1/audio/speech",
            &json!("Oven. A timer for bread ovens, which rings at each stage of a bake")
        )
    );
    assert_eq!(family(&bakery.spend().await, "app")["used"], 4);
}
