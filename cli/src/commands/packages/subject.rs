//! What `outdated`, `audit` and `sbom` are about: a folder as it is now, or a project in the catalog.

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};

use clap::builder::NonEmptyStringValueParser;
use hangar_api::advisories::ProjectRef;
use hangar_api::dependencies::{DependencyQuery, DependencySource, Ecosystem, LockState, Manifest};
use hangar_api::enrichment::LookupFailure;
use hangar_api::packages::{CheckedDependency, Lookup};
use hangar_api::scan::{Checkout, Problem, ProblemCode};
use hangar_client::{Client, read_pages};
use hangar_local::{Home, TokenFile};
use hangar_scanner::Options;
use serde::Serialize;

use super::{enrich, folder};
use crate::commands::project::ProjectArg;
use crate::commands::scan;
use crate::context::Context;
use crate::failure::{Exit, Failure};

#[derive(clap::Args)]
pub struct SubjectArg {
    /// A folder, which needs no server, or a slug or name in the catalog
    #[arg(value_name = "PROJECT", default_value = ".", value_parser = NonEmptyStringValueParser::new())]
    project: String,
}

pub enum Subject {
    /// The projects in a folder. Never empty.
    Folder(Vec<Checkout>),
    Listed {
        client: Client,
        slug: String,
    },
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Question {
    Latest { transitive: bool },
    Advisories,
}

impl Question {
    /// Whether it is a service's to answer for this package.
    pub fn covers(self, checked: &CheckedDependency) -> bool {
        let dependency = &checked.dependency;
        dependency.source == DependencySource::Registry
            && !dependency.private
            && match self {
                Self::Latest { transitive } => transitive || dependency.direct,
                Self::Advisories => dependency.version.is_some() && !checked.standing.uncheckable,
            }
    }

    pub fn is_open(self, checked: &CheckedDependency) -> bool {
        self.covers(checked)
            && match self {
                Self::Latest { .. } => checked.package.lookup == Lookup::NotChecked,
                Self::Advisories => checked.standing.advisories_checked_at.is_none(),
            }
    }
}

pub struct CheckedProject {
    pub project: ProjectRef,
    pub path: String,
    pub manifests: Vec<Manifest>,
    pub problems: Vec<Problem>,
    pub dependencies: Vec<CheckedDependency>,
}

impl CheckedProject {
    /// The files that hide which versions are in use: lockfiles that are unreadable, or manifests without one.
    pub fn files_with(&self, lock: LockState) -> impl Iterator<Item = String> {
        let manifests = self.manifests.iter().filter(move |manifest| manifest.lock == lock);
        manifests.map(|it| it.lockfile.clone().unwrap_or_else(|| it.file.clone()))
    }

    /// Those with packages that may be missing, since no lockfile lists them in their place.
    pub fn unreadable_manifests(&self) -> impl Iterator<Item = String> {
        use ProblemCode::{MalformedFile, OverLimit, UnreadableFile};
        let unlocked = self.manifests.iter().filter(|manifest| manifest.lock != LockState::Read);
        unlocked.map(|manifest| manifest.file.clone()).filter(|file| {
            let mut own = self.problems.iter().filter(|problem| problem.file == *file);
            own.any(|problem| matches!(problem.code, MalformedFile | OverLimit | UnreadableFile))
        })
    }
}

#[derive(Serialize)]
pub struct ServiceFailure {
    /// The ecosystem whose registry it is; null for OSV.
    pub ecosystem: Option<Ecosystem>,
    #[serde(flatten)]
    pub failure: LookupFailure,
}

pub struct Answers {
    pub projects: Vec<CheckedProject>,
    pub failures: Vec<ServiceFailure>,
}

impl SubjectArg {
    /// A bare word is the catalog's project of that name if there is one, and otherwise a folder.
    pub async fn find(&self, context: &Context) -> Result<Subject, Failure> {
        let named = ProjectArg::from(self.project.clone());
        if !named.is_path() {
            let listed = async {
                let client = context.client(TokenFile::Operator)?;
                Ok(Subject::Listed { slug: named.slug(&client).await?, client })
            };
            match listed.await {
                Err(_) if Path::new(&self.project).is_dir() => {}
                listed => return listed,
            }
        }
        let roots = [PathBuf::from(&self.project)];
        scan::check_folders(&roots)?;
        let home = context.home().ok();
        let options = Options { cache: home.as_ref().and_then(Home::cache), ..Options::default() };
        let found = scan::scan(&roots, options, None).projects;
        if found.is_empty() {
            let hint = "Name a project's folder, or its slug in the catalog";
            return Err(Failure::new(
                Exit::Refused,
                format!("`{}` holds no project", self.project),
                hint,
            ));
        }
        Ok(Subject::Folder(found))
    }

    pub async fn ask(&self, question: Question, context: &Context) -> Result<Answers, Failure> {
        match self.find(context).await? {
            Subject::Folder(checkouts) => folder::ask(checkouts, question, context).await,
            Subject::Listed { client, slug } => ask_catalog(&client, &slug, question).await,
        }
    }
}

async fn ask_catalog(client: &Client, slug: &str, question: Question) -> Result<Answers, Failure> {
    let mut project = listed_project(client, slug).await?;
    // A viewer may not ask for a pass, and gets what there is.
    if project.dependencies.iter().any(|it| question.is_open(it))
        && enrich::pass(client, false).await.is_ok()
    {
        project = listed_project(client, slug).await?;
    }
    let open = project.dependencies.iter().filter(|it| question.is_open(it));
    let services: BTreeSet<Option<Ecosystem>> = open
        .map(|it| (question != Question::Advisories).then_some(it.dependency.ecosystem))
        .collect();
    let sources = client.enrichment().await?.sources.into_iter();
    let failures =
        sources.filter(|source| services.contains(&source.ecosystem)).filter_map(|source| {
            let failure =
                if source.address.is_some() { source.failure? } else { folder::offline() };
            Some(ServiceFailure { ecosystem: source.ecosystem, failure })
        });
    Ok(Answers { failures: failures.collect(), projects: vec![project] })
}

pub async fn listed_project(
    client: &Client,
    slug: &str,
) -> Result<CheckedProject, hangar_client::Error> {
    let project = client.project(slug).await?;
    let dependencies = read_pages(None, async |limit, cursor| {
        client
            .dependencies(slug, &DependencyQuery { limit: Some(limit), cursor, ..<_>::default() })
            .await
    });
    let live = project.checkouts.first();
    Ok(CheckedProject {
        path: live.map(|live| live.path.clone()).unwrap_or_default(),
        problems: live.map(|live| live.problems.clone()).unwrap_or_default(),
        project: ProjectRef { slug: project.slug, name: project.name, state: project.state },
        manifests: project.manifests,
        dependencies: dependencies.await?.items,
    })
}
