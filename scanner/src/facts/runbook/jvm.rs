//! Gradle and Maven, through the project's wrapper when it has one.

use hangar_api::runbook::Purpose::{Build, Start, Test};
use hangar_api::runbook::RunCommand;

use super::place::Place;
use crate::facts::source;
use crate::files::File;

pub const GRADLE_FILES: &[&str] =
    &["build.gradle.kts", "build.gradle", "settings.gradle.kts", "settings.gradle"];

pub fn gradle(place: &Place<'_>, file: &File) -> Vec<RunCommand> {
    let gradle = if place.file("gradlew").is_some() { "./gradlew" } else { "gradle" };
    let command =
        |purpose, task, source| place.command(purpose, format!("{gradle} {task}"), source);
    // For an Android app, `build` also wants the release keys.
    let is_android_app = place.file("app/src/main/AndroidManifest.xml").is_some();
    let mut commands =
        vec![command(Build, if is_android_app { "assembleDebug" } else { "build" }, file)];
    if place.below("").any(|it| place.relative(&it.path).contains("src/test/")) {
        commands.push(command(Test, "test", file));
    }
    let modules = [Some(file), place.first_of(&["app/build.gradle.kts", "app/build.gradle"])];
    commands.extend(
        modules
            .into_iter()
            .flatten()
            .find_map(|module| Some(command(Start, gradle_start(&place.text(module))?, module))),
    );
    commands
}

/// The task that one of a build's plug-ins adds to run it.
fn gradle_start(build: &str) -> Option<&'static str> {
    let applies = |plugin: &str| {
        let mut rests = source::after(build, plugin);
        rests.any(|rest| rest.starts_with(['"', '\'']) && !rest.contains("apply"))
    };
    let is_application = build.lines().any(|line| {
        let line = line.trim().trim_start_matches("id");
        line.trim_matches([' ', '(', ')', '"', '\'', '`', '{']) == "application"
    });
    let tasks = [
        (applies("org.springframework.boot"), "bootRun"),
        (applies("io.quarkus"), "quarkusDev"),
        (is_application, "run"),
    ];
    tasks.into_iter().find_map(|(is_there, task)| is_there.then_some(task))
}

pub fn maven(place: &Place<'_>, file: &File) -> Vec<RunCommand> {
    // One way is enough, and Gradle's was given.
    if place.first_of(GRADLE_FILES).is_some() {
        return Vec::new();
    }
    let maven = if place.file("mvnw").is_some() { "./mvnw" } else { "mvn" };
    let command = |purpose, goal| place.command(purpose, format!("{maven} {goal}"), file);
    let mut commands = vec![command(Test, "test"), command(Build, "package")];
    let pom = place.text(file);
    let starts =
        [("spring-boot-maven-plugin", "spring-boot:run"), ("quarkus-maven-plugin", "quarkus:dev")];
    if !source::holds(&pom, "<modules>")
        && let Some((_, goal)) = starts.iter().find(|(plugin, _)| source::holds(&pom, plugin))
    {
        commands.push(command(Start, goal));
    }
    commands
}
