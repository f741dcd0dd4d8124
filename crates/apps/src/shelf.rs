//! One app's folder in the home: its versions, which of them is active, and its settings.

use std::fs::{self, File, TryLockError};
use std::io;
use std::path::{Path, PathBuf};

use hangar_api::apps::{App, AppAction, AppProvider, ProviderStanding, Requirement};
use hangar_local::{Home, files};
use hangar_models::{Model, Voice};
use serde::{Deserialize, Serialize};

use crate::child::Child;
use crate::manifest::{Manifest, Offered};
use crate::{Error, Source, package};

#[derive(Debug, Clone, Serialize, Deserialize)]
pub(crate) struct Version {
    /// Inside `versions/`.
    folder: String,
    pub manifest: Manifest,
}

#[derive(Debug, Default, Serialize, Deserialize)]
#[serde(default)]
pub(crate) struct State {
    active: Option<Version>,
    previous: Option<Version>,
    is_disabled: bool,
    requirements: Vec<Requirement>,
    pub providers: Vec<AppProvider>,
    pub voice: Option<Voice>,
}

pub struct Shelf<'a> {
    pub(crate) home: &'a Home,
    pub(crate) official: Manifest,
    pub(crate) folder: PathBuf,
}

impl<'a> Shelf<'a> {
    pub fn all(home: &'a Home) -> impl Iterator<Item = Self> {
        Manifest::official().map(move |official| Self {
            home,
            folder: home.path().join("apps").join(&official.id),
            official,
        })
    }

    pub fn of(home: &'a Home, id: &str) -> Result<Self, Error> {
        Self::all(home).find(|it| it.official.id == id).ok_or_else(|| Error::Unknown(id.to_owned()))
    }

    pub(crate) fn state(&self) -> Result<State, Error> {
        Ok(files::read_replaceable_json(&self.folder.join("state.json"))?.unwrap_or_default())
    }

    fn lock_file(&self, name: &str) -> Result<File, Error> {
        self.records()?;
        fs_err::create_dir_all(self.folder.join("versions"))?;
        Ok(File::create(self.folder.join(name))?)
    }

    fn records(&self) -> io::Result<PathBuf> {
        self.home.runs().ok_or_else(|| io::Error::other("Hangar's home cannot be written to"))
    }

    /// The file is replaced in one step, so a version is active either whole or not at all.
    fn change(&self, change: impl FnOnce(&mut State) -> Result<(), Error>) -> Result<(), Error> {
        let lock = self.lock_file("state.lock")?;
        lock.lock()?;
        let mut state = self.state()?;
        change(&mut state)?;
        Ok(files::write_json(&self.folder.join("state.json"), &state)?)
    }

    /// Held by whatever runs a version, or deletes files that a job may use.
    pub(crate) fn turn(&self) -> Result<File, Error> {
        let lock = self.lock_file("work.lock")?;
        match lock.try_lock() {
            Ok(()) => Ok(lock),
            Err(TryLockError::WouldBlock) => Err(Error::Busy),
            Err(TryLockError::Error(error)) => Err(error.into()),
        }
    }

    pub fn status(&self) -> Result<App, Error> {
        let state = self.state()?;
        let manifest = state.active.as_ref().map_or(&self.official, |it| &it.manifest);
        let provider = |Offered { id, sends }: &Offered| {
            let choice = match id {
                AppProvider::Model => Model::of(self.home).ok().map(|it| it.label()),
                AppProvider::Voice => state.voice.as_ref().map(Voice::label),
            };
            ProviderStanding {
                id: *id,
                sends: sends.clone(),
                enabled: state.providers.contains(id),
                choice,
            }
        };
        let version = |it: &Option<Version>| it.as_ref().map(|it| it.manifest.version.clone());
        Ok(App {
            id: manifest.id.clone(),
            name: manifest.name.clone(),
            summary: manifest.summary.clone(),
            version: version(&state.active),
            previous: version(&state.previous),
            bundled: self.official.version.clone(),
            disabled: state.is_disabled,
            providers: manifest.providers.iter().map(provider).collect(),
            data_bytes: self.data_bytes(),
            requirements: state.requirements,
        })
    }

    pub async fn act(&self, action: &AppAction) -> Result<App, Error> {
        match action {
            AppAction::Install => return self.install(Source::Bundled).await,
            AppAction::Rollback => {
                let _turn = self.turn()?;
                self.activate(self.state()?.previous.ok_or(Error::NoPrevious)?).await?;
            }
            AppAction::Probe => {
                let _turn = self.turn()?;
                self.launch().await?.end().await;
            }
            AppAction::Enable | AppAction::Disable => self.change(|state| {
                state.is_disabled = *action == AppAction::Disable;
                Ok(())
            })?,
            AppAction::Uninstall => {
                let _turn = self.turn()?;
                self.change(|state| {
                    *state = State::default();
                    Ok(())
                })?;
                self.prune()?;
            }
            AppAction::Clean => {
                let _turn = self.turn()?;
                self.clean()?;
            }
            AppAction::Forget { production } => self.forget(production)?,
            AppAction::Switch { provider, on } => self.change(|state| {
                if *on && *provider == AppProvider::Voice && state.voice.is_none() {
                    return Err(Error::NoVoice);
                }
                state.providers.retain(|it| it != provider);
                state.providers.extend(on.then_some(provider));
                Ok(())
            })?,
        }
        self.status()
    }

    /// It also switches it on.
    pub async fn choose_voice(&self, voice: Voice) -> Result<App, Error> {
        self.change(|state| {
            state.voice = Some(voice);
            Ok(())
        })?;
        self.act(&AppAction::Switch { provider: AppProvider::Voice, on: true }).await
    }

    /// Whatever fails, the active version stays.
    pub async fn install(&self, source: Source) -> Result<App, Error> {
        let _turn = self.turn()?;
        let staged =
            tempfile::Builder::new().prefix("v-").tempdir_in(self.folder.join("versions"))?;
        let (official, folder) = (self.official.clone(), staged.path().to_owned());
        let laid_out = tokio::task::spawn_blocking(move || {
            source.lay_out(&official, &folder)?;
            Manifest::checked(&folder, &official)
        });
        let manifest = laid_out.await.map_err(io::Error::other)??;
        let folder = staged.path().file_name().unwrap_or_default().to_string_lossy().into_owned();
        self.activate(Version { folder, manifest }).await?;
        drop(staged.keep());
        self.prune()?;
        self.status()
    }

    /// Writes the bundled version as an archive, and returns that file's SHA-256.
    pub fn pack(&self, out: &Path) -> Result<String, Error> {
        package::pack(&self.official, out)
    }

    async fn activate(&self, version: Version) -> Result<(), Error> {
        let (child, requirements) = self.greet(&version).await?;
        child.end().await;
        self.change(|state| {
            let is_other = |old: &Version| old.manifest.version != version.manifest.version;
            state.previous =
                state.active.take().filter(is_other).or(state.previous.take().filter(is_other));
            (state.active, state.requirements) = (Some(version), requirements);
            Ok(())
        })
    }

    async fn greet(
        &self,
        Version { folder, manifest }: &Version,
    ) -> Result<(Child, Vec<Requirement>), Error> {
        let child =
            Child::start(manifest, &self.folder.join("versions").join(folder), &self.records()?)
                .await?;
        match child.probe(manifest).await {
            Ok(requirements) => Ok((child, requirements)),
            Err(error) => {
                child.end().await;
                Err(error)
            }
        }
    }

    /// Starts the active version, and notes what it found.
    pub(crate) async fn launch(&self) -> Result<Child, Error> {
        let Some(active) = self.state()?.active else {
            return Err(self.obstacle()?.unwrap_or(Error::NoPrevious));
        };
        let (child, requirements) = self.greet(&active).await?;
        self.change(|state| {
            state.requirements = requirements;
            Ok(())
        })?;
        Ok(child)
    }

    pub(crate) fn obstacle(&self) -> Result<Option<Error>, Error> {
        Ok(self.status()?.next_step().map(|next_step| Error::NotReady { next_step }))
    }

    /// Also what an install that was killed has left.
    fn prune(&self) -> Result<(), Error> {
        let State { active, previous, .. } = self.state()?;
        for entry in fs::read_dir(self.folder.join("versions"))?.flatten() {
            if active.iter().chain(&previous).all(|it| entry.file_name() != *it.folder) {
                fs_err::remove_dir_all(entry.path())?;
            }
        }
        Ok(())
    }
}
