//! What the manifests at the top of a project call it and say of it.

use hangar_catalog::{paths, text};
use roxmltree::Node;
use serde_json::Value;

use crate::files::{File, ProjectFiles};
use crate::path_text;

#[derive(Debug)]
pub struct Manifest {
    pub file: String,
    /// As written, with its scope or vendor.
    pub name: Option<String>,
    pub description: Option<String>,
}

/// A name and a description.
type Words = (Option<String>, Option<String>);
type Reader = fn(&ProjectFiles, &File) -> Option<Words>;

/// File names, or `*` and an ending. `package.json` comes late, because projects in other
/// languages keep one for their tools.
const READERS: &[(&str, Reader)] = &[
    ("Cargo.toml", cargo),
    ("pyproject.toml", pyproject),
    ("setup.cfg", setup_cfg),
    ("setup.py", |files, file| literals(files, file, "setup(", "name", &["description"])),
    ("pubspec.yaml", |files, file| Some(fields(&files.document(file), &[""]))),
    ("go.mod", go_module),
    ("composer.json", json),
    ("*.gemspec", gemspec),
    ("mix.exs", mix),
    ("Package.swift", |files, file| literals(files, file, "Package(", "name", &[])),
    ("pom.xml", maven),
    ("settings.gradle.kts", gradle),
    ("settings.gradle", gradle),
    ("deno.json", json),
    ("deno.jsonc", json),
    ("package.json", json),
    ("*.sln", |_, file| Some((stem(file), None))),
    ("*.slnx", |_, file| Some((stem(file), None))),
    ("*.csproj", dotnet),
    ("*.fsproj", dotnet),
    ("CMakeLists.txt", cmake),
];

/// The most telling first: one that is named as the folder is, then in the order of `READERS`.
pub fn read(files: &ProjectFiles) -> Vec<Manifest> {
    let top: Vec<&File> = files.own().filter(|file| !file.path.contains('/')).collect();
    let mut manifests = Vec::new();
    for (pattern, reader) in READERS {
        let matches = |file: &&&File| match pattern.strip_prefix('*') {
            Some(ending) => file.path.ends_with(ending),
            None => file.path == *pattern,
        };
        // Of `app.gemspec` and `app-extras.gemspec`, the shorter is the project's own.
        let Some(file) = top.iter().filter(matches).min_by_key(|file| file.path.len()) else {
            continue;
        };
        if let Some((name, description)) = reader(files, file) {
            manifests.push(Manifest { file: file.path.clone(), name, description });
        }
    }
    manifests.extend(files.own().find_map(xcode_project));

    let folder = text::fold(paths::folder_name(&path_text::of_path(files.folder())));
    manifests.sort_by_key(|manifest| {
        let name = manifest.name.as_deref().and_then(|name| name.rsplit('/').next());
        name.is_none_or(|name| text::fold(name) != folder)
    });
    manifests
}

/// `name` and `description`, each from the first of `tables` that has it as text.
fn fields(document: &Value, tables: &[&str]) -> Words {
    let field = |key| {
        let text = |table: &&str| document.pointer(table)?.get(key)?.as_str().map(str::to_owned);
        tables.iter().find_map(text)
    };
    (field("name"), field("description"))
}

fn json(files: &ProjectFiles, file: &File) -> Option<Words> {
    Some(fields(&files.document(file), &[""]))
}

fn cargo(files: &ProjectFiles, file: &File) -> Option<Words> {
    Some(fields(&files.document(file), &["/package", "/workspace/package"]))
}

fn pyproject(files: &ProjectFiles, file: &File) -> Option<Words> {
    Some(fields(&files.document(file), &["/project", "/tool/poetry"]))
}

fn setup_cfg(files: &ProjectFiles, file: &File) -> Option<Words> {
    let text = files.read_text(file)?;
    let section = text.split_once("[metadata]")?.1.split("\n[").next()?;
    let value = |key| {
        let mut pairs = section.lines().filter_map(|line| line.split_once('='));
        let (_, value) = pairs.find(|(found, _)| found.trim_end().eq_ignore_ascii_case(key))?;
        let value = value.split(" #").next()?.trim().trim_matches(['"', '\'']);
        (!value.starts_with("file:") && !value.starts_with("attr:")).then(|| value.to_owned())
    };
    Some((value("name"), value("description")))
}

fn go_module(files: &ProjectFiles, file: &File) -> Option<Words> {
    let text = files.read_text(file)?;
    let line = text.lines().find_map(|line| line.trim_start().strip_prefix("module"))?;
    let module = line.split_whitespace().next()?.trim_matches(['"', '`']);
    let is_major = |part: &str| part.strip_prefix('v').is_some_and(|it| it.parse::<u32>().is_ok());
    // `host/app/v2` and `gopkg.in/app.v2` are both `app`.
    let name = module.rsplit_once(['/', '.']).filter(|(_, last)| is_major(last));
    Some((Some(name.map_or(module, |(name, _)| name).to_owned()), None))
}

fn gemspec(files: &ProjectFiles, file: &File) -> Option<Words> {
    let (name, description) = literals(files, file, "", ".name", &[".summary", ".description"])?;
    Some((name.or_else(|| stem(file)), description))
}

fn mix(files: &ProjectFiles, file: &File) -> Option<Words> {
    let code = without_comments(&files.read_text(file)?);
    let atom = code.split_once("app: :").map(|(_, rest)| identifier(rest).to_owned());
    Some((atom, literal(&code, "description")))
}

fn gradle(files: &ProjectFiles, file: &File) -> Option<Words> {
    literals(files, file, "", "rootProject.name", &[])
}

fn maven(files: &ProjectFiles, file: &File) -> Option<Words> {
    files.read_xml(file, |project| {
        (child_text(project, "artifactId"), child_text(project, "description"))
    })
}

fn dotnet(files: &ProjectFiles, file: &File) -> Option<Words> {
    let description = files.read_xml(file, |project| {
        project.children().find_map(|group| child_text(group, "Description"))
    });
    Some((stem(file), description.flatten()))
}

fn cmake(files: &ProjectFiles, file: &File) -> Option<Words> {
    let code = without_comments(&files.read_text(file)?);
    let lowercase = code.to_ascii_lowercase();
    let start =
        ["\nproject(", "\nproject ("].iter().find_map(|it| Some(lowercase.find(it)? + it.len()))?;
    let call = code[start..].trim_start();
    let name = identifier(call.trim_start_matches('"')).to_owned();
    let is_described = call.split(')').next().is_some_and(|it| it.contains("DESCRIPTION"));
    Some((Some(name), literal(call, "DESCRIPTION").filter(|_| is_described)))
}

fn xcode_project(file: &File) -> Option<Manifest> {
    let name =
        file.path.strip_suffix(".xcodeproj/project.pbxproj").filter(|it| !it.contains('/'))?;
    Some(Manifest { file: file.path.clone(), name: Some(name.to_owned()), description: None })
}

fn stem(file: &File) -> Option<String> {
    file.name().rsplit_once('.').map(|(stem, _)| stem.to_owned())
}

fn child_text(parent: Node<'_, '_>, name: &str) -> Option<String> {
    let child = parent.children().find(|child| child.tag_name().name() == name)?;
    Some(child.children().filter(Node::is_text).filter_map(|part| part.text()).collect())
}

/// Reads a manifest that is a program, from `start` on. Only plain string literals count.
fn literals(
    files: &ProjectFiles,
    file: &File,
    start: &str,
    name_key: &str,
    description_keys: &[&str],
) -> Option<Words> {
    let code = without_comments(&files.read_text(file)?);
    let code = code.split_once(start)?.1;
    Some((literal(code, name_key), description_keys.iter().find_map(|key| literal(code, key))))
}

/// Each line, trimmed, after a `\n`.
fn without_comments(code: &str) -> String {
    let lines = code.lines().map(str::trim_start);
    let lines = lines.filter(|line| !line.starts_with('#') && !line.starts_with("//"));
    lines.flat_map(|line| ["\n", line]).collect()
}

fn identifier(code: &str) -> &str {
    code.split(|c: char| !c.is_alphanumeric() && !"-_.".contains(c)).next().unwrap_or_default()
}

/// The string that the first `key` is given, as in `key = "…"`, `key: '…'` or `key "…"`.
fn literal(code: &str, key: &str) -> Option<String> {
    let is_word = |c: char| c.is_alphanumeric() || c == '_';
    let (at, _) = code.match_indices(key).find(|(at, _)| {
        let starts_word = key.starts_with('.') || !code[..*at].ends_with(is_word);
        starts_word && !code[at + key.len()..].starts_with(is_word)
    })?;
    let rest = code[at + key.len()..].trim_start_matches([' ', '\t', '\n', '=', ':', '(']);
    let quote = ["\"\"\"", "'''", "\"", "'"].into_iter().find(|quote| rest.starts_with(quote))?;
    let mut rest = &rest[quote.len()..];
    let mut value = String::new();
    while !rest.starts_with(quote) {
        let mut letters = rest.strip_prefix('\\').unwrap_or(rest).chars();
        let letter = letters.next()?;
        value.push(if rest.starts_with("\\n") { ' ' } else { letter });
        rest = letters.as_str();
    }
    Some(value)
}
