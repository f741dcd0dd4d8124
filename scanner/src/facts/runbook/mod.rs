//! How to install, start, test and build a project. Each command follows from a file.

mod cargo;
mod compiled;
mod environment;
mod javascript;
mod jvm;
mod place;
mod python;
mod runtimes;
mod scripted;
mod tasks;

use hangar_api::runbook::{Purpose, RunCommand, Runbook};

pub use self::place::Place;
use super::layout::{Layout, PART_DEPTH};
use crate::files::File;
use crate::relative;

/// The most folders below the top that get commands, or whose example file is read.
const MOST_PARTS: usize = 6;
const MOST_EXAMPLES: usize = 20;
/// Folders that are run on their own even when the top has a manifest.
const PART_NAMES: &[&str] = &["frontend", "backend", "client", "server", "web", "api", "app", "ui"];
const COMPOSE_FILES: &[&str] =
    &["compose.yaml", "compose.yml", "docker-compose.yaml", "docker-compose.yml"];

struct Toolchain {
    /// File names, or `*` and an ending, best first.
    manifests: &'static [&'static str],
    commands: fn(&Place<'_>, &File) -> Vec<RunCommand>,
}

#[rustfmt::skip]
const TOOLCHAINS: &[Toolchain] = &[
    Toolchain { manifests: &["Cargo.toml"], commands: cargo::commands },
    Toolchain { manifests: &["go.mod"], commands: compiled::go },
    Toolchain { manifests: python::MANIFESTS, commands: python::commands },
    Toolchain { manifests: &["pubspec.yaml"], commands: scripted::dart },
    Toolchain { manifests: &["Gemfile"], commands: scripted::ruby },
    Toolchain { manifests: &["composer.json"], commands: scripted::php },
    Toolchain { manifests: &["mix.exs"], commands: scripted::elixir },
    Toolchain { manifests: jvm::GRADLE_FILES, commands: jvm::gradle },
    Toolchain { manifests: &["pom.xml"], commands: jvm::maven },
    Toolchain { manifests: compiled::DOTNET_FILES, commands: compiled::dotnet },
    Toolchain { manifests: &["Package.swift"], commands: compiled::swift },
    Toolchain { manifests: &["deno.json", "deno.jsonc"], commands: javascript::deno },
    Toolchain { manifests: &["package.json"], commands: javascript::node },
    Toolchain { manifests: &["Podfile"], commands: scripted::cocoapods },
    Toolchain { manifests: &["CMakeLists.txt"], commands: compiled::cmake },
];

/// A folder, and the manifest that each toolchain has in it.
type Part<'a> = (&'a str, Vec<(usize, &'a File)>);

pub fn read(top: &Place<'_>) -> Runbook {
    let mut runbook = Runbook::default();
    let mut folders = Vec::new();
    for (folder, manifests) in parts(top) {
        let place = Place { folder, ..*top };
        runbook.commands.extend(commands(&place, &manifests));
        for runtime in runtimes::read(&place) {
            let mut known = runbook.runtimes.iter();
            if !known.any(|it| (&it.name, &it.version) == (&runtime.name, &runtime.version)) {
                runbook.runtimes.push(runtime);
            }
        }
        folders.push(folder);
    }
    folders.extend(top.layout.named(environment::EXAMPLES).take(MOST_EXAMPLES).map(File::folder));
    folders.sort_unstable();
    folders.dedup();
    runbook.environments =
        folders.into_iter().filter_map(|folder| environment::read(top.files(), folder)).collect();
    runbook
}

/// The top, and then the folders that the top's own commands do not cover.
fn parts<'a>(top: &Place<'a>) -> Vec<Part<'a>> {
    let mut all = folders_with_manifests(top.layout).into_iter().peekable();
    let at_top = all.next_if(|(folder, _)| folder.is_empty()).unwrap_or_default().1;
    let mut parts: Vec<Part<'a>> = Vec::new();
    for (folder, mut manifests) in all {
        if at_top.is_empty() {
            if parts.iter().any(|(outer, _)| relative::inside(outer, folder).is_some()) {
                continue;
            }
        } else {
            manifests.retain(|&(toolchain, file)| is_apart(top, &at_top, toolchain, file));
        }
        let is_namesake = relative::name(folder) == top.project_name;
        if !manifests.is_empty() && (parts.len() < MOST_PARTS || is_namesake) {
            parts.insert(if is_namesake { 0 } else { parts.len() }, (folder, manifests));
            parts.truncate(MOST_PARTS);
        }
    }
    parts.push(("", at_top));
    parts.sort_by_key(|(folder, _)| *folder);
    parts
}

/// Whether a manifest below the top needs commands of its own.
fn is_apart(top: &Place<'_>, at_top: &[(usize, &File)], toolchain: usize, file: &File) -> bool {
    if file.path == "ios/Podfile" {
        // Flutter installs its pods by itself.
        return top.file("pubspec.yaml").is_none();
    }
    let same_at_top = at_top.iter().find(|(other, _)| *other == toolchain);
    PART_NAMES.contains(&file.folder())
        && same_at_top.is_none_or(|(_, outer)| javascript::stands_alone(top, outer))
}

/// Shallowest first.
fn folders_with_manifests<'a>(layout: &Layout<'a>) -> Vec<Part<'a>> {
    let patterns = TOOLCHAINS.iter().enumerate().flat_map(|(toolchain, it)| {
        it.manifests.iter().enumerate().map(move |(rank, pattern)| (toolchain, rank, *pattern))
    });
    let patterns: Vec<_> = patterns.collect();
    let mut found = Vec::new();
    for file in layout.near(|_| true) {
        let (name, depth) = (file.name(), relative::depth(file.folder()));
        if depth > PART_DEPTH {
            break;
        }
        let fits = |it: &str| it.strip_prefix('*').map_or(it == name, |end| name.ends_with(end));
        if let Some((toolchain, rank, _)) = patterns.iter().find(|(.., pattern)| fits(pattern)) {
            found.push(((depth, file.folder(), *toolchain), *rank, file));
        }
    }
    found.sort_by_key(|(place, rank, file)| (*place, *rank, file.path.len()));
    found.dedup_by_key(|(place, ..)| *place);
    let by_folder = found.chunk_by(|a, b| a.0.1 == b.0.1);
    by_folder
        .map(|it| (it[0].0.1, it.iter().map(|(place, _, file)| (place.2, *file)).collect()))
        .collect()
}

fn commands(place: &Place<'_>, manifests: &[(usize, &File)]) -> Vec<RunCommand> {
    let tasks = tasks::commands(place);
    let has_task = |purpose| tasks.iter().any(|task| task.purpose == purpose);
    let mut commands = Vec::new();
    for (toolchain, file) in manifests {
        // CMake's three steps go together, and are often a second way to build.
        let is_second_way =
            file.name() == "CMakeLists.txt" && (has_task(Purpose::Build) || !commands.is_empty());
        let own = (TOOLCHAINS[*toolchain].commands)(place, file);
        // Beside another toolchain, a `package.json` with nothing to run or lock holds only tools.
        let is_for_tools = file.name() == "package.json"
            && !commands.is_empty()
            && own.iter().all(|command| command.purpose == Purpose::Install)
            && place.manifest(file).is_none_or(|manifest| manifest.lockfile.is_none());
        if !is_second_way && !is_for_tools {
            commands.extend(own);
        }
    }
    // A task is the project's own word on how the thing is done.
    commands.retain(|command| !has_task(command.purpose));
    commands.extend(tasks);
    if let Some(file) = place.first_of(COMPOSE_FILES) {
        commands.push(place.command(Purpose::Start, "docker compose up", file));
    }
    commands.sort_by_key(|command| command.purpose);
    commands
}
