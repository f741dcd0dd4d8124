//! A digest of a stage's inputs, in which files count by what the file system says of them.

use std::fs::Metadata;
use std::hash::{Hash, Hasher};
use std::path::Path;
use std::time::{SystemTime, UNIX_EPOCH};

use twox_hash::XxHash3_128;

use crate::files;

pub type Digest = u128;
/// Nanoseconds since the Unix epoch.
type Time = i128;

const SECOND: Time = 1_000_000_000;
/// File systems read a clock that ticks every 16 ms at the slowest.
const FINE_TICK: Time = SECOND / 25;
/// FAT keeps only every other second.
const COARSE_TICK: Time = 3 * SECOND;

/// Begin one before looking at the files that go into it.
pub struct Fingerprint {
    digester: Digester,
    began: Time,
    is_trusted: bool,
}

impl Fingerprint {
    pub fn begin() -> Self {
        Self::at(time(SystemTime::now()))
    }

    fn at(began: Time) -> Self {
        Self { digester: Digester::default(), began, is_trusted: true }
    }

    /// An empty one, for files that are known only once they have been read.
    pub(super) fn sibling(&self) -> Self {
        Self::at(self.began)
    }

    pub fn add(&mut self, value: &(impl Hash + ?Sized)) {
        value.hash(&mut self.digester);
    }

    pub fn add_metadata(&mut self, metadata: &Metadata) {
        self.add_stamp(&Stamp::from(metadata));
    }

    /// Adds what is at `path`, through any link, and says whether something is.
    pub fn add_file(&mut self, path: &Path) -> bool {
        let found = path.metadata();
        self.add(&found.is_ok());
        match &found {
            Ok(metadata) => self.add_metadata(metadata),
            Err(error) => self.is_trusted &= files::is_absent(error),
        }
        found.is_ok()
    }

    /// None if a file could change again and keep its dates.
    pub(super) fn finish(&self) -> Option<Digest> {
        self.is_trusted.then(|| self.digester.0.finish_128())
    }

    fn add_stamp(&mut self, stamp: &Stamp) {
        self.add(stamp);
        for time in [stamp.modified, stamp.changed] {
            let tick = if time % SECOND == 0 { COARSE_TICK } else { FINE_TICK };
            self.is_trusted &= (time - self.began).abs() > tick;
            // A date in the future holds only until the clock reaches it.
            self.add(&(time > self.began));
        }
    }
}

pub fn digest_of(value: &(impl Hash + ?Sized)) -> Digest {
    let mut digester = Digester::default();
    value.hash(&mut digester);
    digester.0.finish_128()
}

#[derive(Default)]
struct Digester(XxHash3_128);

impl Hasher for Digester {
    fn write(&mut self, bytes: &[u8]) {
        self.0.write(bytes);
    }

    fn finish(&self) -> u64 {
        self.0.finish_128() as u64
    }
}

#[derive(Hash, Default)]
pub struct Stamp {
    size: u64,
    modified: Time,
    /// On Unix this moves with every write, rename and change of rights, and cannot be set.
    /// Windows gives only the date of creation.
    changed: Time,
    /// Without the device, whose number can change with each mount.
    inode: u64,
    mode: u32,
}

impl From<&Metadata> for Stamp {
    #[cfg(unix)]
    fn from(metadata: &Metadata) -> Self {
        use std::os::unix::fs::MetadataExt;
        let time = |seconds, nanoseconds| Time::from(seconds) * SECOND + Time::from(nanoseconds);
        Self {
            size: metadata.len(),
            modified: time(metadata.mtime(), metadata.mtime_nsec()),
            changed: time(metadata.ctime(), metadata.ctime_nsec()),
            inode: metadata.ino(),
            mode: metadata.mode(),
        }
    }

    #[cfg(windows)]
    fn from(metadata: &Metadata) -> Self {
        Self {
            size: metadata.len(),
            modified: metadata.modified().map_or(0, time),
            changed: metadata.created().map_or(0, time),
            inode: 0,
            mode: std::os::windows::fs::MetadataExt::file_attributes(metadata),
        }
    }
}

fn time(time: SystemTime) -> Time {
    match time.duration_since(UNIX_EPOCH) {
        Ok(after) => after.as_nanos() as Time,
        Err(before) => -(before.duration().as_nanos() as Time),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    const WHOLE: Time = 1_700_000_000 * SECOND;
    const FINE: Time = WHOLE + 123;

    fn digest(now: Time, modified: Time, changed: Time) -> Option<Digest> {
        let mut fingerprint = Fingerprint::at(now);
        fingerprint.add_stamp(&Stamp { modified, changed, ..Stamp::default() });
        fingerprint.finish()
    }

    #[test]
    fn a_file_is_not_trusted_within_a_tick_of_either_date() {
        assert_eq!(digest(FINE + SECOND / 100, FINE, 0), None);
        assert_eq!(digest(FINE + SECOND / 100, 0, FINE), None);
        assert_eq!(digest(FINE - SECOND / 100, FINE, 0), None);
        assert_eq!(digest(WHOLE + 2 * SECOND, WHOLE, 0), None);
        assert!(digest(FINE + SECOND / 10, FINE, FINE).is_some());
        assert!(digest(WHOLE + 4 * SECOND, WHOLE, WHOLE).is_some());
    }

    #[test]
    fn a_future_date_holds_until_it_has_passed() {
        let at = |seconds: Time| digest(FINE + seconds * SECOND, FINE, 0).unwrap();
        assert_eq!(at(-60), at(-1));
        assert_ne!(at(-1), at(1));
        assert_eq!(at(1), at(60));
    }
}
