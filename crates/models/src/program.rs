//! An installed agent program as a model: the prompt on stdin, in an empty folder, with its tools off.

use std::io;
use std::path::{Path, PathBuf};
use std::process::{Output, Stdio};
use std::time::Duration;

use hangar_api::programs::AgentProgram;
use hangar_api::spend::Tokens;
use hangar_catalog::text::{one_line, shorten, without_escapes};
use hangar_history::stamp::{CALLS_FOLDER, PREFACE};
use hangar_local::{Home, ModelChoice};
use tokio::io::{AsyncRead, AsyncReadExt, AsyncWriteExt};
use tokio::process::Command;
use tokio::time::timeout;

use crate::call::{LARGEST_REPLY, LONGEST_REASON, patience};
use crate::protocol::Reply;
use crate::providers::PROGRAMS_CHOICE;
use crate::{CALL_VARIABLE, Error, Prompt};

const VERSION_PATIENCE: Duration = Duration::from_secs(30);
/// Agents attach the file that follows an `@`, whoever wrote that.
const HARMLESS_AT: &str = "＠";

struct Recipe {
    command: &'static str,
    arguments: &'static [&'static str],
    /// Its settings for the folder that it runs in.
    files: &'static [(&'static str, &'static str)],
}

#[rustfmt::skip]
fn recipe(agent: AgentProgram) -> Recipe {
    match agent {
        AgentProgram::ClaudeCode => Recipe {
            command: "claude",
            arguments: &[
                "--print", "--tools", "", "--strict-mcp-config", "--safe-mode", "--no-session-persistence",
                "--system-prompt", "Do what the message asks.",
            ],
            files: &[],
        },
        // It offers `exec` whatever it is told. Without its host, every use of that fails.
        AgentProgram::Codex => Recipe {
            command: "codex",
            arguments: &[
                "exec", "--ephemeral", "--skip-git-repo-check", "--ignore-user-config", "--sandbox", "read-only",
                "--color", "never", "-c", "features.shell_tool=false", "-c", "features.unified_exec=false",
                "-c", "features.code_mode_host=false", "-c", "features.view_image=false",
                "-c", "features.image_generation=false", "-c", "features.goals=false", "-c", "features.sleep_tool=false",
                "-c", "features.hooks=false", "-c", "features.apps=false", "-c", "features.plugins=false",
                "-c", "agents.enabled=false", "-c", "web_search=disabled",
            ],
            files: &[],
        },
        AgentProgram::Gemini => Recipe {
            command: "gemini",
            arguments: &[
                "--skip-trust", "--policy", "no-tools.toml", "--extensions", "none",
                "--allowed-mcp-server-names", "none", "--prompt", "",
            ],
            files: &[("no-tools.toml", "[[rule]]\ntoolName = \"*\"\ndecision = \"deny\"\npriority = 999\n")],
        },
        AgentProgram::Opencode => Recipe {
            command: "opencode",
            // With a title, it makes no second call for one.
            arguments: &["run", "--pure", "--agent", "hangar", "--title", "Hangar"],
            files: &[(
                "opencode.json",
                r#"{"share": "disabled", "agent": {"hangar": {"mode": "primary", "prompt": "Do what the message asks.", "permission": {"*": "deny"}}}}"#,
            )],
        },
    }
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, serde::Serialize)]
#[serde(rename_all = "snake_case")]
pub enum ProgramState {
    Installed,
    /// It is there, and does not even tell its version.
    Broken,
    Absent,
}

pub fn find_program(agent: AgentProgram) -> Result<PathBuf, Error> {
    let command = recipe(agent).command;
    which::which(command).map_err(|_| Error::NoProgram(command))
}

impl ProgramState {
    /// It calls no model.
    pub async fn of(path: &Path) -> Self {
        if !path.is_file() {
            return Self::Absent;
        }
        match timeout(VERSION_PATIENCE, run(Command::new(path).arg("--version"), "")).await {
            Ok(Ok(output)) if output.status.success() => Self::Installed,
            _ => Self::Broken,
        }
    }
}

#[derive(Debug)]
pub(crate) struct Program {
    agent: AgentProgram,
    path: PathBuf,
    model: Option<String>,
    folder: PathBuf,
}

impl Program {
    pub fn new(home: &Home, agent: AgentProgram, choice: &ModelChoice) -> Result<Self, Error> {
        let path = choice.program.clone().filter(|path| path.is_file());
        Ok(Self {
            agent,
            path: path.map_or_else(|| find_program(agent), Ok)?,
            model: Some(choice.model.clone()).filter(|name| name != PROGRAMS_CHOICE),
            folder: home.path().join(CALLS_FOLDER),
        })
    }

    fn command(&self) -> io::Result<Command> {
        let Recipe { arguments, files, .. } = recipe(self.agent);
        std::fs::create_dir_all(&self.folder)?;
        for (name, text) in files {
            // Only if need be, or a program that another call has started could find it empty.
            if std::fs::read(self.folder.join(name)).ok().as_deref() != Some(text.as_bytes()) {
                std::fs::write(self.folder.join(name), text)?;
            }
        }
        let mut command = Command::new(&self.path);
        command.args(arguments).args(self.model.iter().map(|name| format!("--model={name}")));
        command.current_dir(&self.folder).env("PWD", &self.folder).env(CALL_VARIABLE, "1");
        command.env_remove("HANGAR_TOKEN");
        // The `node` that it needs is often beside it, and not on a service's `PATH`.
        let usual = std::env::var_os("PATH").unwrap_or_default();
        let folders = std::env::split_paths(&usual).chain(self.path.parent().map(Path::to_owned));
        command.env("PATH", std::env::join_paths(folders).unwrap_or(usual.clone()));
        Ok(command)
    }

    pub async fn answer(
        &self,
        Prompt { instructions, material, .. }: &Prompt,
    ) -> Result<Reply, Error> {
        let name = self.agent.name();
        let unstarted = |error: io::Error| Error::Unreachable(format!("{name}: {error}"));
        let message = format!("{PREFACE}{instructions}\n\n{material}\n").replace('@', HARMLESS_AT);
        let output =
            timeout(patience(), run(&mut self.command().map_err(unstarted)?, &message)).await;
        let Output { status, stdout, stderr } =
            output.map_err(|_| Error::Lost(format!("{name} took too long")))?.map_err(unstarted)?;
        let [said, complained] =
            [stdout, stderr].map(|it| without_escapes(&String::from_utf8_lossy(&it)).into_owned());
        if status.success() {
            let text = said.replace(HARMLESS_AT, "@");
            return Ok(Reply { text, is_cut: false, tokens: Tokens::default() });
        }
        // Codex repeats the prompt there, which must not reach the server in an error.
        let mut lines = complained.lines().rev().chain(said.lines().rev()).map(str::trim);
        let last = lines.find(|line| !line.is_empty() && !message.contains(line));
        let cause =
            last.map_or_else(|| status.to_string(), |it| one_line(&hangar_secrets::redact(it)));
        Err(Error::ProgramFailed { name, cause: shorten(&cause, LONGEST_REASON) })
    }
}

/// Fails only if it did not start. Dropping it ends the program, and all that the program started.
async fn run(command: &mut Command, input: &str) -> io::Result<Output> {
    command.stdin(Stdio::piped()).stdout(Stdio::piped()).stderr(Stdio::piped());
    #[cfg(unix)]
    command.process_group(0);
    #[cfg(windows)]
    command.creation_flags(0x0800_0000); // No window.
    let mut child = command.kill_on_drop(true).spawn()?;
    let _tree = child.id().map(Tree);
    let (stdin, stdout, stderr) = (child.stdin.take(), child.stdout.take(), child.stderr.take());
    let feed = async {
        if let Some(mut stdin) = stdin {
            stdin.write_all(input.as_bytes()).await.ok();
        }
    };
    let ((), stdout, stderr, status) = tokio::join!(feed, read(stdout), read(stderr), child.wait());
    Ok(Output { status: status?, stdout, stderr })
}

async fn read(pipe: Option<impl AsyncRead + Unpin>) -> Vec<u8> {
    let mut bytes = Vec::new();
    if let Some(pipe) = pipe {
        pipe.take(LARGEST_REPLY as u64).read_to_end(&mut bytes).await.ok();
    }
    bytes
}

/// Most of these programs are launchers of another.
struct Tree(u32);

impl Drop for Tree {
    fn drop(&mut self) {
        hangar_runner::kill_group(self.0);
    }
}
