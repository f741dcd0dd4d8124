//! PyPI's address, as this machine's pip has it.

use std::io::Read;
use std::process::{Command, Stdio};
use std::sync::{OnceLock, mpsc};
use std::thread;
use std::time::Duration;

use tokio::sync::OnceCell;

use crate::address::Address;

const PATIENCE: Duration = Duration::from_secs(10);

/// Runs pip once in a process, and blocks meanwhile.
pub fn public_index() -> Option<&'static Address> {
    static INDEX: OnceLock<Option<Address>> = OnceLock::new();
    let ask = || ["pip3", "pip"].into_iter().find_map(|pip| default_index(&help(pip)?));
    INDEX.get_or_init(ask).as_ref()
}

/// After this, [`public_index`] does not block.
pub async fn prepare() {
    static ASKED: OnceCell<()> = OnceCell::const_new();
    ASKED.get_or_init(|| async { drop(tokio::task::spawn_blocking(public_index).await) }).await;
}

/// The owner's configuration is left out: its index may need credentials or lack the JSON API.
fn help(pip: &str) -> Option<String> {
    let mut child = Command::new(pip)
        .args(["--isolated", "download", "--help"])
        .env("PIP_CONFIG_FILE", if cfg!(windows) { "nul" } else { "/dev/null" })
        .envs([("COLUMNS", "1000"), ("NO_COLOR", "1")])
        .stdin(Stdio::null())
        .stdout(Stdio::piped())
        .stderr(Stdio::null())
        .spawn()
        .ok()?;
    let (sender, receiver) = mpsc::channel();
    if let Some(output) = child.stdout.take() {
        thread::spawn(move || {
            let mut text = String::new();
            sender.send(output.take(1 << 20).read_to_string(&mut text).ok().map(|_| text))
        });
    }
    let text = receiver.recv_timeout(PATIENCE).ok().flatten();
    // Both fail only if it has ended already.
    let _ = child.kill();
    let _ = child.wait();
    text
}

fn default_index(help: &str) -> Option<Address> {
    let (_, option) = help.split_once("--index-url <url>")?;
    let mut words = option.split_whitespace().take_while(|word| !word.starts_with("--"));
    let index = words.find(|word| word.starts_with("https://"))?;
    let base = index.trim_end_matches(['.', ')', '/']).strip_suffix("/simple")?;
    Address::parse(base).filter(|_| !base.contains('@'))
}
