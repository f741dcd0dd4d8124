//! Where Chromium and ffmpeg are, and which versions.

use std::env;
use std::ffi::OsStr;
use std::path::PathBuf;
use std::process::{Command, Stdio};

use hangar_apps::protocol::{PROTOCOL, Probe};

use crate::pattern;

const BROWSERS: [&str; 9] = [
    "chromium",
    "chromium-browser",
    "google-chrome",
    "google-chrome-stable",
    "microsoft-edge",
    "/Applications/Google Chrome.app/Contents/MacOS/Google Chrome",
    "/Applications/Chromium.app/Contents/MacOS/Chromium",
    r"C:\Program Files\Google\Chrome\Application\chrome.exe",
    r"C:\Program Files (x86)\Microsoft\Edge\Application\msedge.exe",
];

pub fn chromium() -> Option<PathBuf> {
    match env::var_os("CHROME").filter(|it| !it.is_empty()) {
        Some(named) => which::which(named).ok(),
        None => BROWSERS.into_iter().find_map(|name| which::which(name).ok()),
    }
}

/// What it prints, if it succeeds.
pub fn ask(program: impl AsRef<OsStr>, arguments: &[&OsStr]) -> Option<String> {
    let output = Command::new(program).args(arguments).stdin(Stdio::null()).output().ok()?;
    output.status.success().then(|| String::from_utf8_lossy(&output.stdout).into_owned())
}

fn chromium_version() -> Option<String> {
    let (program, number) = (chromium()?, pattern(r"\d+(\.\d+){3}"));
    // On Windows it prints none, and keeps its files in a folder of that name.
    let said = match cfg!(windows) {
        true => format!(
            "{:?}",
            Vec::from_iter(program.parent()?.read_dir().ok()?.flatten().map(|it| it.file_name()))
        ),
        false => ask(program, &["--version".as_ref()])?,
    };
    Some(number.find(&said)?.as_str().to_owned())
}

/// None without ffprobe, or without the H.264 encoder, which some distributions leave out.
fn ffmpeg_version() -> Option<String> {
    ask("ffprobe", &["-version".as_ref()])?;
    ask("ffmpeg", &["-encoders".as_ref()]).filter(|it| it.contains("libx264"))?;
    Some(
        pattern(r"version n?([\w.]+)").captures(&ask("ffmpeg", &["-version".as_ref()])?)?[1]
            .to_owned(),
    )
}

pub fn probe() -> Probe {
    let found =
        [("Chromium".to_owned(), chromium_version()), ("ffmpeg".to_owned(), ffmpeg_version())];
    Probe { protocol: PROTOCOL, found: found.into() }
}
