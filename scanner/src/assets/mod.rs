//! Finds the assets that no source refers to.

mod conventions;
mod evidence;
mod inventory;
mod kinds;
mod spellings;
mod written;

use std::cmp::Reverse;

use hangar_api::assets::{Asset, ProjectAssets};
use hangar_api::scan::{Problem, ProblemCode};
use hangar_api::skipped::{self, SkipReason, Skipped};

use self::evidence::Evidence;
use self::inventory::Inventory;
use crate::discovery::{Found, Leads};
use crate::files::text::{TextReader, Unread};
use crate::git::User;
use crate::problems::{Problems, problem, unreadable_project, without_panic};
use crate::walk::skim::{Named, Skim};
use crate::{Scope, path_text};

/// A larger source waits until the others are read, and is then searched for names alone.
const MOST_SOURCE_BYTES: u64 = 512 << 10;
const MOST_PROJECT_BYTES: u64 = 48 << 20;

/// Reports every project in `scope`, from any thread, with or without unused assets. Returns the
/// folders that could not be searched for projects.
pub fn run(scope: &Scope, report: &(dyn Fn(ProjectAssets) + Sync)) -> Vec<Problem> {
    let user = User::new(scope.options.home.as_deref());
    scope.each_project(|found| {
        let (assets, leads) = without_panic(|| check(found, &user)).unwrap_or_else(|cause| {
            let assets =
                ProjectAssets { problems: vec![unreadable_project(&cause)], ..Default::default() };
            (assets, Leads::everything_in(&found.folder))
        });
        report(ProjectAssets { path: path_text::of_path(&found.folder), ..assets });
        leads
    })
}

fn check(found: &Found, user: &User) -> (ProjectAssets, Leads) {
    let mut problems = Problems::default();
    let (skim, leads) = Skim::of(found, user, &mut problems);
    let inventory = Inventory::of(&skim.files);
    let mut assets = ProjectAssets::default();
    skipped::add(&mut assets.skipped, SkipReason::PlatformOwned, inventory.platform_owned);
    if !inventory.assets.is_empty() {
        judge(&skim, &inventory, &mut assets, &mut problems);
    }
    (ProjectAssets { problems: problems.into_list(), ..assets }, leads)
}

fn judge(skim: &Skim, inventory: &Inventory, result: &mut ProjectAssets, problems: &mut Problems) {
    let Some(mut evidence) = Evidence::new(inventory) else {
        return problems.add(problem(
            ProblemCode::OverLimit,
            ".",
            "There are too many assets to check",
        ));
    };
    for link in &skim.links {
        evidence.read_link(link);
    }
    let unread = read_sources(&inventory.sources, &mut evidence, problems);
    let (unmentioned, exempt_folders) = evidence.conclude();
    result.exempt_folders = exempt_folders;
    result.checked = inventory.assets.len() as u32;
    for Skipped { reason, count } in &unread {
        skipped::add(&mut result.skipped, *reason, *count);
    }
    if !unmentioned.is_empty() && (skim.is_partial || !unread.is_empty()) {
        result.checked -= unmentioned.len() as u32;
        let is_over = unread.iter().any(|it| it.reason == SkipReason::OverBudget);
        let (code, cause) = match is_over {
            true => (ProblemCode::OverLimit, format!("pass {} MiB", MOST_PROJECT_BYTES >> 20)),
            false => (ProblemCode::UnreadableFile, "could not all be read".to_owned()),
        };
        let message = format!(
            "The sources {cause}, so no asset is called unused. Left unjudged: {}",
            unmentioned.len()
        );
        return problems.add(problem(code, ".", &message));
    }
    for asset in unmentioned {
        match asset.file.location.symlink_metadata() {
            Ok(metadata) => result.unused.push(Asset {
                file: asset.file.path.clone(),
                kind: asset.kind,
                bytes: metadata.len(),
            }),
            Err(error) => problems.add(asset.file.unreadable(error)),
        }
    }
    result.unused.sort_by_key(|asset| Reverse(asset.bytes));
}

/// Returns the sources that were left unread.
fn read_sources(
    sources: &[&Named],
    evidence: &mut Evidence,
    problems: &mut Problems,
) -> Vec<Skipped> {
    let (mut reader, mut budget) = (TextReader::default(), MOST_PROJECT_BYTES);
    let (mut unread, mut queue) = (Vec::new(), sources.to_vec());
    for is_first_pass in [true, false] {
        for source in std::mem::take(&mut queue) {
            let most = if is_first_pass { MOST_SOURCE_BYTES.min(budget) } else { budget };
            match reader.read(&source.location, most) {
                Ok(text) => {
                    budget = budget.saturating_sub(text.len() as u64);
                    evidence.read(source, text, is_first_pass);
                }
                Err(Unread::Binary) => {}
                Err(Unread::TooLarge) if is_first_pass => queue.push(source),
                Err(Unread::TooLarge) => skipped::add(&mut unread, SkipReason::OverBudget, 1),
                Err(other) => {
                    skipped::add(&mut unread, other.reason(), 1);
                    if let Unread::Failed(error) = other {
                        problems.add(source.unreadable(error));
                    }
                }
            }
        }
    }
    unread
}
