//! npm, pnpm, Yarn and Bun.

use std::sync::LazyLock;

use hangar_api::runs::StepKind::{self, Build, Install, Prepare, Provide, Resolve, Test};
use hangar_api::runs::Upgrade;
use hangar_catalog::upgrade::is_plain_name;
use regex::Regex;
use serde_json::Value;

use super::{Evidence, Invocation, Provision, Recipe, Toolchain, WORK, Workspace, members};

const NODE: Toolchain = Toolchain { name: "NODE", image: Some("docker.io/library/node:lts") };
const BUN: Toolchain = Toolchain { name: "BUN", image: Some("docker.io/oven/bun:1") };

/// As Node's own runner, Jest, Vitest, Mocha and Bun say it.
const NO_TESTS: &str = r"^(. (tests|pass) 0|\s*Tests:?\s+\d+ skipped(, \d+ total| \(\d+\))|No tests? (files )?found.*|\s*0 passing.*|Ran 0 tests.*)$";

#[derive(Clone, Copy, PartialEq)]
enum Manager {
    Npm,
    Pnpm,
    ClassicYarn,
    Yarn,
    Bun,
}

pub fn recipe(workspace: &Workspace, upgrade: Option<&Upgrade>) -> Recipe {
    let package = package_in(workspace, &workspace.root);
    let is_modern_yarn = workspace.has(".yarnrc.yml")
        || workspace.own_text("yarn.lock").contains("\n__metadata:")
        || package["packageManager"].as_str().is_some_and(|it| !it.starts_with("yarn@1."));
    let (manager, program) = match &*workspace.manager {
        "pnpm" => (Manager::Pnpm, "pnpm"),
        "yarn" if is_modern_yarn => (Manager::Yarn, "yarn"),
        "yarn" => (Manager::ClassicYarn, "yarn"),
        "bun" => (Manager::Bun, "bun"),
        _ => (Manager::Npm, "npm"),
    };
    let step = |kind, words: &[&str]| workspace.step(kind, &[&[program], words].concat());
    let (install, only_lock): (&[&str], &[&str]) = match manager {
        Manager::Npm => (
            &["install", "--ignore-scripts", "--no-audit", "--no-fund", "--include=dev"],
            &["--package-lock-only"],
        ),
        Manager::Pnpm => {
            (&["install", "--ignore-scripts", "--no-frozen-lockfile"], &["--lockfile-only"])
        }
        Manager::ClassicYarn => (&["install", "--ignore-scripts", "--non-interactive"], &[]),
        Manager::Yarn => (&["install"], &["--mode=update-lockfile"]),
        Manager::Bun => (&["install", "--ignore-scripts"], &["--lockfile-only"]),
    };
    let lift = |Upgrade { name, .. }: &Upgrade| match manager {
        Manager::Npm => Some(step(
            Resolve,
            &["update", "--ignore-scripts", "--package-lock-only", "--no-audit", "--no-fund", name],
        )),
        Manager::Pnpm => {
            // Outside a workspace, `--recursive` makes pnpm pass over indirect packages.
            let has_members =
                members::pnpm_patterns(&workspace.own_text("pnpm-workspace.yaml")).count() > 0;
            let scope: &[&str] = if has_members { &["--recursive", name] } else { &[name] };
            Some(step(
                Resolve,
                &[&["update", "--ignore-scripts", "--lockfile-only"], scope].concat(),
            ))
        }
        Manager::Yarn => {
            Some(step(Resolve, &["up", "--recursive", "--mode=update-lockfile", name]))
        }
        Manager::ClassicYarn | Manager::Bun => None,
    };
    let allowed = allowed_builds(workspace, &package);
    let allowed = Vec::from_iter(allowed.iter().map(String::as_str));
    let rebuild = match manager {
        // Yarn builds those that `dependenciesMeta` allows by itself.
        _ if allowed.is_empty() || manager == Manager::Yarn => None,
        Manager::Bun => Some(step(Prepare, &["install", "--force"])),
        Manager::Pnpm => Some(step(Prepare, &[&["rebuild", "--recursive"], &allowed[..]].concat())),
        _ => Some(workspace.step(Prepare, &[&["npm", "rebuild"], &allowed[..]].concat())),
    };
    let own =
        ["postinstall", "prepare"].into_iter().filter(|name| package["scripts"][name].is_string());
    let script = |kind: StepKind, name: &str| -> Vec<Invocation> {
        let has_it = |folder: &&str| {
            package_in(workspace, folder)["scripts"][name].as_str().is_some_and(does_something)
        };
        let has_member_with_it =
            workspace.folders().filter(|it| *it != workspace.root).any(|it| has_it(&it));
        let folders: Vec<&str> = match has_it(&&*workspace.root) {
            true if !has_member_with_it
                && package["scripts"][name].as_str().is_some_and(only_delegates) =>
            {
                Vec::new()
            }
            true => vec![&workspace.root],
            false => workspace.folders().filter(has_it).collect(),
        };
        folders.into_iter().map(|folder| step(kind, &["run", name]).within(folder)).collect()
    };
    let shims = format!("{WORK}/home/bin");
    let enable =
        workspace.step(Provide, &["corepack", "enable", "--install-directory", &shims, program]);
    let is_corepacks = matches!(manager, Manager::Pnpm | Manager::ClassicYarn | Manager::Yarn);
    let variables = [
        ("YARN_ENABLE_SCRIPTS", "false"),
        ("YARN_ENABLE_IMMUTABLE_INSTALLS", "false"),
        ("YARN_ENABLE_TELEMETRY", "false"),
        ("COREPACK_ENABLE_AUTO_PIN", "0"),
        ("COREPACK_ENABLE_DOWNLOAD_PROMPT", "0"),
        ("npm_config_update_notifier", "false"),
        ("HUSKY", "0"),
    ];
    Recipe {
        provision: is_corepacks.then(|| Provision {
            program,
            needs: "corepack",
            steps: vec![enable],
        }),
        variables: variables.map(|(name, value)| (name, value.to_owned())).into(),
        lock: vec![step(Resolve, &[install, only_lock].concat())],
        lift: upgrade.and_then(lift).map(|step| vec![step]),
        install: vec![step(Install, install)],
        prepare: rebuild.into_iter().chain(own.map(|name| step(Prepare, &["run", name]))).collect(),
        test: script(Test, "test")
            .into_iter()
            .map(|it| it.with(Evidence::None(NO_TESTS)))
            .collect(),
        build: script(Build, "build"),
        ..if manager == Manager::Bun {
            Recipe::new(BUN, &["bun"])
        } else {
            Recipe::new(NODE, &["node", program])
        }
    }
}

pub fn package_in(workspace: &Workspace, folder: &str) -> Value {
    let text = workspace.text(&format!("{folder}package.json")).unwrap_or_default();
    serde_json::from_str(text.trim_start_matches('\u{feff}')).unwrap_or_default()
}

/// False for npm's placeholder, and any other script that only prints and exits.
fn does_something(script: &str) -> bool {
    static IDLE: LazyLock<Regex> = LazyLock::new(|| {
        crate::pattern(
            r#"^(\s*(echo(\s("[^"]*"|'[^']*'|[^"'&;|])*)?|exit( \d+)?|true|:)?\s*(&&|\|\||;|$))*$"#,
        )
    });
    !IDLE.is_match(script)
}

/// Whether it is one command that runs the members' scripts.
fn only_delegates(script: &str) -> bool {
    static DELEGATING: LazyLock<Regex> = LazyLock::new(|| {
        crate::pattern(
            r"^((npm|pnpm|yarn|bun) (.* )?(--workspaces|-ws|-r|--recursive|--filter|workspaces)\b|turbo |lerna run )",
        )
    });
    DELEGATING.is_match(script) && !script.contains(['&', ';'])
}

/// The packages whose install scripts the project allows, in any manager's way of saying so.
fn allowed_builds(workspace: &Workspace, package: &Value) -> Vec<String> {
    static IN_YAML: LazyLock<Regex> = LazyLock::new(|| {
        crate::pattern(r"(?m)^(?:onlyBuiltDependencies|allowBuilds):.*\n((?:[ \t#-].*\n?)*)")
    });
    static ITEM: LazyLock<Regex> = LazyLock::new(|| {
        crate::pattern(r#"(?m)^\s*(?:-\s*["']?([^\s"']+)|["']?([^\s"':]+)["']?:\s*true)"#)
    });
    let settings = workspace.own_text("pnpm-workspace.yaml");
    let lists = [&package["pnpm"]["onlyBuiltDependencies"], &package["trustedDependencies"]];
    let listed = lists.into_iter().filter_map(Value::as_array).flatten().filter_map(Value::as_str);
    let tables = [&package["dependenciesMeta"], &package["allowScripts"]]
        .into_iter()
        .filter_map(Value::as_object);
    let marked = tables
        .flatten()
        .filter(|(_, it)| **it == true || it["built"] == true)
        .map(|(name, _)| &**name);
    let blocks = IN_YAML.captures_iter(&settings).filter_map(|it| it.get(1));
    let items = blocks
        .flat_map(|block| ITEM.captures_iter(block.as_str()))
        .filter_map(|it| it.get(1).or(it.get(2)));
    let all = listed.chain(marked).chain(items.map(|item| item.as_str()));
    all.filter(|name| is_plain_name(name)).map(str::to_owned).collect()
}

#[cfg(test)]
mod tests {
    use super::{does_something, only_delegates};

    #[test]
    fn a_script_that_only_runs_its_members_is_known() {
        assert!(
            ["npm test --workspaces --if-present", "pnpm -r test"].into_iter().all(only_delegates)
        );
        assert!(!["jest && pnpm -r test", "npm run unit"].into_iter().any(only_delegates));
    }

    #[test]
    fn a_placeholder_is_no_test() {
        let idle = [
            r#"echo "Error: no test specified" && exit 1"#,
            "exit 0",
            "echo none || true",
            "true",
            "",
            "echo 'a && b'; :",
        ];
        assert!(!idle.into_iter().any(does_something));
        assert!(
            ["vitest run", "echo start && jest", "truest", "echo x | node t.js"]
                .into_iter()
                .all(does_something)
        );
    }
}
