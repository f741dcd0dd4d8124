//! Reads the folders that hooks point to.
//!
//! One outside the roots does not become a root: it is read only when a hook points to it, and no
//! job reaches it.

use std::path::Path;
use std::time::{Duration, Instant};

use hangar_api::ingest::IngestReport;
use hangar_api::jobs::JobClass;
use hangar_api::watch::WatchEventKind;
use hangar_catalog::folders::{Standing, is_installed};
use hangar_local::is_home_or_above;
use hangar_local::nudges::FolderNudge;
use hangar_scanner::{Whereabouts, signs};
use jiff::Timestamp;
use tokio::task::spawn_blocking;
use tokio::time::sleep;

use crate::link::State;
use crate::reader::Reader;
use crate::reader::wire::{Folder, Line, Order, Request};
use crate::upload::{self, Fate};
use crate::{Worker, journal, pass};

const GLANCE: Duration = Duration::from_secs(1);

pub async fn heed(worker: &Worker<'_>) {
    loop {
        sleep(GLANCE).await;
        // Until then, a known folder could be taken for a new one.
        if worker.link.state() != State::Up || !worker.checkouts.borrow().has_caught_up {
            continue;
        }
        for nudge in worker.home.take_nudges::<FolderNudge>() {
            if let Err(error) = follow(worker, &nudge).await {
                journal::warn(format_args!("`{}` was not read: {error}", nudge.folder.display()));
            }
        }
    }
}

async fn follow(worker: &Worker<'_>, nudge: &FolderNudge) -> Result<(), pass::Error> {
    let folder = nudge.folder.clone();
    let found = spawn_blocking(move || project_of(&folder)).await.ok().flatten();
    if rescan(worker, &nudge.folder, found.as_ref().map(|it| &*it.top)) && !nudge.is_unknown {
        return Ok(());
    }
    let Some(Whereabouts { top, main, .. }) = found else { return Ok(()) };
    // An agent's worktree is soon gone, and outside the roots nothing would notice.
    let root = main.filter(|main| signs::is_repository(main)).unwrap_or_else(|| top.clone());
    let is_wanted = {
        let checkouts = worker.checkouts.borrow();
        let up_to_top = nudge.folder.ancestors().take_while(|it| it.starts_with(&top));
        (nudge.is_unknown || worker.home.is_enrolled(&root))
            && worker.policy.borrow().classes.contains(&JobClass::Read)
            && !is_home_or_above(&root)
            && !checkouts.followed.contains_key(&root)
            && !up_to_top.chain([&*root]).any(|it| checkouts.is_excluded(it))
    };
    if is_wanted && read(worker, &root).await? {
        worker.home.remember_enrolled(&root);
        if nudge.is_unknown {
            journal::info(format_args!("Enrolled: {}", root.display()));
        }
        if worker.roots.borrow().contain(&root) {
            worker.agenda.borrow_mut().search(Instant::now());
        }
    }
    Ok(())
}

/// Plans the reading of the checkout that holds `folder`, and tells whether there is one.
fn rescan(worker: &Worker<'_>, folder: &Path, root: Option<&Path>) -> bool {
    let checkouts = worker.checkouts.borrow();
    let nearest = folder.ancestors().find_map(|it| checkouts.followed.get_key_value(it));
    let is_apart = |outer: &Path| {
        root.is_some_and(|root| !outer.starts_with(root) && signs::is_repository(root))
    };
    let Some((project, followed)) = nearest.filter(|(it, _)| !is_apart(it)) else { return false };
    let kind = match followed.standing {
        Standing::Plain => WatchEventKind::FilesChanged,
        Standing::Repository | Standing::Member => WatchEventKind::GitChanged,
    };
    worker.agenda.borrow_mut().change(project, kind, Instant::now());
    true
}

/// Its repository or, outside one, the folder itself if it has a project's own files.
fn project_of(folder: &Path) -> Option<Whereabouts> {
    let folder = dunce::canonicalize(folder).ok()?;
    if let Some(top) = Whereabouts::top_of(&folder).filter(|top| !is_home_or_above(top)) {
        return Some(Whereabouts::read(top));
    }
    if folder.iter().any(|name| is_installed(&name.to_string_lossy())) {
        return None;
    }
    let mut entries = signs::read_dir(&folder).ok()?.flatten();
    let is_marked = entries.any(|entry| signs::is_marker(&entry.file_name().to_string_lossy()));
    is_marked.then_some(Whereabouts { top: folder, main: None, remote: None })
}

/// Tells whether the server stored it.
async fn read(worker: &Worker<'_>, root: &Path) -> Result<bool, pass::Error> {
    let only = || vec![Folder(root.to_owned())];
    let request = Request {
        roots: only(),
        cache: worker.cache.clone().map(Folder),
        only: Some(only()),
        known: Vec::new(),
        excluded: worker.checkouts.borrow().excluded.iter().cloned().collect(),
        refreshes_blocks: false,
    };
    let scanned_at = Timestamp::now();
    let mut reader = Reader::start(worker.reader_arguments, Order::Read(request), true).await?;
    let facts = loop {
        match reader.next().await? {
            Line::Read(reading) if reading.folder.0 == root => break reading.facts,
            Line::Done(_) => return Ok(false),
            _ => {}
        }
    };
    drop(reader);
    let (client, mut saved) = (worker.link.client(), IngestReport::default());
    let fate = upload::send(&client, scanned_at, &[&*facts], &mut saved).await?.pop();
    if let Some(Fate::Refused { cause, .. }) = &fate {
        journal::warn(format_args!("`{}` was not stored: {cause}", root.display()));
    }
    Ok(matches!(fate, Some(Fate::Stored)))
}
