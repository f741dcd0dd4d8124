use hangar_api::runs::StepKind::{Build, Install, Resolve, Test};
use hangar_api::runs::Upgrade;

use super::{Evidence, Recipe, Toolchain, Workspace};

const DART: Toolchain = Toolchain { name: "DART", image: Some("docker.io/library/dart:stable") };
/// Its makers publish no image.
const FLUTTER: Toolchain = Toolchain { name: "FLUTTER", image: None };

/// Dart has no one build, so the analyser stands for it.
pub fn recipe(workspace: &Workspace, upgrade: Option<&Upgrade>) -> Recipe {
    let is_flutter = workspace
        .manifests
        .iter()
        .filter_map(|it| workspace.text(it))
        .any(|it| it.contains("sdk: flutter"));
    let (toolchain, program) = if is_flutter { (FLUTTER, "flutter") } else { (DART, "dart") };
    let has_tests = |folder: &&str| {
        workspace.files_in(folder).any(|it| it.starts_with("test/") && it.ends_with("_test.dart"))
    };
    let test = workspace
        .step(Test, if is_flutter { &["flutter", "test", "--no-pub"] } else { &["dart", "test"] });
    let test = test.with(Evidence::None("^No tests (ran|were found)"));
    Recipe {
        lock: vec![workspace.step(Resolve, &[program, "pub", "get"])],
        lift: upgrade
            .map(|it| vec![workspace.step(Resolve, &[program, "pub", "upgrade", &it.name])]),
        install: vec![workspace.step(Install, &[program, "pub", "get"])],
        test: workspace
            .folders()
            .filter(has_tests)
            .map(|folder| test.clone().within(folder))
            .collect(),
        build: vec![workspace.step(Build, &["dart", "analyze", "--no-fatal-warnings"])],
        ..Recipe::new(toolchain, &[program, "dart"])
    }
}
