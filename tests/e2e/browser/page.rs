//! What a project's page tells: its stack, runbook, dependencies and copies.

use hangar_tests::Machine;
use serde_json::json;
use thirtyfour::Key;

use super::{serve, signed_in};

const MANIFEST: &str = r#"{
    "name": "kestrel",
    "scripts": { "dev": "vite" },
    "dependencies": { "react": "^19.0.0" },
    "devDependencies": { "vitest": "^3.0.0" }
}"#;

const LOCKFILE: &str = r#"{
    "lockfileVersion": 3,
    "packages": {
        "": { "dependencies": { "react": "^19.0.0" }, "devDependencies": { "vitest": "^3.0.0" } },
        "node_modules/react": { "version": "19.1.0" },
        "node_modules/tinypool": { "version": "1.1.1", "dev": true },
        "node_modules/vitest": { "version": "3.2.4", "dev": true }
    }
}"#;

pub fn kestrel(machine: &Machine) {
    let files = [
        ("package.json", MANIFEST),
        ("package-lock.json", LOCKFILE),
        (".env.example", "SHIFT_HOURS=8\n"),
        ("app.ts", "let a = 1;\n"),
    ];
    machine.pushed_repository("kestrel", &files);
}

#[tokio::test]
async fn a_technology_shows_its_evidence_to_the_keyboard() {
    let server = serve(kestrel).await;
    let browser = signed_in(&server, "viewer").await;
    browser.sees(".tile .composed", "built with React").await;
    browser.open("/?technology=react").await;
    browser.click("#projects a").await;
    browser.sees(".run-commands code", "npm run dev").await;
    browser.sees(".needs", "only the example file").await;
    browser.lists(".variables code", &["SHIFT_HOURS"]).await;
    browser.sees("#health > div", "Advisories0 of 1 version checkednot measured").await;

    browser.find("#technologies button").await.send_keys(Key::Enter).await.unwrap();
    browser.lists("#technologies [aria-expanded=true]", &["React"]).await;
    browser.sees("#evidence li", "package.json depends on react").await;
    browser.press(Key::Space).await;
    browser.lists("#evidence li", &[]).await;
    browser.finish().await;
}

#[tokio::test]
async fn dependencies_are_filtered_in_the_address_and_a_broken_lock_is_not_zero() {
    let server = serve(|machine| {
        kestrel(machine);
        let manifest = r#"{"name":"torn","dependencies":{"ms":"^2.0.0"}}"#;
        machine
            .write("torn", &[("package.json", manifest), ("package-lock.json", &LOCKFILE[..80])]);
    })
    .await;
    let browser = signed_in(&server, "viewer").await;
    browser.open("/projects/kestrel/dependencies").await;
    browser.lists("#dependency-counts dd", &["2", "1"]).await;
    browser.click(".chip[href$='direct=true']").await;
    browser.lists(".package", &["react", "vitest"]).await;
    browser.click("#search").await;
    browser.press("vit").await;
    browser.is_at("/projects/kestrel/dependencies?q=vit&direct=true").await;
    browser.driver.refresh().await.unwrap();
    browser.lists("#packages .version", &["3.2.4"]).await;

    browser.open("/projects/torn/dependencies").await;
    browser.sees(".alert .problems", "package-lock.json").await;
    browser.lists("#dependency-counts dd", &["1", "Unknown"]).await;
    browser.lists(".package", &["ms"]).await;
    browser.finish().await;
}

#[tokio::test]
async fn the_copies_screen_tells_the_live_one_from_a_copy_with_unbacked_work() {
    let server = serve(kestrel).await;
    let browser = signed_in(&server, "viewer").await;
    browser.click("nav a[href='/copies']").await;
    browser.sees(".empty", "No copies found").await;

    let studio = server.machine("studio").await;
    let live = studio.pushed_repository("tide", &[("main.rs", "fn main() {}\n")]);
    let remote = studio.git(&live, &["remote", "get-url", "origin"]);
    studio.git(&studio.code, &["clone", "-qb", "main", &remote, "tide-backup"]);
    studio.write("tide-backup", &[("notes.md", "Only here\n")]);
    studio.hangar(&["scan", "code", "--save"]).success();

    browser.open("/projects/tide").await;
    browser.sees(".kinship", "It has 1 copy.").await;
    browser.click(".kinship .more").await;
    browser.is_at("/copies?project=tide").await;
    browser.sees(".heading", "Hangar deletes nothing").await;
    browser.lists(".family li:first-child .tag", &["Live", "Pushed"]).await;
    for text in ["tide-backup", "100% confidence", "Holds unbacked work"] {
        browser.sees(".family li:last-child", text).await;
    }
    browser.click(".chip[href='/copies']").await;
    browser.has("document.querySelector('.totals dd')?.textContent", json!("1")).await;
    browser.finish().await;
}

#[tokio::test]
async fn a_worktree_does_not_repeat_the_risks_of_its_repository() {
    let server = serve(|machine| {
        let main = machine.repository("tide", &[("main.rs", "fn main() {}\n")]);
        machine.git(&main, &["worktree", "add", "-q", "../tide-fix"]);
        machine.write("tide-fix", &[("notes.md", "Only here\n")]);
    })
    .await;
    let browser = signed_in(&server, "viewer").await;
    browser.open("/projects/tide").await;
    browser.lists(".unbacked .risk-name strong", &["No remote", "1 untracked file"]).await;
    browser.finish().await;
}
