//! The paths in which the index differs from HEAD.

use std::collections::HashSet;

use gix::ObjectId;
use gix::index::entry::{Flags, Mode};
use gix::index::extension::Tree as CachedTree;
use gix::objs::FindExt;

use super::{Index, Repository};
use crate::problems::Cause;

/// Only paths in the project's folder, without rename detection.
pub fn paths(
    repository: &Repository,
    index: &Index,
    head: Option<ObjectId>,
) -> Result<HashSet<Vec<u8>>, Cause> {
    let mut comparison = Comparison {
        git: &repository.git,
        index,
        is_in_head: vec![false; index.entries().len()],
        changed: HashSet::new(),
    };
    let inner = repository.inner_path();
    if let Some(tree) = head.map(|head| folder_tree(repository, head)).transpose()?.flatten() {
        let steps = inner.split(|byte| *byte == b'/').filter(|step| !step.is_empty());
        comparison.folder(&inner, tree, steps.fold(index.tree(), cached_child))?;
    }
    let Comparison { is_in_head, mut changed, .. } = comparison;
    for position in index.below(&inner) {
        let entry = index.entry(position);
        let is_pending = entry.stage_raw() != 0 || entry.flags.contains(Flags::INTENT_TO_ADD);
        if is_pending || !is_in_head[position] {
            changed.insert(entry.path(index).to_vec());
        }
    }
    Ok(changed)
}

/// The tree of the project's folder in `commit`, if it has that folder.
pub fn folder_tree(repository: &Repository, commit: ObjectId) -> Result<Option<ObjectId>, Cause> {
    let top = repository.git.find_commit(commit)?.tree_id()?.detach();
    if repository.inner.as_os_str().is_empty() {
        return Ok(Some(top));
    }
    let entry = repository.git.find_tree(top)?.lookup_entry_by_path(&repository.inner)?;
    Ok(entry.filter(|entry| entry.mode().is_tree()).map(|entry| entry.object_id()))
}

struct Comparison<'a> {
    git: &'a gix::Repository,
    index: &'a Index,
    /// By position in the index: whether HEAD has the same content and mode.
    is_in_head: Vec<bool>,
    changed: HashSet<Vec<u8>>,
}

impl Comparison<'_> {
    fn folder(
        &mut self,
        path: &[u8],
        tree: ObjectId,
        cached: Option<&CachedTree>,
    ) -> Result<(), Cause> {
        // The index remembers the tree of each folder in which nothing was staged since.
        if cached.is_some_and(|cached| cached.num_entries.is_some() && cached.id == tree) {
            self.is_in_head[self.index.below(path)].fill(true);
            return Ok(());
        }
        let mut buffer = Vec::new();
        for entry in self.git.objects.find_tree(&tree, &mut buffer)?.entries {
            let separator: &[u8] = if path.is_empty() { b"" } else { b"/" };
            let path = [path, separator, entry.filename].concat();
            if entry.mode.is_tree() {
                self.folder(&path, entry.oid.to_owned(), cached_child(cached, entry.filename))?;
                continue;
            }
            let is_same = |position: &usize| {
                let staged = self.index.entry(*position);
                staged.id == entry.oid && staged.mode == Mode::from(entry.mode)
            };
            match self.index.position(&path).filter(is_same) {
                Some(position) => self.is_in_head[position] = true,
                None => drop(self.changed.insert(path)),
            }
        }
        Ok(())
    }
}

fn cached_child<'a>(parent: Option<&'a CachedTree>, name: &[u8]) -> Option<&'a CachedTree> {
    parent?.children.iter().find(|child| child.name.as_slice() == name)
}
