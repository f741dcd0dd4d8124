//! The address that a link or a code should lead to.

use std::net::Ipv4Addr;

use hangar_api::DEFAULT_PORT;
use url::Url;

use crate::database::sql::Sql;
use crate::http::error::ApiResult;

/// Interfaces that lead to containers and virtual machines, and not to the owner's other devices.
const VIRTUAL_INTERFACES: [&str; 11] =
    ["docker", "br-", "veth", "virbr", "vmnet", "vboxnet", "bridge", "cni", "podman", "lxc", "lxd"];

/// What the maker of a link knows of the server's address.
#[derive(Debug, Clone, Copy, Default)]
pub struct LinkBase<'a> {
    /// Set by the owner; it always wins.
    pub public_url: Option<&'a str>,
    /// An address at which the server is known to answer now.
    pub own_url: Option<&'a str>,
}

impl LinkBase<'_> {
    pub(super) async fn resolve(self, db: &impl Sql) -> ApiResult<String> {
        let origin: Option<String> =
            db.value("SELECT max(first_signin_origin) FROM installation", &[]).await?;
        Ok(self.choose(origin.as_deref()))
    }

    fn choose(self, first_signin_origin: Option<&str>) -> String {
        // A remembered number may have been handed to another device since, and localhost may have an old port.
        let remembered =
            first_signin_origin.filter(|origin| self.own_url.is_none() || is_lasting_name(origin));
        match self.public_url.or(remembered).or(self.own_url) {
            Some(url) => url.trim_end_matches('/').to_owned(),
            None => format!("http://localhost:{DEFAULT_PORT}"),
        }
    }
}

fn is_lasting_name(origin: &str) -> bool {
    !is_loopback(origin) && Url::parse(origin).is_ok_and(|url| url.domain().is_some())
}

pub fn is_loopback(origin: &str) -> bool {
    Url::parse(origin).is_ok_and(|url| hangar_catalog::loopback::is_loopback(&url))
}

/// How other devices on the network would reach a server that listens on every interface here.
pub fn lan_url(port: u16, is_https: bool) -> Option<String> {
    let interfaces = if_addrs::get_if_addrs().ok()?;
    let addresses = interfaces
        .iter()
        .filter(|interface| interface.is_oper_up() || interface.is_p2p())
        .filter_map(|interface| match interface.ip() {
            std::net::IpAddr::V4(address) => {
                Some((interface.name.as_str(), interface.is_p2p(), address))
            }
            std::net::IpAddr::V6(_) => None,
        });
    let scheme = if is_https { "https" } else { "http" };
    likeliest(addresses).map(|address| format!("{scheme}://{address}:{port}"))
}

/// Takes each interface's name, whether it is a tunnel, and its address.
fn likeliest<'a>(interfaces: impl Iterator<Item = (&'a str, bool, Ipv4Addr)>) -> Option<Ipv4Addr> {
    let is_virtual = |name: &str| {
        VIRTUAL_INTERFACES.iter().any(|prefix| name.to_lowercase().starts_with(prefix))
    };
    interfaces
        .filter(|(name, _, address)| {
            !address.is_loopback() && !address.is_link_local() && !is_virtual(name)
        })
        .min_by_key(|(_, is_tunnel, address)| {
            (*is_tunnel, !address.is_private(), address.octets()[0] != 192)
        })
        .map(|(.., address)| address)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_link_takes_the_address_most_likely_to_work() {
        let own = LinkBase { public_url: None, own_url: Some("http://127.0.0.1:5000") };
        assert_eq!(own.choose(Some("http://nas:4173")), "http://nas:4173");
        assert_eq!(own.choose(Some("http://localhost:4173")), "http://127.0.0.1:5000");
        assert_eq!(own.choose(Some("http://192.168.1.9:4173")), "http://127.0.0.1:5000");
        assert_eq!(
            LinkBase::default().choose(Some("http://localhost:8080")),
            "http://localhost:8080"
        );
        let public = LinkBase { public_url: Some("https://hangar.example.com/"), ..own };
        assert_eq!(public.choose(Some("http://nas:4173")), "https://hangar.example.com");
    }

    #[test]
    fn the_home_network_comes_before_tunnels_and_never_a_container_bridge() {
        let interfaces = [
            ("lo", false, Ipv4Addr::LOCALHOST),
            ("docker0", false, [172, 17, 0, 1].into()),
            ("vEthernet (WSL)", false, [192, 168, 80, 1].into()),
            ("tailscale0", true, [100, 64, 0, 7].into()),
            ("wlan0", false, [10, 0, 0, 23].into()),
        ];
        let among =
            |count| likeliest(interfaces.into_iter().take(count)).map(|address| address.octets());
        assert_eq!(
            [among(3), among(4), among(5)],
            [None, Some([100, 64, 0, 7]), Some([10, 0, 0, 23])]
        );
    }
}
