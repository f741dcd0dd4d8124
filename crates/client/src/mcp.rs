//! Passing one MCP message to the server.

use reqwest::StatusCode;
use reqwest::header::{ACCEPT, HeaderValue};
use serde_json::Value;

use crate::{Client, Error};

impl Client {
    /// The JSON-RPC reply to `message`, in the protocol version `protocol`. A notification has none.
    pub async fn mcp(
        &self,
        message: &Value,
        protocol: Option<&str>,
    ) -> Result<Option<Value>, Error> {
        let mut request = (self.http.post(self.server.mcp_url()))
            .header(ACCEPT, "application/json, text/event-stream")
            .json(message);
        for (name, value) in [
            ("mcp-protocol-version", protocol),
            ("mcp-method", message["method"].as_str()),
            ("mcp-name", message["params"]["name"].as_str()),
        ] {
            if let Some(value) = value.and_then(|value| HeaderValue::from_str(value).ok()) {
                request = request.header(name, value);
            }
        }
        if let Some(key) = &self.token {
            request = request.bearer_auth(key.expose().trim());
        }
        let unreachable = |error| Error::unreachable(&self.server, &error);
        let response = request.send().await.map_err(unreachable)?;
        let status = response.status();
        let body = response.bytes().await.map_err(unreachable)?;
        if status == StatusCode::ACCEPTED {
            return Ok(None);
        }
        // A JSON-RPC error may come with any status.
        let reply: Value = serde_json::from_slice(&body).unwrap_or_default();
        if reply.get("jsonrpc").is_some() {
            return Ok(Some(reply));
        }
        let unexpected = |_| Error::Unexpected {
            server: self.server.mcp_url(),
            reply: format!("{status}, and no MCP message"),
        };
        Err(serde_json::from_value(reply).map_or_else(unexpected, Error::Refused))
    }
}
