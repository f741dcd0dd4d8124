//! Has a line read aloud: by Piper on this machine, or by a server of OpenAI's speech API.

use std::fs;
use std::path::{Path, PathBuf};
use std::process::Stdio;

use hangar_api::access::Secret;
use hangar_api::descriptions::WritingLanguage;
use hangar_api::spend::{ConnectedModel, Tokens};
use hangar_client::Client;
use serde::{Deserialize, Serialize};
use serde_json::{Value, json};
use tokio::io::AsyncWriteExt;
use tokio::process::Command;
use tokio::time::timeout;
use url::Url;

use crate::call::{LARGEST_REPLY, http, patience};
use crate::ledger::booked;
use crate::model::checked_address;
use crate::{Charge, Error};

const PIPER: &str = "piper";

#[derive(Debug, Clone, Serialize, Deserialize)]
#[serde(tag = "kind", rename_all = "snake_case")]
pub enum Voice {
    Piper { program: PathBuf, model: PathBuf, language: String },
    Endpoint { base_url: String, model: String, voice: String, key: Option<Secret> },
}

impl Voice {
    /// `model` is an `.onnx` file, with its `.onnx.json` beside it.
    pub fn piper(model: &Path) -> Result<Self, Error> {
        let program = which::which(PIPER).map_err(|_| Error::NoProgram(PIPER))?;
        let model = std::path::absolute(model).ok().filter(|it| it.is_file());
        let settings = model.as_ref().and_then(|it| fs::read(it.with_added_extension("json")).ok());
        let settings: Value =
            settings.and_then(|it| serde_json::from_slice(&it).ok()).unwrap_or_default();
        let language =
            settings["language"]["family"].as_str().or(settings["espeak"]["voice"].as_str());
        let (model, language) = model.zip(language).ok_or(Error::NoVoice)?;
        Ok(Self::Piper { program, model, language: language.to_owned() })
    }

    pub fn endpoint(
        base_url: String,
        model: String,
        voice: String,
        key: Option<Secret>,
    ) -> Result<Self, Error> {
        checked_address(&base_url, false)?;
        Ok(Self::Endpoint { base_url, model, voice, key })
    }

    pub fn label(&self) -> String {
        match self {
            Self::Piper { model, .. } => {
                format!("Piper {}", model.file_stem().unwrap_or_default().display())
            }
            Self::Endpoint { model, voice, .. } => format!("{model} {voice}"),
        }
    }

    pub fn speaks(&self, wanted: WritingLanguage) -> bool {
        !matches!(self, Self::Piper { language, .. } if !language.starts_with(&wanted.to_string()))
    }

    pub fn is_paid(&self) -> bool {
        matches!(self, Self::Endpoint { .. })
    }

    /// Writes a WAV file.
    pub async fn speak(
        &self,
        ledger: &Client,
        charge: Charge,
        text: &str,
        file: &Path,
    ) -> Result<(), Error> {
        let failed = |cause: &dyn ToString| Error::ProgramFailed {
            name: "The voice",
            cause: cause.to_string(),
        };
        match self {
            Self::Piper { program, model, .. } => {
                match timeout(patience(), run_piper(program, model, text, file)).await {
                    Ok(outcome) => outcome.map_err(|error| failed(&error)),
                    Err(_) => Err(failed(&"it took too long")),
                }
            }
            Self::Endpoint { base_url, model, voice, key } => {
                let body = json!({ "model": model, "voice": voice, "input": text, "response_format": "wav" });
                let to = ConnectedModel { provider: "speech".to_owned(), model: model.clone() };
                let call = request(checked_address(base_url, false)?, key.as_ref(), body);
                fs::write(file, booked(ledger, charge, to, call, |_| Tokens::default()).await?)
                    .map_err(|error| failed(&error))
            }
        }
    }
}

async fn run_piper(program: &Path, model: &Path, text: &str, file: &Path) -> std::io::Result<()> {
    let mut command = Command::new(program);
    command.arg("--model").arg(model).arg("--output_file").arg(file).kill_on_drop(true);
    let mut child =
        command.stdin(Stdio::piped()).stdout(Stdio::null()).stderr(Stdio::null()).spawn()?;
    if let Some(mut input) = child.stdin.take() {
        input.write_all(format!("{text}\n").as_bytes()).await?;
    }
    let status = child.wait().await?;
    if !status.success() {
        return Err(std::io::Error::other(format!("Piper ended with {status}")));
    }
    Ok(())
}

async fn request(base: Url, key: Option<&Secret>, body: Value) -> Result<Vec<u8>, Error> {
    let failed = |error: reqwest::Error| match error.is_connect() || error.is_builder() {
        true => Error::Unreachable(error.to_string()),
        false => Error::Lost(error.to_string()),
    };
    let address = format!("{}/audio/speech", base.as_str().trim_end_matches('/'));
    let mut request = http(&base).map_err(failed)?.post(address).json(&body);
    if let Some(key) = key {
        request = request.bearer_auth(key.expose());
    }
    let (mut response, mut sound) = (request.send().await.map_err(failed)?, Vec::new());
    let status = response.status();
    if !status.is_success() {
        return Err(Error::Refused {
            status: status.as_u16(),
            reason: status.canonical_reason().unwrap_or("no reason").to_owned(),
        });
    }
    while let Some(chunk) =
        response.chunk().await.map_err(failed)?.filter(|_| sound.len() <= LARGEST_REPLY)
    {
        sound.extend(chunk);
    }
    (sound.starts_with(b"RIFF") && sound.len() <= LARGEST_REPLY)
        .then_some(sound)
        .ok_or(Error::Unusable("it is no WAV of up to 4 MiB"))
}
