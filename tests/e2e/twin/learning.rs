//! From the owner's turns to a criterion that agents get, and away again.

use std::fs;

use hangar_mocks::histories::Format;
use hangar_tests::until;
use serde_json::json;

use super::{REMARKS, TASTE};
use crate::handoff::SESSION;
use crate::models::talk::{QUIET, id};
use crate::models::{Bakery, family};

const REWORDED: &str = "Leave a function with early returns as soon as its answer is known";

impl Bakery {
    /// Said in three conversations, in two projects, which are observed and not yet summed up.
    async fn observe_thrice(&self, round: u32) {
        for (number, (project, words)) in
            ["oven", "mill", "oven"].into_iter().zip(REMARKS).enumerate()
        {
            self.observe(project, &format!("session-{round}-{number}"), words).await;
        }
    }

    /// Keeps the background from summing up before the test does.
    async fn learning_by_hand() -> Self {
        let bakery = Self::learning().await;
        bakery.sql("ALTER TABLE taste_observations ALTER is_synthesised SET DEFAULT true").await;
        bakery
    }

    async fn infer_now(&self, text: &str, target: Option<&str>) -> serde_json::Value {
        self.sql("UPDATE taste_observations SET is_synthesised = false WHERE serial = (SELECT max(serial) FROM taste_observations)").await;
        self.infer(text, target)
    }
}

#[tokio::test]
async fn three_conversations_are_published_unasked_until_their_line_is_deleted() {
    let bakery = Bakery::learning().await;
    bakery.twin(&["permit"]);
    bakery.observe("oven", "first", REMARKS[0]).await;
    bakery.observe("mill", "second", REMARKS[1]).await;
    assert_eq!(bakery.infer(TASTE, None)["proposed"], 1);
    assert_eq!(bakery.criteria()[0]["holdback"], "thin_support");
    assert!(!bakery.told("shop").contains(TASTE));

    bakery.remark("oven", "third", REMARKS[2]).await;
    bakery.will_observe(REMARKS[2]);
    bakery.sql(QUIET).await;
    bakery.rouse().await;
    assert_eq!(bakery.study(4).await["state"], "succeeded");
    bakery.will_infer(TASTE, None);
    bakery.sql("UPDATE taste_observations SET stored_at = now() - interval '25 hours'").await;
    bakery.rouse().await;
    assert_eq!(bakery.study(5).await["task"]["purpose"], "synthesise");

    let [criterion] = bakery.criteria().try_into().unwrap();
    assert_eq!(criterion["support"], json!({ "conversations": 3, "days": 1, "projects": 2 }));
    let told = bakery.told("shop");
    assert!(
        told.contains(&format!("Inferred taste: {TASTE}")) && !told.contains("numbat"),
        "{told}"
    );
    assert!(bakery.provider.take().iter().all(|it| !it.body.contains("platypus")));

    assert_eq!(
        (&bakery.twin(&["observe"])["calls"], &bakery.twin(&["synthesise"])["calls"]),
        (&json!(0), &json!(0))
    );
    assert_eq!(family(&bakery.spend().await, "read")["used"], 5);

    let text = bakery.settled_file();
    fs::write(
        bakery.taste_file(),
        String::from_iter(text.split_inclusive('\n').filter(|it| !it.contains(TASTE))),
    )
    .unwrap();
    until("the veto", async || bakery.criteria().is_empty().then_some(())).await;
    assert!(!bakery.told("shop").contains(TASTE));
}

#[tokio::test]
async fn a_copy_and_bare_praise_add_no_support_and_nothing_goes_out_without_permission() {
    let mut bakery = Bakery::learning_by_hand().await;
    bakery.allow(Format::Codex, "twin");
    bakery.observe("oven", SESSION, REMARKS[0]).await;
    bakery.observe("mill", "second", REMARKS[1]).await;
    let copy = bakery.laptop.json(&["handoff", SESSION, "--to", "codex"]);
    bakery.nudge(&bakery.session(Format::Codex, id(&copy)));
    let copies = "SELECT count(*) FROM captured_sessions WHERE agent = 'codex'";
    until("the copy", async || (bakery.server.database.count(copies).await > 0).then_some(()))
        .await;
    assert_eq!(bakery.twin(&[])["turns"], 2);

    bakery.remark("oven", "praise", "Looks great, thanks!").await;
    bakery.provider.take();
    bakery.twin(&["observe"]);
    assert!(bakery.provider.take().is_empty());
    bakery.infer_now(TASTE, None).await;
    assert_eq!(bakery.criteria()[0]["support"]["conversations"], 2);

    bakery.observe("oven", "third", REMARKS[2]).await;
    bakery.infer_now(TASTE, None).await;
    assert_eq!(bakery.criteria()[0]["holdback"], "no_permission");
    bakery.sql("UPDATE criteria SET is_served = true").await;
    assert!(!bakery.told("shop").contains(TASTE));
    bakery.sql("UPDATE criteria SET is_served = false").await;
    assert_eq!(bakery.twin(&["permit"])["projects_reached"], 3);
    assert_eq!(bakery.twin(&["permit", "--off"])["served"], 0);
}

#[tokio::test]
async fn a_signed_criterion_is_never_rewritten_and_an_owners_action_voids_the_call() {
    let bakery = Bakery::learning_by_hand().await;
    bakery.twin(&["permit"]);
    let signed = bakery.twin(&["teach", TASTE, "--topic", "backend"]);
    bakery.observe_thrice(1).await;
    bakery.infer_now(REWORDED, Some(id(&signed))).await;
    let [proposal, untouched] = bakery.criteria().try_into().unwrap();
    assert_eq!(
        (&proposal["state"], &proposal["served"], &untouched["revision"]),
        (&json!("proposed"), &json!(false), &json!(1))
    );
    bakery.twin(&["sign", id(&proposal)]);
    let told = bakery.told("shop");
    assert!(told.contains(REWORDED) && !told.contains(TASTE));

    bakery.provider.take();
    bakery.provider.hang();
    bakery.sql("UPDATE taste_observations SET is_synthesised = serial > 1").await;
    let job = bakery.queue("synthesise").await;
    bakery.until_called();
    bakery.twin(&["veto", id(&proposal)]);
    assert_eq!(bakery.settled(job).await["state"], "cancelled");
}

#[tokio::test]
async fn a_vetoed_criterion_needs_new_evidence_and_the_owners_yes() {
    let bakery = Bakery::learning_by_hand().await;
    bakery.twin(&["permit"]);
    bakery.observe_thrice(1).await;
    bakery.infer_now(TASTE, None).await;
    bakery.twin(&["veto", id(&bakery.criteria()[0])]);
    bakery.provider.take();
    assert_eq!(bakery.infer_now(REWORDED, None).await["repeats"], 1);
    assert!(bakery.provider.take_one().body.contains(&format!("(rejected): {TASTE}")));

    bakery.observe_thrice(2).await;
    bakery.infer_now(REWORDED, None).await;
    let [again] = bakery.criteria().try_into().unwrap();
    assert_eq!((&again["holdback"], &again["served"]), (&json!("near_veto"), &json!(false)));
    assert_eq!(bakery.twin(&["sign", id(&again)])["authority"], "owner_confirmation");
}

#[tokio::test]
async fn a_criterion_that_is_made_global_leaves_its_quotes_behind() {
    let bakery = Bakery::learning().await;
    bakery.observe("oven", "first", REMARKS[2]).await;
    bakery.infer(TASTE, None);
    let own = bakery.twin(&["sign", id(&bakery.criteria()[0])]);
    assert_eq!(
        (&own["project"]["slug"], &own["evidence"][0]["quotes"]),
        (&json!("oven"), &json!([REMARKS[2]]))
    );
    assert!(bakery.told("oven").contains(TASTE) && !bakery.told("shop").contains(TASTE));
    assert_eq!(bakery.twin(&["sign", id(&own), "--everywhere"])["evidence"], json!([]));
    assert!(bakery.told("shop").contains(TASTE));
}

#[tokio::test]
async fn withdraw_and_purge_reach_observations_criteria_and_the_file() {
    let bakery = Bakery::learning_by_hand().await;
    bakery.twin(&["permit"]);
    let taught = bakery.twin(&["teach", "Name every wallaby in full"]);
    bakery.observe_thrice(1).await;
    bakery.infer_now(TASTE, None).await;
    bakery.until_file(|it| it.contains(TASTE));

    let session = bakery.criteria()[0]["evidence"][0]["session"].clone();
    bakery.console.json(&["memory", "withdraw", session.as_str().unwrap(), "--yes"]);
    assert_eq!(bakery.twin(&[])["observations"], 2);
    bakery.until_file(|it| !it.contains(TASTE));
    assert!(!bakery.told("shop").contains(TASTE));

    let stale = bakery.settled_file();
    bakery.console.json(&["memory", "purge", "--source", "claude", "--yes"]);
    bakery.console.json(&["memory", "purge", id(&taught), "--yes"]);
    bakery.until_file(|it| !it.contains("wallaby"));
    // As an editor that stayed open saves it.
    fs::write(bakery.taste_file(), stale).unwrap();
    bakery.until_file(|it| !it.contains("wallaby"));
    let dump = bakery.server.database.dump();
    assert_eq!(["numbat", "early returns", "wallaby"].map(|it| dump.contains(it)), [false; 3]);
}
