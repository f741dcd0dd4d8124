//! The video app. It runs in a process of its own, and writes only into the scratch folder that it is given.
//!
//! Chromium films the project, and draws each scene's cards once. The frames are put together here, since
//! a screenshot for each would take several times as long, and ffmpeg encodes them.

mod brand;
mod browser;
mod cards;
mod copy;
mod encode;
mod fault;
mod footage;
mod frames;
mod launcher;
mod layout;
mod page;
mod paint;
mod ports;
mod production;
mod readme;
mod serve;
mod site;
mod stage;
mod story;
mod subject;
mod tools;
mod tour;
mod writer;

pub use browser::Browser;
pub use fault::Fault;
pub use serve::serve;

const FPS: u32 = 30;

fn seconds(frames: u32) -> f64 {
    f64::from(frames) / f64::from(FPS)
}

fn pattern(source: &str) -> regex::Regex {
    regex::Regex::new(source).expect("the pattern is a constant")
}

/// From 0 to 1, as `time` goes through the `length` seconds from `start`.
fn ramp(time: f64, start: f64, length: f64) -> f64 {
    ((time - start) / length).clamp(0.0, 1.0)
}

fn ease_out(share: f64) -> f64 {
    1.0 - (1.0 - share).powi(3)
}

fn ease_in_out(share: f64) -> f64 {
    share * share * (3.0 - 2.0 * share)
}
