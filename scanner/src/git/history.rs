//! Facts that follow from the refs alone: the same refs give the same history.

use std::cmp::Reverse;
use std::collections::{HashMap, HashSet};

use gix::ObjectId;
use hangar_api::git::{Activity, AgentCommits, Author, Commit};
use hangar_catalog::activity;
use hangar_catalog::origin::AUTHORS_WINDOW;
use jiff::Timestamp;
use serde::{Deserialize, Serialize};

use super::attribution::{self, Agents};
use super::commit::{self, RawCommit};
use super::graph::{Graph, Marks, Node};
use super::unpushed::Unpushed;
use super::{Refs, Repository, count, staged};
use crate::problems::{Cause, Problems, without_panic};

const RECENT_COMMITS: usize = 20;
const MOST_AUTHORS: usize = 50;

/// Each part is none if it could not be read.
#[derive(Debug, Default, Clone, Serialize, Deserialize)]
pub struct History {
    pub log: Option<Log>,
    pub unpushed: Option<Unpushed>,
    pub ahead: Option<u32>,
    pub behind: Option<u32>,
    pub last_commit_at: Option<Timestamp>,
}

/// What the commits that HEAD reaches say.
#[derive(Debug, Default, Clone, Serialize, Deserialize)]
pub struct Log {
    pub commits: u32,
    pub root_commit: Option<Commit>,
    pub recent_commits: Vec<Commit>,
    pub authors: Vec<Author>,
    pub agents: Vec<AgentCommits>,
    pub agent_commits: u32,
    pub activity: Option<Activity>,
}

/// The objects that a history was read from.
pub struct Sources {
    commits: gix::hashtable::HashMap<ObjectId, Node>,
    /// Whether trees or replacements were read too, of which no list is kept.
    has_others: bool,
}

impl Sources {
    pub fn may_hold(&self, id: &ObjectId) -> bool {
        self.has_others || self.commits.contains_key(id)
    }
}

impl History {
    pub fn read(repository: &Repository, refs: &Refs, problems: &mut Problems) -> Self {
        Self::read_with_sources(repository, refs, problems).0
    }

    pub fn read_with_sources(
        repository: &Repository,
        refs: &Refs,
        problems: &mut Problems,
    ) -> (Self, Sources) {
        let objects = &repository.git.objects;
        // With every pack's index loaded, a packed object always wins over a loose copy of it.
        without_panic(|| objects.packed_object_count()).ok();
        let mut graph = Graph::new(&repository.git, &refs.shallow);
        let history = Self::walk(repository, refs, &mut graph, problems);
        let has_others = !repository.inner.as_os_str().is_empty()
            || objects.store_ref().replacements().next().is_some();
        (history, Sources { commits: graph.into_ids(), has_others })
    }

    fn walk(
        repository: &Repository,
        refs: &Refs,
        graph: &mut Graph<'_>,
        problems: &mut Problems,
    ) -> Self {
        const PART: &str = "History";
        let mut history = Self::default();
        match refs.head.as_ref().map(|head| head.commit) {
            Some(Some(head)) => {
                let head = graph.node(head);
                let is_shallow = !refs.shallow.is_empty();
                history.log =
                    problems.attempt(PART, || Log::read(repository, graph, head, is_shallow));
                if graph.is_loaded(head) {
                    let last_commit = || last_commit_at(repository, graph, head);
                    history.last_commit_at = problems.attempt(PART, last_commit).flatten();
                }
                if let Some(upstream) = refs.upstream.as_ref().and_then(|it| it.commit) {
                    let distance = problems.attempt(PART, || distance(graph, head, upstream));
                    (history.ahead, history.behind) = distance.unzip();
                }
            }
            Some(None) => history.log = Some(Log::default()),
            None => {}
        }
        history.unpushed = problems.attempt(PART, || Unpushed::read(graph, refs)).flatten();
        history
    }
}

impl Log {
    fn read(
        repository: &Repository,
        graph: &mut Graph<'_>,
        head: Node,
        is_shallow: bool,
    ) -> Result<Self, Cause> {
        let mut tally = Tally::default();
        let order = graph.log(head, |node, commit| tally.note(node, commit))?;
        let roots = order.iter().filter(|node| !is_shallow && graph.parents(**node).is_empty());
        let root = roots.min_by_key(|node| (graph.seconds(**node), graph.id(**node)));
        let describe = |node: &Node| describe(repository, graph.id(*node));
        let times = order.iter().map(|node| graph.seconds(*node));
        Ok(Self {
            commits: count(order.len()),
            root_commit: root.map(describe).transpose()?,
            recent_commits: order
                .iter()
                .take(RECENT_COMMITS)
                .map(describe)
                .collect::<Result<_, _>>()?,
            authors: tally.authors(order.iter().take(AUTHORS_WINDOW as usize)),
            agents: tally.agents(),
            agent_commits: tally.agent_commits,
            activity: activity::from_commit_times(graph.seconds(head), times),
        })
    }
}

/// Who wrote and signed the commits of one walk.
#[derive(Default)]
struct Tally {
    agent_commits: u32,
    commits_by_agent: HashMap<&'static str, u32>,
    /// Each address as first met, which is under its newest name.
    authors: Vec<Author>,
    author_by_email: HashMap<Vec<u8>, usize>,
    author_by_node: Vec<usize>,
    lowercase_email: Vec<u8>,
}

impl Tally {
    fn note(&mut self, node: Node, commit: &RawCommit<'_>) {
        let agents = Agents::of(commit);
        self.agent_commits += u32::from(agents.ids().next().is_some());
        for id in agents.ids() {
            *self.commits_by_agent.entry(id).or_default() += 1;
        }

        self.lowercase_email.clear();
        self.lowercase_email.extend(commit.author.email.iter().map(u8::to_ascii_lowercase));
        let author =
            self.author_by_email.get(&self.lowercase_email).copied().unwrap_or_else(|| {
                self.author_by_email.insert(self.lowercase_email.clone(), self.authors.len());
                self.authors.push(Author {
                    name: commit.text(attribution::own_name(commit.author)),
                    email: commit.text(commit.author.email).to_lowercase(),
                    commits: 0,
                    agent: attribution::agent_of(commit.author).map(str::to_owned),
                });
                self.authors.len() - 1
            });
        self.author_by_node.resize(self.author_by_node.len().max(node + 1), 0);
        self.author_by_node[node] = author;
    }

    fn authors<'a>(&mut self, commits: impl Iterator<Item = &'a Node>) -> Vec<Author> {
        let mut authors = std::mem::take(&mut self.authors);
        for author in commits.filter_map(|node| self.author_by_node.get(*node)) {
            authors[*author].commits += 1;
        }
        authors.retain(|author| author.commits > 0);
        authors.sort_by(|a, b| b.commits.cmp(&a.commits).then_with(|| a.email.cmp(&b.email)));
        authors.truncate(MOST_AUTHORS);
        authors
    }

    fn agents(&self) -> Vec<AgentCommits> {
        let mut agents: Vec<_> = self.commits_by_agent.iter().collect();
        agents.sort_by_key(|(id, commits)| (Reverse(**commits), **id));
        let row =
            |(id, commits): (&&str, &u32)| AgentCommits { id: (*id).to_owned(), commits: *commits };
        agents.into_iter().map(row).collect()
    }
}

pub(super) fn describe(repository: &Repository, id: ObjectId) -> Result<Commit, Cause> {
    let object = repository.git.find_object(id)?;
    let commit = RawCommit::parse(&object.data);
    Ok(Commit {
        credited: false,
        id: id.to_string(),
        subject: commit.subject(),
        author: commit.text(commit.author.name),
        email: commit.text(commit.author.email),
        at: commit::timestamp(commit.seconds),
        agents: Agents::of(&commit).ids().map(str::to_owned).collect(),
    })
}

/// How many commits `head` has that `upstream` lacks, and the reverse.
fn distance(graph: &mut Graph<'_>, head: Node, upstream: ObjectId) -> Result<(u32, u32), Cause> {
    let upstream = graph.node(upstream);
    if head == upstream {
        return Ok((0, 0));
    }
    let mut only_in = |tip, other| {
        let mut shared = Marks::default();
        graph.mark(&[other], &mut shared)?;
        graph.mark(&[tip], &mut shared).map(|nodes| count(nodes.len()))
    };
    Ok((only_in(head, upstream)?, only_in(upstream, head)?))
}

/// The date that `git log -1 -- FOLDER` gives: follows any parent in which the folder is the same.
fn last_commit_at(
    repository: &Repository,
    graph: &Graph<'_>,
    head: Node,
) -> Result<Option<Timestamp>, Cause> {
    let mut node = head;
    if !repository.inner.as_os_str().is_empty() {
        let folder_in = |node| staged::folder_tree(repository, graph.id(node));
        let Some(folder) = folder_in(head)? else { return Ok(None) };
        // A graft can make a commit its own ancestor.
        let mut passed = HashSet::new();
        'older: while passed.insert(graph.id(node)) {
            for parent in graph.parents(node) {
                if folder_in(*parent)? == Some(folder) {
                    node = *parent;
                    continue 'older;
                }
            }
            break;
        }
    }
    Ok(graph.is_loaded(node).then(|| commit::timestamp(graph.seconds(node))))
}
