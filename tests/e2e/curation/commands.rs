use hangar_tests::Machine;

use super::{Catalog, at};
use crate::documents::{checkout, column};

/// Runs a command, and returns the one that it says would undo it.
fn undo_of(terminal: &Machine, command: &str) -> String {
    let said = terminal.hangar(&Vec::from_iter(command.split(' '))).success().stdout;
    said.split_once("To undo: hangar ").unwrap().1.trim().to_owned()
}

#[tokio::test]
async fn each_change_names_the_command_that_undoes_it() {
    let catalog = Catalog::start().await;
    let kestrel = checkout("/code/kestrel");
    catalog.ingest("laptop", [kestrel.clone(), checkout("/code/heron")]).await;
    catalog.ingest("desk", [at("/code/work/kestrel", &kestrel)]).await;
    let terminal = catalog.terminal();
    let before = terminal.json(&["list"]);
    for command in [
        "favorite her",
        "hide her",
        "exclude /code/heron/src",
        "merge heron --into kes",
        "split kestrel --machine desk",
        "split /code/work/kestrel",
    ] {
        let undo = undo_of(&terminal, command);
        assert_ne!(terminal.json(&["list"]), before, "{command}");
        undo_of(&terminal, &undo);
        assert_eq!(terminal.json(&["list"]), before, "{command}, then {undo}");
    }
    terminal.hangar(&["split", "kestrel"]).failure(2, "/code/work/kestrel on desk");
    terminal.hangar(&["split", "heron"]).failure(2, "already a project of its own");
    terminal.hangar(&["merge", "heron", "--into", "her"]).failure(2, "into itself");
}

#[tokio::test]
async fn what_is_out_of_sight_can_be_found_again() {
    let catalog = Catalog::start().await;
    catalog.ingest("laptop", ["/code/kestrel", "/code/heron", "/code/owl"].map(checkout)).await;
    let terminal = catalog.terminal();
    assert_eq!(terminal.json(&["favourite", "owl"])["favourite"], true);
    assert_eq!(terminal.json(&["hide", "kestrel"])["hidden"], true);
    assert_eq!(terminal.json(&["exclude", "heron"])["slug"], "heron");
    assert_eq!(column(&terminal.json(&["list", "--favourites"])["items"], "slug"), ["owl"]);
    assert_eq!(column(&terminal.json(&["list", "--hidden"])["items"], "slug"), ["kestrel"]);
    let said = terminal.hangar(&["hidden"]).success().stdout;
    assert!(
        said.contains("hangar unhide kestrel") && said.contains("hangar readmit heron"),
        "{said}"
    );
    terminal.hangar(&["show", "her"]).failure(2, "hangar readmit heron");
    assert_eq!(terminal.json(&["readmit", "/code/heron"])["slug"], "heron");
    assert_eq!(terminal.json(&["hidden"])["excluded"].as_array().unwrap().len(), 0);
}

#[tokio::test]
async fn readmitting_a_slug_never_readmits_a_longer_one() {
    let catalog = Catalog::start().await;
    catalog.ingest("laptop", ["/code/app", "/code/app-secret", "/code/owl"].map(checkout)).await;
    catalog.merge("owl", "app-secret").await.ok();
    let terminal = catalog.terminal();
    terminal.json(&["exclude", "app-secret"]);
    assert_eq!(terminal.json(&["readmit", "app"])["slug"], "app");
    assert_eq!(catalog.slugs("projects").await, "app");
    assert_eq!(terminal.json(&["readmit", "owl"])["slug"], "app-secret");
}

#[tokio::test]
async fn an_excluded_projects_name_never_means_another_that_holds_it() {
    let catalog = Catalog::start().await;
    catalog.ingest("laptop", ["/code/Tide Table", "/code/Tide Table Two"].map(checkout)).await;
    let terminal = catalog.terminal();
    terminal.json(&["exclude", "tide-table"]);
    terminal.hangar(&["hide", "Tide Table"]).failure(2, "`tide-table` is excluded");
}
