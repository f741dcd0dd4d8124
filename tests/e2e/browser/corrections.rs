//! Correcting a project, and saying who the owner is.

use hangar_tests::TestServer;
use serde_json::json;
use thirtyfour::Key;

use super::page::kestrel;
use super::{serve, signed_in};

/// Hands the file input a 600 by 300 JPEG, as choosing one would.
const CHOOSE_A_LARGE_IMAGE: &str = "(async () => {
    const canvas = new OffscreenCanvas(600, 300);
    canvas.getContext('2d').fillRect(0, 0, 300, 300);
    const chosen = new DataTransfer();
    chosen.items.add(new File([await canvas.convertToBlob({ type: 'image/jpeg' })], 'wide.jpg'));
    const input = document.getElementById('icon');
    input.files = chosen.files;
    input.dispatchEvent(new Event('change', { bubbles: true }));
})()";

#[tokio::test]
async fn a_correction_survives_a_refusal_and_a_rescan_until_it_is_reset() {
    let server = TestServer::start().await;
    let laptop = server.machine("laptop").await;
    kestrel(&laptop);
    laptop.hangar(&["scan", "code", "--save"]).success();
    let browser = signed_in(&server, "operator").await;
    browser.click("#projects a").await;
    browser.click(".tabs a[href$=corrections]").await;

    let too_long = "x".repeat(401);
    browser.find("#name").await.send_keys(" Planner").await.unwrap();
    browser.find("#description").await.send_keys(&too_long).await.unwrap();
    browser.click("[aria-label='Remove: React']").await;
    browser.evaluate(CHOOSE_A_LARGE_IMAGE).await;
    browser.sees("[data-field=icon]", "wide.jpg").await;
    browser.click("#save").await;
    browser.sees("#description-error", "401 characters").await;
    browser.has("document.activeElement.value", json!(too_long)).await;

    browser.click("[aria-label='Undo: Description']").await;
    browser.has("document.getElementById('description').value", json!("")).await;
    browser.click("#save").await;
    browser.lists("h1", &["kestrel Planner"]).await;
    browser.has("document.querySelector('img.avatar')?.naturalHeight", json!(64)).await;
    assert_eq!(
        server.operator().get("/api/projects/kestrel").await.ok()["corrections"],
        json!({
            "name": "kestrel Planner", "description": null, "icon": "uploaded", "origin": null,
            "technologies": { "react": false }, "commands": {},
        })
    );
    browser.click(".back").await;
    browser.lists("#projects h3", &["kestrel Planner"]).await;

    laptop.commit("kestrel", &[("billing.ts", "let b = 2;\n")], "Add billing");
    laptop.hangar(&["scan", "code", "--save"]).success();
    browser.open("/projects/kestrel").await;
    browser.sees(".commits", "Add billing").await;
    browser.lists("h1", &["kestrel Planner"]).await;
    assert!(!browser.text("#technologies").await.contains("React"));

    browser.click(".tabs a[href$=corrections]").await;
    browser.click("[aria-label='Reset: Name']").await;
    browser.click("[aria-label^='Reset: React']").await;
    browser.click("#save").await;
    browser.lists("h1", &["kestrel"]).await;
    browser.click(".tabs a").await;
    browser.sees("#technologies", "React").await;
    browser.finish().await;
}

#[tokio::test]
async fn an_identity_is_claimed_disowned_and_reset() {
    let server = serve(kestrel).await;
    let browser = signed_in(&server, "operator").await;
    browser.open("/projects/kestrel").await;
    browser.click("a[href='/settings#owner']").await;
    browser.has("document.activeElement.id", json!("owner")).await;
    browser.click("#claim input").await;
    browser.press("work@example.com" + Key::Enter).await;
    browser.click("[aria-label='Not me: work@example.com']").await;
    browser.lists("#owner .struck", &["work@example.com"]).await;
    browser.click("[aria-label='Reset: work@example.com']").await;
    browser.lists("[aria-label$='work@example.com']", &[]).await;
    browser.finish().await;
}

#[tokio::test]
async fn a_viewer_sees_no_editing() {
    let server = serve(kestrel).await;
    let browser = signed_in(&server, "viewer").await;
    browser.open("/projects/kestrel/corrections").await;
    browser.sees(".empty", "Sign in as an operator").await;
    browser
        .lists(
            ".tabs a",
            &[
                "Overview",
                "Memory",
                "Tasks",
                "Journal",
                "Dependencies",
                "Activity",
                "Instructions",
                "Disk",
            ],
        )
        .await;
    browser.lists("main form", &[]).await;
    browser.open("/settings").await;
    browser.sees("#owner li", "inferred").await;
    browser.lists("#owner :is(button, form)", &[]).await;
    browser.finish().await;
}
