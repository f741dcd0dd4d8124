//! Go, .NET, SwiftPM and CMake.

use hangar_api::runbook::Purpose::{Build, Install, Start, Test};
use hangar_api::runbook::RunCommand;

use super::place::{Place, argument, main_one};
use crate::facts::layout::Role;
use crate::facts::source;
use crate::files::{File, encoding};
use crate::relative;

pub const DOTNET_FILES: &[&str] = &["*.sln", "*.slnx", "*.csproj", "*.fsproj"];
const MOST_OPENED: usize = 32;
/// A Go file's package clause follows its licence and its documentation.
const GO_OPENING_BYTES: u64 = 16 << 10;

pub fn go(place: &Place<'_>, file: &File) -> Vec<RunCommand> {
    let mut commands = vec![
        place.command(Test, "go test ./...", file),
        place.command(Build, "go build ./...", file),
    ];
    if place.holds(file, "require") {
        commands.push(place.command(Install, "go mod download", file));
    }
    if let Some(main) = go_main(place, place.folder) {
        commands.push(place.command(Start, "go run .", main));
        return commands;
    }
    let folders = place.below("cmd").map(File::folder);
    let mut folders: Vec<&str> =
        folders.filter(|it| relative::depth(place.relative(it)) <= 2).collect();
    folders.sort_unstable();
    folders.dedup();
    let mains = folders.into_iter().take(MOST_OPENED).filter_map(|folder| go_main(place, folder));
    let is_namesake = |main: &&File| relative::name(main.folder()) == place.project_name;
    if let Some(main) = main_one(mains.collect(), is_namesake)
        && let Some(path) = argument(&format!("./{}", place.relative(main.folder())))
    {
        commands.push(place.command(Start, format!("go run {path}"), main));
    }
    commands
}

/// A file that shows the folder to be a main package.
fn go_main<'a>(place: &Place<'a>, folder: &str) -> Option<&'a File> {
    let is_code = |it: &&File| it.path.ends_with(".go") && !it.path.ends_with("_test.go");
    let others = place.files().below(folder).filter(is_code).filter(|it| it.folder() == folder);
    let likeliest = place.files().get(&relative::join(folder, "main.go"));
    let (file, is_main) = likeliest.into_iter().chain(others).take(4).find_map(|file| {
        let code = encoding::decode(place.files().read_start(file, GO_OPENING_BYTES)?);
        let package = code.lines().find_map(|line| line.strip_prefix("package "))?;
        // Generators sit beside a library, kept out of it by a build constraint.
        let is_constrained = code.lines().any(|line| line.starts_with("//go:build"));
        (!is_constrained).then(|| (file, package.split_whitespace().next() == Some("main")))
    })?;
    is_main.then_some(file)
}

pub fn dotnet(place: &Place<'_>, file: &File) -> Vec<RunCommand> {
    let is_any = |it: &&File| DOTNET_FILES.iter().any(|pattern| it.path.ends_with(&pattern[1..]));
    let all: Vec<&File> = place.below("").filter(is_any).collect();
    // With several to choose from, `dotnet` wants to be told which.
    let which = match all.iter().filter(|it| it.folder() == place.folder).count() {
        1 => String::new(),
        _ => match argument(file.name()) {
            Some(name) => format!(" {name}"),
            None => return Vec::new(),
        },
    };
    let mut commands = vec![
        place.command(Install, format!("dotnet restore{which}"), file),
        place.command(Build, format!("dotnet build{which}"), file),
    ];
    let is_solution = !file.path.ends_with("proj");
    let projects = all.into_iter().filter(|it| it.path.ends_with("proj"));
    let projects = projects.filter(|it| is_solution || it.path == file.path);
    let (mut test, mut programs) = (None, Vec::new());
    for project in projects.take(MOST_OPENED) {
        let text = place.text(project);
        let holds_any = |words: &[&str]| words.iter().any(|it| source::holds(&text, it));
        if holds_any(&["Microsoft.NET.Test.Sdk", "MSTest.Sdk", "\"xunit"]) {
            test.get_or_insert(project);
        } else if holds_any(&["Sdk.Web", "Sdk.Worker", ">Exe<", ">WinExe<"])
            && place.layout.role(project.folder()) == Role::Product
        {
            programs.push(project);
        }
    }
    commands.extend(test.map(|test| place.command(Test, format!("dotnet test{which}"), test)));
    if let [program] = programs[..]
        && let Some(path) = argument(place.relative(&program.path))
    {
        commands.push(place.command(Start, format!("dotnet run --project {path}"), program));
    }
    commands
}

pub fn swift(place: &Place<'_>, file: &File) -> Vec<RunCommand> {
    let text = place.text(file);
    let mut commands = vec![place.command(Build, "swift build", file)];
    if source::holds(&text, ".testTarget") {
        commands.push(place.command(Test, "swift test", file));
    }
    if source::after(&text, ".executableTarget").count() == 1 {
        commands.push(place.command(Start, "swift run", file));
    }
    commands
}

pub fn cmake(place: &Place<'_>, file: &File) -> Vec<RunCommand> {
    let text = place.text(file).to_lowercase();
    // Any other is a piece of a larger build.
    if !source::holds(&text, "project") {
        return Vec::new();
    }
    let mut commands = vec![
        place.command(Install, "cmake -S . -B build", file),
        place.command(Build, "cmake --build build", file),
    ];
    if source::holds(&text, "enable_testing") || source::holds(&text, "include(ctest") {
        commands.push(place.command(Test, "ctest --test-dir build", file));
    }
    commands
}
