//! A container for each step, with nothing mounted but the run's own folder.

use std::env;
use std::process::Command;

use hangar_api::runs::{Downgrade, DowngradeCause, Isolation, Protection};

use super::downgrade;
use crate::process::{MARK, ask};
use crate::recipe::Toolchain;
use crate::scratch::{ENVIRONMENT, HOME, Scratch};

pub const MOUNT: &str = "/work";
const ENGINES: [&str; 4] = ["docker", "podman", "nerdctl", "finch"];
const MEMORY_BYTES: u64 = 4 << 30;
const PROCESSES: u64 = 512;

/// Says what a step will find. Its arguments are the programs to look for.
const PROBE: &str = r#"
    echo "path $PATH"
    for program; do command -v "$program" >/dev/null && echo "program $program"; done
    while read -r device rest; do [ "$device" = Iface ] || echo "route $device"; done </proc/net/route
    [ -r /proc/net/ipv6_route ] && while read -r line; do echo "route ${line##* }"; done </proc/net/ipv6_route
    while read -r _ place _ options _; do [ "$place" = / ] && echo "root $options"; done </proc/mounts
    while read -r name value; do [ "$name" = CapBnd: ] && echo "capabilities $value"; done </proc/self/status
    for file in memory.max memory/memory.limit_in_bytes pids.max pids/pids.max; do
        [ -r /sys/fs/cgroup/$file ] && read -r limit </sys/fs/cgroup/$file && echo "${file%%[./]*} $limit"
    done
    : >/work/tmp/mounted"#;

pub struct Container {
    pub engine: &'static str,
    pub image: String,
    /// The image's own.
    path: String,
    /// Those of the wanted ones that it has.
    pub(super) programs: Vec<String>,
    #[cfg_attr(not(unix), expect(dead_code, reason = "only Unix maps users into a container"))]
    is_rootless: bool,
}

fn refusal(cause: DowngradeCause, detail: impl Into<Option<String>>) -> Downgrade {
    downgrade(Isolation::Container, cause, detail)
}

fn engine_command(engine: &str, arguments: &[&str]) -> Command {
    let mut command = Command::new(which::which(engine).unwrap_or_else(|_| engine.into()));
    command.args(arguments);
    command
}

impl Container {
    /// With the first engine that answers.
    pub fn find(toolchain: Toolchain) -> Result<Self, Downgrade> {
        let mut complaint = None;
        let answering =
            ENGINES.into_iter().filter(|engine| which::which(engine).is_ok()).find_map(|engine| {
                let about = ask(engine_command(engine, &["info"]));
                Some((
                    engine,
                    about
                        .inspect_err(|said| {
                            _ = complaint.get_or_insert(format!("{engine}: {said}"))
                        })
                        .ok()?,
                ))
            });
        let (engine, about) =
            answering.ok_or_else(|| refusal(DowngradeCause::NoEngine, complaint))?;
        let variable = format!("HANGAR_IMAGE_{}", toolchain.name);
        let chosen =
            env::var(&variable).ok().filter(|image| !image.is_empty() && !image.starts_with('-'));
        let image = chosen.or(toolchain.image.map(str::to_owned));
        let image = image
            .ok_or_else(|| refusal(DowngradeCause::NoImage, format!("{variable} names none")))?;
        let is_rootless =
            about.lines().any(|line| matches!(line.trim(), "rootless" | "rootless: true"));
        Ok(Self { engine, image, path: String::new(), programs: Vec::new(), is_rootless })
    }

    /// None if the image is there.
    pub fn pull(&self) -> Result<Option<Command>, Downgrade> {
        match ask(engine_command(
            self.engine,
            &["image", "inspect", "--format", "{{.Id}}", &self.image],
        )) {
            Ok(_) => Ok(None),
            Err(_) if env::var("HANGAR_OFFLINE").is_ok_and(|it| it == "1") => Err(self.no_image()),
            Err(_) => Ok(Some(engine_command(self.engine, &["pull", &self.image]))),
        }
    }

    pub fn no_image(&self) -> Downgrade {
        refusal(DowngradeCause::NoImage, self.image.clone())
    }

    /// Starts one as a test's is, and returns the protections that it turns out to lack.
    pub fn probe(
        &mut self,
        programs: &[&str],
        scratch: &Scratch,
    ) -> Result<Vec<Protection>, Downgrade> {
        let words = Vec::from_iter(
            [&["sh", "-c", PROBE, "probe"], programs].concat().into_iter().map(str::to_owned),
        );
        let failed = |said: String| refusal(DowngradeCause::ContainerFailed, said);
        let said = ask(self.command(&words, MOUNT, &[], false, scratch)).map_err(failed)?;
        if !scratch.work().join("tmp/mounted").exists() {
            return Err(failed("The engine does not see this machine's folders".to_owned()));
        }
        self.path = values(&said, "path").collect();
        self.programs = values(&said, "program").map(str::to_owned).collect();
        Ok(lacking(&said))
    }

    pub(super) fn command(
        &self,
        words: &[String],
        folder: &str,
        variables: &[(String, String)],
        may_use_network: bool,
        scratch: &Scratch,
    ) -> Command {
        let mut command = engine_command(
            self.engine,
            &["run", "--rm", "--init", "--pull=never", "--name", &scratch.id],
        );
        command.args([
            "--read-only",
            "--cap-drop=ALL",
            "--security-opt=no-new-privileges",
            "--tmpfs=/tmp:exec",
        ]);
        command.arg(format!("--memory={MEMORY_BYTES}")).arg(format!("--pids-limit={PROCESSES}"));
        command.args((!may_use_network).then_some("--network=none"));
        // Its files must be the owner's. A rootless engine's root is the owner already.
        #[cfg(unix)]
        if !self.is_rootless {
            command.arg(format!("--user={}:{}", nix::unistd::getuid(), nix::unistd::getgid()));
        }
        command
            .arg(format!("--volume={}:{MOUNT}:Z", scratch.work().display()))
            .arg(format!("--workdir={folder}"));
        if !self.path.is_empty() {
            command.arg(format!(
                "--env=PATH={MOUNT}/{ENVIRONMENT}/bin:{MOUNT}/{HOME}/bin:{}",
                self.path
            ));
        }
        command.args(variables.iter().map(|(name, value)| format!("--env={name}={value}")));
        let (program, arguments) =
            words.split_first().map_or(("", &[][..]), |(first, rest)| (&**first, rest));
        command
            .arg(format!("--entrypoint={program}"))
            .arg(&self.image)
            .args(arguments)
            .env(MARK, &scratch.id);
        command
    }
}

/// Returns whether it is gone.
pub fn remove(engine: &str, name: &str) -> bool {
    let Some(engine) = ENGINES.into_iter().find(|known| *known == engine) else { return true };
    let filter = format!("name={name}");
    let is_gone = || {
        ask(engine_command(engine, &["ps", "--all", "--quiet", "--filter", &filter]))
            .is_ok_and(|it| it.trim().is_empty())
    };
    // The engine may be removing it by itself, and then refuses to do so twice.
    is_gone()
        || (0..10)
            .any(|_| ask(engine_command(engine, &["rm", "--force", name])).is_ok() || is_gone())
}

fn values<'a>(said: &'a str, key: &'a str) -> impl Iterator<Item = &'a str> {
    said.lines().filter_map(move |line| line.strip_prefix(key)?.strip_prefix(' '))
}

/// What cannot be seen to hold counts as lacking.
fn lacking(said: &str) -> Vec<Protection> {
    let is_within =
        |key, most| values(said, key).any(|limit| limit.parse::<u64>().is_ok_and(|it| it <= most));
    let held = [
        (Protection::NetworkCut, values(said, "route").all(|device| device == "lo")),
        (
            Protection::ReadOnlyRoot,
            values(said, "root").last().is_some_and(|it| it.starts_with("ro")),
        ),
        (
            Protection::NoCapabilities,
            values(said, "capabilities").any(|it| it.bytes().all(|digit| digit == b'0')),
        ),
        (Protection::MemoryLimit, is_within("memory", MEMORY_BYTES)),
        (Protection::ProcessLimit, is_within("pids", PROCESSES)),
    ];
    held.into_iter().filter(|(_, holds)| !holds).map(|(protection, _)| protection).collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_protection_that_the_engine_ignored_is_named() {
        let sound = "route lo\nroot ro,relatime\ncapabilities 0000\nmemory 4294967296\npids 512\n";
        assert_eq!(lacking(sound), []);
        assert_eq!(lacking("route eth0\nroot rw\ncapabilities 00a8\nmemory max\n").len(), 5);
    }
}
