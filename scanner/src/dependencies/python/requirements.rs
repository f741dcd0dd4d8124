//! pip's requirements files, with those that they include.

use hangar_api::dependencies::DependencySource;
use hangar_api::scan::ProblemCode;

use super::requirement;
use crate::dependencies::workspace::{self, Locking, Member, Need, PrivateNames, Workspace};
use crate::dependencies::{HashMap, HashSet, address, folders};
use crate::files::{File, ProjectFiles};
use crate::relative;

/// For one file, with those that it includes in turn.
const MOST_INCLUDED: usize = 64;

pub fn is_list(folder: &str, name: &str) -> bool {
    let Some(stem) = name.strip_suffix(".txt").or_else(|| name.strip_suffix(".in")) else {
        return false;
    };
    let mut words = stem.split(['-', '_', '.']);
    let is_named = [words.next(), words.next_back()].contains(&Some("requirements"));
    let is_other =
        ["constraints", "README", "LICENSE", "CMakeLists"].iter().any(|it| stem.contains(it));
    (is_named || relative::name(folder) == "requirements") && !is_other
}

#[derive(Default)]
struct List {
    needs: Vec<Need>,
    /// Paths in the project, each with whether the file only constrains versions.
    includes: Vec<(String, bool)>,
    has_private_index: bool,
    is_complete: bool,
}

pub fn workspaces(files: &ProjectFiles, manifests: &[&File]) -> Vec<Workspace> {
    let mut lists: HashMap<String, List> = HashMap::default();
    let mut pending: Vec<&File> = manifests.to_vec();
    while let Some(file) = pending.pop() {
        if !lists.contains_key(&file.path) {
            let list = workspace::read_text(files, file).map(|text| parse(files, file, &text));
            let list = list.unwrap_or_default();
            pending.extend(list.includes.iter().filter_map(|(path, _)| files.get(path)));
            lists.insert(file.path.clone(), list);
        }
    }
    manifests.iter().map(|file| workspace(file, &lists)).collect()
}

fn workspace(file: &File, lists: &HashMap<String, List>) -> Workspace {
    let dev = workspace::is_for_development(&file.path);
    let mut member = Member::new(file);
    let mut is_private = false;
    let mut pins: HashMap<&str, &str> = HashMap::default();
    let mut pending = vec![(file.path.as_str(), false)];
    // What pip-compile made of a `.in` file pins it.
    let compiled = file.path.strip_suffix(".in").map(|stem| format!("{stem}.txt"));
    pending.extend(compiled.as_deref().filter(|it| lists.contains_key(*it)).map(|it| (it, true)));
    let mut seen = HashSet::default();
    while let Some((path, only_constrains)) = pending.pop() {
        let Some(list) = lists.get(path).filter(|_| seen.len() < MOST_INCLUDED) else {
            member.is_complete = false;
            continue;
        };
        if !seen.insert((path, only_constrains)) {
            continue;
        }
        member.is_complete &= list.is_complete;
        is_private |= list.has_private_index;
        pending
            .extend(list.includes.iter().map(|(path, it)| (path.as_str(), only_constrains || *it)));
        pins.extend(
            list.needs.iter().filter_map(|need| Some((need.name.as_str(), need.pin.as_deref()?))),
        );
        if !only_constrains {
            let named = |need: &Need| Need {
                dev: Some(dev),
                named_in: Some(path.to_owned()),
                ..need.clone()
            };
            member.needs.extend(list.needs.iter().map(named));
        }
    }
    for need in member
        .needs
        .iter_mut()
        .filter(|need| need.pin.is_none() && need.source == DependencySource::Registry)
    {
        need.pin = pins.get(need.name.as_str()).map(|pin| (*pin).to_owned());
    }
    Workspace {
        locking: Locking::Pins,
        private: PrivateNames::all_if(is_private),
        ..Workspace::new("pip", vec![member], None)
    }
}

fn parse(files: &ProjectFiles, file: &File, text: &str) -> List {
    let mut list = List { is_complete: true, ..List::default() };
    let mut lines = text.lines().enumerate();
    let mut is_in_via = false;
    let mut has_reported = false;
    while let Some((number, line)) = lines.next() {
        let mut line = line.trim().to_owned();
        while !line.starts_with('#') && line.ends_with('\\') {
            line.pop();
            line.push_str(lines.next().map_or("", |(_, next)| next));
        }
        let is_comment = |&(at, _): &(usize, _)| at == 0 || line[..at].ends_with([' ', '\t']);
        let (code, comment) =
            line.split_at(line.match_indices('#').find(is_comment).map_or(line.len(), |it| it.0));
        let code = code.trim();
        if code.starts_with('-') && !code.starts_with("-e") && !code.starts_with("--editable") {
            add_option(&mut list, file, code);
        } else if !code.is_empty() {
            let code = code.split(" --").next().unwrap_or(code).trim_end_matches(',');
            let need = requirement::parse_for_pip(code, false);
            let is_place = code.starts_with(['-', '.', '$'])
                || code.contains(['/', '\\'])
                || code.ends_with(".tar.gz");
            if need.is_none() && !is_place {
                list.is_complete = false;
                if !std::mem::replace(&mut has_reported, true) {
                    let message = format!("Line {} is not a requirement", number + 1);
                    files.report(ProblemCode::MalformedFile, &file.path, &message);
                }
            }
            list.needs.extend(need);
        }
        // pip-compile and uv say below each pin what asked for it: a file, or another package.
        let note = comment.trim_start_matches('#').trim();
        let is_via = note == "via" || note.starts_with("via ");
        is_in_via = is_via || (is_in_via && code.is_empty() && comment.starts_with("#   "));
        if let Some(need) = list.needs.last_mut().filter(|_| is_in_via) {
            need.is_direct =
                (need.is_direct && !is_via) || note.contains("-r ") || note.ends_with(')');
        }
    }
    list
}

fn add_option(list: &mut List, file: &File, code: &str) {
    let (option, value) = match code.strip_prefix("--") {
        Some(long) => long.split_once([' ', '=']).unwrap_or((long, "")),
        None => code[1..].split_at_checked(1).unwrap_or_default(),
    };
    let value = value.trim().trim_matches(['"', '\'']);
    match option {
        "r" | "requirement" | "c" | "constraint" => match folders::follow(file.folder(), value) {
            Some(path) => list.includes.push((path, option.starts_with('c'))),
            None => list.is_complete &= option.starts_with('c'),
        },
        "i" | "index-url" | "extra-index-url" | "f" | "find-links" => {
            list.has_private_index |= !address::is_public(value);
        }
        _ => {}
    }
}
