//! The parts of a description for a project that has none of its own.

use hangar_api::git::GitFacts;
use hangar_api::scan::Checkout;
use hangar_api::stack::{Category, ProjectKind, Summary, TargetKind, Technology, TechnologyKind};

use crate::technologies;

const LEAST_CONFIDENCE: f64 = 0.6;
const MOST_TECHNOLOGIES: usize = 2;
const MOST_SERVICES: usize = 3;

/// None when the checkout has a description, or there is nothing to say.
pub fn compose(checkout: &Checkout) -> Option<Summary> {
    if checkout.description.is_some() {
        return None;
    }
    let is_building_block =
        |it: &Technology| matches!(it.kind, TechnologyKind::Framework | TechnologyKind::Language);
    let is_service = |it: &Technology| technologies::find(&it.id).is_some_and(|it| it.is_service);
    let stores = [TargetKind::AppStore, TargetKind::PlayStore];
    let summary = Summary {
        kind: kind(checkout),
        technologies: names(checkout, is_building_block, MOST_TECHNOLOGIES),
        services: names(checkout, is_service, MOST_SERVICES),
        stores: stores.into_iter().filter(|store| ships_to(checkout, *store)).collect(),
        agent: checkout.git.as_ref().and_then(main_agent),
    };
    (summary != Summary::default()).then_some(summary)
}

fn names(checkout: &Checkout, is_wanted: fn(&Technology) -> bool, most: usize) -> Vec<String> {
    let sure = checkout.technologies.iter().filter(|it| it.confidence >= LEAST_CONFIDENCE);
    sure.filter(|it| is_wanted(it)).take(most).map(|it| it.name.clone()).collect()
}

fn ships_to(checkout: &Checkout, kind: TargetKind) -> bool {
    checkout.targets.iter().any(|target| target.kind == kind)
}

fn kind(checkout: &Checkout) -> ProjectKind {
    let ships = |target| ships_to(checkout, target);
    let framework_is = |category| {
        let rules = checkout.technologies.iter().filter_map(|it| technologies::find(&it.id));
        let mut frameworks = rules.filter(|rule| rule.kind == TechnologyKind::Framework);
        frameworks.any(|rule| rule.categories.contains(&category))
    };
    let is_backend = framework_is(Category::Backend);
    // A server with a host's configuration ships to the web, and is still no web app.
    let is_web_app = ships(TargetKind::Web) && (framework_is(Category::Web) || !is_backend);
    let is_mobile = technologies::categories(&checkout.technologies, &checkout.targets)
        .contains(&Category::Mobile);
    let kinds = [
        (is_mobile, ProjectKind::MobileApp),
        (ships(TargetKind::Desktop), ProjectKind::DesktopApp),
        (is_web_app, ProjectKind::WebApp),
        (is_backend, ProjectKind::Backend),
        (ships(TargetKind::Cli), ProjectKind::Cli),
        (ships(TargetKind::Npm), ProjectKind::Package),
        (ships(TargetKind::Docker), ProjectKind::Container),
    ];
    kinds.into_iter().find_map(|(fits, kind)| fits.then_some(kind)).unwrap_or_default()
}

fn main_agent(git: &GitFacts) -> Option<String> {
    let agent = git.agents.first()?;
    (u64::from(agent.commits) * 5 >= u64::from(git.commits?)).then(|| agent.id.clone())
}

#[cfg(test)]
mod tests {
    use hangar_api::git::AgentCommits;
    use hangar_api::stack::Target;

    use super::*;

    fn checkout(ids: &str, targets: &[TargetKind]) -> Checkout {
        let targets = targets.iter().map(|&kind| Target { kind, source: String::new() }).collect();
        Checkout { technologies: technologies::named(ids), targets, ..Checkout::default() }
    }

    #[test]
    fn a_summary_names_the_stack_services_and_stores() {
        let app = checkout("flutter dart kotlin firebase gradle", &[TargetKind::PlayStore]);
        let expected = Summary {
            kind: ProjectKind::MobileApp,
            technologies: vec!["Flutter".into(), "Dart".into()],
            services: vec!["Firebase".into()],
            stores: vec![TargetKind::PlayStore],
            agent: None,
        };
        assert_eq!(compose(&app), Some(expected));
        assert_eq!(compose(&Checkout { description: Some("Tides".into()), ..app }), None);
        assert_eq!(compose(&checkout("github-actions", &[])), None);
    }

    #[test]
    fn a_hosted_server_is_a_backend() {
        assert_eq!(kind(&checkout("express", &[TargetKind::Web])), ProjectKind::Backend);
        assert_eq!(kind(&checkout("react express", &[TargetKind::Web])), ProjectKind::WebApp);
    }

    #[test]
    fn an_agent_is_named_from_a_fifth_of_the_commits() {
        let agents = vec![AgentCommits { id: "codex".into(), commits: 2 }];
        let of =
            |commits| main_agent(&GitFacts { commits, agents: agents.clone(), ..<_>::default() });
        assert_eq!([of(Some(10)), of(Some(11)), of(None)], [Some("codex".into()), None, None]);
    }
}
