//! `hangar open`, on the machine that one types on and on another.

use std::fs;
use std::os::unix::fs::PermissionsExt;

use hangar_tests::{TestServer, TestWorker, eventually, until};

use super::machine_named;

#[tokio::test(flavor = "multi_thread")]
async fn another_machine_opens_a_project_only_when_named_and_once_it_allows_that() {
    let server = TestServer::start().await;
    let mut studio = server.machine("studio").await;
    studio.set("DISPLAY", ":99");
    let project = studio.repository("kestrel", &[("main.py", "")]);
    let (editor, opened) = (studio.root.join("editor"), studio.root.join("opened"));
    fs::write(&editor, format!("#!/bin/sh\necho \"$1\" > '{}'\n", opened.display())).unwrap();
    fs::set_permissions(&editor, fs::Permissions::from_mode(0o755)).unwrap();
    let _worker = TestWorker::start(&studio);
    studio.hangar(&["machine", "editor", editor.to_str().unwrap()]).success();

    let console = server.console();
    console.hangar(&["open", "kestrel"]).failure(2, "It is on studio");
    let there = ["open", "kestrel", "--machine", "studio"];
    console.hangar(&there).failure(2, "hangar machine allow run");
    studio.hangar(&["machine", "allow", "run", "--yes"]).success();
    until("the class to be reported", async || {
        let classes = machine_named(&server, "studio").await["worker"]["classes"].clone();
        classes.as_array()?.contains(&"run".into()).then_some(())
    })
    .await;
    assert_eq!(console.json(&there)["program"], "editor");
    let argument = eventually("the editor", || {
        fs::read_to_string(&opened).ok().filter(|line| line.ends_with('\n'))
    });
    assert_eq!(argument.trim_end(), project.to_str().unwrap());
}
