//! A package that could be upgraded, and the choice of its version.

use hangar_api::advisories::{VulnerablePackage, VulnerableVersion};
use hangar_api::dependencies::{DependencySource, Ecosystem};
use hangar_api::packages::{CatalogPackage, CheckedDependency, Gap, Lookup, VersionInUse};
use hangar_api::runs::Upgrade;
use yew::prelude::*;

use crate::i18n::t;
use crate::ui;

#[derive(Clone, PartialEq)]
pub struct Candidate {
    pub ecosystem: Ecosystem,
    pub name: String,
    /// The first is chosen at the start.
    offered: Vec<Target>,
}

#[derive(Clone, PartialEq)]
pub enum Target {
    Fix(String),
    /// The server chooses for each project.
    EachFix,
    Latest(String),
    Same(String),
    Typed,
}

impl Target {
    /// What to send as `to`.
    pub fn version(&self, typed: &str) -> Option<String> {
        match self {
            Self::Fix(version) | Self::Latest(version) | Self::Same(version) => {
                Some(version.clone())
            }
            Self::EachFix => None,
            Self::Typed => Some(typed.trim().to_owned()),
        }
    }
}

fn is_behind(gap: Option<Gap>) -> bool {
    gap.is_some_and(|gap| gap != Gap::Current)
}

impl Candidate {
    fn new(
        ecosystem: Ecosystem,
        name: &str,
        fix: Option<Target>,
        latest: Option<String>,
    ) -> Option<Self> {
        use Ecosystem::{Cargo, Go, Npm, Pub, Pypi};
        let offered = [fix, latest.map(Target::Latest), Some(Target::Typed)];
        let offered = offered.into_iter().flatten().collect();
        matches!(ecosystem, Npm | Pub | Cargo | Go | Pypi).then(|| Self {
            ecosystem,
            name: name.to_owned(),
            offered,
        })
    }

    pub fn dependency(checked: &CheckedDependency) -> Option<Self> {
        let CheckedDependency { dependency, package, standing, advisories, .. } = checked;
        let (is_vulnerable, is_behind) = (!advisories.is_empty(), is_behind(standing.gap));
        let fix = standing.upgrade.clone().filter(|_| is_vulnerable).map(Target::Fix);
        let latest = package.latest.clone().filter(|_| is_behind);
        Self::new(dependency.ecosystem, &dependency.name, fix, latest).filter(|_| {
            dependency.source == DependencySource::Registry && (is_vulnerable || is_behind)
        })
    }

    pub fn vulnerable(package: &VulnerablePackage, used: &VulnerableVersion) -> Option<Self> {
        let latest = package.latest.clone().filter(|latest| *latest != used.version);
        Self::new(package.ecosystem, &package.name, used.upgrade.clone().map(Target::Fix), latest)
    }

    pub fn in_use(package: &CatalogPackage, used: &VersionInUse) -> Option<Self> {
        let is_behind = is_behind(used.standing.gap);
        let fix = used.standing.upgrade.clone().map(Target::Fix);
        let latest = package.package.latest.clone().filter(|_| is_behind);
        Self::new(package.ecosystem, &package.name, fix, latest).filter(|_| {
            package.package.lookup != Lookup::NotFromRegistry && (is_behind || used.advisories > 0)
        })
    }

    pub fn everywhere(package: &CatalogPackage) -> Option<Self> {
        let versions = || package.versions.iter();
        versions().find_map(|used| Self::in_use(package, used))?;
        let fix = versions().any(|used| used.standing.upgrade.is_some()).then_some(Target::EachFix);
        Self::new(package.ecosystem, &package.name, fix, package.package.latest.clone())
    }

    pub(super) fn tried(Upgrade { ecosystem, name, to, .. }: &Upgrade) -> Self {
        let offered = vec![Target::Same(to.clone()), Target::Typed];
        Self { ecosystem: *ecosystem, name: name.clone(), offered }
    }

    pub(super) fn usual(&self) -> Target {
        self.offered.first().cloned().unwrap_or(Target::Typed)
    }

    pub(super) fn fields(
        &self,
        (chosen, choose): (&Target, Callback<Target>),
        (typed, oninput): (&str, Callback<InputEvent>),
    ) -> Html {
        let options = self.offered.iter().map(|target| {
            let (value, name, about) = match target {
                Target::Fix(version) => ("fix", version.clone(), t!("target-fix")),
                Target::EachFix => ("fix", t!("target-each-fix"), t!("target-each-fix-about")),
                Target::Latest(version) => ("latest", version.clone(), t!("target-latest")),
                Target::Same(version) => ("same", version.clone(), t!("target-same")),
                Target::Typed => ("typed", t!("target-typed"), String::new()),
            };
            let (is_on, target) = (target == chosen, target.clone());
            ui::radio("target", value, name, about, is_on, choose.reform(move |()| target.clone()))
        });
        html! {
            <fieldset class="options">
                <legend>{t!("target-version")}</legend>
                {for options}
                if *chosen == Target::Typed {
                    <input
                        id="target-version"
                        class="input"
                        aria-label={t!("target-exact")}
                        placeholder={t!("target-exact")}
                        required=true
                        maxlength="128"
                        autocomplete="off"
                        autocapitalize="none"
                        spellcheck="false"
                        value={typed.to_owned()}
                        {oninput}
                    />
                }
            </fieldset>
        }
    }
}
