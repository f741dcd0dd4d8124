//! Which checkouts on one machine are copies of each other.

use std::collections::{BTreeMap, BTreeSet};

use hangar_api::dependencies::{Dependency, DependencySource};
use hangar_api::families::{CopyReason, Likeness};
use hangar_api::scan::Checkout;
use jiff::Timestamp;

use crate::identity::Identity;
use crate::liveness::live_first;
use crate::text::fold;
use crate::{names, paths, state};

const MOST_KEY_CHARS: usize = 200;

/// A checkout, as it is compared with others.
pub struct Member<'a> {
    checkout: &'a Checkout,
    identity: Identity,
    manifest_name: Option<String>,
    folder_stem: Option<String>,
    is_in_series: bool,
    direct_dependencies: BTreeSet<&'a str>,
}

/// Indexes into the members that were grouped.
#[derive(Debug, PartialEq)]
pub struct Group {
    pub live: usize,
    /// The likeliest to be live first.
    pub copies: Vec<(usize, Likeness)>,
}

/// Whether a dependency is someone else's package, and not a part of the project itself.
pub fn is_third_party(dependency: &Dependency) -> bool {
    !matches!(dependency.source, DependencySource::Workspace | DependencySource::Path)
}

impl<'a> Member<'a> {
    pub fn new(
        checkout: &'a Checkout,
        direct_dependencies: impl IntoIterator<Item = &'a str>,
    ) -> Self {
        let is_telling = |name: &String| names::is_telling(name);
        Self {
            checkout,
            identity: Identity::from(checkout),
            manifest_name: checkout.manifest_name.as_deref().map(fold).filter(is_telling),
            folder_stem: names::stem(&checkout.path).filter(is_telling),
            is_in_series: names::is_in_series(&checkout.path),
            direct_dependencies: direct_dependencies.into_iter().collect(),
        }
    }

    /// Two checkouts can be copies only if they share one of these.
    pub fn keys(&self) -> Vec<String> {
        // A linked worktree is its repository's own, however alike they look.
        if self.checkout.git.as_ref().is_some_and(|git| git.worktree_of.is_some()) {
            return Vec::new();
        }
        let named = [
            ("remote", &self.identity.remote_key),
            ("manifest", &self.manifest_name),
            ("folder", &self.folder_stem),
        ];
        let root = ("root", &self.identity.root_commit);
        let key = |(kind, value): (&str, &Option<String>)| {
            Some(format!("{kind}:{}", value.as_ref()?).chars().take(MOST_KEY_CHARS).collect())
        };
        named.into_iter().chain([root]).filter_map(key).collect()
    }

    fn compare(&self, other: &Self) -> Option<(f64, CopyReason)> {
        let same =
            |ours: &Option<String>, theirs: &Option<String>| ours.is_some() && ours == theirs;
        let (ours, theirs) = (&self.identity, &other.identity);
        let same_manifest = same(&self.manifest_name, &other.manifest_name);
        let same_folder = same(&self.folder_stem, &other.folder_stem)
            && !(self.is_in_series
                && other.is_in_series
                && paths::folder_name(&ours.path) != paths::folder_name(&theirs.path));
        let same_inner_path = ours.inner_path == theirs.inner_path;
        let same_remote = same_inner_path && same(&ours.remote_key, &theirs.remote_key);
        let same_root = same_inner_path && same(&ours.root_commit, &theirs.root_commit);
        let has_other_root =
            ours.root_commit.is_some() && theirs.root_commit.is_some() && !same_root;
        let is_hosted = |identity: &Identity| {
            identity.remote_key.as_deref().is_some_and(|key| !paths::is_absolute(key))
        };
        let has_other_host =
            is_hosted(ours) && is_hosted(theirs) && ours.remote_key != theirs.remote_key;

        let likeness = if has_other_host {
            // Apps made from one template keep its history and its manifest's name; a fork keeps its folder's too.
            (same_root && same_folder).then_some((1.0, CopyReason::SameHistory))
        } else if same_root && (same_manifest || same_remote || same_folder) {
            Some((1.0, CopyReason::SameHistory))
        } else if same_remote {
            Some((0.95, CopyReason::SameRemote))
        } else if self.direct_dependencies.is_empty() && other.direct_dependencies.is_empty() {
            (same_manifest && same_folder).then_some((0.75, CopyReason::SameNames))
        } else if ours.has_other_manifest_name(theirs)
            || (has_other_root && !(same_manifest && same_folder))
        {
            None
        } else if same_manifest || same_folder {
            let shared = self.direct_dependencies.intersection(&other.direct_dependencies).count();
            let overlap = shared as f64
                / (self.direct_dependencies.len() + other.direct_dependencies.len() - shared)
                    as f64;
            let confidence =
                0.55 + 0.4 * overlap + if same_manifest && same_folder { 0.05 } else { 0.0 };
            (overlap >= 0.5).then_some((
                (confidence.min(0.94) * 100.0).round() / 100.0,
                CopyReason::SameDependencies,
            ))
        } else {
            None
        };
        likeness.filter(|_| !self.shares_working_tree(other))
    }

    fn shares_working_tree(&self, other: &Self) -> bool {
        let holds = |outer: &Self, inner: &Self| {
            paths::below(outer.working_tree(), &inner.checkout.path).is_some()
        };
        holds(self, other) || holds(other, self)
    }

    fn working_tree(&self) -> &str {
        let levels = self.identity.inner_path.split('/').filter(|segment| !segment.is_empty());
        levels.fold(&self.checkout.path, |folder, _| paths::parent(folder).unwrap_or(folder))
    }
}

/// The families among `members`, by their live member's index.
pub fn group(members: &[Member<'_>], now: Timestamp) -> Vec<Group> {
    let mut sharing: BTreeMap<String, Vec<usize>> = BTreeMap::new();
    for (index, member) in members.iter().enumerate() {
        member.keys().into_iter().for_each(|key| sharing.entry(key).or_default().push(index));
    }
    let mut joined = Joined((0..members.len()).collect());
    for candidates in sharing.values() {
        for (position, &one) in candidates.iter().enumerate() {
            for &other in &candidates[..position] {
                if joined.leader(one) != joined.leader(other)
                    && members[one].compare(&members[other]).is_some()
                {
                    joined.join(one, other);
                }
            }
        }
    }
    let mut families: BTreeMap<usize, Vec<usize>> = BTreeMap::new();
    (0..members.len())
        .for_each(|index| families.entry(joined.leader(index)).or_default().push(index));
    let families = families.into_values().filter(|family| family.len() > 1);
    let mut groups: Vec<Group> = families.map(|family| describe(members, family, now)).collect();
    groups.sort_by_key(|group| group.live);
    groups
}

fn describe(members: &[Member<'_>], family: Vec<usize>, now: Timestamp) -> Group {
    let mut ranked: Vec<_> =
        family.iter().map(|index| (*index, members[*index].checkout)).collect();
    live_first(&mut ranked, |(_, checkout)| checkout, now);
    let family: Vec<usize> = ranked.into_iter().map(|(index, _)| index).collect();
    let live = family[0];
    let likeness = |copy: usize| {
        let checkout = members[copy].checkout;
        // With the live one if they are alike, else with the member through which it joined.
        let others = family.iter().filter(|other| **other != copy);
        let (confidence, reason) =
            others.filter_map(|other| members[copy].compare(&members[*other])).next()?;
        // Copying renews a file's date, so it cannot be set against a commit's.
        let original = members[live].checkout;
        let dates = state::touched_at(original)
            .zip(state::touched_at(checkout))
            .filter(|_| original.modified_at.is_some() == checkout.modified_at.is_some());
        Some(Likeness {
            reason,
            confidence,
            days_behind: dates
                .map(|(live, copy)| (live.duration_since(copy).as_hours() / 24) as i32),
            redundant_bytes: checkout
                .languages
                .iter()
                .fold(0, |sum, language| sum.saturating_add(language.bytes)),
        })
    };
    Group {
        live,
        copies: family[1..].iter().filter_map(|copy| Some((*copy, likeness(*copy)?))).collect(),
    }
}

/// Disjoint sets: each index points towards its set's leader.
struct Joined(Vec<usize>);

impl Joined {
    fn leader(&mut self, mut index: usize) -> usize {
        while self.0[index] != index {
            self.0[index] = self.0[self.0[index]];
            index = self.0[index];
        }
        index
    }

    fn join(&mut self, one: usize, other: usize) {
        let (one, other) = (self.leader(one), self.leader(other));
        self.0[one] = other;
    }
}

#[cfg(test)]
mod tests {
    use hangar_api::git::{Commit, GitFacts};

    use super::*;

    fn folder(path: &str, manifest_name: &str) -> Checkout {
        Checkout {
            path: path.into(),
            manifest_name: Some(manifest_name.into()),
            ..Checkout::default()
        }
    }

    fn clone(path: &str, remote: Option<&str>, day: i64) -> Checkout {
        let at = Timestamp::from_second(day * 86_400).unwrap();
        let root = Commit {
            credited: false,
            id: "root".into(),
            subject: String::new(),
            author: String::new(),
            email: String::new(),
            at,
            agents: vec![],
        };
        let remote = remote.map(|name| format!("https://example.com/dev/{name}"));
        let git = GitFacts {
            remote,
            root_commit: Some(root),
            last_commit_at: Some(at),
            ..GitFacts::default()
        };
        Checkout { git: Some(git), ..folder(path, "kestrel") }
    }

    /// Each checkout comes with its direct dependencies, a letter each.
    fn families(checkouts: &[(Checkout, &str)]) -> Vec<String> {
        let members: Vec<_> = checkouts
            .iter()
            .map(|(checkout, letters)| Member::new(checkout, letters.split_inclusive(|_| true)))
            .collect();
        let path = |index: usize| &checkouts[index].0.path;
        let said = |group: Group| {
            let copy = |(index, likeness): &(usize, Likeness)| {
                format!(", {} {} {:?}", path(*index), likeness.confidence, likeness.days_behind)
            };
            format!("{}{}", path(group.live), String::from_iter(group.copies.iter().map(copy)))
        };
        group(&members, Timestamp::from_second(400 * 86_400).unwrap())
            .into_iter()
            .map(said)
            .collect()
    }

    #[test]
    fn copies_join_through_each_other() {
        let found = families(&[
            (clone("/old/kestrel copy", None, 100), "abcd"),
            (clone("/code/shifts", Some("kestrel"), 390), "wxyz"),
            (folder("/downloads/kestrel-main", "kestrel"), "abc"),
            (folder("/code/unrelated", "kestrel"), "aefg"),
        ]);
        assert_eq!(
            found,
            ["/code/shifts, /old/kestrel copy 1 Some(290), /downloads/kestrel-main 0.9 None"]
        );
        assert_eq!(
            families(&[(folder("/a/notes 2", "notes"), ""), (folder("/b/notes", "notes"), "")]),
            ["/b/notes, /a/notes 2 0.75 None"]
        );
    }

    #[test]
    fn lookalikes_are_not_copies() {
        let mut worktree = clone("/trees/kestrel", Some("kestrel"), 1);
        worktree.git.as_mut().unwrap().worktree_of = Some("/code/kestrel".into());
        for pair in [
            [clone("/code/kestrel", Some("kestrel"), 1), worktree],
            [
                clone("/code/kestrel", Some("kestrel"), 1),
                clone("/code/kestrel/kestrel", Some("kestrel"), 1),
            ],
            [clone("/code/shop", Some("shop"), 1), clone("/code/blog", Some("blog"), 1)],
            [folder("/code/walker", "nuxt-app"), folder("/code/taxes", "nuxt-app")],
            [folder("/acme/dashboard", "acme-board"), folder("/globex/dashboard", "globex-board")],
            [folder("/book/chapter-1", "app"), folder("/book/chapter-2", "app")],
            [folder("/shop/backend", "backend"), folder("/blog/backend", "backend")],
        ] {
            assert_eq!(families(&pair.map(|checkout| (checkout, "abc"))), [""; 0]);
        }
    }
}
