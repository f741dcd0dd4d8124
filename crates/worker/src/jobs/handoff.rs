//! Lists conversations or hands one off, among those that were held inside this machine's roots.

use std::path::{Path, PathBuf};

use hangar_api::handoff::{
    ConversationList, DigestKind, HandoffAnswer, HandoffOrder, HandoffQuestion, HandoffTarget,
    HandoffWish, MAX_LISTED,
};
use hangar_api::jobs::{JobClass, JobFailureCode, JobResult};
use hangar_handoff::{Delivery, Error, Finder, Parcel, Stores};
use hangar_models::{Model, digest};
use jiff::Timestamp;

use super::{Job, Setback, failure};
use crate::apart;

const USUALLY_LISTED: u32 = 50;

pub async fn run(job: Job<'_>) -> Result<JobResult, Setback> {
    let lost = |what: &str| failure(JobFailureCode::Other, what, "Try it again");
    let question = job.assignment.handoff.clone();
    let question = question.ok_or_else(|| lost("The request did not reach this machine"))?;
    let stores =
        Stores::from_environment().ok_or_else(|| lost("This account has no home folder"))?;
    let (roots, bundles) = (job.policy.roots, job.worker.home.path().join("bundles"));
    let is_by_model =
        matches!(&question.wish, HandoffWish::Handoff(order) if order.digest == DigestKind::Model);
    if is_by_model && (question.by_agent || !job.policy.classes.contains(&JobClass::Model)) {
        return Err(hangar_models::Error::NotConnected.into());
    }
    let model = is_by_model.then(|| Model::of(&job.worker.home)).transpose()?;
    let failed = |error: Error| failure(code(&error), &error, error.hint());
    let own = stores.clone();
    let answer =
        match apart(move || prepare(question, &own, &roots, &bundles)).await.map_err(failed)? {
            Prepared::List(list) => HandoffAnswer::List(list),
            Prepared::Handoff(mut parcel, order, file) => {
                if let Some(model) = model.filter(|_| !order.dry_run) {
                    let (ledger, windows) = (job.worker.link.client(), parcel.windows());
                    parcel.sum_up(
                        &model.label(),
                        &digest::write(&model, &ledger, &windows, |_| {}).await?,
                    );
                }
                let send = move || {
                    parcel.send(&Delivery { order: &order, stores: &stores, folder: None, file })
                };
                HandoffAnswer::Handoff(Box::new(apart(send).await.map_err(failed)?))
            }
        };
    Ok(JobResult::Relayed { answer: Some(answer) })
}

enum Prepared {
    List(ConversationList),
    /// With the file of a bundle.
    Handoff(Box<Parcel>, HandoffOrder, Option<PathBuf>),
}

fn prepare(
    question: HandoffQuestion,
    stores: &Stores,
    roots: &[PathBuf],
    bundles: &Path,
) -> Result<Prepared, Error> {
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
            Ok(Prepared::List(match search {
                Some(text) => finder.search(text, limit, &|_, _| {})?,
                None => finder.list(limit),
            }))
        }
        HandoffWish::Handoff(order) => pack(&finder, order, question.by_agent, bundles),
    }
}

fn pack(
    finder: &Finder,
    order: &HandoffOrder,
    by_agent: bool,
    bundles: &Path,
) -> Result<Prepared, Error> {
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
    let parcel = Parcel::read(&found)?;
    if order.digest == DigestKind::Model {
        parcel.rehearse(&delivery)?;
    }
    Ok(Prepared::Handoff(parcel.into(), order.clone(), delivery.file))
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
