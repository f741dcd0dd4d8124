use hangar_api::runs::StepKind::{Build, Install, Resolve, Test};
use hangar_api::runs::Upgrade;

use super::{Evidence, Recipe, Toolchain, Workspace};

const RUST: Toolchain = Toolchain { name: "RUST", image: Some("docker.io/library/rust:1") };

/// Fetching runs no build script, so those run only with the tests.
pub fn recipe(workspace: &Workspace, upgrade: Option<&Upgrade>) -> Recipe {
    let lift = |Upgrade { name, from, to, .. }: &Upgrade| {
        let locked = format!("{name}@{}", from.as_deref()?);
        Some(vec![
            workspace.step(Resolve, &["cargo", "update", "--package", &locked, "--precise", to]),
        ])
    };
    let test = workspace.step(Test, &["cargo", "test", "--workspace", "--offline"]);
    let list = ["cargo", "tree", "--workspace", "--prefix=none"];
    Recipe {
        lock: vec![workspace.step(Resolve, &["cargo", "update", "--workspace"])],
        lift: upgrade.and_then(lift),
        install: vec![workspace.step(Install, &["cargo", "fetch"])],
        test: vec![test.with(Evidence::Some(r"^test result: ok\. [1-9]".into()))],
        presence: upgrade.map(|it| workspace.step(Install, &list).listing(&it.name)),
        build: vec![workspace.step(Build, &["cargo", "build", "--workspace", "--offline"])],
        ..Recipe::new(RUST, &["cargo"])
    }
}
