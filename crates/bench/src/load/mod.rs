//! A catalog of 10,000 projects on 20 machines, with a million dependencies, under 16 clients.

mod projects;
mod traffic;
mod web_app;

use std::ops::Range;
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};
use std::time::{Duration, Instant};

use anyhow::{Context, Result, ensure};
use hangar_api::dependencies::Ecosystem;
use hangar_local::Home;
use hangar_local::postgres::DATABASE;
use hangar_mocks::{Advisory, Mocks, Package};
use serde_json::Value;
use tokio_postgres::{Client, NoTls};

use self::projects::{DEPENDENCIES, MACHINES, PACKAGES, Projects, VERSIONS};
use self::traffic::{Clients, Latencies, Read, Scan};
use crate::memory;
use crate::races::{Figure, Track};
use crate::rig::Rig;

const FEW: u64 = 1000;
const MANY: u64 = 10_000;
const CHANGED: u64 = 4000;
const PER_SCAN: usize = 10;
const READING: Duration = Duration::from_secs(8);
/// For each of 16 readers: 160 reads a second in all.
const PACE: Duration = Duration::from_millis(100);
const TARGET_MS: f64 = 50.0;
const TARGET_RATE: f64 = 200.0;

struct Load<'a> {
    rig: Rig<'a>,
    clients: Arc<Clients>,
    projects: Projects,
    database: Client,
}

pub fn run(track: &Track) -> Result<Vec<Figure>> {
    let mocks = Mocks::start();
    mocks.answer_any(Package::new(VERSIONS));
    for name in (0..PACKAGES).step_by(50).map(projects::package) {
        let advisory =
            Advisory::new(&format!("GHSA-{name}"), Ecosystem::Npm, &name, &VERSIONS[..1]);
        mocks.advise(advisory.severity("HIGH").fixed(VERSIONS[1]));
    }
    let runtime = tokio::runtime::Builder::new_current_thread().enable_all().build()?;
    let load = runtime.block_on(Load::start(track, &mocks))?;
    let mut figures = runtime.block_on(load.reads())?;
    figures.extend(web_app::run(track, &load.rig)?);
    figures.extend(runtime.block_on(load.ingest())?);
    figures.push(load.memory()?);
    figures.push(load.restart(track)?);
    Ok(figures)
}

fn real_checkouts(track: &Track, rig: &Rig) -> Result<Vec<Value>> {
    let mut scan = rig.json(&["scan", &track.corpus.folder.to_string_lossy()])?;
    let mut checkouts: Vec<Value> = serde_json::from_value(scan["projects"].take())?;
    checkouts.retain(|it| it["git"]["root_commit"].is_object() && it["git"]["inner_path"] == "");
    ensure!(!checkouts.is_empty(), "The folder has no repository with its whole history");
    Ok(checkouts)
}

impl<'a> Load<'a> {
    async fn start(track: &'a Track, mocks: &Mocks) -> Result<Self> {
        let rig = Rig::asking(track, "loaded", mocks)?;
        let url = Home::locate(Some(rig.home.clone()))?.cluster().url(DATABASE)?;
        let (database, connection) =
            tokio_postgres::connect(url.context("No database")?.expose(), NoTls).await?;
        tokio::spawn(connection);
        let (clients, projects) =
            (Clients::of(&rig)?, Projects::like(real_checkouts(track, &rig)?));
        Ok(Self { rig, clients, projects, database })
    }

    fn scans(&self, projects: Range<u64>, edition: u64) -> Vec<Scan> {
        let all = Vec::from_iter(projects);
        let scans = all.chunks(PER_SCAN * MACHINES as usize).flat_map(|round| {
            (0..MACHINES).map(move |machine| {
                let own =
                    Vec::from_iter(round.iter().copied().filter(|it| it % MACHINES == machine));
                (machine, self.projects.document(&own, edition))
            })
        });
        scans.collect()
    }

    async fn count(&self, query: &str) -> Result<i64> {
        Ok(self.database.query_one(query, &[]).await?.try_get(0)?)
    }

    async fn grow(&self, added: Range<u64>) -> Result<()> {
        eprintln!("Filling the catalog up to {} projects", added.end);
        self.clients.send(self.scans(added.clone(), 0), "added").await?;
        let rows = self.count("SELECT count(*) FROM dependencies").await?;
        ensure!(rows as usize == added.end as usize * DEPENDENCIES, "It has {rows} dependencies");
        eprintln!("Looking their packages up");
        self.settle().await
    }

    /// Waits for the look-ups, and does what PostgreSQL would do by itself within minutes.
    async fn settle(&self) -> Result<()> {
        self.rig.json(&["enrich"])?;
        self.database.batch_execute("VACUUM ANALYZE").await?;
        Ok(self.database.batch_execute("CHECKPOINT").await?)
    }

    async fn each_read(&self, projects: u64) -> Result<Vec<Latencies>> {
        eprintln!("Reading");
        let mut all = Vec::new();
        for read in Read::ALL {
            let reading = async |length| {
                let began = Instant::now();
                self.clients.read(&[read], projects, None, move || began.elapsed() > length).await
            };
            reading(READING / 8).await?;
            all.push(reading(READING).await?);
        }
        Ok(all)
    }

    async fn reads(&self) -> Result<Vec<Figure>> {
        for rule in ["Keep commits small", "Write the test first", "Never push to main"] {
            self.rig.json(&["notes", "add", rule, "--everywhere"])?;
        }
        self.grow(0..FEW).await?;
        let few = self.each_read(FEW).await?;
        self.grow(FEW..MANY).await?;
        let many = self.each_read(MANY).await?;
        let names = ["Project list", "Search", "A project's page", "Packages", "hangar_context"];
        let figure = |((work, few), many): ((_, &Latencies), &Latencies)| {
            let (p99, median, before) =
                (many.percentile(99), many.percentile(50), few.percentile(50));
            let rate = many.count() as f64 / READING.as_secs_f64();
            let result = format!(
                "p99 {p99:.0} ms, median {median:.1} ms, {:.2}× that with 1,000, {rate:.0}/s",
                median / before
            );
            Figure::measured(
                work,
                result,
                "< 50 ms, ≤ 2×",
                p99 < TARGET_MS && median <= 2.0 * before,
            )
        };
        let each = names.into_iter().zip(&few).zip(&many).map(figure);
        Ok(each.chain([self.paced_reads().await?]).collect())
    }

    async fn paced_reads(&self) -> Result<Figure> {
        let began = Instant::now();
        let is_over = move || began.elapsed() > READING * 2;
        let times = self.clients.read(&Read::ALL, MANY, Some(PACE), is_over).await?;
        let (median, p99) = (times.percentile(50), times.percentile(99));
        let result = format!("p99 {p99:.0} ms, median {median:.1} ms");
        Ok(Figure::measured("All five, at 160 reads/s", result, "< 50 ms", p99 < TARGET_MS))
    }

    /// Projects a second.
    async fn change(&self, scans: Vec<Scan>) -> Result<f64> {
        let began = Instant::now();
        let updated = self.clients.send(scans, "updated").await?;
        ensure!(updated == CHANGED, "{updated} projects were updated");
        Ok(CHANGED as f64 / began.elapsed().as_secs_f64())
    }

    async fn ingest(&self) -> Result<Vec<Figure>> {
        eprintln!("Sending scans");
        let all_rows = "
            SELECT sum((xpath('//count/text()', query_to_xml('SELECT count(*) FROM ' || relid::regclass, false, true, '')))[1]::text::bigint)::bigint
            FROM pg_stat_user_tables";
        let before = self.count(all_rows).await?;
        let unchanged = self.clients.send(self.scans(0..CHANGED, 0), "unchanged").await?;
        ensure!(unchanged == CHANGED, "Only {unchanged} projects were taken as unchanged");
        let added = self.count(all_rows).await? - before;

        let alone = self.change(self.scans(0..CHANGED, 1)).await?;
        self.settle().await?;
        let (scans, is_sent) = (self.scans(0..CHANGED, 2), Arc::new(AtomicBool::new(false)));
        let seen = is_sent.clone();
        let (beside, reads) = tokio::join!(
            async { (self.change(scans).await, is_sent.store(true, Ordering::Relaxed)).0 },
            self.clients.read(&Read::ALL, MANY, Some(PACE), move || seen.load(Ordering::Relaxed)),
        );
        let (beside, reads) = (beside?, reads?);
        let mixed = format!(
            "{beside:.0}/s; reads: median {:.0} ms, p99 {:.0} ms",
            reads.percentile(50),
            reads.percentile(99)
        );
        Ok(vec![
            Figure::measured("Rows from unchanged projects", added.to_string(), "0", added == 0),
            Figure::measured(
                "Changed projects",
                format!("{alone:.0}/s"),
                "≥ 200/s",
                alone >= TARGET_RATE,
            ),
            Figure::measured(
                "The same, beside 160 reads/s",
                mixed,
                "≥ 200/s",
                beside >= TARGET_RATE,
            ),
        ])
    }

    fn memory(&self) -> Result<Figure> {
        let work = "The server's peak memory";
        if !cfg!(target_os = "linux") {
            return Ok(Figure::Skipped { work, reason: "it is measured only on Linux".into() });
        }
        let pid = serde_json::from_value(self.rig.json(&["status"])?["pid"].take())?;
        let peak = memory::of_process(pid, "VmHWM")?;
        Ok(Figure::measured(work, format!("{peak:.0} MB"), "< 100 MB", peak < 100.0))
    }

    /// The slowest round, each from a stopped database.
    fn restart(&self, track: &Track) -> Result<Figure> {
        let mut slowest = 0_f64;
        for _ in 0..track.rounds {
            self.rig.json(&["down"])?;
            slowest = slowest.max(track.runner.time([self.rig.hangar(&["up"])])?.seconds);
        }
        Ok(Figure::measured("hangar up", format!("{slowest:.2} s"), "≤ 2 s", slowest <= 2.0))
    }
}
