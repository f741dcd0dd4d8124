//! Notifications, against a receiver and a mail server on loopback.
//!
//! Time passes by moving the database's dates back.

mod batches;
mod channels;
mod commands;
mod events;
mod forms;
mod mail;
pub mod receiver;
mod retries;
mod silence;
mod unbacked;

use std::ops::Deref;
use std::process::Command;
use std::sync::atomic::{AtomicU32, Ordering};

use hangar_mocks::Mocks;
use hangar_tests::{Machine, Reply, TestDatabase, TestServer, until_ready};
use reqwest::Method;
use serde_json::{Value, json};

use self::receiver::Receiver;
use crate::documents::{checkout, days_ago, with};
use crate::packages::{Catalog, asking};

const SITE: &str = "https://hangar.example";
/// Every table whose dates bear on what is told, but for `notifier`, which says when a server ran.
const DATED_TABLES: &str = "channels deliveries notices unbacked_spells snoozes downtimes projects \
                            checkouts snapshots machines workers commit_log advisory_dismissals";

/// A catalog, and a receiver for its channels.
struct Scene {
    catalog: Catalog,
    receiver: Receiver,
}

impl Deref for Scene {
    type Target = Catalog;

    fn deref(&self) -> &Catalog {
        &self.catalog
    }
}

impl Scene {
    async fn start() -> Self {
        Self::start_with(&[]).await
    }

    async fn start_with(variables: &[(&str, &str)]) -> Self {
        let mocks = Mocks::start();
        let mut host = asking(&mocks);
        for (name, value) in variables {
            host.set(name, value);
        }
        let server = TestServer::start_at(TestDatabase::create().await, host).await;
        let catalog = Catalog { api: server.operator(), mocks, server };
        Self { catalog, receiver: Receiver::start() }
    }

    async fn send(&self, method: Method, path: &str, body: Value) -> Reply {
        Reply::to(self.api.request(method, path).json(&body)).await
    }

    /// Adds a channel that posts to the receiver's `/NAME`, and returns its id.
    async fn add(&self, kind: &str, name: &str, changes: &[(&str, Value)]) -> i64 {
        let form = json!({ "kind": kind, "name": name, "url": self.receiver.url(name) });
        let saved = self.api.post("/api/channels", &with(form, changes)).await.ok();
        saved["channel"]["id"].as_i64().unwrap()
    }

    /// A webhook that has had its first look, so that what follows is news and no summary.
    async fn hook(&self) -> i64 {
        let id = self.add("webhook", "hook", &[]).await;
        self.rest().await;
        id
    }

    async fn change(&self, id: i64, form: Value) -> Reply {
        self.send(Method::PATCH, &format!("/api/channels/{id}"), form).await
    }

    async fn test(&self, id: i64) -> Value {
        self.api.post(&format!("/api/channels/{id}/test"), &json!({})).await.ok()
    }

    async fn last_delivery(&self) -> Value {
        self.get("/api/deliveries").await["items"][0].clone()
    }

    /// Waits until `query` counts no row.
    async fn until_none(&self, query: &str) {
        let db = self.server.database.connect().await;
        let count = async || db.query(query, &[]).await.unwrap().len();
        let complaint = |_: &usize| format!("gave up on {query}\n{}", self.server.log());
        until_ready(count, |rows: &usize| *rows == 0, complaint).await;
    }

    /// Waits until the server has done all that is due.
    async fn rest(&self) {
        // Any write cuts the server's pause short.
        static WRITES: AtomicU32 = AtomicU32::new(0);
        self.server.token("viewer", &format!("v{}", WRITES.fetch_add(1, Ordering::Relaxed))).await;
        self.until_none(
            "SELECT FROM channels,
                 LATERAL (SELECT min(id) AS head FROM deliveries WHERE channel_id = channels.id AND finished_at IS NULL) AS outbox
             WHERE NOT is_paused AND CASE WHEN head IS NULL THEN look_by <= now() OR brief_due_at <= now()
                 ELSE (SELECT state = 'sending' OR due_at <= now() FROM deliveries WHERE id = head) END",
        )
        .await;
    }

    /// Runs statements while no replica looks for news.
    async fn between_looks(&self, statements: &str) {
        self.sql(&format!("BEGIN; SELECT FROM notifier FOR UPDATE; {statements}; COMMIT")).await;
    }

    /// Has each channel look for news once, with no time passing.
    async fn look(&self) {
        self.until_none(
            "SELECT FROM enrichment WHERE lease_expires_at > now()
                 OR EXISTS (SELECT FROM listings WHERE dependencies_hash <> looked_up_hash)",
        )
        .await;
        self.between_looks("UPDATE channels SET look_by = now()").await;
        self.rest().await;
    }

    /// Has what is new found, held through a quiet half minute, and tried once.
    async fn settle(&self) {
        self.look().await;
        self.between_looks(
            "UPDATE channels SET held_grew_at = held_grew_at - interval '31 seconds';
             UPDATE projects SET created_at = created_at - interval '31 seconds'",
        )
        .await;
        self.look().await;
    }

    /// The text of each webhook that arrives once things settle.
    async fn news(&self) -> Vec<String> {
        self.settle().await;
        let text = |post: receiver::Post| post.json["text"].as_str().unwrap().to_owned();
        self.receiver.take().into_iter().map(text).collect()
    }

    async fn hears_nothing(&self, why: &str) {
        assert_eq!(self.news().await, [""; 0], "{why}");
    }

    /// As if that long had passed with the server running.
    async fn wait(&self, interval: &str) {
        self.move_back(DATED_TABLES, interval).await;
    }

    /// As if that long had passed with no server running.
    async fn wait_while_down(&self, interval: &str) {
        self.move_back(&format!("{DATED_TABLES} notifier"), interval).await;
    }

    async fn move_back(&self, tables: &str, interval: &str) {
        self.between_looks(&format!(
            "DO $$ DECLARE step text; BEGIN FOR step IN
                 SELECT format('UPDATE %I SET %s', table_name,
                               string_agg(format('%1$I = %1$I - interval %2$L', column_name, '{interval}'), ', '))
                 FROM information_schema.columns
                 WHERE table_name = ANY (string_to_array('{tables}', ' ')) AND udt_name = 'timestamptz'
                 GROUP BY table_name
             LOOP EXECUTE step; END LOOP; END $$"
        ))
        .await;
    }
}

/// A project with a commit that no remote has had for so many days.
fn unpushed(name: &str, days: i64) -> Value {
    let branch = json!({ "name": "main", "tip": "tip", "commits": 1, "oldest_at": days_ago(days) });
    with(
        checkout(&format!("/code/{name}")),
        &[("git.unpushed", json!(1)), ("git.unpushed_branches", json!([branch]))],
    )
}

/// The Python that has aiosmtpd, wherever `cargo xtask setup` put it.
fn python(machine: &Machine) -> Command {
    let command = |program| {
        let mut command = machine.command(program);
        command.env("PYTHONPATH", concat!(env!("CARGO_MANIFEST_DIR"), "/../target/python"));
        command
    };
    let has_aiosmtpd = |program: &&'static str| {
        let import = command(*program).args(["-c", "import aiosmtpd"]).output();
        import.is_ok_and(|output| output.status.success())
    };
    let found = ["/usr/bin/python3", "python3", "python"].into_iter().find(has_aiosmtpd);
    command(found.expect("a Python with aiosmtpd: run `cargo xtask setup`"))
}
