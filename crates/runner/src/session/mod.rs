//! A run under way: its copy, its steps, and the report that follows them.

mod isolation;

use std::fs::{File, TryLockError};
use std::process::Command;
use std::sync::atomic::{AtomicBool, Ordering};
use std::time::{Duration, Instant};
use std::{io, thread};

use hangar_api::runs::{
    EXCERPT_CHARS, RunReport, RunStep, RunVerdict, RunWarning, StepKind, StepState,
};
use hangar_api::scan::Checkout;
use hangar_scanner::{Options, outline};
use jiff::Timestamp;
use sha2::{Digest, Sha256};

use crate::git::Repository;
use crate::halt::Halt;
use crate::log::{self, Log};
use crate::process::Running;
use crate::recipe::{Evidence, Invocation, Recipe, WORK};
use crate::sandbox::Sandbox;
use crate::scratch::{self, ENVIRONMENT, Scratch};
use crate::{Request, causes};

const REPORT_EVERY: Duration = Duration::from_millis(250);
pub const STEP_MINUTES: u64 = 7;

pub struct Session<'a> {
    request: &'a Request,
    cancel: &'a AtomicBool,
    watch: &'a mut dyn FnMut(&RunReport),
    pub report: RunReport,
    pub is_baseline: bool,
    /// The step that failed first.
    pub failed: Option<Invocation>,
    started: Instant,
}

/// The last commit, copied.
pub struct Copy {
    pub scratch: Scratch,
    pub repository: Repository,
    pub files: Vec<String>,
    /// One run at a time has a repository.
    _turn: File,
}

/// Where steps run.
pub struct Stage {
    pub copy: Copy,
    pub recipe: Recipe,
    sandbox: Sandbox,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Ending {
    Passed,
    /// It passed, and had no test to run.
    Idle,
    Failed,
}

impl Copy {
    /// Of the project in it, as it is now.
    pub fn facts(&self) -> Option<Checkout> {
        let folder = self.scratch.tree().join(&self.repository.inner);
        dunce::canonicalize(&folder).ok().filter(|real| *real == folder)?;
        outline::facts(&folder, &Options { read_git: false, ..Options::default() })
    }
}

impl<'a> Session<'a> {
    pub fn new(
        request: &'a Request,
        cancel: &'a AtomicBool,
        watch: &'a mut dyn FnMut(&RunReport),
    ) -> Self {
        let report = RunReport {
            isolation_asked: request.isolation.level,
            upgrade: request.upgrade.clone(),
            started_at: Some(Timestamp::now()),
            ..RunReport::default()
        };
        Self {
            request,
            cancel,
            watch,
            report,
            is_baseline: false,
            failed: None,
            started: Instant::now(),
        }
    }

    pub fn end(mut self, ending: Result<RunVerdict, Halt>) -> RunReport {
        self.report.seconds = self.started.elapsed().as_secs_f64();
        for step in self.report.steps.iter_mut().filter(|step| step.state == StepState::Running) {
            step.state = StepState::Stopped;
        }
        let is_build = self.request.upgrade.is_none();
        match ending {
            Ok(verdict) => self.report.conclude(verdict, None, is_build),
            Err(Halt::Verdict(verdict, detail)) => {
                self.report.conclude(verdict, detail.map(|it| log::cleaned(&it)), is_build);
            }
            Err(Halt::Cancelled) => {}
        }
        self.report
    }

    pub fn heed_cancel(&self) -> Result<(), Halt> {
        if self.cancel.load(Ordering::Relaxed) { Err(Halt::Cancelled) } else { Ok(()) }
    }

    fn begin_step(&mut self, kind: StepKind, command: String) -> Instant {
        let (state, is_baseline) = (StepState::Running, self.is_baseline);
        self.report.steps.push(RunStep {
            kind,
            is_baseline,
            command,
            state,
            exit_code: None,
            seconds: 0.0,
            log: String::new(),
        });
        let now = Instant::now();
        self.update_step(now, |_| {});
        now
    }

    fn update_step(&mut self, began: Instant, change: impl FnOnce(&mut RunStep)) {
        if let Some(step) = self.report.steps.last_mut() {
            step.seconds = began.elapsed().as_secs_f64();
            change(step);
        }
        self.report.seconds = self.started.elapsed().as_secs_f64();
        (self.watch)(&self.report);
    }

    pub fn copy(&mut self) -> Result<Copy, Halt> {
        let repository = Repository::around(&self.request.folder)?;
        self.report.base = Some(repository.head.clone());
        self.report.warnings.extend(repository.is_dirty().then_some(RunWarning::Dirty));
        let began = self.begin_step(StepKind::Copy, format!("{:.12}", repository.head));
        let name = Sha256::digest(repository.top.as_os_str().as_encoded_bytes());
        let name = hex::encode(&name[..8]);
        let turn = File::create(self.request.base.join(name).with_extension("turn"))?;
        while matches!(turn.try_lock(), Err(TryLockError::WouldBlock)) {
            self.heed_cancel()?;
            thread::sleep(REPORT_EVERY);
        }
        let scratch = Scratch::create(&self.request.base, None)?;
        repository.copy_to(&scratch.tree())?;
        self.update_step(began, |step| step.state = StepState::Passed);
        Ok(Copy { scratch, files: repository.files()?, repository, _turn: turn })
    }

    /// Puts the untouched commit in the copy's place. What was downloaded is kept.
    pub fn begin_baseline(&mut self, Stage { copy, .. }: &Stage) -> Result<(), Halt> {
        self.is_baseline = true;
        let began = self.begin_step(StepKind::Copy, format!("{:.12}", copy.repository.head));
        scratch::remove(&copy.scratch.tree())?;
        scratch::remove(&copy.scratch.work().join(ENVIRONMENT))?;
        copy.repository.copy_to(&copy.scratch.tree())?;
        self.update_step(began, |step| step.state = StepState::Passed);
        Ok(())
    }

    /// Stops at the first that fails. It is idle if each was, or there is none.
    pub fn run_all(
        &mut self,
        stage: &Stage,
        steps: &[Invocation],
        deadline: Instant,
    ) -> Result<Ending, Halt> {
        let mut together = Ending::Idle;
        for step in steps {
            self.heed_cancel()?;
            let place = if step.folder.is_empty() {
                String::new()
            } else {
                format!(" (in {})", step.folder)
            };
            let began = self.begin_step(
                step.kind,
                step.words.join(" ").replace(&format!("{WORK}/"), "") + &place,
            );
            let command = stage.sandbox.command(step, &stage.recipe, &stage.copy.scratch);
            match self.follow(
                command,
                step.evidence.as_ref(),
                began,
                deadline,
                &stage.copy.scratch,
            )? {
                Ending::Failed => {
                    self.failed.get_or_insert_with(|| step.clone());
                    let fetches = matches!(step.kind, StepKind::Resolve | StepKind::Install);
                    let fault = causes::registry_fault(self.last_output()).filter(|_| fetches);
                    return fault.map_or(Ok(Ending::Failed), Err);
                }
                Ending::Passed => together = Ending::Passed,
                Ending::Idle => {}
            }
        }
        Ok(together)
    }

    pub fn last_output(&self) -> &str {
        self.report.steps.last().map_or("", |step| &step.log)
    }

    fn follow(
        &mut self,
        command: io::Result<Command>,
        evidence: Option<&Evidence>,
        began: Instant,
        deadline: Instant,
        scratch: &Scratch,
    ) -> Result<Ending, Halt> {
        let sought = evidence.map(|it| match it {
            Evidence::Some(line) => crate::pattern(line),
            Evidence::None(line) => crate::pattern(line),
        });
        let started = command.and_then(|command| Running::start(command, Log::seeking(sought)));
        let mut running = started.map_err(|error| {
            let command = self.report.steps.last().and_then(|step| step.command.split(' ').next());
            let is_absent = error.kind() == io::ErrorKind::NotFound;
            if is_absent {
                Halt::because(RunVerdict::NoToolchain, command.unwrap_or_default())
            } else {
                error.into()
            }
        })?;
        let status = loop {
            match running.wait(REPORT_EVERY) {
                Ok(None) if self.heed_cancel().is_ok() && Instant::now() < deadline => {
                    let text = running.log().text();
                    self.update_step(began, |step| step.log = text);
                }
                ended => break ended.ok().flatten(),
            }
        };
        running.end(Some(&scratch.id));
        if status.is_none() {
            scratch.stop_containers();
        }
        let text = running.log().text();
        let has_found = running.log().has_found;
        let code = status.and_then(|status| status.code());
        let ending = match (code, evidence) {
            // pytest and unittest exit with 5 when they find nothing, and Dart with 79.
            (Some(0 | 5 | 79), Some(Evidence::None(_)))
                if has_found || causes::skipped_all(&text) =>
            {
                Ending::Idle
            }
            (Some(0), Some(Evidence::Some(_))) if !has_found => Ending::Idle,
            (Some(0), _) => Ending::Passed,
            _ => Ending::Failed,
        };
        let state = match (status, ending) {
            (None, _) if self.heed_cancel().is_err() => StepState::Stopped,
            (None, _) => StepState::TimedOut,
            (_, Ending::Failed) => StepState::Failed,
            _ => StepState::Passed,
        };
        if ending == Ending::Failed && state != StepState::Stopped {
            self.report
                .excerpt
                .get_or_insert_with(|| log::last(text.trim_end(), EXCERPT_CHARS).to_owned());
        }
        self.update_step(began, |step| {
            (step.state, step.exit_code, step.log) = (state, code, text)
        });
        self.heed_cancel().map(|()| ending)
    }
}
