//! What each fuzz target does with its input. Any panic is a finding.
//!
//! The targets that read files take a folder written as the scanner's test cases are: each file is
//! a line `=== PATH`, and then its bytes.

use std::fs;
use std::io::Cursor as Bytes;
use std::path::{Component, Path};
use std::sync::LazyLock;

use hangar_agents::hooks::{AgentHooks, Message, Runner};
use hangar_agents::settings::Places;
use hangar_agents::{Connection, Program, Route};
use hangar_api::capture::{Periods, Site};
use hangar_api::dependencies::Ecosystem;
use hangar_api::programs::AgentProgram;
use hangar_api::runs::Upgrade;
use hangar_backup::{BackupReader, BackupWriter, Manifest};
use hangar_catalog::{indexes, osv, remote, versions};
use hangar_history::{Cursor, Detail, Harvest, Limit, Stores};
use hangar_memory::taste::TasteDocument;
use hangar_memory::{grounds, place, predicate, receipt, search, untrusted};
use hangar_mocks::{Fault, Mocks, Service};
use hangar_registry::{PackageVersion, Services, Settings};
use hangar_runner::{Aim, rewrite};
use hangar_scanner::Options;
use jiff::Timestamp;
use strum::VariantArray;
use tempfile::TempDir;
use tokio::runtime::{self, Runtime};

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

/// A home with the agents' histories, a bundle, and the rows of OpenCode's database.
pub fn history(input: &[u8]) {
    let home = unpack(input, "");
    hangar_handoff::Parcel::open(&home.path().join("bundle")).ok();
    if let Ok(rows) = fs::read_to_string(home.path().join("opencode")) {
        store_in_opencode(&rows, &home.path().join(".local/share/opencode")).ok();
    }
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

/// Each line is a part's JSON, or after `m` that of the message which the next parts belong to.
fn store_in_opencode(rows: &str, folder: &Path) -> rusqlite::Result<()> {
    fs::create_dir_all(folder).ok();
    let database = rusqlite::Connection::open(folder.join("opencode.db"))?;
    database.execute_batch(hangar_mocks::histories::OPENCODE_TABLES)?;
    database.execute_batch(
        "INSERT INTO session VALUES ('s', NULL, '/shop', '1.0.0', 1, 1, 'p', 's', '', 'A', NULL)",
    )?;
    let mut message = 0;
    for (id, row) in (1000..).zip(rows.lines()) {
        if let Some(data) = row.strip_prefix('m') {
            message = id;
            database.execute("INSERT INTO message VALUES (?1, 's', ?1, ?1, ?2)", (id, data))?;
        } else {
            database
                .execute("INSERT INTO part VALUES (?1, ?2, 's', ?1, ?1, ?3)", (id, message, row))?;
        }
    }
    Ok(())
}

/// A backup's file; and a manifest with rows, which get the checksum that no fuzzer would guess.
pub fn backup(input: &[u8]) {
    BackupReader::check(Bytes::new(input)).ok();
    let Some(line_end) = memchr::memchr(b'\n', input) else { return };
    let Ok(manifest) = serde_json::from_slice::<Manifest>(&input[..line_end]) else { return };
    let rows = &input[line_end + 1..];
    let mut writer = BackupWriter::start(Vec::new(), &manifest).expect("a write to memory");
    let file = writer.write(rows).and_then(|()| writer.finish()).expect("a write to memory");
    let mut reader = BackupReader::check(Bytes::new(file)).expect("what was written");
    assert_eq!(reader.manifest.tables, manifest.tables);
    let mut read = Vec::new();
    while let Ok((more, is_last)) = reader.next_rows(16) {
        read.extend(more);
        if is_last {
            read.extend(hangar_backup::END_OF_TABLE);
        }
    }
    assert!(rows.starts_with(&read));
}

/// A byte that chooses a registry or OSV, and then its replies in turn, with a NUL between them.
pub fn replies(input: &[u8]) {
    static MOCKS: LazyLock<Mocks> = LazyLock::new(Mocks::start);
    static RUNTIME: LazyLock<Runtime> = LazyLock::new(|| {
        runtime::Builder::new_current_thread().enable_all().build().expect("a runtime")
    });
    let Some((&choice, bodies)) = input.split_first() else { return };
    let ecosystem = Ecosystem::VARIANTS.get(usize::from(choice) % (Ecosystem::VARIANTS.len() + 1));
    let service = ecosystem.map_or(Service::Osv, |it| Service::Registry(*it));
    for body in String::from_utf8_lossy(bodies).rsplit('\0') {
        MOCKS.fail_times(service, Fault::Body(body.into()), 1);
    }
    let variables = MOCKS.variables();
    let settings = Settings::from_variables(|name| variables.get(name).cloned());
    let services = Services::new(&settings.expect("the mocks' addresses"));
    RUNTIME.block_on(async {
        let Some(&ecosystem) = ecosystem else {
            let (name, version) = ("tide".into(), "1.0.0".into());
            services
                .listed(&[PackageVersion { ecosystem: Ecosystem::Npm, name, version }])
                .await
                .ok();
            services.record("GHSA-1").await.ok();
            return;
        };
        let name = match ecosystem {
            Ecosystem::Maven => "example.harbour:tide",
            Ecosystem::Composer | Ecosystem::Go => "harbour.example/tide",
            _ => "tide",
        };
        services.release(ecosystem, name).await.ok();
    });
    MOCKS.recover(service).forget_requests();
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
