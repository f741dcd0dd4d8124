//! Packages from Maven repositories, whether Maven or Gradle asks for them.

mod catalog;
mod gradle;
mod pom;
pub mod script;

use hangar_api::dependencies::Ecosystem;

use super::lock::LockFormat;
use super::workspace::Need;
use super::{Reader, ranges};
use crate::files::File;

pub const READER: Reader = Reader {
    ecosystem: Ecosystem::Maven,
    is_manifest: |_, name| {
        matches!(name, "pom.xml" | "build.gradle" | "build.gradle.kts")
            || name.ends_with(catalog::ENDING)
    },
    locks: &[LockFormat { name: "gradle.lockfile", manager: "gradle", read: gradle::read_lock }],
    workspaces: |files, manifests| {
        let (poms, others): (Vec<&File>, Vec<&File>) =
            manifests.iter().partition(|file| file.name() == "pom.xml");
        let mut workspaces = pom::workspaces(files, &poms);
        workspaces.extend(gradle::workspaces(files, &others));
        workspaces
    },
};

/// A plain version is the one that is used; brackets hold a range, or one version.
fn need(name: &str, version: Option<&str>, dev: bool) -> Need {
    let is_moving =
        |it: &&str| matches!(*it, "LATEST" | "RELEASE" | "_" | "") || it.starts_with("latest.");
    let bare =
        version.map(|it| it.strip_prefix('[').and_then(|it| it.strip_suffix(']')).unwrap_or(it));
    let pin =
        bare.filter(|it| !is_moving(it)).and_then(|it| ranges::exact(it.trim_end_matches("!!"), 0));
    Need::new(name, version, dev).pinned(pin)
}
