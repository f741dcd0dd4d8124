//! A worker as it reads agents' histories: receipts, facts, consent and backfill.

mod backfill;
mod canary;
mod consent;
mod receipts;

use std::path::PathBuf;

use hangar_local::Home;
use hangar_local::nudges::SessionNudge;
use hangar_mocks::histories::{Format, Recorder, Step};
use hangar_tests::{Api, Machine, TestServer, TestWorker, until_ready};
use jiff::Timestamp;
use serde_json::{Value, json};

/// A machine with the project `shop`, and its worker.
struct Desk {
    worker: TestWorker,
    server: TestServer,
    laptop: Machine,
    as_laptop: Api,
    shop: PathBuf,
}

/// An edit, by whose path a test tells what was read.
fn create(path: &str) -> Step<'_> {
    Step::Create { path, text: "", hook: None }
}

impl Desk {
    async fn start() -> Self {
        Self::start_with(|_| {}).await
    }

    async fn start_with(prepare: impl FnOnce(&Machine)) -> Self {
        let (server, mut laptop) = (TestServer::start().await, Machine::default());
        let token = server.token("machine", "laptop").await;
        laptop.set("HANGAR_SERVER", &server.url).set("HANGAR_TOKEN", &token);
        let shop = laptop.repository("shop", &[("README.md", "# Shop\n")]);
        prepare(&laptop);
        let as_laptop = server.anonymous().with_token(&token);
        Self { worker: TestWorker::start(&laptop), server, laptop, as_laptop, shop }
    }

    fn session(&self, format: Format, name: &str) -> Recorder {
        Recorder::new(format, &self.laptop.home, name, &self.shop)
    }

    fn home(&self) -> Home {
        Home::locate(Some(self.laptop.home.join(".hangar"))).unwrap()
    }

    /// As the hooks do after a turn, or at the end.
    fn nudge(&self, session: &Recorder, has_ended: bool) {
        let nudge = SessionNudge {
            agent: session.format.agent().parse().unwrap(),
            session: session.session.clone(),
            transcript: Some(session.file.clone()),
            folder: None,
            has_ended,
            at: Timestamp::now(),
        };
        self.home().leave_nudge(&nudge).unwrap();
    }

    /// Sets capture in one project or in all, where notice 0 is off. The worker is not told.
    async fn set(&self, format: Format, project: Option<&str>, notice: u8) {
        let change = json!({
            "action": if notice > 0 { "allow" } else { "revoke" }, "agent": format.agent(),
            "grant": "capture", "project": project, "all": project.is_none(),
            "notice": (notice > 0).then_some(notice),
        });
        self.server.operator().post("/api/memory/consent", &change).await.ok();
    }

    /// Sets capture in all projects, and waits until the worker has drawn its boundaries.
    async fn allow(&mut self, format: Format, notice: u8) {
        let before = self.worker.count("Capture is now");
        self.set(format, None, notice).await;
        self.nudge(&self.session(format, "another"), false);
        self.worker.wait_for_count("Capture is now", before + 1);
    }

    async fn until(&self, route: &str, is_ready: impl Fn(&Value) -> bool) -> Value {
        let complaint = |reply: &Value| format!("{route} stayed at {reply:#}");
        until_ready(async || self.server.operator().get(route).await.ok(), is_ready, complaint)
            .await
    }

    /// Waits for an edit of `path`, and returns the paths that all sessions have edited.
    async fn edits_up_to(&self, path: &str) -> Vec<String> {
        let edited = |sessions: &Value| {
            let lists = sessions["items"].as_array().unwrap().iter().map(|it| &it["edited"]);
            let paths = lists.flat_map(|list| list.as_array().unwrap());
            let mut paths: Vec<_> = paths.map(|it| it.as_str().unwrap().to_owned()).collect();
            paths.sort();
            paths
        };
        edited(&self.until("/api/memory/sessions", |it| edited(it).contains(&path.into())).await)
    }
}
