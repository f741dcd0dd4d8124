//! `hangar notify` and `hangar snooze`.

use std::fs::{self, File};

use hangar_tests::{Machine, Output, binary};
use serde_json::json;

use super::mail::MailServer;
use super::{Scene, unpushed};
use crate::documents::column;

fn run(machine: &Machine, line: &str) -> Output {
    run_with_input(machine, line, "")
}

fn run_with_input(machine: &Machine, line: &str, input: &str) -> Output {
    let file = machine.root.join("input");
    fs::write(&file, input).unwrap();
    Output::of(machine.command(binary()).args(line.split(' ')).stdin(File::open(file).unwrap()))
}

#[track_caller]
fn prints(output: Output, texts: &[&str]) {
    let output = output.success();
    assert!(texts.iter().all(|text| output.stdout.contains(text)), "{texts:?}: {output:#?}");
}

#[tokio::test]
async fn a_channel_is_added_tested_changed_and_removed() {
    let scene = Scene::start().await;
    let (me, url) = (scene.operator(), scene.receiver.url("my-news"));
    prints(run(&me, "notify list"), &["No channel is set up"]);
    run(&me, "notify add slack").failure(2, "No URL was given");
    run(&me, "notify add slack --to dev@example.com").failure(2, "takes no");
    run_with_input(&me, "notify add slack --brief-hour 24", &url).failure(2, "0 to 23");

    let add = "notify add ntfy --name Phone --events secret,brief --time-zone UTC --access-token -";
    let added = run_with_input(&me, add, &format!("{url}\r\ntk_abc\r\n"));
    prints(
        added,
        &["Added Phone (ntfy, en)", "secret, brief (08:00 UTC)", "hangar notify test Phone"],
    );
    prints(run(&me, "notify test phone"), &["Sent."]);
    assert_eq!(scene.receiver.take_one().headers["authorization"], "Bearer tk_abc");
    scene.receiver.answer(403, &[], "");
    run(&me, "notify test Phone").failure(1, "403 Forbidden");
    prints(run(&me, "notify log Phone"), &["Failed", "Sent", "403 Forbidden"]);

    run(&me, "notify change Phone").failure(2, "No change was named");
    prints(
        run(&me, "notify change Phone --pause --language es"),
        &["(ntfy, es, paused)", "secret, brief"],
    );
    prints(run(&me, "notify change Phone --resume"), &["(ntfy, es)"]);
    let secret = run_with_input(&me, "notify add webhook", &url).success().stdout;
    assert!(secret.starts_with("whsec_") && secret.lines().count() == 1, "{secret}");

    run(&me, "notify remove Phone").failure(2, "--yes");
    prints(run(&me, "notify remove Phone --yes"), &["Removed `Phone`."]);
    run(&me, "notify test Phone").failure(2, "No channel is called");
    assert_eq!(column(&me.json(&["notify", "list"])["items"], "name"), ["webhook"]);
}

#[tokio::test]
async fn a_change_to_mail_keeps_the_settings_that_it_does_not_name() {
    let (scene, smtp) = (Scene::start().await, MailServer::start("plain"));
    let me = scene.operator();
    run(&me, "notify add email --to dev@example.com").failure(2, "needs a mail server");
    let server = format!("--smtp-host 127.0.0.1 --smtp-port {} --smtp-security plain", smtp.port);
    let add = format!(
        "notify add email {server} --smtp-user dev --from h@example.com --to a@example.com"
    );
    prints(run_with_input(&me, &add, "hunter2\n"), &["plain, as dev", "a@example.com"]);
    run(&me, "notify change email --smtp-user= --to b@example.com --to c@example.com").success();
    run(&me, "notify test email").success();
    assert_eq!(smtp.inbox()[0]["to"], json!(["b@example.com", "c@example.com"]));
}

#[tokio::test]
async fn a_project_a_checkout_or_a_machine_is_snoozed() {
    let scene = Scene::start().await;
    let me = scene.operator();
    scene.ingest([unpushed("kestrel", 9)]).await;
    let elsewhere =
        json!({ "format": 1, "machine": "laptop", "projects": [unpushed("work/kestrel", 9)] });
    scene.api.post("/api/ingest", &elsewhere).await.ok();
    let snoozed = || column(&me.json(&["snooze"])["items"], "machine").join(" ");

    prints(run(&me, "snooze"), &["Nothing is snoozed."]);
    prints(
        run(&me, "snooze kestrel --days 30"),
        &["Snoozed the unbacked work of kestrel (/code/kestrel on desk) until"],
    );
    assert_eq!(snoozed(), "desk laptop");
    prints(run(&me, "risks"), &["noozed until"]);
    prints(run(&me, "snooze kestrel --machine desk --end"), &["No longer snoozed"]);
    assert_eq!(snoozed(), "laptop");
    run(&me, "snooze kestrel --end").success();
    prints(run(&me, "snooze kestrel --end"), &["It was not snoozed."]);

    let path = me.repository("tide", &[("main.rs", "fn main() {}\n")]);
    me.json(&["scan", "code", "--save"]);
    prints(run(&me, "snooze code/tide"), &[path.to_str().unwrap()]);
    prints(run(&me, "snooze --machine laptop --days 21"), &["Snoozed the silence of laptop"]);
    prints(run(&me, "snooze"), &["the unbacked work of tide", "the silence of laptop"]);
    run(&me, "snooze kestrel --days 0").failure(2, "1 to 365");
    run(&me, "snooze kestrel --machine nowhere").failure(2, "None of kestrel's checkouts fits");
}
