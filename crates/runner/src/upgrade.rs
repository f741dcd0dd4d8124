//! Changes one package's version, tries the result, and blames the upgrade only for its own harm.

use std::path::Path;
use std::time::Instant;

use hangar_api::dependencies::{Dependency, Ecosystem};
use hangar_api::runs::{MAX_PATCH_CHARS, RunVerdict, RunWarning, Upgrade};
use hangar_api::scan::Checkout;
use hangar_catalog::shell::Shell;
use hangar_catalog::upgrade::{is_named, is_plain_name, is_plain_version, reaches};
use hangar_catalog::versions;
use hangar_scanner::path_text;

use crate::edit::{self, Aim};
use crate::git::{Change, Repository};
use crate::halt::Halt;
use crate::recipe::{Recipe, Workspace};
use crate::scratch::Scratch;
use crate::session::{Copy, Ending, STEP_MINUTES, Session, Stage};
use crate::{causes, time_limit};

/// What a scan says of a project's last commit. None if it has none.
pub fn committed_facts(folder: &Path, base: &Path) -> Option<Checkout> {
    let (repository, scratch) =
        (Repository::around(folder).ok()?, Scratch::create(base, None).ok()?);
    repository.copy_to(&scratch.tree()).ok()?;
    let options = hangar_scanner::Options { read_git: false, ..<_>::default() };
    let facts = hangar_scanner::outline::facts(&scratch.tree().join(&repository.inner), &options)?;
    Some(Checkout { path: path_text(folder), ..facts })
}

pub fn run(session: &mut Session, wanted: &Upgrade) -> Result<RunVerdict, Halt> {
    if !is_plain_name(&wanted.name) || !is_plain_version(&wanted.to) {
        return Err(Halt::unsupported("That is no package's name and version"));
    }
    session.report.warnings.extend(wanted.is_fresh.then_some(RunWarning::Fresh));
    let copy = session.copy()?;
    let (workspace, upgrade, before) = locate(&copy, wanted)?;
    session.report.upgrade = Some(upgrade.clone());
    workspace.refuse_member()?;
    if let Some(file) = workspace
        .manifests
        .iter()
        .find(|it| workspace.text(it).is_none() && workspace.bytes(it).is_some())
    {
        return Err(Halt::unsupported(format!(
            "`{file}` is not in UTF-8. Save it as that, and commit it"
        )));
    }
    let recipe = Recipe::of(&workspace, Some(&upgrade))?;
    let edits = Edits::of(&workspace, &upgrade);
    if edits.0.is_empty() && recipe.lift.is_none() {
        return Err(Halt::unsupported(format!(
            "No constraint on it was found, and {} cannot move it alone",
            workspace.manager
        )));
    }
    let stage = session.stage(copy, recipe)?;
    let workspace = Workspace { tree: stage.copy.scratch.tree(), ..workspace };

    let deadline = Instant::now() + time_limit(STEP_MINUTES);
    let is_installed = install(session, &stage, &workspace, &edits, deadline)?;
    if !is_installed
        && let Some(halt) =
            causes::unobtainable(session.last_output(), &upgrade.to, edits.0.is_empty())
    {
        return Err(halt);
    }
    // Before the project's own code runs, so that nothing it writes is committed.
    let changes = changes(&workspace, &edits);
    let repository = &stage.copy.repository;
    let tree = repository.tree_with(&changes, &stage.copy.scratch.private().join("index"))?;
    let patch = repository.patch(&tree, &changes)?;
    let upgrade = match is_installed {
        true => as_installed(session, &stage.copy, upgrade, &before, patch.is_empty())?,
        false => upgrade,
    };
    if is_installed && is_left_elsewhere(&stage.copy, &workspace, &upgrade, &changes) {
        session.report.warnings.push(RunWarning::OldElsewhere);
    }
    let patch = hangar_secrets::redact_keys(&patch);
    let shown = String::from_iter(patch.chars().take(MAX_PATCH_CHARS));
    (session.report.patch_is_cut, session.report.patch) = (shown.len() < patch.len(), Some(shown));

    let is_prepared =
        is_installed && session.run_all(&stage, &stage.recipe.prepare, deadline)? != Ending::Failed;
    let verdict = match is_prepared.then(|| test(session, &stage)).transpose()? {
        Some(Ending::Passed) => RunVerdict::Verified,
        Some(Ending::Idle) => RunVerdict::Unverified,
        _ if fails_untouched(session, &stage)? => RunVerdict::BrokenBefore,
        _ => RunVerdict::BrokenByUpgrade,
    };
    if is_prepared && verdict != RunVerdict::BrokenByUpgrade {
        let name = format!("{}-{}", upgrade.name, upgrade.to);
        let (branch, commit) = repository.propose(&name, &tree, &message(&upgrade, verdict))?;
        let shell = if cfg!(windows) { Shell::PowerShell } else { Shell::Posix };
        session.report.merge =
            Some(shell.in_folder(&path_text(&repository.top), &[format!("git merge {branch}")]));
        (session.report.branch, session.report.commit) = (Some(branch), Some(commit));
    }
    Ok(verdict)
}

fn uses(facts: &Checkout, upgrade: &Upgrade) -> Vec<Dependency> {
    let is_it = |it: &&Dependency| it.ecosystem == upgrade.ecosystem && is_named(it, &upgrade.name);
    facts.dependencies.iter().filter(is_it).cloned().collect()
}

/// The workspace that has the package, the upgrade as the last commit makes it, and its uses there.
fn locate(copy: &Copy, wanted: &Upgrade) -> Result<(Workspace, Upgrade, Vec<Dependency>), Halt> {
    let facts = copy.facts().ok_or(RunVerdict::NotUsed)?;
    let all = uses(&facts, wanted);
    let is_behind = |it: &&Dependency| {
        it.version.as_ref().is_none_or(|it| !reaches(wanted.ecosystem, it, &wanted.to))
    };
    let used = all.iter().filter(is_behind).max_by_key(|it| (it.version == wanted.from, it.direct));
    let used =
        used.ok_or(if all.is_empty() { RunVerdict::NotUsed } else { RunVerdict::UpToDate })?;
    let around = |manifest| {
        Workspace::around(
            manifest,
            &facts.manifests,
            &copy.repository.inner,
            &copy.scratch.tree(),
            &copy.files,
        )
    };
    let mut manifests =
        Vec::from_iter(facts.manifests.iter().filter(|it| it.ecosystem == wanted.ecosystem));
    manifests.sort_by_key(|manifest| manifest.file.matches('/').count());
    let workspace = match &used.manifest {
        Some(file) => manifests.into_iter().find(|it| it.file == *file).map(around),
        None => manifests.into_iter().map(around).find(|workspace| {
            let mut texts = workspace
                .lockfile
                .iter()
                .chain(&workspace.manifests)
                .filter_map(|it| workspace.text(it));
            texts.any(|text| text.contains(&used.name))
        }),
    };
    let from = used.version.clone().filter(|version| is_plain_version(version));
    Ok((workspace.ok_or(RunVerdict::NotUsed)?, Upgrade { from, ..wanted.clone() }, all))
}

/// A manifest that constrains the package.
struct Edit {
    file: String,
    /// Its text with that version alone, which is what gets locked.
    exact: String,
    /// Its text as it is committed.
    kept: String,
}

struct Edits(Vec<Edit>);

impl Edits {
    fn of(workspace: &Workspace, upgrade: &Upgrade) -> Self {
        let kept = if workspace.lockfile.is_some() { Aim::Kept } else { Aim::KeptWithoutLock };
        let catalog =
            (workspace.manager == "pnpm").then(|| format!("{}pnpm-workspace.yaml", workspace.root));
        let edit = |file: &String| {
            let text = workspace.text(file)?;
            let [exact, kept] =
                [Aim::Exact, kept].map(|aim| edit::rewrite(file, &text, upgrade, aim));
            // One that is ahead already constrains another copy of the package.
            let exact = exact.filter(|exact| *exact != text)?;
            Some(Edit { file: file.clone(), exact, kept: kept? })
        };
        Self(workspace.manifests.iter().chain(&catalog).filter_map(edit).collect())
    }

    fn write(&self, workspace: &Workspace, text: fn(&Edit) -> &str) -> Result<(), Halt> {
        for edit in &self.0 {
            let file = &edit.file;
            // A step may have put a link in its place.
            workspace.bytes(file).ok_or_else(|| {
                Halt::because(RunVerdict::Fault, format!("`{file}` was replaced"))
            })?;
            fs_err::write(workspace.tree.join(file), text(edit))?;
        }
        Ok(())
    }
}

/// Returns whether it worked.
fn install(
    session: &mut Session,
    stage: &Stage,
    workspace: &Workspace,
    edits: &Edits,
    deadline: Instant,
) -> Result<bool, Halt> {
    let Recipe { setup, lock, lift, install, .. } = &stage.recipe;
    let mut works =
        |steps: &[_]| Ok::<_, Halt>(session.run_all(stage, steps, deadline)? != Ending::Failed);
    edits.write(workspace, |edit| edit.exact.as_str())?;
    let is_exact_already = edits.0.iter().all(|edit| edit.exact == edit.kept);
    let first = if edits.0.is_empty() { lift.as_deref().unwrap_or_default() } else { lock };
    let is_locked = works(setup)? && works(first)?;
    edits.write(workspace, |edit| edit.kept.as_str())?;
    let again = if is_exact_already || workspace.manager != "poetry" { &[][..] } else { lock };
    Ok(is_locked && works(again)? && works(install)?)
}

/// The manifests as they were written here, and the committed files that the manager keeps.
fn changes(workspace: &Workspace, edits: &Edits) -> Vec<Change> {
    let edited = edits.0.iter().map(|edit| (edit.file.clone(), edit.kept.clone().into_bytes()));
    let mut managed = Vec::from_iter(workspace.lockfile.clone());
    if workspace.ecosystem == Ecosystem::Go {
        managed = ["go.mod", "go.sum"].map(|name| format!("{}{name}", workspace.root)).into();
    }
    managed.retain(|file| {
        workspace.files.contains(file) && edits.0.iter().all(|edit| edit.file != *file)
    });
    edited
        .chain(managed.into_iter().filter_map(|file| Some((file.clone(), workspace.bytes(&file)?))))
        .collect()
}

/// Goes by the lockfile, and not by what was asked for.
fn as_installed(
    session: &mut Session,
    copy: &Copy,
    upgrade: Upgrade,
    before: &[Dependency],
    is_unchanged: bool,
) -> Result<Upgrade, Halt> {
    let after = copy.facts().map(|facts| uses(&facts, &upgrade)).unwrap_or_default();
    let versions = || after.iter().filter_map(|it| it.version.as_deref());
    let is_target = |version: &str| versions::is_among(upgrade.ecosystem, version, [&*upgrade.to]);
    let is_new = |version: &&str| before.iter().all(|it| it.version.as_deref() != Some(version));
    let has_left = upgrade.from.as_deref().is_none_or(|from| versions().all(|it| it != from));
    let to = match versions().filter(is_new).find(|it| reaches(upgrade.ecosystem, it, &upgrade.to))
    {
        _ if is_unchanged => {
            return Err(if upgrade.from.is_some() {
                RunVerdict::HeldBack.into()
            } else {
                Halt::unsupported("Nothing pins it, so a new install may get any version that fits")
            });
        }
        _ if versions().any(is_target) || versions().next().is_none() => return Ok(upgrade),
        Some(other) if is_plain_version(other) => other.to_owned(),
        None if has_left && versions().all(|it| reaches(upgrade.ecosystem, it, &upgrade.to)) => {
            return Ok(upgrade);
        }
        _ => return Err(RunVerdict::HeldBack.into()),
    };
    session.report.warnings.push(RunWarning::OtherVersion);
    Ok(session.report.upgrade.insert(Upgrade { to, ..upgrade }).clone())
}

/// Whether another copy, or a second manager's lockfile, still has the version that it left.
fn is_left_elsewhere(
    copy: &Copy,
    workspace: &Workspace,
    upgrade: &Upgrade,
    changes: &[Change],
) -> bool {
    let Some(from) = &upgrade.from else { return false };
    let locks: &[&str] = match upgrade.ecosystem {
        Ecosystem::Npm => &["package-lock.json", "pnpm-lock.yaml", "yarn.lock", "bun.lock"],
        Ecosystem::Pypi => &["uv.lock", "poetry.lock", "requirements.txt"],
        _ => &[],
    };
    let untouched = locks.iter().map(|name| format!("{}{name}", workspace.root)).filter(|file| {
        workspace.files.contains(file) && changes.iter().all(|(changed, _)| changed != file)
    });
    untouched
        .filter_map(|it| workspace.text(&it))
        .any(|it| it.contains(&upgrade.name) && it.contains(from))
        || copy
            .facts()
            .is_some_and(|facts| uses(&facts, upgrade).iter().any(|it| it.version == upgrade.from))
}

fn test(session: &mut Session, stage: &Stage) -> Result<Ending, Halt> {
    let Recipe { presence, test, .. } = &stage.recipe;
    let deadline = Instant::now() + time_limit(STEP_MINUTES);
    if presence.is_some() && !test.is_empty() {
        match session.run_all(stage, presence.as_slice(), deadline)? {
            Ending::Idle => {
                session.report.warnings.push(RunWarning::NotExercised);
                return Ok(Ending::Idle);
            }
            // The tests then fail too, and say more.
            Ending::Failed => (session.failed, session.report.excerpt) = (None, None),
            Ending::Passed => {}
        }
    }
    session.run_all(stage, test, deadline)
}

/// Whether the last commit fails as early as the upgrade did.
fn fails_untouched(session: &mut Session, stage: &Stage) -> Result<bool, Halt> {
    let Recipe { setup, install, prepare, test, .. } = &stage.recipe;
    let (installed, prepared) =
        (setup.len() + install.len(), setup.len() + install.len() + prepare.len());
    let mut steps = [&setup[..], install, prepare, test].concat();
    let failed = steps.iter().position(|step| Some(step) == session.failed.as_ref());
    steps.truncate(failed.map_or(installed, |at| at + 1));
    session.begin_baseline(stage)?;
    let (installing, testing) = steps.split_at(prepared.min(steps.len()));
    for steps in [installing, testing] {
        if session.run_all(stage, steps, Instant::now() + time_limit(STEP_MINUTES))?
            == Ending::Failed
        {
            return Ok(true);
        }
    }
    Ok(false)
}

fn message(Upgrade { name, from, to, advisories, .. }: &Upgrade, verdict: RunVerdict) -> String {
    let from = from.as_ref().map(|from| format!(" from {from}")).unwrap_or_default();
    let tried = match verdict {
        RunVerdict::Verified => "The project's tests pass.",
        RunVerdict::BrokenBefore => {
            "Not verified: the project's tests do not pass, with or without this."
        }
        _ => "Not verified: no test was run with it.",
    };
    let ids = Vec::from_iter(advisories.iter().map(String::as_str).filter(|id| is_plain_name(id)));
    let clears =
        if ids.is_empty() { String::new() } else { format!("Clears {}.\n", ids.join(", ")) };
    format!("Upgrade {name}{from} to {to}\n\n{tried}\n{clears}")
}
