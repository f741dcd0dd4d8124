//! A package as its author published it.

/// Each registry shows as much of it as its format can.
#[derive(Debug, Clone)]
pub struct Package {
    pub(crate) versions: Vec<String>,
    pub(crate) yanked: Vec<String>,
    pub(crate) deprecated: Option<String>,
    pub(crate) published: Option<jiff::Timestamp>,
}

impl Package {
    /// Oldest first.
    pub fn new(versions: impl IntoIterator<Item: Into<String>>) -> Self {
        let versions = versions.into_iter().map(Into::into).collect();
        Self { versions, yanked: Vec::new(), deprecated: None, published: None }
    }

    /// Marks some of its versions as yanked, retracted or unlisted.
    pub fn yanked(self, versions: impl IntoIterator<Item: Into<String>>) -> Self {
        Self { yanked: versions.into_iter().map(Into::into).collect(), ..self }
    }

    /// Packagist and pub take the notice as a successor's name, and PyPI drops its words.
    pub fn deprecated(self, notice: &str) -> Self {
        Self { deprecated: Some(notice.into()), ..self }
    }

    /// Dates all its versions, in the registries whose packages can be upgraded.
    pub fn published(self, at: jiff::Timestamp) -> Self {
        Self { published: Some(at), ..self }
    }

    pub(crate) fn is_yanked(&self, version: &str) -> bool {
        self.yanked.iter().any(|yanked| yanked == version)
    }

    pub(crate) fn available(&self) -> impl DoubleEndedIterator<Item = &str> {
        self.versions.iter().map(String::as_str).filter(|version| !self.is_yanked(version))
    }

    /// The last that is not yanked, and if possible has only numbers.
    pub(crate) fn latest(&self) -> Option<&str> {
        let is_stable =
            |version: &&str| !version.trim_start_matches('v').contains(char::is_alphabetic);
        self.available().rfind(is_stable).or_else(|| self.available().next_back())
    }
}
