//! On this machine's own stores, with or without a server.

use std::path::Path;
use std::time::Duration;

use hangar_api::handoff::{
    DigestKind, Handoff, HandoffAnswer, HandoffOrder, HandoffTier, HandoffWish, NewHandoffReceipt,
};
use hangar_handoff::{Delivery, Error, Finder, Found, Parcel, Stores};
use hangar_local::TokenFile;
use hangar_models::digest;
use hangar_scanner::outline;

use super::Args;
use crate::commands::models;
use crate::context::Context;
use crate::failure::{Exit, Failure};
use crate::terminal::progress::Progress;
use crate::terminal::{self, Tone, printable};
use crate::views::words::count;

/// Someone is waiting to go on with their work.
const RECEIPT_PATIENCE: Duration = Duration::from_secs(2);

impl From<Error> for Failure {
    fn from(error: Error) -> Self {
        let is_usage =
            matches!(error, Error::BadOrder(_) | Error::Ambiguous { .. } | Error::Exists(_));
        Self::new(if is_usage { Exit::Refused } else { Exit::Failed }, &error, error.hint())
    }
}

pub async fn answer(args: &Args, context: &Context) -> Result<HandoffAnswer, Failure> {
    let homeless = || Failure::new(Exit::Refused, "This account has no home folder", "Set HOME");
    let stores = Stores::from_environment().ok_or_else(homeless)?;
    let all = Finder { stores: &stores, admits: &|_| true };
    let most = |limit: Option<u32>| limit.map_or(usize::MAX, |limit| limit as usize);
    Ok(match args.wish() {
        HandoffWish::List { search: None, limit } => HandoffAnswer::List(all.list(most(limit))),
        HandoffWish::List { search: Some(text), limit } => {
            let progress = Progress::start("Searching");
            let tell = |done, total| progress.count("Searching", done, total);
            HandoffAnswer::List(all.search(&text, most(limit), &tell)?)
        }
        HandoffWish::Handoff(order) => {
            let done = hand_off(args, &order, &all, context).await?;
            keep_receipt(&done, context).await;
            HandoffAnswer::Handoff(Box::new(done))
        }
    })
}

async fn hand_off(
    args: &Args,
    order: &HandoffOrder,
    all: &Finder<'_>,
    context: &Context,
) -> Result<Handoff, Failure> {
    let real =
        |folder: &Path| dunce::canonicalize(folder).map_err(|_| Error::NoFolder(folder.into()));
    let folder = args.folder.as_deref().map(real).transpose()?;
    let mut delivery = Delivery { order, stores: all.stores, folder, file: args.out.clone() };
    let is_copy = delivery.check()? != HandoffTier::Brief && order.target.program().is_some();
    let progress = Progress::start("Handing off");
    let mut parcel = match (&args.from, &order.id) {
        (Some(bundle), _) => Parcel::open(bundle)?,
        (None, Some(id)) => Parcel::read(&all.by_id(id.trim())?)?,
        (None, None) => Parcel::read(&newest_in(&real(Path::new("."))?, all.stores)?)?,
    };
    if args.from.is_some() && is_copy && delivery.folder.is_none() {
        let policy = context.home().ok().and_then(|home| home.policy().ok()).unwrap_or_default();
        delivery.folder = Some(parcel.find_checkout(&real(Path::new("."))?, &policy.roots)?);
    }
    if order.digest == DigestKind::Model && !order.dry_run {
        drop(progress);
        sum_up(&mut parcel, &delivery, context).await?;
    }
    Ok(parcel.send(&delivery)?)
}

async fn sum_up(
    parcel: &mut Parcel,
    delivery: &Delivery<'_>,
    context: &Context,
) -> Result<(), Failure> {
    let (model, ledger) = models::own_model(context)?;
    let calls = parcel.rehearse(delivery)?.model_calls;
    terminal::note(&format!(
        "The digest takes {} to {}.",
        count(calls, "call"),
        printable(&model.label())
    ));
    if calls > 1 && context.may_act() {
        context.require("Go on?")?;
    }
    let (windows, progress) = (parcel.windows(), Progress::start("Summing up"));
    let tell = |done| progress.count("Summing up", done, windows.len());
    parcel.sum_up(&model.label(), &digest::write(&model, &ledger, &windows, tell).await?);
    Ok(())
}

/// Of this very folder or, failing that, of any in the repository that it lies in.
fn newest_in(here: &Path, stores: &Stores) -> Result<Found, Error> {
    let is_here = |folder: &Path| dunce::canonicalize(folder).is_ok_and(|it| it == here);
    let top = outline::top(here);
    let is_near =
        |folder: &Path| dunce::canonicalize(folder).is_ok_and(|it| outline::top(&it) == top);
    let newest = |admits| Finder { stores, admits }.newest(false);
    newest(&is_here).or_else(|_| newest(&is_near))
}

/// The handoff stands whether or not this works.
async fn keep_receipt(done: &Handoff, context: &Context) {
    let Some((record, client)) = done.record().zip(context.client(TokenFile::Machine).ok()) else {
        return;
    };
    let receipt = NewHandoffReceipt { folder: done.folder.clone(), record };
    let cause =
        match tokio::time::timeout(RECEIPT_PATIENCE, client.keep_handoff_receipt(&receipt)).await {
            Ok(Ok(())) => return,
            Ok(Err(error)) => error.to_string(),
            Err(_) => "The server did not answer in time".to_owned(),
        };
    terminal::note(&Tone::Quiet.paint(&format!("No receipt was stored. {cause}.")));
}
