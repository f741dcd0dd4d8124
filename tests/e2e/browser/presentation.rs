//! What holds on every screen: language, theme, width, foreign text and failure.

use hangar_mocks::histories::{Format, Recorder, Step};
use hangar_tests::{TestServer, TestWorker};
use serde_json::json;

use super::{Browser, serve, signed_in, three_projects};
use crate::handoff::SESSION;
use crate::memory::Agent;
use crate::runs;

#[tokio::test]
async fn spanish_follows_the_browser_until_a_choice_is_made() {
    let server = serve(three_projects).await;
    let browser = Browser::start(&server.url, "fr,es-MX,en").await;
    browser.open("/").await;
    browser.sees("h1", "Inicia sesión en Hangar").await;
    browser.open(&format!("/signin#{}", server.signin_code("viewer"))).await;
    browser.sees(".tile", "1 commit sin subir en laptop").await;
    browser.sees(".summary", "2 proyectos tienen trabajo").await;
    browser.has("document.documentElement.lang", json!("es")).await;

    browser.click("nav a[href='/settings']").await;
    browser.click("#theme-dark").await;
    browser.click("#language-en").await;
    browser.has("document.title", json!("Settings · Hangar")).await;
    browser.has("document.activeElement.id", json!("language-en")).await;

    browser.driver.refresh().await.unwrap();
    browser.lists("h1", &["Settings"]).await;
    browser.has("document.documentElement.lang", json!("en")).await;
    browser.has("getComputedStyle(document.documentElement).colorScheme", json!("dark")).await;
    browser.finish().await;
}

#[tokio::test]
async fn no_screen_is_wider_than_a_small_phone() {
    let long = "unbroken".repeat(9);
    let server = serve(|machine| {
        for (name, words) in [(&*long, &*long), ("日記", "毎日の出来事"), ("مفكرة", "تطبيق صغير")]
        {
            let manifest = json!({ "name": name, "description": format!("{words} ").repeat(3) });
            let repository = machine.repository(name, &[("package.json", &manifest.to_string())]);
            machine.git(&repository, &["checkout", "-qb", &long]);
            machine.commit(name, &[("a.js", "1")], &long);
        }
    })
    .await;
    let mut desk = server.machine("desk").await;
    let folder = desk.code.join(&long);
    std::fs::create_dir_all(&folder).unwrap();
    desk.hangar(&["machine", "allow", "write", "--yes"]).success();
    Recorder::new(Format::Claude, &desk.home, SESSION, &folder)
        .play(&[Step::Prompt(&long), Step::UsageLimit]);
    desk.hangar(&["handoff", SESSION, "--to", "gemini"]).success();
    runs::with_cargo(&mut desk);
    let upgraded = "seaworthy".repeat(6);
    runs::project(&desk, &upgraded, runs::PASSING);
    desk.hangar(&["machine", "allow", "run", "--yes"]).success();
    desk.hangar(&["scan", "code", "--save"]).success();
    let _worker = TestWorker::start(&desk);
    let run = ["run", &upgraded, "tide", "--to", "1.1.0", "--isolation", "local"];
    let run = format!("/runs/{}", server.console().json(&run)["id"]);
    let agent = Agent::named(&server, &long).await;
    let slug = &server.operator().get("/api/projects?q=unbroken").await.ok()["items"][0]["slug"];
    let deep = json!({ "all": [{ "any": [{ "not": { "path_under": long } }] }] });
    let predicates = json!({ "applies_when": deep });
    let note = json!({ "project": slug, "text": long, "where": long, "predicates": predicates });
    let note = server.operator().post("/api/notes", &note).await.ok();
    let expect = json!({ "kind": "text_present", "path": long, "text": long });
    let check = json!({ "purpose": "violation", "expect": expect });
    let checks = format!("/api/units/{}/checks", note["id"].as_str().unwrap());
    server.operator().post(&checks, &check).await.ok();
    let commitment = json!({ "project": slug, "text": long, "checks": [check] });
    server.operator().post("/api/commitments", &commitment).await.ok();
    server.operator().post("/api/backups", &json!({})).await.ok();
    for (tool, field) in [("remember", "note"), ("log", "summary"), ("create_task", "title")] {
        agent.call(tool, json!({ "project": slug, field: format!("{long} too") })).await;
    }
    let browser = signed_in(&server, "operator").await;
    let project = browser.find("#projects a[href*=unbroken]").await.attr("href").await;
    let project = project.unwrap().unwrap();
    let phone = json!({ "width": 360, "height": 740, "deviceScaleFactor": 1, "mobile": true });
    browser.devtools("Emulation.setDeviceMetricsOverride", phone).await;
    browser.evaluate("document.cookie = 'hangar_language=es'").await;

    for (address, content) in [
        ("/", ".tile"),
        ("/?view=list", ".project-row"),
        (&project, "#checkouts"),
        (&format!("{project}/activity"), "table"),
        ("/at-risk", ".at-risk"),
        (&format!("{project}/dependencies"), ".manifests"),
        (&format!("{project}/corrections"), "#corrected-technologies"),
        ("/inbox", ".similar"),
        ("/audit-log", ".audit-rows"),
        (&format!("{project}/memory"), ".memory-rows"),
        (&format!("{project}/memory?view=commitments"), ".checks"),
        (&format!("{project}/memory?view=incidents"), ".empty"),
        (&format!("{project}/memory?view=storage"), ".usage"),
        (&format!("{project}/tasks"), ".memory-rows"),
        (&format!("{project}/journal"), ".memory-rows"),
        ("/runs", "#waiting-runs"),
        (&run, "#patch ins"),
        ("/machines", ".machine-card"),
        ("/agents", ".switch"),
        ("/handoff", ".handoff:has(#handoffs) #conversations"),
        ("/notifications", ".add-channel"),
        ("/spend", "#caps"),
        ("/bridge", ".adopt"),
        ("/apps", ".apps h1"),
        ("/twin", ".teach"),
        ("/twin?view=lab", "#lab-question"),
        ("/storage", "#project-usage"),
        ("/storage?view=backups", "#backups"),
        ("/storage?view=deletions", ".empty"),
        ("/quarantine", ".empty"),
        ("/settings", "#tokens"),
    ] {
        browser.open(address).await;
        browser.find(content).await;
        assert_eq!(
            browser.evaluate("document.documentElement.scrollWidth").await,
            360,
            "{address}"
        );
    }
    browser.open(&format!("{project}/corrections")).await;
    browser.find("#corrected-technologies").await;
    browser
        .has(
            "document.querySelector('.tabs [aria-current]').getBoundingClientRect().right <= 360",
            json!(true),
        )
        .await;
    let overflow = "(it => it.scrollWidth - it.clientWidth)(document.querySelector('dialog'))";
    browser.open(&run).await;
    browser.click(".run-again").await;
    browser.click("#target-typed").await;
    assert_eq!(browser.evaluate(overflow).await, 0);
    for target in ["codex", "bundle", "cursor"] {
        browser.open("/handoff").await;
        browser.click("#conversation-0").await;
        browser.choose("#handoff-target", target).await;
        browser.find("#dry-run dl").await;
        assert_eq!(browser.evaluate(overflow).await, 0, "{target}");
        browser.click("dialog .primary").await;
        browser.find("#handoff-outcome").await;
        assert_eq!(browser.evaluate(overflow).await, 0, "{target}");
    }
    for (tab, button, content) in [
        ("memory", ".show-checks", ".checks"),
        ("memory", ".memory-rows .edit", ".members .members .members"),
        ("memory", ".forget", ".covered"),
        ("tasks", ".show-case", "#case-checked"),
    ] {
        browser.open(&format!("{project}/{tab}")).await;
        // The driver would leave it under the bottom bar.
        browser.find(button).await.scroll_into_view().await.unwrap();
        browser.click(button).await;
        browser.find(content).await;
        assert_eq!(browser.evaluate(overflow).await, 0, "{button}");
    }
    browser.click("dialog .icon-button").await;
    browser
        .has("document.querySelector('.sidebar').getBoundingClientRect().bottom", json!(740))
        .await;
    browser
        .lists(
            "nav .destination > span:not(.badge)",
            &["Buscar", "Proyectos", "Bandeja", "En riesgo", "Más"],
        )
        .await;
    browser.click(".nav-more").await;
    let others = [
        "Avisos de seguridad",
        "Paquetes",
        "Ejecuciones",
        "Buscar código",
        "Secretos",
        "Disco",
        "Recursos sin usar",
        "Duplicados",
        "Ocultos",
        "Puente",
        "Agentes",
        "Gemelo",
        "Traspaso",
        "Gasto",
        "Equipos",
        "Aplicaciones",
        "Notificaciones",
        "Almacenamiento",
        "Ajustes",
    ];
    browser.lists("dialog a", &others).await;
    browser.click("dialog a[href='/copies']").await;
    browser.lists("h1, dialog", &["Duplicados"]).await;
    browser.click("#open-palette").await;
    browser.sees("[role=option]", "日記").await;
    browser.finish().await;
}

#[tokio::test]
async fn markup_in_a_project_stays_text() {
    const MARKUP: &str = "Totals <img id=injected src=x> &amp; { $count }";
    let server = serve(|machine| {
        let repository = machine.repository("odd", &[("a.js", "1")]);
        machine.git(&repository, &["config", "user.name", "&lt;b&gt; Ann"]);
        machine
            .git(&repository, &["remote", "add", "origin", "javascript://example.com/%0Avoid(0)"]);
        machine.commit("odd", &[], MARKUP);
    })
    .await;
    // Sent as it is, since a scan may tidy a name or a description.
    let checkout = json!({ "path": "/code/marked", "name": MARKUP, "description": MARKUP });
    let scan = json!({ "format": 1, "machine": "studio", "projects": [checkout] });
    server.operator().post("/api/ingest", &scan).await.ok();

    let browser = signed_in(&server, "viewer").await;
    let nothing_injected = async || {
        browser.has("document.querySelector('#injected, [href^=javascript]')", json!(null)).await;
    };
    browser.sees(".tile h3", MARKUP).await;
    browser.sees(".tile p", MARKUP).await;
    nothing_injected().await;
    browser.click("#projects a:not([href='/projects/odd'])").await;
    browser.lists("h1", &[MARKUP]).await;
    nothing_injected().await;
    browser.open("/projects/odd").await;
    browser.sees(".subject", MARKUP).await;
    browser.sees(".commits bdi", "&lt;b&gt; Ann").await;
    nothing_injected().await;
    browser.finish().await;
}

#[tokio::test]
async fn a_failure_is_explained_and_can_be_retried() {
    let server = serve(three_projects).await;
    let browser = signed_in(&server, "viewer").await;
    browser.sees("#projects", "kestrel").await;
    browser.devtools("Network.enable", json!({})).await;
    browser.devtools("Network.setBlockedURLs", json!({ "urls": ["*/api/*"] })).await;
    browser.click("nav a[href='/at-risk']").await;
    browser.sees("[role=alert]", "The server did not answer").await;

    // Not knowing whether it is signed in is no reason to ask for a code.
    browser.driver.refresh().await.unwrap();
    browser.sees("[role=alert]", "The server did not answer").await;
    // Told of changes, the page would try again before the button is pressed.
    browser.devtools("Network.setBlockedURLs", json!({ "urls": ["*/api/changes*"] })).await;
    browser.click("[role=alert] button").await;
    browser.sees(".at-risk", "oven-timer").await;

    let database = server.database.connect().await;
    database.batch_execute("ALTER TABLE checkouts RENAME TO elsewhere").await.unwrap();
    browser.click(".at-risk h3 a").await;
    browser.sees("[role=alert]", "Something failed on the server").await;
    database.batch_execute("ALTER TABLE elsewhere RENAME TO checkouts").await.unwrap();
    browser.click("[role=alert] button").await;
    browser.sees("h1", "oven-timer").await;
    browser.finish().await;
}

#[tokio::test]
async fn a_drag_out_of_a_dialog_keeps_it_open_and_a_click_beside_it_does_not() {
    let server = TestServer::start().await;
    let browser = signed_in(&server, "operator").await;
    browser.click("#open-palette").await;
    browser.fill("dialog input", "half typed").await;
    let field = browser.find("dialog input").await;
    let drag = browser.driver.action_chain().click_and_hold_element(&field).move_to(2, 2).release();
    drag.perform().await.unwrap();
    browser.press(" on").await;
    browser.has("document.querySelector('dialog input').value.endsWith(' on')", json!(true)).await;

    browser.driver.action_chain().move_to(2, 2).click().perform().await.unwrap();
    browser.lists("dialog input", &[]).await;
    browser.finish().await;
}
