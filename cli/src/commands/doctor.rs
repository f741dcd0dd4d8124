mod agents;
mod hooks;
mod joined;
mod worker;

use std::fmt::Display;

use hangar_client::{Client, ServerUrl};
use hangar_local::server::{self, Server};
use hangar_local::{Config, DatabaseKind, Error, Home, TokenFile, keeper, postgres};
use serde::Serialize;

use self::joined::answers;
use crate::context::{self, Context};
use crate::failure::{Exit, Failure, Outcome};
use crate::terminal::{Tone, printable};
use crate::views::words::{bytes, shown};

/// PostgreSQL writes its log in files of 16 MiB, and stops if it cannot begin one.
const FULL_BYTES: u64 = 32 << 20;
const LOW_BYTES: u64 = 500 << 20;
const RUN_UP: &str = "Run `hangar up`";
const SET_UP: &str = "Run `hangar up FOLDER`, or join a server with `hangar setup URL`";

#[derive(Default, Serialize)]
struct Report {
    checks: Vec<Check>,
}

#[derive(Serialize)]
struct Check {
    name: &'static str,
    #[serde(flatten)]
    finding: Finding,
}

#[derive(Serialize)]
struct Finding {
    result: Verdict,
    detail: String,
    /// The next step; null when there is nothing to do.
    hint: Option<String>,
}

#[derive(Clone, Copy, PartialEq, Eq, Serialize)]
#[serde(rename_all = "snake_case")]
enum Verdict {
    Ok,
    Warning,
    Failed,
}

type Checked = Result<Finding, Failure>;

fn ok(detail: impl Display) -> Checked {
    Ok(Finding { result: Verdict::Ok, detail: detail.to_string(), hint: None })
}

fn warning(detail: impl Display, hint: impl Into<String>) -> Checked {
    Ok(Finding { result: Verdict::Warning, detail: detail.to_string(), hint: Some(hint.into()) })
}

fn failed(detail: impl Display, hint: impl Into<String>) -> Checked {
    Err(Failure::new(Exit::Failed, detail, hint))
}

pub async fn run(context: &Context) -> Outcome {
    let mut report = Report::default();
    if context.server.is_some() {
        let client = context.best_client()?;
        if report.add("server", answers(&client).await) {
            report.add("token", accepts_token(&client).await);
        }
    } else {
        report.examine(&context.home()?).await?;
    }
    report.examine_agents(context).await;
    report.examine_hooks(context);
    context.report(&report, text)?;
    let has_failed = report.checks.iter().any(|check| check.finding.result == Verdict::Failed);
    Ok(if has_failed { Exit::Failed } else { Exit::Success })
}

impl Report {
    /// Tells whether the check did not fail.
    fn add(&mut self, name: &'static str, checked: Checked) -> bool {
        let has_passed = checked.is_ok();
        let finding = checked.unwrap_or_else(|Failure { message, hint, .. }| Finding {
            result: Verdict::Failed,
            detail: message,
            hint: Some(hint),
        });
        self.checks.push(Check { name, finding });
        has_passed
    }

    async fn examine(&mut self, home: &Home) -> Result<(), Failure> {
        if !self.add("home", usable_home(home)) {
            return Ok(());
        }
        if home.exists() {
            self.add("disk", room(home));
        }
        let config = home
            .config()?
            .unwrap_or_else(|| Config { has_catalog: home.exists(), ..Config::default() });
        if let Some(joined) = &config.joined {
            return self.examine_joined(home, &config, joined).await;
        }
        let running = Server::find(home)?;
        self.add("database", database(home, &config, running.is_some()));
        let serves = self.add("server", own_server(home, running.as_ref(), config.port).await);
        let mut client = running.filter(|_| serves).map(|server| client_of(&server)).transpose()?;
        if config.has_catalog {
            for file in TokenFile::ALL {
                let is_sound =
                    self.add(file.name(), token(home, file, client.as_ref(), RUN_UP).await);
                if file == TokenFile::Machine {
                    let token = if is_sound { home.read_token(file)? } else { None };
                    client = client.zip(token).map(|(client, token)| client.with_token(token));
                }
            }
        }
        self.examine_worker(home, &config, client.as_ref()).await
    }
}

fn client_of(running: &Server) -> Result<Client, Failure> {
    Ok(Client::new(ServerUrl::parse(&server::url(running.port()))?, None)?)
}

fn usable_home(home: &Home) -> Checked {
    home.check_usable()?;
    let path = shown(home.path());
    if !home.exists() {
        return warning(format!("{path} is not set up yet"), SET_UP);
    }
    let config = home.config()?;
    if !home.is_hidden_from_git() {
        let joined = config.and_then(|config| config.joined);
        let hint = joined.map_or(RUN_UP.into(), |it| format!("Run `hangar setup {}`", it.server));
        return failed(format!("{path} lacks its .gitignore, so git could see its tokens"), hint);
    }
    match config.map(|config| config.server_url()) {
        None => warning(format!("{path} has no config.json"), RUN_UP),
        Some(None) => warning(format!("{path} has no server"), SET_UP),
        Some(Some(_)) => ok(path),
    }
}

fn room(home: &Home) -> Checked {
    // The private database may be a link to another disk.
    let cluster = home.cluster();
    let free = [home.path(), cluster.folder()].into_iter().flat_map(fs4::available_space).min();
    let hint = "Make room on it. `hangar disk` shows what your projects could give back";
    match free {
        None => warning("Its free space is unknown", "Check that the home's disk is not full"),
        Some(free @ ..FULL_BYTES) => failed(format!("Only {} is free", bytes(free)), hint),
        Some(free @ ..LOW_BYTES) => warning(format!("Only {} is free", bytes(free)), hint),
        Some(free) => ok(format!("{} is free", bytes(free))),
    }
}

fn database(home: &Home, config: &Config, server_runs: bool) -> Checked {
    let cluster = home.cluster();
    let is_named = context::variable("DATABASE_URL").is_some();
    if config.database == DatabaseKind::External || (is_named && !server_runs) {
        let missing = Error::DatabaseUrlMissing { config: home.config_path() };
        return match (is_named, server_runs) {
            (false, _) => warning(&missing, missing.hint()),
            (true, true) => ok("The one of DATABASE_URL"),
            (true, false) => warning("The one of DATABASE_URL, untried while stopped", RUN_UP),
        };
    }
    let major = cluster.major()?;
    let Some(programs) = cluster.programs()? else {
        let lacking = |download: &str| Error::NoPostgres { major, download: download.into() };
        if postgres::is_offline() {
            return Err(lacking("HANGAR_OFFLINE forbids downloading it").into());
        }
        let lacking = lacking("`hangar up` will try to download it");
        return warning(&lacking, lacking.hint());
    };
    if server_runs && cluster.pid()?.is_none() {
        return failed("The private database has stopped under the running server", RUN_UP);
    }
    ok(format!(
        "Private, with PostgreSQL {} from {}",
        programs.major(),
        programs.folder().display()
    ))
}

async fn own_server(home: &Home, running: Option<&Server>, port: u16) -> Checked {
    let Some(running) = running else {
        server::check_port(port)?;
        return warning(format!("Stopped; port {port} is free"), RUN_UP);
    };
    let finding = answers(&client_of(running)?).await?;
    if !running.is_current_build() {
        warning("It runs another build of hangar than this one", "`hangar up` restarts it")
    } else if !keeper::is_running(home)? {
        warning("Its keeper has stopped, so nothing would start it again", RUN_UP)
    } else {
        Ok(finding)
    }
}

/// `client` is that of the home's server, if it serves. `renew` says how to get a new token.
async fn token(home: &Home, file: TokenFile, client: Option<&Client>, renew: &str) -> Checked {
    let Some(token) = home.read_token(file)? else { return failed("Missing or empty", renew) };
    if home.is_token_exposed(file) {
        let hint = format!("Run `chmod 600` on `{}`", home.token_path(file).display());
        return failed("Other accounts may read it", hint);
    }
    let Some(client) = client else { return ok("Present") };
    accepts_token(&client.with_token(token)).await.map_err(|failure| match failure.exit {
        Exit::Refused => Failure { hint: renew.into(), ..failure },
        _ => failure,
    })
}

async fn accepts_token(client: &Client) -> Checked {
    ok(format!("In force, as `{}`", client.session().await?.label))
}

fn text(report: &Report) -> String {
    let lines = report.checks.iter().map(|Check { name, finding }| {
        let mark = match finding.result {
            Verdict::Ok => Tone::Good.paint("✓"),
            Verdict::Warning => Tone::Warning.paint("!"),
            Verdict::Failed => Tone::Bad.paint("✗"),
        };
        let hint =
            finding.hint.as_ref().map(|hint| format!("{:18}{}\n", "", Tone::Quiet.paint(hint)));
        format!("{mark} {name:15} {}\n{}", printable(&finding.detail), hint.unwrap_or_default())
    });
    lines.collect()
}
