//! Each project's last start offers, which are served when the server is away.

use std::collections::BTreeMap;
use std::fs;
use std::path::{Path, PathBuf};

use hangar_api::hooks::{Expiring, HookOffer};
use hangar_api::programs::AgentProgram;
use jiff::tz::TimeZone;
use jiff::{SignedDuration, Timestamp};
use serde::{Deserialize, Serialize};

use super::read;
use crate::Home;

const DEFAULT_COPY_DAYS: u8 = 7;
pub(super) const KIND: &str = "copies";
/// A clock may have been set back by this much.
const CLOCK_SLACK: SignedDuration = SignedDuration::from_hours(1);

/// One for each agent, since each has its own limit.
#[derive(Default, Serialize, Deserialize)]
struct Copies {
    /// The server that gave them.
    server: String,
    offers: BTreeMap<AgentProgram, KeptOffer>,
}

#[derive(Debug, Clone, Serialize, Deserialize)]
pub struct KeptOffer {
    at: Timestamp,
    text: String,
    expiring: Vec<Expiring>,
}

impl KeptOffer {
    /// With its date, and without the units that have expired. None if the file was tampered with.
    pub fn text_at(&self, now: Timestamp) -> Option<String> {
        let today = TimeZone::UTC.to_datetime(now).date();
        let mut expired = Vec::from_iter(self.expiring.iter().filter(|it| it.last_day < today));
        expired.sort_by_key(|unit| unit.start);
        let mut text = format!(
            "Hangar's server cannot be reached. This is a copy of the project's memory from {}, \
             which may have changed since.\n",
            self.at.strftime("%Y-%m-%d %H:%M UTC")
        );
        let mut from = 0;
        for unit in expired {
            text += self.text.get(from..unit.start as usize)?;
            from = unit.end as usize;
            from += usize::from(self.text.get(from..)?.starts_with('\n'));
        }
        Some(text + self.text.get(from..)?)
    }
}

impl Home {
    /// For how many days a copy is served. 0 is off.
    pub fn copy_days(&self) -> u8 {
        self.config().map_or(0, |config| {
            config.and_then(|config| config.copy_days).unwrap_or(DEFAULT_COPY_DAYS)
        })
    }

    pub(super) fn copy_lifetime(&self) -> SignedDuration {
        SignedDuration::from_hours(24 * i64::from(self.copy_days()))
    }

    fn copies_file(&self, project: &Path) -> PathBuf {
        self.hook_file(KIND, project.as_os_str().as_encoded_bytes())
    }

    pub fn keep_copy(&self, server: &str, project: &Path, agent: AgentProgram, offer: &HookOffer) {
        if !offer.may_keep || self.copy_days() == 0 {
            return self.forget_copies_of(project);
        }
        let file = self.copies_file(project);
        let before = read::<Copies>(&file).filter(|copies| copies.server == server);
        let mut offers = before.unwrap_or_default().offers;
        let (text, expiring) = (offer.text.clone(), offer.expiring.clone());
        offers.insert(agent, KeptOffer { at: Timestamp::now(), text, expiring });
        self.write_hook_file(&file, &Copies { server: server.into(), offers });
    }

    /// That of the first of `folders` which has any, if it is for this agent and recent enough.
    pub fn copy(&self, server: &str, folders: &[&Path], agent: AgentProgram) -> Option<KeptOffer> {
        let file = folders.iter().map(|it| self.copies_file(it)).find(|file| file.exists())?;
        let mut copies = read::<Copies>(&file).filter(|copies| copies.server == server)?;
        let (kept, lifetime) = (copies.offers.remove(&agent)?, self.copy_lifetime());
        let age = Timestamp::now().duration_since(kept.at);
        (lifetime.is_positive() && (-CLOCK_SLACK..lifetime).contains(&age)).then_some(kept)
    }

    pub fn forget_copies_of(&self, project: &Path) {
        fs::remove_file(self.copies_file(project)).ok();
    }

    /// The server changes its mark when memory is withdrawn, and all copies then go.
    pub fn heed_copies_mark(&self, mark: &str) {
        #[derive(Serialize, Deserialize)]
        struct Heeded {
            mark: String,
        }
        let file = self.hook_file("marks", KIND);
        if read::<Heeded>(&file).is_none_or(|heeded| heeded.mark != mark) {
            self.forget_copies();
            self.drop_all_answers();
            self.write_hook_file(&file, &Heeded { mark: mark.to_owned() });
        }
    }

    pub fn forget_copies(&self) {
        fs::remove_dir_all(self.hook_folder(KIND)).ok();
    }
}

#[cfg(test)]
mod tests {
    use hangar_api::hooks::DATE_LINE_BYTES;
    use jiff::civil::date;

    use super::*;

    #[test]
    fn a_copy_is_dated_and_loses_each_unit_after_its_last_day() {
        let unit = |start, end, day| Expiring { start, end, last_day: date(2027, 3, day) };
        let mut kept = KeptOffer {
            at: "2027-03-01T08:30:00Z".parse().unwrap(),
            text: "begin\n- é\n- b\n  if c\nend".into(),
            expiring: vec![unit(11, 21, 2), unit(6, 10, 3)],
        };
        for (now, left) in [
            ("2027-03-02T23:59:59Z", "begin\n- é\n- b\n  if c\nend"),
            ("2027-03-03T00:00:00Z", "begin\n- é\nend"),
            ("2027-03-04T00:00:00Z", "begin\nend"),
        ] {
            let text = kept.text_at(now.parse().unwrap()).unwrap();
            let (line, rest) = text.split_once('\n').unwrap();
            assert!(line.contains("2027-03-01 08:30 UTC") && line.len() < DATE_LINE_BYTES);
            assert_eq!(rest, left);
        }
        for wrong in [unit(6, 9, 1), unit(6, 99, 1), unit(12, 14, 1)] {
            kept.expiring[1] = wrong;
            assert_eq!(kept.text_at("2027-03-04T00:00:00Z".parse().unwrap()), None);
        }
    }
}
