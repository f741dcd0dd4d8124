//! A call's way through the ledger: reserved, sent, and then settled.

use std::time::Duration;

use hangar_api::spend::{
    CallFamily, CallState, CallUpdate, ConnectedModel, HeldJob, NewCall, Tokens,
};
use hangar_client::Client;
use jiff::tz::TimeZone;

use crate::Error;

const SETTLE_PATIENCE: Duration = Duration::from_secs(5);

/// What a call is booked as.
#[derive(Debug, Clone, Copy)]
pub struct Charge {
    pub family: CallFamily,
    /// How many more calls the same work needs.
    pub following: u32,
    pub job: Option<HeldJob>,
}

impl From<CallFamily> for Charge {
    fn from(family: CallFamily) -> Self {
        Self { family, following: 0, job: None }
    }
}

/// `call` is not begun until the ledger has it as sent.
pub(crate) async fn booked<T>(
    ledger: &Client,
    Charge { family, following, job }: Charge,
    to: ConnectedModel,
    call: impl Future<Output = Result<T, Error>>,
    tokens: fn(&T) -> Tokens,
) -> Result<T, Error> {
    let time_zone = TimeZone::system().iana_name().map(str::to_owned);
    let id = ledger.reserve_call(&NewCall { family, to, time_zone, following, job }).await?.id;
    let mark = async |state, tokens| ledger.update_call(id, &CallUpdate { state, tokens }).await;
    mark(CallState::Sent, Tokens::default()).await?;
    let outcome = call.await;
    let (state, tokens) = match &outcome {
        Ok(reply) => (CallState::Completed, tokens(reply)),
        Err(Error::Unreachable(_)) => (CallState::Released, Tokens::default()),
        Err(Error::Refused { status: ..500, .. }) => (CallState::Completed, Tokens::default()),
        Err(_) => (CallState::Uncertain, Tokens::default()),
    };
    // A call that is never settled still counts, so a paid answer need not be lost over this.
    tokio::time::timeout(SETTLE_PATIENCE, mark(state, tokens)).await.ok();
    outcome
}
