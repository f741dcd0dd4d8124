//! Channels, their deliveries, and snoozes.

use hangar_api::notifications::{
    ChannelForm, ChannelList, Delivery, DeliveryList, DeliveryQuery, NewSnooze, SavedChannel,
    SnoozeList,
};
use reqwest::{Method, RequestBuilder};

use crate::{Client, Error};

#[derive(Debug, Clone, PartialEq, Eq)]
pub enum Snoozable {
    Checkout(i64),
    /// By its slug.
    Project(String),
    /// Its silence, by its name.
    Machine(String),
}

impl Client {
    pub async fn channels(&self) -> Result<ChannelList, Error> {
        self.json(self.request(Method::GET, &["channels"])).await
    }

    pub async fn add_channel(&self, form: &ChannelForm) -> Result<SavedChannel, Error> {
        self.json(self.request(Method::POST, &["channels"]).json(form)).await
    }

    pub async fn change_channel(&self, id: i64, form: &ChannelForm) -> Result<SavedChannel, Error> {
        self.json(self.request(Method::PATCH, &["channels", &id.to_string()]).json(form)).await
    }

    pub async fn remove_channel(&self, id: i64) -> Result<(), Error> {
        self.send(self.request(Method::DELETE, &["channels", &id.to_string()])).await.map(drop)
    }

    pub async fn test_channel(&self, id: i64) -> Result<Delivery, Error> {
        self.json(self.request(Method::POST, &["channels", &id.to_string(), "test"])).await
    }

    pub async fn deliveries(&self, query: &DeliveryQuery) -> Result<DeliveryList, Error> {
        self.json(self.request(Method::GET, &["deliveries"]).query(query)).await
    }

    pub async fn snoozes(&self) -> Result<SnoozeList, Error> {
        self.json(self.request(Method::GET, &["snoozes"])).await
    }

    pub async fn snooze(&self, what: &Snoozable, snooze: &NewSnooze) -> Result<SnoozeList, Error> {
        self.json(self.snooze_request(Method::PUT, what).json(snooze)).await
    }

    pub async fn end_snooze(&self, what: &Snoozable) -> Result<SnoozeList, Error> {
        self.json(self.snooze_request(Method::DELETE, what)).await
    }

    fn snooze_request(&self, method: Method, what: &Snoozable) -> RequestBuilder {
        match what {
            Snoozable::Checkout(id) => {
                self.request(method, &["checkouts", &id.to_string(), "snooze"])
            }
            Snoozable::Project(slug) => self.request(method, &["projects", slug, "snooze"]),
            Snoozable::Machine(name) => self.request(method, &["machines", name, "snooze"]),
        }
    }
}
