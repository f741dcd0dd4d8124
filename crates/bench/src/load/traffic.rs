//! The clients: readers that browse or ask as agents do, and machines that send scans.

use std::sync::{Arc, Mutex, PoisonError};
use std::time::{Duration, Instant};

use anyhow::{Result, ensure};
use reqwest::RequestBuilder;
use serde_json::{Value, json};
use tokio::task::JoinSet;

use super::projects::{self, MACHINES};
use crate::agents::chance;
use crate::rig::Rig;

pub const READERS: u64 = 16;
const WRITERS: usize = 4;

#[derive(Clone, Copy)]
pub enum Read {
    List,
    Search,
    Page,
    Packages,
    Context,
}

impl Read {
    pub const ALL: [Self; 5] =
        [Self::List, Self::Search, Self::Page, Self::Packages, Self::Context];

    /// What a right answer holds.
    fn sign(self) -> &'static str {
        match self {
            Self::List | Self::Search => "\"slug\":",
            Self::Page => "\"checkouts\":[{",
            Self::Packages => "\"versions\":[{",
            Self::Context => "</owner_rules>",
        }
    }
}

/// In milliseconds, sorted.
pub struct Latencies(Vec<f64>);

impl Latencies {
    pub fn percentile(&self, share: usize) -> f64 {
        self.0[self.0.len() * share / 100]
    }

    pub fn count(&self) -> usize {
        self.0.len()
    }
}

/// A scan document, and the number of the machine that sends it.
pub type Scan = (u64, Vec<u8>);

pub struct Clients {
    http: reqwest::Client,
    url: String,
    viewer: String,
    agents: Vec<String>,
    machines: Vec<String>,
}

impl Clients {
    pub fn of(rig: &Rig) -> Result<Arc<Self>> {
        let tokens = |role: &str, count| -> Result<Vec<_>> {
            (0..count).map(|number| rig.token(role, &format!("{role}-{number}"))).collect()
        };
        Ok(Arc::new(Self {
            http: reqwest::Client::builder().no_proxy().tls_certs_only([]).build()?,
            url: rig.url.clone(),
            viewer: rig.token("viewer", "viewer")?,
            agents: tokens("agent", READERS)?,
            machines: tokens("machine", MACHINES)?,
        }))
    }

    fn request(&self, read: Read, reader: u64, seed: u64, projects: u64) -> RequestBuilder {
        let project = (chance(seed) * projects as f64) as u64;
        let get = |path: String| {
            self.http.get(format!("{}/api/{path}", self.url)).bearer_auth(&self.viewer)
        };
        match read {
            Read::List => {
                let sorts = ["recent", "name", "risk", "commits"];
                get(format!("projects?sort={}", sorts[seed as usize % sorts.len()]))
            }
            // In turn a name, the start of one, and a word of a description.
            Read::Search => get(match seed % 3 {
                0 => format!("projects?q={}", projects::name(project)),
                1 => format!("projects?q={}", &projects::name(project)[..4]),
                _ => format!("projects?q={}", projects::described_word(project << 8)),
            }),
            Read::Page => get(format!("projects/{}", projects::name(project))),
            Read::Packages => get("packages".into()),
            Read::Context => {
                let arguments =
                    json!({ "path": projects::path(project), "task": "Fix the failing build" });
                let params = json!({ "name": "hangar_context", "arguments": arguments });
                let call =
                    json!({ "jsonrpc": "2.0", "id": 1, "method": "tools/call", "params": params });
                let post = self
                    .http
                    .post(format!("{}/mcp", self.url))
                    .bearer_auth(&self.agents[reader as usize]);
                post.header("accept", "application/json, text/event-stream").json(&call)
            }
        }
    }

    /// Each reader takes `reads` in turn until `is_over`. Without a `pace` it never pauses; with
    /// one, a request is timed from when it was due.
    pub async fn read(
        self: &Arc<Self>,
        reads: &[Read],
        projects: u64,
        pace: Option<Duration>,
        is_over: impl Fn() -> bool + Clone + Send + 'static,
    ) -> Result<Latencies> {
        let (mut readers, began) = (JoinSet::new(), Instant::now());
        for reader in 0..READERS {
            let (clients, reads, is_over) = (self.clone(), reads.to_vec(), is_over.clone());
            readers.spawn(async move {
                let mut times = Vec::new();
                for turn in (0..).take_while(move |_| !is_over()) {
                    let (seed, read) =
                        (turn * READERS + reader, reads[(turn + reader) as usize % reads.len()]);
                    let request = clients.request(read, reader, seed, projects);
                    let due = pace.map_or_else(Instant::now, |pace| {
                        began + pace * seed as u32 / READERS as u32
                    });
                    if pace.is_some() {
                        tokio::time::sleep_until(due.into()).await;
                    }
                    let answer = request.send().await?.text().await?;
                    times.push(due.elapsed().as_secs_f64() * 1000.0);
                    ensure!(answer.contains(read.sign()), "A read went wrong: {answer:.300}");
                }
                Ok(times)
            });
        }
        let mut times = readers.join_all().await.into_iter().collect::<Result<Vec<_>>>()?.concat();
        times.sort_by(f64::total_cmp);
        Ok(Latencies(times))
    }

    /// Sends them a few at once, and sums the `outcome` of each reply.
    pub async fn send(self: &Arc<Self>, scans: Vec<Scan>, outcome: &'static str) -> Result<u64> {
        let (queue, mut writers) = (Arc::new(Mutex::new(scans.into_iter())), JoinSet::new());
        for _ in 0..WRITERS {
            let (clients, queue) = (self.clone(), queue.clone());
            let next = move || queue.lock().unwrap_or_else(PoisonError::into_inner).next();
            writers.spawn(async move {
                let mut sum = 0;
                while let Some((machine, document)) = next() {
                    let post = clients.http.post(format!("{}/api/ingest", clients.url));
                    let post = post.bearer_auth(&clients.machines[machine as usize]).body(document);
                    let reply: Value = post.send().await?.json().await?;
                    ensure!(reply[outcome].is_u64(), "A scan was refused: {reply}");
                    sum += reply[outcome].as_u64().unwrap_or(0);
                }
                Ok(sum)
            });
        }
        writers.join_all().await.into_iter().sum()
    }
}
