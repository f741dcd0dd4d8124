//! Addresses that stay on the machine.

use url::{Host, Url};

pub fn is_loopback(url: &Url) -> bool {
    match url.host() {
        Some(Host::Ipv4(address)) => address.is_loopback(),
        Some(Host::Ipv6(address)) => address.is_loopback(),
        host => host == Some(Host::Domain("localhost")),
    }
}

/// None unless it is a web page on loopback, with no user or password.
pub fn page(typed: &str) -> Option<Url> {
    let is_bare = |it: &Url| it.username().is_empty() && it.password().is_none();
    Url::parse(typed.trim())
        .ok()
        .filter(|it| matches!(it.scheme(), "http" | "https") && is_loopback(it) && is_bare(it))
}
