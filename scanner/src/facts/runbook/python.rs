//! uv, Poetry, PDM, Pipenv and pip, and the usual ways to start a Python program.

use hangar_api::runbook::Purpose::{Build, Install, Start, Test};
use hangar_api::runbook::RunCommand;
use serde_json::Value;

use super::place::{Place, argument, main_one};
use crate::facts::source;
use crate::files::File;

pub const MANIFESTS: &[&str] = &["pyproject.toml", "Pipfile", "requirements.txt", "setup.py"];
const ENTRY_FILES: &[&str] = &["main.py", "app.py", "app/main.py", "streamlit_app.py", "server.py"];

pub fn commands(place: &Place<'_>, file: &File) -> Vec<RunCommand> {
    let pyproject = place.file("pyproject.toml").map(|it| place.document(it)).unwrap_or_default();
    let declared = place.manifest(file).map(|manifest| manifest.manager.as_str());
    let manager = declared.filter(|it| ["uv", "poetry", "pdm"].contains(it));
    let manager = manager.filter(|_| file.name() == "pyproject.toml");
    let pipfile = place.file("Pipfile").filter(|_| manager.is_none());
    let extra = list_with_pytest(&pyproject["project"]["optional-dependencies"]);
    let install = match (manager, pipfile) {
        (Some("uv"), _) => Some(("uv sync".to_owned(), file)),
        (Some(manager), _) => Some((format!("{manager} install"), file)),
        (None, Some(pipfile)) => Some(("pipenv install --dev".to_owned(), pipfile)),
        (None, None) => pip_install(place, &pyproject, extra.as_deref()),
    };
    let is_packaged = pyproject["build-system"].is_object()
        && pyproject["tool"]["poetry"]["package-mode"] != false;
    let is_installed = (manager.is_some() && is_packaged)
        || install.as_ref().is_some_and(|(command, _)| command.contains(" -e "));
    let run =
        manager.or(pipfile.and(Some("pipenv"))).map(|it| format!("{it} run ")).unwrap_or_default();

    let django = place.file("manage.py").filter(|it| place.holds(it, "DJANGO_SETTINGS_MODULE"));
    let script = || Some((own_script(place, &pyproject).filter(|_| is_installed)?, file));
    let start = django.map(|manage| ("python manage.py runserver".to_owned(), manage));
    let start = start.or_else(script).or_else(|| entry_file(place));
    let test = match place.sign_of("pytest") {
        Some(sign) if manager == Some("uv") => {
            Some((format!("{}pytest", uv_flag(&pyproject, extra)), sign))
        }
        Some(sign) => Some(("pytest".to_owned(), sign)),
        None => django.map(|manage| ("python manage.py test".to_owned(), manage)),
    };
    let build = manager.filter(|_| is_packaged).map(|it| (format!("{it} build"), file));
    let ways =
        [(Install, "", install), (Start, &run, start), (Test, &run, test), (Build, "", build)];
    let command = |(purpose, prefix, way): (_, &str, Option<(String, &File)>)| {
        way.map(|(command, source)| place.command(purpose, format!("{prefix}{command}"), source))
    };
    ways.into_iter().filter_map(command).collect()
}

fn pip_install<'a>(
    place: &Place<'a>,
    pyproject: &Value,
    test_extra: Option<&str>,
) -> Option<(String, &'a File)> {
    if let Some(requirements) = place.file("requirements.txt") {
        let mut command = "pip install -r requirements.txt".to_owned();
        if let Some(more) = place.first_of(&["requirements-dev.txt", "dev-requirements.txt"]) {
            command += &format!(" -r {}", more.name());
        }
        return Some((command, requirements));
    }
    // A `pyproject.toml` may hold nothing but the settings of tools.
    let is_project = pyproject["project"].is_object() || pyproject["build-system"].is_object();
    let file = place.file("pyproject.toml").filter(|_| is_project).or(place.file("setup.py"))?;
    let target = test_extra.map_or(".".to_owned(), |extra| format!("\".[{extra}]\""));
    Some((format!("pip install -e {target}"), file))
}

/// The name of the first of these lists of requirements that has pytest.
fn list_with_pytest(lists: &Value) -> Option<String> {
    let (name, _) = lists.as_object()?.iter().find(|(_, list)| has_pytest(list))?;
    argument(name)
}

fn has_pytest(list: &Value) -> bool {
    let mut requirements = list.as_array().into_iter().flatten().filter_map(Value::as_str);
    requirements.any(|requirement| requirement.starts_with("pytest"))
}

/// What `uv run` needs in order to install pytest, if it would not by default.
fn uv_flag(pyproject: &Value, extra: Option<String>) -> String {
    let (groups, uv) = (&pyproject["dependency-groups"], &pyproject["tool"]["uv"]);
    let defaults = uv["default-groups"].as_array().into_iter().flatten().filter_map(Value::as_str);
    let is_default = defaults.chain(["dev"]).any(|group| has_pytest(&groups[group]))
        || has_pytest(&uv["dev-dependencies"]);
    match (list_with_pytest(groups), extra) {
        (Some(group), _) if !is_default => format!("--group {group} "),
        (None, Some(extra)) if !is_default => format!("--extra {extra} "),
        _ => String::new(),
    }
}

/// The command that installing the project adds.
fn own_script(place: &Place<'_>, pyproject: &Value) -> Option<String> {
    let tables = [&pyproject["project"]["scripts"], &pyproject["tool"]["poetry"]["scripts"]];
    let scripts = tables.into_iter().find_map(Value::as_object)?.iter().collect();
    let (name, entry) = main_one(scripts, |it| it.0.eq_ignore_ascii_case(place.project_name))?;
    // `module:main [extra]` fails without that extra.
    argument(name).filter(|_| !entry.as_str().unwrap_or("[").contains('['))
}

fn entry_file<'a>(place: &Place<'a>) -> Option<(String, &'a File)> {
    ENTRY_FILES.iter().find_map(|path| {
        let file = place.file(path)?;
        let code = place.text(file);
        let module = path.trim_end_matches(".py").replace('/', ".");
        let creates = |class: &str| {
            let mut values = code.lines().filter_map(|line| line.strip_prefix("app"));
            values.any(|value| value.trim_start_matches([' ', '=']).starts_with(class))
        };
        let command = if creates("FastAPI(") && place.has_package("uvicorn") {
            format!("uvicorn {module}:app --reload")
        } else if creates("Flask(") {
            format!("flask --app {module} run")
        } else if source::holds(&code, "import streamlit") {
            format!("streamlit run {path}")
        } else if source::holds(&code, "if __name__") && !path.contains('/') {
            format!("python {path}")
        } else {
            return None;
        };
        Some((command, file))
    })
}
