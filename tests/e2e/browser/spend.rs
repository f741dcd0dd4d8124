//! Describing a project, and the Spend screen.

use super::signed_in;
use crate::models::{Bakery, SAID};

#[tokio::test]
async fn a_description_is_asked_for_counted_priced_and_then_capped() {
    let bakery = Bakery::start("# Oven\n\nTimes each stage of a loaf, and rings.\n").await;
    let browser = signed_in(&bakery.server, "operator").await;
    browser.click("nav a[href='/spend']").await;
    browser.sees(".no-model", "hangar ai connect").await;
    bakery.connect(&bakery.laptop, "ollama").await;
    browser.sees("#model-machines", "small").await;

    let ask = async || {
        browser.open("/projects/oven").await;
        browser.click("#more-actions").await;
        browser.click("dialog .describe").await;
        browser.click("dialog form .primary").await;
    };
    bakery.will_describe();
    ask().await;
    browser.sees("dialog .described", SAID).await;
    browser.sees(".overview .card:has(.described)", "It may be wrong").await;

    browser.open("/spend").await;
    browser.sees("#cap-card .figure", "1 of 100").await;
    browser.sees(".model-totals", "No rate").await;
    browser.click(".model-totals .change").await;
    browser.find("#second-setting").await.send_keys("1000").await.unwrap();
    browser.submit_at_once("#setting", "50").await;
    browser.sees(".model-totals", "0.25").await;
    browser.click("#cap-card .change").await;
    browser.submit_at_once("#setting", "1").await;
    browser.sees("#cap-card", "Reached").await;
    browser.click(".pause").await;
    browser.sees("#paused", "paused").await;

    ask().await;
    browser.sees("dialog .job", "No call is left today").await;
    bakery.provider.take_one();
    browser.click("dialog .remove").await;
    browser.lists(".described", &[]).await;
    browser.finish().await;

    let viewer = signed_in(&bakery.server, "viewer").await;
    viewer.open("/spend").await;
    viewer.sees("#calls-by-day", "1 call").await;
    viewer.lists(".spend button", &[]).await;
    viewer.finish().await;
}
