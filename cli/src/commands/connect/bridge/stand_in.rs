//! What the bridge says when the server does not answer, or refuses the key.
//!
//! An agent drops a server whose handshake fails, and its model never learns why. So the bridge
//! shakes hands itself, and offers one tool whose result is the cause and the next step.

use hangar_api::VERSION;
use hangar_api::refusal::RefusalCode;
use hangar_client::Error;
use serde_json::{Value, json};

use super::PROTOCOL_FIELD;

/// Those that have a handshake, newest first.
const PROTOCOLS: [&str; 4] = ["2025-11-25", "2025-06-18", "2025-03-26", "2024-11-05"];

const PARSE_ERROR: i32 = -32700;
const INVALID_REQUEST: i32 = -32600;
const METHOD_NOT_FOUND: i32 = -32601;

/// Whether the same request may succeed later, with the same key.
pub fn may_pass(error: &Error) -> bool {
    match error {
        Error::Refused(refusal) => refusal.retryable,
        Error::Unreachable { .. } | Error::Unexpected { .. } => true,
        Error::BadUrl(_) | Error::BadRequest(_) => false,
    }
}

pub fn reply(request: &Value, error: &Error) -> Value {
    let (id, params) = (&request["id"], &request["params"]);
    let mut result = match request["method"].as_str().unwrap_or_default() {
        "initialize" => json!({
            "protocolVersion": PROTOCOLS.iter().find(|it| params["protocolVersion"] == **it).unwrap_or(&PROTOCOLS[0]),
            "capabilities": { "tools": {} },
            "serverInfo": { "name": "hangar", "version": VERSION },
        }),
        "ping" => json!({}),
        "tools/list" => json!({ "tools": [context_tool()], "ttlMs": 0, "cacheScope": "private" }),
        "tools/call" => {
            json!({ "content": [{ "type": "text", "text": explained(error) }], "isError": true })
        }
        // After `server/discover`, this sends the agent on to the handshake.
        _ => return failure(id, METHOD_NOT_FOUND, explained(error)),
    };
    if params["_meta"].get(PROTOCOL_FIELD).is_some() {
        result["resultType"] = "complete".into();
    }
    json!({ "jsonrpc": "2.0", "id": id, "result": result })
}

/// The server has a tool of this name, so that a call works as soon as it is back.
fn context_tool() -> Value {
    json!({
        "name": "hangar_context",
        "description": "This project's brief and the owner's rules. Hangar was unavailable when this session began; call this to try again, or to learn why.",
        "inputSchema": { "type": "object", "properties": {} },
        "annotations": { "readOnlyHint": true },
    })
}

fn explained(error: &Error) -> String {
    let is_bad_key = match error {
        Error::Refused(it) => {
            matches!(it.code, RefusalCode::Unauthenticated | RefusalCode::WrongRole)
        }
        other => matches!(other, Error::BadRequest(_)),
    };
    match error {
        _ if is_bad_key => "Hangar refused HANGAR_KEY: it is revoked, mistyped or not an agent's key. \
             Go on without Hangar, and ask the owner to run `hangar agent-key CLIENT --install` and \
             restart you. Do not look for another token."
            .into(),
        Error::Refused(refusal) => format!("{}. {}", refusal.error, refusal.hint),
        _ => format!(
            "{error}. Go on without Hangar for now, and tell the owner: {}. This call can be \
             repeated once the server is back.",
            error.hint()
        ),
    }
}

pub fn unparsed(error: &serde_json::Error) -> Value {
    failure(&Value::Null, PARSE_ERROR, format!("The line is not JSON: {error}"))
}

pub fn not_a_request(message: &Value) -> Value {
    failure(&message["id"], INVALID_REQUEST, "That is not a JSON-RPC request".into())
}

fn failure(id: &Value, code: i32, message: String) -> Value {
    json!({ "jsonrpc": "2.0", "id": id, "error": { "code": code, "message": message } })
}
