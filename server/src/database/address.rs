//! Connection strings, with the TLS options of libpq that the driver does not know.

use tokio_postgres::Config;
use tokio_postgres::config::{Host, SslMode};
use url::form_urlencoded;

use super::tls::Verification;
use super::{DatabaseError, cause_of};

pub struct Address {
    pub config: Config,
    pub verification: Verification,
}

impl Address {
    pub fn parse(address: &str) -> Result<Self, DatabaseError> {
        let (rest, mode) = take_option(address.trim(), "sslmode");
        let (rest, authority) = take_option(&rest, "sslrootcert");
        if !is_url(&rest) && rest.contains("://") {
            // The driver's message would quote the address, password and all.
            return Err(DatabaseError::BadAddress("it does not start with postgres://".into()));
        }
        let mut config: Config =
            rest.parse().map_err(|error| DatabaseError::BadAddress(cause_of(&error)))?;
        let trusts_system = authority.as_deref() == Some("system");
        let authority = authority.filter(|_| !trusts_system);
        let (mode, verification) =
            match mode.as_deref().unwrap_or(if trusts_system { "verify-full" } else { "prefer" }) {
                // Anyone can get a certificate that the system trusts, so only its name proves anything.
                weak if trusts_system && weak != "verify-full" => {
                    return Err(DatabaseError::BadAddress(
                        "sslrootcert=system needs sslmode=verify-full".into(),
                    ));
                }
                "disable" => (SslMode::Disable, Verification::None),
                "allow" | "prefer" => (SslMode::Prefer, Verification::None),
                "require" if authority.is_none() => (SslMode::Require, Verification::None),
                "require" | "verify-ca" => (SslMode::Require, Verification::Chain { authority }),
                "verify-full" => (SslMode::Require, Verification::ChainAndName { authority }),
                other => {
                    return Err(DatabaseError::BadAddress(format!("`{other}` is not an sslmode")));
                }
            };
        config.ssl_mode(mode);
        Ok(Self { config, verification })
    }
}

fn is_url(address: &str) -> bool {
    address.starts_with("postgres://") || address.starts_with("postgresql://")
}

/// `address` without the option `key`, and that option's value.
fn take_option(address: &str, key: &str) -> (String, Option<String>) {
    let prefix = format!("{key}=");
    if is_url(address) {
        let Some((base, query)) = address.rsplit_once('?') else {
            return (address.to_owned(), None);
        };
        let (taken, kept): (Vec<_>, Vec<_>) =
            query.split('&').partition(|pair| pair.starts_with(&prefix));
        let value = taken.last().and_then(|pair| form_urlencoded::parse(pair.as_bytes()).next());
        let rest =
            if kept.is_empty() { base.to_owned() } else { format!("{base}?{}", kept.join("&")) };
        return (rest, value.map(|(_, value)| value.into_owned()));
    }
    let mut starts = address.match_indices(&prefix).map(|(at, _)| at);
    let Some(start) = starts.find(|at| *at == 0 || address[..*at].ends_with(' ')) else {
        return (address.to_owned(), None);
    };
    let tail = &address[start + prefix.len()..];
    let (value, after) = match tail.strip_prefix('\'') {
        Some(quoted) => quoted.split_once('\'').unwrap_or((quoted, "")),
        None => tail.split_once(' ').unwrap_or((tail, "")),
    };
    (format!("{}{after}", &address[..start]), Some(value.to_owned()))
}

/// Where a database is, fit for a message or a log.
pub fn describe(config: &Config) -> String {
    let host = match config.get_hosts().first() {
        Some(Host::Tcp(host)) => format!("{host}:{}", config.get_ports().first().unwrap_or(&5432)),
        #[cfg(unix)]
        Some(Host::Unix(folder)) => folder.display().to_string(),
        None => "no host".to_owned(),
    };
    format!("{host} ({})", config.get_dbname().or(config.get_user()).unwrap_or("default database"))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn tls_options_read_the_same_in_both_forms() {
        for text in [
            "postgres://dev:hunter2@db.example.com/hangar?sslmode=verify-full&connect_timeout=3&sslrootcert=/my%20ca.pem",
            "host=db.example.com sslrootcert='/my ca.pem' password=hunter2 sslmode=verify-full dbname=hangar",
        ] {
            let address = Address::parse(text).unwrap();
            assert_eq!(address.config.get_ssl_mode(), SslMode::Require);
            assert_eq!(
                address.verification,
                Verification::ChainAndName { authority: Some("/my ca.pem".into()) }
            );
            assert_eq!(describe(&address.config), "db.example.com:5432 (hangar)");
        }
    }

    #[test]
    fn a_bad_address_is_refused_without_repeating_its_password() {
        for text in [
            "mysql://dev:hunter2@host/db?a=b",
            "postgres://dev:hunter2@host:port/db",
            "password=hunter2 sslmode=on",
        ] {
            let message = Address::parse(text).err().unwrap().to_string();
            assert!(!message.contains("hunter2"), "{message}");
        }
    }
}
