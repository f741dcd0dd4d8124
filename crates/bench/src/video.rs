//! `hangar video` as a whole process, from the request to the saved file.

use std::fs;
use std::path::Path;

use anyhow::{Result, ensure};
use serde_json::Value;

use crate::races::{Figure, Track, median};
use crate::rig::Rig;

const PAGES: [&str; 3] = ["index", "tides", "ports"];

/// Long enough to scroll all the while, and never at rest, so that no frame repeats another.
fn page(name: &str) -> String {
    let links = String::from_iter(PAGES.map(|it| format!("<a href={it}.html>{it}</a> ")));
    let card = |number: u32| {
        format!(
            "<p style='padding:2em;border-radius:1em;background:linear-gradient(hsl({} 70% 80%),#fff)'>Reading {number}: the tide turns at noon.",
            number * 9
        )
    };
    format!(
        "<!doctype html><meta name=viewport content='width=device-width'><style>@keyframes turn {{ to {{ rotate: 1turn }} }}</style>\
         <nav style='position:sticky;top:0;background:#fff'>{links}<b style='display:inline-block;animation:turn 3s linear infinite'>+</b></nav><h1>{name}</h1>{}",
        String::from_iter((0..60).map(card))
    )
}

pub fn run(track: &Track) -> Result<Vec<Figure>> {
    let rig = Rig::start(track, "video")?;
    let (slug, folder) = rig.first_project()?;
    for name in PAGES {
        fs::write(Path::new(&folder).join(name).with_extension("html"), page(name))?;
    }
    rig.json(&["apps", "install", "video"])?;
    let lap = |_| {
        let lap =
            track.runner.time([rig.hangar(&["video", &slug, "--out", "video.mp4", "--json"])])?;
        let job: Value = serde_json::from_str(&lap.outputs[0])?;
        let cut = &job["result"]["production"]["cuts"][0];
        ensure!(cut["goal"] == "promo" && cut["seconds"] == 20.0, "{cut}");
        Ok(lap.seconds)
    };
    let laps = (0..=track.rounds).map(lap).collect::<Result<Vec<_>>>()?;
    let seconds = median(laps[1..].to_vec());
    Ok(vec![Figure::measured(
        "A 20-second preview",
        format!("{seconds:.1} s"),
        "< 60 s",
        seconds < 60.0,
    )])
}
