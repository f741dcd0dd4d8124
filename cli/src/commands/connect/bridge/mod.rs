//! `hangar mcp`: each line of standard input goes to the server, and its reply to standard output.

mod folder;
mod stand_in;

use std::collections::BTreeSet;
use std::io::{self, BufRead, Write};
use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::{Arc, OnceLock};
use std::thread;
use std::time::Duration;

use hangar_agents::KEY_VARIABLE;
use hangar_client::{Client, Error};
use serde_json::{Value, json};
use tokio::sync::{OnceCell, mpsc};
use tokio::task::JoinSet;

use super::keyless_client;
use crate::context::{self, Context};
use crate::failure::{Exit, Failure, Outcome};
use crate::terminal::{self, printable};

/// Where a request names its protocol, since the version that has no handshake.
const PROTOCOL_FIELD: &str = "io.modelcontextprotocol/protocolVersion";
const RETRY_PAUSE: Duration = Duration::from_secs(3);
/// Agents give up on a server that takes ten seconds to start.
const STARTUP_PATIENCE: Duration = Duration::from_secs(6);
const MOST_AT_ONCE: usize = 32;
const NO_PROJECT: &str = "Refused: No project was found";

pub struct Bridge {
    client: Client,
    /// What `path` may be, in the order to try.
    folders: Vec<String>,
    /// What the handshake settled on.
    protocol: OnceLock<String>,
    tools_with_path: OnceCell<BTreeSet<String>>,
    /// Whether the agent was given the stand-in's list of tools.
    owes_tools: AtomicBool,
}

pub async fn run(context: &Context) -> Outcome {
    let key = context::variable(KEY_VARIABLE).ok_or_else(|| {
        let hint =
            "An agent starts this command itself: `hangar agent-key CLIENT --install` sets that up";
        Failure::new(Exit::Refused, format!("{KEY_VARIABLE} is not set"), hint)
    })?;
    let bridge = Arc::new(Bridge::new(keyless_client(context)?.with_token(key.into())));
    let lookout = tokio::spawn(bridge.clone().await_server());
    let (mut lines, mut running) = (input_lines(), JoinSet::new());
    while let Some(line) = lines.recv().await {
        while running.try_join_next().is_some() {}
        if running.len() >= MOST_AT_ONCE {
            running.join_next().await;
        }
        let bridge = bridge.clone();
        running.spawn(async move { bridge.answer_line(&line).await.iter().for_each(send) });
    }
    while running.join_next().await.is_some() {}
    lookout.abort();
    Ok(Exit::Success)
}

fn input_lines() -> mpsc::Receiver<Vec<u8>> {
    let (sender, receiver) = mpsc::channel(1);
    thread::spawn(move || {
        let mut lines = io::stdin().lock().split(b'\n').map_while(Result::ok);
        lines.try_for_each(|line| sender.blocking_send(line))
    });
    receiver
}

fn send(message: &Value) {
    // An agent that has stopped reading also closes the input, which ends the bridge.
    let mut out = io::stdout().lock();
    writeln!(out, "{message}").and_then(|()| out.flush()).ok();
}

impl Bridge {
    pub fn new(client: Client) -> Self {
        Self {
            client,
            folders: folder::candidates(),
            protocol: OnceLock::new(),
            tools_with_path: OnceCell::new(),
            owes_tools: AtomicBool::new(false),
        }
    }

    async fn answer_line(&self, line: &[u8]) -> Option<Value> {
        let line = line.strip_prefix("\u{feff}".as_bytes()).unwrap_or(line).trim_ascii();
        if line.is_empty() {
            return None;
        }
        match serde_json::from_slice(line) {
            Err(error) => Some(stand_in::unparsed(&error)),
            Ok(Value::Array(batch)) if !batch.is_empty() => {
                let mut replies = Vec::new();
                for message in batch {
                    replies.extend(self.answer(message).await);
                }
                (!replies.is_empty()).then(|| replies.into())
            }
            Ok(message) => self.answer(message).await,
        }
    }

    async fn answer(&self, mut message: Value) -> Option<Value> {
        let Some(method) = message["method"].as_str().map(str::to_owned) else {
            // The server asks nothing, so no reply is awaited.
            let is_reply = message.get("result").or(message.get("error")).is_some();
            return (!is_reply).then(|| stand_in::not_a_request(&message));
        };
        let forwarded = match method.as_str() {
            "tools/call" => self.call(&mut message).await,
            _ => self.forward_briefly(&message).await,
        };
        let id = message.get("id")?.clone();
        let mut reply = forwarded.map(Option::unwrap_or_default).unwrap_or_else(|error| {
            terminal::note(&printable(&format!("hangar mcp: {error}")));
            if method == "tools/list" && stand_in::may_pass(&error) {
                self.owes_tools.store(true, Ordering::Relaxed);
            }
            stand_in::reply(&message, &error)
        });
        if !reply.is_object() {
            return Some(stand_in::not_a_request(&message));
        }
        // A refusal of the whole request carries no id, and the agent would wait for ever.
        reply["id"] = id;
        if let Some(protocol) = reply["result"]["protocolVersion"].as_str() {
            self.protocol.get_or_init(|| protocol.to_owned());
        }
        if method == "initialize"
            && let Some(Value::Object(tools)) = reply.pointer_mut("/result/capabilities/tools")
        {
            // The list changes when a server that was away comes back.
            tools.insert("listChanged".into(), true.into());
        }
        Some(reply)
    }

    async fn forward(&self, message: &Value) -> Result<Option<Value>, Error> {
        let named = message["params"]["_meta"][PROTOCOL_FIELD].as_str();
        let settled = self.protocol.get().filter(|_| message["method"] != "initialize");
        self.client.mcp(message, named.or(settled.map(String::as_str))).await
    }

    async fn forward_briefly(&self, message: &Value) -> Result<Option<Value>, Error> {
        tokio::time::timeout(STARTUP_PATIENCE, self.forward(message)).await.unwrap_or_else(|_| {
            let server = self.client.server().as_str().to_owned();
            Err(Error::Unreachable { server, cause: "it took too long".into() })
        })
    }

    /// Forwards a `tools/call`, with the working directory if it takes one and names no project.
    pub async fn call(&self, message: &mut Value) -> Result<Option<Value>, Error> {
        let params = &message["params"];
        let arguments = &params["arguments"];
        let is_unset =
            |name| arguments[name].as_str().map_or(arguments[name].is_null(), str::is_empty);
        if let (Some((last, others)), Some(tool)) =
            (self.folders.split_last(), params["name"].as_str())
            && (arguments.is_null() || arguments.is_object())
            && is_unset("path")
            && is_unset("project")
            && self.tools_with_path().await?.contains(tool)
        {
            let arguments = &mut message["params"]["arguments"];
            // Some models send every optional argument, as an empty text.
            arguments.as_object_mut().and_then(|arguments| arguments.remove("project"));
            for folder in others {
                message["params"]["arguments"]["path"] = folder.as_str().into();
                let reply = self.forward(message).await?;
                let text =
                    reply.as_ref().and_then(|it| it["result"]["content"][0]["text"].as_str());
                if !text.is_some_and(|text| text.starts_with(NO_PROJECT)) {
                    return Ok(reply);
                }
            }
            message["params"]["arguments"]["path"] = last.as_str().into();
        }
        self.forward(message).await
    }

    /// Asked of the server, so that an older bridge serves newer tools.
    async fn tools_with_path(&self) -> Result<&BTreeSet<String>, Error> {
        let ask = async || {
            let request = json!({ "jsonrpc": "2.0", "id": 0, "method": "tools/list" });
            let reply = self.forward_briefly(&request).await?.unwrap_or_default();
            let tools = reply["result"]["tools"].as_array().into_iter().flatten();
            let with_path =
                tools.filter(|it| it["inputSchema"]["properties"].get("path").is_some());
            Ok(with_path.filter_map(|tool| tool["name"].as_str().map(str::to_owned)).collect())
        };
        self.tools_with_path.get_or_try_init(ask).await
    }

    /// Has the agent list the tools again once a server that was away is back.
    async fn await_server(self: Arc<Self>) {
        loop {
            tokio::time::sleep(RETRY_PAUSE).await;
            if self.owes_tools.load(Ordering::Relaxed) && self.client.health().await.is_ok() {
                self.owes_tools.store(false, Ordering::Relaxed);
                send(&json!({ "jsonrpc": "2.0", "method": "notifications/tools/list_changed" }));
            }
        }
    }
}
