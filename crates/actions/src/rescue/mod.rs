//! Saves unbacked work to a file that git or tar can restore, and writes nothing to the project.

mod archive;
mod bundle;
mod destination;
mod error;
mod left_out;
mod notes;
mod steps;
mod workspace;

use std::path::{Path, PathBuf};

use hangar_api::rescue::{RescueContents, RescueFormat, Rescued};
use hangar_scanner::{Options, path_text};

use self::destination::Draft;
pub use self::destination::{is_same_disk, resolve};
pub use self::error::Error;
use self::left_out::Omissions;
pub use self::notes::{contents_text, left_out_lines, notes_file};
use self::steps::Step;
pub use self::steps::script;
pub use self::workspace::clear_abandoned;

pub struct Saved {
    pub rescued: Rescued,
    /// The folders of the repositories that were left out, each to be rescued on its own.
    pub repositories: Vec<PathBuf>,
    /// Why a repository became an archive, if git gave a reason.
    pub git_fault: Option<Error>,
}

/// A draft that has been written and read back.
struct Written {
    format: RescueFormat,
    holds: RescueContents,
    omissions: Omissions,
    steps: Vec<Step>,
}

/// Saves one project into a new file in the folder `to`, which is made if need be.
pub fn save(project: &Path, to: &Path, options: &Options) -> Result<Rescued, Error> {
    Ok(save_in_detail(project, to, options)?.rescued)
}

pub fn save_in_detail(project: &Path, to: &Path, options: &Options) -> Result<Saved, Error> {
    let project = dunce::canonicalize(project).map_err(Error::reading(project))?;
    std::fs::read_dir(&project).map_err(Error::reading(&project))?;
    let draft = Draft::begin(&project, to)?;
    let mut git_fault = None;
    let written = match bundle::write(&project, &draft, options) {
        Ok(Some(written)) => written,
        Ok(None) => archive::write(&project, &draft, options)?,
        // What git cannot read may yet be repaired, so it is kept as it is, `.git` and all.
        Err(fault @ Error::Git { .. }) if project.join(".git").is_dir() => {
            git_fault = Some(fault);
            archive::write(&project, &draft, options)?
        }
        Err(error) => return Err(error),
    };
    let (left_out, repositories) = written.omissions.finish(&project);
    let (folder, bytes) = (format!("{}-restored", draft.name), draft.bytes()?);
    let rescued = draft.publish(written.format, |file| Rescued {
        project: path_text(&project),
        file: path_text(file),
        format: written.format,
        bytes,
        holds: written.holds,
        left_out: left_out.clone(),
        restore: steps::render(&written.steps, &folder, &path_text(file)),
    })?;
    Ok(Saved { rescued, repositories, git_fault })
}

fn tally(count: usize) -> u32 {
    count.try_into().unwrap_or(u32::MAX)
}
