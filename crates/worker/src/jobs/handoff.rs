//! Lists conversations or hands one off, among those that were held inside this machine's roots.

use std::path::{Path, PathBuf};

use hangar_api::handoff::{
    HandoffAnswer, HandoffOrder, HandoffQuestion, HandoffTarget, HandoffWish, MAX_LISTED,
};
use hangar_api::jobs::{JobFailureCode, JobResult};
use hangar_handoff::{Delivery, Error, Finder, Parcel, Stores};
use jiff::Timestamp;

use super::{Job, Setback, failure};
use crate::capture::apart;

const USUALLY_LISTED: u32 = 50;

pub async fn run(job: Job<'_>) -> Result<JobResult, Setback> {
    let lost = |what: &str| failure(JobFailureCode::Other, what, "Try it again");
    let question = job.assignment.handoff.clone();
    let question = question.ok_or_else(|| lost("The request did not reach this machine"))?;
    let stores =
        Stores::from_environment().ok_or_else(|| lost("This account has no home folder"))?;
    let (roots, bundles) = (job.policy.roots, job.worker.home.path().join("bundles"));
    match apart(move || answer(&question, &stores, &roots, &bundles)).await {
        Ok(answer) => Ok(JobResult::Relayed { answer: Some(answer) }),
        Err(error) => Err(failure(code(&error), &error, error.hint()).into()),
    }
}

fn answer(
    question: &HandoffQuestion,
    stores: &Stores,
    roots: &[PathBuf],
    bundles: &Path,
) -> Result<HandoffAnswer, Error> {
    let roots = Vec::from_iter(roots.iter().map(|root| Finder::within(root)));
    // Only compared, since merely resolving a path from the server could reach another host.
    let is_asked = |folder: &Path| match &question.folders {
        Some(asked) => asked.iter().any(|it| folder.starts_with(it)),
        None => true,
    };
    let admits =
        |folder: &Path| is_asked(folder) && roots.iter().any(|is_inside| is_inside(folder));
    let finder = Finder { stores, admits: &admits };
    match &question.wish {
        HandoffWish::List { search, limit } => {
            let limit = limit.unwrap_or(USUALLY_LISTED).min(MAX_LISTED) as usize;
            Ok(HandoffAnswer::List(match search {
                Some(text) => finder.search(text, limit, &|_, _| {})?,
                None => finder.list(limit),
            }))
        }
        HandoffWish::Handoff(order) => hand_off(&finder, order, question.by_agent, bundles),
    }
}

fn hand_off(
    finder: &Finder,
    order: &HandoffOrder,
    by_agent: bool,
    bundles: &Path,
) -> Result<HandoffAnswer, Error> {
    let name = format!("conversation-{}.json", Timestamp::now().strftime("%Y%m%dT%H%M%S%3fZ"));
    let file = (order.target == HandoffTarget::Bundle).then(|| bundles.join(name));
    let delivery = Delivery { order, stores: finder.stores, folder: None, file };
    delivery.check()?;
    let found = match &order.id {
        Some(id) => finder.by_id(id.trim())?,
        None => finder.newest(by_agent)?,
    };
    if by_agent && order.target.program() == Some(found.agent()) {
        return Err(Error::BadOrder(format!(
            "The conversation is {}'s already",
            found.agent().name()
        )));
    }
    Ok(HandoffAnswer::Handoff(Box::new(Parcel::read(&found)?.send(&delivery)?)))
}

fn code(error: &Error) -> JobFailureCode {
    match error {
        Error::NoneHere
        | Error::UnknownId(_)
        | Error::Ambiguous { .. }
        | Error::TwoActive(..)
        | Error::Empty => JobFailureCode::NoConversation,
        Error::TooLarge(_) => JobFailureCode::TooLarge,
        Error::TooNew(_) => JobFailureCode::FormatTooNew,
        Error::NoFolder(_) => JobFailureCode::FolderUnavailable,
        _ => JobFailureCode::Other,
    }
}
