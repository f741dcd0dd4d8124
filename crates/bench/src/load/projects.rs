//! Made-up projects, each with the facts of one of the real repositories and an identity of its own.

use jiff::{SignedDuration, Timestamp};
use serde_json::{Value, json};

use crate::agents::chance;

pub const MACHINES: u64 = 20;
pub const PACKAGES: u64 = 20_000;
pub const DEPENDENCIES: usize = 100;
pub const VERSIONS: [&str; 3] = ["1.0.0", "1.1.0", "2.0.0"];
const SYLLABLES: [&str; 24] = [
    "ba", "cel", "dor", "fi", "gan", "hu", "jas", "ke", "lim", "mo", "nar", "pe", "qui", "ros",
    "sa", "tel", "ul", "va", "wen", "xi", "yor", "zu", "bri", "sto",
];

/// A different one for each number below 24 to the power of `length`.
fn word(number: u64, length: u32) -> String {
    (0..length).map(|place| SYLLABLES[(number / 24_u64.pow(place) % 24) as usize]).collect()
}

/// One of `count`, of which the first are drawn far more often than the rest (Zipf's law).
fn popular(seed: u64, count: u64) -> u64 {
    (count as f64).powf(chance(seed)) as u64 - 1
}

pub fn name(project: u64) -> String {
    word(project, 3)
}

pub fn path(project: u64) -> String {
    format!("/home/dev/code/{}", name(project))
}

pub fn package(number: u64) -> String {
    word(number, 4)
}

/// Drawn as the words of descriptions are.
pub fn described_word(seed: u64) -> String {
    word(popular(seed, 10_000), 3) + "n"
}

fn commit_id(project: u64, commit: u64) -> String {
    format!("{project:020x}{commit:020x}")
}

pub struct Projects {
    templates: Vec<Value>,
    now: Timestamp,
}

impl Projects {
    /// `scanned` are checkouts with a history.
    pub fn like(mut scanned: Vec<Value>) -> Self {
        scanned.iter_mut().for_each(|template| template["dependencies"] = Value::Null);
        Self { templates: scanned, now: Timestamp::now() }
    }

    /// Each edition has one more commit, and in one project of ten another version of a package.
    pub fn document(&self, projects: &[u64], edition: u64) -> Vec<u8> {
        let checkouts =
            Value::from_iter(projects.iter().map(|project| self.checkout(*project, edition)));
        json!({ "format": 1, "os": "linux", "projects": checkouts }).to_string().into_bytes()
    }

    fn checkout(&self, project: u64, edition: u64) -> Value {
        let mut checkout = self.templates[project as usize % self.templates.len()].clone();
        let words = Vec::from_iter((0..10).map(|place| described_word(project << 8 | place)));
        checkout["path"] = path(project).into();
        checkout["name"] = name(project).into();
        checkout["manifest_name"] = name(project).into();
        checkout["description"] = words.join(" ").into();
        checkout["dependencies"] =
            dependencies(project, if project.is_multiple_of(10) { edition } else { 0 });

        let age = SignedDuration::from_hours((chance(project) * 3.0 * 365.0 * 24.0) as i64);
        let at = json!(if edition == 0 { self.now - age } else { self.now });
        let (git, commits) = (&mut checkout["git"], 100 + project % 900 + edition);
        git["remote"] = format!("https://example.com/dev/{}", name(project)).into();
        git["root_commit"]["id"] = commit_id(project, 0).into();
        git["commits"] = commits.into();
        git["unpushed"] = u64::from(project.is_multiple_of(7)).into();
        git["head"] = commit_id(project, commits).into();
        git["branch_tips"] = json!([git["head"]]);
        git["last_commit_at"] = at.clone();
        for (back, commit) in (0..).zip(git["recent_commits"].as_array_mut().into_iter().flatten())
        {
            commit["id"] = commit_id(project, commits - back).into();
            commit["at"] = if back < edition { at.clone() } else { json!(self.now - age) };
        }
        checkout
    }
}

fn dependencies(project: u64, upgrades: u64) -> Value {
    let mut chosen = Vec::new();
    for drawn in (project << 16..).map(|seed| popular(seed, PACKAGES)) {
        if !chosen.contains(&drawn) {
            chosen.push(drawn);
        }
        if chosen.len() == DEPENDENCIES {
            break;
        }
    }
    Value::from_iter((0..).zip(chosen).map(|(place, number)| {
        let version = VERSIONS[(project + number + if place == 0 { upgrades } else { 0 }) as usize % VERSIONS.len()];
        json!({ "ecosystem": "npm", "name": package(number), "version": version, "direct": place < 20, "source": "registry" })
    }))
}
