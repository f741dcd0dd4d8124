//! Where a cluster listens.

use std::io;
use std::net::{Ipv4Addr, TcpListener};
use std::path::Path;

use hangar_api::access::Secret;
use percent_encoding::{NON_ALPHANUMERIC, percent_encode};
use serde::{Deserialize, Serialize};

use super::USER;

/// With a socket, the port is only part of its file's name.
const SOCKET_PORT: u16 = 5432;

/// The limit on macOS, which is the lowest.
const MAX_SOCKET_PATH: usize = 103;

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
#[serde(tag = "transport", rename_all = "snake_case")]
pub enum Endpoint {
    /// A socket in the cluster's folder, which only its owner can enter.
    Socket,
    /// Loopback, behind a password.
    Tcp { port: u16 },
}

impl Endpoint {
    /// A socket where one is possible; else the last port if it is free, or any other.
    pub fn choose(folder: &Path, last: Option<Self>) -> io::Result<Self> {
        let socket = folder.join(format!(".s.PGSQL.{SOCKET_PORT}"));
        if cfg!(unix) && socket.to_str().is_some_and(|path| path.len() <= MAX_SOCKET_PATH) {
            return Ok(Self::Socket);
        }
        let bind = |port| TcpListener::bind((Ipv4Addr::LOCALHOST, port));
        let listener = match last {
            Some(Self::Tcp { port }) => bind(port).or_else(|_| bind(0)),
            _ => bind(0),
        };
        Ok(Self::Tcp { port: listener?.local_addr()?.port() })
    }

    /// The server's options. `pg_ctl` passes them through a shell, so they hold no path: the
    /// socket's folder is relative to the data.
    pub fn options(self) -> String {
        let (addresses, sockets, port) = match self {
            Self::Socket => ("", "..", SOCKET_PORT),
            Self::Tcp { port } => ("127.0.0.1", "", port),
        };
        format!("-c listen_addresses={addresses} -c unix_socket_directories={sockets} -p {port}")
    }

    pub fn socket_url(folder: &Path, database: &str) -> Secret {
        let host = percent_encode(folder.as_os_str().as_encoded_bytes(), NON_ALPHANUMERIC);
        format!("postgres://{USER}@{host}:{SOCKET_PORT}/{database}").into()
    }

    pub fn tcp_url(port: u16, password: &str, database: &str) -> Secret {
        format!("postgres://{USER}:{password}@127.0.0.1:{port}/{database}").into()
    }
}
