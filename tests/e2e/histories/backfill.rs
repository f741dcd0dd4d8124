use std::fs;

use super::*;

impl Desk {
    fn old_session(&self, name: &str, days: &[&str]) -> Recorder {
        let mut session = self.session(Format::Claude, name);
        for day in days {
            session.clock = Some(format!("2020-03-{day}T23:59:59Z").parse().unwrap());
            session.play(&[create(&format!("{name}-{day}"))]);
        }
        session
    }

    /// Returns the job's route.
    async fn ask_backfill(&self, plan: &Value) -> String {
        let range = json!({ "agent": "claude-code", "from": "2020-03-02", "until": "2020-03-03" });
        let task = json!({ "kind": "backfill", "range": range, "plan": plan });
        let job = json!({ "machine": "laptop", "task": task });
        format!("/api/jobs/{}", self.server.operator().post("/api/jobs", &job).await.ok()["id"])
    }

    async fn ended(&self, job: &str) -> Value {
        self.until(job, |job| !job["finished_at"].is_null()).await
    }

    async fn preview(&self) -> Value {
        self.ended(&self.ask_backfill(&Value::Null).await).await["result"]["plan"].take()
    }
}

#[tokio::test(flavor = "multi_thread")]
async fn older_history_is_read_only_as_previewed() {
    let mut desk = Desk::start().await;
    let long = desk.old_session("long", &["01", "02", "03", "04"]);
    desk.old_session("late", &["04"]);
    desk.allow(Format::Claude, 2).await;
    let plan = desk.preview().await;
    let bytes = fs::metadata(&long.file).unwrap().len();
    assert_eq!(plan, json!({ "id": plan["id"], "sessions": 1, "bytes": bytes, "model_calls": 0 }));

    desk.old_session("found", &["02"]);
    let stale = desk.ended(&desk.ask_backfill(&plan["id"]).await).await;
    assert_eq!(stale["failure"]["hint"], "Ask for a new preview");
    assert_eq!(desk.until("/api/memory/status", |_| true).await["facts"], 0);

    let plan = desk.preview().await;
    for _ in 0..2 {
        let job = desk.ended(&desk.ask_backfill(&plan["id"]).await).await;
        assert_eq!(
            job["result"]["read"],
            json!({ "sessions": 2, "bytes": plan["bytes"], "facts": 4 })
        );
        assert_eq!(desk.until("/api/memory/status", |_| true).await["facts"], 4);
    }
    assert_eq!(desk.edits_up_to("long-02").await, ["found-02", "long-02", "long-03"]);
}

/// It is more than a minute's budget, so it is still running when it is stopped.
#[tokio::test(flavor = "multi_thread")]
async fn a_long_backfill_shows_progress_and_ends_when_cancelled_or_revoked() {
    let mut desk = Desk::start().await;
    let mut session = desk.old_session("long", &["02"]);
    session.append(format!("{}\n", " ".repeat(1 << 18)).repeat(400).as_bytes());
    session.play(&[create("last")]);
    desk.allow(Format::Claude, 2).await;
    let plan = desk.preview().await;
    for (is_revoked, state) in [(false, "cancelled"), (true, "failed")] {
        let job = desk.ask_backfill(&plan["id"]).await;
        desk.until(&job, |job| job["progress"] == json!({ "done": 0, "total": 1 })).await;
        desk.edits_up_to("long-02").await;
        match is_revoked {
            true => desk.set(Format::Claude, None, 0).await,
            false => {
                drop(desk.server.operator().post(&format!("{job}/cancel"), &json!({})).await.ok())
            }
        }
        assert_eq!(desk.ended(&job).await["state"], state);
    }
    assert_eq!(desk.edits_up_to("long-02").await, ["long-02"]);
}
