mod boundaries;
mod chunks;
mod facts;
mod receipts;
mod stores;

use std::path::{Path, PathBuf};

use hangar_api::capture::Periods;
use hangar_api::facts::Happening;
use hangar_memory::marker;
use hangar_mocks::histories::{Format, Recorder, Step};
use jiff::Timestamp;
use tempfile::TempDir;

use crate::{Cursor, Gathered, Harvest, Limit, Reading, Stores, Transcript};

const LOGS: [Format; 4] = [Format::Claude, Format::Codex, Format::OlderCodex, Format::Gemini];
const OFFER: &str = "o-abcde12345";
const EVERYTHING: Periods = Periods {
    receipts: Some(Timestamp::MIN),
    facts: Some(Timestamp::MIN),
    extract: None,
    twin: None,
};

fn offer() -> String {
    let begin = marker::begin(OFFER, &marker::sha256(""));
    format!("{begin}\n- Keep \"é\" <as> it is\n{}", marker::end(OFFER))
}

fn shell<'a>(command: &'a str, output: &'a str, code: i32) -> Step<'a> {
    Step::Shell { command, output, code }
}

/// A home with one session.
struct Scene {
    recorder: Recorder,
    project: PathBuf,
    home: TempDir,
}

impl Scene {
    fn new(format: Format) -> Self {
        let home = tempfile::tempdir().unwrap();
        let project = home.path().join("shop");
        Self { recorder: Recorder::new(format, home.path(), "session-1", &project), project, home }
    }

    fn playing(format: Format, steps: &[Step]) -> Self {
        let mut scene = Self::new(format);
        scene.recorder.play(steps);
        scene
    }

    fn transcript(&self) -> Transcript {
        let agent = self.recorder.format.agent().parse().unwrap();
        Stores::new(self.home.path(), |_| None).transcripts(agent).unwrap().remove(0)
    }

    fn read(&self, cursor: &Cursor, bytes: u64) -> (Reading, Gathered) {
        let transcript = self.transcript();
        let head = transcript.head().unwrap().unwrap();
        let locate = |path: &Path| path.strip_prefix(&self.project).ok().map(Path::to_owned);
        let mut harvest = Harvest::new(&head, &locate, EVERYTHING);
        // As the worker keeps it between reads.
        let cursor = serde_json::from_value(serde_json::to_value(cursor).unwrap()).unwrap();
        let limit = Limit { bytes, deadline: None };
        let reading = transcript.read(&head, &cursor, limit, |event| harvest.add(event));
        (reading.unwrap(), harvest.gathered)
    }

    fn all(&self) -> Gathered {
        self.read(&Cursor::default(), u64::MAX).1
    }
}

fn happenings(gathered: Gathered) -> Vec<Happening> {
    gathered.facts.into_iter().map(|fact| fact.what).collect()
}
