//! Technologies and distribution targets.

use hangar_api::dependencies::Ecosystem;
use hangar_api::stack::{EvidenceKind, TargetKind};
use hangar_catalog::technologies::{self, Example};

use crate::sandbox::project_of;

fn ids(files: &[(&str, &str)]) -> String {
    let ids: Vec<_> = project_of(files).technologies.into_iter().map(|it| it.id).collect();
    ids.join(" ")
}

fn manifest(ecosystem: Ecosystem, name: &str) -> (&'static str, String) {
    let (file, template) = match ecosystem {
        Ecosystem::Npm => ("package.json", r#"{"dependencies": {"NAME": "^2.0.0"}}"#),
        Ecosystem::Pub => ("pubspec.yaml", "name: kestrel\ndependencies:\n  NAME: ^2.0.0"),
        Ecosystem::Pypi => ("requirements.txt", "NAME>=2"),
        Ecosystem::Go => ("go.mod", "module example.com/kestrel\nrequire NAME v2.0.0"),
        Ecosystem::Cargo => ("Cargo.toml", "[package]\nname = 'k'\n[dependencies]\nNAME = '2'"),
        Ecosystem::Rubygems => ("Gemfile", "gem 'NAME'"),
        Ecosystem::Composer => ("composer.json", r#"{"require": {"NAME": "^2.0"}}"#),
        Ecosystem::Maven => ("build.gradle", "dependencies {\n  implementation 'NAME:2.0'\n}"),
        Ecosystem::Nuget => (
            "App.csproj",
            r#"<Project><ItemGroup><PackageReference Include="NAME" Version="2.0"/></ItemGroup></Project>"#,
        ),
    };
    (file, template.replace("NAME", name))
}

#[test]
fn every_rule_recognises_its_example() {
    let is_missed = |rule: &&technologies::Rule| {
        let (file, content) = match rule.example {
            Example::Needs(ecosystem, name) => manifest(ecosystem, name),
            Example::Has(file, content) => (file, content.to_owned()),
        };
        let found = project_of(&[(file, &content)]).technologies;
        !found.iter().any(|it| it.id == rule.id && !it.evidence.is_empty())
    };
    let missed: Vec<_> = technologies::all().filter(is_missed).map(|rule| rule.id).collect();
    assert!(missed.is_empty(), "{missed:?}");
}

#[test]
fn a_technology_has_its_evidence_and_its_locked_version() {
    let package = r#"{"scripts": {"dev": "PORT=1 next dev"},
        "dependencies": {"next": "^15.0.0", "react": "^19.0.0", "pg": "^8.0.0"}}"#;
    let lock = r#"{"lockfileVersion": 3, "packages": {"node_modules/next": {"version": "15.1.2"},
        "node_modules/pg": {"version": "8.1.0"}, "node_modules/express": {"version": "5.0.0"}}}"#;
    let found = project_of(&[("package.json", package), ("package-lock.json", lock)]).technologies;
    let versions: Vec<_> = found.iter().map(|it| (it.id.as_str(), it.version.as_deref())).collect();
    assert_eq!(versions, [("nextjs", Some("15.1.2")), ("postgresql", None), ("nodejs", None)]);
    let evidence: Vec<_> =
        found[0].evidence.iter().map(|it| (it.kind, it.value.as_str())).collect();
    assert_eq!(evidence, [(EvidenceKind::Dependency, "next"), (EvidenceKind::Script, "next")]);
    assert_eq!(found[0].confidence, 1.0);
}

#[test]
fn what_a_library_shows_off_or_tests_against_is_not_its_stack() {
    let library = r#"{"devDependencies": {"express": "5", "react": "19", "vitest": "3",
        "langchain": "1", "@langchain/core": "1"}}"#;
    let example = r#"{"dependencies": {"next": "15", "express": "5", "pg": "8"}}"#;
    let files = [
        ("package.json", library),
        ("examples/shop/package.json", example),
        ("website/package.json", example),
        ("tests/app/package.json", example),
        ("examples/Dockerfile .devcontainer/Dockerfile docs/vercel.json tests/view.tsx", ""),
    ];
    assert_eq!(ids(&files), "typescript nodejs vitest");
}

#[test]
fn an_example_does_not_hide_the_products_own_dependency() {
    let package = r#"{"dependencies": {"hono": "4"}}"#;
    let files = [("examples/package.json", package), ("packages/api/package.json", package)];
    assert_eq!(ids(&files), "hono nodejs");
}

#[test]
fn an_extra_is_not_what_a_library_is_built_on() {
    let pyproject =
        "[project]\ndependencies = ['Pydantic>=2']\noptional-dependencies.web = ['django']";
    assert_eq!(ids(&[("pyproject.toml", pyproject)]), "pydantic");
}

#[test]
fn a_development_dependency_counts_when_files_bear_it_out() {
    let package = r#"{"devDependencies": {"@sveltejs/kit": "2", "svelte": "5"}}"#;
    let files = [("package.json", package), ("src/app.html src/routes/+page.svelte", "")];
    assert_eq!(ids(&files), "sveltekit nodejs");
}

#[test]
fn a_language_that_only_the_tests_use_is_not_the_projects() {
    let files = [("a.c", "int a, b;"), ("tests/run.rb", "nil"), ("src/com/example/A.java", "a")];
    assert_eq!(ids(&files), "c java");
}

#[test]
fn a_service_that_is_commented_out_is_not_used() {
    let compose = "services:\n  db:\n    image: mysql:9\n  # cache:\n  #   image: redis";
    assert_eq!(ids(&[("compose.yaml", compose)]), "mysql docker");
}

#[test]
fn targets_follow_from_what_is_set_up() {
    use TargetKind::*;
    let react = r#"{"name": "k", "private": true, "dependencies": {"react": "19"}}"#;
    let widget = r#"{"name": "k", "exports": "./a.js", "dependencies": {"react": "19"}}"#;
    let electron = r#"{"scripts": {"start": "electron ."}, "devDependencies": {"electron": "30"}}"#;
    let xcode = "productType = \"com.apple.product-type.application\";\nSDKROOT = iphoneos;";
    let program = "[package]\nname = 'k'\ncategories = ['command-line-utilities']";
    let android = ("android/app/src/main/AndroidManifest.xml", "<manifest/>");
    for (files, targets) in [
        (&[("package.json", react), ("index.html Dockerfile", "")][..], &[Web, Docker][..]),
        (&[("package.json", widget)], &[Npm]),
        (&[("package.json", r#"{"name": "k", "main": "index.js"}"#)], &[]),
        (&[("package.json", r#"{"name": "k", "bin": "k.js"}"#)], &[Cli, Npm]),
        (&[("package.json", electron), ("index.html", "")], &[Desktop]),
        (&[("pyproject.toml", "[project.scripts]\nk = 'k:main'")], &[Cli]),
        (&[("Cargo.toml", program), ("src/main.rs", "")], &[Cli]),
        (&[("Cargo.toml", program), ("src/lib.rs", "")], &[]),
        (&[(".gitignore", ".vercel"), (".vercel/project.json", "")], &[Web]),
        (&[("ios/Runner.xcodeproj/project.pbxproj", xcode)], &[AppStore]),
        (&[android, ("android/app/build.gradle", "applicationId 'dev.k'")], &[PlayStore]),
        (&[android, ("android/app/build.gradle", "namespace 'dev.k'")], &[]),
    ] {
        let kinds: Vec<_> = project_of(files).targets.iter().map(|target| target.kind).collect();
        assert_eq!(kinds, targets, "{files:?}");
    }
}
