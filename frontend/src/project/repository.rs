//! Facts about a repository.

use hangar_api::git::{GitFacts, Upstream};
use yew::prelude::*;

use super::activity::short_id;
use crate::i18n::{format, t};
use crate::ui;

/// Whether a remote's address is safe to link: a repository's config can name any scheme.
pub fn is_web(address: &str) -> bool {
    address.starts_with("https://") || address.starts_with("http://")
}

pub fn facts(git: &GitFacts) -> Html {
    html! {
        <dl class="lines">
            {ui::fact(t!("fact-remote"), remote(git))}
            {ui::fact(t!("fact-branch"), branch(git))}
            if let Some(followed) = &git.upstream {
                {ui::fact(t!("fact-upstream"), upstream(followed))}
            }
            if !git.inner_path.is_empty() {
                {ui::fact(t!("fact-inner-path"), ui::path(&git.inner_path))}
            }
            {ui::fact(t!("fact-commits"), ui::count(git.commits))}
            if let Some(first) = &git.root_commit {
                {ui::fact(t!("fact-first-commit"), format::date(first.at).into())}
            }
            if let Some(at) = git.last_commit_at {
                {ui::fact(t!("fact-last-commit"), ui::time(at))}
            }
            {ui::fact(t!("fact-stashes"), ui::count(git.stashes))}
            if let Some(email) = &git.email {
                {ui::fact(t!("fact-email"), html! { <bdi>{email}</bdi> })}
            }
        </dl>
    }
}

fn remote(git: &GitFacts) -> Html {
    match &git.remote {
        Some(address) if is_web(address) => html! {
            <a
                class="link"
                href={address.clone()}
                target="_blank"
                rel="noopener noreferrer"
                dir="ltr"
            >
                {address.strip_prefix("https://").unwrap_or(address)}
            </a>
        },
        Some(address) => ui::path(address),
        None if git.remotes == Some(0) => t!("fact-no-remote").into(),
        None => ui::unknown(),
    }
}

fn branch(git: &GitFacts) -> Html {
    match (&git.branch, &git.head) {
        (Some(name), _) => ui::path(name),
        (None, Some(head)) => t!("detached-at", commit = short_id(head)).into(),
        (None, None) => ui::unknown(),
    }
}

fn upstream(upstream: &Upstream) -> Html {
    let distance = match upstream.ahead.zip(upstream.behind) {
        Some((0, 0)) => t!("upstream-level").into(),
        Some((ahead, behind)) => t!("upstream-distance", ahead = ahead, behind = behind).into(),
        None => ui::unknown(),
    };
    html! { <>{ui::path(&upstream.name)}<div class="note">{distance}</div></> }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_web_addresses_are_linked() {
        assert!(is_web("https://example.com/a/b") && is_web("http://nas:3000/a"));
        for address in ["javascript:alert(1)//https://", "file:///srv/a.git", "//example.com", "/a"]
        {
            assert!(!is_web(address), "{address}");
        }
    }
}
