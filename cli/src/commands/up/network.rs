//! Serving other devices.

use std::path::{self, PathBuf};

use hangar_api::access::{NewSigninLink, Role, SigninLink};
use hangar_local::{Config, Error, TlsFiles};
use hangar_server::{Database, LinkBase};
use serde::Serialize;

use crate::commands::serve;
use crate::failure::{Exit, Failure};
use crate::terminal::{Tone, notify, printable, qr};

#[derive(clap::Args)]
#[group(id = "network_options")]
pub struct Args {
    /// Serve other devices too, and show a QR code that signs a phone in; remembered
    #[arg(long)]
    network: bool,
    /// Serve only this machine again
    #[arg(long, conflicts_with_all = ["network", "viewer"])]
    no_network: bool,
    /// Let the phone of the QR code read the catalog and change nothing
    #[arg(long)]
    viewer: bool,
    /// Speak HTTPS to other devices, with this PEM certificate chain; remembered
    #[arg(long, value_name = "FILE", requires = "tls_key")]
    tls_cert: Option<PathBuf>,
    /// The certificate's PEM key
    #[arg(long, value_name = "FILE", requires = "tls_cert")]
    tls_key: Option<PathBuf>,
    /// Forget the certificate
    #[arg(long, conflicts_with = "tls_cert")]
    no_tls: bool,
}

/// How another device gets in.
#[derive(Serialize)]
pub struct Invitation {
    url: String,
    #[serde(flatten)]
    signin: SigninLink,
}

impl Args {
    /// Refuses a bad certificate now, while a running server is still untouched.
    pub fn apply(&self, config: &mut Config) -> Result<(), Failure> {
        config.network = (config.network || self.network) && !self.no_network;
        if self.viewer && !config.network {
            let message = "--viewer is for the QR code, which only --network shows";
            return Err(Failure::new(
                Exit::Refused,
                message,
                "Add --network, or run `hangar signin --viewer`",
            ));
        }
        if let (Some(cert), Some(key)) = (&self.tls_cert, &self.tls_key) {
            // Links are not followed, since a renewal may point them elsewhere.
            let [cert, key] = [cert, key].map(|file| path::absolute(file).map_err(Error::from));
            config.tls = Some(TlsFiles { cert: cert?, key: key? });
        } else if self.no_tls {
            config.tls = None;
        }
        let files = config.tls.clone().map(|files| (files.cert, files.key));
        serve::certificate(files).map(drop).map_err(|failure| Failure {
            hint: format!("{}. `hangar up --no-tls` serves without one", failure.hint),
            ..failure
        })
    }

    pub async fn invite(
        &self,
        config: &Config,
        public_url: Option<&str>,
        database: &Database,
    ) -> Result<Option<Invitation>, Failure> {
        if !config.network {
            return Ok(None);
        }
        let lan_url = hangar_server::lan_url(config.port, config.tls.is_some());
        let Some(url) = public_url.or(lan_url.as_deref()) else {
            notify("This machine is on no network now. Once it is, run `hangar up` for a QR code");
            return Ok(None);
        };
        let role = if self.viewer { Role::Viewer } else { Role::Operator };
        let wanted = NewSigninLink { role, rotate: false, other_device: true };
        let base = LinkBase { public_url, own_url: Some(url) };
        let signin = database.signin_link(&wanted, base).await?;
        Ok(Some(Invitation { url: url.into(), signin }))
    }
}

impl Invitation {
    pub fn text(&self) -> String {
        let SigninLink { link, code, role, .. } = &self.signin;
        format!(
            "Other devices reach it at {}. Scan this to sign a phone in as {role}, once, or type {} there.\n\n{}",
            printable(&self.url),
            Tone::Strong.paint(code.expose()),
            qr::render(link.expose()),
        )
    }
}
