//! Makes many projects of a middling size, each with its own name, history and lockfile.

use std::fs::{self, File};
use std::path::Path;

use anyhow::Result;
use serde_json::{Map, Value, json};

use crate::corpus::Repository;
use crate::runner::Runner;

pub const PACKAGES: usize = 300;
const DIRECT_PACKAGES: usize = 20;
const COMMITS: u64 = 30;
const PER_SHELF: usize = 100;

/// Makes them in `folder/0`, `folder/1` and so on, a hundred to each.
pub fn projects(runner: &Runner, folder: &Path, count: usize) -> Result<Vec<Repository>> {
    let mut repositories = Vec::new();
    for number in 0..count {
        let path = folder.join((number / PER_SHELF).to_string()).join(name(number));
        fs::create_dir_all(&path)?;
        repositories.push(Repository { path, commits: COMMITS });
    }
    for (shelf, repositories) in repositories.chunks(PER_SHELF).enumerate() {
        let git = |arguments| repositories.iter().map(move |it| runner.git(&it.path, arguments));
        runner.time(git("init --template= --initial-branch=main"))?;
        let streams = tempfile::tempdir_in(&runner.home)?;
        let mut imports: Vec<_> = git("-c fastimport.unpackLimit=0 fast-import --quiet").collect();
        for (place, import) in imports.iter_mut().enumerate() {
            let stream = streams.path().join(place.to_string());
            fs::write(&stream, history(shelf * PER_SHELF + place))?;
            import.stdin(File::open(stream)?);
        }
        runner.time(imports)?;
        runner.time(git("reset --hard"))?;
    }
    Ok(repositories)
}

fn name(number: usize) -> String {
    format!("project-{number}")
}

/// In the format of `git fast-import`. Each commit adds a source file.
fn history(number: usize) -> String {
    let data = |text: &str| format!("data {}\n{text}\n", text.len());
    let file = |path: &str, text: &str| format!("M 644 inline {path}\n{}", data(text));
    let mut stream = String::new();
    for commit in 0..COMMITS {
        let date = 1_700_000_000 + commit * 86_400;
        stream +=
            &format!("commit refs/heads/main\ncommitter Dev <dev@example.com> {date} +0000\n");
        stream += &data(&format!("Add part {commit} of {}", name(number)));
        stream += &file(&format!("src/part{commit}.ts"), &format!("export default {number};"));
        if commit == 0 {
            let (manifest, lockfile) = npm_files(number);
            stream += &file("package.json", &format!("{manifest:#}"));
            stream += &file("package-lock.json", &format!("{lockfile:#}"));
            stream += &file("README.md", &format!("Reads the tide tables of harbour {number}."));
        }
    }
    stream
}

/// Neighbouring projects share most of their packages, as real ones do.
fn npm_files(number: usize) -> (Value, Value) {
    let version = format!("1.{}.0", number % 10);
    let names = (number..number + PACKAGES).map(|package| format!("package-{package}"));
    let range = |name| (name, json!(format!("^{version}")));
    let direct: Map<_, _> = names.clone().take(DIRECT_PACKAGES).map(range).collect();
    let manifest =
        json!({"name": name(number), "scripts": {"dev": "vite"}, "dependencies": direct});
    let locked = |name| {
        let resolved = format!("https://example.com/{name}/-/{name}-{version}.tgz");
        let integrity = format!("sha512-{}==", "A".repeat(86));
        let package = json!({"version": version, "resolved": resolved, "integrity": integrity});
        (format!("node_modules/{name}"), package)
    };
    let mut packages: Map<_, _> = names.map(locked).collect();
    packages.insert(String::new(), manifest.clone());
    (manifest, json!({"lockfileVersion": 3, "packages": packages}))
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::corpus::Corpus;

    #[test]
    fn git_finds_the_promised_commits_and_a_clean_tree() {
        let runner = Runner::new().unwrap();
        let made = projects(&runner, &runner.home, 2).unwrap();
        runner.time([runner.git(&runner.home, "init 0/unborn")]).unwrap();
        let corpus = Corpus::read(&runner.home.join("0"), &runner).unwrap();
        assert_eq!((corpus.repositories.len(), corpus.commits()), (2, 2 * COMMITS));
        let status = runner.time([runner.git(&made[1].path, "status --porcelain")]).unwrap();
        assert_eq!(status.outputs, [""]);
    }
}
