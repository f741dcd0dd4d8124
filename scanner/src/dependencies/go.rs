//! go.mod and go.work. A module's `require` list is its lock: go.sum also keeps unused versions.

use hangar_api::dependencies::{DependencySource, Ecosystem};
use hangar_api::scan::ProblemCode;

use super::workspace::{Locking, Member, Need, PrivateNames, Workspace};
use super::{HashMap, HashSet, Reader, folders};
use crate::files::{File, ProjectFiles, formats};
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
    /// The first reason why a part of the file is left out.
    fault: Option<Cause>,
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
        locking: Locking::Pins,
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
    Member { name: module.module, needs, is_complete: module.fault.is_none(), ..Member::new(file) }
}

fn read(files: &ProjectFiles, file: &File) -> Option<Directives> {
    let directives = parse(&files.read_text(file)?, file.folder());
    if let Some(cause) = &directives.fault {
        files.report(ProblemCode::MalformedFile, &file.path, &cause.0);
    }
    Some(directives)
}

fn parse(text: &str, folder: &str) -> Directives {
    let mut directives = Directives { fault: formats::conflict(text), ..Directives::default() };
    let mut block = None;
    let mut is_in_conflict = false;
    for (number, line) in text.split_inclusive('\n').enumerate() {
        let is_disputed = is_in_conflict || line.starts_with("<<<<<<< ");
        is_in_conflict = is_disputed && !line.starts_with(">>>>>>>");
        let (code, comment) = line.split_once("//").unwrap_or((line, ""));
        let code = code.trim();
        if let Some(verb) = code.strip_suffix('(') {
            block = Some(verb.trim_end());
            continue;
        }
        block = block.filter(|_| code != ")");
        // A block's line that has no end may have lost a part of its version.
        if is_disputed || (block.is_some() && !line.ends_with('\n')) {
            continue;
        }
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
                let line = number + 1;
                directives.fault.get_or_insert_with(|| {
                    Cause(format!("The requirement at line {line} is not a module and a version"))
                });
            }
            ["replace", sides @ ..] => {
                let mut sides = sides.split(|word| *word == "=>").map(module);
                directives.replaces.extend(sides.next().flatten().zip(sides.next().flatten()));
            }
            _ => {}
        }
    }
    if block.is_some() {
        let cause = Cause("The file is cut short: a block is not closed".to_owned());
        directives.fault.get_or_insert(cause);
    }
    directives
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
