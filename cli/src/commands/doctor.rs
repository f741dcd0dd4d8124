use std::fmt::Display;
use std::fs;
use std::path::Path;

use hangar_api::VERSION;
use hangar_client::{Client, ServerUrl};
use hangar_local::server::{self, Server};
use hangar_local::{Config, DatabaseKind, Error, Home, TokenFile, postgres};
use serde::Serialize;

use crate::context::{self, Context};
use crate::failure::{Exit, Failure, Outcome};
use crate::terminal::{Tone, printable};
use crate::views::words::local_path;

const RUN_UP: &str = "Run `hangar up`";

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
        let client = context.client(TokenFile::Operator)?;
        if report.add("server", answers(&client).await) {
            report.add("token", accepts_token(&client).await);
        }
    } else {
        report.examine(&context.home()?).await?;
    }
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
        let config = home.config()?.unwrap_or_default();
        let running = Server::find(home)?;
        self.add("database", database(home, &config, running.is_some()));
        let serves = self.add("server", own_server(running.as_ref(), config.port).await);
        if home.exists() {
            let port = running.filter(|_| serves).map(|server| server.port());
            for file in TokenFile::ALL {
                self.add(file.name(), token(home, file, port).await);
            }
        }
        for root in &config.roots {
            self.add("folder", readable(root, home));
        }
        Ok(())
    }
}

fn usable_home(home: &Home) -> Checked {
    home.check_usable()?;
    let path = local_path(&home.path().to_string_lossy());
    if !home.exists() {
        return warning(format!("{path} is not set up yet"), "Run `hangar up FOLDER`");
    }
    let config = home.config()?;
    if !home.is_hidden_from_git() {
        return failed(format!("{path} lacks its .gitignore, so git could see its tokens"), RUN_UP);
    }
    if config.is_none() { warning(format!("{path} has no config.json"), RUN_UP) } else { ok(path) }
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

async fn own_server(running: Option<&Server>, port: u16) -> Checked {
    let Some(running) = running else {
        server::check_port(port)?;
        return warning(format!("Stopped; port {port} is free"), RUN_UP);
    };
    let finding =
        answers(&Client::new(ServerUrl::parse(&server::url(running.port()))?, None)?).await?;
    if running.is_current_build() {
        Ok(finding)
    } else {
        warning("It runs another build of hangar than this one", "`hangar up` restarts it")
    }
}

async fn answers(client: &Client) -> Checked {
    let version = client.health().await?.version;
    let detail = format!("Hangar {version} answers at {}", client.server().as_str());
    if version == VERSION {
        ok(detail)
    } else {
        warning(format!("{detail}, and this is {VERSION}"), "Update the older of the two")
    }
}

/// `port` is that of the home's server, if it serves.
async fn token(home: &Home, file: TokenFile, port: Option<u16>) -> Checked {
    let Some(token) = home.read_token(file)? else { return failed("Missing or empty", RUN_UP) };
    if home.is_token_exposed(file) {
        let hint = format!("Run `chmod 600` on `{}`", home.token_path(file).display());
        return failed("Other accounts may read it", hint);
    }
    match port {
        Some(port) => {
            accepts_token(&Client::new(ServerUrl::parse(&server::url(port))?, Some(token))?).await
        }
        None => ok("Present"),
    }
}

async fn accepts_token(client: &Client) -> Checked {
    ok(format!("In force, as `{}`", client.session().await?.label))
}

fn readable(root: &Path, home: &Home) -> Checked {
    let path = local_path(&root.to_string_lossy());
    match fs::read_dir(root) {
        Ok(_) => ok(path),
        Err(error) => {
            let config = home.config_path();
            let hint = format!("Make it readable, or remove it from `{}`", config.display());
            warning(format!("{path} cannot be read: {error}"), hint)
        }
    }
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
