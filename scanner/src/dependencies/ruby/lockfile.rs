//! Gemfile.lock. Under `specs:`, four spaces start a locked gem and six one that it needs.

use hangar_api::dependencies::DependencySource;

use crate::dependencies::address;
use crate::dependencies::lock::{self, Lock, Locked};
use crate::problems::Cause;

pub fn read(text: &str) -> Result<Lock, Cause> {
    let mut packages = Vec::new();
    let mut needs: Vec<Vec<&str>> = Vec::new();
    let (mut source, mut is_private, mut is_whole) = (None, false, false);
    for line in text.lines() {
        let content = line.trim();
        if content.is_empty() || content.starts_with('#') {
            continue;
        }
        let (name, rest) = content.split_once(' ').unwrap_or((content, ""));
        match (line.len() - line.trim_start().len(), source) {
            (0, _) => {
                is_whole |= content == "DEPENDENCIES";
                is_private = false;
                source = match content {
                    "GEM" => Some(DependencySource::Registry),
                    "GIT" => Some(DependencySource::Git),
                    "PATH" => Some(DependencySource::Path),
                    _ => None,
                };
            }
            (2, Some(_)) if name == "remote:" => is_private |= !address::is_public(rest),
            (4, Some(source)) => {
                // What follows a hyphen is the platform.
                let version = rest.trim_start_matches('(').split(['-', ')']).next();
                packages.push(Locked {
                    is_private: Some(is_private),
                    ..Locked::new(name, version, source)
                });
                needs.push(Vec::new());
            }
            // Bundler does not lock itself.
            (6, Some(_)) if name != "bundler" => {
                needs.last_mut().into_iter().for_each(|it| it.push(name))
            }
            _ => {}
        }
    }
    if !is_whole {
        return Err(lock::cut_short("the `DEPENDENCIES` section is missing"));
    }
    let needs = needs.into_iter().map(|names| names.into_iter().map(|name| (name, None::<&str>)));
    // The specs are whole if a section follows them; a gem of another platform may be left out.
    Ok(Lock { missing: Vec::new(), ..Lock::linked(packages, needs) })
}
