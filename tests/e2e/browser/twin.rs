//! The Twin's four steps, as a new owner takes them, and its other views.

use hangar_mocks::histories::Format;
use serde_json::json;

use super::signed_in;
use crate::memory::Agent;
use crate::models::Bakery;
use crate::models::talk::id;
use crate::twin::{REMARKS, TASTE};

#[tokio::test]
async fn the_four_steps_open_in_turn_and_say_what_they_cost() {
    let mut bakery = Bakery::tasting().await;
    bakery.laptop.write("../.claude", &[("settings.json", "{}")]);
    bakery.laptop.hangar(&["hooks", "--install", "--agent", "claude", "--yes"]).success();
    let browser = signed_in(&bakery.server, "operator").await;
    browser.click("nav a[href='/twin']").await;
    browser.sees("#twin-rail", "Let Hangar read").await;
    browser.sees("#twin-note.waiting", "Opens once").await;
    browser.picture("twin-1").await;
    browser.click("#twin-allow .remember").await;
    browser.click("dialog .primary").await;
    browser.click(".for-twin [data-agent=claude-code] .allow").await;
    browser.sees("dialog", "at most 6 calls").await;
    browser.picture("twin-notice").await;
    browser.click("dialog .primary").await;
    browser.sees("#twin-rail", "Work with an agent").await;

    bakery.nudge(&bakery.session(Format::Claude, "another"));
    bakery.worker.wait_for("Capture is now");
    bakery.remark("oven", "first", REMARKS[0]).await;
    browser.sees("#twin-note.next .why-not", "No model").await;
    bakery.connect(&bakery.laptop, "compatible").await;
    bakery.will_observe(REMARKS[0]);
    browser.sees("#twin-note .priced:has(.primary)", "Calls your model").await;
    browser.picture("twin-2").await;
    browser.click("#twin-note .study").await;
    browser.sees("dialog .primary", "Make 1 call").await;
    browser.click("dialog .primary").await;

    browser.sees("#twin-rail", "1 remark summed up").await;
    bakery.will_infer(TASTE, None);
    browser.click("#twin-sign .study").await;
    browser.click("dialog .primary").await;
    browser.click("#close-done").await;
    browser.sees("#suggested q", REMARKS[0]).await;
    browser.picture("twin-3").await;
    browser.click("#suggested .sign").await;

    browser.sees("#twin-publish", "in 1 project").await;
    browser.sees(".taste-file", "Up to date").await;
    browser.click(".permit").await;
    browser.click("dialog .primary").await;
    browser.sees("#permission", "Turn off").await;
    browser.picture("twin-4").await;
    assert!(bakery.told("oven").contains(TASTE));
    browser.click("#criteria .veto").await;
    browser.sees(".twin", "No preference yet").await;
    browser.finish().await;
}

#[tokio::test]
async fn a_taught_preference_answers_questions_and_judges_a_screenshot() {
    let bakery = Bakery::tasting().await;
    let browser = signed_in(&bakery.server, "operator").await;
    browser.open("/twin").await;
    browser.click(".teach").await;
    browser.fill("#criterion-text", "Use no gradients").await;
    browser.choose("#criterion-topic", "design").await;
    browser.fill("#criterion-project", "nowhere").await;
    browser.click("dialog .primary").await;
    browser.find("dialog .inline-error").await;
    browser.fill("#criterion-project", "oven").await;
    browser.picture("twin-teach").await;
    browser.click("dialog .primary").await;
    browser.sees("#criteria", "Use no gradients").await;

    bakery.connect(&bakery.laptop, "compatible").await;
    let criterion = bakery.criteria().remove(0);
    let will_answer =
        |text| bakery.will_find(&[json!({ "text": text, "cites": [id(&criterion)] })]);
    will_answer("Keep it flat");
    let agent = Agent::named(&bakery.server, "Codex").await;
    agent.call("ask", json!({ "project": "oven", "question": "A gradient for the header?" })).await;
    browser.click("a[href='/twin?view=questions']").await;
    browser.click(".agree").await;
    browser.sees("#ask-figures > :last-child", "100%").await;
    browser.picture("twin-questions").await;

    will_answer("Not even there");
    browser.click("a[href='/twin?view=lab']").await;
    browser.fill("#lab-project", "oven").await;
    browser.submit_at_once("#lab-question", "And for a button?").await;
    browser.sees(".draft", "Not even there").await;
    browser.picture("twin-lab").await;

    will_answer("Flatten the header");
    let file = bakery.laptop.root.join("home.png");
    std::fs::write(&file, b"\x89PNG\r\n\x1a\n").unwrap();
    browser.click("a[href='/twin?view=critic']").await;
    browser.fill("#critic-project", "oven").await;
    browser.sees(".twin", "goes to your model at once").await;
    super::storage::pick(&browser, "#screenshot", &file).await;
    browser.click(".make-task").await;
    browser.sees(".critique", "Task made").await;
    browser.picture("twin-critic").await;
    browser.finish().await;
}
