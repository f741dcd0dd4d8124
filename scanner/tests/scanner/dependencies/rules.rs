//! What holds across ecosystems.

use super::{Case, answer, scan};
use crate::sandbox::Sandbox;

#[test]
fn of_several_manifests_the_nearest_is_named_and_runtime_wins() {
    let project = scan(
        "=== a/deep/package.json\n{\"dependencies\": {\"quill\": \"^1.1\"}}\
         === web/package.json\n{\"devDependencies\": {\"quill\": \"^1.2\"}}",
    );
    let [quill] = project.dependencies.as_slice() else { panic!("{}", answer(&project)) };
    assert_eq!(quill.manifest.as_deref(), Some("web/package.json"));
    assert_eq!((quill.constraint.as_deref(), quill.dev), (Some("^1.2"), Some(false)));
}

#[test]
fn only_direct_rows_have_a_manifest_or_a_constraint() {
    for package in Case::all().iter().flat_map(|case| case.scan().dependencies) {
        assert_eq!(package.manifest.is_some(), package.direct, "{package:?}");
        assert!(package.direct || package.constraint.is_none(), "{package:?}");
    }
}

#[test]
fn an_inherited_range_is_shown() {
    for (case, name, range) in [("pnpm-9", "lark", "^2.2.0"), ("cargo", "thistle", "2.3")] {
        let package = Case::named(case).scan().dependencies.into_iter().rfind(|it| it.name == name);
        assert_eq!(package.unwrap().constraint.as_deref(), Some(range));
    }
}

#[test]
fn no_credential_in_a_case_reaches_the_scan() {
    let mut cases = Case::all();
    cases.retain(|case| case.files.iter().any(|(_, text)| text.contains("hunter2")));
    assert!(cases.len() >= 5);
    for case in cases {
        assert!(!serde_json::to_string(&case.scan()).unwrap().contains("hunter2"), "{}", case.name);
    }
}

#[test]
fn samples_and_other_peoples_manifests_are_passed_over() {
    let folders = ["tests/fixtures/a", "testdata", "third_party/b", "vendor/c", "src/__fixtures__"];
    let files = folders.map(|folder| format!("=== {folder}/package.json\n{{broken"));
    assert_eq!(answer(&scan(&files.concat())), "");
}

#[test]
fn the_package_manager_field_beats_the_order_of_lockfiles() {
    let locks = "=== package-lock.json\n{}=== yarn.lock\n# yarn lockfile v1\n";
    let with = |manifest: &str| answer(&scan(&format!("=== package.json\n{manifest}{locks}")));
    assert_eq!(with("{}"), "> package.json npm package-lock.json Read\n");
    assert_eq!(
        with("{\"packageManager\": \"yarn@1.22.0\"}"),
        "> package.json yarn yarn.lock Read\n"
    );
}

#[test]
fn a_lockfile_that_git_ignores_is_read() {
    let case = Case::named("cargo");
    let sandbox = Sandbox::new();
    let repository = sandbox.repository("app");
    for (path, text) in &case.files {
        repository.write(path, text);
    }
    repository.write(".gitignore", "Cargo.lock\n").commit();
    assert_eq!(answer(&repository.project()), case.expected);
}

#[test]
fn a_requirement_split_by_marker_shows_each_version_its_own_range() {
    let entry = |version| format!("[[package]]\nname = 'a'\nversion = '{version}'\n");
    let project = scan(&format!(
        "=== pyproject.toml\n[project]\ndependencies = ['a>=1; os_name==\"nt\"', 'a>=2; os_name!=\"nt\"']\n\
         === poetry.lock\n{}{}[metadata]\nlock-version = '2.0'\n",
        entry("1.5"),
        entry("2.1"),
    ));
    let ranges: Vec<_> = project.dependencies.iter().map(|it| it.constraint.as_deref()).collect();
    assert_eq!(ranges, [Some(">=1"), Some(">=2")], "{}", answer(&project));
}

#[test]
fn a_property_that_a_condition_changes_pins_nothing() {
    let project = scan(
        "=== a.csproj\n<Project><PropertyGroup><V>8.0</V><W>1.0</W></PropertyGroup>\
         <PropertyGroup Condition='a'><V>6.0</V><W>1.0</W></PropertyGroup><ItemGroup>\
         <PackageReference Include='A' Version='$(V)'/><PackageReference Include='B' Version='$(W)'/>\
         </ItemGroup></Project>",
    );
    assert!(answer(&project).ends_with("A - direct runtime\nB 1.0 direct runtime\n"));
}

#[test]
fn kotlin_may_give_coordinates_by_position() {
    let project = scan("=== build.gradle.kts\ndependencies { api(\"org.a\", \"b\", \"1.0\") }");
    assert!(answer(&project).ends_with("org.a:b 1.0 direct runtime\n"));
}

#[test]
fn a_pom_may_hold_html_entities() {
    let project = scan(
        "=== pom.xml\n<project><name>J&oslash;rn &amp; co</name><dependencies><dependency>\
         <groupId>a</groupId><artifactId>b</artifactId><version>1</version>\
         </dependency></dependencies></project>",
    );
    assert!(answer(&project).ends_with("a:b 1 direct runtime\n"));
}

#[test]
fn only_the_hidden_yarn_folder_is_passed_over() {
    let project = scan("=== .yarn/sdks/package.json\n{}=== yarn/package.json\n{}");
    assert_eq!(answer(&project), "> yarn/package.json npm - NotNeeded\n");
}
