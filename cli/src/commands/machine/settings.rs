use std::fs;
use std::path::{Path, PathBuf};

use clap::Subcommand;
use hangar_api::jobs::JobClass;
use hangar_local::{Config, Home};
use hangar_worker::EditorFault;
use serde_json::json;

use super::roots;
use super::state::MachineState;
use crate::commands::{one_of, scan};
use crate::context::Context;
use crate::failure::{Exit, Failure, Outcome};
use crate::terminal::{self, notify, printable};
use crate::views::words::{listed, shown};

#[derive(clap::Args)]
pub struct Args {
    #[command(subcommand)]
    action: Option<Action>,
}

#[derive(Subcommand)]
enum Action {
    /// Show this machine's settings and its worker (the default)
    Show,
    /// Let the server give this machine jobs of these classes
    Allow(Classes),
    /// Refuse jobs of these classes
    Deny(Classes),
    /// Watch these folders too
    AddRoot(Folders),
    /// Stop watching these folders; the catalog keeps their projects
    RemoveRoot(Folders),
    /// List the usual code folders that hold projects
    SuggestRoots,
    /// Show or set the command that opens a project
    Editor {
        /// Such as `code` or "idea --wait"; the folder is added at its end
        command: Option<String>,
        /// Let the worker choose again
        #[arg(long, conflicts_with = "command")]
        unset: bool,
    },
    /// Show or set the folder that this machine's worker writes rescues to
    RescueFolder {
        /// Best on another disk; it is made if need be
        #[arg(value_name = "DIR")]
        folder: Option<PathBuf>,
        /// Have the worker refuse rescues
        #[arg(long, conflicts_with = "folder")]
        unset: bool,
    },
}

#[derive(clap::Args)]
struct Classes {
    #[arg(value_name = "CLASS", required = true, value_parser = one_of::<JobClass>())]
    classes: Vec<JobClass>,
}

#[derive(clap::Args)]
struct Folders {
    #[arg(value_name = "PATH", required = true)]
    paths: Vec<PathBuf>,
}

pub fn run(args: Args, context: &Context) -> Outcome {
    let home = context.home()?;
    match args.action.unwrap_or(Action::Show) {
        Action::Show => {}
        Action::Allow(Classes { classes }) => {
            let config = home.config()?.unwrap_or_else(Config::blank);
            let allowed = config.policy().classes;
            let new: Vec<_> = classes.iter().copied().filter(|it| !allowed.contains(it)).collect();
            if !new.is_empty() {
                context.require(&consent_question(&config, &new))?;
            }
            choose(&classes, true, &home)?;
        }
        Action::Deny(Classes { classes }) => choose(&classes, false, &home)?,
        Action::AddRoot(Folders { paths }) => {
            scan::check_folders(&paths)?;
            home.remember_roots(&paths, &notify)?;
        }
        Action::RemoveRoot(Folders { paths }) => roots::remove(&paths, &home)?,
        Action::SuggestRoots => return roots::suggest(context),
        Action::Editor { command: None, unset: false } => {
            let editor = home.policy()?.editor;
            let unchosen = "No editor is chosen. Name one: `hangar machine editor COMMAND`";
            let text = printable(editor.as_deref().unwrap_or(unchosen));
            return context.report(&json!({ "editor": editor }), |_| text);
        }
        Action::Editor { command, .. } => {
            let command = command.map(|text| text.trim().to_owned()).filter(|it| !it.is_empty());
            command.as_deref().map(check_editor).transpose()?;
            home.change_config(&notify, |config| config.editor = command)?;
        }
        Action::RescueFolder { folder: None, unset: false } => {
            let folder = home.policy()?.rescue_folder;
            let unchosen =
                "No rescue folder is chosen. Name one: `hangar machine rescue-folder DIR`";
            let text = printable(&folder.as_deref().map_or(unchosen.into(), shown));
            return context.report(&json!({ "rescue_folder": folder }), |_| text);
        }
        Action::RescueFolder { folder, .. } => {
            let folder = folder.map(|folder| prepare_rescue_folder(&folder, &home)).transpose()?;
            home.change_config(&notify, |config| config.rescue_folder = folder)?;
        }
    }
    context.report(&MachineState::read(&home)?, MachineState::text)
}

fn prepare_rescue_folder(named: &Path, home: &Home) -> Result<PathBuf, Failure> {
    let made = fs::create_dir_all(named).and_then(|()| dunce::canonicalize(named));
    let folder = made.map_err(|error| {
        let message = format!("`{}` cannot be the rescue folder: {error}", named.display());
        Failure::new(Exit::Refused, message, "Name a folder that you may write to")
    })?;
    if home.policy()?.roots.iter().any(|root| hangar_actions::rescue::is_same_disk(root, &folder)) {
        notify("That folder is on the same disk as your projects, so one failure would take both");
    }
    Ok(folder)
}

/// One that is only missing may be installed later, or be on the worker's `PATH`.
fn check_editor(command: &str) -> Result<(), Failure> {
    match hangar_worker::check_editor(command) {
        Ok(()) => {}
        Err(fault @ EditorFault::NotFound) => terminal::note(&printable(&format!(
            "The editor `{command}` {fault}. Install it, or give its whole path, in inner quotes \
             if that has spaces"
        ))),
        Err(fault) => {
            let hint = "Name one that opens a window, as in `hangar machine editor \"code -n\"`";
            return Err(Failure::new(
                Exit::Refused,
                format!("The editor `{command}` {fault}"),
                hint,
            ));
        }
    }
    Ok(())
}

pub fn choose(classes: &[JobClass], is_allowed: bool, home: &Home) -> Result<(), Failure> {
    let choose = |config: &mut Config| classes.iter().for_each(|&it| config.choose(it, is_allowed));
    home.change_config(&notify, choose)?;
    Ok(())
}

pub fn consent_question(config: &Config, classes: &[JobClass]) -> String {
    let power = |class: &JobClass| match class {
        JobClass::Read => "read the projects in its folders",
        JobClass::Write => "change files in its folders, write rescues and set hooks",
        JobClass::Model => "call a model with its keys",
        JobClass::Run => "start programs, such as your editor",
    };
    let powers: Vec<_> =
        classes.iter().map(|class| format!("{} (`{class}`)", power(class))).collect();
    let server = config.server_url().unwrap_or_else(|| "its server".into());
    format!("May {server} ask this machine to {}?", listed(&powers))
}
