//! Marks, exclusions, merges, splits, second copies and the brief.

mod brief;
mod commands;
mod identity;
mod merging;
mod second_copy;
mod upgrade;
mod visibility;

use hangar_tests::{Machine, Reply, TestServer};
use reqwest::Method;
use serde_json::{Value, json};

use crate::documents::{column, scan, with};

/// A server, with the operator's requests in short.
struct Catalog(TestServer);

impl Catalog {
    async fn start() -> Self {
        Self(TestServer::start().await)
    }

    async fn send(&self, method: Method, path: &str, body: Value) -> Reply {
        Reply::to(self.0.operator().request(method, &format!("/api/{path}")).json(&body)).await
    }

    async fn get(&self, path: &str) -> Value {
        self.0.operator().get(&format!("/api/{path}")).await.ok()
    }

    async fn ingest(&self, machine: &str, projects: impl IntoIterator<Item = Value>) -> Value {
        let scan = with(scan(projects), &[("machine", json!(machine))]);
        self.send(Method::POST, "ingest", scan).await.ok()
    }

    /// The slugs in a list, sorted.
    async fn slugs(&self, path: &str) -> String {
        let page = self.get(path).await;
        let mut slugs = column(&page["items"], "slug");
        assert_eq!(page["total"], slugs.len(), "{path}");
        slugs.sort_unstable();
        slugs.join(" ")
    }

    /// A project's checkouts as `machine:path`, sorted.
    async fn places(&self, slug: &str) -> String {
        let checkouts = &self.get(&format!("projects/{slug}")).await["checkouts"];
        let places = column(checkouts, "machine").into_iter().zip(column(checkouts, "path"));
        let mut places = Vec::from_iter(places.map(|(machine, path)| format!("{machine}:{path}")));
        places.sort_unstable();
        places.join(" ")
    }

    async fn patch(&self, slug: &str, part: &str, patch: Value) -> Value {
        self.send(Method::PATCH, &format!("projects/{slug}/{part}"), patch).await.ok()
    }

    async fn merge(&self, from: &str, into: &str) -> Reply {
        self.send(Method::POST, &format!("projects/{into}/merge"), json!({ "from": from })).await
    }

    async fn split(&self, slug: &str, path: &str) -> Reply {
        let page = self.get(&format!("projects/{slug}")).await;
        let found = page["checkouts"].as_array().unwrap().iter().find(|it| it["path"] == path);
        let body = json!({ "checkout": found.unwrap()["id"] });
        self.send(Method::POST, &format!("projects/{slug}/split"), body).await
    }

    /// A machine whose commands are the operator's.
    fn terminal(&self) -> Machine {
        self.0.console()
    }
}

/// The same checkout in another folder.
fn at(path: &str, checkout: &Value) -> Value {
    with(checkout.clone(), &[("path", json!(path))])
}
