//! go.mod and go.work. A module's `require` list is its lock: go.sum also keeps unused versions.

use hangar_api::dependencies::{DependencySource, Ecosystem};

use super::workspace::{self, Custom, Member, Need, PrivateNames, Workspace};
use super::{HashMap, HashSet, Reader, folders};
use crate::files::{File, ProjectFiles};
use crate::problems::Cause;

pub const READER: Reader = Reader {
    ecosystem: Ecosystem::Go,
    is_manifest: |_, name| matches!(name, "go.mod" | "go.work"),
    locks: &[],
    workspaces,
};

/// Where projects set `GOPRIVATE`, beside their workflows.
#[rustfmt::skip]
const CONFIGURATION: &[&str] = &[
    "go.env", ".envrc", ".env.example", "Makefile", "Dockerfile", "Taskfile.yml", "justfile",
    "mise.toml", ".mise.toml", ".gitlab-ci.yml", ".goreleaser.yml", ".goreleaser.yaml",
];

/// A module's path, and a version if one is given.
type Module = (String, Option<String>);

/// What a go.mod or a go.work says.
#[derive(Default)]
struct Directives {
    module: Option<String>,
    /// With whether each is indirect.
    requires: Vec<(Module, bool)>,
    replaces: HashMap<Module, Module>,
    /// Relative to the project.
    uses: HashSet<String>,
}

fn workspaces(files: &ProjectFiles, manifests: &[&File]) -> Vec<Workspace> {
    if manifests.is_empty() {
        return Vec::new();
    }
    let (works, modules): (Vec<&File>, Vec<&File>) =
        manifests.iter().partition(|file| file.name() == "go.work");
    let works: Vec<Directives> = works.iter().filter_map(|file| read(files, file)).collect();
    let mut groups: Vec<Vec<Member>> = works.iter().map(|_| Vec::new()).collect();
    for file in modules {
        let work = works.iter().rposition(|work| work.uses.contains(file.folder()));
        let member = match read(files, file) {
            Some(module) => member(file, module, work.map(|at| &works[at])),
            None => Member::unreadable(file),
        };
        match work {
            Some(at) => groups[at].push(member),
            None => groups.push(vec![member]),
        }
    }
    let private = private_names(files, manifests);
    let workspace = |members| Workspace {
        custom: Custom::Pins,
        private: private.clone(),
        ..Workspace::new("go", members, None)
    };
    groups.into_iter().map(workspace).collect()
}

fn member(file: &File, module: Directives, work: Option<&Directives>) -> Member {
    let need = |(required, is_indirect): &(Module, bool)| {
        let any_version = (required.0.clone(), None);
        let mut replacers = work.into_iter().chain([&module]).map(|it| &it.replaces);
        let replacement =
            replacers.find_map(|it| it.get(required).or_else(|| it.get(&any_version)));
        let asked = required.1.as_deref();
        let need = match replacement.unwrap_or(required) {
            (_, None) => Need::new(&required.0, asked, false).from(DependencySource::Path),
            (path, version) => Need::new(path, asked, false).pinned(version.as_deref()),
        };
        Need { dev: None, is_direct: !is_indirect, ..need }
    };
    let needs = module.requires.iter().map(need).collect();
    Member { name: module.module, needs, ..Member::new(file) }
}

fn read(files: &ProjectFiles, file: &File) -> Option<Directives> {
    let text = workspace::read_text(files, file)?;
    parse(&text, file.folder()).map_or_else(|cause| workspace::refuse(files, file, &cause), Some)
}

fn parse(text: &str, folder: &str) -> Result<Directives, Cause> {
    let mut directives = Directives::default();
    let mut block = None;
    for (number, line) in text.lines().enumerate() {
        let (code, comment) = line.split_once("//").unwrap_or((line, ""));
        let code = code.trim();
        if let Some(verb) = code.strip_suffix('(') {
            block = Some(verb.trim_end());
            continue;
        }
        block = block.filter(|_| code != ")");
        let words = code.split_whitespace().map(|word| word.trim_matches(['"', '`']));
        let module = |words: &[&str]| {
            Some(((*words.first()?).to_owned(), words.get(1).map(|it| (*it).to_owned())))
        };
        match block.into_iter().chain(words).collect::<Vec<_>>().as_slice() {
            ["module", path] => directives.module = Some((*path).to_owned()),
            ["use", path] => directives.uses.extend(folders::follow(folder, path)),
            ["require"] | ["require", "()"] | ["require", "(", ")"] => {}
            ["require", required @ ..] if required.len() == 2 => {
                let is_indirect =
                    comment.split(';').next().is_some_and(|it| it.trim() == "indirect");
                directives.requires.extend(module(required).map(|it| (it, is_indirect)));
            }
            ["require", ..] => {
                return Err(Cause(format!(
                    "The requirement at line {} is not a module and a version",
                    number + 1
                )));
            }
            ["replace", sides @ ..] => {
                let mut sides = sides.split(|word| *word == "=>").map(module);
                directives.replaces.extend(sides.next().flatten().zip(sides.next().flatten()));
            }
            _ => {}
        }
    }
    match block {
        Some(_) => Err(Cause("The file is cut short: a block is not closed".to_owned())),
        None => Ok(directives),
    }
}

fn private_names(files: &ProjectFiles, manifests: &[&File]) -> PrivateNames {
    let folders: HashSet<&str> = manifests.iter().map(|file| file.folder()).chain([""]).collect();
    let is_configuration = |file: &&File| {
        file.path.starts_with(".github/workflows/")
            || (CONFIGURATION.contains(&file.name()) && folders.contains(file.folder()))
    };
    let mut globs = Vec::new();
    for text in files.own().filter(is_configuration).filter_map(|file| files.read_text(file)) {
        for setting in
            ["GOPRIVATE", "GONOPROXY", "GONOSUMDB"].iter().flat_map(|it| text.split(it).skip(1))
        {
            let value = setting.trim_start_matches([' ', '=', ':', '?', '"', '\'']);
            let value = value.split([' ', '\n', '"', '\'', ';']).next().unwrap_or(value);
            let prefixes = value
                .split(',')
                .map(|it| it.trim_end_matches('/'))
                .filter(|it| it.contains(['.', '*']));
            globs.extend(prefixes.flat_map(|prefix| [prefix.to_owned(), format!("{prefix}/*")]));
        }
    }
    globs.sort();
    globs.dedup();
    PrivateNames(globs)
}
