//! The command line with which a hook starts Hangar.

use std::env;
use std::io::{self, Write};
use std::path::{Path, PathBuf};
use std::process::{Command, Output, Stdio};

use hangar_api::programs::AgentProgram;
use hangar_api::scan::Os;
use hangar_catalog::shell::Shell;

use super::protocol::{PROBE_ANSWER, PROBE_EVENT};
use super::{Error, MARKER, Verb};

/// Seconds that a hook may take, in place of its own deadline.
pub const DEADLINE_VARIABLE: &str = "HANGAR_HOOK_DEADLINE";

const TEMPORARY: [&str; 4] = ["/tmp", "/var/tmp", "/var/folders", "/dev/shm"];
/// Where `npx` and macOS run a program that is not installed.
const PASSING: [&str; 2] = ["_npx", "AppTranslocation"];

#[derive(Debug, Clone)]
pub struct Runner {
    /// Absolute.
    pub program: PathBuf,
    /// Hangar's, unless it is the default one.
    pub home: Option<PathBuf>,
}

impl Runner {
    /// Refuses a program that will not last, or that does not answer when PATH is empty.
    pub fn prove(&self) -> Result<(), Error> {
        let real = |path: &Path| dunce::canonicalize(path).unwrap_or_else(|_| path.into());
        let temporary = TEMPORARY.map(PathBuf::from).into_iter().chain([env::temp_dir()]);
        let temporary = Vec::from_iter(temporary.map(|it| real(&it)));
        let account = env::home_dir().map(|it| real(&it));
        // A link may lie there as well as the file that it leads to.
        let link = self.program.parent().map(|folder| real(folder).join("link"));
        let mut places = link.into_iter().chain([real(&self.program)]);
        if places.any(|it| is_temporary(&it, &temporary, account.as_deref())) {
            return Err(Error::Temporary(self.program.clone()));
        }
        let command = self.call(Os::current().into(), Verb::SessionStart, None)?;
        let cause = match probe(&command) {
            Ok(output) if output.stdout.trim_ascii() == PROBE_ANSWER.as_bytes() => return Ok(()),
            Ok(output) => {
                let said = String::from_utf8_lossy(&output.stderr);
                said.lines().next().unwrap_or("it gave no answer").to_owned()
            }
            Err(error) => error.to_string(),
        };
        Err(Error::Unproven { command, cause })
    }

    /// The program and what follows every verb.
    pub(super) fn words(&self) -> Result<(&str, Vec<&str>), Error> {
        let home = self.home.as_deref().map(text).transpose()?;
        Ok((text(&self.program)?, home.into_iter().flat_map(|home| ["--home", home]).collect()))
    }

    pub(super) fn command(
        &self,
        shell: Shell,
        verb: Verb,
        agent: Option<AgentProgram>,
    ) -> Result<String, Error> {
        // An agent takes a failure for a veto, so one must not follow from a program that is gone.
        let guard = if shell == Shell::PowerShell { "; exit 0" } else { " 2>/dev/null || true" };
        Ok(format!("{}{guard} # {MARKER} {verb}", self.call(shell, verb, agent)?))
    }

    /// The command without its guard and its marker.
    pub(super) fn call(
        &self,
        shell: Shell,
        verb: Verb,
        agent: Option<AgentProgram>,
    ) -> Result<String, Error> {
        let has_dollar = |path: &&PathBuf| path.to_string_lossy().contains('$');
        if agent == Some(AgentProgram::Gemini)
            && let Some(path) = self.home.iter().chain([&self.program]).find(has_dollar)
        {
            let fault = "has a `$`, which Gemini CLI takes for a variable";
            return Err(Error::Unnameable { path: path.clone(), fault });
        }
        let (program, rest) = self.words()?;
        let call = if shell == Shell::PowerShell { "& " } else { "" };
        let agent = agent.map(|agent| format!(" --agent {agent}")).unwrap_or_default();
        let rest = String::from_iter(rest.iter().map(|word| format!(" {}", shell.argument(word))));
        Ok(format!("{call}{} hook {verb}{agent}{rest}", shell.argument(program)))
    }

    /// The same home, with the program that `command` starts.
    pub(super) fn as_in(&self, command: &str, shell: Shell) -> Self {
        Self { program: first_word(command, shell).into(), home: self.home.clone() }
    }

    /// What to say if the program is not there.
    pub(super) fn absence(&self) -> Option<String> {
        let program = &self.program;
        (!program.is_file()).then(|| format!("`{}` is gone", program.display()))
    }
}

/// The verb that a command of Hangar's is marked with, which may be a newer release's.
pub(super) fn marked_verb(command: &str) -> Option<&str> {
    let (_, verb) = command.rsplit_once(&format!(" # {MARKER} "))?;
    Some(verb.trim())
}

/// Undoes [`Shell::argument`].
fn first_word(command: &str, shell: Shell) -> String {
    let mut rest = command.trim_start_matches(['&', ' ']).chars().peekable();
    let (mut word, mut is_quoted) = (String::new(), false);
    while let Some(c) = rest.next() {
        let is_doubled = is_quoted && "'‘’‚‛".contains(c) && rest.peek() == Some(&c);
        match (shell, c) {
            (Shell::PowerShell, _) if is_doubled => word.extend(rest.next()),
            (Shell::Posix, '\\') if !is_quoted => word.extend(rest.next()),
            (_, '\'') => is_quoted = !is_quoted,
            (_, ' ') if !is_quoted => break,
            _ => word.push(c),
        }
    }
    word
}

fn text(path: &Path) -> Result<&str, Error> {
    let unnameable = |fault| Error::Unnameable { path: path.into(), fault };
    let text = path.to_str().ok_or_else(|| unnameable("is not UTF-8"))?;
    if text.contains(char::is_control) {
        return Err(unnameable("has a control character"));
    }
    Ok(text)
}

pub(super) fn is_temporary(program: &Path, temporary: &[PathBuf], account: Option<&Path>) -> bool {
    // A build lasts as long as its checkout, and a home as long as the settings in it.
    let is_build = program.with_file_name("deps").is_dir();
    let is_at_home =
        |folder: &Path| account.is_some_and(|it| it.starts_with(folder) && program.starts_with(it));
    let is_in = |folder: &PathBuf| program.starts_with(folder) && !is_at_home(folder);
    program.iter().any(|name| PASSING.iter().any(|it| name == *it))
        || (!is_build && temporary.iter().any(is_in))
}

fn probe(command: &str) -> io::Result<Output> {
    let mut shell = if cfg!(windows) {
        let system = PathBuf::from(env::var_os("SystemRoot").unwrap_or_default());
        let mut shell =
            Command::new(system.join(r"System32\WindowsPowerShell\v1.0\powershell.exe"));
        shell.args(["-NoProfile", "-NonInteractive", "-Command"]);
        shell
    } else {
        let mut shell = Command::new("/bin/sh");
        shell.arg("-c");
        shell
    };
    shell.arg(command).env("PATH", "").env(DEADLINE_VARIABLE, "60");
    let mut child =
        shell.stdin(Stdio::piped()).stdout(Stdio::piped()).stderr(Stdio::piped()).spawn()?;
    if let Some(mut input) = child.stdin.take() {
        // If it has ended already, its output says why.
        writeln!(input, r#"{{"hook_event_name":"{PROBE_EVENT}"}}"#).ok();
    }
    child.wait_with_output()
}
