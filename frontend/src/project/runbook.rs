//! How to pick a project up again.

use hangar_api::runbook::{Environment, Purpose, RunCommand, Runbook};
use yew::prelude::*;

use crate::i18n::t;
use crate::ui::{self, Command};

const COMMANDS_UNFOLDED: usize = 6;

pub fn purpose_name(purpose: Purpose) -> String {
    match purpose {
        Purpose::Install => t!("purpose-install"),
        Purpose::Start => t!("purpose-start"),
        Purpose::Test => t!("purpose-test"),
        Purpose::Build => t!("purpose-build"),
    }
}

pub fn card(runbook: &Runbook) -> Html {
    let commands = |commands: &[RunCommand]| {
        html! { <ul class="run-commands">{for commands.iter().map(command)}</ul> }
    };
    let body = html! {
        <>
            if runbook.commands.is_empty() {
                {ui::blank(t!("runbook-none"))}
            } else {
                {ui::folded(&runbook.commands, COMMANDS_UNFOLDED, commands)}
            }
            if !runbook.runtimes.is_empty() || !runbook.environments.is_empty() {
                <ul class="needs">
                    for runtime in &runbook.runtimes {
                        <li>
                            <p>{&runtime.name}{" "}<code>{&runtime.version}</code></p>
                            {ui::path(&runtime.source)}
                        </li>
                    }
                    for environment in &runbook.environments {
                        <li>
                            <div>{variables(environment)}</div>
                            {ui::path(&environment.example_file)}
                        </li>
                    }
                </ul>
            }
        </>
    };
    ui::card(t!("runbook-title"), body)
}

fn command(command: &RunCommand) -> Html {
    let source = match &command.source {
        Some(file) => t!("runbook-from", file = file),
        None => t!("set-by-you"),
    };
    html! {
        <li>
            <div>
                <strong>{purpose_name(command.purpose)}</strong>
                <p class="note facts">
                    if !command.folder.is_empty() {
                        <span>{t!("runbook-in", folder = &command.folder)}</span>
                    }
                    <span>{source}</span>
                </p>
            </div>
            <Command text={command.line.clone()} lines={vec![command.command.clone()]} />
        </li>
    }
}

fn variables(environment: &Environment) -> Html {
    let expected = environment.expected;
    let missing = environment.missing.as_deref().unwrap_or_default();
    let verdict = match (&environment.file, &environment.missing) {
        (None, _) => t!("variables-no-file", count = expected),
        (Some(file), None) => t!("variables-unreadable", file = file),
        (Some(file), Some(_)) if missing.is_empty() => t!("variables-set", file = file),
        (Some(file), Some(_)) => t!("variables-missing", file = file, count = missing.len()),
    };
    html! {
        <>
            <p>{verdict}</p>
            if !missing.is_empty() {
                <p class="variables warn">
                    for name in missing {
                        <code>{name}</code>
                    }
                </p>
            }
        </>
    }
}
