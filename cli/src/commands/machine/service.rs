use std::path::PathBuf;

use clap::Subcommand;
use hangar_local::service::{Manager, Service, supervisor};
use hangar_local::worker::{Starter, Worker};
use hangar_local::{Error, Home, TokenFile};
use serde::Serialize;
use serde_json::json;

use super::state;
use crate::commands::one_of;
use crate::context::Context;
use crate::failure::{Exit, Failure, Outcome};
use crate::terminal::progress::Progress;
use crate::terminal::{self, Tone, notify};
use crate::views::words::shown;

#[derive(Subcommand)]
pub enum Action {
    /// Install it with this shell's PATH, or bring it up to date, and start it
    Install(Choice),
    /// Stop it and remove it
    Uninstall,
    /// Show whether it is installed and running; exit 1 if not
    Status,
    /// Print the file that `install` would write
    Print(Choice),
    #[command(hide = true)]
    Run,
}

#[derive(clap::Args)]
pub struct Choice {
    /// The service manager
    #[arg(long, value_parser = one_of::<Manager>(), default_value_t = Manager::NATIVE)]
    manager: Manager,
}

/// All but the two flags is null unless it is installed.
#[derive(Default, Serialize)]
pub struct Report {
    installed: bool,
    pub running: bool,
    manager: Option<Manager>,
    name: Option<String>,
    file: Option<PathBuf>,
    /// A file to read, or a command to run.
    log: Option<String>,
    /// Whether systemd keeps it running while its user is logged out.
    linger: Option<bool>,
    /// The next step, if there is one.
    pub hint: Option<String>,
}

pub fn run(action: Action, context: &Context) -> Outcome {
    let home = context.home()?;
    match action {
        Action::Install(Choice { manager }) => {
            if home.server_url()?.is_none() || home.read_token(TokenFile::Machine)?.is_none() {
                let hint =
                    "Join one with `hangar setup URL --code CODE`, or start one with `hangar up`";
                return Err(Failure::new(
                    Exit::Refused,
                    "This machine has no server to report to",
                    hint,
                ));
            }
            install(&home, manager)?;
            context.report(&Report::read(&home)?, Report::text)
        }
        Action::Uninstall => {
            let service = Service::installed(&home);
            if let Some(service) = &service {
                service.uninstall(&home.lock(&notify)?)?;
            }
            context.report(&json!({ "removed": service.is_some() }), |_| match service {
                Some(_) => {
                    let watch = state::watch_command(&home);
                    format!("The service is removed. `{watch}` runs the worker in a terminal.")
                }
                None => "No service is installed.".into(),
            })
        }
        Action::Status => {
            let report = Report::read(&home)?;
            context.report(&report, Report::text)?;
            Ok(if report.running { Exit::Success } else { Exit::Failed })
        }
        Action::Print(Choice { manager }) => {
            let service = Service::new(&home, manager)?;
            let text = service.text()?;
            let report = json!({ "manager": manager, "file": service.file().to_string_lossy(), "text": text });
            context.report(&report, |_| text)
        }
        Action::Run => Ok(supervisor::run(&home).map(|()| Exit::Success)?),
    }
}

pub fn install(home: &Home, manager: Manager) -> Result<(), Error> {
    let lock = home.lock(&notify)?;
    let _progress = Progress::start("Installing the service");
    let service = Service::new(home, manager)?;
    service.install(&lock)?;
    service.enable_linger();
    service.await_worker();
    Ok(())
}

impl Report {
    pub fn read(home: &Home) -> Result<Self, Failure> {
        let Some(service) = Service::installed(home) else {
            return Ok(Self {
                hint: Some("Run `hangar service install`".into()),
                ..Self::default()
            });
        };
        let (starter, linger) = (Worker::find(home)?.map(|it| it.started_by()), service.lingers());
        let hint = match starter {
            None => {
                Some(format!("See `{}`; `hangar service install` starts it again", service.log()))
            }
            Some(Starter::Up | Starter::Hand) => {
                Some("Another worker is running. The service takes over once that stops".into())
            }
            Some(Starter::Service) => None,
        };
        let logout = (linger == Some(false)).then(|| {
            let command = Service::linger_command();
            format!("Linger is off, so it stops when you log out. Run `{command}`")
        });
        let hints: Vec<_> = hint.into_iter().chain(logout).collect();
        Ok(Self {
            installed: true,
            running: starter == Some(Starter::Service),
            manager: Some(service.manager()),
            name: Some(service.name().into()),
            file: Some(service.file().into()),
            log: Some(service.log()),
            linger,
            hint: (!hints.is_empty()).then(|| hints.join(". ")),
        })
    }

    pub fn headline(&self) -> &'static str {
        match (self.installed, self.running) {
            (true, true) => "The service is running",
            (true, false) => "The service is installed, but not running",
            (false, _) => "No service is installed",
        }
    }

    fn text(&self) -> String {
        let tone = if self.running { Tone::Good } else { Tone::Warning };
        terminal::fields(
            tone.paint(self.headline()),
            [
                ("Name", self.name.clone()),
                ("File", self.file.as_deref().map(shown)),
                ("Log", self.log.clone()),
                ("Next", self.hint.clone()),
            ],
        )
    }
}
