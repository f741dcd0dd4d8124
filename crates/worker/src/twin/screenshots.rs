//! Offers the critic each picture that is put into `screenshots/PROJECT/` in Hangar's home.

use std::collections::HashSet;
use std::fs::{self, DirEntry};
use std::path::{Path, PathBuf};
use std::time::{Duration, SystemTime};

use hangar_api::critiques::{MAX_SCREENSHOT_BYTES, ScreenshotQuery};
use hangar_api::jobs::JobClass;
use hangar_api::refusal::RefusalCode;
use tokio::time::sleep;

use crate::link::{State, refusal_code};
use crate::{Worker, journal};

const GLANCE: Duration = Duration::from_secs(5);
/// Until there is a model or a criterion, or fewer wait.
const AFTER_REFUSAL: Duration = Duration::from_secs(300);
/// A newer one may still be being written, and an older one is of no more interest.
const AGES: std::ops::Range<Duration> = Duration::from_secs(2)..Duration::from_hours(7 * 24);
const ENDINGS: [&str; 4] = ["png", "jpg", "jpeg", "webp"];

fn entries(folder: &Path) -> impl Iterator<Item = DirEntry> + use<> {
    fs::read_dir(folder).into_iter().flatten().flatten()
}

fn pictures(folder: &Path) -> HashSet<(PathBuf, SystemTime)> {
    let files = entries(folder).flat_map(|project| entries(&project.path()));
    let picture = |file: DirEntry| {
        let (path, metadata) = (file.path(), file.metadata().ok().filter(|it| it.is_file())?);
        let (ending, modified) =
            (path.extension()?.to_str()?.to_lowercase(), metadata.modified().ok()?);
        (ENDINGS.contains(&&*ending) && AGES.contains(&modified.elapsed().ok()?))
            .then_some((path, modified))
    };
    files.filter_map(picture).collect()
}

pub async fn run(worker: &Worker<'_>) {
    let mut offered = HashSet::new();
    loop {
        worker.link.until(|state| state == State::Up).await;
        let mut pause = GLANCE;
        let present = pictures(&worker.home.screenshots());
        offered.retain(|it| present.contains(it));
        let may_read = worker.policy.borrow().classes.contains(&JobClass::Read);
        for picture in present.into_iter().filter(|_| may_read) {
            if offered.contains(&picture) || offer(worker, &picture.0).await {
                offered.insert(picture);
            } else {
                pause = AFTER_REFUSAL;
            }
        }
        sleep(pause).await;
    }
}

/// Returns whether that is the end of it.
async fn offer(worker: &Worker<'_>, file: &Path) -> bool {
    let name = |path: &Path| path.file_name().unwrap_or_default().to_string_lossy().into_owned();
    let query = ScreenshotQuery {
        project: file.parent().map(name).unwrap_or_default(),
        name: Some(name(file)),
    };
    let fits = fs::metadata(file).is_ok_and(|it| it.len() <= MAX_SCREENSHOT_BYTES as u64);
    let cause = match fits.then(|| fs::read(file)) {
        None => "It is larger than 3.5 MB".to_owned(),
        Some(Err(error)) => error.to_string(),
        Some(Ok(image)) => match worker.link.client().offer_screenshot(&query, image).await {
            Ok(()) => return true,
            Err(error)
                if matches!(
                    refusal_code(&error),
                    Some(RefusalCode::InvalidInput | RefusalCode::NotFound)
                ) =>
            {
                error.to_string()
            }
            Err(_) => return false,
        },
    };
    journal::warn(format_args!("`{}` is not judged. {cause}", file.display()));
    true
}
