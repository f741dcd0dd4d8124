//! Where a server is.

use std::net::{SocketAddr, UdpSocket};

use url::Url;

use crate::Error;

/// A server's address: http or https, without credentials.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct ServerUrl(pub(crate) Url);

impl ServerUrl {
    /// Takes `host:port` to mean plain HTTP.
    pub fn parse(text: &str) -> Result<Self, Error> {
        let text = text.trim();
        let with_scheme =
            if text.contains("://") { text.to_owned() } else { format!("http://{text}") };
        let mut url = Url::parse(&with_scheme).map_err(|error| Error::BadUrl(error.to_string()))?;
        if !matches!(url.scheme(), "http" | "https") {
            return Err(Error::BadUrl("it must start with http:// or https://".into()));
        }
        if !url.username().is_empty() || url.password().is_some() {
            return Err(Error::BadUrl("it must not hold a user or a password".into()));
        }
        url.set_query(None);
        url.set_fragment(None);
        Ok(Self(url))
    }

    pub fn as_str(&self) -> &str {
        self.0.as_str().trim_end_matches('/')
    }

    /// Where agents reach it.
    pub fn mcp_url(&self) -> String {
        format!("{}/mcp", self.as_str())
    }

    /// Whether both lead to one server, as `localhost` and `127.0.0.1` do on one port.
    pub fn is_same_server(&self, other: &Self) -> bool {
        let is_same_port = self.0.port_or_known_default() == other.0.port_or_known_default();
        self == other || (self.is_loopback() && other.is_loopback() && is_same_port)
    }

    /// Whether it leads to `port` of this machine, by any of the machine's addresses.
    pub fn is_local_port(&self, port: u16) -> bool {
        let is_local = |address: &SocketAddr| UdpSocket::bind((address.ip(), 0)).is_ok();
        self.0.port_or_known_default() == Some(port)
            && self.0.socket_addrs(|| None).is_ok_and(|addresses| addresses.iter().any(is_local))
    }

    pub fn is_loopback(&self) -> bool {
        hangar_catalog::loopback::is_loopback(&self.0)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn loopback_is_one_server_only_on_one_port() {
        let url = |text: &str| ServerUrl::parse(text).unwrap();
        assert!(url("localhost:4173").is_same_server(&url("http://127.0.0.1:4173")));
        assert!(!url("localhost:4173").is_same_server(&url("localhost:4174")));
        assert!(!url("https://localhost").is_same_server(&url("http://localhost")));
    }
}
