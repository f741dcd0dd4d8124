//! `hangar_context` and `hangar_recall` in a project with a long journal.

use std::time::Instant;

use anyhow::{Context, Result, ensure};
use serde_json::{Value, json};
use tokio::task::JoinSet;

use crate::races::{Figure, Track};
use crate::rig::Rig;

const ENTRIES: u64 = 100_000;
const WRITERS: u64 = 4;
const VOCABULARY: f64 = 20_000.0;
const CALLS: u64 = 1000;
const TARGET_MS: f64 = 50.0;

#[derive(Clone)]
struct Agent {
    http: reqwest::Client,
    url: String,
    key: String,
    path: String,
}

pub fn run(track: &Track) -> Result<Vec<Figure>> {
    let rig = Rig::start(track, "journalled")?;
    let (project, path) = rig.first_project()?;
    let json = |arguments: &[&str]| rig.json(arguments);
    for number in 0..40 {
        let (text, place) = (sentence(number, 12), format!("src/{number}/**"));
        let place = if number < 30 { &*place } else { "" };
        json(&["notes", "add", &text, "--project", &project, "--where", place])?;
        json(&[
            "tasks",
            "add",
            &text,
            "--project",
            &project,
            "--description",
            &sentence(number, 80),
        ])?;
    }
    let http = reqwest::Client::builder().no_proxy().tls_certs_only([]).build()?;
    let agent = |number| -> Result<Agent> {
        let key = rig.token("agent", &format!("agent {number}"))?;
        Ok(Agent { http: http.clone(), url: format!("{}/mcp", rig.url), key, path: path.clone() })
    };
    let agents = (0..WRITERS).map(agent).collect::<Result<Vec<_>>>()?;

    let runtime = tokio::runtime::Builder::new_current_thread().enable_all().build()?;
    runtime.block_on(fill(&agents))?;
    ensure!(json(&["journal", "--limit", "1"])?["total"] == ENTRIES, "The journal lost entries");
    let context = |number| json!({ "task": sentence(number, 8), "files": [format!("src/{}/a.rs", number % 40)] });
    runtime.block_on(async {
        Ok(vec![
            agents[0].time("hangar_context, p99", "context", "</owner_rules>", context).await?,
            agents[0]
                .time(
                    "hangar_recall, p99",
                    "recall",
                    "Entry j-",
                    |number| json!({ "query": query(number) }),
                )
                .await?,
        ])
    })
}

/// From 0 to 1, and the same in every run (SplitMix64).
pub fn chance(seed: u64) -> f64 {
    let mut mixed = seed.wrapping_add(1).wrapping_mul(0x9e37_79b9_7f4a_7c15);
    mixed = (mixed ^ (mixed >> 30)).wrapping_mul(0xbf58_476d_1ce4_e5b9);
    mixed = (mixed ^ (mixed >> 27)).wrapping_mul(0x94d0_49bb_1331_11eb);
    (mixed >> 11) as f64 / (1_u64 << 53) as f64
}

/// As in real text, the commonest words are in nearly every entry and most are in few (Zipf's law).
pub fn sentence(seed: u64, words: u64) -> String {
    let word = |place| format!("w{}", VOCABULARY.powf(chance(seed * 1000 + place)) as u64);
    (0..words).map(word).collect::<Vec<_>>().join(" ")
}

/// In turn one word, two, three and a phrase of two, drawn as the entries' words are.
fn query(number: u64) -> String {
    let seed = ENTRIES * 2 + number;
    match number % 4 {
        0 => format!("\"{}\"", sentence(seed, 2)),
        words => sentence(seed, words),
    }
}

async fn fill(agents: &[Agent]) -> Result<()> {
    let mut writers = JoinSet::new();
    for (first, agent) in (0..).zip(agents.iter().cloned()) {
        writers.spawn(async move {
            for number in (first..ENTRIES).step_by(WRITERS as usize) {
                if number % 10_000 == 0 {
                    eprintln!("Writing the journal: {number} of {ENTRIES}");
                }
                let entry = json!({
                    "summary": sentence(number, 12),
                    "details": sentence(ENTRIES + number, number % 3 * 30),
                    "closeSession": number % 41 == 0,
                });
                agent.call("log", entry).await?;
            }
            anyhow::Ok(())
        });
    }
    writers.join_all().await.into_iter().collect()
}

impl Agent {
    async fn call(&self, tool: &str, mut arguments: Value) -> Result<String> {
        arguments["path"] = self.path.as_str().into();
        let params = json!({ "name": format!("hangar_{tool}"), "arguments": arguments });
        let request =
            json!({ "jsonrpc": "2.0", "id": 1, "method": "tools/call", "params": params });
        let sent = self.http.post(&self.url).bearer_auth(&self.key).json(&request);
        let reply: Value = sent
            .header("accept", "application/json, text/event-stream")
            .send()
            .await?
            .json()
            .await?;
        let text = reply["result"]["content"][0]["text"]
            .as_str()
            .filter(|text| !text.starts_with("Refused"));
        Ok(text.with_context(|| format!("hangar_{tool} failed: {reply}"))?.to_owned())
    }

    /// A quarter of the answers at least must hold `sign`.
    async fn time(
        &self,
        work: &'static str,
        tool: &str,
        sign: &str,
        arguments: impl Fn(u64) -> Value,
    ) -> Result<Figure> {
        let (mut times, mut signs) = (Vec::new(), 0);
        for number in 0..CALLS {
            let (arguments, started) = (arguments(number), Instant::now());
            let answer = self.call(tool, arguments).await?;
            times.push(started.elapsed().as_secs_f64() * 1000.0);
            signs += u64::from(answer.contains(sign));
        }
        ensure!(signs * 4 > CALLS, "Only {signs} answers of hangar_{tool} hold `{sign}`");
        times.sort_by(f64::total_cmp);
        let (median, p99) = (times[times.len() / 2], times[times.len() * 99 / 100]);
        Ok(Figure::measured(
            work,
            format!("{p99:.1} ms (median {median:.1})"),
            "< 50 ms",
            p99 < TARGET_MS,
        ))
    }
}
