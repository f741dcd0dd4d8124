//! Where a project is set up to ship.

use hangar_api::runbook::{Purpose, Runbook};
use hangar_api::stack::{Category, Target, TargetKind, Technology, TechnologyKind};
use hangar_catalog::technologies;
use serde_json::Value;

use super::apps::Apps;
use super::layout::Layout;
use crate::files::File;
use crate::relative;

const MOST_OPENED: usize = 16;
#[rustfmt::skip]
const HOST_FILES: &[&str] = &[
    "vercel.json", "netlify.toml", "fly.toml", "wrangler.toml", "wrangler.json", "wrangler.jsonc",
    "render.yaml", "railway.json", "railway.toml", "Procfile", "CNAME",
];
/// Libraries are built with these too, so they make a site only together with a page.
const VIEW_LIBRARIES: &[&str] =
    &["react", "vue", "svelte", "solidjs", "preact", "angular", "yew", "leptos", "dioxus"];
const TERMINAL_LIBRARIES: &[&str] = &["clap", "cobra", "typer", "bubble-tea", "ratatui", "textual"];
/// `npm init` writes `main` into every package, so that one shows nothing.
const PUBLISHING_FIELDS: &[&str] = &["exports", "files", "types", "module", "publishConfig"];

pub fn read(
    layout: &Layout<'_>,
    technologies: &[Technology],
    apps: &Apps<'_>,
    runbook: &Runbook,
) -> Vec<Target> {
    let sign_of = |ids: &[&str]| {
        technologies.iter().filter(|it| ids.contains(&it.id.as_str())).find_map(source)
    };
    // Flutter makes a `macos` folder unasked.
    let native = apps.macos.as_ref().filter(|_| sign_of(&["flutter"]).is_none());
    let desktop = sign_of(&["tauri", "electron"]).or(native.map(|app| path(app.file)));
    let linked = layout.probed.iter().find(|file| file.folder() == ".vercel");
    let site = || site(layout, technologies).filter(|_| desktop.is_none());
    let web = host(layout).or(linked).map(path).or_else(site);

    let is_server = frameworks(technologies, Category::Backend).next().is_some();
    let is_for_terminals = sign_of(TERMINAL_LIBRARIES).is_some() || is_listed_as_cli(layout);
    let start = runbook.commands.iter().find(|command| command.purpose == Purpose::Start);
    let program = start.and_then(|it| it.source.clone()).filter(|_| is_for_terminals && !is_server);
    let cli = package(layout, |package, _| !package["bin"].is_null());
    let npm = package(layout, |package, file| {
        let is_library = PUBLISHING_FIELDS.iter().any(|field| !package[*field].is_null())
            || layout.files.get(&relative::join(file.folder(), ".npmignore")).is_some();
        is_library || !package["bin"].is_null()
    });
    let targets = [
        (TargetKind::Web, web),
        (TargetKind::AppStore, apps.ios.as_ref().map(|app| path(app.file))),
        (TargetKind::PlayStore, apps.android.as_ref().map(|app| path(app.file))),
        (TargetKind::Desktop, desktop),
        (TargetKind::Docker, layout.named(&["Dockerfile", "Containerfile"]).next().map(path)),
        (TargetKind::Cli, cli.or_else(|| python_scripts(layout)).map(path).or(program)),
        (TargetKind::Npm, npm.map(path)),
    ];
    targets
        .into_iter()
        .filter_map(|(kind, source)| Some(Target { kind, source: source? }))
        .collect()
}

fn path(file: &File) -> String {
    file.path.clone()
}

fn source(technology: &Technology) -> Option<String> {
    let evidence = technology.evidence.first()?;
    Some(evidence.file.as_ref().unwrap_or(&evidence.value).clone())
}

fn frameworks(all: &[Technology], category: Category) -> impl Iterator<Item = &Technology> {
    all.iter().filter(move |technology| {
        technology.kind == TechnologyKind::Framework
            && technologies::find(&technology.id)
                .is_some_and(|it| it.categories.contains(&category))
    })
}

fn host<'a>(layout: &Layout<'a>) -> Option<&'a File> {
    let hosts = |file: &&File| !layout.files.document(file)["hosting"].is_null();
    let firebase = || layout.named(&["firebase.json"]).take(MOST_OPENED).find(hosts);
    layout.named(HOST_FILES).next().or_else(firebase)
}

fn site(layout: &Layout<'_>, technologies: &[Technology]) -> Option<String> {
    let page = layout.named(&["index.html"]).next();
    let mut web = frameworks(technologies, Category::Web);
    let framework = web.find(|it| page.is_some() || !VIEW_LIBRARIES.contains(&it.id.as_str()));
    let is_flutter = technologies.iter().any(|technology| technology.id == "flutter");
    let is_front = |it: &&File| it.folder().is_empty() || (is_flutter && it.folder() == "web");
    framework.and_then(source).or(page.filter(is_front).map(path))
}

/// The first `package.json` that may be published and that fits.
fn package<'a>(layout: &Layout<'a>, fits: impl Fn(&Value, &File) -> bool) -> Option<&'a File> {
    layout.named(&["package.json"]).take(MOST_OPENED).find(|file| {
        let package = layout.files.document(file);
        package["private"] != true && package["name"].is_string() && fits(&package, file)
    })
}

fn python_scripts<'a>(layout: &Layout<'a>) -> Option<&'a File> {
    layout.named(&["pyproject.toml"]).take(MOST_OPENED).find(|file| {
        let document = layout.files.document(file);
        let mut tables = ["/project/scripts", "/tool/poetry/scripts"].iter();
        tables.any(|it| {
            document.pointer(it).and_then(Value::as_object).is_some_and(|it| !it.is_empty())
        })
    })
}

fn is_listed_as_cli(layout: &Layout<'_>) -> bool {
    layout.files.get("Cargo.toml").is_some_and(|file| {
        let manifest = layout.files.document(file);
        let mut categories = manifest["package"]["categories"].as_array().into_iter().flatten();
        categories.any(|category| category == "command-line-utilities")
    })
}
