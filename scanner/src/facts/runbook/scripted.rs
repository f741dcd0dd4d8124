//! Dart and Flutter, Ruby, PHP, Elixir and CocoaPods.

use hangar_api::runbook::Purpose::{Build, Install, Start, Test};
use hangar_api::runbook::RunCommand;

use super::place::Place;
use crate::files::File;

/// What `flutter build` makes, by the folder that sets it up.
const FLUTTER_BUILDS: &[(&str, &str)] = &[("android", "apk"), ("web", "web"), ("ios", "ios")];

pub fn dart(place: &Place<'_>, file: &File) -> Vec<RunCommand> {
    let pubspec = place.document(file);
    let is_flutter = place.holds(file, "sdk: flutter");
    let tool = if is_flutter { "flutter" } else { "dart" };
    let mut commands = vec![place.command(Install, format!("{tool} pub get"), file)];
    if place.below("test").any(|test| test.path.ends_with("_test.dart")) {
        commands.push(place.command(Test, format!("{tool} test"), file));
    }
    let main = match pubspec["name"].as_str() {
        _ if is_flutter => place.file("lib/main.dart"),
        name => name.and_then(|name| place.file(&format!("bin/{name}.dart"))),
    };
    let Some(main) = main else { return commands };
    commands.push(place.command(Start, format!("{tool} run"), main));
    let build = FLUTTER_BUILDS.iter().find(|(folder, _)| place.below(folder).next().is_some());
    if let Some((_, kind)) = build.filter(|_| is_flutter) {
        commands.push(place.command(Build, format!("flutter build {kind}"), file));
    }
    commands
}

pub fn ruby(place: &Place<'_>, file: &File) -> Vec<RunCommand> {
    let exec = |purpose, (command, source): (&str, &File)| {
        place.command(purpose, format!("bundle exec {command}"), source)
    };
    let rails = place.file("bin/rails").filter(|_| place.file("config/application.rb").is_some());
    let jekyll = place.file("_config.yml").filter(|_| place.sign_of("jekyll").is_some());
    let rack = place.file("config.ru").filter(|_| place.has_package("rackup"));
    let has_files = |folder, ending| place.below(folder).any(|it| it.path.ends_with(ending));
    let rspec = place.sign_of("rspec").filter(|_| has_files("spec", "_spec.rb"));
    let rake = place.file("Rakefile").filter(|rakefile| {
        ["TestTask.new do", "TestTask.new(:test)", "TestTask.create", "task :test"]
            .iter()
            .any(|words| place.holds(rakefile, words))
    });
    let rails_tests = rails.filter(|_| has_files("test", "_test.rb"));

    let mut commands = vec![place.command(Install, "bundle install", file)];
    let starts = [("rails server", rails), ("jekyll serve", jekyll), ("rackup", rack)];
    commands.extend(first(&starts).map(|it| exec(Start, it)));
    let tests = [("rspec", rspec), ("rails test", rails_tests), ("rake test", rake)];
    commands.extend(first(&tests).map(|it| exec(Test, it)));
    commands.extend(jekyll.map(|config| exec(Build, ("jekyll build", config))));
    commands
}

pub fn php(place: &Place<'_>, file: &File) -> Vec<RunCommand> {
    let composer = place.document(file);
    let mut commands = place.scripts("composer run", &composer["scripts"], file);
    let needs = |package: &str| !composer["require-dev"][package].is_null();
    let artisan = place.file("artisan");
    let config = place.first_of(&["phpunit.xml", "phpunit.xml.dist", "phpunit.dist.xml"]);
    let tests = [
        ("php artisan test", config.and(artisan)),
        ("vendor/bin/pest", config.filter(|_| needs("pestphp/pest"))),
        ("vendor/bin/phpunit", config.filter(|_| needs("phpunit/phpunit"))),
    ];
    for (purpose, ways) in [(Start, &[("php artisan serve", artisan)][..]), (Test, &tests)] {
        if commands.iter().all(|command| command.purpose != purpose) {
            commands.extend(first(ways).map(|(it, source)| place.command(purpose, it, source)));
        }
    }
    commands.push(place.command(Install, "composer install", file));
    commands
}

pub fn elixir(place: &Place<'_>, file: &File) -> Vec<RunCommand> {
    let mut commands = vec![
        place.command(Install, "mix deps.get", file),
        place.command(Test, "mix test", file),
        place.command(Build, "mix compile", file),
    ];
    if place.sign_of("phoenix").is_some()
        && let Some(config) = place.file("config/dev.exs").filter(|it| place.holds(it, ".Endpoint"))
    {
        commands.push(place.command(Start, "mix phx.server", config));
    }
    commands
}

pub fn cocoapods(place: &Place<'_>, file: &File) -> Vec<RunCommand> {
    vec![place.command(Install, "pod install", file)]
}

/// The first command that has a file to call for it.
fn first<'a>(ways: &[(&'a str, Option<&'a File>)]) -> Option<(&'a str, &'a File)> {
    ways.iter().find_map(|(command, source)| Some((*command, (*source)?)))
}
