//! Commands, runtimes and environment variables.

use hangar_api::runbook::Environment;

use crate::sandbox::{Sandbox, project_of, ways_to_save};

const SCRIPTS: &str =
    r#"{"dependencies": {"a": "1"}, "scripts": {"start": "a", "dev": "a", "test": "a"}}"#;
const BARE: &str = r#"{"scripts": {"test": "echo \"Error: no test specified\" && exit 1"}}"#;
const CRATE: (&str, &str) = ("Cargo.toml", "[package]\nname = 'kestrel'");
const MODULE: (&str, &str) = ("go.mod", "module example.com/kestrel");
const ANDROID: (&str, &str) = ("app/src/main/AndroidManifest.xml", "<manifest/>");

/// A project's files, and its commands in order, each after its folder.
#[rustfmt::skip]
const CASES: &[(&[(&str, &str)], &str)] = &[
    (&[("package.json", SCRIPTS)], "npm install; npm run dev; npm run test"),
    (&[("package.json", SCRIPTS), ("bun.lock", r#"{"lockfileVersion": 1}"#)], "bun install; bun run dev; bun run test"),
    (&[("package.json", BARE)], ""),
    (&[("package.json", r#"{"workspaces": ["*"]}"#), ("web/package.json", SCRIPTS)], "npm install"),
    (&[("package.json", BARE), ("client/package.json", SCRIPTS), ("tool/package.json", SCRIPTS)],
        "client: npm install; client: npm run dev; client: npm run test"),
    (&[("frontend/package.json", SCRIPTS), ("backend/requirements.txt", "flask"), ("examples/go.mod compose.yaml", ""),
        ("backend/app.py", "app = Flask(__name__)")],
        "docker compose up; backend: pip install -r requirements.txt; backend: flask --app app run; \
         frontend: npm install; frontend: npm run dev; frontend: npm run test"),
    (&[("deno.json", r#"{"tasks": {"dev": "deno run a.ts"}}"#), ("a_test.ts", "")], "deno task dev; deno test"),
    (&[CRATE, ("src/lib.rs", "")], "cargo test; cargo build"),
    (&[CRATE, ("package.json", r#"{"devDependencies": {"a": "1"}}"#), ("mise.toml", "[tasks.test]")], "mise run test; cargo build"),
    (&[("pyproject.toml", "[project.scripts]\nk = 'k:main [cli]'")], "pip install -e ."),
    (&[CRATE, ("src/main.rs", "")], "cargo run; cargo test; cargo build"),
    (&[CRATE, ("src/main.rs src/bin/seed.rs", "")], "cargo run --bin kestrel; cargo test; cargo build"),
    (&[CRATE, ("src/bin/a.rs src/bin/b/main.rs", "")], "cargo test; cargo build"),
    (&[("Cargo.toml", "[workspace]\nmembers = ['crates/*']"), ("crates/cli/Cargo.toml", "[package]\nname = 'tides'"),
        ("crates/cli/src/main.rs", "")], "cargo run -p tides; cargo test; cargo build"),
    (&[MODULE, ("a_gen.go", "//go:build ignore\npackage main"), ("b.go", "package kestrel")], "go test ./...; go build ./..."),
    (&[MODULE, ("main.go", "package main")], "go run .; go test ./...; go build ./..."),
    (&[MODULE, ("cmd/kestrel/a.go", "package main"), ("cmd/seed/main.go", "package main")],
        "go run ./cmd/kestrel; go test ./...; go build ./..."),
    (&[MODULE, ("cmd/$(reboot)/main.go", "package main")], "go test ./...; go build ./..."),
    (&[("pyproject.toml", "[tool.black]"), ("test_a.py", "")], ""),
    (&[("uv.lock", "version = 1"), ("pyproject.toml", "[build-system]\n[project]\nname = 'k'\nscripts.k = 'k:main'\n\
        optional-dependencies.test = ['pytest']")], "uv sync; uv run k; uv run --extra test pytest; uv build"),
    (&[("pyproject.toml", "[tool.poetry.dependencies]\ndjango = '5'"), ("manage.py", "DJANGO_SETTINGS_MODULE")],
        "poetry install; poetry run python manage.py runserver; poetry run python manage.py test"),
    (&[("requirements.txt", "fastapi\nuvicorn\npytest"), ("app/main.py", "app = FastAPI()")],
        "pip install -r requirements.txt; uvicorn app.main:app --reload; pytest"),
    (&[("pubspec.yaml", "dependencies:\n  flutter:\n    sdk: flutter"), ("lib/main.dart android/a ios/Podfile", "")],
        "flutter pub get; flutter run; flutter build apk"),
    (&[("pubspec.yaml", "name: k"), ("bin/k.dart test/k_test.dart", "")], "dart pub get; dart run; dart test"),
    (&[("package.json", BARE), ("ios/Podfile", "")], "ios: pod install"),
    (&[("Gemfile bin/rails config/application.rb test/a_test.rb", "")],
        "bundle install; bundle exec rails server; bundle exec rails test"),
    (&[("composer.json artisan phpunit.xml", "")], "composer install; php artisan serve; php artisan test"),
    (&[("mix.exs", "{:phoenix, \"~> 1.8\"}"), ("config/dev.exs", "config :k, KWeb.Endpoint,")],
        "mix deps.get; mix phx.server; mix test; mix compile"),
    (&[("build.gradle", "plugins {\n  id 'org.springframework.boot' version '3'\n}"), ("gradlew src/test/A.java", "")],
        "./gradlew bootRun; ./gradlew test; ./gradlew build"),
    (&[("settings.gradle app/build.gradle", ""), ANDROID], "gradle assembleDebug"),
    (&[("pom.xml", "<project/>"), ("mvnw", "")], "./mvnw test; ./mvnw package"),
    (&[("K.sln", ""), ("My Api/Api.csproj", "<Project Sdk=\"Microsoft.NET.Sdk.Web\"/>")],
        "dotnet restore; dotnet run --project \"My Api/Api.csproj\"; dotnet build"),
    (&[("Package.swift", ".executableTarget(name: \"k\"),\n// .testTarget()")], "swift run; swift build"),
    (&[("CMakeLists.txt", "project(k)\nenable_testing()")],
        "cmake -S . -B build; ctest --test-dir build; cmake --build build"),
    (&[("a.c", "int a;"), ("Makefile", "run := 1\n.PHONY: dev\nall test: a.o\ninstall:\n\tcp k /usr/bin")], "make test; make all"),
    (&[("a.c", "int a;"), ("Makefile", "define rule\nstart: a\nendef\ntest: a.o")], "make test"),
    (&[CRATE, ("justfile", "install:\n  uv sync\nrun name:\n  a\n@test *flags:\n  a")], "just install; just test; cargo build"),
];

#[test]
fn each_project_gets_the_commands_that_work_in_it() {
    for (files, expected) in CASES {
        let project = project_of(files);
        let shown = project.runbook.commands.iter().map(|it| {
            let source = it.source.as_deref().unwrap();
            assert!(files.iter().any(|(names, _)| names.contains(source)), "{source}");
            format!("{}: {}", it.folder, it.command).trim_start_matches(": ").to_owned()
        });
        assert_eq!(shown.collect::<Vec<_>>().join("; "), *expected, "{files:?}");
    }
}

#[test]
fn runtimes_are_as_written_and_a_pin_beats_a_range() {
    let project = project_of(&[
        (".gitignore", ".python-version"),
        (".python-version", "# ours\n3.13"),
        ("pyproject.toml", "project.requires-python = '>=3.9'"),
        ("package.json", r#"{"engines": {"node": ">=22 <25"}}"#),
        ("go.mod", "module example.com/k\n\ngo 1.24 // ours"),
    ]);
    let shown = project.runbook.runtimes.iter().map(|it| format!("{} {}", it.name, it.version));
    assert_eq!(shown.collect::<Vec<_>>(), ["Node.js >=22 <25", "Python 3.13", "Go 1.24"]);
}

fn environment(file: Option<&str>, missing: Option<&[&str]>) -> [Environment; 1] {
    [Environment {
        example_file: ".env.example".to_owned(),
        file: file.map(str::to_owned),
        expected: 3,
        missing: missing.map(|names| names.iter().map(|name| (*name).to_owned()).collect()),
    }]
}

#[test]
fn missing_variables_are_named_and_no_value_leaves() {
    let example = "# Año\nexport A=canary\nB = \"canary\ncanary=1\"\nC=\nA=";
    let real = "A='canary\nB=canary'\n# B=canary\ncanary_only_here=1";
    let sandbox = Sandbox::new();
    let folder = sandbox.repository("kestrel");
    folder.write(".gitignore", ".env*").write(".env.example", example);
    assert_eq!(folder.project().runbook.environments, environment(None, Some(&["A", "B", "C"])));
    folder.write(".env.local", "C=canary");
    for (example, real) in ways_to_save(example).into_iter().zip(ways_to_save(real)) {
        let project = folder.write(".env.example", example).write(".env", real).project();
        assert_eq!(project.runbook.environments, environment(Some(".env"), Some(&["B"])));
        assert!(!serde_json::to_string(&project).unwrap().contains("canary"));
    }
}

#[cfg(unix)]
#[test]
fn an_environment_that_must_not_be_opened_is_unknown() {
    let sandbox = Sandbox::new();
    let folder = sandbox.repository("kestrel");
    folder.write(".gitignore", ".env").write(".env.example", "A=\nB=\nC=");
    let is_unknown =
        || assert_eq!(folder.project().runbook.environments, environment(Some(".env"), None));
    sandbox.code.write("outside", "A=1");
    folder.link(".env", "../outside");
    is_unknown();
    let pipe = folder.remove(".env").path.join(".env");
    crate::sandbox::succeed(std::process::Command::new("mkfifo").arg(pipe));
    is_unknown();
    folder.remove(".env").write(".env", "#".repeat(2 << 20));
    is_unknown();
    folder.remove(".env").touch(".env/pyvenv.cfg");
    assert_eq!(folder.project().runbook.environments, environment(None, Some(&["A", "B", "C"])));
}
