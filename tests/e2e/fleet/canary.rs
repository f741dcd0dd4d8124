//! What leaves a machine, checked against a dump of the database.

use std::fs;

use hangar_tests::{TestServer, TestWorker};
use serde_json::json;

/// No fact is made of this word, so it must appear nowhere on the server.
const CANARY: &str = "yellowbird";

/// A project with the canary in its source, its variables and every file that the scanner reads.
const FILES: &[(&str, &str)] = &[
    (
        "package.json",
        r#"{"name": "kestrel", "config": {"token": "yellowbird"}, "scripts": {"dev": "API_KEY=yellowbird vite", "test": "vitest --key yellowbird"},
        "dependencies": {"react": "19.1.0", "a": "git+https://dev:yellowbird@example.com/a.git", "b": "https://example.com/b.tgz?token=yellowbird"}}"#,
    ),
    (
        "README.md",
        "# Kestrel\n\nTracks the birds of prey that pass over the ridge.\n\n## Use\n\n    kestrel --key yellowbird\n",
    ),
    ("src/main.ts", "// yellowbird\nexport const yellowbird = 'yellowbird';\n"),
    ("src/main.test.ts", "test('yellowbird', () => {});\n"),
    (".env.example", "DATABASE_URL=postgres://dev:yellowbird@db/app\nMISSING_NAME=yellowbird\n"),
    (
        ".env",
        "DATABASE_URL=postgres://dev:yellowbird@yellowbird/app\nSTRIPE_SECRET_KEY=sk_test_yellowbird\nSENTRY_DSN=https://yellowbird@o1.ingest.sentry.io/42\nPEM=\"first\nyellowbird=\n\"\n",
    ),
    (
        ".npmrc",
        "//npm.example.com/:_authToken=yellowbird\n@acme:registry=https://dev:yellowbird@npm.example.com/\n",
    ),
    (
        "compose.yaml",
        "services:\n  db:\n    image: postgres:17\n    environment:\n      POSTGRES_PASSWORD: yellowbird\n",
    ),
    ("Dockerfile", "FROM node:22\nENV KEY=yellowbird\n"),
    ("Makefile", "build:\n\tKEY=yellowbird cc main.c\n"),
    ("AGENTS.md", "Never say yellowbird.\n"),
    (
        "api/requirements.txt",
        "--extra-index-url https://dev:yellowbird@py.example.com/simple\nflask==3.0.0  # yellowbird\nyellowbird is no requirement\n",
    ),
    ("broken/Cargo.toml", "[package]\nname = \"x\"\nkey = yellowbird\n"),
    ("broken/pubspec.yaml", "name: x\ndependencies: \"yellowbird\"\n"),
    ("broken/composer.json", r#"{"require": "yellowbird"}"#),
    ("broken/package.json", r#"{"name": "x", "scripts": yellowbird}"#),
    ("broken/package-lock.json", r#"{"lockfileVersion": "yellowbird", "packages": "yellowbird"}"#),
    ("broken/pnpm-workspace.yaml", "packages: *yellowbird\n"),
    ("broken/pyproject.toml", "[project]\nyellowbird = 1\nyellowbird = 2\n"),
    ("broken/app.csproj", "<Project><a yellowbird='1' yellowbird='2'/></Project>"),
    ("broken/go.mod", "module x\nyellowbird (\n"),
    ("broken/pom.xml", "<project><yellowbird></project>"),
];

#[tokio::test(flavor = "multi_thread")]
async fn a_dump_holds_no_source_text_and_no_variables_value() {
    let server = TestServer::start().await;
    let mut laptop = server.machine("laptop").await;
    laptop.set("SOME_SECRET", CANARY);
    let project = laptop.repository("kestrel", FILES);
    laptop.git(
        &project,
        &["remote", "add", "origin", &format!("https://dev:{CANARY}@example.com/dev/kestrel.git")],
    );
    laptop.write("loose", FILES);
    let worker = TestWorker::start(&laptop);

    laptop.commit(
        "kestrel",
        &[("src/later.ts", CANARY)],
        &format!("Add a later file\n\nThe body says {CANARY}."),
    );
    fs::write(project.join("src/main.ts"), format!("{CANARY}, stashed")).unwrap();
    laptop.git(&project, &["stash", "-q", "-m", CANARY]);
    fs::write(project.join("notes.txt"), CANARY).unwrap();
    server.console().hangar(&["rescan"]).success();
    server.operator().post("/api/brief/visit", &json!({})).await.ok();

    let dump = server.database.dump();
    for fact in ["Add a later file", "MISSING_NAME", "birds of prey", "broken/Cargo.toml"] {
        assert!(dump.contains(fact), "the dump lacks `{fact}`, so it proves nothing");
    }
    let in_hex = hex::encode(CANARY);
    for (place, text) in
        [("dump", dump), ("server's log", server.log()), ("worker's log", worker.log())]
    {
        let text = text.to_lowercase();
        let leaks = [CANARY, &in_hex].into_iter().flat_map(|form| text.match_indices(form));
        let leaks: Vec<_> =
            leaks.map(|(at, _)| text.get(at.saturating_sub(120)..at + CANARY.len())).collect();
        assert!(leaks.is_empty(), "the {place} holds {leaks:#?}");
    }
}
