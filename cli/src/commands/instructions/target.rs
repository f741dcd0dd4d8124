//! Whose instruction files are meant: a folder's, or those of a checkout on one of the machines.

use std::fmt::Display;
use std::path::{Path, PathBuf};

use clap::builder::NonEmptyStringValueParser;
use hangar_api::inquiries::AnswerQuery;
use hangar_api::instructions::{Plan, ProjectInstructions};
use hangar_api::jobs::{JobResult, NewJob, Task};
use hangar_client::{Client, read_pages};
use hangar_local::{Home, TokenFile};
use hangar_scanner::Options;

use crate::commands::fleet::follow::{self, no_answer};
use crate::commands::project::ProjectArg;
use crate::commands::scan::check_folders;
use crate::context::Context;
use crate::failure::{Exit, Failure};

#[derive(clap::Args)]
pub struct TargetArg {
    /// A folder, which needs no server, or a slug or name in the catalog
    #[arg(value_name = "PROJECT", default_value = ".", value_parser = NonEmptyStringValueParser::new())]
    project: String,
    /// The project's checkout on this machine of the catalog [default: its live checkout]
    #[arg(long, value_name = "NAME")]
    machine: Option<String>,
}

pub enum Target {
    Folder { folder: PathBuf, options: Options },
    Checkout { client: Client, slug: String, id: i64, machine: String },
}

pub fn failed(error: impl Display, hint: impl Into<String>) -> Failure {
    Failure::new(Exit::Failed, error, hint)
}

impl TargetArg {
    /// A bare word is a folder if there is one of that name, since a near match must not be written to.
    pub async fn find(self, context: &Context) -> Result<Target, Failure> {
        let (named, typed) = (ProjectArg::from(self.project.clone()), Path::new(&self.project));
        if self.machine.is_some() || !(named.is_path() || typed.exists()) {
            return self.in_catalog(&named, context).await;
        }
        let is_an_instruction_file =
            typed.is_file() && ["AGENTS.md", "CLAUDE.md"].iter().any(|name| typed.ends_with(name));
        let folder =
            if is_an_instruction_file { typed.with_file_name(".") } else { typed.to_owned() };
        check_folders(std::slice::from_ref(&folder))?;
        let folder = dunce::canonicalize(&folder).map_err(|error| {
            let message = format!("`{}` cannot be read: {error}", self.project);
            Failure::new(Exit::Refused, message, "Check its permissions")
        })?;
        let cache = context.home().ok().as_ref().and_then(Home::cache);
        Ok(Target::Folder { folder, options: Options { cache, ..Options::default() } })
    }

    async fn in_catalog(&self, named: &ProjectArg, context: &Context) -> Result<Target, Failure> {
        let client = context.client(TokenFile::Operator).map_err(|failure| Failure {
            hint: format!("Name a folder, such as `.`, to work with no server. {}", failure.hint),
            ..failure
        })?;
        let project = client.project(&named.slug(&client).await?).await?;
        let mut present = project.checkouts.into_iter().filter(|it| it.missing_since.is_none());
        let checkout =
            present.find(|it| self.machine.as_ref().is_none_or(|name| *name == it.machine));
        let checkout = checkout.ok_or_else(|| {
            let place =
                self.machine.as_ref().map_or("any machine".to_owned(), |it| format!("`{it}`"));
            let hint = format!("`hangar show {}` lists its checkouts", project.slug);
            Failure::new(Exit::Refused, format!("`{}` is not on {place}", project.name), hint)
        })?;
        Ok(Target::Checkout {
            client,
            slug: project.slug,
            id: checkout.id,
            machine: checkout.machine,
        })
    }
}

impl Target {
    pub fn machine(&self) -> Option<String> {
        if let Self::Checkout { machine, .. } = self { Some(machine.clone()) } else { None }
    }

    pub async fn check(&self) -> Result<ProjectInstructions, Failure> {
        let (client, slug, id) = match self {
            Self::Folder { folder, options } => {
                return Ok(hangar_instructions::check(folder, options));
            }
            Self::Checkout { client, slug, id, .. } => (client, slug, *id),
        };
        let result = run(client, id, Task::Instructions).await?;
        let answers = read_pages(None, async |limit, cursor| {
            let (project, limit) = (Some(slug.clone()), Some(limit));
            client.instructions(&AnswerQuery { project, machine: None, limit, cursor }).await
        });
        let answer = answers.await?.items.into_iter().find(|answer| answer.checkout.id == id);
        let is_fresh = matches!(result, JobResult::Examined { checkouts: 1.., .. });
        answer.filter(|_| is_fresh).map(|answer| answer.found).ok_or_else(no_answer)
    }

    pub async fn apply(&self, plan: &Plan) -> Result<Plan, Failure> {
        match self {
            Self::Folder { folder, options } => {
                hangar_instructions::apply(folder, plan.action, Some(&plan.id), options)
                    .map_err(|error| failed(&error, error.hint()))
            }
            Self::Checkout { client, id, .. } => {
                let task = Task::EditInstructions { action: plan.action, plan: plan.id.clone() };
                match run(client, *id, task).await? {
                    JobResult::EditInstructions { done } => Ok(done),
                    _ => Err(no_answer()),
                }
            }
        }
    }
}

pub async fn run(client: &Client, checkout: i64, task: Task) -> Result<JobResult, Failure> {
    follow::result(client, &NewJob { task, machine: None, checkout: Some(checkout) }).await
}
