//! Handoffs on other machines, and receipts.

use hangar_api::Page;
use hangar_api::handoff::{
    HandoffReceipt, HandoffReceiptQuery, HandoffRequest, NewHandoffReceipt, NewHandoffRequest,
};
use reqwest::Method;

use crate::{Client, Error};

impl Client {
    pub async fn request_handoff(
        &self,
        wanted: &NewHandoffRequest,
    ) -> Result<HandoffRequest, Error> {
        self.json(self.request(Method::POST, &["handoff-requests"]).json(wanted)).await
    }

    pub async fn read_handoff_request(&self, job: i64) -> Result<HandoffRequest, Error> {
        self.json(self.request(Method::POST, &["handoff-requests", &job.to_string(), "read"])).await
    }

    pub async fn keep_handoff_receipt(&self, receipt: &NewHandoffReceipt) -> Result<(), Error> {
        self.send(self.request(Method::POST, &["handoffs"]).json(receipt)).await.map(drop)
    }

    pub async fn handoffs(
        &self,
        query: &HandoffReceiptQuery,
    ) -> Result<Page<HandoffReceipt>, Error> {
        self.json(self.request(Method::GET, &["handoffs"]).query(query)).await
    }
}
