//! A report in English or Spanish, as plain text.
//!
//! Titles and headings hold only counts and Hangar's own words, so they are safe in a header.
//! Whatever came from a project is in a section's lines, and has passed through [`inert`].

use hangar_api::advisories::AdvisorySeverity;
use hangar_api::notifications::{DeliveryKind, MessageLanguage};
use hangar_api::risk::RiskKind;
use hangar_catalog::text::{one_line, shorten};

use super::report::{BusyProject, ExposedPackage, ExposedVersion, Listed, Report, UnbackedWork};

const MAX_NAME_CHARS: usize = 60;
const NAMES_PER_LINE: usize = 3;

pub struct Message {
    pub title: String,
    pub sections: Vec<Section>,
}

pub struct Section {
    pub heading: &'static str,
    /// The screen that has the whole of it.
    pub link: Option<String>,
    lines: Vec<String>,
    total: usize,
    words: Words,
}

impl Section {
    /// The first `most`, and how many more there are.
    pub fn lines(&self, most: usize) -> Vec<String> {
        let mut lines: Vec<_> =
            self.lines.iter().take(most).map(|line| format!("• {line}")).collect();
        if self.total > lines.len() {
            lines.push(format!("… {}", self.words.more(self.total - lines.len())));
        }
        lines
    }
}

impl Message {
    /// `site` is the SPA's address.
    pub fn new(
        kind: DeliveryKind,
        report: &Report,
        language: MessageLanguage,
        site: Option<&str>,
    ) -> Self {
        let words = Words(language);
        let mut sections = Vec::new();
        let mut add = |heading, screen: &str, (lines, total): (Vec<String>, u32)| {
            if total > 0 {
                let link = site.map(|site| format!("{site}/{screen}"));
                sections.push(Section { heading, link, lines, total: total as usize, words });
            }
        };
        if kind == DeliveryKind::Test {
            let line =
                words.pick("Hangar can reach this channel.", "Hangar puede enviar a este canal.");
            add(words.pick("It works", "Funciona"), "notifications", (vec![line.to_owned()], 1));
        }
        if let Some(keys) = &report.secrets {
            let lines =
                each(keys, |key| format!("{}: {}", inert(&key.project.name), inert(&key.title)));
            add(words.pick("Committed keys", "Claves en git"), "secrets", lines);
        }
        if let Some(packages) = &report.advisories {
            let lines = each(packages, |package| words.package(package));
            add(
                words.pick("Serious advisories", "Avisos de seguridad graves"),
                "advisories",
                lines,
            );
        }
        if let Some(work) = &report.unbacked {
            let lines = each(work, |work| words.unbacked(work));
            add(words.pick("Unbacked work", "Trabajo sin respaldo"), "at-risk", lines);
        }
        if let Some(machines) = &report.silent_machines {
            let lines = each(machines, |silent| {
                let since = words.pick("no report for", "no informa desde hace");
                format!("{}: {since} {}", inert(&silent.machine), words.days(silent.days))
            });
            add(words.pick("Silent machines", "Equipos en silencio"), "machines", lines);
        }
        if let Some(proposals) = &report.proposals {
            let lines = each(proposals, |it| {
                format!(
                    "{}: {} {}",
                    inert(&it.project.name),
                    words.pick("from", "de"),
                    inert(&it.agent)
                )
            });
            let first = proposals.items.first().map(|first| format!("inbox?note={}", first.id));
            add(
                words.pick("Proposals waiting", "Propuestas pendientes"),
                &first.unwrap_or_default(),
                lines,
            );
        }
        if let Some(updates) = &report.updates {
            let lines = each(updates, |it| {
                let verdict = match it.verified {
                    true => words.pick("tests pass", "las pruebas pasan"),
                    false => words.pick("not verified", "sin verificar"),
                };
                format!(
                    "{}: {} {} ({verdict})",
                    inert(&it.project.name),
                    inert(&it.package),
                    inert(&it.to)
                )
            });
            let screen = match &updates.items[..] {
                [only] => format!("runs/{}", only.id),
                _ => "runs".to_owned(),
            };
            add(words.pick("Upgrades to review", "Actualizaciones por revisar"), &screen, lines);
        }
        if let Some(brief) = &report.brief {
            add(
                words.pick("New commits", "Commits nuevos"),
                "",
                each(&brief.projects, |busy| words.busy(busy)),
            );
            add(
                words.pick("New projects", "Proyectos nuevos"),
                "",
                each(&brief.joined, |it| inert(&it.name)),
            );
        }
        Self { title: title(kind, report, language), sections }
    }

    /// The sections, with up to `most` lines each.
    pub fn text(&self, most: usize) -> String {
        let section = |section: &Section| {
            let lines = [section.heading.to_owned()].into_iter().chain(section.lines(most));
            lines.chain(section.link.clone()).collect::<Vec<_>>().join("\n")
        };
        self.sections.iter().map(section).collect::<Vec<_>>().join("\n\n")
    }
}

pub fn title(kind: DeliveryKind, report: &Report, language: MessageLanguage) -> String {
    let words = Words(language);
    let brief = report.brief.as_ref();
    let counts = [
        (
            total(&report.secrets),
            ["# committed key", "# committed keys", "# clave en git", "# claves en git"],
        ),
        (
            total(&report.advisories),
            [
                "# vulnerable package",
                "# vulnerable packages",
                "# paquete vulnerable",
                "# paquetes vulnerables",
            ],
        ),
        (
            total(&report.unbacked),
            [
                "# unbacked project",
                "# unbacked projects",
                "# proyecto sin respaldo",
                "# proyectos sin respaldo",
            ],
        ),
        (
            total(&report.silent_machines),
            [
                "# silent machine",
                "# silent machines",
                "# equipo en silencio",
                "# equipos en silencio",
            ],
        ),
        (total(&report.proposals), ["# proposal", "# proposals", "# propuesta", "# propuestas"]),
        (
            total(&report.updates),
            ["# upgrade", "# upgrades", "# actualización", "# actualizaciones"],
        ),
        match brief {
            Some(brief) if brief.incomplete => (
                brief.commits,
                [
                    "at least # commit",
                    "at least # commits",
                    "al menos # commit",
                    "al menos # commits",
                ],
            ),
            _ => (brief.map_or(0, |brief| brief.commits), COMMITS),
        },
        (
            brief.map_or(0, |brief| brief.joined.total),
            ["# new project", "# new projects", "# proyecto nuevo", "# proyectos nuevos"],
        ),
    ];
    let counts = counts.into_iter().filter(|(count, _)| *count > 0);
    let counts: Vec<_> = counts.map(|(count, forms)| words.count(count, forms)).collect();
    let lead = match kind {
        DeliveryKind::Test => return words.pick("Hangar: a test", "Hangar: una prueba").to_owned(),
        DeliveryKind::Summary => words.pick("Hangar summary", "Resumen de Hangar"),
        DeliveryKind::Brief => words.pick("Hangar daily brief", "Resumen diario de Hangar"),
        DeliveryKind::News => "Hangar",
    };
    format!("{lead}: {}", counts.join(", "))
}

fn total<T>(part: &Option<Listed<T>>) -> u32 {
    part.as_ref().map_or(0, |part| part.total)
}

fn each<T>(listed: &Listed<T>, line: impl Fn(&T) -> String) -> (Vec<String>, u32) {
    (listed.items.iter().map(line).collect(), listed.total)
}

/// Outside text on one short line, in which a space of no width breaks up a link or a call to everyone.
fn inert(text: &str) -> String {
    let mut inert = String::new();
    let line = shorten(&one_line(text), MAX_NAME_CHARS);
    for (at, letter) in line.char_indices() {
        inert.push(letter);
        let (before, after) =
            (line[..at].to_ascii_lowercase(), line[at + letter.len_utf8()..].to_ascii_lowercase());
        let is_live = match letter {
            '@' => {
                ["everyone", "here", "channel", "all"].iter().any(|word| after.starts_with(word))
            }
            ':' => after.starts_with("//"),
            '.' => before.ends_with("www") || before.ends_with("discord"),
            _ => false,
        };
        inert.extend(is_live.then_some('\u{200b}'));
    }
    inert
}

/// English for one and for many, then Spanish. `#` stands for the number.
type Forms = [&'static str; 4];

const COMMITS: Forms = ["# commit", "# commits", "# commit", "# commits"];

#[derive(Clone, Copy)]
struct Words(MessageLanguage);

impl Words {
    fn pick(self, english: &'static str, spanish: &'static str) -> &'static str {
        match self.0 {
            MessageLanguage::En => english,
            MessageLanguage::Es => spanish,
        }
    }

    fn count(self, count: u32, [one, many, uno, muchos]: Forms) -> String {
        let form = if count == 1 { self.pick(one, uno) } else { self.pick(many, muchos) };
        form.replace('#', &count.to_string())
    }

    fn days(self, days: u32) -> String {
        self.count(days, ["# day", "# days", "# día", "# días"])
    }

    fn more(self, count: usize) -> String {
        self.pick("and # more", "y # más").replace('#', &count.to_string())
    }

    /// `a, b, c and 2 more`.
    fn some<T>(self, items: &[T], total: usize, name: impl Fn(&T) -> String) -> String {
        let names: Vec<_> = items.iter().take(NAMES_PER_LINE).map(name).collect();
        match total.saturating_sub(names.len()) {
            0 => names.join(", "),
            rest => format!("{} {}", names.join(", "), self.more(rest)),
        }
    }

    fn package(self, package: &ExposedPackage) -> String {
        let ExposedPackage { ids, versions, projects, .. } = package;
        let version = |ExposedVersion { version, upgrade }: &ExposedVersion| match upgrade {
            Some(upgrade) => format!("{} → {}", inert(version), inert(upgrade)),
            None => format!(
                "{} → {}",
                inert(version),
                self.pick("no fix known", "sin arreglo conocido")
            ),
        };
        let severity = match package.severity {
            AdvisorySeverity::Critical => self.pick("critical", "gravedad crítica"),
            _ => self.pick("high", "gravedad alta"),
        };
        format!(
            "{} {} ({}, {severity}) {} {}: {}",
            inert(&package.package),
            self.some(&versions.items, versions.total as usize, version),
            inert(&package.ecosystem),
            self.pick("in", "en"),
            self.some(&projects.items, projects.total as usize, |project| inert(&project.name)),
            self.some(&ids.items, ids.total as usize, |id| inert(id)),
        )
    }

    fn unbacked(self, work: &UnbackedWork) -> String {
        let risk = match work.risk {
            RiskKind::NoRepository => self.pick("not in git", "sin git"),
            RiskKind::NoCommits => self.pick("no commit yet", "sin ningún commit"),
            RiskKind::NoRemote => self.pick("no remote", "sin remoto"),
            RiskKind::Unpushed => self.pick("unpushed commits", "commits sin subir"),
            RiskKind::Uncommitted => self.pick("uncommitted changes", "cambios sin confirmar"),
            RiskKind::Untracked => self.pick("untracked files", "archivos sin seguimiento"),
            RiskKind::Stashes => self.pick("stashes", "cambios en stash"),
            RiskKind::Behind => self.pick("behind its upstream", "por detrás del remoto"),
        };
        format!(
            "{} {} {}: {risk}, {} {}",
            inert(&work.project.name),
            self.pick("on", "en"),
            self.some(&work.machines, work.machines.len(), |machine| inert(machine)),
            self.pick("for", "desde hace"),
            self.days(work.days),
        )
    }

    fn busy(self, busy: &BusyProject) -> String {
        let line = format!("{}: {}", inert(&busy.project.name), self.count(busy.commits, COMMITS));
        let signed = self.some(&busy.agents, busy.agents.len(), |agent| {
            format!("{} {} {}", agent.commits, self.pick("by", "de"), inert(&agent.id))
        });
        if signed.is_empty() { line } else { format!("{line} ({signed})") }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn ordinary_names_pass_unchanged_and_live_text_does_not() {
        for name in ["@types/node", "org.slf4j:slf4j-api", "año-nuevo", "1.2.3"] {
            assert_eq!(inert(name), name);
        }
        let broken = inert("@Everyone\r\nhttps://a.example WWW.b.example").replace('\u{200b}', "|");
        assert_eq!(broken, "@|Everyone https:|//a.example WWW.|b.example");
    }
}
