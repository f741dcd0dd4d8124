//! What a project's files say follows from the list of them, and from the probes beyond that list.

use std::path::Path;

use hangar_api::scan::{Checkout, Problem, ProblemCode};
use serde::{Deserialize, Serialize};

use super::{Cache, Digest, Fingerprint, Stage};
use crate::files::probe::{Outcome, Probe};

/// All that comes of reading a project's files.
#[derive(Serialize, Deserialize)]
pub struct FileReading {
    /// Has only the fields that files decide.
    pub facts: Checkout,
    pub problems: Vec<Problem>,
    pub probes: Vec<Probe>,
}

#[derive(Serialize, Deserialize)]
struct Kept {
    reading: FileReading,
    probe_stamps: Digest,
}

impl Cache {
    /// What `read` gives, which must depend on nothing but the `listed` files and its probes.
    pub fn files(
        &self,
        project: &Path,
        listed: &Fingerprint,
        read: impl FnOnce() -> FileReading,
    ) -> FileReading {
        let Some(inputs) = listed.finish() else { return read() };
        let stamps = |reading: &FileReading| stamps(project, &reading.probes, listed.sibling());
        if let Some(kept) = self.load::<Kept>(project, Stage::Files, inputs)
            && stamps(&kept.reading) == Some(kept.probe_stamps)
        {
            return kept.reading;
        }

        let reading = read();
        let is_lasting = reading.problems.iter().all(follows_from_content);
        let Some(probe_stamps) = stamps(&reading).filter(|_| is_lasting) else { return reading };
        let kept = Kept { reading, probe_stamps };
        self.store(project, Stage::Files, inputs, &kept);
        kept.reading
    }
}

/// None if a probe would now find something else.
fn stamps(project: &Path, probes: &[Probe], mut stamps: Fingerprint) -> Option<Digest> {
    for probe in probes {
        if matches!(probe.outcome, Outcome::Found { .. }) {
            stamps.add_file(&project.join(&probe.path));
        }
        if Probe::take(project, &probe.path) != *probe {
            return None;
        }
    }
    stamps.finish()
}

/// Any other problem, such as a failing disk, may be gone by the next scan.
fn follows_from_content(problem: &Problem) -> bool {
    matches!(problem.code, ProblemCode::MalformedFile | ProblemCode::OverLimit)
}
