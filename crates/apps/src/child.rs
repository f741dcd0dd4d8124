//! An app's process, for one job. Nothing that it starts outlives it.

use std::path::{Path, PathBuf};
use std::process::Stdio;
use std::time::Duration;
use std::{env, thread};

use hangar_api::apps::Requirement;
use hangar_api::jobs::JobProgress;
use hangar_runner::{MARK, Scratch, kill_group};
use rmcp::model::{CallToolRequestParams, ProgressNotificationParam};
use rmcp::service::{NotificationContext, RunningService};
use rmcp::{ClientHandler, RoleClient, ServiceExt};
use serde::Serialize;
use serde::de::DeserializeOwned;
use serde_json::{Value, json};
use tokio::process::Command;
use tokio::sync::watch;
use tokio::time::timeout;

use crate::Error;
use crate::manifest::{Manifest, Needed};
use crate::protocol::{PROBE, PROTOCOL, Probe};

const CONNECT_PATIENCE: Duration = Duration::from_secs(20);
const PROBE_PATIENCE: Duration = Duration::from_secs(60);

/// It gets these variables, and no others.
#[rustfmt::skip]
const ALLOWED: &[&str] = &[
    "PATH", "HOME", "USER", "LANG", "LC_ALL", "TZ", "CHROME", "HANGAR_OFFLINE",
    "CARGO_HOME", "RUSTUP_HOME", "PYENV_ROOT",
    "HTTP_PROXY", "HTTPS_PROXY", "NO_PROXY", "http_proxy", "https_proxy", "no_proxy",
    "SSL_CERT_FILE", "NODE_EXTRA_CA_CERTS", "PIP_CERT",
    "SystemRoot", "COMSPEC", "PATHEXT", "USERPROFILE", "APPDATA", "LOCALAPPDATA", "ProgramFiles", "ProgramFiles(x86)",
];

struct Listener(watch::Sender<JobProgress>);

impl ClientHandler for Listener {
    async fn on_progress(
        &self,
        told: ProgressNotificationParam,
        _: NotificationContext<RoleClient>,
    ) {
        let stage = told.message.and_then(|it| it.parse().ok());
        let total = told.total.map(|it| it as u32).filter(|it| *it > 0);
        self.0.send_replace(JobProgress { done: told.progress as u32, total, stage });
    }
}

/// Dropping it is how a job is cancelled.
struct Tree(Option<(tokio::process::Child, Scratch)>);

impl Tree {
    /// Deleting a copy's packages takes seconds, so that has a thread of its own.
    fn kill(&mut self) -> Option<thread::JoinHandle<()>> {
        let (process, scratch) = self.0.take()?;
        process.id().into_iter().for_each(kill_group);
        Some(thread::spawn(move || drop(scratch)))
    }
}

impl Drop for Tree {
    fn drop(&mut self) {
        self.kill();
    }
}

pub struct Child {
    tree: Tree,
    service: RunningService<RoleClient, Listener>,
    pub progress: watch::Receiver<JobProgress>,
    pub scratch: PathBuf,
}

impl Child {
    /// `records` is the folder by which a later start clears what a killed one has left.
    pub async fn start(manifest: &Manifest, folder: &Path, records: &Path) -> Result<Self, Error> {
        let scratch = Scratch::create(records, None)?;
        let (work, mut command) = (scratch.work(), Command::new(manifest.program(folder)));
        command
            .args(&manifest.entry.arguments)
            .current_dir(&work)
            .env_clear()
            .env(MARK, &scratch.id);
        command.envs(ALLOWED.iter().filter_map(|name| Some((name, env::var_os(name)?))));
        command.envs(["TMPDIR", "TEMP", "TMP"].map(|name| (name, work.join("tmp"))));
        #[cfg(unix)]
        command.process_group(0);
        #[cfg(windows)]
        command.creation_flags(0x0800_0000); // No window.
        let started =
            command.stdin(Stdio::piped()).stdout(Stdio::piped()).stderr(Stdio::null()).spawn();
        let mut process =
            started.map_err(|error| Error::Child(format!("it cannot be started: {error}")))?;
        let pipes = process.stdout.take().zip(process.stdin.take());
        let (mut tree, (news, progress)) =
            (Tree(Some((process, scratch))), watch::channel(JobProgress::default()));
        let connecting =
            async { timeout(CONNECT_PATIENCE, Listener(news).serve(pipes?)).await.ok()?.ok() };
        match connecting.await {
            Some(service) => Ok(Self { tree, service, progress, scratch: work }),
            None => {
                wait_for(tree.kill()).await;
                Err(Error::Child("it did not speak MCP within 20 seconds".to_owned()))
            }
        }
    }

    pub async fn call<T: DeserializeOwned>(
        &self,
        tool: &'static str,
        given: &impl Serialize,
    ) -> Result<T, Error> {
        let failed = |error: &dyn ToString| Error::Child(error.to_string());
        let given = serde_json::to_value(given)
            .and_then(serde_json::from_value)
            .map_err(|error| failed(&error))?;
        let result =
            self.service.call_tool(CallToolRequestParams::new(tool).with_arguments(given)).await;
        let answer: Option<Value> = result.map_err(|error| failed(&error))?.structured_content;
        serde_json::from_value(answer.unwrap_or_default()).map_err(|error| failed(&error))
    }

    pub async fn probe(&self, manifest: &Manifest) -> Result<Vec<Requirement>, Error> {
        let probe = timeout(PROBE_PATIENCE, self.call::<Probe>(PROBE, &json!({}))).await;
        let probe =
            probe.map_err(|_| Error::Child("it did not report within a minute".to_owned()))??;
        if probe.protocol != PROTOCOL {
            return Err(Error::Child(format!("it speaks protocol {}", probe.protocol)));
        }
        let standing = |Needed { name, minimum }: &Needed| {
            let found = probe
                .found
                .get(name)
                .ok_or_else(|| Error::Child(format!("it said nothing of {name}")))?
                .clone();
            // A build from git has no number, and is new.
            let major = |version: &str| {
                version.split('.').next().and_then(|it| it.parse().ok()).unwrap_or(u32::MAX)
            };
            let met = found.as_deref().is_some_and(|it| major(it) >= *minimum);
            Ok(Requirement { name: name.clone(), minimum: *minimum, found, met })
        };
        manifest.requirements.iter().map(standing).collect()
    }

    pub async fn end(mut self) {
        wait_for(self.tree.kill()).await;
    }
}

async fn wait_for(clearing: Option<thread::JoinHandle<()>>) {
    tokio::task::spawn_blocking(move || clearing.map(|it| it.join().ok())).await.ok();
}
