//! The variables that an example file names and the real files lack.

use std::collections::HashSet;

use hangar_api::runbook::Environment;

use crate::facts::dotenv;
use crate::files::{File, ProjectFiles};
use crate::relative;

#[rustfmt::skip]
pub const EXAMPLES: &[&str] = &[
    ".env.example", ".env.sample", ".env.template", ".env.local.example", ".env.dist",
    "example.env", "env.example",
];

pub fn read(files: &ProjectFiles, folder: &str) -> Option<Environment> {
    let path = |name| relative::join(folder, name);
    let listed = EXAMPLES.iter().find_map(|name| files.get(&path(name)).cloned());
    // A common ignore rule, `.env*`, takes the example along.
    let example = listed.or_else(|| files.probe(&path(EXAMPLES[0])))?;
    let mut seen = HashSet::new();
    let mut expected = names(files, &example)?;
    expected.retain(|name| seen.insert(name.clone()));

    let real = dotenv::local_files(files, folder);
    let present: Option<Vec<_>> = real.iter().map(|file| names(files, file)).collect();
    let present = present.map(|lists| lists.into_iter().flatten().collect::<HashSet<_>>());
    Some(Environment {
        example_file: example.path,
        file: real.into_iter().next().map(|file| file.path),
        expected: expected.len() as u32,
        missing: present.map(|it| expected.into_iter().filter(|name| !it.contains(name)).collect()),
    })
}

fn names(files: &ProjectFiles, file: &File) -> Option<Vec<String>> {
    let text = dotenv::read(files, file)?;
    Some(dotenv::variables(&text).into_iter().map(|(name, _)| name.to_owned()).collect())
}
