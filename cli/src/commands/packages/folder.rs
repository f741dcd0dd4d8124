//! Looks a folder's packages up from this machine. A catalog is not needed, but is heeded if there is one.

use std::collections::{BTreeMap, BTreeSet, HashMap};
use std::time::Duration;

use futures_util::{StreamExt, stream};
use hangar_api::advisories::{Advisory, AdvisoryDismissal, ProjectRef};
use hangar_api::dependencies::{Dependency, DependencySource, Ecosystem};
use hangar_api::enrichment::{LookupFailure, LookupFailureKind};
use hangar_api::packages::{CheckedDependency, Latest, Lookup};
use hangar_api::projects::MatchQuery;
use hangar_api::scan::Checkout;
use hangar_catalog::{state, versions};
use hangar_client::Client;
use hangar_local::TokenFile;
use hangar_registry::{AT_ONCE, BATCH, PackageVersion, Services, Settings};
use jiff::{SignedDuration, Timestamp};

use super::subject::{self, Answers, CheckedProject, Question, ServiceFailure};
use crate::context::{self, Context};
use crate::failure::Failure;
use crate::terminal::progress::Progress;
use crate::terminal::{self, Tone};

const CATALOG_PATIENCE: Duration = Duration::from_secs(5);
const FRESH_FOR: SignedDuration = SignedDuration::from_hours(24);

type Failures = BTreeMap<Option<Ecosystem>, LookupFailure>;

pub fn offline() -> LookupFailure {
    let message = "HANGAR_OFFLINE forbids asking it".to_owned();
    LookupFailure { kind: LookupFailureKind::Offline, message }
}

pub async fn ask(
    checkouts: Vec<Checkout>,
    question: Question,
    context: &Context,
) -> Result<Answers, Failure> {
    let settings = context::lookup_settings()?;
    let mut projects: Vec<_> = checkouts.into_iter().map(unchecked).collect();
    projects.iter_mut().for_each(|project| withhold_private(project, &settings));
    let mut dismissals = Vec::new();
    let client = context.client(TokenFile::Operator);
    if let Ok(client) = &client
        && let Ok(Ok(listed)) =
            tokio::time::timeout(CATALOG_PATIENCE, client.advisory_dismissals()).await
    {
        dismissals = listed.items;
        let of_catalog =
            settings.clone().with_private(&client.enrichment().await?.private_packages);
        for project in &mut projects {
            withhold_private(project, &of_catalog);
            take_from_catalog(client, project).await?;
        }
    } else if client.is_ok() {
        warn_without_catalog("The catalog did not answer");
    } else if context.has_server() {
        warn_without_catalog("This machine has no operator's token to ask the catalog with");
    }

    let services = Services::new(&settings);
    let all = projects.iter_mut().flat_map(|project| &mut project.dependencies);
    let mut open: Vec<_> = all.filter(|it| is_due(it, question)).collect();
    let failures = match question {
        Question::Latest { .. } => ask_registries(&services, &mut open).await,
        Question::Advisories => ask_osv(&services, &mut open).await,
    };
    for CheckedProject { project, dependencies, .. } in &mut projects {
        let holds = |dismissal: &AdvisoryDismissal, advisory: &Advisory| {
            dismissal.project.as_ref().is_none_or(|slug| *slug == project.slug)
                && is_named(advisory, &dismissal.advisory)
        };
        for dependency in dependencies {
            set_aside(dependency, |advisory| dismissals.iter().any(|it| holds(it, advisory)));
        }
    }
    let failures =
        failures.into_iter().map(|(ecosystem, failure)| ServiceFailure { ecosystem, failure });
    Ok(Answers { projects, failures: failures.collect() })
}

fn warn_without_catalog(cause: &str) {
    terminal::note(&Tone::Warning.paint(&format!(
        "{cause}, so its dismissals and private names are not used. \
         HANGAR_PRIVATE_PACKAGES, set here, still is."
    )));
}

/// An old answer is asked for again, and stands with its date if that fails.
fn is_due(checked: &CheckedDependency, question: Question) -> bool {
    let checked_at = match question {
        Question::Latest { .. } => checked.package.latest_checked_at,
        Question::Advisories => checked.standing.advisories_checked_at,
    };
    question.covers(checked)
        && checked_at.is_none_or(|at| Timestamp::now().duration_since(at) >= FRESH_FOR)
}

pub fn is_named(advisory: &Advisory, id: &str) -> bool {
    [&advisory.id].into_iter().chain(&advisory.aliases).any(|it| it.eq_ignore_ascii_case(id))
}

pub fn set_aside(dependency: &mut CheckedDependency, is_dismissed: impl Fn(&Advisory) -> bool) {
    let before = dependency.advisories.len();
    dependency.advisories.retain(|advisory| !is_dismissed(advisory));
    dependency.dismissed_advisories += (before - dependency.advisories.len()) as u32;
}

fn unchecked(checkout: Checkout) -> CheckedProject {
    let state = state::state(&checkout, Timestamp::now());
    CheckedProject {
        dependencies: checkout.dependencies.into_iter().map(blank).collect(),
        project: ProjectRef { slug: String::new(), name: checkout.name, state },
        path: checkout.path,
        manifests: checkout.manifests,
        problems: checkout.problems,
    }
}

fn withhold_private(project: &mut CheckedProject, settings: &Settings) {
    for checked in &mut project.dependencies {
        if settings.is_private(checked.dependency.ecosystem, &checked.dependency.name) {
            *checked = blank(Dependency { private: true, ..checked.dependency.clone() });
        }
    }
}

fn blank(dependency: Dependency) -> CheckedDependency {
    let lookup = match dependency.source {
        DependencySource::Registry if dependency.private => Lookup::Private,
        DependencySource::Registry => Lookup::NotChecked,
        _ => Lookup::NotFromRegistry,
    };
    CheckedDependency {
        dependency,
        package: Latest { lookup, ..Latest::default() },
        standing: <_>::default(),
        advisories: Vec::new(),
        dismissed_advisories: 0,
    }
}

/// Takes the catalog's word on which packages are private, and its answers.
async fn take_from_catalog(client: &Client, project: &mut CheckedProject) -> Result<(), Failure> {
    let matches = client.match_projects(&MatchQuery { project: project.path.clone() }).await?;
    let [only] = &matches.items[..] else { return Ok(()) };
    let listed = subject::listed_project(client, &only.slug).await?;
    let key = |it: &Dependency| (it.ecosystem, it.name.clone(), it.version.clone(), it.source);
    let known: HashMap<_, _> =
        listed.dependencies.iter().map(|it| (key(&it.dependency), it)).collect();
    let private = listed.dependencies.iter().map(|it| &it.dependency).filter(|it| it.private);
    let private: BTreeSet<_> = private.map(|it| (it.ecosystem, it.name.clone())).collect();
    for own in &mut project.dependencies {
        let dependency = own.dependency.clone();
        if dependency.private || private.contains(&(dependency.ecosystem, dependency.name.clone()))
        {
            *own = blank(Dependency { private: true, ..dependency });
        } else if let Some(&known) = known.get(&key(&dependency)) {
            *own = CheckedDependency { dependency, ..known.clone() };
        }
    }
    project.project.slug = listed.project.slug;
    Ok(())
}

async fn ask_registries(services: &Services, open: &mut [&mut CheckedDependency]) -> Failures {
    let key = |it: &CheckedDependency| (it.dependency.ecosystem, it.dependency.name.clone());
    let packages: BTreeSet<_> = open.iter().map(|it| key(it)).collect();
    let (progress, total) = (Progress::start("Asking the registries"), packages.len());
    let ask = async |(ecosystem, name): (Ecosystem, String)| {
        let answer = services.release(ecosystem, &name).await;
        ((ecosystem, name), answer)
    };
    let mut answers = stream::iter(packages).map(ask).buffer_unordered(AT_ONCE);
    let mut releases = HashMap::new();
    while let Some((package, answer)) = answers.next().await {
        releases.insert(package, answer);
        progress.count("Asking the registries", releases.len(), total);
    }
    let (mut failures, now) = (Failures::new(), Some(Timestamp::now()));
    for checked in open {
        let ecosystem = checked.dependency.ecosystem;
        match releases.get(&key(checked)) {
            Some(Ok(Some(release))) => {
                checked.package = Latest {
                    lookup: Lookup::Found,
                    latest: Some(release.latest.clone()),
                    deprecated: release.deprecated.clone(),
                    latest_checked_at: now,
                };
                if let Some(version) = &checked.dependency.version {
                    let yanked = release.yanked.iter().map(String::as_str);
                    checked.standing.gap = versions::gap(ecosystem, version, &release.latest);
                    checked.standing.yanked = versions::is_among(ecosystem, version, yanked);
                }
            }
            Some(Err(failure)) => drop(failures.insert(Some(ecosystem), failure.clone())),
            Some(Ok(None)) | None => {
                checked.package =
                    Latest { lookup: Lookup::Absent, latest_checked_at: now, ..<_>::default() };
            }
        }
    }
    failures
}

async fn ask_osv(services: &Services, open: &mut [&mut CheckedDependency]) -> Failures {
    let (progress, total) = (Progress::start("Asking OSV"), open.len());
    let (mut failures, mut records) = (Failures::new(), HashMap::new());
    for (number, batch) in open.chunks_mut(BATCH).enumerate() {
        progress.count("Asking OSV", number * BATCH, total);
        let version = |checked: &&mut CheckedDependency| {
            let Dependency { ecosystem, name, version, .. } = checked.dependency.clone();
            PackageVersion { ecosystem, name, version: version.unwrap_or_default() }
        };
        let versions: Vec<_> = batch.iter().map(version).collect();
        let answers = match services.listed(&versions).await {
            Ok(listed) => services.assess(&versions, &listed, &mut records).await,
            Err(failure) => vec![Err(failure)],
        };
        for (checked, answer) in batch.iter_mut().zip(answers) {
            match answer {
                Ok(None) => checked.standing.uncheckable = true,
                Ok(Some(assessment)) => {
                    (checked.advisories, checked.dismissed_advisories) = (assessment.advisories, 0);
                    checked.standing.upgrade = assessment.upgrade;
                    checked.standing.advisories_checked_at = Some(Timestamp::now());
                }
                Err(failure) => drop(failures.insert(None, failure)),
            }
        }
    }
    failures
}

/// A few packages of one project, with their latest versions and their advisories. Also says why,
/// if a service did not answer.
pub async fn look_up(
    checkout: Checkout,
    context: &Context,
) -> Result<(Vec<CheckedDependency>, Option<String>), Failure> {
    let mut latest =
        ask(vec![checkout.clone()], Question::Latest { transitive: true }, context).await?;
    let mut exposed = ask(vec![checkout], Question::Advisories, context).await?;
    let packages = |answers: &mut Answers| {
        answers.projects.pop().map(|it| it.dependencies).unwrap_or_default()
    };
    let both = packages(&mut exposed).into_iter().zip(packages(&mut latest));
    let merged =
        both.map(|(exposed, latest)| CheckedDependency { package: latest.package, ..exposed });
    let failure = latest.failures.into_iter().chain(exposed.failures).next();
    Ok((merged.collect(), failure.map(|it| it.failure.message)))
}
