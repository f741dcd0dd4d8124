//! Has this machine's model describe a project.

use std::fs::{self, File};
use std::io::Read;
use std::path::Path;

use hangar_api::descriptions::WritingLanguage;
use hangar_api::jobs::{JobFailureCode, JobResult};
use hangar_models::{Model, describe};

use super::{Job, Setback, failure};
use crate::apart;

/// Far more than is sent, so that no key is cut in two before it is masked.
const README_BYTES: u64 = 64 << 10;
const README_NAMES: [&str; 5] =
    ["readme.md", "readme.markdown", "readme.rst", "readme.txt", "readme"];

pub async fn run(
    job: Job<'_>,
    language: WritingLanguage,
    force: bool,
) -> Result<JobResult, Setback> {
    let dossier = job.assignment.dossier.as_ref().ok_or_else(|| {
        failure(
            JobFailureCode::Other,
            "The project is no longer in the catalog",
            "`hangar list` shows those that are",
        )
    })?;
    let folder = job.folder.clone();
    let readme = apart(move || readme(&folder?)).await;
    let prompt = describe::prompt(&dossier.facts, readme.as_deref(), language);
    if !force && dossier.answered == Some(describe::input_hash(&prompt)) {
        return Ok(JobResult::Describe { written: None });
    }
    let (model, ledger) = (Model::of(&job.worker.home)?, job.worker.link.client());
    let written = describe::write(&model, &ledger, &prompt).await?;
    Ok(JobResult::Describe { written: Some(written) })
}

/// Never through a link, which could lead to any file of the owner's.
fn readme(folder: &Path) -> Option<String> {
    let files = fs::read_dir(folder)
        .ok()?
        .flatten()
        .filter(|it| it.file_type().is_ok_and(|it| it.is_file()));
    let ranked = files.filter_map(|file| {
        Some((
            README_NAMES.iter().position(|name| file.file_name().eq_ignore_ascii_case(name))?,
            file.path(),
        ))
    });
    let mut bytes = Vec::new();
    File::open(ranked.min()?.1).ok()?.take(README_BYTES).read_to_end(&mut bytes).ok()?;
    // It may be in UTF-16, as Windows writes it.
    Some(encoding_rs::UTF_8.decode(&bytes).0.replace("\r\n", "\n"))
        .filter(|text| !text.contains('\0'))
}
