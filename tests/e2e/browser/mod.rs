//! The web app in a real Chromium, served by the real binary.

mod access;
mod agents;
mod apps;
mod bridge;
mod catalog;
mod checks;
mod chromium;
mod consent;
mod corrections;
mod curation;
mod decisions;
mod deliveries;
mod disk;
mod handoff;
mod hooks;
mod instructions;
mod joining;
mod live;
mod machines;
mod memory;
mod notifications;
mod packages;
mod page;
mod phone;
mod presentation;
mod project;
mod runs;
mod search;
mod secrets;
mod spend;
mod storage;
mod studio;
mod twin;

use hangar_tests::{Machine, TestServer};

use self::chromium::Browser;

const SIGNED_BY_CLAUDE: &str = "Add billing\n\nCo-Authored-By: Claude <noreply@anthropic.com>";

/// A server that has stored a scan of whatever `fill` puts on a machine named `laptop`.
async fn serve(fill: impl FnOnce(&Machine)) -> TestServer {
    let server = TestServer::start().await;
    let laptop = server.machine("laptop").await;
    fill(&laptop);
    laptop.hangar(&["scan", "code", "--save"]).success();
    server
}

/// `kestrel` has an unpushed commit, `mañana` is pushed, and `oven-timer` has no repository.
fn three_projects(machine: &Machine) {
    let manifest = r#"{"name":"kestrel","description":"Shift planner for small restaurants"}"#;
    machine.pushed_repository("kestrel", &[("package.json", manifest), ("app.ts", "let a = 1;\n")]);
    machine.commit("kestrel", &[("billing.ts", "let b = 2;\n")], SIGNED_BY_CLAUDE);
    machine.pushed_repository("mañana", &[("main.rs", "fn main() {}\n")]);
    let manifest = "[project]\nname = \"oven-timer\"\n";
    machine.write("oven-timer", &[("pyproject.toml", manifest), ("main.py", "print(1)\n")]);
}

/// A browser that has followed a sign-in link, and shows the catalog.
async fn signed_in(server: &TestServer, role: &str) -> Browser {
    signed_in_at(&server.url, server, role).await
}

async fn signed_in_at(origin: &str, server: &TestServer, role: &str) -> Browser {
    let browser = Browser::start(origin, "en-US").await;
    browser.open(&format!("/signin#{}", server.signin_code(role))).await;
    browser.sees("h1", "Projects").await;
    browser
}
