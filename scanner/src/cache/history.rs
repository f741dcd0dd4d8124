//! History follows from the refs, for as long as the objects that they lead to stay readable.

use serde::{Deserialize, Serialize};

use super::{Cache, Digest, Fingerprint, Stage};
use crate::git::{History, ObjectFiles, Refs, Repository};
use crate::problems::Problems;

#[derive(Serialize, Deserialize)]
struct Kept {
    history: History,
    /// The ids of the loose objects that were read. Others come and go with every `git add`.
    loose: Vec<String>,
    loose_stamps: Digest,
}

impl Cache {
    /// What [`History::read`] gives.
    pub fn history(
        &self,
        repository: &Repository,
        refs: &Refs,
        problems: &mut Problems,
    ) -> History {
        let project = repository.folder();
        let mut fingerprint = Fingerprint::begin();
        let Some((objects, inputs)) = inputs(repository, refs, &mut fingerprint) else {
            return History::read(repository, refs, problems);
        };
        let stamps = |loose: &[String]| {
            let mut stamps = fingerprint.sibling();
            for id in loose {
                let copies = objects.loose_files(id).filter(|file| stamps.add_file(file));
                if copies.count() == 0 {
                    return None;
                }
            }
            stamps.finish()
        };
        if let Some(kept) = self.load::<Kept>(&project, Stage::History, inputs)
            && stamps(&kept.loose) == Some(kept.loose_stamps)
        {
            return kept.history;
        }

        // Listed first, so that one which goes while history is read is missed afterwards.
        let loose = objects.loose();
        let mut met = Problems::default();
        let (history, sources) = History::read_with_sources(repository, refs, &mut met);
        let Some(loose) = loose.ok().filter(|_| met.is_empty()) else {
            problems.append(met);
            return history;
        };
        let read = loose.iter().filter(|id| sources.may_hold(id));
        let loose: Vec<_> = read.map(ToString::to_string).collect();
        let Some(loose_stamps) = stamps(&loose) else { return history };
        let kept = Kept { history, loose, loose_stamps };
        self.store(&project, Stage::History, inputs, &kept);
        kept.history
    }
}

fn inputs(
    repository: &Repository,
    refs: &Refs,
    fingerprint: &mut Fingerprint,
) -> Option<(ObjectFiles, Digest)> {
    let objects = ObjectFiles::of(repository).ok()?;
    fingerprint.add(&(refs, &repository.inner, &objects));
    for pack in objects.packs().ok()? {
        fingerprint.add(&pack);
        fingerprint.add_file(&pack);
    }
    Some((objects, fingerprint.finish()?))
}
