//! The variables that decide which packages are private, in a shell and in the service.

use hangar_tests::Machine;

const UV_LOCK: &str = r#"version = 1
[[package]]
name = "kelp"
version = "1.0"
source = { registry = "https://cache.lan/simple" }
[[package]]
name = "team-reef"
version = "1.0"
source = { registry = "https://cache.lan/simple" }
"#;

fn laptop() -> Machine {
    let machine = Machine::default();
    let manifest = r#"{"dependencies": {"buoy": "1.0.0"}}"#;
    machine.write("app", &[("package.json", manifest), ("uv.lock", UV_LOCK)]);
    machine
}

fn private(machine: &Machine) -> Vec<String> {
    let scan = machine.json(&["scan", "code"]);
    let packages = scan["projects"][0]["dependencies"].as_array().unwrap();
    assert_eq!(packages.len(), 3);
    let private = packages.iter().filter(|it| it["private"] == true);
    private.map(|it| it["name"].as_str().unwrap().to_owned()).collect()
}

#[test]
fn a_mirror_is_private_until_it_is_declared_public() {
    let mut laptop = laptop();
    assert_eq!(private(&laptop), ["kelp", "team-reef"]);
    laptop.set("npm_config_registry", "https://cache.lan/npm");
    assert_eq!(private(&laptop), ["buoy", "kelp", "team-reef"]);
    laptop.set("HANGAR_PUBLIC_MIRRORS", "cache.lan");
    assert_eq!(private(&laptop), [""; 0]);
    laptop.set("HANGAR_PRIVATE_PACKAGES", "pypi:team_*");
    assert_eq!(private(&laptop), ["team-reef"]);
}

#[test]
fn the_service_learns_what_is_private_and_no_address() {
    let mut shell = laptop();
    shell.set("NPM_CONFIG_REGISTRY", "https://me:hunter2@ours.lan/hunter2/");
    let unit = shell.hangar(&["service", "print", "--manager", "systemd"]).success().stdout;
    assert!(unit.contains("HANGAR_FROM_PRIVATE_INDEXES=npm:*"), "{unit}");
    assert!(!unit.contains("hunter2") && !unit.contains("ours.lan"), "{unit}");

    let mut service = laptop();
    service.set("HANGAR_FROM_PRIVATE_INDEXES", "npm:*");
    assert_eq!(private(&service), private(&shell));
}
