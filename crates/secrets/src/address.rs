//! Tells a password in a server's address from those in manuals, templates and local setups.

use std::net::Ipv4Addr;

use crate::harmless::is_placeholder;

/// What manuals and fresh installations have for a password.
#[rustfmt::skip]
const STOCK_WORDS: &[&str] = &[
    "admin", "bar", "change", "db", "demo", "dev", "dummy", "fake", "foo", "guest", "here", "key",
    "me", "mongo", "my", "mysql", "pass", "passwd", "postgres", "pw", "pwd", "redis", "root",
    "sample", "secret", "some", "super", "test", "the", "tiger", "token", "top", "user", "word",
    "your",
];
/// Endings that no public name has, or that lead back to the same machine.
const LOCAL_ENDINGS: &[&str] =
    &[".localhost", ".local", ".localdomain", ".test", ".invalid", ".docker.internal"];
/// Parts of the names that manuals give a server.
const STOCK_HOSTS: &[&str] =
    &["bar", "domain", "foo", "host", "hostname", "mydomain", "myhost", "myserver", "somewhere"];

/// `address` runs from the scheme to the end of the host.
pub(crate) fn is_harmless(address: &[u8], password: &[u8]) -> bool {
    let address = String::from_utf8_lossy(address).to_ascii_lowercase();
    let (login, host) = address.rsplit_once('@').unwrap_or_default();
    let user = login.split_once("://").and_then(|(_, login)| login.split(':').next());
    let text = String::from_utf8_lossy(password);
    is_placeholder(password)
        || is_variable(&text)
        || is_stock(&text)
        || user.is_some_and(|user| user.eq_ignore_ascii_case(&text))
        || is_local(host)
        || is_made_up(host)
}

/// Such as `$PASS`, `%DB_PASS%`, `%(pass)s`, `[PASS]`, `:pass` or `DB_PASS`.
fn is_variable(password: &str) -> bool {
    let is_name = |text: &str| text.chars().all(|c| c.is_ascii_uppercase() || c == '_');
    password.starts_with(['$', '[', '(', ':'])
        || password.starts_with('%') && password.ends_with('%')
        || ["$(", "%(", "...", "***", "…"].iter().any(|mark| password.contains(mark))
        || password.split('$').next_back().is_some_and(|name| name.len() > 3 && is_name(name))
}

/// Stock words with nothing but signs and a few digits, such as `my-secret-pw` or `testpass123`.
fn is_stock(password: &str) -> bool {
    let lower = password.to_ascii_lowercase();
    let letters: String = lower.chars().filter(char::is_ascii_alphabetic).collect();
    // For each length, whether that many of the letters are whole words.
    let mut is_words = vec![true];
    for end in 1..=letters.len() {
        let ends_here = |word: &&str| letters[..end].ends_with(word) && is_words[end - word.len()];
        is_words.push(STOCK_WORDS.iter().any(ends_here));
    }
    is_words[letters.len()] && lower.chars().filter(char::is_ascii_digit).count() <= 6
}

/// A name without a dot is this machine, or a container beside it.
fn is_local(host: &str) -> bool {
    match host.parse::<Ipv4Addr>() {
        // A home network, Docker's bridge, and an Android emulator's host.
        Ok(ip) if matches!(ip.octets(), [192, 168, ..] | [172, 17, ..] | [10, 0, 2, 2]) => true,
        Ok(ip) => ip.is_loopback() || ip.is_unspecified() || ip.is_documentation(),
        Err(_) => !host.contains('.') || LOCAL_ENDINGS.iter().any(|ending| host.ends_with(ending)),
    }
}

fn is_made_up(host: &str) -> bool {
    // A real server's own name may be `host`, so only the domain's counts.
    let domain = host.rsplit('.').take(2).any(|label| STOCK_HOSTS.contains(&label));
    domain || host == "1.2.3.4" || ["example", "xxx", "your"].iter().any(|it| host.contains(it))
}

#[cfg(test)]
mod tests {
    use crate::example::fill;
    use crate::{find, redact};

    const HOST: &str = "db.kestrel.io";

    fn reported(scheme: &str, login: &str, host: &str) -> Vec<&'static str> {
        let text = fill(&format!("url = '{scheme}://{login}@{host}:5432/shop'"), 0);
        find(text.as_bytes()).iter().filter(|key| !key.harmless).map(|key| key.rule.id).collect()
    }

    #[test]
    fn a_password_for_a_server_elsewhere_is_found() {
        let schemes = "postgres jdbc:postgresql postgresql+asyncpg mysql mysql2 mysql+pymysql \
                       mariadb mongodb mongodb+srv redis rediss amqp amqps mssql+pyodbc nats";
        for scheme in schemes.split(' ') {
            assert_eq!(reported(scheme, "shop:<a14>", HOST), ["connection-password"], "{scheme}");
        }
        for login in [":<a20>", "me%40corp:<a6>%2F<a6>", "shop:<a6>@#!<a4>", "shop:Winter2019"] {
            assert_eq!(reported("redis", login, "10.4.0.7"), ["connection-password"], "{login}");
        }
        let atlas = reported("mongodb+srv", "shop:<a14>", "main.k3f9a.mongodb.net");
        assert_eq!(atlas, ["mongodb-atlas-password"]);
    }

    #[test]
    fn a_providers_key_in_an_address_keeps_its_own_rule() {
        for host in [HOST, "localhost"] {
            assert_eq!(reported("mysql", "shop:pscale_pw_<a43>", host), ["planetscale-token"]);
        }
    }

    #[test]
    fn placeholders_variables_and_local_servers_are_passed_over() {
        let passwords = "password ${DB_PASS} $DB_PASS $(cat) {pw} #{pw} {{pw}} %s %(pw)s %DB_PW% \
                         [YOUR-PW] DB_PASS ******** my-secret-pw testpass123 kestrel '+pw+'";
        for password in passwords.split(' ') {
            assert_eq!(reported("postgres", &format!("kestrel:{password}"), HOST), [""; 0]);
        }
        let hosts = "localhost 127.0.0.1 0.0.0.0 [::1] db host.docker.internal nas.local \
                     192.168.1.4 203.0.113.9 db.example.com my.host.com ${HOST}";
        for host in hosts.split(' ') {
            assert_eq!(reported("postgres", "shop:<a14>", host), [""; 0], "{host}");
        }
    }

    #[test]
    fn none_of_a_password_is_shown() {
        let address = fill(&format!("amqp://shop:{}@{HOST}/jobs", "añ<a9>@<a4>"), 0);
        assert_eq!(redact(&address), format!("amqp://shop:…@{HOST}/jobs"));
    }
}
