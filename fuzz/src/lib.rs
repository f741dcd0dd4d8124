//! What each fuzz target does with its input. Any panic is a finding.
//!
//! The targets that read files take a folder written as the scanner's test cases are: each file is
//! a line `=== PATH`, and then its bytes.

use std::fs;
use std::path::{Component, Path};

use hangar_agents::hooks::{AgentHooks, Message, Runner};
use hangar_agents::settings::Places;
use hangar_agents::{Connection, Program, Route};
use hangar_api::capture::{Periods, Site};
use hangar_api::dependencies::Ecosystem;
use hangar_api::programs::AgentProgram;
use hangar_api::runs::Upgrade;
use hangar_catalog::{indexes, osv, remote, versions};
use hangar_history::{Cursor, Detail, Harvest, Limit, Stores};
use hangar_memory::taste::TasteDocument;
use hangar_memory::{grounds, place, predicate, receipt, search, untrusted};
use hangar_runner::{Aim, rewrite};
use hangar_scanner::Options;
use jiff::Timestamp;
use strum::VariantArray;
use tempfile::TempDir;

/// Whatever a person or an agent may type, and a manifest whose constraint is to be raised.
pub fn text(input: &[u8]) {
    for key in hangar_secrets::find(input) {
        hangar_secrets::excerpt(input, &key);
    }
    if let Ok(message) = Message::read(input) {
        message.edited_files();
    }
    let text = &*String::from_utf8_lossy(input);
    hangar_secrets::redact(text);
    hangar_secrets::spans_in(".env", text);
    remote::key(&remote::clean(text));
    indexes::from_variable(text);
    hangar_catalog::text::without_escapes(text);
    TasteDocument::read(text);
    grounds::named_paths(text);
    place::parse(text).ok();
    predicate::syntax::parse(text).ok();
    receipt::sightings(Site::Start, text);
    untrusted::block_up_to(80, untrusted::Origin::Readme, Some(text), text);
    if let Some((typed, body)) = text.split_once('\n') {
        search::Search::parse(typed).and_then(|search| search.excerpt(body, 40));
    }
    for (ecosystem, file) in [
        (Ecosystem::Npm, "package.json"),
        (Ecosystem::Npm, "pnpm-workspace.yaml"),
        (Ecosystem::Pub, "pubspec.yaml"),
        (Ecosystem::Cargo, "Cargo.toml"),
        (Ecosystem::Pypi, "pyproject.toml"),
        (Ecosystem::Pypi, "requirements.txt"),
    ] {
        let upgrade =
            serde_json::json!({ "ecosystem": ecosystem, "name": "pebble", "to": "9.1.0" });
        let upgrade: Upgrade = serde_json::from_value(upgrade).expect("an upgrade");
        rewrite(file, text, &upgrade, Aim::Kept);
    }
}

/// Three versions, one a line, and then an OSV record.
pub fn versions(input: &[u8]) {
    let text = String::from_utf8_lossy(input);
    let [a, b, c, record] = text.splitn(4, '\n').collect::<Vec<_>>()[..] else { return };
    let record = serde_json::from_str::<osv::Record>(record).ok();
    for &ecosystem in Ecosystem::VARIANTS {
        let order = |one, other| versions::order(ecosystem, one, other);
        // Sorting panics over an order that is not total.
        assert_eq!(order(a, b), order(b, a).reverse(), "{ecosystem}");
        if order(a, b).is_le() && order(b, c).is_le() {
            assert!(order(a, c).is_le(), "{ecosystem}");
        }
        versions::gap(ecosystem, a, b);
        osv::assess(ecosystem, "pebble", a, &Vec::from_iter(&record));
    }
}

/// Manifests, lockfiles, READMEs, git's files, instruction files and whatever refers to an asset.
pub fn project(input: &[u8]) {
    let scratch = unpack(input, "app");
    let folder = scratch.path().join("app");
    let options = Options { home: Some(scratch.path().into()), ..Options::default() };
    hangar_instructions::check(&folder, &options);
    hangar_instructions::directives_of(&folder);
    for file in hangar_instructions::files_with_blocks(&folder) {
        hangar_instructions::remove_blocks(&folder, &file).ok();
    }
}

/// A home with the agents' histories, and a bundle.
pub fn history(input: &[u8]) {
    let home = unpack(input, "");
    hangar_handoff::Parcel::open(&home.path().join("bundle")).ok();
    let stores = Stores::new(home.path(), |_| None);
    let always = Some(Timestamp::MIN);
    let periods = Periods { receipts: always, facts: always, ..Periods::default() };
    for transcript in AgentProgram::VARIANTS.iter().flat_map(|it| stores.transcripts(*it)).flatten()
    {
        transcript.glance().ok();
        transcript.conversation(Detail::Everything).ok();
        let Ok(Some(head)) = transcript.head() else { continue };
        let locate = |path: &Path| path.strip_prefix(&head.folder).ok().map(Path::to_owned);
        let mut harvest = Harvest::new(&head, &locate, periods);
        transcript.read(&head, &Cursor::default(), Limit::NONE, |event| harvest.add(event)).ok();
    }
}

/// A home with the agents' settings, which get an entry and hooks and then lose them.
pub fn settings(input: &[u8]) {
    let home = unpack(input, "");
    let places = Places::new(home.path(), |_| None);
    let route = Route::Bridge { command: "hangar".into(), variables: Default::default() };
    let connection = Connection { route, key: "key".to_owned().into() };
    for target in Program::ALL.map(|it| places.for_user(it)).iter().filter(|it| it.file.exists()) {
        target.install(&connection).and_then(|()| target.remove()).ok();
    }
    let runner = Runner { program: home.path().join("hangar"), home: None };
    for agent in AgentProgram::VARIANTS.iter().filter(|it| places.has((**it).into())) {
        let hooks = AgentHooks::new(&places, *agent);
        hooks.status(&runner);
        hooks.install(&runner).and_then(|()| hooks.remove()).ok();
    }
}

/// Writes the files of `input` below `folder` of a new scratch folder, and nowhere else.
fn unpack(input: &[u8], folder: &str) -> TempDir {
    let scratch = tempfile::tempdir().expect("a scratch folder");
    let starts = Vec::from_iter(memchr::memmem::find_iter(input, "=== ").chain([input.len()]));
    for file in starts.windows(2).map(|range| &input[range[0] + 4..range[1]]) {
        let Some(line_end) = memchr::memchr(b'\n', file) else { continue };
        let name = String::from_utf8_lossy(&file[..line_end]);
        if Path::new(&*name).components().all(|part| matches!(part, Component::Normal(_))) {
            let path = scratch.path().join(folder).join(&*name);
            path.parent().map(fs::create_dir_all);
            fs::write(path, &file[line_end + 1..]).ok();
        }
    }
    scratch
}
