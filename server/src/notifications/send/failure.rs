//! Why an attempt failed, in Hangar's own words: a library's or a service's may repeat a URL or a login.

use std::error::Error;
use std::io::{self, ErrorKind};
use std::time::Duration;

use hangar_api::notifications::{DeliveryFailure, FailureReason};
use rustls::CertificateError;

#[derive(Debug)]
pub struct Failure {
    pub shown: DeliveryFailure,
    /// Whether the same message is worth sending again.
    pub may_pass: bool,
    pub retry_after: Option<Duration>,
}

impl Failure {
    pub fn new(reason: FailureReason, error: impl Into<String>) -> Self {
        use FailureReason::*;
        let (may_pass, hint) = match reason {
            Offline => (false, "Start the server without HANGAR_OFFLINE=1"),
            Unreachable | Timeout => (
                true,
                "Check the address and the port, and that the server's machine can reach them",
            ),
            // A hotel's sign-in page answers for every address, until someone has signed in.
            Tls => (
                true,
                "Check that the port takes this kind of encryption, and that the server's machine trusts the certificate",
            ),
            Unauthorized => (false, "Give the channel its current address, token or login"),
            Redirected => (false, "Give the channel the address that it leads to"),
            RateLimited | Unavailable => (true, "Wait for the service"),
            Rejected | Other => {
                (false, "Check the channel's kind and settings, and the service's own log")
            }
        };
        let shown =
            DeliveryFailure { reason, status: None, error: error.into(), hint: hint.to_owned() };
        Self { shown, may_pass, retry_after: None }
    }

    pub fn with_status(mut self, status: u16) -> Self {
        self.shown.status = Some(status);
        self
    }

    pub fn unusable(setting: &str) -> Self {
        Self::new(FailureReason::Other, format!("The channel's {setting} cannot be used"))
    }

    pub fn timeout(limit: Duration) -> Self {
        Self::new(
            FailureReason::Timeout,
            format!("No answer came within {} seconds", limit.as_secs()),
        )
    }

    /// For an attempt that got no reply.
    pub fn of_connection(error: &(dyn Error + 'static)) -> Self {
        let mut said = "The connection failed";
        let mut next = Some(error);
        while let Some(cause) = next {
            if let Some(tls) = cause.downcast_ref() {
                return Self::new(FailureReason::Tls, tls_fault(tls));
            }
            let io = cause.downcast_ref::<io::Error>();
            let text = cause.to_string();
            said = match io.map(io::Error::kind) {
                Some(ErrorKind::ConnectionRefused) => "The connection was refused",
                Some(
                    ErrorKind::ConnectionReset | ErrorKind::UnexpectedEof | ErrorKind::BrokenPipe,
                ) => "The connection was cut",
                Some(ErrorKind::NetworkUnreachable | ErrorKind::HostUnreachable) => {
                    "The network has no route to it"
                }
                _ if text.starts_with("dns error") || text.starts_with("failed to lookup") => {
                    "Its name was not found"
                }
                _ if text.starts_with("tunnel error") => {
                    "The proxy did not open a connection to it"
                }
                _ => said,
            };
            // The `source` of an I/O error skips the error that it wraps.
            next = match io.and_then(io::Error::get_ref) {
                Some(wrapped) => Some(wrapped),
                None => cause.source(),
            };
        }
        Self::new(FailureReason::Unreachable, said)
    }
}

fn tls_fault(error: &rustls::Error) -> &'static str {
    let rustls::Error::InvalidCertificate(fault) = error else {
        return "An encrypted connection could not be agreed";
    };
    match fault {
        CertificateError::Expired | CertificateError::ExpiredContext { .. } => {
            "Its certificate has expired"
        }
        CertificateError::NotValidForName | CertificateError::NotValidForNameContext { .. } => {
            "Its certificate is for another name"
        }
        _ => "Its certificate is not trusted",
    }
}
