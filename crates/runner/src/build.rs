//! Does the last commit still build?

use std::time::Instant;

use hangar_api::runs::{RunVerdict, RunWarning};
use hangar_catalog::upgrade::is_supported;

use crate::halt::Halt;
use crate::recipe::{Recipe, Workspace};
use crate::session::{Ending, STEP_MINUTES, Session};
use crate::time_limit;

const BUILD_MINUTES: u64 = 10;

pub fn run(session: &mut Session) -> Result<RunVerdict, Halt> {
    let copy = session.copy()?;
    let all = copy.facts().map(|facts| facts.manifests).unwrap_or_default();
    let mut nearest_first = Vec::from_iter(all.iter().filter(|it| is_supported(it.ecosystem)));
    nearest_first.sort_by_key(|manifest| manifest.file.matches('/').count());
    let mut refusal = None;
    let recipe = nearest_first.into_iter().find_map(|manifest| {
        let workspace = Workspace::around(
            manifest,
            &all,
            &copy.repository.inner,
            &copy.scratch.tree(),
            &copy.files,
        );
        let recipe = Recipe::of(&workspace, None).map_err(|halt| refusal = Some(halt)).ok()?;
        (!recipe.build.is_empty()).then_some((recipe, workspace))
    });
    let Some((recipe, workspace)) = recipe else {
        let detail = refusal
            .and_then(|halt| if let Halt::Verdict(_, detail) = halt { detail } else { None });
        return Err(Halt::Verdict(RunVerdict::NoBuild, detail));
    };
    let stage = session.stage(copy, recipe)?;
    let workspace = Workspace { tree: stage.copy.scratch.tree(), ..workspace };
    let locked = || workspace.text(workspace.lockfile.as_ref()?).map(|it| it.replace("\r\n", "\n"));
    let before = locked();
    let Recipe { setup, install, prepare, build, .. } = &stage.recipe;
    for (steps, minutes) in
        [([&setup[..], install, prepare].concat(), STEP_MINUTES), (build.clone(), BUILD_MINUTES)]
    {
        if session.run_all(&stage, &steps, Instant::now() + time_limit(minutes))? == Ending::Failed
        {
            return Ok(RunVerdict::BuildFailed);
        }
    }
    session.report.warnings.extend((locked() != before).then_some(RunWarning::StaleLock));
    Ok(RunVerdict::Builds)
}
