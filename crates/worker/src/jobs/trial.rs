//! Tries one check, for the owner who is writing it.

use std::time::{Duration, Instant};

use hangar_api::jobs::{JobFailureCode, JobResult};
use hangar_api::patrol::{DueCheck, DueUnit};
use hangar_scanner::checks;

use super::{Job, Setback, failure};
use crate::apart;

const TIME_TO_BEGIN: Duration = Duration::from_secs(30);

pub async fn run(job: Job<'_>) -> Result<JobResult, Setback> {
    let lost = |what: &str| failure(JobFailureCode::Other, what, "Try it again");
    let asked = job.folder.zip(job.assignment.check.clone());
    let (folder, expect) = asked.ok_or_else(|| lost("The check did not reach this machine"))?;
    let check = DueCheck { id: String::new(), revision: 0, expect, wants_history: false };
    let units = [DueUnit { checks: vec![check], ..DueUnit::default() }];
    let report =
        apart(move || checks::patrol(&folder, &units, Instant::now() + TIME_TO_BEGIN)).await;
    let made = report.units.into_iter().flat_map(|unit| unit.checks).next();
    let finding = made.ok_or_else(|| lost("The check could not be made"))?.finding;
    Ok(JobResult::TryCheck { finding, branch: report.branch, head: report.head })
}
