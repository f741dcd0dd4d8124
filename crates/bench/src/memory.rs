//! A command's peak memory.
//!
//! Unix reports only the largest of all a process's children, so a copy of this program that has
//! no other child runs the command.

use std::env;
use std::process::{Command, ExitCode, Stdio};

use anyhow::{Context, Result, ensure};

use crate::runner::Runner;

const FLAG: &str = "--peak-memory-of";

/// In bytes. None on a system where it is not measured.
pub fn peak(runner: &Runner, command: &Command) -> Result<Option<u64>> {
    let mut copy = runner.command(env::current_exe()?);
    copy.arg(FLAG).arg(command.get_program()).args(command.get_args());
    Ok(runner.time([copy])?.outputs.concat().trim().parse().ok())
}

/// Does the copy's part, if this process is the copy.
pub fn serve() -> Option<Result<ExitCode>> {
    let mut arguments = env::args_os().skip(1);
    (arguments.next()? == FLAG).then(|| {
        let mut command = Command::new(arguments.next().context("No command was given")?);
        let status = command.args(arguments).stdout(Stdio::null()).status()?;
        ensure!(status.success(), "The command failed ({status})");
        if let Some(bytes) = peak_of_children() {
            println!("{bytes}");
        }
        Ok(ExitCode::SUCCESS)
    })
}

#[cfg(unix)]
fn peak_of_children() -> Option<u64> {
    use nix::sys::resource::{UsageWho, getrusage};
    let unit = if cfg!(target_os = "macos") { 1 } else { 1024 };
    Some(u64::try_from(getrusage(UsageWho::RUSAGE_CHILDREN).ok()?.max_rss()).ok()? * unit)
}

#[cfg(not(unix))]
fn peak_of_children() -> Option<u64> {
    None
}

/// In megabytes, from Linux's `/proc`: `VmRSS` is what is resident now, `VmHWM` the most that was.
pub fn of_process(pid: u32, field: &str) -> Result<f64> {
    let status = std::fs::read_to_string(format!("/proc/{pid}/status"))?;
    let found = status.lines().find_map(|line| line.strip_prefix(field)?[1..].strip_suffix("kB"));
    Ok(found.context("The process has exited")?.trim().parse::<f64>()? * 1024.0 / 1e6)
}
