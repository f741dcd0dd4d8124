//! The Projects screen and the palette.

use serde_json::json;
use thirtyfour::Key;

use super::{serve, signed_in, three_projects};

const NAMES: &str = "#projects h3";
const FOCUSED_NAME: &str = "#projects a:focus h3";

/// Holds back the reply to a search for `k` until `release()` is called.
const HOLD_REPLY_TO_K: &str = "(() => {
    const send = fetch, gate = new Promise(open => window.release = open);
    window.fetch = async request => {
        const reply = await send(request);
        if (request.url.includes('q=k&')) { window.held = true; await gate; }
        return reply;
    };
})()";

#[tokio::test]
async fn every_view_of_the_catalog_has_an_address() {
    let server = serve(three_projects).await;
    let browser = signed_in(&server, "viewer").await;
    browser.find(".arrangement select").await.send_keys("Name").await.unwrap();
    browser.lists(NAMES, &["kestrel", "mañana", "oven-timer"]).await;
    browser.click(".toolbar a[href*=attention]").await;
    browser.lists(NAMES, &["kestrel", "oven-timer"]).await;
    browser.click("a[aria-label=List]").await;
    browser.click("#search").await;
    browser.press("restaurants").await;
    browser.is_at("/?q=restaurants&attention=true&sort=name&view=list").await;

    browser.driver.refresh().await.unwrap();
    browser.lists(".project-row h3", &["kestrel"]).await;
    browser.sees(".preview", "Add billing").await;
    browser.has("search.value", json!("restaurants")).await;

    browser.driver.back().await.unwrap();
    browser.lists(NAMES, &["kestrel", "oven-timer"]).await;
    browser.has("search.value", json!("")).await;

    browser.open("/?q=zeppelin&state=nonsense").await;
    browser.sees(".empty", "No project matches").await;
    browser.open("/nowhere").await;
    browser.has("document.title", json!("Nothing here · Hangar")).await;
    browser.finish().await;
}

#[tokio::test]
async fn the_grid_is_one_tab_stop_and_loads_further_pages() {
    let server = serve(|machine| {
        for number in 0..60 {
            machine.write(&format!("p{number:02}"), &[("package.json", "{}"), ("a.js", "1")]);
        }
    })
    .await;
    let browser = signed_in(&server, "viewer").await;
    browser.open("/?sort=name").await;
    browser.sees(".load-more", "50 of 60").await;
    browser.evaluate("document.querySelector('a[aria-label=List]').focus()").await;

    // Three tiles fit across this window.
    for (key, name) in [
        (Key::Tab, "p00"),
        (Key::Right, "p01"),
        (Key::Down, "p04"),
        (Key::Left, "p03"),
        (Key::Up, "p00"),
        (Key::End, "p49"),
    ] {
        browser.press(key).await;
        browser.lists(FOCUSED_NAME, &[name]).await;
    }
    browser.sees(NAMES, "p59").await;
    browser.lists("#projects a:not([tabindex='-1']) h3", &["p49"]).await;
    browser.press(Key::Home).await;
    browser.lists(FOCUSED_NAME, &["p00"]).await;

    browser.press(Key::End).await;
    browser.lists(FOCUSED_NAME, &["p59"]).await;
    let scrolled = browser.evaluate("scrollY").await;
    browser.press(Key::Enter).await;
    browser.sees("h1", "p59").await;
    browser.driver.back().await.unwrap();
    browser.sees(NAMES, "p59").await;
    browser.has("scrollY", scrolled).await;
    browser.finish().await;
}

#[tokio::test]
async fn the_palette_finds_screens_and_projects_by_keyboard() {
    let server = serve(three_projects).await;
    let browser = signed_in(&server, "viewer").await;
    let choices = "[role=option] strong";

    browser.press(Key::Control + "k").await;
    browser.sees(choices, "kestrel").await;
    browser.press(Key::Down).await;
    browser.lists("[aria-selected=true] strong", &["Inbox"]).await;
    browser.press(Key::Enter).await;
    browser.is_at("/inbox").await;

    browser.press(Key::Control + "k").await;
    browser.sees("[role=combobox]:focus", "").await;
    browser.press("MANANA" + Key::Enter).await;
    browser.sees("h1", "mañana").await;

    browser.evaluate(HOLD_REPLY_TO_K).await;
    browser.click("#open-palette").await;
    browser.press("k").await;
    browser.has("window.held", json!(true)).await;
    browser.press(Key::Backspace + "oven").await;
    browser.lists(choices, &["oven-timer"]).await;
    browser.evaluate("(release(), new Promise(done => setTimeout(done, 200)))").await;
    browser.lists(choices, &["oven-timer"]).await;

    browser.press(Key::Escape).await;
    browser.lists("dialog", &[]).await;
    browser.has("document.activeElement.id", json!("open-palette")).await;
    browser.finish().await;
}

#[tokio::test]
async fn the_palette_keeps_what_may_be_a_key_out_of_every_address() {
    let server = serve(|machine| {
        machine.write("notes", &[("package.json", r#"{"name":"x7Kq29LmP0zT_notes"}"#)]);
        three_projects(machine);
    })
    .await;
    let browser = signed_in(&server, "viewer").await;
    browser.click("#open-palette").await;
    browser.sees("[role=option]", "kestrel").await;
    browser.devtools("Input.insertText", json!({ "text": "x7Kq29LmP0zT" })).await;
    browser.lists("[aria-busy=false] [role=option] strong", &["x7Kq29LmP0zT_notes"]).await;
    let asked = "performance.getEntriesByType('resource').map(entry => entry.name).join()";
    browser.has(&format!("{asked}.includes('/api/projects?limit=500')"), json!(true)).await;
    browser.has(&format!("{asked}.includes('x7Kq')"), json!(false)).await;
    browser.finish().await;
}
