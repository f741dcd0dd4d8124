//! From a new catalog to rules in the Inbox, by way of the Bridge.

use hangar_mocks::histories::{Format, Step};
use serde_json::json;

use super::signed_in;
use crate::memory::Agent;
use crate::models::Bakery;
use crate::models::talk::{RULE, candidate};

#[tokio::test]
async fn each_step_ticks_itself_and_found_rules_show_their_quotes() {
    let bakery = Bakery::start_with("# Oven\n", |laptop| {
        laptop.write("oven", &[("AGENTS.md", "- Always weigh the flour\n- Write good code\n")]);
        std::fs::create_dir_all(laptop.home.join(".claude")).unwrap();
        std::fs::write(laptop.home.join(".claude/settings.json"), "{}").unwrap();
    })
    .await;
    let browser = signed_in(&bakery.server, "operator").await;
    browser.click("nav a[href='/bridge']").await;
    browser.sees(".next", "hangar ai connect").await;
    browser.picture("bridge").await;
    bakery.connect(&bakery.laptop, "compatible").await;
    browser.sees(".next", "hangar connect").await;
    let agent = Agent::named(&bakery.server, "Claude Code").await;
    browser.sees(".next", "has not been used").await;
    agent.call("log", json!({ "project": "oven", "summary": "Looked around" })).await;
    browser.sees(".next", "Claude Code on laptop").await;
    assert!(bakery.console.hangar(&["bridge"]).success().stdout.contains("hangar hooks --install"));

    browser.click("#step-sessions summary").await;
    browser.click(".remember").await;
    browser.sees("dialog", "Notice 2").await;
    browser.click("dialog .primary").await;
    browser.sees("#step-sessions.done", "Done").await;
    browser.click(".advanced").await;
    browser.click(".turn-grants.for-extract [data-agent=claude-code] .allow").await;
    browser.sees("dialog", "at most 4 calls").await;
    browser.picture("extract-notice").await;
    browser.click("dialog .primary").await;
    browser.sees(".turn-grants.for-extract [data-agent=claude-code]", "Turn off").await;
    browser.picture("bridge-advanced").await;

    browser.click(".button.adopt").await;
    browser.sees("dialog", "CLAUDE.md").await;
    browser.picture("adopt").await;
    browser.click("dialog .primary").await;
    browser.sees("dialog .job", "2 proposals").await;
    browser.click("#close-done").await;

    let steam = "Add steam for the first ten minutes";
    bakery.nudge(
        bakery.session(Format::Claude, "first").play(&[Step::Prompt(&format!("{RULE}. {steam}"))]),
    );
    bakery.until_turns(1).await;
    let mut conditional = candidate(steam);
    conditional["conditions"] = json!("The loaf is a baguette");
    bakery.provider.answer(429, &[], "{}");
    bakery.will_find(&[candidate(RULE), conditional]);
    browser.click(".button.extract").await;
    browser.sees("dialog .primary", "Make 1 call").await;
    browser.click("dialog .primary").await;
    browser.sees("dialog .job", "tried again").await;
    browser.picture("study").await;
    browser.click("dialog .retry").await;
    browser.sees("dialog .job", "2 proposals").await;
    browser.click("dialog .job a[href='/inbox']").await;
    browser.lists(".quotes q", &[RULE, steam]).await;
    browser.sees(".quotes", "AGENTS.md:1").await;
    browser.picture("inbox").await;
    browser.click(".found-decision .approve").await;
    browser.lists(".found-decision", &[]).await;
    assert_eq!(bakery.console.json(&["decisions", "list"])["total"], 1);

    let remark =
        json!({ "kind": "vague", "quote": "Write good code", "advice": "Say what good means." });
    bakery.will_say(&json!({ "remarks": [remark] }).to_string(), "stop");
    browser.open("/projects/oven/instructions").await;
    browser.click(".button.review").await;
    browser.click("dialog .primary").await;
    browser.sees(".reviewed", "Say what good means").await;
    browser.picture("review").await;
    browser.open("/spend").await;
    browser.sees("#cap-memory", "2 of 12").await;
    browser.picture("spend").await;
    browser.finish().await;
}
