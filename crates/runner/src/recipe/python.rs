//! uv, Poetry and pip. Each installs into one environment beside the copy.

use hangar_api::runs::StepKind::{Build, Install, Provide, Resolve, Test};
use hangar_api::runs::Upgrade;
use hangar_catalog::upgrade::is_plain_name;

use super::{Evidence, Invocation, Provision, Recipe, Toolchain, WORK, Workspace};
use crate::halt::Halt;
use crate::scratch::ENVIRONMENT;

const PYTHON: Toolchain = Toolchain { name: "PYTHON", image: Some("docker.io/library/python:3") };
const UV: Toolchain = Toolchain { name: "UV", image: Some("ghcr.io/astral-sh/uv:debian") };

/// The system's. The environment's own is `python`, first on the path once it is made.
const SYSTEM_PYTHON: &str = if cfg!(windows) { "python" } else { "python3" };
const TEST_EXTRAS: [&str; 4] = ["test", "tests", "testing", "dev"];
const FIND: &str = "import importlib.metadata as m, sys; any(m.distributions(name=sys.argv[1])) and print('installed')";
const NO_TESTS: &str = r"^(=* ?no tests ran.*|Ran 0 tests.*|Found 0 test.*|=* ?\d+ (skipped|deselected)(, \d+ warnings?)? in .*)$";

pub fn recipe(workspace: &Workspace, upgrade: Option<&Upgrade>) -> Result<Recipe, Halt> {
    let environment = format!("{WORK}/{ENVIRONMENT}");
    let project: toml_edit::DocumentMut =
        workspace.own_text("pyproject.toml").parse().unwrap_or_default();
    let section =
        |path: &[&str]| path.iter().try_fold(project.as_item(), |item, key| item.get(key));
    let sought = upgrade.map(|it| {
        let words = Vec::from_iter(it.name.split(['-', '_', '.']).map(regex::escape));
        crate::pattern(&format!(r#"(?im)(^|["'])\s*{}([^\w.-]|$)"#, words.join("[-_.]+")))
    });
    let names_it = |text: &str| sought.as_ref().is_some_and(|it| it.is_match(text));
    let wanted_of = |path: &[&str], usual: &[&str]| {
        let lists =
            section(path).and_then(|it| it.as_table_like()).into_iter().flat_map(|it| it.iter());
        let wanted =
            lists.filter(|(name, list)| usual.contains(name) || names_it(&list.to_string()));
        Vec::from_iter(wanted.map(|(name, _)| name).filter(|name| is_plain_name(name)))
    };
    let extras = wanted_of(&["project", "optional-dependencies"], &TEST_EXTRAS);
    let groups = wanted_of(&["dependency-groups"], &[]);
    let step = |kind, words: &[&str]| workspace.step(kind, words);
    let pip = |words: &[&str]| {
        step(
            Install,
            &[&["python", "-m", "pip", "install", "--disable-pip-version-check"], words].concat(),
        )
    };
    let make_environment = vec![step(Install, &[SYSTEM_PYTHON, "-m", "venv", &environment])];
    let mut recipe = match &*workspace.manager {
        "uv" => Recipe {
            lock: vec![step(Resolve, &["uv", "lock"])],
            lift: upgrade.map(|it| {
                vec![step(
                    Resolve,
                    &["uv", "lock", "--upgrade-package", &format!("{}=={}", it.name, it.to)],
                )]
            }),
            install: vec![step(
                Install,
                &[
                    vec!["uv", "sync", "--all-packages"],
                    flagged("--extra", &extras),
                    flagged("--group", &groups),
                ]
                .concat(),
            )],
            ..Recipe::new(UV, &["uv"])
        },
        "poetry" => Recipe {
            provision: Some(poetry(workspace)),
            setup: make_environment,
            lock: vec![step(Resolve, &["poetry", "lock"])],
            lift: upgrade.map(|it| vec![step(Resolve, &["poetry", "update", "--lock", &it.name])]),
            install: vec![step(
                Install,
                &[vec!["poetry", "install"], flagged("--extras", &extras)].concat(),
            )],
            ..Recipe::new(PYTHON, &[SYSTEM_PYTHON, "poetry"])
        },
        "pip" if workspace.lockfile.as_ref().is_none_or(|it| it.ends_with(".txt")) => {
            let lists = requirements(workspace, names_it)?;
            let own = format!(".[{}]", extras.join(",")).replace("[]", "");
            let is_package = section(&["project"]).is_some() || workspace.has("setup.py");
            let words = lists.iter().flat_map(|file| ["--requirement", file]);
            let words = Vec::from_iter(
                words.chain(is_package.then_some(["--editable", &own]).into_iter().flatten()),
            );
            let install = if words.is_empty() { Vec::new() } else { vec![pip(&words)] };
            // Without a lockfile, the environment is what holds the version.
            Recipe {
                setup: make_environment,
                lock: install.clone(),
                install,
                ..Recipe::new(PYTHON, &[SYSTEM_PYTHON])
            }
        }
        _ => {
            return Err(Halt::unsupported(
                "Of Python's managers, Hangar runs uv, Poetry, and pip with requirements",
            ));
        }
    };
    recipe.variables = vec![
        ("VIRTUAL_ENV", environment.clone()),
        ("UV_PROJECT_ENVIRONMENT", environment),
        ("POETRY_NO_INTERACTION", "1".into()),
    ];
    let (test, needs_pytest) = test_command(workspace);
    if needs_pytest && upgrade.is_some() {
        let add = if workspace.manager == "uv" {
            step(Install, &["uv", "pip", "install", "pytest"])
        } else {
            pip(&["pytest"])
        };
        recipe.prepare.push(add);
    }
    recipe.presence = upgrade.map(|it| {
        step(Install, &["python", "-c", FIND, &it.name]).with(Evidence::Some("^installed$".into()))
    });
    recipe.test.extend(test.map(|test| test.with(Evidence::None(NO_TESTS))));
    // Python has no one build, so installing and compiling stand for it.
    recipe.build.push(step(Build, &["python", "-m", "compileall", "-q", "."]));
    Ok(recipe)
}

fn poetry(workspace: &Workspace) -> Provision {
    let own = format!("{WORK}/home/poetry");
    let steps = vec![
        workspace.step(Provide, &[SYSTEM_PYTHON, "-m", "venv", &own]),
        workspace.step(Provide, &[&format!("{own}/bin/pip"), "install", "--quiet", "poetry"]),
        workspace.step(
            Provide,
            &["ln", "-s", &format!("{own}/bin/poetry"), &format!("{WORK}/home/bin")],
        ),
    ];
    Provision { program: "poetry", needs: SYSTEM_PYTHON, steps }
}

fn flagged<'a>(flag: &'a str, values: &[&'a str]) -> Vec<&'a str> {
    values.iter().flat_map(|value| [flag, value]).collect()
}

/// From its root: the main list, those for tests and development, and those that have the package.
fn requirements(
    workspace: &Workspace,
    names_it: impl Fn(&str) -> bool,
) -> Result<Vec<String>, Halt> {
    let is_wanted = |file: &&str| {
        let words = Vec::from_iter(file.split(['/', '-', '_', '.']));
        words.iter().all(|it| {
            ["requirements", "txt", "base", "common"].contains(it) || TEST_EXTRAS.contains(it)
        }) || names_it(&workspace.own_text(file))
    };
    let all = workspace.manifests.iter().filter_map(|file| file.strip_prefix(&workspace.root));
    let all = Vec::from_iter(all.filter(|file| file.ends_with(".txt")));
    let wanted = Vec::from_iter(all.iter().copied().filter(is_wanted));
    let lists = if wanted.is_empty() { all } else { wanted };
    if lists.iter().any(|file| workspace.own_text(file).contains("--hash=")) {
        return Err(Halt::unsupported(
            "Its requirements carry hashes, which only the tool that compiled them can renew",
        ));
    }
    Ok(lists.into_iter().map(|file| format!("./{file}")).collect())
}

/// Also whether pytest has to be added, which a project may use without saying so.
fn test_command(workspace: &Workspace) -> (Option<Invocation>, bool) {
    let is_test = |file: &&str| {
        let name = file.rsplit('/').next().unwrap_or(file);
        name.ends_with(".py") && (name.starts_with("test") || name.ends_with("_test.py"))
    };
    let tests = Vec::from_iter(workspace.files_in(&workspace.root).filter(is_test));
    let mut declaring =
        workspace.manifests.iter().chain(&workspace.lockfile).filter_map(|it| workspace.text(it));
    let names_pytest = declaring.any(|text| text.contains("pytest"));
    let is_standard = |file: &&str| {
        workspace.own_text(file).contains("TestCase")
            && !workspace.own_text(file).contains("pytest")
    };
    let python = |words: &[&str]| Some(workspace.step(Test, &[&["python"], words].concat()));
    match &tests[..] {
        [] => (None, false),
        _ if !names_pytest && workspace.has("manage.py") => (python(&["manage.py", "test"]), false),
        _ if !names_pytest
            && tests
                .iter()
                .all(|it| is_standard(it) && !it.contains('/') && it.starts_with("test")) =>
        {
            (python(&["-m", "unittest"]), false)
        }
        _ => (python(&["-m", "pytest"]), true),
    }
}
