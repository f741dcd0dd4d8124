//! What the owner's settings, taken in order, allow in a project, and since when.

use std::collections::BTreeMap;

use hangar_api::capture::Periods;
use hangar_api::consent::{FACTS_NOTICE, RECEIPTS_NOTICE};
use jiff::Timestamp;

/// One change to one of an agent's grants. One that is only on or off has the notice 1.
#[derive(Debug, Clone, Copy)]
pub struct Setting {
    /// None for all projects.
    pub project: Option<i64>,
    /// 0 is off. None makes a project follow the setting for all.
    pub notice: Option<u8>,
    pub at: Timestamp,
}

#[derive(Debug, Clone, Copy, Default, PartialEq)]
pub struct Allowed {
    pub notice: u8,
    /// Whether it is the project's own setting.
    pub is_own: bool,
    pub periods: Periods,
}

/// `projects` are one project and those merged into it. Of their own settings, the strictest holds.
pub fn allowed(settings: &[Setting], projects: &[i64]) -> Allowed {
    let (mut everywhere, mut own, mut allowed) = (0, BTreeMap::new(), Allowed::default());
    // Those made together count together, or a grant would seem to lapse between them.
    for together in settings.chunk_by(|a, b| a.at == b.at) {
        for setting in together {
            match setting.project {
                None => everywhere = setting.notice.unwrap_or(0),
                Some(id) if projects.contains(&id) => drop(own.insert(id, setting.notice)),
                Some(_) => {}
            }
        }
        let strictest = own.values().flatten().min().copied();
        let notice = strictest.unwrap_or(everywhere);
        let since = |before: Option<Timestamp>, needed| {
            (notice >= needed).then(|| before.unwrap_or(together[0].at))
        };
        let periods = Periods {
            receipts: since(allowed.periods.receipts, RECEIPTS_NOTICE),
            facts: since(allowed.periods.facts, FACTS_NOTICE),
            ..Periods::default()
        };
        allowed = Allowed { notice, is_own: strictest.is_some(), periods };
    }
    allowed
}

#[cfg(test)]
mod tests {
    use super::*;

    /// The seconds at which receipts and facts began, given a setting each second from 0.
    fn since(settings: &[(Option<i64>, Option<u8>)], projects: &[i64]) -> [Option<i64>; 2] {
        let timed = settings.iter().zip(0..).map(|(&(project, notice), second)| Setting {
            project,
            notice,
            at: Timestamp::from_second(second).unwrap(),
        });
        let Periods { receipts, facts, .. } = allowed(&timed.collect::<Vec<_>>(), projects).periods;
        [receipts, facts].map(|at| at.map(Timestamp::as_second))
    }

    #[test]
    fn each_purpose_runs_from_its_own_consent_and_starts_anew_after_a_break() {
        let (all, off) = (None, Some(0));
        assert_eq!(since(&[], &[1]), [None, None]);
        assert_eq!(
            since(&[(all, Some(1)), (all, Some(2)), (all, Some(2))], &[1]),
            [Some(0), Some(1)]
        );
        assert_eq!(since(&[(all, Some(2)), (all, off), (all, Some(1))], &[1]), [Some(2), None]);
    }

    #[test]
    fn a_projects_own_setting_beats_the_one_for_all() {
        let settings = [(Some(1), Some(0)), (None, Some(2)), (Some(2), Some(1)), (Some(1), None)];
        assert_eq!(since(&settings[..3], &[1]), [None, None]);
        assert_eq!(since(&settings[..3], &[2]), [Some(1), None]);
        assert_eq!(since(&settings[..3], &[1, 2]), [None, None]);
        assert_eq!(since(&settings, &[1]), [Some(3), Some(3)]);
        assert_eq!(since(&settings, &[3]), [Some(1), Some(1)]);
    }
}
