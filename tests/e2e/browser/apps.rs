//! From a project's Video tab to a video that plays.

use hangar_tests::eventually;
use serde_json::json;

use super::signed_in;
use crate::models::Bakery;

#[tokio::test]
async fn the_app_is_installed_and_a_video_is_made_played_and_deleted() {
    let bakery = Bakery::before_apps().await;
    bakery.with_pages();
    let browser = signed_in(&bakery.server, "operator").await;
    browser.open("/projects/oven/video").await;
    browser.sees(".app", "Not installed").await;
    browser.picture("video-absent").await;
    browser.click(".install").await;
    browser.click(".create-video").await;
    browser.choose("#video-goal", "trailer").await;
    browser.choose("#video-format", "s").await;
    browser.sees("dialog", "without isolation").await;
    browser.picture("video-order").await;
    browser.click("dialog .primary").await;
    browser.find(".stages [aria-current]").await;
    browser.picture("video-stages").await;

    // It waits for as long as a render takes, which the page's checks would not.
    let id = bakery.console.json(&["video"])["items"][0]["id"].to_string();
    bakery.console.json(&["video", "--get", &id]);
    browser.find(".cut video").await;
    browser
        .evaluate("void Object.assign(document.querySelector('video'), { muted: true }).play()")
        .await;
    browser.has("document.querySelector('video').currentTime > 1", json!(true)).await;
    browser.picture("video").await;

    browser.click("nav a[href='/apps']").await;
    browser.sees(".app", "Delete its data").await;
    browser.picture("apps").await;
    browser.click(".disable").await;
    browser.sees(".app", "Disabled").await;
    browser.open("/projects/oven/video").await;
    browser.click(".production .delete").await;
    browser.click("dialog .danger").await;
    browser.lists(".production", &[]).await;
    eventually("its files to go", || {
        (bakery.laptop.json(&["apps"])[0]["data_bytes"] == 0).then_some(())
    });
    browser.finish().await;
}
