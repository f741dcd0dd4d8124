//! The Twin: what it learns, its file, and what it drafts and judges.

mod answering;
mod file;
mod learning;

use std::fs;
use std::path::PathBuf;

use hangar_mocks::histories::{Format, Recorder, Step};
use hangar_tests::eventually;
use serde_json::{Value, json};

use crate::hooks::{at, hook};
use crate::models::Bakery;
use crate::models::talk::id;

pub const TASTE: &str = "Prefer early returns to nested conditions";
pub const REMARKS: [&str; 3] = [
    "I want early returns here, as everywhere",
    "Again: early returns, and no pyramid of conditions",
    "Flatten this with early returns, says the numbat",
];

impl Bakery {
    /// With the projects `oven`, `mill` and `shop`, on a personal machine that allows writing.
    pub async fn tasting() -> Self {
        let bakery = Self::start_with("# Oven\n", |laptop| {
            // A hook that misses its deadline on a loaded machine tells nothing.
            laptop.set("HANGAR_HOOK_DEADLINE", "120");
            for name in ["mill", "shop"] {
                laptop.repository(name, &[("README.md", name)]);
            }
        })
        .await;
        bakery.laptop.hangar(&["machine", "allow", "write", "--yes"]).success();
        bakery.worker_knows("write").await;
        bakery.twin(&["personal", "laptop"]);
        bakery
    }

    /// Also with a model, and with Claude Code's turns going to it.
    pub async fn learning() -> Self {
        let mut bakery = Self::tasting().await;
        bakery.connect(&bakery.laptop, "compatible").await;
        bakery.allow(Format::Claude, "twin");
        bakery
    }

    #[track_caller]
    pub fn twin(&self, args: &[&str]) -> Value {
        self.console.json(&[&["twin"], args, &["--yes"]].concat())
    }

    pub fn criteria(&self) -> Vec<Value> {
        self.twin(&["list"])["items"].as_array().unwrap().clone()
    }

    pub fn taste_file(&self) -> PathBuf {
        self.laptop.home.join(".hangar/TASTE.md")
    }

    #[track_caller]
    pub fn until_file(&self, holds: impl Fn(&str) -> bool) -> String {
        eventually("TASTE.md", || fs::read_to_string(self.taste_file()).ok().filter(|it| holds(it)))
    }

    /// Once the file has been read back, holding just what is served.
    pub fn settled_file(&self) -> String {
        eventually("a current file", || {
            (self.twin(&[])["files"][0]["current"] == true).then_some(())
        });
        self.until_file(|_| true)
    }

    /// What an agent that starts in that project is told.
    pub fn told(&self, project: &str) -> String {
        hook(
            &self.laptop,
            "claude",
            "session-start",
            &at(&self.laptop.code.join(project), "starting"),
        )
        .unwrap_or_default()
    }

    /// Returns once the catalog knows of the turn.
    pub async fn remark(&self, project: &str, session: &str, words: &str) {
        let before = self.server.database.count("SELECT count(*) FROM turns").await;
        let mut session = Recorder::new(
            Format::Claude,
            &self.laptop.home,
            session,
            &self.laptop.code.join(project),
        );
        self.nudge(session.play(&[Step::Prompt(words), Step::Reply("A reply of the platypus.")]));
        self.until_turns(before + 1).await;
    }

    pub fn will_observe(&self, quote: &str) {
        self.will_find(&[json!({ "text": "early returns", "quotes": [quote], "kind": "reaction", "topic": "backend" })]);
    }

    pub async fn observe(&self, project: &str, session: &str, words: &str) {
        self.remark(project, session, words).await;
        self.will_observe(words);
        assert_eq!(self.twin(&["observe"])["jobs"][0]["result"]["outcome"]["proposed"], 1);
    }

    /// From every observation there is.
    pub fn will_infer(&self, text: &str, target: Option<&str>) {
        let observations = self.twin(&["observations"]);
        let cites = Vec::from_iter(observations["items"].as_array().unwrap().iter().map(id));
        self.will_find(&[json!({ "text": text, "cites": cites, "target": target })]);
    }

    pub fn infer(&self, text: &str, target: Option<&str>) -> Value {
        self.will_infer(text, target);
        self.twin(&["synthesise"])["jobs"][0]["result"]["outcome"].clone()
    }
}
