//! The model that this machine is connected to, and its key.

use std::path::PathBuf;

use hangar_api::access::Secret;
use serde::{Deserialize, Serialize};

use crate::{Error, Home, files};

const KEY_FILE: &str = "model-key.json";

#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
pub struct ModelChoice {
    pub provider: String,
    /// Empty for an agent program.
    pub base_url: String,
    pub model: String,
    /// Whether the owner has allowed plain HTTP to that address.
    #[serde(default)]
    pub allow_http: bool,
    /// An agent program, as it was found. A service may have another `PATH`.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub program: Option<PathBuf>,
}

/// It names its address, so that no crash or edit can have it sent to another.
#[derive(Serialize, Deserialize)]
struct KeptKey {
    base_url: String,
    key: Secret,
}

impl Home {
    pub fn model_key_path(&self) -> PathBuf {
        self.path().join(KEY_FILE)
    }

    pub fn model_key(&self, choice: &ModelChoice) -> Result<Option<Secret>, Error> {
        let kept: Option<KeptKey> = files::read_replaceable_json(&self.model_key_path())?;
        Ok(kept.filter(|it| it.base_url == choice.base_url).map(|it| it.key))
    }

    pub fn save_model_key(&self, choice: &ModelChoice, key: Secret) -> Result<(), Error> {
        self.claim()?;
        let kept = KeptKey { base_url: choice.base_url.clone(), key };
        Ok(files::write_json(&self.model_key_path(), &kept)?)
    }

    pub fn remove_model_key(&self) -> Result<(), Error> {
        Ok(files::remove_if_present(&self.model_key_path())?)
    }
}
