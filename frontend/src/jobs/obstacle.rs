//! Why a machine would not take a job, known before it is asked.

use hangar_api::jobs::{JobClass, JobKind};
use hangar_api::machines::{Machine, Side};
use yew::prelude::*;

use crate::i18n::t;
use crate::ui::Command;

#[derive(Debug, Clone, Copy, PartialEq)]
pub enum Obstacle {
    Retired,
    NoWorker,
    TooOld(Side),
    Blocked(JobClass),
    Offline,
}

impl Obstacle {
    pub fn on(machine: &Machine, kind: JobKind) -> Option<Self> {
        Some(match &machine.worker {
            _ if machine.retired_at.is_some() => Self::Retired,
            None => Self::NoWorker,
            Some(worker) if !worker.compatible => {
                Self::TooOld(worker.older.unwrap_or(Side::Worker))
            }
            Some(worker) if !worker.classes.contains(&kind.class()) => Self::Blocked(kind.class()),
            // A rescan waits for its machine, but a window that opens hours later helps nobody.
            Some(worker) if !worker.online && matches!(kind, JobKind::Open | JobKind::App) => {
                Self::Offline
            }
            Some(_) => return None,
        })
    }

    /// The cause, and the command that ends it.
    pub fn view(self, machine: &str) -> Html {
        let (cause, command) = match self {
            Self::Retired => (t!("obstacle-retired", machine = machine), None),
            Self::NoWorker => (
                t!("obstacle-no-worker", machine = machine),
                Some("hangar watch ~/code".to_owned()),
            ),
            Self::TooOld(Side::Worker) => (t!("obstacle-old-worker", machine = machine), None),
            Self::TooOld(Side::Server) => (t!("obstacle-old-server", machine = machine), None),
            Self::Blocked(class) => {
                (t!("obstacle-blocked", machine = machine), Some(class.allow_command()))
            }
            Self::Offline => (t!("obstacle-offline", machine = machine), None),
        };
        html! {
            <div class="obstacle">
                <p>{cause}</p>
                if let Some(text) = command {
                    <Command {text} />
                }
            </div>
        }
    }
}
