//! TLS to PostgreSQL, checking as much as libpq does for each `sslmode`.

use std::sync::Arc;

use rustls::client::danger::{HandshakeSignatureValid, ServerCertVerified, ServerCertVerifier};
use rustls::client::{verify_server_cert_signed_by_trust_anchor, verify_server_name};
use rustls::crypto::{
    WebPkiSupportedAlgorithms, aws_lc_rs, verify_tls12_signature, verify_tls13_signature,
};
use rustls::pki_types::pem::PemObject;
use rustls::pki_types::{CertificateDer, ServerName, UnixTime};
use rustls::server::ParsedCertificate;
use rustls::{ClientConfig, DigitallySignedStruct, RootCertStore, SignatureScheme};
use tokio_postgres_rustls::MakeRustlsConnect;

use super::DatabaseError;

/// What a server's certificate must prove. Without an `authority` file, the system's are trusted.
#[derive(Debug, PartialEq)]
pub enum Verification {
    None,
    Chain { authority: Option<String> },
    ChainAndName { authority: Option<String> },
}

pub fn connector(verification: &Verification) -> Result<MakeRustlsConnect, DatabaseError> {
    let provider = Arc::new(aws_lc_rs::default_provider());
    let verifier = Verifier {
        trusted: match verification {
            Verification::None => None,
            Verification::Chain { authority } | Verification::ChainAndName { authority } => {
                Some(trusted_roots(authority.as_deref())?)
            }
        },
        checks_name: matches!(verification, Verification::ChainAndName { .. }),
        algorithms: provider.signature_verification_algorithms,
    };
    let config = ClientConfig::builder_with_provider(provider)
        .with_safe_default_protocol_versions()
        .map_err(|error| DatabaseError::BadAddress(error.to_string()))?
        .dangerous()
        .with_custom_certificate_verifier(Arc::new(verifier))
        .with_no_client_auth();
    Ok(MakeRustlsConnect::new(config))
}

fn trusted_roots(authority: Option<&str>) -> Result<Trusted, DatabaseError> {
    let certificates = match authority {
        None => rustls_native_certs::load_native_certs().certs,
        Some(file) => {
            CertificateDer::pem_file_iter(file).and_then(Iterator::collect).map_err(|error| {
                DatabaseError::BadCertificates { file: file.to_owned(), cause: error.to_string() }
            })?
        }
    };
    let mut roots = RootCertStore::empty();
    roots.add_parsable_certificates(certificates.iter().cloned());
    Ok(Trusted { roots, certificates })
}

#[derive(Debug)]
struct Trusted {
    roots: RootCertStore,
    certificates: Vec<CertificateDer<'static>>,
}

#[derive(Debug)]
struct Verifier {
    trusted: Option<Trusted>,
    checks_name: bool,
    algorithms: WebPkiSupportedAlgorithms,
}

impl Verifier {
    /// rustls cannot read an X.509 v1 certificate, which `openssl x509 -req` makes. Where nothing
    /// vouches for the certificate anyway, its signature would prove nothing.
    fn excuse(
        &self,
        certificate: &CertificateDer<'_>,
    ) -> Option<Result<HandshakeSignatureValid, rustls::Error>> {
        let is_excused =
            self.trusted.is_none() && ParsedCertificate::try_from(certificate).is_err();
        is_excused.then(|| Ok(HandshakeSignatureValid::assertion()))
    }
}

impl ServerCertVerifier for Verifier {
    fn verify_server_cert(
        &self,
        certificate: &CertificateDer<'_>,
        intermediates: &[CertificateDer<'_>],
        name: &ServerName<'_>,
        _ocsp_response: &[u8],
        now: UnixTime,
    ) -> Result<ServerCertVerified, rustls::Error> {
        if let Some(trusted) = &self.trusted {
            // A self-signed certificate is commonly given as its own authority.
            let is_pinned = trusted.certificates.contains(certificate);
            let certificate = ParsedCertificate::try_from(certificate)?;
            if !is_pinned {
                verify_server_cert_signed_by_trust_anchor(
                    &certificate,
                    &trusted.roots,
                    intermediates,
                    now,
                    self.algorithms.all,
                )?;
            }
            if self.checks_name {
                verify_server_name(&certificate, name)?;
            }
        }
        Ok(ServerCertVerified::assertion())
    }

    fn verify_tls12_signature(
        &self,
        message: &[u8],
        certificate: &CertificateDer<'_>,
        signature: &DigitallySignedStruct,
    ) -> Result<HandshakeSignatureValid, rustls::Error> {
        self.excuse(certificate).unwrap_or_else(|| {
            verify_tls12_signature(message, certificate, signature, &self.algorithms)
        })
    }

    fn verify_tls13_signature(
        &self,
        message: &[u8],
        certificate: &CertificateDer<'_>,
        signature: &DigitallySignedStruct,
    ) -> Result<HandshakeSignatureValid, rustls::Error> {
        self.excuse(certificate).unwrap_or_else(|| {
            verify_tls13_signature(message, certificate, signature, &self.algorithms)
        })
    }

    fn supported_verify_schemes(&self) -> Vec<SignatureScheme> {
        self.algorithms.supported_schemes()
    }
}
