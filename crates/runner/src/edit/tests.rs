use hangar_api::dependencies::Ecosystem::{self, Cargo, Npm, Pub, Pypi};

use super::*;

fn upgrade(ecosystem: Ecosystem, name: &str) -> Upgrade {
    Upgrade {
        ecosystem,
        name: name.into(),
        from: None,
        to: "2.3.4".into(),
        advisories: Vec::new(),
        is_fresh: false,
    }
}

/// `marked` has `«old→new»` wherever it must change.
#[track_caller]
fn check(ecosystem: Ecosystem, file: &str, name: &str, aim: Aim, marked: &str) {
    let change = crate::pattern("«([^→]*)→([^»]*)»");
    for marked in [marked.to_owned(), format!("\u{feff}{}", marked.replace('\n', "\r\n"))] {
        let [before, after] =
            ["$1", "$2"].map(|side| change.replace_all(&marked, side).into_owned());
        assert_eq!(rewrite(file, &before, &upgrade(ecosystem, name), aim), Some(after));
    }
}

#[test]
fn a_constraint_keeps_its_operators() {
    for (ecosystem, old, new) in [
        (Npm, "^1.2.3", "^2.3.4"),
        (Npm, "~1.2", "~2.3.4"),
        (Npm, "1.0.0-rc.1", "2.3.4"),
        (Npm, "1.x", "2.x"),
        (Npm, "*", "*"),
        (Npm, ">1.0.0 <2.0.0", ">=2.3.4 <3.0.0"),
        (Npm, "^0.9 || ^1", "^2.3.4"),
        (Npm, "^3.0.0", "^3.0.0"),
        (Cargo, "1", "2.3.4"),
        (Cargo, "= 1.0.3", "= 2.3.4"),
        (Pypi, ">=1.0, <4, !=3.1", ">=2.3.4, <4, !=3.1"),
        (Pypi, "~=1.4", "~=2.3.4"),
        (Pypi, "==1.4.*", "==2.3.*"),
        (Pypi, "<2", "<3"),
        (Pypi, "<=2.0", "<=2.3.4"),
    ] {
        assert_eq!(constraint::raised(old, &upgrade(ecosystem, "a"), false, Aim::Kept), new);
    }
}

#[test]
fn only_the_constraint_changes_in_a_package_json() {
    let marked = "{\n\t\"name\": \"ñ\", \"scripts\": {\"pad\": \"1\"},\n\t\"dependencies\": { \"pad\" : \"^«1.0.0→2.3.4»\", \"pad2\": \"1\", \"old\": \"npm:pad@1\" },\n\
                  \"peerDependencies\": {\"pad\": \"1\"}, \"workspaces\": {\"catalogs\": {\"x\": {\"pad\": \"«1→2.3.4»\"}}}}";
    check(Npm, "package.json", "pad", Aim::Kept, marked);
    check(
        Npm,
        "package.json",
        "@a/b",
        Aim::Exact,
        r#"{"devDependencies": {"c": "npm:@a/b@«^1→2.3.4»"}}"#,
    );
    assert_eq!(
        rewrite(
            "package.json",
            r#"{"dependencies": {"pad": "catalog:"}}"#,
            &upgrade(Npm, "pad"),
            Aim::Kept
        ),
        None
    );
    check(
        Npm,
        "pnpm-workspace.yaml",
        "@a/b",
        Aim::Kept,
        "overrides:\n  '@a/b': 1\ncatalog:\n  '@a/b': ^«1.0.0→2.3.4» # why\n",
    );
}

#[test]
fn only_the_constraint_changes_in_a_cargo_toml() {
    let marked = "[dependencies]\npad = { version = '«1.0→2.3.4»', features = [\"1.0\"] } # 1.0\nold = { package = \"pad\", version = \"0.1\" }\n\
                  [dev-dependencies]\npad.workspace = true\n[workspace.dependencies]\npad = \"«1→2.3.4»\"\n\
                  [target.'cfg(unix)'.build-dependencies.pad]\nversion = \"~«1.1→2.3.4»\"\n";
    check(Cargo, "Cargo.toml", "pad", Aim::Kept, marked);
    check(Cargo, "Cargo.toml", "pad", Aim::Exact, "[dependencies]\npad.version = \"«1→=2.3.4»\"\n");
}

#[test]
fn only_the_constraint_changes_in_pythons_files() {
    let marked = "[project]\ndependencies = [\n  \"Left_Pad[x] (>=«1.0→2.3.4»); python_version < '3.9'\", # 1\n  'left-pad-2==1',\n]\n\
                  [dependency-groups]\ndev = [\"left.pad\", { include-group = \"a\" }]\n[tool.poetry.group.a.dependencies]\nleft_pad = { version = \"^«1→2.3.4»\" }\n";
    check(Pypi, "pyproject.toml", "left-pad", Aim::Kept, marked);
    check(
        Pypi,
        "pyproject.toml",
        "pad",
        Aim::Exact,
        "project.dependencies = ['pad«→==2.3.4»']\ntool.poetry.dependencies.pad = '«^1→2.3.4»'",
    );
    let marked = "# pad==1\npad == «1.0→2.3.4»  # via x\npad«→>=2.3.4» ; os_name == 'nt'\npad @ https://example.com/pad\n-e pad\n";
    check(Pypi, "requirements.txt", "pad", Aim::KeptWithoutLock, marked);
}

#[test]
fn only_the_constraint_changes_in_a_pubspec() {
    let marked = "name: pad\ndependencies:\n  pad: '>=«1.0.0 <2→2.3.4 <3».0.0' # why\ndev_dependencies:\n  pad:\n    hosted: https://example.com\n    version: ^«1.0.0→2.3.4»\n\
                  dependency_overrides:\n  pad: 1.0.0\n";
    check(Pub, "pubspec.yaml", "pad", Aim::Kept, marked);
    check(Pub, "pubspec.yaml", "pad", Aim::Exact, "dependencies:\n  pad:«→ 2.3.4»\n  other: any\n");
}
