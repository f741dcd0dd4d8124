use std::fs;
use std::path::PathBuf;
use std::process::{Child, ExitStatus};
use std::sync::Arc;

use serde_json::json;

use crate::{Api, Machine, TestDatabase, binary, eventually, free_port};

/// `hangar serve` on a database of its own, as under compose.
pub struct TestServer {
    pub url: String,
    pub operator_token: String,
    /// Where the server runs, with `DATABASE_URL` set. It holds no project.
    pub host: Machine,
    pub database: Arc<TestDatabase>,
    process: Child,
}

impl TestServer {
    /// Starts one, and gets an operator's token as a person would: by signing in and asking for it.
    pub async fn start() -> Self {
        Self::start_on(TestDatabase::create().await).await
    }

    pub async fn start_on(database: TestDatabase) -> Self {
        Self::start_at(database, Machine::default()).await
    }

    /// The same, with the variables of `host`.
    pub async fn start_at(database: TestDatabase, host: Machine) -> Self {
        let mut server = Self::spawn(Arc::new(database), host);
        server.wait_until_listening();
        let browser = server.browser_session("operator").await.with_header("x-hangar-csrf", "1");
        let created = browser
            .post("/api/tokens", &json!({ "role": "operator", "label": "tests" }))
            .await
            .ok();
        server.operator_token = created["token"].as_str().unwrap().to_owned();
        server
    }

    /// Starts one on `host` without waiting for it, and without a token.
    pub fn spawn(database: Arc<TestDatabase>, host: Machine) -> Self {
        Self::spawn_with(database, host, &[])
    }

    /// The same, with more arguments for `hangar serve`.
    pub fn spawn_with(database: Arc<TestDatabase>, mut host: Machine, args: &[&str]) -> Self {
        host.set("DATABASE_URL", database.detour.as_ref().unwrap_or(&database.url));
        let process = serve(&host, &free_port().to_string(), args);
        Self { url: String::new(), operator_token: String::new(), host, database, process }
    }

    pub fn wait_until_listening(&mut self) {
        self.url = eventually("the server to listen", || {
            let log = self.log();
            assert!(self.process.try_wait().unwrap().is_none(), "the server exited: {log}");
            Some(format!("http://{}", log.split_once("listening on ")?.1.split_once(',')?.0))
        });
    }

    /// Ends the process at once, as a crash would.
    pub fn kill(&mut self) {
        self.process.kill().ok();
        self.process.wait().ok();
    }

    /// Starts it again, on the same port.
    pub fn revive(&mut self) {
        self.process = serve(&self.host, self.url.rsplit(':').next().unwrap(), &[]);
        self.wait_until_listening();
    }

    pub fn log(&self) -> String {
        fs::read_to_string(self.host.root.join("server.log")).unwrap()
    }

    /// Its folder outside the database.
    pub fn state(&self) -> PathBuf {
        self.host.home.join(".hangar").join("state")
    }

    /// A machine whose commands reach this server as an operator.
    pub fn console(&self) -> Machine {
        let mut console = Machine::default();
        console.set("HANGAR_SERVER", &self.url).set("HANGAR_TOKEN", &self.operator_token);
        console
    }

    pub fn anonymous(&self) -> Api {
        Api::new(&self.url)
    }

    pub fn operator(&self) -> Api {
        self.anonymous().with_token(&self.operator_token)
    }

    /// A new token's secret. A machine token's label names its machine.
    pub async fn token(&self, role: &str, label: &str) -> String {
        let created = self
            .operator()
            .post("/api/tokens", &json!({ "role": role, "label": label }))
            .await
            .ok();
        created["token"].as_str().unwrap().to_owned()
    }

    /// A fresh code from `hangar signin`, for `operator` or `viewer`.
    pub fn signin_code(&self, role: &str) -> String {
        let args: &[&str] = if role == "viewer" { &["signin", "--viewer"] } else { &["signin"] };
        self.host.json(args)["code"].as_str().unwrap().to_owned()
    }

    /// Requests that carry a new session's cookie.
    pub async fn browser_session(&self, role: &str) -> Api {
        let reply =
            self.anonymous().post("/api/signin", &json!({ "code": self.signin_code(role) })).await;
        self.anonymous()
            .with_header("cookie", reply.header("set-cookie").split(';').next().unwrap())
    }

    /// A developer's machine whose commands reach this server with a machine token.
    pub async fn machine(&self, name: &str) -> Machine {
        let mut machine = Machine::default();
        machine
            .set("HANGAR_SERVER", &self.url)
            .set("HANGAR_TOKEN", &self.token("machine", name).await);
        machine
    }

    /// Asks the server to stop, as an init system would.
    #[cfg(unix)]
    pub fn terminate(&self) {
        let pid = nix::unistd::Pid::from_raw(self.process.id().cast_signed());
        nix::sys::signal::kill(pid, nix::sys::signal::SIGTERM).unwrap();
    }

    pub fn wait_for_exit(&mut self) -> ExitStatus {
        eventually("the server to exit", || self.process.try_wait().unwrap())
    }
}

impl Drop for TestServer {
    fn drop(&mut self) {
        self.kill();
    }
}

fn serve(host: &Machine, port: &str, args: &[&str]) -> Child {
    let log = fs::File::create(host.root.join("server.log")).unwrap();
    host.command(binary()).args(["serve", "--port", port]).args(args).stderr(log).spawn().unwrap()
}
