//! Joining another machine's server, and leaving it.
//!
//! Tokens go before the address changes and come after it, so that an interruption never leaves
//! one server's token beside another's address.

use std::path::PathBuf;

use hangar_api::access::LoggedIn;

use crate::{Config, Error, Home, HomeLock, Joined, TokenFile, files};

pub struct Admission<'a> {
    pub server: &'a str,
    /// Whether the home had already joined that server.
    pub is_renewal: bool,
    pub granted: &'a LoggedIn,
    /// Certificates, in PEM, to trust for that server from now on.
    pub ca: Option<&'a str>,
}

impl Home {
    /// The certificates that are trusted for the joined server, beside the system's.
    pub fn ca_path(&self) -> PathBuf {
        self.path().join("ca.pem")
    }

    pub fn join(&self, admission: &Admission, lock: &HomeLock) -> Result<Config, Error> {
        let mut config = self.config()?.unwrap_or_else(Config::blank);
        if !admission.is_renewal {
            if config.is_own_server() {
                for file in TokenFile::ALL {
                    files::rename_if_present(&self.token_path(file), &self.set_aside(file))?;
                }
            }
            self.forget_server(&mut config)?;
        }
        let LoggedIn { machine, machine_token, operator_token, .. } = admission.granted;
        config.joined = Some(Joined { server: admission.server.into(), machine: machine.clone() });
        if let Some(ca) = admission.ca {
            files::write_line(&self.ca_path(), ca)?;
        }
        self.save_config(&config, lock)?;
        self.save_token(TokenFile::Machine, machine_token, lock)?;
        if let Some(token) = operator_token {
            self.save_token(TokenFile::Operator, token, lock)?;
        }
        Ok(config)
    }

    /// A home that has a catalog of its own goes back to it.
    pub fn leave(&self, lock: &HomeLock) -> Result<(), Error> {
        let Some(mut config) = self.config()?.filter(|config| config.joined.is_some()) else {
            return Ok(());
        };
        self.forget_server(&mut config)?;
        self.save_config(&config, lock)?;
        for file in TokenFile::ALL {
            files::rename_if_present(&self.set_aside(file), &self.token_path(file))?;
        }
        Ok(())
    }

    fn forget_server(&self, config: &mut Config) -> Result<(), Error> {
        for path in TokenFile::ALL.map(|file| self.token_path(file)) {
            files::remove_if_present(&path)?;
        }
        files::remove_if_present(&self.ca_path())?;
        self.forget_hook_files();
        // Consent was given to that server. A refusal holds for the next one too.
        if config.server_url().is_some() {
            config.classes.retain(|_, is_allowed| !*is_allowed);
        }
        config.joined = None;
        Ok(())
    }

    /// Where a token of the home's own catalog waits while it has joined another.
    fn set_aside(&self, file: TokenFile) -> PathBuf {
        self.path().join(format!("own-{}", file.name()))
    }
}
