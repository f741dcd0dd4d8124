//! `hangar connect CLIENT --call`: one tool call with an installed key, which is never shown.

use hangar_agents::settings::Target;
use serde_json::{Map, Value, json};

use super::bridge::Bridge;
use super::keyless_client;
use super::survey::{Installed, install_command};
use crate::context::Context;
use crate::failure::{Exit, Failure, Outcome};
use crate::terminal::printable;
use crate::views::words::shown;

/// `words` are the tool's name and its arguments, each `NAME=TEXT` or `NAME:=JSON`.
pub async fn run(target: &Target, words: &[String], context: &Context) -> Outcome {
    let arguments = words.iter().skip(1).map(|word| argument(word));
    let arguments: Map<_, _> = arguments.collect::<Result<_, _>>()?;
    let stranger = keyless_client(context)?;
    let client = Installed::at(target)?.and_then(|it| it.client(&stranger)).ok_or_else(|| {
        let (file, server) = (shown(&target.file), stranger.server().as_str());
        let hint = format!("Run `{}`", install_command(target));
        Failure::new(Exit::Refused, format!("{file} holds no key for {server}"), hint)
    })?;
    let params = json!({ "name": words.first(), "arguments": arguments });
    let mut request =
        json!({ "jsonrpc": "2.0", "id": 1, "method": "tools/call", "params": params });
    let reply =
        Bridge::new(client).call(&mut request).await.map_err(|error| {
            match Failure::from(error) {
                unreachable if unreachable.exit == Exit::Unreachable => unreachable,
                refused => Failure { hint: "Run `hangar doctor`".into(), ..refused },
            }
        })?;
    let reply = reply.unwrap_or_default();
    if let Some(message) = reply["error"]["message"].as_str() {
        return Err(Failure::new(Exit::Refused, message, "Name a tool, such as hangar_context"));
    }
    context.report(&reply["result"], |result| {
        let texts = result["content"].as_array().into_iter().flatten();
        let lines = texts.filter_map(|part| part["text"].as_str()).flat_map(str::lines);
        Vec::from_iter(lines.map(printable)).join("\n")
    })?;
    Ok(if reply["result"]["isError"] == true { Exit::Failed } else { Exit::Success })
}

fn argument(word: &str) -> Result<(String, Value), Failure> {
    let parsed = word.split_once('=').and_then(|(name, value)| match name.strip_suffix(':') {
        Some(name) => Some((name.to_owned(), serde_json::from_str(value).ok()?)),
        None => Some((name.to_owned(), value.into())),
    });
    parsed.ok_or_else(|| {
        let hint = "Write NAME=TEXT, or NAME:=JSON for anything but a text";
        Failure::new(Exit::Refused, format!("`{word}` is not a tool's argument"), hint)
    })
}
