//! Paths in backticks, relative links and `@` imports.

mod spelling;

use std::ops::Range;
use std::sync::LazyLock;

use hangar_api::instructions::FindingKind;
use regex::Regex;

use self::spelling::Written;
use super::hedges::Sentence;
use super::{Page, Suspect};
use crate::files::SPECIMENS;
use crate::markdown::{Kind, Piece};
use crate::project::{Entry, Project, join, name};

/// Of these a project has many, so the name alone does not say where one went.
#[rustfmt::skip]
const COMMON_STEMS: &[&str] = &[
    "index", "main", "mod", "lib", "__init__", "readme", "page", "route", "layout", "package", "cargo",
    "agents", "claude", "skill", "src", "test", "tests",
];
/// Endings that a file trades for one another when it is ported.
const KINDRED: &[&[&str]] = &[&["js", "jsx", "mjs", "cjs", "ts", "tsx", "mts"], &["yml", "yaml"]];

pub fn check(page: &mut Page<'_>, piece: &Piece) {
    static IMPORT: LazyLock<Regex> =
        LazyLock::new(|| Regex::new(r"(?:^|\s)@([\w./-]+\.md)\b").expect("a valid pattern"));
    if page.project.listing.is_partial {
        return;
    }
    let (text, start) = (&page.text[piece.range.clone()], piece.range.start);
    match piece.kind {
        Kind::Code => judge(page, piece, start, Written::in_code(text)),
        Kind::Address => judge(page, piece, start, Written::in_link(text)),
        Kind::Prose => {
            for path in IMPORT.captures_iter(text).filter_map(|it| it.get(1)) {
                judge(page, piece, start + path.start(), Written::in_link(path.as_str()));
            }
        }
        Kind::Shell => {}
    }
}

fn judge(page: &mut Page<'_>, piece: &Piece, start: usize, written: Option<Written>) {
    let Some(written) = written else { return };
    let is_anchored = written.path.split_once('/').is_some_and(|(first, _)| {
        bases(page).any(|base| page.project.folder.join(join(base, first)).is_dir())
    });
    if is_anchored || written.is_plainly_a_path() {
        page.claim(|page| doubt(page, piece, start..start + written.length, &written, is_anchored));
    }
}

/// The instruction file's folder, and each above it up to the project's.
fn bases<'a>(page: &Page<'a>) -> impl Iterator<Item = &'a str> + use<'a> {
    let folder = page.source.folder();
    let above = folder.rmatch_indices('/').map(|(at, _)| &folder[..at]);
    [folder].into_iter().chain(above).chain([""])
}

fn doubt(
    page: &Page<'_>,
    piece: &Piece,
    range: Range<usize>,
    written: &Written,
    is_anchored: bool,
) -> Option<Suspect> {
    let (project, path) = (page.project, written.path.as_str());
    let is_on_disk = bases(page)
        .map(|base| project.folder.join(base))
        .chain(project.bases().map(Into::into))
        .any(|base| base.join(path).symlink_metadata().is_ok());
    if is_on_disk
        || (!written.is_link && (is_shorthand(project, written) || is_a_package(project, path)))
        || (!written.is_link && Sentence::around(page.text, piece, &range).is_hedged())
        || is_out_of_sight(page, written)
    {
        return None;
    }
    let moved = moved_to(project, written);
    let hint = match moved {
        Some(entry) => format!("It is now at `{}`", entry.path),
        None => "Nothing is there. Correct the path, or remove it".to_owned(),
    };
    let is_loose = !is_anchored && !written.is_link && moved.is_none();
    let from = if written.is_link { page.source.folder() } else { "" };
    Some(Suspect {
        kind: FindingKind::MissingPath,
        range,
        fix: moved.and_then(|entry| written.respelled(from, &entry.path)),
        hint,
        alibis: Vec::from_iter(is_loose.then(|| name(path).to_owned())),
    })
}

/// Whether it is the end of a real path, as under a heading or an item that names the folder.
/// An import leaves out a file's ending, and TypeScript's writes `.js` for it.
fn is_shorthand(project: &Project, written: &Written) -> bool {
    let imported = written.path.strip_suffix(".js").filter(|_| written.has_leading_dot);
    let (wanted, is_bare) = (imported.unwrap_or(&written.path), written.ending().is_none());
    let ends =
        |path: &str| path.strip_suffix(wanted).is_some_and(|it| it.is_empty() || it.ends_with('/'));
    project.namesakes(wanted).iter().any(|Entry { path, .. }| {
        ends(path)
            || path.rsplit_once('.').is_some_and(|it| (is_bare || imported.is_some()) && ends(it.0))
    })
}

/// Such as `next/image` or `chart.js`.
fn is_a_package(project: &Project, path: &str) -> bool {
    let first = path.split('/').next().unwrap_or(path);
    let is_folder =
        project.namesakes(first).iter().any(|it| it.is_folder && name(&it.path) == first);
    let is_it = |name: &str| name.eq_ignore_ascii_case(first);
    !is_folder
        && project.facts.as_ref().is_some_and(|facts| {
            facts.dependencies.iter().any(|it| it.direct && is_it(&it.name))
                || facts.technologies.iter().any(|it| is_it(&it.name))
        })
}

/// Whether it is made on each machine, or lies in a submodule that was not fetched.
fn is_out_of_sight(page: &Page<'_>, written: &Written) -> bool {
    const MOST_PACKAGES: usize = 40;
    let (project, path) = (page.project, written.path.as_str());
    let packages = project.packages.iter().map(String::as_str).take(MOST_PACKAGES);
    let is_empty = |folder: &str| {
        project.folder.join(folder).read_dir().is_ok_and(|mut entries| entries.next().is_none())
    };
    let is_ignored = |base: &str| {
        let path = join(base, path);
        // A folder whose whole content is ignored is not in a clone either.
        project.is_ignored(&path)
            || (written.ending().is_none() && project.is_ignored(&join(&path, "_")))
    };
    bases(page).any(is_ignored)
        || packages.filter(|base| !project.is_ignored(&join(base, "_"))).any(is_ignored)
        || (project.top.join(".gitmodules").exists()
            && path.match_indices('/').any(|(at, _)| is_empty(&path[..at])))
}

/// The one file or folder that it can have become.
fn moved_to<'a>(project: &'a Project, written: &Written) -> Option<&'a Entry> {
    let (path, ending) = (written.path.as_str(), written.ending());
    let is_ported = |entry: &Entry| {
        entry.path.rsplit_once('.').zip(path.rsplit_once('.')).is_some_and(|(new, old)| {
            new.0 == old.0 && KINDRED.iter().any(|it| it.contains(&new.1) && it.contains(&old.1))
        })
    };
    let stem = name(path).split('.').next().unwrap_or_default().to_lowercase();
    let least = if ending.is_none() || COMMON_STEMS.contains(&stem.as_str()) { 2 } else { 1 };
    let likeness = |entry: &Entry| {
        let pairs = entry.path.rsplit('/').zip(path.rsplit('/'));
        match pairs.take_while(|(new, old)| new.eq_ignore_ascii_case(old)).count() {
            _ if is_ported(entry) || entry.path.eq_ignore_ascii_case(path) => usize::MAX,
            shared => shared,
        }
    };
    let is_specimen = |path: &str| path.split('/').any(|name| SPECIMENS.contains(&name));
    let could_be = |it: &&Entry| {
        (it.is_folder || !written.is_folder) && (is_specimen(path) || !is_specimen(&it.path))
    };
    let candidates = || project.namesakes(path).iter().filter(could_be);
    let best = candidates().map(likeness).max().filter(|best| *best >= least)?;
    let mut best = candidates().filter(|entry| likeness(entry) == best);
    best.next().filter(|_| best.next().is_none())
}
