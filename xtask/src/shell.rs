//! Running other programs, and saying so.

use std::env;
use std::path::Path;
use std::process::{Command, ExitCode, ExitStatus};

/// The error is a sentence for the user.
pub type Outcome<T = ()> = Result<T, String>;

pub fn run(command: &mut Command) -> Outcome {
    let status = announce_and_wait(command)?;
    if status.success() { Ok(()) } else { Err(format!("`{}` failed ({status})", line(command))) }
}

/// Runs a task's last command, whose exit code becomes the task's.
pub fn hand_over(command: &mut Command) -> Outcome<ExitCode> {
    let code = announce_and_wait(command)?.code().and_then(|code| u8::try_from(code).ok());
    Ok(code.map_or(ExitCode::FAILURE, ExitCode::from))
}

/// What a command prints, if it succeeds.
pub fn ask(command: &mut Command) -> Option<String> {
    let output = command.output().ok().filter(|output| output.status.success())?;
    Some(String::from_utf8_lossy(&output.stdout).trim().to_owned())
}

pub fn is_on_path(name: &str) -> bool {
    let folders = env::var_os("PATH").unwrap_or_default();
    env::split_paths(&folders).any(|folder| crate::postgres::program(&folder, name).is_file())
}

fn announce_and_wait(command: &mut Command) -> Outcome<ExitStatus> {
    eprintln!("$ {}", line(command));
    command.status().map_err(|error| format!("`{}` could not be run: {error}", line(command)))
}

fn line(command: &Command) -> String {
    let program = Path::new(command.get_program()).file_stem().unwrap_or_default();
    let words = [program].into_iter().chain(command.get_args());
    words.map(|word| word.to_string_lossy()).collect::<Vec<_>>().join(" ")
}
