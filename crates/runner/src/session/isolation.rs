//! The choice of where a run's steps run: in a container, hardened, or plainly on this machine.

use std::env;
use std::time::Instant;

use hangar_api::runs::{Downgrade, Isolation, RunVerdict, StepKind};

use super::{Copy, Ending, STEP_MINUTES, Session, Stage};
use crate::halt::Halt;
use crate::recipe::Recipe;
use crate::sandbox::{Container, Hardened, Sandbox};
use crate::scratch::Scratch;
use crate::time_limit;

impl Session<'_> {
    /// Finds the best isolation that can be had, and the toolchain in it.
    pub fn stage(&mut self, mut copy: Copy, recipe: Recipe) -> Result<Stage, Halt> {
        let programs = Vec::from_iter(
            recipe.programs.iter().copied().chain(recipe.provision.as_ref().map(|it| it.needs)),
        );
        let sandbox = self.isolate(&mut copy, &recipe, &programs)?;
        sandbox.furnish(&copy.scratch)?;
        let has = |program: &str| sandbox.has(program, &copy.scratch);
        // On the owner's own machine, a missing manager is theirs to install.
        let provision = recipe.provision.as_ref();
        let provision = provision.filter(|it| {
            sandbox.level() == Isolation::Container && !has(it.program) && has(it.needs)
        });
        let is_missing =
            |program: &&&str| !has(program) && provision.is_none_or(|it| it.program != **program);
        if let Some(program) = recipe.programs.iter().find(is_missing) {
            return Err(Halt::because(RunVerdict::NoToolchain, sandbox.describe_missing(program)));
        }
        (self.report.isolation, self.report.isolated_by) =
            (Some(sandbox.level()), sandbox.program().map(str::to_owned));
        let steps = provision.map(|it| it.steps.clone()).unwrap_or_default();
        let stage = Stage { copy, recipe, sandbox };
        if self.run_all(&stage, &steps, Instant::now() + time_limit(STEP_MINUTES))?
            == Ending::Failed
        {
            return Err(Halt::because(
                RunVerdict::NoToolchain,
                stage.recipe.programs.last().unwrap_or(&""),
            ));
        }
        Ok(stage)
    }

    fn isolate(
        &mut self,
        copy: &mut Copy,
        recipe: &Recipe,
        programs: &[&str],
    ) -> Result<Sandbox, Halt> {
        let wish = self.request.isolation;
        for level in
            [Isolation::Container, Isolation::Hardened].into_iter().filter(|it| *it <= wish.level)
        {
            let found = match level {
                Isolation::Container => self.container(copy, recipe, programs)?,
                _ => {
                    let hidden = self
                        .request
                        .roots
                        .iter()
                        .cloned()
                        .chain(env::home_dir())
                        .chain([copy.repository.top.clone()]);
                    let hidden = hidden
                        .filter_map(|it| dunce::canonicalize(it).ok())
                        .filter(|it| it.parent().is_some());
                    Hardened::find(programs, hidden.collect(), &copy.scratch).map(Sandbox::Hardened)
                }
            };
            match found {
                Ok(sandbox) if !wish.strict || self.report.failed_protections.is_empty() => {
                    return Ok(sandbox);
                }
                other => self.report.downgrades.extend(other.err()),
            }
            if wish.strict {
                return Err(RunVerdict::NoIsolation.into());
            }
        }
        Ok(Sandbox::Local)
    }

    fn container(
        &mut self,
        copy: &mut Copy,
        recipe: &Recipe,
        programs: &[&str],
    ) -> Result<Result<Sandbox, Downgrade>, Halt> {
        let found = Container::find(recipe.toolchain).and_then(|it| Ok((it.pull()?, it)));
        let (pull, mut container) = match found {
            Ok(found) => found,
            Err(downgrade) => return Ok(Err(downgrade)),
        };
        if let Some(mut pull) = pull {
            pull.env(crate::process::MARK, &copy.scratch.id);
            let began = self.begin_step(
                StepKind::Provide,
                format!("{} pull {}", container.engine, container.image),
            );
            if self.follow(
                Ok(pull),
                None,
                began,
                began + time_limit(STEP_MINUTES),
                &copy.scratch,
            )? == Ending::Failed
            {
                self.report.excerpt = None;
                return Ok(Err(container.no_image()));
            }
        }
        let scratch = Scratch::create(&self.request.base, Some(container.engine))?;
        self.report.failed_protections = match container.probe(programs, &scratch) {
            Ok(lacking) => lacking,
            Err(downgrade) => return Ok(Err(downgrade)),
        };
        if std::fs::rename(copy.scratch.tree(), scratch.tree()).is_err() {
            copy.repository.copy_to(&scratch.tree())?;
        }
        copy.scratch = scratch;
        Ok(Ok(Sandbox::Container(container)))
    }
}
