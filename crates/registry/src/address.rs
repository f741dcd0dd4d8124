//! A service's base address.

use std::fmt;

use url::Url;

/// It may hold a mirror's credentials, which are sent to that mirror and never printed.
#[derive(Clone)]
pub struct Address(Url);

impl Address {
    pub fn parse(text: &str) -> Option<Self> {
        let url = Url::parse(text).ok()?;
        let is_base = url.has_host() && url.query().is_none() && url.fragment().is_none();
        (is_base && matches!(url.scheme(), "http" | "https")).then_some(Self(url))
    }

    /// The address of `path`, which starts with a slash and is already encoded.
    pub fn join(&self, path: &str) -> String {
        format!("{}{path}", self.0.as_str().trim_end_matches('/'))
    }

    /// The path of a link that a reply gives, unless it leads somewhere else.
    pub fn path_of<'a>(&self, link: &'a str) -> Option<&'a str> {
        link.strip_prefix(&self.to_string()).filter(|path| path.starts_with('/'))
    }

    pub fn is_encrypted(&self) -> bool {
        self.0.scheme() == "https"
    }

    pub fn is_loopback(&self) -> bool {
        hangar_catalog::loopback::is_loopback(&self.0)
    }
}

impl fmt::Display for Address {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        let origin = self.0.origin().ascii_serialization();
        write!(f, "{origin}{}", self.0.path().trim_end_matches('/'))
    }
}

impl fmt::Debug for Address {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        fmt::Display::fmt(self, f)
    }
}
