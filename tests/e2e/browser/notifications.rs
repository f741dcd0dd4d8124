//! Channels and snoozes.

use serde_json::json;
use thirtyfour::Key;

use super::{serve, signed_in, three_projects};
use crate::notifications::receiver::Receiver;

#[tokio::test]
async fn a_channel_is_added_tested_and_removed_and_a_risk_is_snoozed() {
    let (server, receiver) = (serve(three_projects).await, Receiver::start());
    let browser = signed_in(&server, "operator").await;
    browser.click("nav a[href='/notifications']").await;
    browser.sees(".empty", "No channels yet").await;
    browser.click(".add-channel").await;
    browser.click("#channel-name").await;
    browser.press("Home").await;
    browser.click("#event-brief").await;
    browser.click("#channel-url").await;
    browser.press("nowhere" + Key::Enter).await;
    browser.sees("dialog .inline-error", "https://").await;
    browser.has("document.querySelector('[aria-invalid=true]')?.id", json!("channel-url")).await;
    browser.find("#channel-url").await.clear().await.unwrap();
    browser.click("#channel-url").await;
    browser.press(receiver.url("in").as_str() + Key::Enter).await;
    browser.sees("dialog code", "whsec_").await;
    browser.click("#secret-done").await;
    browser.sees(".channel .chip", "Daily brief · 8:00").await;

    browser.click(".send-test").await;
    browser.sees(".outcome", "The test was accepted").await;
    assert_eq!(receiver.take_one().json["type"], "hangar.test");
    receiver.answer(404, &[], "");
    browser.click(".send-test").await;
    browser.sees(".outcome", "404 Not Found").await;
    browser.lists(".deliveries .tag", &["Failed", "Sent"]).await;
    browser.click(".channel .change").await;
    browser.click("#event-secret").await;
    browser.has("document.querySelector('#channel-url').value", json!("")).await;
    browser.click("dialog .primary").await;
    browser.has("document.querySelectorAll('.channel .chip').length", json!(6)).await;
    browser.click(".channel .pause").await;
    browser.sees(".channel .tag", "Paused").await;

    browser.open("/at-risk").await;
    browser.click(".snooze").await;
    browser.sees("dialog h2", "oven-timer").await;
    browser.click("#snooze-30").await;
    browser.click("dialog .primary").await;
    browser.sees(".snoozed", "No notifications until").await;
    browser.open("/notifications").await;
    browser.lists("#snoozes strong", &["oven-timer"]).await;
    browser.click(".end-snooze").await;
    browser.lists("#snoozes strong", &[]).await;

    browser.click(".channel .remove").await;
    browser.click("dialog .danger").await;
    browser.sees(".empty", "No channels yet").await;
    browser.finish().await;
}
