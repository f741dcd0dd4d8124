//! Links to a project's pages at the services that it uses.

mod configs;
mod service;
mod variables;

use hangar_api::runbook::Runbook;
use hangar_api::stack::{LinkKind, ServiceLink, Technology};

use super::apps::Apps;
use super::layout::Layout;
use crate::relative;

const MOST_LINKS: usize = 24;
const GIT_HOSTS: &[(&str, &str)] =
    &[("github.com", "GitHub"), ("gitlab.com", "GitLab"), ("bitbucket.org", "Bitbucket")];

/// Deep ones first.
pub fn read(
    layout: &Layout<'_>,
    technologies: &[Technology],
    apps: &Apps<'_>,
    runbook: &Runbook,
) -> Vec<ServiceLink> {
    let mut folders = vec![""];
    folders.extend(runbook.commands.iter().map(|command| command.folder.as_str()));
    folders.extend(runbook.environments.iter().map(|it| relative::parent(&it.example_file)));
    folders.sort_unstable();
    folders.dedup();

    let mut found = configs::links(layout, apps);
    found.extend(folders.into_iter().flat_map(|folder| variables::links(layout.files, folder)));
    for technology in technologies {
        if found.iter().all(|link| link.service != technology.name) {
            found.extend(service::front_page(technology));
        }
    }
    let mut links: Vec<ServiceLink> = Vec::new();
    for link in found {
        if links.len() < MOST_LINKS && links.iter().all(|known| known.url != link.url) {
            links.push(link);
        }
    }
    links.sort_by_key(|link| link.kind);
    links
}

/// The page of a repository whose remote, as `GitFacts` shows it, is at a known host.
pub fn of_remote(remote: &str) -> Option<ServiceLink> {
    let (host, path) = remote.split_once("://")?.1.split_once('/')?;
    let host = ["www.", "ssh."].iter().find_map(|it| host.strip_prefix(it)).unwrap_or(host);
    let (host, service) = GIT_HOSTS.iter().find(|(known, _)| *known == host)?;
    let is_segment = |it: &str| service::is_made_of(it, "._-") && it.contains(|c| c != '.');
    (path.contains('/') && path.split('/').all(is_segment)).then(|| ServiceLink {
        service: (*service).to_owned(),
        kind: LinkKind::Deep,
        url: format!("https://{host}/{path}"),
        detail: Some(path.to_owned()),
        source: ".git/config".to_owned(),
    })
}
