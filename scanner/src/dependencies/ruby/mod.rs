//! The literal lines of Gemfiles and gemspecs.

mod lockfile;

use std::collections::BTreeMap;

use hangar_api::dependencies::{DependencySource, Ecosystem};

use super::lock::{LockFormat, Lockfile};
use super::workspace::{self, Member, Need, PrivateNames, Workspace, is_for_development};
use super::{Reader, address, code, ranges};
use crate::files::{File, ProjectFiles};
use crate::relative;

pub const READER: Reader = Reader {
    ecosystem: Ecosystem::Rubygems,
    is_manifest: |_, name| matches!(name, "Gemfile" | "gems.rb") || name.ends_with(".gemspec"),
    locks: &[
        LockFormat { name: "Gemfile.lock", manager: "bundler", read: lockfile::read },
        LockFormat { name: "gems.locked", manager: "bundler", read: lockfile::read },
    ],
    workspaces,
};

/// What a `do` block, or a gem's own options, say of the gems in it.
#[derive(Clone, Copy)]
struct Scope {
    dev: bool,
    source: DependencySource,
    is_private: bool,
}

fn workspaces(files: &ProjectFiles, manifests: &[&File]) -> Vec<Workspace> {
    let has_gemfile = |folder: &&str| {
        ["Gemfile", "gems.rb"].iter().any(|it| files.get(&relative::join(folder, it)).is_some())
    };
    let mut groups: BTreeMap<&str, (Vec<Member>, bool)> = BTreeMap::new();
    for file in manifests {
        let root = relative::upwards(file.folder()).find(has_gemfile).unwrap_or(file.folder());
        let (members, has_private_source) = groups.entry(root).or_default();
        members.push(match workspace::read_text(files, file) {
            Some(text) => member(file, &text, has_private_source),
            None => Member::unreadable(file),
        });
    }
    let workspace = |(root, (members, is_private))| Workspace {
        private: PrivateNames::all_if(is_private),
        ..Workspace::new("bundler", members, Lockfile::find(files, root, READER.locks))
    };
    groups.into_iter().map(workspace).collect()
}

fn member(file: &File, text: &str, has_private_source: &mut bool) -> Member {
    let mut member = Member::new(file);
    member.name = file.name().strip_suffix(".gemspec").map(str::to_owned);
    let top = Scope { dev: false, source: DependencySource::Registry, is_private: false };
    let mut scopes = Vec::new();
    for statement in statements(text) {
        let mut scope = scopes.last().copied().unwrap_or(top);
        let block = statement
            .rsplit_once(" do")
            .filter(|(_, rest)| rest.is_empty() || rest.trim_start().starts_with('|'));
        let (word, call) = code::word(block.map_or(&statement, |(head, _)| head));
        let arguments: Vec<&str> = code::arguments(call).collect();
        let first = arguments.first().and_then(|it| code::literal(it)).map(|(text, _)| text);
        match word.rsplit('.').next().unwrap_or(word) {
            "gem" | "add_dependency" | "add_runtime_dependency" => {
                member.needs.extend(need(&arguments, scope))
            }
            "add_development_dependency" => {
                member.needs.extend(need(&arguments, Scope { dev: true, ..scope }))
            }
            "group" => {
                scope.dev |=
                    are_for_development(arguments.iter().copied().filter(|it| !it.contains(": ")))
            }
            "git" | "github" => scope.source = DependencySource::Git,
            "path" => scope.source = DependencySource::Path,
            "source" => {
                scope.is_private = !first.map_or(call == ":rubygems", address::is_public);
                *has_private_source |= scope.is_private && block.is_none();
            }
            "end" => _ = scopes.pop(),
            _ => {}
        }
        let is_opener = |word| matches!(word, "if" | "unless" | "case" | "begin" | "while" | "def");
        let assigned = statement.split_once(" = ").map_or("", |(_, value)| code::word(value).0);
        if (block.is_some() || is_opener(word) || is_opener(assigned))
            && !statement.ends_with(" end")
        {
            scopes.push(scope);
        }
    }
    member
}

/// The lines of code, with those that run on after a comma or a bracket joined.
fn statements(text: &str) -> Vec<String> {
    let mut statements: Vec<String> = Vec::new();
    let mut is_in_comment = false;
    for line in code::without_comments(text, "#").lines().map(str::trim) {
        is_in_comment |= line.starts_with("=begin");
        match statements.last_mut() {
            _ if is_in_comment || line.is_empty() => is_in_comment &= !line.starts_with("=end"),
            Some(open) if open.ends_with([',', '(', '[']) && !is_new_statement(line) => {
                open.extend([" ", line])
            }
            _ => statements.push(line.to_owned()),
        }
    }
    statements
}

fn is_new_statement(line: &str) -> bool {
    matches!(code::word(line).0, "gem" | "end" | "group")
}

fn need(arguments: &[&str], scope: Scope) -> Option<Need> {
    let first = arguments.first()?;
    let generated = first.strip_prefix("%q<").and_then(|it| it.split_once('>'));
    let (name, _) =
        generated.or_else(|| code::literal(first)).filter(|(name, _)| !name.contains("#{"))?;
    let positional = arguments[1..].iter().filter(|it| it.starts_with(['"', '\'', '[']));
    let clauses: Vec<&str> =
        positional.flat_map(|it| code::literals(it.split(" if ").next().unwrap_or(it))).collect();
    let range = Some(clauses.join(", ")).filter(|range| !range.contains("#{")).unwrap_or_default();
    let option = |names: &[&str]| names.iter().find_map(|name| code::named(arguments, name));
    let dev = scope.dev
        || option(&["group", "groups"])
            .is_some_and(|groups| are_for_development(groups.split([',', ' '])));
    let (source, place) = match (option(&["git", "github"]), option(&["path"])) {
        (Some(place), _) => (DependencySource::Git, Some(place)),
        (_, Some(place)) => (DependencySource::Path, Some(place)),
        _ => (scope.source, None),
    };
    let place = place.and_then(code::literal).map(|(place, _)| place).filter(|_| range.is_empty());
    let index = option(&["source"]).map(|index| code::literals(index).any(address::is_public));
    let need = Need::new(name, place.or(Some(&range)), dev).from(source);
    let is_private = index.map_or(scope.is_private, |is_public| !is_public);
    Some(Need { is_private, ..need.pinned(ranges::exact(range.trim_start_matches('='), 1)) })
}

/// Gems that serve an application in production are in no group, or in one of these.
fn are_for_development<'a>(groups: impl Iterator<Item = &'a str>) -> bool {
    let groups: Vec<&str> = groups.collect();
    let is_deployed =
        |group: &&str| ["production", "staging", "default"].iter().any(|it| group.contains(it));
    groups.iter().any(|group| is_for_development(group)) && !groups.iter().any(is_deployed)
}
