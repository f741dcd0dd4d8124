//! Runs a project's own commands in its copy, and finds the address at which it answers.

use std::ffi::OsString;
use std::fs::{self, File};
use std::path::{Path, PathBuf};
use std::process::{Child, Command, Stdio};
use std::time::{Duration, Instant};
use std::{env, thread};

use hangar_api::runbook::RunCommand;
use hangar_catalog::text::without_escapes;
use url::Url;

use crate::fault::{Fault, Outcome};
use crate::subject::Subject;
use crate::{pattern, ports, tools};

const INSTALL_PATIENCE: Duration = Duration::from_mins(10);
const START_PATIENCE: Duration = Duration::from_mins(3);
const GLANCE: Duration = Duration::from_millis(300);
/// How long a server that listens may take to print its address.
const SILENCE: Duration = Duration::from_secs(10);
const LAST_WORDS_CHARS: usize = 600;
pub const HINT: &str = "Start it yourself and name its address with --url, or use --goal facts";

pub struct Launcher {
    tree: PathBuf,
    log: PathBuf,
    port: u16,
    variables: Vec<(&'static str, OsString)>,
    path: OsString,
}

impl Launcher {
    /// Each manager is told to install inside the scratch folder, and not into the owner's own Python or Ruby.
    pub fn new(subject: &Subject, scratch: &Path, tree: PathBuf, port: u16) -> Outcome<Self> {
        let (python, mut path) = (scratch.join("python"), env::var_os("PATH").unwrap_or_default());
        let mut variables =
            vec![("BUNDLE_PATH", scratch.join("gems").into()), ("PORT", port.to_string().into())];
        let usual = [
            ("HOST", "127.0.0.1"),
            ("BROWSER", "none"),
            ("NO_COLOR", "1"),
            ("PYTHONUNBUFFERED", "1"),
            ("PIP_REQUIRE_VIRTUALENV", "1"),
        ];
        let contained = [("POETRY_VIRTUALENVS_IN_PROJECT", "1"), ("PIPENV_VENV_IN_PROJECT", "1")];
        variables
            .extend(usual.into_iter().chain(contained).map(|(name, value)| (name, value.into())));
        let uses_pip = |line: &str| line.starts_with("pip ") || line.contains("-m pip ");
        if subject.commands().iter().any(|it| uses_pip(&it.command)) {
            let made = ["python3", "python"].into_iter().find_map(|it| {
                tools::ask(it, &["-m".as_ref(), "venv".as_ref(), python.as_os_str()])
            });
            made.ok_or_else(|| {
                Fault::new("Python could not make an environment for its packages", HINT)
            })?;
            let programs = python.join(if cfg!(windows) { "Scripts" } else { "bin" });
            path = env::join_paths([programs].into_iter().chain(env::split_paths(&path)))?;
            variables.push(("VIRTUAL_ENV", python.into()));
        }
        Ok(Self { tree, log: scratch.join("output.log"), port, variables, path })
    }

    fn spawn(&self, RunCommand { command, folder, .. }: &RunCommand) -> Outcome<Child> {
        let words = shell_words::split(command)?;
        let folder = self.tree.join(folder);
        let log = File::create(&self.log)?;
        let program =
            words.first().and_then(|name| which::which_in(name, Some(&self.path), &folder).ok());
        let program = program.ok_or_else(|| {
            Fault::new(
                format!("`{command}` cannot be run, since its program is not installed"),
                HINT,
            )
        })?;
        let mut process = Command::new(program);
        process
            .args(&words[1..])
            .current_dir(folder)
            .env("PATH", &self.path)
            .envs(self.variables.clone());
        // Some servers stop when their input ends.
        Ok(process.stdin(Stdio::piped()).stdout(log.try_clone()?).stderr(log).spawn()?)
    }

    fn output(&self) -> String {
        without_escapes(&String::from_utf8_lossy(&fs::read(&self.log).unwrap_or_default()))
            .into_owned()
    }

    fn failed(&self, command: &RunCommand, how: impl std::fmt::Display) -> Fault {
        let said = hangar_runner::cleaned(&self.output());
        let last = hangar_runner::last(said.trim(), LAST_WORDS_CHARS);
        Fault::new(
            format!(
                "The project did not start: `{}` {how}. Its last words: {last}",
                command.command
            ),
            HINT,
        )
    }

    pub fn install(&self, command: &RunCommand) -> Outcome<()> {
        let (mut process, deadline) = (self.spawn(command)?, Instant::now() + INSTALL_PATIENCE);
        drop(process.stdin.take());
        loop {
            match process.try_wait()? {
                Some(status) if status.success() => return Ok(()),
                Some(status) => {
                    return Err(self.failed(command, format_args!("ended with {status}")));
                }
                None if Instant::now() > deadline => {
                    return Err(self.failed(command, "took over 10 minutes"));
                }
                None => thread::sleep(GLANCE),
            }
        }
    }

    /// Of the ports that it listens at: one that it prints, the one that it was given, or in the end any.
    pub fn start(&self, command: &RunCommand) -> Outcome<Url> {
        let address = pattern(
            r"(https?)://(localhost|127\.0\.0\.1|0\.0\.0\.0|\[::1?\]):(\d{2,5})(/[\w./-]*)?",
        );
        let of_tools = pattern("(?i)debug|inspect");
        let (mut process, deadline) = (self.spawn(command)?, Instant::now() + START_PATIENCE);
        let mut listens_since = None;
        while Instant::now() < deadline {
            thread::sleep(GLANCE);
            let (own, said) = (ports::opened_under(process.id()), self.output());
            let printed = said
                .lines()
                .filter(|line| !of_tools.is_match(line))
                .flat_map(|line| address.captures_iter(line));
            let printed = printed.map(|it| {
                format!(
                    "{}://localhost:{}{}",
                    &it[1],
                    &it[3],
                    it.get(4).map_or("", |it| it.as_str().trim_end_matches('.'))
                )
            });
            let is_silent = !own.is_empty()
                && listens_since.get_or_insert_with(Instant::now).elapsed() > SILENCE;
            let unnamed = [&self.port]
                .into_iter()
                .chain(own.iter().filter(|_| is_silent))
                .map(|port| format!("http://localhost:{port}"));
            let mut all = printed.chain(unnamed).filter_map(|it| Url::parse(&it).ok());
            let found = all.find(|it| it.port().is_some_and(|port| own.contains(&port)));
            match (found, process.try_wait()?) {
                (_, Some(status)) if !status.success() => {
                    return Err(self.failed(command, format_args!("ended with {status}")));
                }
                (Some(url), _) => {
                    thread::spawn(move || {
                        // Waiting would otherwise close its input.
                        let _input = process.stdin.take();
                        process.wait()
                    });
                    return Ok(url);
                }
                (None, Some(_)) => return Err(self.failed(command, "ended without serving a page")),
                (None, None) => {}
            }
        }
        Err(self.failed(command, "served no page within 3 minutes"))
    }
}
