//! Cargo, and Trunk for Rust that runs in a browser.

use hangar_api::runbook::Purpose::{Build, Start, Test};
use hangar_api::runbook::RunCommand;
use serde_json::Value;

use super::place::{Place, argument, main_one};
use crate::files::File;
use crate::relative;

const MOST_MEMBERS: usize = 64;

pub fn commands(place: &Place<'_>, file: &File) -> Vec<RunCommand> {
    let manifest = place.document(file);
    let is_package = manifest["package"].is_object();
    // Beside a package of its own, a workspace's members are left out unless asked for.
    let has_members = manifest["workspace"]["members"].get(0).is_some();
    let test = if is_package && has_members { "cargo test --workspace" } else { "cargo test" };
    let mut commands = vec![place.command(Test, test, file)];
    let page = place.file("index.html").filter(|page| place.holds(page, "data-trunk"));
    if let Some(trunk) = place.file("Trunk.toml").or(page) {
        commands.push(place.command(Start, "trunk serve", trunk));
        commands.push(place.command(Build, "trunk build", trunk));
        return commands;
    }
    commands.push(place.command(Build, "cargo build", file));
    let start = match binary_choice(place, &manifest) {
        Some(choice) => Some((format!("cargo run{choice}"), file)),
        None => member_to_run(place, &manifest["workspace"]),
    };
    commands.extend(start.map(|(command, source)| place.command(Start, command, source)));
    commands
}

/// What `cargo run` needs after it to pick a package's main binary, if it has one.
fn binary_choice(place: &Place<'_>, manifest: &Value) -> Option<String> {
    let package = manifest["package"]["name"].as_str()?;
    let mut binaries = binaries(place, manifest, package);
    let default = manifest["package"]["default-run"].as_str();
    let needs_name = binaries.len() > 1 && default.is_none();
    binaries.retain(|name| {
        let mut declared = manifest["bin"].as_array().into_iter().flatten();
        !declared.any(|it| it["name"] == *name && it["required-features"].get(0).is_some())
    });
    let name = binaries.iter().find(|name| !needs_name || *name == default.unwrap_or(package))?;
    Some(if needs_name { format!(" --bin {}", argument(name)?) } else { String::new() })
}

fn binaries(place: &Place<'_>, manifest: &Value, package: &str) -> Vec<String> {
    let declared = manifest["bin"].as_array().map_or(&[][..], Vec::as_slice);
    let mut names: Vec<&str> = declared.iter().filter_map(|it| it["name"].as_str()).collect();
    if manifest["package"]["autobins"] != false {
        for file in place.file("src/main.rs").into_iter().chain(place.below("src/bin")) {
            let path = place.relative(&file.path);
            let name = path.strip_prefix("src/bin/").map_or(Some(package), |inner| {
                inner.strip_suffix("/main.rs").or(inner.strip_suffix(".rs"))
            });
            if !declared.iter().any(|it| it["path"] == path) {
                names.extend(name.filter(|name| !name.contains('/')));
            }
        }
    }
    names.sort_unstable();
    names.dedup();
    names.into_iter().map(str::to_owned).collect()
}

fn member_to_run<'a>(place: &Place<'a>, workspace: &Value) -> Option<(String, &'a File)> {
    let lists = |key: &str, folder: &str| {
        let mut patterns =
            workspace[key].as_array().into_iter().flatten().filter_map(Value::as_str);
        patterns.any(|pattern| match pattern.trim_start_matches("./").strip_suffix('*') {
            Some(start) => folder.strip_prefix(start).is_some_and(|name| !name.contains('/')),
            None => pattern.trim_start_matches("./").trim_end_matches('/') == folder,
        })
    };
    let members = place.layout.near(|name| name == "Cargo.toml").filter(|file| {
        let folder = relative::inside(place.folder, file.folder());
        folder.is_some_and(|folder| lists("members", folder) && !lists("exclude", folder))
    });
    let runnable = members.take(MOST_MEMBERS).filter_map(|file| {
        let manifest = place.document(file);
        let choice = binary_choice(&Place { folder: file.folder(), ..*place }, &manifest)?;
        let package = argument(manifest["package"]["name"].as_str()?)?;
        let is_namesake =
            [&manifest["package"]["name"], &manifest["bin"][0]["name"]].iter().any(|name| {
                name.as_str().is_some_and(|it| it.eq_ignore_ascii_case(place.project_name))
            });
        Some((format!("cargo run -p {package}{choice}"), file, is_namesake))
    });
    main_one(runnable.collect(), |member| member.2).map(|(command, file, _)| (command, file))
}
