//! The PROJECT argument that several commands take.

use std::path::{self, Path};

use clap::builder::NonEmptyStringValueParser;
use hangar_api::projects::{MatchQuery, ProjectMatch};
use hangar_client::Client;

use crate::failure::{Exit, Failure};
use crate::views::words::count;

#[derive(clap::Args)]
pub struct ProjectArg {
    /// A slug, a name, part of either, or a path
    #[arg(value_parser = NonEmptyStringValueParser::new())]
    project: String,
}

impl ProjectArg {
    /// The slug of the one project that is meant. Of several, none is picked.
    pub async fn slug(&self, client: &Client) -> Result<String, Failure> {
        let typed = self.project.as_str();
        let is_path = typed.starts_with('.') || typed.contains(path::is_separator);
        let folder = dunce::canonicalize(Path::new(typed)).ok().filter(|_| is_path);
        let project =
            folder.map_or_else(|| typed.to_owned(), |folder| folder.to_string_lossy().into_owned());
        let matches = client.match_projects(&MatchQuery { project }).await?;
        match matches.items.as_slice() {
            [only] => Ok(only.slug.clone()),
            [] => {
                let hint =
                    "`hangar list` shows the catalog, and `hangar scan FOLDER --save` adds to it";
                Err(Failure::new(Exit::Refused, format!("No project matches `{typed}`"), hint))
            }
            several => {
                let line = |found: &ProjectMatch| format!("\n  {:<24} {}", found.slug, found.path);
                let message = format!(
                    "`{typed}` matches {}:{}",
                    count(matches.total, "project"),
                    String::from_iter(several.iter().map(line))
                );
                Err(Failure::new(Exit::Refused, message, "Name one by its slug"))
            }
        }
    }
}
