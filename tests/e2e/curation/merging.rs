use serde_json::{Value, json};

use super::{Catalog, at};
use crate::documents::{checkout, with};

const SVG: &str = "PHN2Zy8+";

#[tokio::test]
async fn a_merged_slug_leads_on_and_a_split_brings_it_back() {
    let catalog = Catalog::start().await;
    let all = ["/code/kestrel", "/code/heron", "/code/owl"].map(checkout);
    catalog.ingest("laptop", all.clone()).await;
    catalog.patch("kestrel", "corrections", json!({ "description": "Kept" })).await;
    let patch = json!({ "description": "Lost", "name": "Lent", "icon": SVG });
    let herons = catalog.patch("heron", "corrections", patch).await;
    catalog.patch("heron", "marks", json!({ "favourite": true, "hidden": true })).await;

    catalog.merge("kestrel", "kestrel").await.refused(400, "invalid_input");
    let merged = catalog.merge("heron", "kestrel").await.ok();
    assert_eq!([&merged["name"], &merged["description"]], ["Lent", "Kept"]);
    assert_eq!([&merged["favourite"], &merged["hidden"]], [true, false]);
    assert_eq!(catalog.merge("heron", "kestrel").await.ok(), merged);
    assert_eq!(catalog.get("projects/heron").await, merged);
    assert_eq!(catalog.0.operator().get("/api/projects/heron/icon").await.bytes, b"<svg/>");
    catalog.get("projects/heron/dependencies").await;
    assert_eq!(catalog.slugs("project-matches?project=heron").await, "kestrel");
    assert_eq!(
        catalog.get("project-names").await["items"],
        json!([{ "slug": "kestrel", "name": "Lent" }, { "slug": "owl", "name": "owl" }])
    );
    catalog.patch("heron", "marks", json!({ "favourite": false })).await;
    assert_eq!(catalog.get("projects/kestrel").await["favourite"], false);

    let stranger = with(checkout("/code/stranger"), &[("name", json!("heron"))]);
    catalog.ingest("desk", [stranger]).await;
    catalog.ingest("laptop", all).await;
    assert_eq!(catalog.slugs("projects").await, "heron-code kestrel owl");

    catalog.merge("kestrel", "owl").await.ok();
    assert_eq!(catalog.get("projects/heron").await["slug"], "owl");
    let back = catalog.split("owl", "/code/heron").await.ok();
    assert_eq!([&back["slug"], &back["corrections"]], [&json!("heron"), &herons]);
    // Naming the half that never moved undoes the merge as well.
    let owl = catalog.split("owl", "/code/owl").await.ok();
    assert_eq!(
        [&owl["slug"], &owl["name"], &owl["icon"]],
        [&json!("owl"), &json!("owl"), &Value::Null]
    );
    assert_eq!(catalog.places("kestrel").await, "laptop:/code/kestrel");
}

#[tokio::test]
async fn a_checkout_that_is_split_off_takes_its_worktrees_and_stays_apart() {
    let catalog = Catalog::start().await;
    let kestrel = checkout("/code/kestrel");
    let worktree = |path| with(at(path, &kestrel), &[("git.worktree_of", json!("/code/fork"))]);
    let mut all = vec![kestrel.clone(), at("/code/fork", &kestrel), worktree("/code/task")];
    catalog.ingest("laptop", all.clone()).await;
    assert_eq!(catalog.get("copies").await["total"], 1);

    let fork = catalog.split("kestrel", "/code/task").await.ok();
    assert_eq!(fork["slug"], "kestrel-code");
    all.push(worktree("/code/later"));
    let rescanned = all.into_iter().map(|it| with(it, &[("git.commits", json!(6))]));
    catalog.ingest("laptop", rescanned).await;
    catalog.ingest("desk", [at("/code/anywhere", &kestrel), at("/code/fork", &kestrel)]).await;
    assert_eq!(catalog.places("kestrel").await, "desk:/code/anywhere laptop:/code/kestrel");
    assert_eq!(
        catalog.places("kestrel-code").await,
        "desk:/code/fork laptop:/code/fork laptop:/code/later laptop:/code/task"
    );
    assert_eq!(catalog.slugs("projects").await, "kestrel kestrel-code");
    assert_eq!(catalog.get("copies").await["total"], 0);

    catalog.merge("kestrel-code", "kestrel").await.ok();
    assert_eq!(catalog.get("copies?project=kestrel-code").await["total"], 2);
}

#[tokio::test]
async fn splitting_a_projects_only_checkout_says_that_it_is_no_copy() {
    let catalog = Catalog::start().await;
    let folder = |path| json!({ "path": path, "name": "notes", "manifest_name": "notes" });
    catalog.ingest("laptop", [folder("/code/notes"), folder("/code/notes copy")]).await;
    assert_eq!(catalog.slugs("projects").await, "notes");
    catalog.split("notes", "/code/notes").await.refused(409, "conflict");
    catalog.split("notes-code", "/code/notes copy").await.ok();
    assert_eq!(catalog.slugs("projects").await, "notes notes-code");
}

#[tokio::test]
async fn merges_and_splits_take_turns_with_scans() {
    let catalog = Catalog::start().await;
    let names = ["/code/kestrel", "/code/heron"];
    catalog.ingest("laptop", names.map(checkout)).await;
    let scans = async |machine: &str| {
        for commits in 6..30 {
            let mut all =
                names.map(|path| with(checkout(path), &[("git.commits", json!(commits))])).to_vec();
            // Comes and goes, so that checkouts are also added and marked missing meanwhile.
            all.push(at(&format!("/code/clone-{commits}"), &all[commits % 2]));
            catalog.ingest(machine, all).await;
        }
    };
    let curation = async {
        for _ in 0..12 {
            catalog.merge("heron", "kestrel").await.ok();
            catalog.split("kestrel", "/code/heron").await.ok();
        }
    };
    let marks = async {
        for turn in 0..40 {
            catalog.patch("heron", "marks", json!({ "favourite": turn % 2 == 0 })).await;
        }
    };
    tokio::join!(scans("laptop"), scans("desk"), curation, marks);

    let astray = "
        SELECT count(*) FROM projects LEFT JOIN listings ON project_id = id
        WHERE coalesce((card->>'checkouts')::int, 0) <>
              (SELECT count(*) FROM checkouts WHERE project_id = projects.id AND missing_since IS NULL)
           OR (merged_into IS NULL) <> (card IS NOT NULL)
           OR (SELECT project_id FROM checkouts WHERE id = live_checkout_id) <> projects.id";
    assert_eq!(catalog.0.database.count(astray).await, 0);
    assert_eq!(catalog.0.database.count("SELECT count(*) FROM checkouts").await, 52);
}
