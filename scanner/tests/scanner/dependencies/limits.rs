//! What is too large is refused, and the refusal is reported.

use hangar_api::dependencies::LockState;

use super::{answer, scan};

#[test]
fn an_overlong_name_or_version_is_a_problem_and_not_a_row() {
    let (name, version) = ("a".repeat(214), "1.".repeat(63) + "10");
    let project =
        scan(&format!("=== requirements.txt\n{name}=={version}\n{name}a==1\nb=={version}1\n"));
    let expected = format!(
        "> requirements.txt pip - Read\n{name} {version} direct runtime\n\
         ! requirements.txt: A package is left out: its name is over 214 bytes\n\
         ! requirements.txt: A package is left out: its version is over 128 bytes\n"
    );
    assert_eq!(answer(&project), expected);
}

#[test]
fn rows_are_capped_and_direct_ones_stay() {
    let indirect: String = (0..100_000).map(|n| format!("require a{n} v1 // indirect\n")).collect();
    let project = scan(&format!("=== go.mod\nmodule app\n{indirect}require z v1\n"));
    assert_eq!(project.dependencies.len(), 100_000);
    assert_eq!(project.dependencies.last().unwrap().name, "z");
    assert_eq!(
        project.problems[0].message,
        "Only 100000 dependencies are listed, direct ones first"
    );
}

#[test]
fn manifests_are_capped_and_the_nearest_stay() {
    let nested: String = (0..2000).map(|n| format!("=== a{n}/go.mod\nmodule a{n}\n")).collect();
    let project = scan(&format!("{nested}=== go.mod\nmodule app\n"));
    assert_eq!((project.manifests.len(), project.manifests[0].file.as_str()), (2000, "go.mod"));
    assert_eq!(project.problems[0].message, "Only 2000 of 2001 manifests and lockfiles were read");
}

#[test]
fn an_alias_bomb_is_refused() {
    let level = |n: usize| format!("a{n}: &a{n} [{}]\n", format!("*a{}, ", n - 1).repeat(9));
    let bomb: String = (1..12).map(level).collect();
    let project = scan(&format!("=== pnpm-lock.yaml\nlockfileVersion: '9.0'\na0: &a0 [x]\n{bomb}"));
    assert_eq!(project.manifests[0].lock, LockState::Unreadable);
    assert!(project.problems[0].message.contains("not valid YAML"), "{}", answer(&project));
}

#[test]
fn rings_end() {
    let project = scan(
        "=== requirements.txt\n-r requirements.txt\na==1\n\
         === pom.xml\n<project><artifactId>a</artifactId>\
         <parent><groupId>g</groupId><artifactId>a</artifactId></parent>\
         <properties><v>${v}${v}</v></properties><dependencies><dependency><groupId>g</groupId>\
         <artifactId>b</artifactId><version>${v}</version></dependency></dependencies></project>",
    );
    assert!(answer(&project).ends_with("a 1 direct runtime\ng:b - direct runtime\n"));
}
