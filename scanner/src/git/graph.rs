//! The commit graph, loaded as far as it is walked. Each commit is decoded once.
//!
//! Walks follow parents to the end and never stop by date, so wrong clocks change no count.

use std::cmp::Reverse;
use std::collections::{BTreeSet, BinaryHeap};
use std::ops::Range;

use gix::ObjectId;
use gix::hashtable::HashMap;
use gix::objs::{Find, Kind, TagRefIter};

use super::commit::RawCommit;
use crate::problems::Cause;

/// A commit's number in its [`Graph`].
pub type Node = usize;

/// A set of nodes.
#[derive(Default, Clone)]
pub struct Marks(Vec<bool>);

impl Marks {
    pub fn has(&self, node: Node) -> bool {
        self.0.get(node) == Some(&true)
    }

    /// Whether `node` is new.
    fn add(&mut self, node: Node) -> bool {
        if node >= self.0.len() {
            self.0.resize(node + 1, false);
        }
        !std::mem::replace(&mut self.0[node], true)
    }
}

struct Loaded {
    seconds: i64,
    /// A range of [`Graph::parents`].
    parents: Range<usize>,
}

pub struct Graph<'a> {
    git: &'a gix::Repository,
    shallow: &'a BTreeSet<ObjectId>,
    nodes: HashMap<ObjectId, Node>,
    commits: Vec<(ObjectId, Option<Loaded>)>,
    parents: Vec<Node>,
    buffer: Vec<u8>,
}

impl<'a> Graph<'a> {
    pub fn new(git: &'a gix::Repository, shallow: &'a BTreeSet<ObjectId>) -> Self {
        let (commits, parents, buffer) = Default::default();
        Self { git, shallow, nodes: HashMap::default(), commits, parents, buffer }
    }

    pub fn node(&mut self, id: ObjectId) -> Node {
        *self.nodes.entry(id).or_insert_with(|| {
            self.commits.push((id, None));
            self.commits.len() - 1
        })
    }

    /// Every id that a walk has met.
    pub fn into_ids(self) -> HashMap<ObjectId, Node> {
        self.nodes
    }

    pub fn id(&self, node: Node) -> ObjectId {
        self.commits[node].0
    }

    pub fn is_loaded(&self, node: Node) -> bool {
        self.commits[node].1.is_some()
    }

    /// The committer's date of a node that a walk has passed.
    pub fn seconds(&self, node: Node) -> i64 {
        self.commits[node].1.as_ref().map_or(0, |loaded| loaded.seconds)
    }

    /// The parents of a node that a walk has passed.
    pub fn parents(&self, node: Node) -> &[Node] {
        self.commits[node].1.as_ref().map_or(&[], |loaded| &self.parents[loaded.parents.clone()])
    }

    /// Everything that `tip` reaches, in the order of `git log`. On a graph that is still empty,
    /// `inspect` sees each of those commits once.
    pub fn log(
        &mut self,
        tip: Node,
        mut inspect: impl FnMut(Node, &RawCommit<'_>),
    ) -> Result<Vec<Node>, Cause> {
        let (mut order, mut seen, mut queue) = (Vec::new(), Marks::default(), BinaryHeap::new());
        let mut next = vec![tip];
        loop {
            for node in next.drain(..).filter(|node| seen.add(*node)) {
                self.load(node, &mut inspect)?;
                // Nodes are numbered as they are met, which is how git breaks ties.
                queue.push((self.seconds(node), Reverse(node)));
            }
            let Some((_, Reverse(newest))) = queue.pop() else { return Ok(order) };
            order.push(newest);
            next.extend(self.parents(newest));
        }
    }

    /// Marks what `tips` reach, going no further at a node already marked. Gives the new nodes.
    pub fn mark(&mut self, tips: &[Node], marks: &mut Marks) -> Result<Vec<Node>, Cause> {
        let (mut added, mut pending) = (Vec::new(), tips.to_vec());
        while let Some(node) = pending.pop() {
            if marks.add(node) {
                self.load(node, &mut |_, _| {})?;
                added.push(node);
                pending.extend(self.parents(node));
            }
        }
        Ok(added)
    }

    /// What `tip` reaches outside `known`, which must hold every ancestor of its nodes.
    pub fn beyond(&mut self, tip: Node, known: &Marks) -> Result<Vec<Node>, Cause> {
        self.mark(&[tip], &mut known.clone())
    }

    fn load(
        &mut self,
        node: Node,
        inspect: &mut impl FnMut(Node, &RawCommit<'_>),
    ) -> Result<(), Cause> {
        if self.is_loaded(node) {
            return Ok(());
        }
        let id = self.id(node);
        let damaged = |how| Cause(format!("commit {id} is {how}. `git fsck` says more"));
        let mut buffer = std::mem::take(&mut self.buffer);
        let object = self.git.objects.try_find(&id, &mut buffer).map_err(|_| damaged("damaged"))?;
        let object = object.ok_or_else(|| damaged("missing"))?;
        let first_parent = self.parents.len();
        let mut seconds = 0;
        match object.kind {
            Kind::Commit => {
                let commit = RawCommit::parse(object.data);
                for parent in commit.parents().filter(|_| !self.shallow.contains(&id)) {
                    let parent = self.node(parent.ok_or_else(|| damaged("damaged"))?);
                    self.parents.push(parent);
                }
                seconds = commit.seconds;
                inspect(node, &commit);
            }
            // A custom refspec can put a tag among the remote branches.
            Kind::Tag => {
                let target = self.node(TagRefIter::from_bytes(object.data, id.kind()).target_id()?);
                self.parents.push(target);
            }
            Kind::Tree | Kind::Blob => return Err(damaged("not a commit")),
        }
        self.commits[node].1 = Some(Loaded { seconds, parents: first_parent..self.parents.len() });
        self.buffer = buffer;
        Ok(())
    }
}
