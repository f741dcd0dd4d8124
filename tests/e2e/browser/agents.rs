//! The Agents screen.

use serde_json::json;

use super::{serve, signed_in, three_projects};

#[tokio::test]
async fn a_key_is_made_shown_once_with_each_programs_settings_and_revoked() {
    let server = serve(three_projects).await;
    let browser = signed_in(&server, "operator").await;
    browser.click("nav a[href='/agents']").await;
    browser.sees(".empty", "No agent is connected").await;
    browser.click(".add-agent").await;
    browser.click("#new-codex").await;
    browser.click("#reach-some").await;
    // With nothing ticked, no key is made: it would see every project.
    browser.click("dialog [type=submit]").await;
    browser.has("document.activeElement.id", json!("agent-projects")).await;
    browser.click("input[name=kestrel]").await;
    browser.click("dialog [type=submit]").await;

    let key = browser.text("#new-key > .command code").await;
    let agent = server.anonymous().with_token(&key);
    assert_eq!(agent.get("/api/session").await.ok()["role"], "agent");
    browser
        .sees(".snippet", &format!("http_headers = {{ Authorization = \"Bearer {key}\" }}"))
        .await;
    browser.click("#show-claude-desktop").await;
    browser.sees(".snippet", &format!("\"HANGAR_KEY\": \"{key}\"")).await;
    browser.lists("#agent-keys .tag", &["kestrel"]).await;
    browser.sees("#agent-keys li", "laptop").await;
    browser.click("#key-done").await;
    browser.has(&format!("document.body.textContent.includes('{key}')"), json!(false)).await;

    for (is_on, scopes) in [(true, json!(["handoff"])), (false, json!([]))] {
        browser.click("#agent-keys .may-handoff").await;
        browser.find(&format!("#agent-keys .may-handoff[aria-pressed={is_on}]")).await;
        let keys = server.operator().get("/api/agent-keys").await.ok();
        assert_eq!(keys["items"][0]["scopes"], scopes);
    }

    browser.click("#agent-keys .revoke").await;
    browser.click("dialog .danger").await;
    browser.sees(".empty", "No agent is connected").await;
    assert_eq!(agent.get("/api/session").await.status, 401);
    browser.finish().await;
}
