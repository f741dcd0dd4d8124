//! The PROJECT argument that several commands take.

use std::path::{self, Path};

use clap::builder::NonEmptyStringValueParser;
use hangar_api::curation::Exclusion;
use hangar_api::projects::{MatchQuery, ProjectMatch};
use hangar_catalog::paths;
use hangar_catalog::text::fold;
use hangar_client::Client;

use crate::failure::{Exit, Failure};
use crate::views::words::count;

#[derive(clap::Args)]
pub struct ProjectArg {
    /// A slug, a name, part of either, or a path
    #[arg(value_parser = NonEmptyStringValueParser::new())]
    project: String,
}

impl From<String> for ProjectArg {
    fn from(project: String) -> Self {
        Self { project }
    }
}

impl ProjectArg {
    /// Whether it is written as only a path can be.
    pub fn is_path(&self) -> bool {
        self.project.starts_with('.') || self.project.contains(path::is_separator)
    }

    /// What was typed, with a path made absolute.
    pub fn as_sent(&self) -> String {
        let typed = self.project.as_str();
        let folder = dunce::canonicalize(Path::new(typed)).ok().filter(|_| self.is_path());
        folder.map_or_else(|| typed.to_owned(), |folder| folder.to_string_lossy().into_owned())
    }

    /// The slug of the one project that is meant. Of several, none is picked.
    pub async fn slug(&self, client: &Client) -> Result<String, Failure> {
        if let Some(slug) = self.listed_slug(client).await? {
            return Ok(slug);
        }
        // This only improves the error, and a server from before exclusions refuses it.
        Err(match self.excluded_slug(client).await {
            Ok(Some(slug)) => Failure::new(
                Exit::Refused,
                format!("`{slug}` is excluded from the catalog"),
                format!("`hangar readmit {slug}` brings it back"),
            ),
            _ => self.no_match(),
        })
    }

    pub async fn slug_even_if_excluded(&self, client: &Client) -> Result<String, Failure> {
        match self.listed_slug(client).await? {
            Some(slug) => Ok(slug),
            None => self.excluded_slug(client).await?.ok_or_else(|| self.no_match()),
        }
    }

    /// Like [`Self::slug`], among the excluded projects.
    pub async fn excluded_slug(&self, client: &Client) -> Result<Option<String>, Failure> {
        let (sent, exclusions) = (self.as_sent(), client.exclusions().await?.items);
        let key = fold(&sent);
        let fit = |Exclusion { slug, name, checkouts, .. }: &Exclusion| {
            if paths::is_absolute(&sent) {
                let above = checkouts.iter().filter(|it| paths::below(&it.path, &sent).is_some());
                return above.map(|place| place.path.len()).max();
            }
            let name = fold(name);
            [slug.contains(&key) || name.contains(&key), name == key, *slug == sent]
                .iter()
                .rposition(|fits| *fits)
        };
        let best = exclusions.iter().filter_map(fit).max();
        let found = exclusions.iter().filter(|it| best.is_some() && fit(it) == best);
        let found: Vec<_> = found
            .map(|it| ProjectMatch {
                slug: it.slug.clone(),
                name: it.name.clone(),
                path: it.checkouts.first().map(|place| place.path.clone()).unwrap_or_default(),
            })
            .collect();
        self.only(&found, found.len())
    }

    async fn listed_slug(&self, client: &Client) -> Result<Option<String>, Failure> {
        let matches = client.match_projects(&MatchQuery { project: self.as_sent() }).await?;
        let key = fold(&self.project);
        let is_whole = |slug: &str, name: &str| slug == key || fold(name) == key;
        // The whole name of an excluded project never means another that merely holds it.
        if !self.is_path()
            && matches.items.first().is_some_and(|it| !is_whole(&it.slug, &it.name))
            && let Ok(excluded) = client.exclusions().await
            && excluded.items.iter().any(|it| is_whole(&it.slug, &it.name))
        {
            return Ok(None);
        }
        self.only(&matches.items, matches.total as usize)
    }

    fn only(&self, found: &[ProjectMatch], total: usize) -> Result<Option<String>, Failure> {
        if found.len() < 2 {
            return Ok(found.first().map(|only| only.slug.clone()));
        }
        let line = |found: &ProjectMatch| format!("\n  {:<24} {}", found.slug, found.path);
        let message = format!(
            "`{}` matches {}:{}",
            self.project,
            count(total, "project"),
            String::from_iter(found.iter().map(line))
        );
        Err(Failure::new(Exit::Refused, message, "Name one by its slug"))
    }

    fn no_match(&self) -> Failure {
        let hint = "`hangar list` shows the catalog, and `hangar scan FOLDER --save` adds to it";
        Failure::new(Exit::Refused, format!("No project matches `{}`", self.project), hint)
    }
}

/// The slug for a `--project` flag that may be left out.
pub async fn optional_slug(
    typed: Option<String>,
    client: &Client,
) -> Result<Option<String>, Failure> {
    match typed {
        Some(typed) => ProjectArg::from(typed).slug(client).await.map(Some),
        None => Ok(None),
    }
}

/// The slug for a `--project` flag that stands for the current folder when it is left out.
pub async fn slug_or_here(typed: Option<String>, client: &Client) -> Result<String, Failure> {
    let is_here = typed.is_none();
    match ProjectArg::from(typed.unwrap_or_else(|| ".".to_owned())).slug(client).await {
        Err(failure) if is_here && failure.exit == Exit::Refused => {
            Err(Failure { hint: "Name the project with --project".to_owned(), ..failure })
        }
        found => found,
    }
}
