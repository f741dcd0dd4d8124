mod bundles;
mod copies;
mod finding;
mod reading;
mod tiers;

use std::collections::BTreeMap;
use std::fs;
use std::path::{Path, PathBuf};

use hangar_api::handoff::{Handoff, HandoffOrder, HandoffTarget, HandoffTier};
use hangar_history::{Step, Stores};
use hangar_mocks::histories::{Format, Recorder, Step as Played};
use tempfile::TempDir;

use crate::{Delivery, Error, Finder, Parcel};

const AGENTS: [HandoffTarget; 4] = [
    HandoffTarget::ClaudeCode,
    HandoffTarget::Codex,
    HandoffTarget::Gemini,
    HandoffTarget::Opencode,
];
const SOURCE: &str = "5e551011-0000-4000-8000-00000000aaaa";
const WORK: [Played; 5] = [
    Played::Hook("A rule from memory"),
    Played::Prompt("Fix the cart"),
    Played::Shell { command: "npm test", output: "3 passed", code: 0 },
    Played::Echo("Bookkeeping"),
    Played::Reply("It is fixed."),
];

/// A home with a project.
struct Desk {
    _scratch: TempDir,
    home: PathBuf,
    shop: PathBuf,
    stores: Stores,
}

impl Desk {
    fn new() -> Self {
        let scratch = TempDir::new().unwrap();
        let home = dunce::canonicalize(scratch.path()).unwrap();
        let shop = home.join("shop");
        fs::create_dir(&shop).unwrap();
        Self { _scratch: scratch, stores: Stores::new(&home, |_| None), home, shop }
    }

    fn record(&self, format: Format, session: &str, steps: &[Played]) -> Recorder {
        let mut recorder = Recorder::new(format, &self.home, session, &self.shop);
        recorder.play(steps);
        recorder
    }

    fn start_opencode(&self) {
        self.record(Format::Opencode, "ses_earlier", &[Played::Echo("")]);
    }

    fn finder(&self) -> Finder<'_> {
        Finder { stores: &self.stores, admits: &|_| true }
    }

    fn read(&self, id: &str) -> Parcel {
        Parcel::read(&self.finder().by_id(id).unwrap()).unwrap()
    }

    fn send(
        &self,
        parcel: Parcel,
        order: &HandoffOrder,
        file: Option<&str>,
    ) -> Result<Handoff, Error> {
        let file = file.map(|name| self.home.join(name));
        parcel.send(&Delivery { order, stores: &self.stores, folder: None, file })
    }

    fn hand(&self, target: HandoffTarget, tier: HandoffTier) -> Handoff {
        self.send(self.read(SOURCE), &order(target, tier), None).unwrap()
    }

    /// Every file and folder, with its bytes. SQLite's side files come and go.
    fn contents(&self) -> BTreeMap<PathBuf, Vec<u8>> {
        fn walk(folder: &Path, found: &mut BTreeMap<PathBuf, Vec<u8>>) {
            for path in fs::read_dir(folder).unwrap().map(|entry| entry.unwrap().path()) {
                if path.is_dir() {
                    walk(&path, found);
                }
                if !path.to_string_lossy().contains(".db-") {
                    found.insert(path.clone(), fs::read(path).unwrap_or_default());
                }
            }
        }
        let mut found = BTreeMap::new();
        walk(&self.home, &mut found);
        found
    }
}

fn order(target: HandoffTarget, tier: HandoffTier) -> HandoffOrder {
    HandoffOrder {
        digest: <_>::default(),
        id: None,
        target,
        tier: Some(tier),
        keep_turns: None,
        dry_run: false,
    }
}

/// Each step in a line.
fn told(steps: &[Step]) -> Vec<String> {
    let line = |step: &Step| match step {
        Step::Prompt { text } => format!("> {text}"),
        Step::Reply { text } => format!("< {text}"),
        Step::Summary { text } => format!("= {text}"),
        Step::Tool(tool) => format!("{}: {}", tool.name, tool.output.as_deref().unwrap_or("?")),
    };
    steps.iter().map(line).collect()
}
