use serde_json::json;

use super::folder::run;
use super::{endless, leftovers, machine, project};
use crate::documents::column;

#[test]
fn a_timeout_leaves_no_process_and_no_copy() {
    let mut machine = machine();
    machine.set("HANGAR_RUN_TIMEOUT", "15");
    project(
        &machine,
        "shop",
        &endless(&machine)
            .replace("let mut stray", "if tide::depth() == 1 { return }\nlet mut stray"),
    );
    let report = run(&machine, "shop", &["--to", "2.0.0"]).json();
    assert!(column(&report["steps"], "state").contains(&"timed_out"), "{report:#}");
    assert_eq!((report["verified"].as_bool(), leftovers(&machine)), (Some(false), Vec::new()));
}

#[test]
fn a_name_or_a_version_is_never_an_option_and_a_missing_toolchain_is_named() {
    let mut machine = machine();
    let shop = project(&machine, "shop", "");
    machine.hangar(&["run", "code/shop", "--", "--config=x"]).failure(2, "no package's name");
    machine.hangar(&["run", "code/shop", "tide;id"]).failure(2, "no package's name");
    run(&machine, "shop", &["--to=$(id)"]).failure(2, "no version");
    assert_eq!(run(&machine, "shop", &[]).json()["verdict"], "no_target");

    let git = std::path::PathBuf::from(machine.git(&shop, &["--exec-path"]));
    machine.set("PATH", git.to_str().unwrap());
    let report = run(&machine, "shop", &["--to", "1.1.0"]).json();
    assert_eq!(
        json!([report["outcome"], report["verdict"], report["detail"]]),
        json!(["failed", "no_toolchain", "cargo"])
    );
}

#[test]
fn a_log_is_capped_and_holds_no_secret() {
    let mut machine = machine();
    let key = hangar_secrets::rule("github-token").unwrap().example(1);
    machine.set("SHOP_PASSWORD", "correct horse").set("HANGAR_TOKEN", "operators");
    let source = format!(
        r#"#[test]
        fn shouts() {{
            panic!("{{}} {key} {{:?}} {{:?}}", "noise\n".repeat(99_999), std::env::var("SHOP_PASSWORD"), std::env::var("HANGAR_TOKEN"));
        }}"#
    );
    project(&machine, "shop", &source);
    let output = run(&machine, "shop", &["--to", "1.1.0"]);
    let report = output.json();
    let longest = column(&report["steps"], "log").into_iter().max_by_key(|log| log.len()).unwrap();
    assert!(
        (15_000..=16_000).contains(&longest.chars().count())
            && longest.contains("Ok(\"…\") Err(NotPresent)"),
        "{longest}"
    );
    assert!(!output.stdout.contains(&key[12..]) && !output.stdout.contains("correct horse"));
}
