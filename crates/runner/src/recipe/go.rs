use hangar_api::runs::StepKind::{Build, Install, Resolve, Test};
use hangar_api::runs::Upgrade;

use super::{Evidence, Recipe, Toolchain, Workspace};
use crate::halt::Halt;

const GO: Toolchain = Toolchain { name: "GO", image: Some("docker.io/library/golang:1") };

/// `go get` edits `go.mod` itself, in the one form that Go allows.
pub fn recipe(workspace: &Workspace, upgrade: Option<&Upgrade>) -> Result<Recipe, Halt> {
    let is_vendored = workspace.has("vendor/modules.txt");
    if is_vendored && upgrade.is_some() {
        return Err(Halt::unsupported("The module's dependencies are vendored"));
    }
    let get = |it: &Upgrade| {
        vec![workspace.step(Resolve, &["go", "get", &format!("{}@{}", it.name, it.to)])]
    };
    let download = workspace.step(
        Install,
        &["go", "list", "-mod=mod", "-deps", "-test", "-f", "{{with .Module}}{{end}}", "./..."],
    );
    let test = workspace.step(Test, &["go", "test", "./..."]);
    Ok(Recipe {
        variables: vec![("GOWORK", "off".into())],
        lift: upgrade.map(get),
        install: Vec::from_iter((!is_vendored).then_some(download)),
        test: vec![test.with(Evidence::Some(r"^ok\s[^\[]*$".into()))],
        presence: upgrade.map(|it| {
            let list =
                ["go", "list", "-deps", "-test", "-f", "{{with .Module}}{{.Path}}{{end}}", "./..."];
            workspace.step(Install, &list).listing(&it.name)
        }),
        build: vec![workspace.step(Build, &["go", "build", "./..."])],
        ..Recipe::new(GO, &["go"])
    })
}
