//! A project's full page: packages, health, origin, copies and corrections.

use std::fs;

use hangar_tests::{Reply, TestServer};
use reqwest::Method;
use serde_json::{Value, json};

use crate::documents::{checkout, column, days_ago, scan, with};

async fn ingest(server: &TestServer, projects: impl IntoIterator<Item = Value>) {
    server
        .operator()
        .post("/api/ingest", &with(scan(projects), &[("machine", json!("laptop"))]))
        .await
        .ok();
}

async fn get(server: &TestServer, path: &str) -> Value {
    server.operator().get(&format!("/api/{path}")).await.ok()
}

async fn slugs(server: &TestServer, query: &str) -> String {
    column(&get(server, &format!("projects?{query}")).await["items"], "slug").join(" ")
}

async fn correct(server: &TestServer, slug: &str, patch: Value) -> Reply {
    Reply::to(
        server
            .operator()
            .request(Method::PATCH, &format!("/api/projects/{slug}/corrections"))
            .json(&patch),
    )
    .await
}

fn package(name: &str, version: Option<&str>, direct: bool) -> Value {
    json!({ "ecosystem": "npm", "name": name, "version": version, "direct": direct, "source": "registry" })
}

#[tokio::test]
async fn packages_are_paged_and_only_their_differences_are_written() {
    let server = TestServer::start().await;
    let holding = |packages: &[Value]| {
        [with(checkout("/code/kestrel"), &[("dependencies", json!(packages))])]
    };
    let mut packages = vec![
        package("ms", Some("2.1.3"), false),
        package("ms", Some("2.0.0"), false),
        package("ms", Some("2.0.0"), false),
        with(package("Zod", None, true), &[("constraint", json!("^4")), ("dev", json!(true))]),
        package("react", Some("19.1.0"), true),
        with(package("ui", None, true), &[("source", json!("workspace"))]),
    ];
    ingest(&server, holding(&packages)).await;
    let listed = async |query: &str| {
        let (mut said, mut cursor) = (Vec::new(), Some(String::new()));
        while let Some(after) = cursor {
            let page = get(
                &server,
                &format!("projects/kestrel/dependencies?{query}&limit=2&cursor={after}"),
            )
            .await;
            let name = |item: &Value| {
                format!(
                    "{}@{}",
                    item["name"].as_str().unwrap(),
                    item["version"].as_str().unwrap_or("?")
                )
            };
            said.extend(page["items"].as_array().unwrap().iter().map(name));
            cursor = page["next"].as_str().map(str::to_owned);
        }
        said.join(" ")
    };
    assert_eq!(listed("").await, "react@19.1.0 ui@? Zod@? ms@2.0.0 ms@2.1.3");
    assert_eq!(listed("direct=true&dev=false&ecosystem=npm").await, "react@19.1.0 ui@?");
    assert_eq!(listed("q=zO").await, "Zod@?");
    assert_eq!(
        get(&server, "projects/kestrel").await["dependencies"],
        json!({ "direct": 2, "transitive": 2, "partial": false })
    );

    packages[0] = package("ms", Some("2.1.3"), true);
    packages[4] = package("react", Some("19.2.0"), true);
    ingest(&server, holding(&packages)).await;
    assert_eq!(listed("").await, "ms@2.1.3 react@19.2.0 ui@? Zod@? ms@2.0.0");
    let newest = "SELECT count(*) FROM dependencies WHERE age(xmin) = (SELECT min(age(xmin)) FROM dependencies)";
    assert_eq!(server.database.count(newest).await, 2);

    ingest(&server, holding(&[])).await;
    assert_eq!(listed("").await, "");
    let nameless = with(scan(holding(&[package("", None, true)])), &[("machine", json!("laptop"))]);
    let refusal =
        server.operator().post("/api/ingest", &nameless).await.refused(400, "invalid_input");
    assert_eq!(refusal["field"], "projects[0].dependencies[0].name");
}

#[tokio::test]
async fn health_is_todays_in_the_list_and_on_the_page_and_never_a_change() {
    let server = TestServer::start().await;
    let kept = |days: i64| {
        let upkeep = json!({ "test_files": 3, "readme_chars": 120 });
        with(
            checkout(&format!("/code/d{days}")),
            &[("git.last_commit_at", json!(days_ago(days))), ("upkeep", upkeep)],
        )
    };
    let mut projects = Vec::from([0, 1, 30, 365, 2000].map(kept));
    projects.push(json!({ "path": "/code/blank", "name": "blank" }));
    ingest(&server, projects.clone()).await;

    let listed = get(&server, "projects?sort=health").await;
    let mut scores = Vec::new();
    for card in listed["items"].as_array().unwrap() {
        let page = get(&server, &format!("projects/{}", card["slug"].as_str().unwrap())).await;
        assert_eq!(
            (&card["health"], &card["health"]),
            (&page["health"]["score"], &page["history"][0]["health"])
        );
        scores.push(card["health"].clone());
    }
    // 20 of 45, with 0, 3, 10, 18 and 20 of 20 for freshness.
    assert_eq!(json!(scores), json!([31, 35, 46, 58, 62, null]));

    let next_day =
        projects.into_iter().map(|project| with(project, &[("health", json!({ "score": 1 }))]));
    ingest(&server, next_day).await;
    assert_eq!(server.database.count("SELECT count(*) FROM snapshots").await, 6);
}

#[tokio::test]
async fn origins_follow_the_owner_as_the_catalog_and_their_word_show_them() {
    let server = TestServer::start().await;
    let by = |path: &str, name: &str, email: &str| {
        let authors = json!([{ "name": name, "email": email, "commits": 5 }]);
        let remote = json!(format!("https://example.com/org-of{}/app", path.replace('/', "-")));
        let first =
            [("git.root_commit.author", json!(name)), ("git.root_commit.email", json!(email))];
        with(
            with(checkout(path), &first),
            &[
                ("git.authors", authors),
                ("git.remote", remote),
                ("git.email", json!("dev@example.com")),
            ],
        )
    };
    let mut projects = vec![
        by("/code/job", "Dev One", "d1@example.net"),
        by("/code/lib", "Upstream Author", "up@example.org"),
    ];
    ingest(&server, projects.clone()).await;
    assert_eq!(slugs(&server, "mine=false").await, "job lib");

    // This one shows the name that the configured email signs with, which `job` shares.
    projects.push(by("/code/own", "Dev One", "dev@example.com"));
    ingest(&server, projects.clone()).await;
    assert_eq!(slugs(&server, "origin=own").await, "job own");
    assert_eq!(get(&server, "projects/lib").await["origin"]["started_by"], "org-of-code-lib");

    let operator = server.console();
    operator.hangar(&["owner", "disown", "email", "D1@example.net"]).success();
    let said = operator.hangar(&["owner", "claim", "name", "Upstream  Author"]).success().stdout;
    assert!(said.contains("up@example.org") && said.contains("not yours"), "{said}");
    ingest(&server, projects).await;
    assert_eq!(slugs(&server, "origin=own").await, "lib own");
    operator.hangar(&["owner", "reset", "name", "upstream author"]).success();
    assert_eq!(get(&server, "overview").await["foreign"], 2);
    operator.hangar(&["owner", "claim", "email", "nobody"]).failure(2, "holds an @");
}

#[tokio::test]
async fn copies_leave_the_grid_and_their_unbacked_work_stays_in_view() {
    let server = TestServer::start().await;
    let laptop = server.machine("laptop").await;
    let files = [
        ("package.json", r#"{"name": "kestrel", "dependencies": {"react": "^19", "zod": "^4"}}"#),
        ("app.js", "run();"),
    ];
    let live = laptop.pushed_repository("work/kestrel", &files);
    laptop.git(
        &laptop.code,
        &["clone", "-q", &laptop.git(&live, &["remote", "get-url", "origin"]), "kestrel old"],
    );
    laptop.git(&live, &["worktree", "add", "-q", "../kestrel-agent"]);
    laptop.write("archive/kestrel-main", &files);

    let family = laptop.json(&["scan", "code"])["families"][0].clone();
    let path = |folder: &str| {
        json!(folder.split('/').fold(laptop.code.clone(), |path, name| path.join(name)))
    };
    assert_eq!(
        (&family["live"], &family["copies"]),
        (&path("work/kestrel"), &json!([path("kestrel old"), path("archive/kestrel-main")]))
    );
    let said = laptop.hangar(&["scan", "code", "-d", "--save"]).success().stdout;
    assert!(
        said.contains("same history")
            && said.contains("holds unbacked work")
            && said.contains("2 copies"),
        "{said}"
    );

    assert_eq!(slugs(&server, "").await, "kestrel");
    assert_eq!(slugs(&server, "copies=true&sort=name").await, "kestrel kestrel-archive");
    let overview = get(&server, "overview").await;
    assert_eq!(
        ["projects", "copies", "unbacked", "redundant_bytes"].map(|total| overview[total].clone()),
        [1, 2, 1, 12]
    );
    assert_eq!(column(&get(&server, "risks").await["items"], "slug"), ["kestrel-archive"]);
    let stored = server.console().json(&["copies"])["items"].clone();
    assert_eq!(
        (&stored[0]["live"]["path"], &stored[0]["copies"][0]["likeness"]),
        (&family["live"], &family["likeness"][1])
    );
    assert_eq!(get(&server, "copies?project=kestrel-archive").await["items"], stored);
    assert_eq!(
        get(&server, "projects/kestrel-archive").await["checkouts"][0]["copy_of"]["slug"],
        "kestrel"
    );

    // Another machine's checkout is a second place, not a copy.
    let studio = server.machine("studio").await;
    studio
        .git(&studio.code, &["clone", "-q", &laptop.git(&live, &["remote", "get-url", "origin"])]);
    studio.hangar(&["scan", "code", "--save"]).success();
    assert_eq!(get(&server, "copies").await["total"], 1);

    for folder in ["work", "kestrel old"] {
        fs::remove_dir_all(laptop.code.join(folder)).unwrap();
    }
    laptop.hangar(&["scan", "code", "--save"]).success();
    assert_eq!(get(&server, "copies").await["total"], 0);
    assert_eq!(slugs(&server, "sort=name").await, "kestrel kestrel-archive");
}

#[tokio::test]
async fn corrections_outlive_a_rescan_and_can_be_taken_back() {
    let server = TestServer::start().await;
    let owner = server.console();
    let manifest = |description: &str| {
        json!({ "name": "kestrel", "description": description, "scripts": { "dev": "vite", "build": "vite build" },
                "dependencies": { "react": "19.1.0" } })
        .to_string()
    };
    owner.pushed_repository(
        "kestrel",
        &[("package.json", &manifest("Shift planner for restaurants"))],
    );
    fs::write(
        owner.home.join("logo.svg"),
        r#"<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 9 9"><path d="M0 0h9v9z"/></svg>"#,
    )
    .unwrap();
    owner.hangar(&["scan", "code", "--save"]).success();
    let found = get(&server, "projects/kestrel").await;

    let names =
        ["--name", "Águila", "--description", "", "--icon", "logo.svg", "--origin", "foreign"];
    let stack = ["--add", "Django", "--remove", "react", "--start", "make serve", "--build", ""];
    owner.hangar(&[&["correct", "kestrel"][..], &names, &stack].concat()).success();
    owner.commit(
        "kestrel",
        &[("package.json", &manifest("Another description altogether"))],
        "Reword",
    );
    owner.hangar(&["scan", "code", "--save"]).success();

    let page = get(&server, "projects/kestrel").await;
    assert_eq!(
        (&page["name"], &page["description"], &page["origin"]["kind"]),
        (&json!("Águila"), &Value::Null, &json!("foreign"))
    );
    assert_eq!(page["technologies"][0]["evidence"][0]["kind"], "correction");
    assert_eq!(page["summary"]["technologies"][0], "Django");
    assert_eq!(column(&page["runbook"]["commands"], "command"), ["npm install", "make serve"]);
    assert!(page["runbook"]["commands"][1]["line"].as_str().unwrap().contains("kestrel'"));
    assert!(server.operator().get(page["icon"].as_str().unwrap()).await.bytes.starts_with(b"<svg"));
    assert_eq!(
        slugs(&server, "q=aguila&technology=django&category=backend&mine=false").await,
        "kestrel"
    );
    assert_eq!(slugs(&server, "technology=react").await, "");
    assert!(owner.hangar(&["show", "aguila"]).success().stdout.contains("your correction"));

    for (patch, field) in [
        (json!({ "origin": "own", "name": " " }), "name"),
        (json!({ "name": "Other", "description": "x".repeat(401) }), "description"),
        (json!({ "name": "Other", "icon": "bm90IGFuIGltYWdl" }), "icon"),
        (
            json!({ "name": "Other", "technologies": { "cobol-on-wheels": true } }),
            "technologies.cobol-on-wheels",
        ),
        (json!({ "name": "Other", "commands": { "test": "one\ntwo" } }), "commands.test"),
    ] {
        assert_eq!(
            correct(&server, "kestrel", patch).await.refused(400, "invalid_input")["field"],
            field
        );
    }
    assert_eq!(
        owner.json(&["correct", "kestrel"]),
        page["corrections"],
        "a refused patch changes nothing"
    );
    owner.hangar(&["correct", "kestrel", "--add", "djnago"]).failure(2, "Did you mean `django`?");

    owner.hangar(&["correct", "kestrel", "--reset", "all"]).success();
    let page = get(&server, "projects/kestrel").await;
    assert_eq!(page["description"], "Another description altogether");
    for fact in ["name", "icon", "origin", "technologies", "runbook", "corrections"] {
        assert_eq!(page[fact], found[fact], "{fact}");
    }
}
