use std::fs;

use super::*;

struct Offer {
    id: String,
    text: String,
}

impl Desk {
    async fn with_notes() -> Self {
        let desk = Self::start().await;
        for text in ["Keep prices in \"cents\"", "Never round à la main"] {
            let note = json!({ "project": "shop", "text": text });
            desk.server.operator().post("/api/notes", &note).await.ok();
        }
        desk
    }

    /// What the start hook is given.
    async fn offer(&self, session: &Recorder) -> Offer {
        let request = json!({
            "agent": session.format.agent(), "event": "start", "session": session.session,
            "folder": self.shop,
        });
        let reply = self.as_laptop.post("/api/hooks/offers", &request).await.ok();
        let field = |name| reply["offer"][name].as_str().unwrap().to_owned();
        Offer { id: field("id"), text: field("text") }
    }

    async fn reception(&self, offer: &Offer, expected: &str) {
        let route = format!("/api/memory/deliveries/{}", offer.id);
        self.until(&route, |delivery| delivery["reception"] == expected).await;
    }
}

#[tokio::test(flavor = "multi_thread")]
async fn each_agents_record_says_what_arrived() {
    let mut desk = Desk::with_notes().await;
    for format in [Format::Claude, Format::Codex, Format::Gemini, Format::Opencode] {
        desk.allow(format, 2).await;
    }
    let mut expected = Vec::new();
    for (number, format) in Format::ALL.into_iter().enumerate() {
        for reception in ["full", "partial", "not_observed"] {
            let mut session = desk.session(format, &format!("{number}-{reception}"));
            let offer = desk.offer(&session).await;
            let (text, cut) = (offer.text.as_str(), offer.text.replace("Never round", "…"));
            let pasted = Step::Shell { command: "cat offer", output: text, code: 0 };
            match reception {
                "full" => session.play(&[Step::Hook(text)]),
                "partial" => session.play(&[Step::Hook(&cut), Step::Echo(text)]),
                _ => {
                    session.play(&[Step::Prompt(text), pasted, Step::Reply(text), Step::Echo(text)])
                }
            };
            session.play(&[create(&session.session.clone())]);
            desk.nudge(&session, true);
            expected.push((
                session,
                offer,
                if format == Format::Gemini { "unknown" } else { reception },
            ));
        }
    }
    for (session, offer, reception) in expected {
        desk.edits_up_to(&session.session).await;
        desk.reception(&offer, reception).await;
    }
}

#[tokio::test(flavor = "multi_thread")]
async fn a_subagents_record_or_one_with_a_gap_proves_nothing() {
    let mut desk = Desk::with_notes().await;
    desk.allow(Format::Claude, 2).await;
    let mut parent = desk.session(Format::Claude, "parent");
    let offer = desk.offer(&parent).await;
    let mut helper = desk.session(Format::Claude, "helper").under("parent");
    helper.play(&[Step::Hook(&offer.text), create("by-helper")]);
    let huge = format!("{}\n{}", offer.text, "x".repeat(600_000));
    parent.play(&[Step::Prompt("Go"), Step::Hook(&huge), create("by-parent")]);
    desk.nudge(&parent, false);
    desk.edits_up_to("by-helper").await;
    desk.edits_up_to("by-parent").await;
    let sessions = desk.until("/api/memory/sessions", |it| it["total"] == 1).await;
    assert_eq!(sessions["items"][0]["tally"]["gaps"], 1);
    desk.reception(&offer, "unknown").await;
}

#[tokio::test(flavor = "multi_thread")]
async fn reading_again_adds_nothing_and_an_outage_loses_nothing() {
    let mut desk = Desk::with_notes().await;
    desk.allow(Format::Claude, 2).await;
    let mut session = desk.session(Format::Claude, "one");
    let offer = desk.offer(&session).await;
    desk.nudge(session.play(&[Step::Hook(&offer.text), create("a")]), false);
    desk.reception(&offer, "full").await;
    let status = async |desk: &Desk| desk.server.operator().get("/api/memory/status").await.ok();
    let before = status(&desk).await;

    desk.worker.kill();
    fs::write(desk.home().path().join("capture.json"), "{\"format\": 1, \"sour").unwrap();
    desk.worker = TestWorker::start(&desk.laptop);
    desk.worker.wait_for("Capture is now on");
    desk.server.kill();
    desk.nudge(session.play(&[create("b")]), false);
    desk.server.revive();

    assert_eq!(desk.edits_up_to("b").await, ["a", "b"]);
    let after = status(&desk).await;
    assert_eq!(after["receipts"], before["receipts"]);
    assert_eq!(after["facts"], before["facts"].as_u64().unwrap() + 1);
}
