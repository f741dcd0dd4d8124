//! Name, description and languages.

use hangar_api::scan::{Checkout, ProblemCode};

use crate::sandbox::{Sandbox, ways_to_save};

const WORDS: &str = "Mareas del año, al día";

/// Each names the project `kestrel`; `WORDS` stands for its description.
#[rustfmt::skip]
const MANIFESTS: &[(&str, &str)] = &[
    ("package.json", "{\n// ours\n\"name\": \"@dev/kestrel\",\n\"description\": \"WORDS\",\n}"),
    ("deno.jsonc", r#"{"name": "@kestrel/root", "description": "WORDS"}"#),
    ("composer.json", r#"{"name": "dev/kestrel", "description": "WORDS"}"#),
    ("Cargo.toml", "[package]\nname = 'kestrel'\ndescription.workspace = true\n[workspace.package]\ndescription = 'WORDS'"),
    ("pyproject.toml", "[tool.poetry]\nname = 'kestrel'\ndescription = 'WORDS'"),
    ("setup.cfg", "[metadata]\nName = 'kestrel' # ours\nlong_description = file: README\ndescription = WORDS"),
    ("setup.py", "# setup(name='old')\nsetup(\n  long_description=text,\n  name='kestrel',\n  description=\"WORDS\")"),
    ("pubspec.yaml", "name: kestrel\ndescription: >\n  WORDS\n"),
    ("kestrel.gemspec", "Gem::Specification.new do |s|\n  s.summary = 'WORDS'\nend"),
    ("mix.exs", "def project do\n  [app: :kestrel, description: \"WORDS\"]\nend"),
    ("pom.xml", "<?xml version=\"1.0\"?>\n<project xmlns=\"urn:pom\"><parent><artifactId>spring</artifactId></parent>\n<artifactId>kestrel</artifactId><description>WORDS</description></project>"),
    ("kestrel.csproj", "<Project><PropertyGroup><Description>WORDS</Description></PropertyGroup></Project>"),
    ("CMakeLists.txt", "PROJECT(kestrel\n  VERSION 1.0 DESCRIPTION \"WORDS\")"),
    ("README.md", "# kestrel\n\nWORDS, para todos"),
    ("go.mod", "// ours\nmodule example.com/dev/kestrel/v2\n"),
    ("settings.gradle.kts", "rootProject.name = \"kestrel-root\"\n"),
    ("Package.swift", "let package = Package(\n  name: \"kestrel\",\n  targets: [.target(name: \"Core\")])"),
];

fn project_with(files: &[(&str, &[u8])]) -> Checkout {
    let sandbox = Sandbox::new();
    let folder = sandbox.code.folder("folder");
    for (file, content) in files {
        folder.write(file, content);
    }
    folder.touch("yarn.lock").project()
}

#[test]
fn every_manifest_reads_the_same_however_it_was_saved() {
    for (file, template) in MANIFESTS {
        let text = template.replace("WORDS", WORDS);
        for saved in ways_to_save(&text) {
            let project = project_with(&[(file, &saved)]);
            assert_eq!((project.name.as_str(), project.problems), ("kestrel", vec![]), "{file}");
            let is_described = project.description.is_some_and(|it| it.starts_with(WORDS));
            assert_eq!(is_described, template.contains("WORDS"), "{file}");
            assert_eq!(project.description_file.as_deref(), is_described.then_some(*file));
        }
    }
}

#[test]
fn a_broken_manifest_is_a_problem_and_the_readme_stands_in() {
    for (file, content, cause) in [
        ("package.json", "{\"name\": ", "not valid JSON"),
        ("package.json", "", "empty"),
        ("Cargo.toml", "[package]\n<<<<<<< HEAD\n", "merge conflict is unresolved at line 2"),
        ("pubspec.yaml", "name: [", "not valid YAML"),
        ("pom.xml", "<project><a></project>", "not valid XML"),
    ] {
        let project = project_with(&[(file, content.as_bytes()), ("README", b"Kestrel\n=====")]);
        assert_eq!(project.name, "Kestrel");
        let [problem] = &project.problems[..] else { panic!("{:?}", project.problems) };
        assert_eq!((problem.code, problem.file.as_str()), (ProblemCode::MalformedFile, file));
        assert!(problem.message.contains(cause), "{}", problem.message);
    }
}

#[test]
fn a_generators_words_are_not_the_projects() {
    let project = project_with(&[
        ("package.json", br#"{"name": "vite-project", "description": "A new Flutter project."}"#),
        ("README.md", b"# React + Vite\n\nThis template provides a minimal setup to get going."),
    ]);
    assert_eq!((project.name.as_str(), project.description), ("folder", None));
}

#[test]
fn a_short_description_counts_in_a_dense_script() {
    let description = |text: &str| {
        let manifest = format!(r#"{{"description": "{text}"}}"#);
        project_with(&[("package.json", manifest.as_bytes())]).description
    };
    assert_eq!(description("潮汐表のアプリ").as_deref(), Some("潮汐表のアプリ"));
    assert_eq!(description("My tool"), None);
}

#[test]
fn a_colour_code_leaves_nothing_behind() {
    let manifest = br#"{"description": "\u001b[32mTide tables\u001b[0m for surfers"}"#;
    let readme = b"\x1b[1;32mTide tables\x1b[0m for surfers and sailors";
    for file in [("package.json", &manifest[..]), ("README.md", readme)] {
        assert!(project_with(&[file]).description.unwrap().starts_with("Tide tables for surfers"));
    }
}

#[test]
fn a_title_that_names_a_child_folder_is_not_the_name() {
    assert_eq!(project_with(&[("README.md", b"# Tides"), ("tides/a.py", b"")]).name, "folder");
}

#[cfg(unix)]
#[test]
fn a_link_is_followed_only_to_another_of_the_projects_files() {
    let sandbox = Sandbox::new();
    let folder = sandbox.code.folder("folder");
    sandbox.code.write("outside.md", "# Outside");
    folder
        .touch("yarn.lock")
        .write(".gitignore", ".env")
        .write(".env", "# Secret")
        .write("a/b.md", "# Inside");
    for (target, name) in [("../outside.md", "folder"), (".env", "folder"), ("a/b.md", "Inside")] {
        assert_eq!(folder.link("README.md", target).project().name, name);
        folder.remove("README.md");
    }
}

#[test]
fn languages_weigh_markup_less_and_leave_out_other_peoples_code() {
    let sandbox = Sandbox::new();
    let repository = sandbox.repository("kestrel");
    let code = "x".repeat(100);
    for file in ["a.cpp", "a.h", "build/b.cpp", "vendor/c.go", "d.min.js"] {
        repository.write(file, &code);
    }
    repository.write("page.html", code.repeat(4)).commit().write("target/e.rs", &code);
    let languages = repository.project().languages;
    let shares: Vec<_> =
        languages.iter().map(|it| (it.name.as_str(), it.bytes, it.share)).collect();
    assert_eq!(shares, [("C++", 300, 0.75), ("HTML", 400, 0.25)]);
}
