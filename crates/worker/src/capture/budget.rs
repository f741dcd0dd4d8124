//! How much of agents' histories is read at a time, so that it never weighs on the machine.

use std::cell::RefCell;
use std::collections::VecDeque;
use std::time::{Duration, Instant};

use hangar_history::{Limit, OVERSHOOT};

pub const PASS_BYTES: u64 = 8 << 20;
const PASS_TIME: Duration = Duration::from_millis(250);
const MINUTE_BYTES: u64 = 16 << 20;
const MINUTE: Duration = Duration::from_secs(60);
/// What a backfill leaves of each minute for the sessions that are going on.
const LIVE_RESERVE: u64 = OVERSHOOT + (1 << 20);

/// The passes of the last minute.
#[derive(Debug, Default)]
pub struct Budget(RefCell<VecDeque<(Instant, u64)>>);

/// What one pass may read.
#[derive(Debug)]
pub struct Allowance {
    granted_at: Instant,
    bytes: u64,
    spent: u64,
}

impl Budget {
    pub fn for_live(&self, now: Instant) -> Option<Allowance> {
        self.grant(now, 0)
    }

    pub fn for_backfill(&self, now: Instant) -> Option<Allowance> {
        self.grant(now, LIVE_RESERVE)
    }

    /// It counts as spent until it is settled, since passes may overlap or be cancelled.
    fn grant(&self, now: Instant, reserve: u64) -> Option<Allowance> {
        let mut passes = self.0.borrow_mut();
        passes.retain(|(at, _)| now.saturating_duration_since(*at) < MINUTE + PASS_TIME);
        let spent: u64 = passes.iter().map(|(_, bytes)| bytes).sum();
        let bytes = MINUTE_BYTES.saturating_sub(spent + reserve).min(PASS_BYTES);
        (bytes > OVERSHOOT).then(|| {
            passes.push_back((now, bytes));
            Allowance { granted_at: now, bytes, spent: 0 }
        })
    }

    pub fn settle(&self, allowance: Allowance) {
        let (mut passes, granted) = (self.0.borrow_mut(), (allowance.granted_at, allowance.bytes));
        if let Some((_, bytes)) = passes.iter_mut().rev().find(|pass| **pass == granted) {
            *bytes = allowance.spent;
        }
    }
}

impl Allowance {
    pub fn spend(&mut self, bytes: u64) {
        self.spent += bytes;
    }

    /// For the next read.
    pub fn limit(&self) -> Limit {
        let bytes = self.bytes.saturating_sub(self.spent + OVERSHOOT);
        Limit { bytes, deadline: Some(self.granted_at + PASS_TIME) }
    }

    pub fn is_spent(&self) -> bool {
        self.limit().bytes == 0 || self.granted_at.elapsed() >= PASS_TIME
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    /// What each pass reads, if one is asked for each second and each goes as far as it may.
    fn passes(budget: &Budget, grant: fn(&Budget, Instant) -> Option<Allowance>) -> Vec<u64> {
        let start = Instant::now();
        let pass = |second| {
            let Some(mut allowance) = grant(budget, start + Duration::from_secs(second)) else {
                return 0;
            };
            let bytes = allowance.limit().bytes + OVERSHOOT;
            allowance.spend(bytes);
            assert!(allowance.is_spent());
            budget.settle(allowance);
            bytes
        };
        (0..180).map(pass).collect()
    }

    #[test]
    fn a_pass_reads_8_mib_and_a_minute_16() {
        let read = passes(&Budget::default(), Budget::for_live);
        assert_eq!(read.iter().max(), Some(&(8 << 20)));
        assert_eq!(read.windows(60).map(|minute| minute.iter().sum()).max(), Some(16_u64 << 20));
        assert_eq!(read.iter().sum::<u64>(), 48 << 20);
    }

    #[test]
    fn a_backfill_leaves_room_for_live_sessions() {
        let budget = Budget::default();
        passes(&budget, Budget::for_backfill);
        assert!(budget.for_live(Instant::now() + Duration::from_secs(179)).is_some());
    }

    #[test]
    fn a_pass_ends_after_250_ms() {
        let now = Instant::now();
        let allowance = Budget::default().for_live(now).unwrap();
        assert_eq!(allowance.limit().deadline, Some(now + Duration::from_millis(250)));
    }
}
