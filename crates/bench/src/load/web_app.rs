//! The SPA in Chromium: its weight, its first cards, and scrolling through the catalog.

use std::time::Duration;

use anyhow::{Context, Result, anyhow, ensure};
use hangar_video::{Browser, Fault};
use serde_json::{Value, json};

use crate::races::{Figure, Track};
use crate::rig::Rig;

/// Resolves once the first card has been painted, with the time since the navigation began.
const WATCH: &str = "window.firstCards = new Promise(done => new MutationObserver(() => {
    if (document.querySelector('.tile')) requestAnimationFrame(() => setTimeout(() => done(performance.now())));
}).observe(document, { childList: true, subtree: true }))";
const WEIGHT: &str = "performance.getEntries().filter(it => it.entryType == 'navigation' || it.name.includes('/assets/'))
    .reduce((sum, it) => sum + it.encodedBodySize, 0)";
/// Scrolls 2,400 pixels a second for ten seconds, and gives each frame's length.
const SCROLL: &str = "(async () => {
    const frame = () => new Promise(requestAnimationFrame), lengths = [], began = await frame();
    for (let last = began, now; last - began < 10000; last = now) {
        now = await frame();
        lengths.push(now - last);
        scrollBy(0, (now - last) * 2.4);
    }
    return { lengths, cards: document.querySelectorAll('.tile').length };
})()";

fn failed(fault: Fault) -> anyhow::Error {
    anyhow!("{}. {}", fault.error, fault.hint)
}

/// With a new profile, so that nothing is cached.
fn first_visit(track: &Track, rig: &Rig) -> Result<(f64, f64, Value)> {
    let profile = tempfile::tempdir_in(&track.runner.home)?;
    let code = rig.json(&["signin"])?["code"].take();
    let mut browser = Browser::start(profile.path()).map_err(failed)?;
    browser.origin = Some(reqwest::Url::parse(&rig.url)?.origin());
    let mut visit = || -> Result<_, Fault> {
        let screen =
            json!({ "width": 1360, "height": 900, "deviceScaleFactor": 1, "mobile": false });
        browser.call("Emulation.setDeviceMetricsOverride", screen)?;
        browser.call("Page.addScriptToEvaluateOnNewDocument", json!({ "source": WATCH }))?;
        // A browser that has just started is still busy with itself.
        browser.pause(Duration::from_secs(2))?;
        let link = format!("{}/signin#{}", rig.url, code.as_str().unwrap_or_default());
        browser.go(&link, Duration::from_secs(5))?.ok();
        Ok((browser.evaluate("firstCards")?, browser.evaluate(WEIGHT)?, browser.evaluate(SCROLL)?))
    };
    let (first, weight, scrolled) = visit().map_err(failed)?;
    Ok((
        first.as_f64().context("No card was shown")?,
        weight.as_f64().context("Nothing was loaded")?,
        scrolled,
    ))
}

pub fn run(track: &Track, rig: &Rig) -> Result<Vec<Figure>> {
    let mut visits = (0..3).map(|_| first_visit(track, rig)).collect::<Result<Vec<_>>>()?;
    visits.sort_by(|a, b| a.0.total_cmp(&b.0));
    let (first_ms, bytes, scrolled) = &visits[1];
    let mut frames: Vec<f64> = serde_json::from_value(scrolled["lengths"].clone())?;
    frames.sort_by(f64::total_cmp);
    let (p95, cards) = (frames[frames.len() * 95 / 100], &scrolled["cards"]);
    ensure!(cards.as_u64() > Some(100), "Scrolling loaded only {cards} cards");
    Ok(vec![
        Figure::measured(
            "SPA, compressed",
            format!("{:.2} MB", bytes / 1e6),
            "< 1 MB",
            *bytes < 1e6,
        ),
        Figure::measured(
            "First cards, nothing cached",
            format!("{first_ms:.0} ms"),
            "≤ 1 s",
            *first_ms <= 1000.0,
        ),
        Figure::measured(
            "A frame while scrolling, p95",
            format!("{p95:.0} ms ({cards} cards)"),
            "≤ 34 ms",
            p95 <= 34.0,
        ),
    ])
}
