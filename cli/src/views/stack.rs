//! What a project is built on and how it is run, as lines of its details.

use hangar_api::agents::agent_name;
use hangar_api::dependencies::{DependencyCounts, LockState, Manifest};
use hangar_api::runbook::{Environment, Runbook};
use hangar_api::stack::{
    Evidence, EvidenceKind, ProjectKind, ServiceLink, Summary, Target, TargetKind, Technology,
};

use super::checkout::{Details, join};
use super::words::{count, listed, number};

const MOST_MANIFESTS: usize = 4;

/// The project's own description or, in brackets, one put together from its facts.
pub fn about(description: Option<&str>, summary: Option<&Summary>) -> Option<String> {
    description
        .map(str::to_owned)
        .or_else(|| summary.map(|summary| format!("({})", composed(summary))))
}

fn composed(summary: &Summary) -> String {
    let kind = match summary.kind {
        ProjectKind::MobileApp => "Mobile app",
        ProjectKind::DesktopApp => "Desktop app",
        ProjectKind::WebApp => "Web app",
        ProjectKind::Cli => "Command-line tool",
        ProjectKind::Package => "Package",
        ProjectKind::Backend => "Backend",
        ProjectKind::Container => "Container",
        ProjectKind::Project => "Project",
    };
    let stores: Vec<_> = summary.stores.iter().map(|store| target(*store).to_owned()).collect();
    let agent = Vec::from_iter(summary.agent.as_deref().map(|id| agent_name(id).to_owned()));
    let clauses = [
        ("built with", &summary.technologies),
        ("using", &summary.services),
        ("for", &stores),
        ("written with", &agent),
    ];
    let said = clauses
        .iter()
        .filter(|(_, names)| !names.is_empty())
        .map(|(lead, names)| format!("{lead} {}", listed(names)));
    format!("{kind} {}", said.collect::<Vec<_>>().join(", ")).trim_end().to_owned()
}

fn target(kind: TargetKind) -> &'static str {
    match kind {
        TargetKind::Web => "web",
        TargetKind::AppStore => "App Store",
        TargetKind::PlayStore => "Google Play",
        TargetKind::Desktop => "desktop",
        TargetKind::Docker => "Docker",
        TargetKind::Cli => "command line",
        TargetKind::Npm => "npm",
    }
}

impl Details {
    pub fn technologies(&mut self, technologies: &[Technology]) -> &mut Self {
        let row = |technology: &Technology| {
            let name = [Some(&technology.name), technology.version.as_ref()].into_iter().flatten();
            let name = name.map(String::as_str).collect::<Vec<_>>().join(" ");
            (name, technology.evidence.iter().take(2).map(evidence).collect::<Vec<_>>().join(", "))
        };
        self.pairs("Stack", technologies.iter().map(row))
    }

    pub fn dependencies(&mut self, counts: DependencyCounts, manifests: &[Manifest]) -> &mut Self {
        if manifests.is_empty() {
            return self;
        }
        let transitive = match (counts.transitive, counts.partial) {
            (0, true) => "transitive unknown".to_owned(),
            (known, true) => format!("at least {} transitive", number(known)),
            (all, false) => format!("{} transitive", number(all)),
        };
        let totals = format!("{} direct · {transitive}", number(counts.direct));
        let unlisted = manifests.len().saturating_sub(MOST_MANIFESTS);
        let more = (unlisted > 0).then(|| format!("and {}", count(unlisted, "more manifest")));
        self.field(
            "Packages",
            [totals]
                .into_iter()
                .chain(manifests.iter().take(MOST_MANIFESTS).map(manifest))
                .chain(more),
        )
    }

    pub fn runbook(&mut self, runbook: &Runbook) -> &mut Self {
        let commands = runbook.commands.iter().map(|command| {
            let folder = if command.folder.is_empty() {
                String::new()
            } else {
                format!("in {}, ", command.folder)
            };
            let source = command.source.as_deref().unwrap_or("you");
            (format!("{:<8}{}", command.purpose, command.command), format!("{folder}from {source}"))
        });
        let runtimes = runbook.runtimes.iter().map(|runtime| {
            (format!("{} {}", runtime.name, runtime.version), runtime.source.clone())
        });
        self.pairs("Run", commands)
            .pairs("Runtimes", runtimes)
            .field("Variables", runbook.environments.iter().map(environment))
    }

    pub fn shipping(&mut self, targets: &[Target], links: &[ServiceLink]) -> &mut Self {
        let targets =
            targets.iter().map(|found| format!("{} ({})", target(found.kind), found.source));
        let links = links.iter().map(|link| {
            (link.url.clone(), join([link.service.clone()].into_iter().chain(link.detail.clone())))
        });
        self.field("Set up for", [join(targets)]).pairs("Links", links)
    }
}

fn evidence(evidence: &Evidence) -> String {
    let (value, file) = (&evidence.value, evidence.file.as_deref().unwrap_or("a manifest"));
    match evidence.kind {
        EvidenceKind::File => value.clone(),
        EvidenceKind::Folder => format!("{value}/"),
        EvidenceKind::Content => format!("`{value}` in {file}"),
        EvidenceKind::Dependency => format!("{value} in {file}"),
        EvidenceKind::Script => format!("a script in {file} runs {value}"),
        EvidenceKind::Language => format!("{value}% of the code"),
        EvidenceKind::Correction => "your correction".to_owned(),
    }
}

fn manifest(manifest: &Manifest) -> String {
    let lock = match (
        manifest.lock,
        manifest.lockfile.as_deref().filter(|lockfile| *lockfile != manifest.file),
    ) {
        (LockState::Read, Some(lockfile)) => Some(format!("locked by {lockfile}")),
        (LockState::Unreadable, lockfile) => {
            Some(format!("{} unreadable", lockfile.unwrap_or("lockfile")))
        }
        (LockState::Absent, _) => Some("no lockfile".to_owned()),
        (LockState::Read | LockState::NotNeeded, _) => None,
    };
    join([manifest.file.clone(), manifest.manager.clone()].into_iter().chain(lock))
}

fn environment(environment: &Environment) -> String {
    let (example, file) = (&environment.example_file, environment.file.as_deref());
    match (environment.missing.as_deref(), file) {
        (None, _) => format!("unknown: {} could not be read", file.unwrap_or(example)),
        (Some([]), _) => format!("every one in {example} is set"),
        (Some(missing), Some(file)) => format!("{file} lacks {}", missing.join(", ")),
        (Some(missing), None) => format!("none is set; {example} names {}", missing.join(", ")),
    }
}
