//! A rescue that this process carries out.

use std::path::{self, Path, PathBuf};
use std::slice;

use hangar_actions::rescue::{self, Error, Saved};
use hangar_api::rescue::RescueFormat;
use hangar_api::risk::Backup;
use hangar_api::scan::{Checkout, ProblemCode, ScanDocument};
use hangar_local::TokenFile;
use hangar_scanner::{Options, may_hide_work, path_text};

use super::report::{Failed, Report};
use super::{Args, elsewhere};
use crate::commands::scan::{self, folder_of};
use crate::context::{self, Context};
use crate::failure::{Exit, Failure};
use crate::terminal::progress::Progress;

#[derive(Default)]
struct Run {
    /// It grows as rescues come across nested repositories.
    projects: Vec<PathBuf>,
    options: Options,
    report: Report,
}

pub async fn rescue(args: &Args, to: &Path, context: &Context) -> Result<Report, Failure> {
    let mut run = Run::default();
    if args.all {
        let roots = context.home()?.policy()?.roots;
        if roots.is_empty() {
            let hint = "Name a folder in place of --all, or run `hangar machine add-root FOLDER`";
            return Err(Failure::new(Exit::Refused, "This machine has no folders", hint));
        }
        run.add_unbacked(scan::scan(&roots, run.options.clone(), None));
    }
    for typed in &args.projects {
        let path = PathBuf::from(typed);
        if path.is_dir() || typed.starts_with('.') || typed.contains(path::is_separator) {
            scan::check_folders(slice::from_ref(&path))?;
            run.add_folder(dunce::canonicalize(&path).unwrap_or(path));
        } else {
            for folder in from_catalog(typed, context).await? {
                run.add(folder);
            }
        }
    }
    let to = rescue::resolve(to).unwrap_or_else(|_| to.to_owned());
    if let [project] = &run.projects[..]
        && to.starts_with(project)
    {
        let error = Error::Inside { to, project: project.clone() };
        return Err(Failure::new(Exit::Refused, &error, error.hint()));
    }
    run.save_all(&to);
    Ok(run.report)
}

async fn from_catalog(typed: &str, context: &Context) -> Result<Vec<PathBuf>, Failure> {
    let client = context.client(TokenFile::Operator).map_err(|failure| Failure {
        hint: format!(
            "No folder here is named `{typed}`; a path needs no server. {}",
            failure.hint
        ),
        ..failure
    })?;
    // The catalog may know this machine by another name than its host's.
    let named = match context.home().and_then(|it| context::home_client(&it, TokenFile::Machine)) {
        Ok(own) => own.session().await.ok().and_then(|session| session.machine),
        Err(_) => None,
    };
    let machine = named.unwrap_or_else(hangar_local::machine_name);
    let checkouts = elsewhere::checkouts(typed, &machine, &client).await?;
    Ok(checkouts.iter().map(|checkout| folder_of(&checkout.path)).collect())
}

impl Run {
    fn add(&mut self, project: PathBuf) {
        if !self.projects.contains(&project) {
            self.projects.push(project);
        }
    }

    /// A project is saved whatever its state. Of a folder of projects, those at risk are.
    fn add_folder(&mut self, folder: PathBuf) {
        if folder.join(".git").exists() {
            return self.add(folder);
        }
        let found = scan::scan(slice::from_ref(&folder), self.options.clone(), None);
        let text = path_text(&folder);
        if found.projects.is_empty() || found.projects.iter().any(|it| it.path == text) {
            return self.add(folder);
        }
        let warning = format!("`{text}` holds projects. What lies outside them was not saved");
        self.report.warnings.push(warning);
        self.add_unbacked(found);
    }

    fn add_unbacked(&mut self, found: ScanDocument) {
        for problem in found.roots.into_iter().flat_map(|root| root.problems) {
            if problem.code != ProblemCode::SymlinkLoop {
                let hint = "Make it readable, or rescue the projects in it by their paths".into();
                self.report.failed.push(Failed {
                    project: problem.file,
                    error: problem.message,
                    hint,
                });
            }
        }
        for checkout in found.projects {
            // The scan has not read a linked worktree that lies outside the folder.
            let folder = folder_of(&checkout.path);
            let has_worktrees = folder.join(".git/worktrees").is_dir();
            if checkout.backup == Backup::Pushed
                && !has_worktrees
                && !may_hide_work(&folder, &self.options)
            {
                if !self.report.pushed.contains(&checkout.path) {
                    self.report.pushed.push(checkout.path);
                }
            } else if !self.is_covered(&checkout) {
                self.add(folder);
            }
        }
    }

    /// Whether it is a folder of a repository that is being saved whole.
    fn is_covered(&self, checkout: &Checkout) -> bool {
        let inner = checkout.git.as_ref().map_or("", |git| &git.inner_path);
        let folder = folder_of(&checkout.path);
        !inner.is_empty() && self.projects.iter().any(|top| top.join(inner) == folder)
    }

    fn add_nested(&mut self, repository: PathBuf) {
        let text = path_text(&repository);
        if self.projects.contains(&repository) || self.report.pushed.contains(&text) {
            return;
        }
        let found = hangar_scanner::scan(slice::from_ref(&repository), &self.options, &|_| ());
        if !found.projects.iter().any(|it| it.path == text) {
            self.add(repository);
        }
        self.add_unbacked(found);
    }

    fn save_all(&mut self, to: &Path) {
        let progress = Progress::start("Saving");
        let mut done = 0;
        while let Some(project) = self.projects.get(done).cloned() {
            progress.count("Saving", done, self.projects.len());
            progress.detail(&project.file_name().unwrap_or_default().to_string_lossy());
            match rescue::save_in_detail(&project, to, &self.options) {
                Ok(Saved { rescued: saved, repositories, git_fault }) => {
                    if saved.format == RescueFormat::Archive && project.join(".git").exists() {
                        let cause = git_fault.map(|it| format!(". {it}")).unwrap_or_default();
                        self.report.warnings.push(format!(
                            "Git could not read `{}`, so it was archived with its `.git`{cause}",
                            saved.project
                        ));
                    }
                    self.report.saved.push(saved);
                    repositories.into_iter().for_each(|repository| self.add_nested(repository));
                }
                Err(error) => self.report.failed.push(Failed {
                    project: path_text(&project),
                    error: error.to_string(),
                    hint: error.hint(),
                }),
            }
            done += 1;
        }
        let Report { saved, pushed, warnings, .. } = &mut self.report;
        pushed.retain(|path| !saved.iter().any(|saved| saved.project == *path));
        if saved.iter().any(|saved| rescue::is_same_disk(&folder_of(&saved.project), to)) {
            warnings.push(format!(
                "`{}` is on the same disk as the work. Copy it to another, or one failure takes both",
                to.display()
            ));
        }
    }
}
