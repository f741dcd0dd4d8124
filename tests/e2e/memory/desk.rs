//! The machine `desk`, speaking for its hooks and its worker over HTTP.

use hangar_tests::{Api, Reply};
use serde_json::{Value, json};
use sha2::{Digest, Sha256};

use super::KESTREL;
use crate::documents::with;
use crate::packages::Catalog;

pub struct Desk(pub Api);

pub fn sha256(text: &str) -> String {
    hex::encode(Sha256::digest(text))
}

pub fn text(offer: &Value) -> &str {
    offer["text"].as_str().unwrap_or_else(|| panic!("no offer: {offer}"))
}

/// What a reader sends when it finds the whole of a start's offer.
pub fn sighting(offer: &Value) -> Value {
    json!({ "contract": offer["id"], "site": "start", "whole": sha256(text(offer)), "units": [] })
}

impl Catalog {
    pub(super) async fn machine(&self, name: &str) -> Desk {
        Desk(self.server.anonymous().with_token(&self.server.token("machine", name).await))
    }

    /// A change to Codex's capture, in a project or in all.
    pub(super) async fn consent(&self, action: &str, project: Option<&str>, notice: u8) -> Value {
        let change = json!({
            "action": action, "agent": "codex", "grant": "capture",
            "project": project, "all": project.is_none(), "notice": notice,
        });
        self.api.post("/api/memory/consent", &change).await.ok()
    }

    pub(super) async fn delivery(&self, offer: &Value) -> Value {
        self.get(&format!("/api/memory/deliveries/{}", offer["id"].as_str().unwrap())).await
    }
}

impl Desk {
    /// The reply to Codex's hook at the start of the session `one` in kestrel, with these changes.
    pub async fn hook(&self, changes: &[(&str, Value)]) -> Value {
        let start =
            json!({ "agent": "codex", "event": "start", "session": "one", "folder": KESTREL });
        self.0.post("/api/hooks/offers", &with(start, changes)).await.ok()
    }

    pub async fn offer(&self, changes: &[(&str, Value)]) -> Value {
        self.hook(changes).await["offer"].clone()
    }

    pub async fn edit(&self, file: &str) -> Value {
        self.offer(&[("event", json!("edit")), ("files", json!([format!("{KESTREL}/{file}")]))])
            .await
    }

    /// An empty batch for that session, under what is allowed now.
    pub async fn batch(&self) -> Value {
        let plan = self.0.get("/api/worker/capture").await.ok();
        let mut checkouts = plan["checkouts"].as_array().unwrap().iter();
        let checkout = &checkouts.find(|it| it["path"] == KESTREL).unwrap()["id"];
        let source = &plan["sources"][0];
        let own =
            source["exceptions"].as_array().unwrap().iter().find(|it| it["checkout"] == *checkout);
        let periods = own.map_or(&source["everywhere"], |own| &own["periods"]);
        json!({ "agent": "codex", "session": "one", "version": "1.2.3", "checkout": checkout, "periods": periods })
    }

    pub async fn send(&self, batch: &Value, changes: &[(&str, Value)]) -> Reply {
        self.0.post("/api/worker/capture", &with(batch.clone(), changes)).await
    }

    pub async fn capture(&self, changes: &[(&str, Value)]) {
        let reply = self.send(&self.batch().await, changes).await;
        assert_eq!(reply.status, 204, "{reply:?}");
    }
}
