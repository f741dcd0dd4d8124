//! ffmpeg: frames and voices into an MP4, and a look at what came of it.

use std::fs::{self, File};
use std::io::Write;
use std::path::{Path, PathBuf};
use std::process::{Child, Command, Stdio};

use image::RgbImage;
use serde_json::Value;

use crate::fault::{Fault, Outcome};
use crate::story::Story;
use crate::{FPS, seconds, tools};

/// How long after its scene's start a line is spoken.
pub const VOICE_DELAY_SECONDS: f64 = 0.25;
const HINT: &str = "Check that the disk has room, and that ffmpeg has libx264 and aac";

#[rustfmt::skip]
const OUTPUT: &[&str] = &[
    "-map", "[picture]", "-map", "[sound]", "-c:v", "libx264", "-preset", "veryfast", "-crf", "19", "-colorspace", "bt709",
    "-color_primaries", "bt709", "-color_trc", "bt709", "-c:a", "aac", "-b:a", "128k", "-movflags", "+faststart",
];

pub struct Encoder {
    process: Child,
    log: PathBuf,
}

impl Encoder {
    /// Without a voice it has a silent track, since some sites refuse a video that has none.
    pub fn start(file: &Path, (width, height): (u32, u32), story: &Story) -> Outcome<Self> {
        let (mut command, log) = (Command::new("ffmpeg"), file.with_extension("log"));
        let length = seconds(story.frames()).to_string();
        command.args(["-v", "error", "-y", "-f", "rawvideo", "-pix_fmt", "rgb24"]);
        command.args(["-s", &format!("{width}x{height}"), "-r", &FPS.to_string(), "-i", "-"]);
        command.args(["-f", "lavfi", "-t", &length, "-i", "anullsrc=r=48000:cl=stereo"]);
        let mut graph = "[0:v]scale=out_color_matrix=bt709,format=yuv420p[picture];".to_owned();
        let mut tracks = vec!["[1:a]".to_owned()];
        for (start, voice) in
            story.timed().filter_map(|(start, beat)| Some((start, beat.voice.as_ref()?)))
        {
            let (input, delay) = (tracks.len() + 1, (start + VOICE_DELAY_SECONDS) * 1000.0);
            command.args(["-f", "wav", "-i"]).arg(voice);
            graph += &format!("[{input}:a]aresample=48000,adelay={delay:.0}:all=1[line{input}];");
            tracks.push(format!("[line{input}]"));
        }
        graph += &format!(
            "{}amix=inputs={}:duration=first:normalize=0[sound]",
            tracks.concat(),
            tracks.len()
        );
        command.args(["-filter_complex", &graph]).args(OUTPUT).arg(file);
        command.stdin(Stdio::piped()).stdout(Stdio::null()).stderr(File::create(&log)?);
        Ok(Self { process: command.spawn()?, log })
    }

    pub fn add(&mut self, frame: &RgbImage) -> Outcome<()> {
        match self.process.stdin.as_mut().map(|it| it.write_all(frame)) {
            Some(Ok(())) => Ok(()),
            _ => self.finish().and(Err(Fault::new("ffmpeg stopped reading", HINT))),
        }
    }

    pub fn finish(&mut self) -> Outcome<()> {
        drop(self.process.stdin.take());
        if self.process.wait()?.success() {
            return Ok(());
        }
        let log = fs::read_to_string(&self.log).unwrap_or_default();
        Err(Fault::new(format!("ffmpeg failed: {}", hangar_runner::last(log.trim(), 400)), HINT))
    }
}

fn probe(file: &Path) -> Value {
    let arguments =
        ["-v", "error", "-of", "json", "-show_streams", "-show_format"].map(AsRef::as_ref);
    tools::ask("ffprobe", &[&arguments[..], &[file.as_os_str()]].concat())
        .and_then(|it| serde_json::from_str(&it).ok())
        .unwrap_or_default()
}

pub fn seconds_of(file: &Path) -> Option<f64> {
    probe(file)["format"]["duration"].as_str()?.parse().ok()
}

pub fn review(file: &Path, (width, height): (u32, u32), frames: u32) -> Outcome<()> {
    let picture = &probe(file)["streams"][0];
    let is_whole = picture["codec_name"] == "h264"
        && picture["width"] == width
        && picture["height"] == height
        && picture["nb_frames"].as_str().and_then(|it| it.parse().ok()) == Some(frames);
    is_whole.then_some(()).ok_or_else(|| {
        Fault::new("The file that ffmpeg wrote is not the video that was rendered", HINT)
    })
}
