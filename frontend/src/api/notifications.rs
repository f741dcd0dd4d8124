//! Channels, what was sent to them, and snoozed risks.

use hangar_api::notifications::{
    ChannelForm, ChannelList, Delivery, DeliveryList, DeliveryQuery, NewSnooze, SavedChannel,
    SnoozeList,
};

use super::client::{self, Method};
use super::{ApiError, Get, Topic, segment};
use crate::navigation::with_query;

/// The server gives a test 45 seconds.
const TEST_TIMEOUT_MS: u32 = 60_000;

pub fn channels() -> Get<ChannelList> {
    Get::new("/api/channels").about(Topic::Machines)
}

fn channel(id: i64) -> String {
    format!("/api/channels/{id}")
}

pub fn deliveries(query: &DeliveryQuery) -> Get<DeliveryList> {
    Get::new(with_query("/api/deliveries", query)).about(Topic::Machines)
}

/// Without an id, it adds one.
pub async fn save_channel(id: Option<i64>, form: ChannelForm) -> Result<SavedChannel, ApiError> {
    match id {
        Some(id) => client::submit(Method::PATCH, &channel(id), &form).await,
        None => client::post(&channels().address, &form).await,
    }
}

pub async fn remove_channel(id: i64) -> Result<(), ApiError> {
    client::command(Method::DELETE, &channel(id)).await
}

pub async fn test_channel(id: i64) -> Result<Delivery, ApiError> {
    client::ask_within(TEST_TIMEOUT_MS, Method::POST, &format!("{}/test", channel(id))).await
}

pub fn snoozes() -> Get<SnoozeList> {
    Get::new("/api/snoozes").about(Topic::Machines)
}

/// What no channel is to hear of for a while.
#[derive(Clone, PartialEq)]
pub enum Snoozable {
    /// A checkout's unbacked work.
    Checkout(i64),
    /// A machine's silence.
    Machine(String),
}

impl Snoozable {
    fn address(&self) -> String {
        match self {
            Self::Checkout(id) => format!("/api/checkouts/{id}/snooze"),
            Self::Machine(name) => format!("/api/machines/{}/snooze", segment(name)),
        }
    }
}

pub async fn snooze((subject, days): (Snoozable, u32)) -> Result<SnoozeList, ApiError> {
    client::submit(Method::PUT, &subject.address(), &NewSnooze { days }).await
}

pub async fn end_snooze(subject: Snoozable) -> Result<(), ApiError> {
    client::command(Method::DELETE, &subject.address()).await
}
