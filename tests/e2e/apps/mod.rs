//! The app manager, and the video app on real Chromium and ffmpeg.

mod filming;
mod helpers;
#[cfg(unix)]
mod installing;
#[cfg(unix)]
mod starting;

use hangar_tests::{Machine, Output, until};
use serde_json::Value;

use crate::models::Bakery;

pub const README: &str = "# Oven\n\nA timer for bread ovens, which rings at each stage of a bake.\n\n## Features\n\n- Rings at each stage\n- Knows 12 loaves\n- Works offline\n";

pub fn page(title: &str, more: &str) -> String {
    format!(
        "<!doctype html><meta name=viewport content='width=device-width'><title>{title}</title><body style='height:200vh'>\
         <nav style='position:sticky;top:0;padding:40px;background:#e8590c'><a href=/>Home</a> <a href=loaves.html>Loaves</a></nav>\
         <h1>{title}</h1>{more}"
    )
}

impl Bakery {
    /// On a machine that allows `run` jobs, and does not have the app.
    pub async fn before_apps() -> Self {
        let bakery = Self::start(README).await;
        bakery.laptop.hangar(&["machine", "allow", "run", "--yes"]).success();
        bakery.worker_knows("run").await;
        bakery
    }

    /// Returns once the catalog knows that the app is ready.
    pub async fn filming() -> Self {
        let bakery = Self::before_apps().await;
        bakery.console.json(&["apps", "install", "video", "--machine", "laptop"]);
        let api = bakery.server.operator();
        until("the app", async || {
            api.get("/api/apps").await.ok()["items"][0]["apps"][0]["version"]
                .is_string()
                .then_some(())
        })
        .await;
        bakery
    }

    pub fn with_pages(&self) {
        self.laptop.write(
            "oven",
            &[
                ("index.html", &page("Bake on time", "")),
                ("loaves.html", &page("Every loaf", "<h2>Rye</h2><h2>Spelt</h2>")),
            ],
        );
    }

    fn video(&self, args: &[&str]) -> Output {
        self.console.hangar(&[&["video", "oven", "--json"], args].concat())
    }

    #[track_caller]
    fn production(&self, args: &[&str]) -> Value {
        self.video(args).success().json()["result"]["production"].take()
    }
}

fn probe(machine: &Machine, file: &str) -> Value {
    Output::of(machine.command("ffprobe").args([
        "-v",
        "error",
        "-of",
        "json",
        "-show_streams",
        file,
    ]))
    .success()
    .json()["streams"]
        .take()
}
