//! A headless Chromium with a profile of its own and one page, over the DevTools protocol.

use std::io::ErrorKind;
use std::net::{Ipv4Addr, TcpStream};
use std::path::Path;
use std::process::{Child, Command, Stdio};
use std::time::{Duration, Instant};
use std::{env, fs, thread};

use hangar_local::postgres::is_root;
use serde_json::{Value, json};
use tungstenite::{Message, WebSocket};
use url::{Origin, Url};

use crate::fault::{Fault, Outcome};
use crate::tools;

const PATIENCE: Duration = Duration::from_secs(90);
const SCRIPT_PATIENCE: Duration = Duration::from_secs(15);
const GLANCE: Duration = Duration::from_millis(20);
const HINT: &str =
    "Check that Chromium starts on that machine. CHROME names another one to the worker";

#[rustfmt::skip]
const FLAGS: &[&str] = &[
    "--headless=new", "--remote-debugging-port=0", "--no-first-run", "--disable-background-networking", "--disable-component-update",
    "--disable-extensions", "--disable-gpu", "--disable-dev-shm-usage", "--disable-breakpad", "--hide-scrollbars", "--mute-audio",
    "--block-new-web-contents", "--force-color-profile=srgb", "--disable-lcd-text", "--use-mock-keychain", "--password-store=basic",
    "--allow-insecure-localhost",
];
const OFFLINE_FLAGS: [&str; 2] = [
    "--no-proxy-server",
    "--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE localhost, EXCLUDE 127.0.0.1, EXCLUDE [::1]",
];

pub struct Browser {
    process: Child,
    socket: WebSocket<TcpStream>,
    session: Option<Value>,
    last_id: u64,
    /// The only one from which a document may be loaded.
    pub origin: Option<Origin>,
    /// The ids of the frames whose network has fallen quiet.
    quiet: Vec<Value>,
    /// Whether a script of the page had to be stopped.
    pub was_interrupted: bool,
}

fn command(scratch: &Path, profile: &Path) -> Outcome<Command> {
    let program = tools::chromium().ok_or_else(|| Fault::new("Chromium is not installed", HINT))?;
    let mut command = Command::new(program);
    command.args(FLAGS).arg(format!("--user-data-dir={}", profile.display()));
    command.envs(["XDG_CONFIG_HOME", "XDG_CACHE_HOME"].map(|name| (name, scratch.join(name))));
    if env::var("HANGAR_OFFLINE").is_ok_and(|it| !matches!(&*it, "" | "0")) {
        command.args(OFFLINE_FLAGS);
    }
    // It refuses to run as root with its sandbox.
    command.args(is_root().then_some("--no-sandbox")).arg("about:blank");
    command.stdin(Stdio::null()).stdout(Stdio::null()).stderr(Stdio::null());
    Ok(command)
}

/// The port and the path, once Chromium has written both into its profile.
fn devtools_address(profile: &Path) -> Option<(u16, String)> {
    let told = fs::read_to_string(profile.join("DevToolsActivePort")).ok()?;
    let (port, path) = told.split_once('\n').filter(|(_, path)| !path.trim().is_empty())?;
    Some((port.parse().ok()?, path.trim().to_owned()))
}

impl Browser {
    pub fn start(scratch: &Path) -> Outcome<Self> {
        let profile = scratch.join("browser");
        let mut process = command(scratch, &profile)?.spawn()?;
        let deadline = Instant::now() + PATIENCE;
        let (port, path) = loop {
            if let Some(address) = devtools_address(&profile) {
                break address;
            }
            if process.try_wait()?.is_some() || Instant::now() > deadline {
                return Err(Fault::new("Chromium did not start", HINT));
            }
            thread::sleep(GLANCE);
        };
        let stream = TcpStream::connect((Ipv4Addr::LOCALHOST, port))?;
        stream.set_nodelay(true)?;
        let (socket, _) = tungstenite::client(format!("ws://127.0.0.1:{port}{path}"), stream)
            .map_err(|error| Fault::new(error, HINT))?;
        socket.get_ref().set_read_timeout(Some(GLANCE))?;
        let mut browser = Self {
            process,
            socket,
            session: None,
            last_id: 0,
            origin: None,
            quiet: Vec::new(),
            was_interrupted: false,
        };
        browser.call("Browser.setDownloadBehavior", json!({ "behavior": "deny" }))?;
        let target = browser.call("Target.createTarget", json!({ "url": "about:blank" }))?;
        let attach = json!({ "targetId": target["targetId"], "flatten": true });
        browser.session = Some(browser.call("Target.attachToTarget", attach)?["sessionId"].take());
        browser.call("Page.enable", json!({}))?;
        browser.call("Page.setLifecycleEventsEnabled", json!({ "enabled": true }))?;
        browser.call("Fetch.enable", json!({ "patterns": [{ "resourceType": "Document" }] }))?;
        // A form that is sent by GET looks like a link to `guard`.
        let no_forms = "HTMLFormElement.prototype.submit = () => {}; addEventListener('submit', it => it.preventDefault(), true)";
        browser.call("Page.addScriptToEvaluateOnNewDocument", json!({ "source": no_forms }))?;
        Ok(browser)
    }

    fn send(&mut self, method: &str, params: Value) -> Outcome<u64> {
        self.last_id += 1;
        let mut message = json!({ "id": self.last_id, "method": method, "params": params });
        if let Some(session) = &self.session {
            message["sessionId"] = session.clone();
        }
        self.socket.send(Message::text(message.to_string()))?;
        Ok(self.last_id)
    }

    /// The next reply, or null after a moment or an event.
    fn hear(&mut self) -> Outcome<Value> {
        let heard: Value = match self.socket.read() {
            Ok(Message::Text(text)) => serde_json::from_str(&text).unwrap_or_default(),
            Err(tungstenite::Error::Io(error))
                if matches!(error.kind(), ErrorKind::WouldBlock | ErrorKind::TimedOut) =>
            {
                Value::Null
            }
            Err(error) => return Err(Fault::new(format!("Chromium has gone: {error}"), HINT)),
            Ok(_) => Value::Null,
        };
        let told = &heard["params"];
        match heard["method"].as_str() {
            None => return Ok(heard),
            Some("Fetch.requestPaused") => self.guard(told)?,
            Some("Page.javascriptDialogOpening") => {
                let answer = json!({ "accept": told["type"] == "beforeunload" });
                self.send("Page.handleJavaScriptDialog", answer)?;
            }
            Some("Page.lifecycleEvent") if told["name"] == "networkAlmostIdle" => {
                self.quiet.push(told["frameId"].clone())
            }
            Some(_) => {}
        }
        Ok(Value::Null)
    }

    /// Lets a document load only by GET, and only from the one origin.
    fn guard(&mut self, paused: &Value) -> Outcome<()> {
        let (id, request) = (&paused["requestId"], &paused["request"]);
        let url = request["url"].as_str().and_then(|it| Url::parse(it).ok());
        let is_own = url.is_some_and(|url| Some(url.origin()) == self.origin);
        if is_own && request["method"] == "GET" {
            self.send("Fetch.continueRequest", json!({ "requestId": id }))?;
        } else {
            self.send("Fetch.failRequest", json!({ "requestId": id, "errorReason": "Aborted" }))?;
        }
        Ok(())
    }

    /// Null if Chromium refuses, as for an element that has gone.
    pub fn call(&mut self, method: &str, params: Value) -> Outcome<Value> {
        let (id, deadline) = (self.send(method, params)?, Instant::now() + PATIENCE);
        // A navigation waits for the server, and not for a script.
        let mut interruption =
            (method != "Page.navigate").then(|| Instant::now() + SCRIPT_PATIENCE);
        while Instant::now() < deadline {
            if interruption.take_if(|at| Instant::now() > *at).is_some() {
                self.was_interrupted = true;
                self.send("Runtime.terminateExecution", json!({}))?;
            }
            let mut heard = self.hear()?;
            if heard["id"] == id {
                return Ok(heard["result"].take());
            }
        }
        Err(Fault::new(
            "The page did not answer for 90 seconds",
            "Open it in a browser, and see whether it hangs",
        ))
    }

    /// Returns once its network has fallen quiet, or after `patience`. The error is why it could not be loaded.
    pub fn go(&mut self, address: &str, patience: Duration) -> Outcome<Result<(), String>> {
        // Otherwise an address that differs only after its `#` would load nothing.
        self.call("Page.navigate", json!({ "url": "about:blank" }))?;
        let begun = self.call("Page.navigate", json!({ "url": address }))?;
        self.quiet.clear();
        if let Some(error) = begun["errorText"].as_str() {
            return Ok(Err(error.to_owned()));
        }
        let deadline = Instant::now() + patience;
        while !self.quiet.contains(&begun["frameId"]) && Instant::now() < deadline {
            self.hear()?;
        }
        Ok(Ok(()))
    }

    pub fn pause(&mut self, length: Duration) -> Outcome<()> {
        let deadline = Instant::now() + length;
        while Instant::now() < deadline {
            self.hear()?;
        }
        Ok(())
    }
}

impl Drop for Browser {
    fn drop(&mut self) {
        self.process.kill().ok();
        self.process.wait().ok();
    }
}
