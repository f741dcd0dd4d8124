//! The cache is used, and no change to a project or to the cache makes it give another answer.

use std::path::PathBuf;
use std::time::Duration;
use std::{fs, thread};

use hangar_api::scan::{Checkout, ProblemCode, ScanDocument};
use hangar_scanner::Options;
use twox_hash::XxHash3_128;

use crate::sandbox::{Folder, Sandbox};

/// Waits until the files just written are old enough to be trusted.
pub fn settle() {
    thread::sleep(Duration::from_millis(50));
}

impl Sandbox {
    pub fn cached(&self) -> Options {
        Options { cache: Some(self.home.path.join("cache")), ..self.code.options() }
    }

    pub fn undated_scan(&self, options: &Options) -> ScanDocument {
        ScanDocument { scanned_at: None, ..self.code.scan_with(options) }
    }

    /// Checks that a scan with the cache equals one without, now and once it is stored.
    #[track_caller]
    fn agrees(&self) -> Checkout {
        let mut uncached = self.undated_scan(&self.code.options());
        assert_eq!(self.undated_scan(&self.cached()), uncached);
        settle();
        for _ in 0..2 {
            assert_eq!(self.undated_scan(&self.cached()), uncached);
        }
        uncached.projects.remove(0)
    }

    fn entries(&self, stage: &str) -> Vec<PathBuf> {
        let files = fs::read_dir(self.home.path.join("cache/scan")).unwrap();
        let files = files.map(|file| file.unwrap().path());
        files.filter(|file| file.extension().is_some_and(|it| it == stage)).collect()
    }

    /// Plants a word in an entry, so that a scan which shows the word must have used the entry.
    fn forge(&self, stage: &str, word: &str) {
        let file = &self.entries(stage)[0];
        let text = fs::read_to_string(file).unwrap();
        let [format, _, rest] = text.splitn(3, '\n').collect::<Vec<_>>()[..] else { panic!() };
        let rest = rest.replace(word, "forged");
        let checksum = XxHash3_128::oneshot(rest.as_bytes());
        fs::write(file, format!("{format}\n{checksum:032x}\n{rest}")).unwrap();
    }

    /// Whether the files' and the history's entries are still used after `change`.
    fn used_after(&self, change: impl FnOnce()) -> [bool; 2] {
        self.home.folder("cache");
        self.home.remove("cache");
        self.agrees();
        self.forge("files", "falcon");
        self.forge("history", "Dev");
        change();
        settle();
        let project = self.undated_scan(&self.cached()).projects.remove(0);
        [project.name == "forged", project.git.unwrap().authors[0].name == "forged"]
    }
}

fn falcon(sandbox: &Sandbox) -> Folder {
    let repository = sandbox.pushed("kestrel");
    repository.write("package.json", r#"{"name": "falcon"}"#).commit();
    repository
}

#[test]
fn each_stage_is_reused_until_its_own_inputs_change() {
    let sandbox = Sandbox::new();
    let repository = falcon(&sandbox);
    assert_eq!(sandbox.used_after(|| ()), [true, true]);
    assert_eq!(sandbox.used_after(|| _ = repository.write("src/c.txt", "d\n")), [false, true]);
    assert_eq!(sandbox.used_after(|| _ = repository.git("add -A")), [true, true]);
    assert_eq!(sandbox.used_after(|| _ = repository.commit()), [true, false]);
    assert_eq!(sandbox.used_after(|| _ = repository.git("push")), [true, false]);
}

#[cfg(unix)]
#[test]
fn an_edit_that_keeps_size_and_date_is_noticed() {
    let sandbox = Sandbox::new();
    let repository = falcon(&sandbox);
    for name in ["herons", "egrets"] {
        repository.write("package.json", format!(r#"{{"name": "{name}"}}"#));
        repository.backdate("package.json");
        assert_eq!(sandbox.agrees().name, name);
    }
}

#[cfg(unix)]
#[test]
fn a_link_is_followed_anew_through_links_outside_the_project() {
    let sandbox = Sandbox::new();
    let project = sandbox.code.folder("kestrel");
    project.touch("go.mod").write("one.md", "# Heron").write("two.md", "# Egret");
    project.link("README.md", "../../current");
    sandbox.home.link("current", "code/kestrel/one.md");
    assert_eq!(sandbox.agrees().name, "Heron");
    sandbox.home.remove("current").link("current", "code/kestrel/two.md");
    assert_eq!(sandbox.agrees().name, "Egret");
}

#[test]
fn an_ignored_file_that_is_probed_may_come_change_and_go() {
    let sandbox = Sandbox::new();
    let repository = falcon(&sandbox);
    repository.write(".gitignore", ".env").write(".env.example", "ONE=\nTWO=\n");
    let absent = sandbox.agrees().runbook;
    repository.write(".env", "ONE=1\n");
    let first = sandbox.agrees().runbook;
    repository.write(".env", "TWO=1\n");
    assert!(![&absent, &first].contains(&&sandbox.agrees().runbook));
    repository.remove(".env");
    assert_eq!(sandbox.agrees().runbook, absent);
}

#[test]
fn history_follows_replacements_cuts_and_damage() {
    let sandbox = Sandbox::new();
    let repository = falcon(&sandbox);
    let commits = || sandbox.agrees().git.unwrap().commits;
    assert_eq!(commits(), Some(2));
    repository.git("replace --graft HEAD");
    assert_eq!(commits(), Some(1));
    repository.git("config core.useReplaceRefs false");
    assert_eq!(commits(), Some(2));
    repository.git("replace -d HEAD");
    repository.write(".git/shallow", repository.git("rev-parse HEAD") + "\n");
    assert_eq!(commits(), Some(1));
    repository.remove(".git/shallow");
    assert_eq!(commits(), Some(2));

    let root = repository.git("rev-parse HEAD~");
    let object = format!(".git/objects/{}/{}", &root[..2], &root[2..]);
    let whole = fs::read(repository.path.join(&object)).unwrap();
    repository.remove(&object);
    assert_eq!(commits(), None);
    repository.write(&object, &whole);
    assert_eq!(commits(), Some(2));
    repository.write(&object, vec![0; whole.len()]);
    assert_eq!(commits(), None);

    repository.write(&object, &whole).git("repack -ad");
    assert_eq!(commits(), Some(2));
    repository.write(&object, "a damaged copy of what is packed");
    assert_eq!(commits(), Some(2));
    let packs = repository.folder(".git/objects/pack");
    let mut names = fs::read_dir(&packs.path).unwrap().map(|file| file.unwrap().file_name());
    let pack = names.find(|name| name.to_string_lossy().ends_with(".pack")).unwrap();
    let mut bytes = fs::read(packs.path.join(&pack)).unwrap();
    bytes[12..400].fill(0xff);
    packs.remove(pack.to_str().unwrap()).write(pack, bytes);
    assert_eq!(commits(), None);
}

#[test]
fn borrowed_objects_are_watched_where_they_are() {
    let sandbox = Sandbox::new();
    sandbox.pushed("kestrel");
    sandbox.code.remove("kestrel").git("clone --shared ../kestrel.git");
    assert_eq!(sandbox.agrees().git.unwrap().commits, Some(1));
    sandbox.home.remove("kestrel.git/objects").folder("kestrel.git/objects");
    assert_eq!(sandbox.agrees().git.unwrap().commits, None);
}

#[test]
fn a_malformed_file_is_reported_from_the_cache_too() {
    let sandbox = Sandbox::new();
    sandbox.code.folder("kestrel").write("package.json", "{");
    assert_eq!(sandbox.agrees().problems[0].code, ProblemCode::MalformedFile);
    assert_eq!(sandbox.entries("files").len(), 1);
}

#[test]
fn a_damaged_or_unusable_cache_costs_only_time() {
    let sandbox = Sandbox::new();
    falcon(&sandbox);
    sandbox.agrees();
    let entry = &sandbox.entries("files")[0];
    let whole = fs::read_to_string(entry).unwrap();
    for damaged in ["", &whole[..whole.len() / 2], &whole.replace("falcon", "forged")] {
        fs::write(entry, damaged).unwrap();
        sandbox.agrees();
        assert_eq!(fs::read_to_string(entry).unwrap(), whole);
    }
    sandbox.home.remove("cache").write("cache", "a file in the way");
    sandbox.agrees();
}

#[test]
fn scans_at_once_share_a_cache_even_if_one_skips_git() {
    let sandbox = Sandbox::new();
    falcon(&sandbox).write("build/tracked.py", "1").commit();
    settle();
    thread::scope(|scope| {
        for read_git in [true, false, true, false] {
            let sandbox = &sandbox;
            scope.spawn(move || {
                let uncached =
                    sandbox.undated_scan(&Options { read_git, ..sandbox.code.options() });
                let cached = Options { read_git, ..sandbox.cached() };
                (0..10).for_each(|_| assert_eq!(sandbox.undated_scan(&cached), uncached));
            });
        }
    });
}

#[test]
fn the_cache_holds_no_source_and_no_values_and_forgets_what_is_gone() {
    let sandbox = Sandbox::new();
    let repository = falcon(&sandbox);
    repository.write(".gitignore", ".env").write(".env", "KEY=hunter2\n");
    repository.write(".env.example", "KEY=hunter2\n").write("main.js", "hunter2()");
    repository.git("remote set-url origin https://dev:hunter2@example.com/kestrel");
    sandbox.repository("heron");
    sandbox.agrees();
    let entries = || [sandbox.entries("files"), sandbox.entries("history")].concat();
    assert_eq!(entries().len(), 4);
    assert!(entries().iter().all(|entry| !fs::read_to_string(entry).unwrap().contains("hunter2")));

    sandbox.code.remove("heron");
    sandbox.home.backdate("cache/scan/swept");
    sandbox.agrees();
    assert_eq!(entries().len(), 2);
}
