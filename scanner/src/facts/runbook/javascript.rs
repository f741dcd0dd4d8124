//! npm, pnpm, Yarn, Bun and Deno.

use hangar_api::runbook::Purpose::{Install, Test};
use hangar_api::runbook::RunCommand;

use super::place::Place;
use crate::files::File;

const INSTALLED_TABLES: &[&str] = &["dependencies", "devDependencies", "optionalDependencies"];

pub fn node(place: &Place<'_>, file: &File) -> Vec<RunCommand> {
    let package = place.document(file);
    let manifest = place.manifest(file);
    let is_denos = place.file("deno.lock").is_some();
    let manager = manifest.map_or("npm", |manifest| &manifest.manager);
    let (manager, run) = if is_denos { ("deno", "task") } else { (manager, "run") };
    let mut commands = place.scripts(&format!("{manager} {run}"), &package["scripts"], file);
    let is_filled = |table: &&str| package[*table].as_object().is_some_and(|it| !it.is_empty());
    if INSTALLED_TABLES.iter().any(is_filled) || is_workspace(place, file) {
        commands.push(place.command(Install, format!("{manager} install"), file));
    }
    commands
}

pub fn deno(place: &Place<'_>, file: &File) -> Vec<RunCommand> {
    let mut commands = place.scripts("deno task", &place.document(file)["tasks"], file);
    let is_test = |it: &&File| it.path.ends_with("_test.ts") || it.path.ends_with(".test.ts");
    if commands.iter().all(|command| command.purpose != Test)
        && place.file("package.json").is_none()
        && let Some(test) = place.below("").find(is_test)
    {
        commands.push(place.command(Test, "deno test", test));
    }
    commands
}

/// Whether this is a `package.json` whose install leaves those below it alone.
pub fn stands_alone(place: &Place<'_>, file: &File) -> bool {
    file.name() == "package.json" && !is_workspace(place, file)
}

fn is_workspace(place: &Place<'_>, file: &File) -> bool {
    !place.document(file)["workspaces"].is_null()
        || place.file("pnpm-workspace.yaml").is_some_and(|it| place.holds(it, "packages:"))
}
