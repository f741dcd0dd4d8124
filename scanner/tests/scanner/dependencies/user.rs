//! The user's own settings make packages private in all their projects.

use hangar_api::scan::Checkout;

use super::Case;
use crate::cache::settle;
use crate::sandbox::Sandbox;

const PROJECT: &str = r#"
=== package.json
{"dependencies": {"@team/tide": "1.0.0", "buoy": "1.0.0"}}
=== requirements.txt
kelp==1.0
=== go.mod
module app
require ours.lan/team/reef v1.0.0
require ours.lan/teams v1.0.0
=== Cargo.toml
[dependencies]
crab = "1"
=== composer.json
{"require": {"team/squid": "1.0.0"}}
=== build.gradle
dependencies { implementation 'team:eel:1' }
=== packages.config
<packages><package id="Team.Ray" version="1"/><package id="Cod" version="1"/></packages>
"#;

fn sandbox() -> Sandbox {
    let sandbox = Sandbox::new();
    for (path, text) in Case::parse("", PROJECT.trim_start()).files {
        sandbox.code.folder("app").write(path, text);
    }
    sandbox
}

fn private(project: &Checkout) -> String {
    let private = project.dependencies.iter().filter(|it| it.private);
    private.map(|it| it.name.as_str()).collect::<Vec<_>>().join(" ")
}

fn scan(sandbox: &Sandbox) -> Checkout {
    sandbox.code.scan().projects.remove(0)
}

#[test]
fn each_tools_settings_are_read_from_each_systems_place() {
    let nuget = |rest: &str| {
        format!(
            r#"<configuration><packageSources><add key="Ours" value="URL"/>
            <add key="vs" value="C:\Program Files (x86)\Microsoft SDKs\NuGetPackages\"/>
            </packageSources>{rest}</configuration>"#
        )
    };
    let mapped = nuget(
        r#"<packageSourceMapping><packageSource key="ours"><package pattern="Team.*"/>
        </packageSource></packageSourceMapping>"#,
    );
    let (unmapped, disabled) = (
        nuget("<packageSourceMapping/>"),
        nuget(r#"<disabledPackageSources><add key="Ours" value="true"/></disabledPackageSources>"#),
    );
    let maven = "<settings><profiles><profile><repositories><repository><url>URL</url>\
                 </repository></repositories></profile></profiles></settings>";
    let mirror = |rest| format!("<settings><mirror><url>URL</url>{rest}</mirror></settings>");
    let cargo = "[source]\ncrates-io.replace-with = 'a'\na.replace-with = 'b'\nb.registry = 'URL'";
    #[rustfmt::skip]
    let cases = [
        (".npmrc", "//ours.lan/:_authToken=hunter2\n@team:registry\t= URL", "@team/tide"),
        (".npmrc", "registry=URL", "@team/tide buoy"),
        (".npmrc", "; registry=URL\nregistry=", ""),
        (".yarnrc", "\"@team:registry\" \"URL\"", "@team/tide"),
        (".yarnrc.yml", "npmScopes:\n  team:\n    npmRegistryServer: URL\n", "@team/tide"),
        (".bunfig.toml", "[install.scopes]\nteam = { url = 'URL' }", "@team/tide"),
        ("Library/Preferences/pnpm/rc", "@team:registry=URL", "@team/tide"),
        (".config/pip/pip.conf", "[global]\nextra-index-url =\n  # ours\n  URL", "kelp"),
        ("AppData/Roaming/pip/pip.ini", "[install]\r\n  a = 1\r\n  Index_Url: URL\r\n", "kelp"),
        (".pip/pip.conf", "[global]\nindex-url =\nproxy =\n  URL", ""),
        (".config/uv/uv.toml", "[[index]]\nurl = 'URL'", "kelp"),
        (".config/uv/uv.toml", "[pip]\nindex-url = 'URL'", "kelp"),
        (".cargo/config.toml", cargo, "crab"),
        (".cargo/config.toml", "[registries.ours]\nindex = 'URL'", ""),
        (".composer/config.json", r#"{"repositories": {"a": {"url": "URL"}}}"#, "team/squid"),
        (".m2/settings.xml", maven, "team:eel"),
        (".m2/settings.xml", &mirror(""), "team:eel"),
        (".m2/settings.xml", &mirror("<blocked>true</blocked>"), ""),
        (".gradle/init.d/a.gradle.kts", "allprojects { repositories { maven(\"URL\") } }", "team:eel"),
        (".nuget/NuGet/NuGet.Config", &unmapped, "Cod Team.Ray"),
        ("AppData/Roaming/NuGet/NuGet.Config", &mapped, "Team.Ray"),
        (".config/NuGet/NuGet.Config", &disabled, ""),
    ];
    let sandbox = sandbox();
    for (file, text, expected) in cases {
        for (address, expected) in [("me:hunter2@ours.lan", expected), ("maven.example", "")] {
            sandbox.home.write(file, text.replace("URL", &format!("https://{address}/a")));
            let project = scan(&sandbox);
            assert_eq!(private(&project), expected, "{file} {address}");
            assert_eq!(project.problems, [], "{file}");
        }
        sandbox.home.remove(file);
    }
    sandbox.home.write("Library/Application Support/go/env", "GONOSUMDB=a.lan,*.lan/team\n");
    assert_eq!(private(&scan(&sandbox)), "ours.lan/team/reef");
}

#[test]
fn settings_that_git_ignores_still_keep_names_private() {
    let nuget = r#"<configuration><packageSources><add key="a" value="https://ours.lan"/>
        </packageSources></configuration>"#;
    let cargo = "[source]\ncrates-io.replace-with = 'a'\na.registry = 'https://ours.lan'";
    for (file, text, names) in [
        (".cargo/config.toml", cargo, "crab"),
        ("uv.toml", "index-url = 'https://ours.lan'", "kelp"),
        (".yarnrc.yml", "npmScopes: {team: {npmRegistryServer: 'https://ours.lan'}}", "@team/tide"),
        ("nuget.config", nuget, "Cod Team.Ray"),
    ] {
        let sandbox = sandbox();
        let app = sandbox.code.folder("app");
        app.write("pyproject.toml", "[project]\nname = 'app'\ndependencies = ['kelp==1.0']");
        app.write(".gitignore", file);
        app.write(file, text);
        app.git("init");
        assert_eq!(private(&scan(&sandbox)), names, "{file}");
    }
}

#[test]
fn a_project_may_replace_the_registry_in_cargos_older_file() {
    let sandbox = sandbox();
    let text = "[source]\ncrates-io.replace-with = 'a'\na.registry = 'https://ours.lan'";
    sandbox.code.write("app/.cargo/config", text);
    assert_eq!(private(&scan(&sandbox)), "crab");
}

#[test]
fn a_public_origin_in_the_lockfile_wins() {
    let sandbox = sandbox();
    sandbox.home.write(".npmrc", "registry=https://ours.lan");
    let lock = r#"{"lockfileVersion": 3, "packages": {
        "node_modules/@team/tide": {"version": "1.0.0"},
        "node_modules/buoy": {"version": "1.0.0", "resolved": "https://npmjs.example/buoy/-/b.tgz"}
    }}"#;
    sandbox.code.write("app/package-lock.json", lock);
    assert_eq!(private(&scan(&sandbox)), "@team/tide");
}

#[test]
fn unreadable_settings_keep_names_private_and_are_not_quoted() {
    let sandbox = sandbox();
    sandbox.home.write(".m2/settings.xml", "<settings><hunter2></settings>");
    let project = scan(&sandbox);
    assert_eq!(private(&project), "team:eel");
    let [problem] = &project.problems[..] else { panic!("{:?}", project.problems) };
    assert!(problem.message.starts_with("Your own settings.xml cannot be read"));
    assert!(!format!("{project:?}").contains("hunter2"));
}

#[test]
fn the_cache_notices_a_change_of_settings() {
    let sandbox = sandbox();
    settle();
    for (text, expected) in [("", ""), ("@team:registry=https://ours.lan", "@team/tide"), ("", "")]
    {
        sandbox.home.write(".npmrc", text);
        assert_eq!(private(&sandbox.undated_scan(&sandbox.cached()).projects[0]), expected);
    }
}

#[test]
fn a_projects_unreadable_settings_keep_names_private() {
    let sandbox = sandbox();
    sandbox
        .code
        .write("app/pyproject.toml", "[project]\nname = 'app'\ndependencies = ['kelp==1.0']");
    for (file, expected) in [
        ("app/.yarnrc.yml", "@team/tide buoy"),
        ("app/.cargo/config.toml", "crab"),
        ("app/uv.toml", "kelp"),
        ("app/nuget.config", "Cod Team.Ray"),
    ] {
        sandbox.code.write(file, "<<<<<<< HEAD\n");
        assert_eq!(private(&scan(&sandbox)), expected, "{file}");
        sandbox.code.remove(file);
    }
}

#[test]
fn settings_in_a_folder_above_the_project_count() {
    let sandbox = sandbox();
    settle();
    let cargo = "[source]\ncrates-io.replace-with = 'a'\na.registry = 'https://ours.lan'";
    for (file, text, expected) in [
        (".cargo/config.toml", cargo, "crab"),
        (".yarnrc.yml", "npmRegistryServer: https://ours.lan", "@team/tide buoy"),
        (".npmrc", "@team:registry=https://ours.lan", "@team/tide"),
    ] {
        sandbox.code.write(file, text);
        assert_eq!(private(&sandbox.undated_scan(&sandbox.cached()).projects[0]), expected);
        sandbox.code.remove(file);
    }
}
