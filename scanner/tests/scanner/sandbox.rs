//! A scratch home with a `code` folder in it, and git run there with a clean environment.

use std::fs;
use std::path::{Path, PathBuf};
use std::process::{Command, Output};
use std::time::{Duration, SystemTime};

use hangar_api::git::GitFacts;
use hangar_api::scan::{Checkout, ScanDocument};
use hangar_scanner::Options;
use tempfile::TempDir;

const GIT_CONFIG: &str = "[user]\nname = Dev\nemail = dev@example.com\n[init]\ndefaultBranch = main\n\
                          [protocol \"file\"]\nallow = always\n[maintenance]\nauto = false\n";

pub struct Sandbox {
    _scratch: TempDir,
    pub home: Folder,
    pub code: Folder,
}

impl Sandbox {
    pub fn new() -> Self {
        let scratch = TempDir::new().unwrap();
        let path = dunce::canonicalize(scratch.path()).unwrap();
        let home = Folder { home: path.clone(), path };
        home.write(".gitconfig", GIT_CONFIG);
        Self { _scratch: scratch, code: home.folder("code"), home }
    }

    /// A repository in `code` with one commit, of `a.txt`, `b.txt` and `src/c.txt`.
    pub fn repository(&self, name: &str) -> Folder {
        self.repository_with(name, "")
    }

    pub fn repository_with(&self, name: &str, init_flags: &str) -> Folder {
        let repository = self.code.folder(name);
        repository.git(&format!("init {init_flags}"));
        repository.write("a.txt", "a\n").write("b.txt", "b\n").write("src/c.txt", "c\n").commit();
        repository
    }

    /// As `repository`, with its commit pushed to a remote outside `code`.
    pub fn pushed(&self, name: &str) -> Folder {
        self.pushed_with(name, "")
    }

    pub fn pushed_with(&self, name: &str, init_flags: &str) -> Folder {
        let repository = self.repository_with(name, init_flags);
        self.home.git(&format!("init --bare {init_flags} {name}.git"));
        repository.git(&format!("remote add origin ../../{name}.git; push -u origin main"));
        repository
    }

    /// The projects under `code`, relative to it.
    pub fn found(&self) -> Vec<String> {
        self.code.relative(&self.code.scan())
    }
}

pub struct Folder {
    pub path: PathBuf,
    home: PathBuf,
}

impl Folder {
    pub fn folder(&self, name: impl AsRef<Path>) -> Self {
        let path = self.path.join(name).components().collect();
        fs::create_dir_all(&path).unwrap();
        Self { path, home: self.home.clone() }
    }

    pub fn write(&self, file: impl AsRef<Path>, content: impl AsRef<[u8]>) -> &Self {
        let file = self.path.join(file);
        fs::create_dir_all(file.parent().unwrap()).unwrap();
        fs::write(file, content).unwrap();
        self
    }

    /// Writes each of the space-separated files, with a content that suits any format.
    pub fn touch(&self, files: &str) -> &Self {
        for file in files.split_whitespace() {
            self.write(file, if file.ends_with(".json") { "{}" } else { "\n" });
        }
        self
    }

    pub fn remove(&self, name: &str) -> &Self {
        let path = self.path.join(name);
        if path.is_dir() { fs::remove_dir_all(path) } else { fs::remove_file(path) }.unwrap();
        self
    }

    /// Changes a file's date and not its content, so that the index no longer vouches for it.
    pub fn backdate(&self, file: &str) -> &Self {
        let file = fs::File::options().write(true).open(self.path.join(file)).unwrap();
        file.set_modified(SystemTime::UNIX_EPOCH + Duration::from_secs(1_600_000_000)).unwrap();
        self
    }

    #[cfg(unix)]
    pub fn link(&self, name: &str, target: impl AsRef<Path>) -> &Self {
        std::os::unix::fs::symlink(target, self.path.join(name)).unwrap();
        self
    }

    pub fn command(&self, arguments: &str) -> Command {
        let mut git = Command::new("git");
        git.current_dir(&self.path).args(arguments.split_whitespace()).env_clear();
        git.envs(std::env::vars_os().filter(|(name, _)| name == "PATH" || name == "SYSTEMROOT"));
        git.env("HOME", &self.home).env("GIT_CONFIG_NOSYSTEM", "1");
        git
    }

    pub fn try_git(&self, arguments: &str) -> Output {
        self.command(arguments).output().unwrap()
    }

    /// Runs git commands separated by `;`, and gives the last one's output.
    pub fn git(&self, commands: &str) -> String {
        let outputs = commands.split(';').map(|arguments| succeed(&mut self.command(arguments)));
        outputs.collect::<Vec<_>>().pop().unwrap()
    }

    pub fn commit(&self) -> &Self {
        let count = self.git("rev-list --all --count");
        self.git(&format!("add -A; commit --allow-empty -m Change-{count}"));
        self
    }

    pub fn commit_at(&self, seconds: i64, message: &str) -> &Self {
        self.git("add -A");
        let mut commit = self.command("commit --allow-empty -m");
        succeed(commit.arg(message).env("GIT_COMMITTER_DATE", format!("@{seconds} +0000")));
        self
    }

    pub fn options(&self) -> Options {
        Options { home: Some(self.home.clone()), ..Options::default() }
    }

    pub fn scan(&self) -> ScanDocument {
        self.scan_with(&self.options())
    }

    pub fn scan_with(&self, options: &Options) -> ScanDocument {
        hangar_scanner::scan(std::slice::from_ref(&self.path), options, &|_| {})
    }

    pub fn relative(&self, document: &ScanDocument) -> Vec<String> {
        let inner = |project: &Checkout| {
            let inner = Path::new(&project.path).strip_prefix(&self.path).unwrap();
            inner.to_str().unwrap().replace(std::path::MAIN_SEPARATOR, "/")
        };
        document.projects.iter().map(inner).collect()
    }

    /// This folder's own project.
    pub fn project(&self) -> Checkout {
        self.scan().projects.into_iter().find(|it| Path::new(&it.path) == self.path).unwrap()
    }

    /// Checks that the counts are git's, and that no problem is reported.
    #[track_caller]
    pub fn agrees_with_git(&self) -> GitFacts {
        let project = self.project();
        assert_eq!(project.problems, []);
        let facts = project.git.unwrap();
        assert_eq!(counts(&facts), self.counts_by_git().map(Some));
        facts
    }

    /// Checks that both the scan and git count so many uncommitted and untracked paths.
    #[track_caller]
    pub fn has_status(&self, uncommitted: u32, untracked: u32) {
        let facts = self.agrees_with_git();
        assert_eq!((facts.uncommitted, facts.untracked), (Some(uncommitted), Some(untracked)));
    }

    fn counts_by_git(&self) -> [u32; 5] {
        let count = |revisions: &str| self.git(&format!("rev-list --count {revisions} --"));
        let is_born = self.try_git("rev-parse --verify HEAD").status.success();
        let worktrees = self.git("worktree list --porcelain");
        let heads = worktrees.lines().filter_map(|line| line.strip_prefix("HEAD "));
        let heads: Vec<_> = heads.filter(|id| id.contains(|digit| digit != '0')).collect();
        let status = self.git("--no-optional-locks status --porcelain=v2 -uall --no-renames .");
        let rows = |kinds: &[char]| status.lines().filter(|row| row.starts_with(kinds)).count();
        [
            if is_born { count("HEAD").parse().unwrap() } else { 0 },
            count(&format!("{} --branches --not --remotes", heads.join(" "))).parse().unwrap(),
            rows(&['1', '2', 'u']) as u32,
            rows(&['?']) as u32,
            self.git("stash list").lines().count() as u32,
        ]
    }
}

/// The project that a folder `kestrel` with these files is. An empty content suits any format.
pub fn project_of(files: &[(&str, &str)]) -> Checkout {
    let sandbox = Sandbox::new();
    let folder = sandbox.code.folder("kestrel");
    folder.git("init");
    for (file, content) in files {
        if content.is_empty() {
            folder.touch(file)
        } else {
            folder.write(file, content)
        };
    }
    folder.project()
}

/// A text as editors save it: UTF-8, Latin-1, UTF-16, and with Windows's mark and line ends.
pub fn ways_to_save(text: &str) -> [Vec<u8>; 5] {
    let windows = format!("\u{feff}{}", text.replace('\n', "\r\n"));
    [
        text.into(),
        text.chars().map(|letter| letter as u8).collect(),
        text.encode_utf16().flat_map(u16::to_be_bytes).collect(),
        windows.encode_utf16().flat_map(u16::to_le_bytes).collect(),
        windows.into_bytes(),
    ]
}

/// Commits, unpushed, uncommitted, untracked and stashes.
pub fn counts(facts: &GitFacts) -> [Option<u32>; 5] {
    [facts.commits, facts.unpushed, facts.uncommitted, facts.untracked, facts.stashes]
}

pub fn succeed(command: &mut Command) -> String {
    let output = command.output().unwrap();
    assert!(output.status.success(), "{command:?}: {}", String::from_utf8_lossy(&output.stderr));
    String::from_utf8_lossy(&output.stdout).trim().to_owned()
}
