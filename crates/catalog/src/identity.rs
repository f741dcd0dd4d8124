//! Which project a checkout belongs to.

use hangar_api::scan::Checkout;

use crate::{names, remote};

/// What ties a checkout to other checkouts of the same work.
#[derive(Debug, Clone, Default, PartialEq, Eq)]
pub struct Identity {
    pub name: String,
    pub path: String,
    pub manifest_name: Option<String>,
    pub remote_key: Option<String>,
    pub root_commit: Option<String>,
    /// The folder inside the repository; empty at its root.
    pub inner_path: String,
}

impl From<&Checkout> for Identity {
    fn from(checkout: &Checkout) -> Self {
        let git = checkout.git.as_ref();
        Self {
            name: checkout.name.clone(),
            path: checkout.path.clone(),
            manifest_name: checkout.manifest_name.clone(),
            remote_key: git.and_then(|git| git.remote.as_deref()).map(remote::key),
            root_commit: git
                .and_then(|git| git.root_commit.as_ref())
                .map(|commit| commit.id.clone()),
            inner_path: git.map(|git| git.inner_path.clone()).unwrap_or_default(),
        }
    }
}

impl Identity {
    /// Whether both have a manifest, and they call themselves differently.
    pub fn has_other_manifest_name(&self, other: &Self) -> bool {
        self.manifest_name
            .as_ref()
            .zip(other.manifest_name.as_ref())
            .is_some_and(|(ours, theirs)| ours != theirs)
    }
}

/// The project that a new checkout joins, or none if it starts its own.
///
/// `known` holds every checkout, with its project, of each project that shares the newcomer's
/// remote or root commit.
pub fn project_to_join<Id: Copy + Ord>(
    newcomer: &Identity,
    known: &[(Id, Identity)],
) -> Option<Id> {
    let in_same_folder =
        || known.iter().filter(|(_, other)| other.inner_path == newcomer.inner_path);
    let by_remote = in_same_folder()
        .filter(|(_, other)| other.remote_key.is_some() && other.remote_key == newcomer.remote_key);
    if let Some(project) = by_remote.map(|(project, _)| *project).min() {
        return Some(project);
    }
    // Two apps cloned from one template share a root commit, and their remotes or names tell them apart.
    let has_other_remote = |project: Id| {
        newcomer.remote_key.is_some()
            && known.iter().any(|(id, other)| *id == project && other.remote_key.is_some())
    };
    let by_root: Vec<_> = in_same_folder()
        .filter(|(_, other)| {
            other.root_commit.is_some() && other.root_commit == newcomer.root_commit
        })
        .filter(|(project, _)| !has_other_remote(*project))
        .filter(|(_, other)| {
            !other.has_other_manifest_name(newcomer)
                || names::stem(&other.path) == names::stem(&newcomer.path)
        })
        .collect();
    only_project(by_root.iter().copied()).or_else(|| {
        only_project(by_root.iter().copied().filter(|(_, other)| other.name == newcomer.name))
    })
}

fn only_project<'a, Id: Copy + Ord + 'a>(
    mut checkouts: impl Iterator<Item = &'a (Id, Identity)>,
) -> Option<Id> {
    let (first, _) = checkouts.next()?;
    checkouts.all(|(project, _)| project == first).then_some(*first)
}

#[cfg(test)]
mod tests {
    use super::*;

    fn checkout(name: &str, remote: Option<&str>, root: Option<&str>) -> Identity {
        Identity {
            name: name.into(),
            remote_key: remote.map(Into::into),
            root_commit: root.map(Into::into),
            ..Identity::default()
        }
    }

    #[test]
    fn the_remote_decides_before_the_root_commit() {
        let known =
            [(1, checkout("a", None, Some("root"))), (2, checkout("b", Some("host/b"), None))];
        assert_eq!(project_to_join(&checkout("c", Some("host/b"), Some("root")), &known), Some(2));
        assert_eq!(project_to_join(&checkout("c", Some("host/c"), Some("root")), &known), Some(1));
        assert_eq!(project_to_join(&checkout("a", None, None), &known), None);
    }

    #[test]
    fn apps_from_one_template_stay_apart() {
        let known = [
            (1, checkout("shop", Some("host/shop"), Some("root"))),
            (2, checkout("blog", Some("host/blog"), Some("root"))),
        ];
        assert_eq!(
            project_to_join(&checkout("wiki", Some("host/wiki"), Some("root")), &known),
            None
        );
        assert_eq!(project_to_join(&checkout("wiki", None, Some("root")), &known), None);
        assert_eq!(project_to_join(&checkout("blog", None, Some("root")), &known), Some(2));
    }

    #[test]
    fn without_remotes_renamed_apps_stay_apart_and_renamed_copies_do_not() {
        let app = |path: &str, name: &str| Identity {
            path: path.into(),
            manifest_name: Some(name.into()),
            ..checkout(name, None, Some("root"))
        };
        let known = [(1, app("/code/invoices", "invoices"))];
        assert_eq!(project_to_join(&app("/code/recipes", "recipes"), &known), None);
        assert_eq!(project_to_join(&app("/code/invoices old", "starter"), &known), Some(1));
    }

    #[test]
    fn another_folder_of_a_repository_is_another_project() {
        let member =
            Identity { inner_path: "app".into(), ..checkout("a", Some("host/a"), Some("root")) };
        assert_eq!(
            project_to_join(&member, &[(1, checkout("a", Some("host/a"), Some("root")))]),
            None
        );
    }
}
