//! `/mcp`: the agents' channel. Each request stands alone, so any replica can answer it.

mod arguments;
mod hosts;
mod project;
mod rate;
mod tools;

use std::sync::Arc;

use axum::Router;
use axum::body::{Body, to_bytes};
use axum::extract::{FromRequestParts, Request, State};
use axum::http::request::Parts;
use axum::response::Response;
use axum::routing::any;
use hangar_api::VERSION;
use hangar_api::refusal::{Refusal, RefusalCode};
use hangar_memory::untrusted::defuse;
use rmcp::model::{
    CallToolRequestParams, CallToolResponse, CallToolResult, ContentBlock, Implementation,
    ListToolsResult, PaginatedRequestParams, ServerCapabilities, ServerConfig,
};
use rmcp::service::RequestContext;
use rmcp::transport::streamable_http_server::session::never::NeverSessionManager;
use rmcp::transport::{StreamableHttpServerConfig, StreamableHttpService};
use rmcp::{ErrorData, RoleServer, ServerHandler};

use crate::Server;
use crate::access::AgentCaller;
use crate::database::plans;
use crate::http::error::{ApiError, ApiResult};

const MAX_BODY_BYTES: usize = 64 * 1024;
const INSTRUCTIONS: &str = "Hangar holds the owner's rules, journal and tasks for each project. \
                            Call hangar_context before you start work in one.";

pub fn routes(server: &Server) -> Router<Server> {
    // `hosts` checks Host and Origin, against names that may change while the server runs.
    let config = StreamableHttpServerConfig::default()
        .with_legacy_session_mode(false)
        .with_json_response(true)
        .disable_allowed_hosts();
    let channel = Channel(server.clone());
    let sessions = Arc::new(NeverSessionManager::default());
    let service = StreamableHttpService::new(move || Ok(channel.clone()), sessions, config);
    let answer = any(async move |State(server): State<Server>, request: Request| {
        let request = plans::keeping(admit(&server, request)).await?;
        ApiResult::<Response>::Ok(service.handle(request).await.map(Body::new))
    });
    Router::new().route("/mcp", answer.clone()).route("/mcp/", answer)
}

async fn admit(server: &Server, request: Request) -> ApiResult<Request> {
    let (mut parts, body) = request.into_parts();
    hosts::check(server, &parts).await?;
    let agent = AgentCaller::from_request_parts(&mut parts, server).await?;
    rate::count(server, agent.token_id).await?;
    let body = to_bytes(body, MAX_BODY_BYTES).await.map_err(|_| {
        let hint = "Send at most 64 KiB. Each tool's schema has the caps of its arguments";
        ApiError::new(RefusalCode::TooLarge, "The request's body is too large", hint)
    })?;
    parts.extensions.insert(agent);
    Ok(Request::from_parts(parts, body.into()))
}

#[derive(Clone)]
struct Channel(Server);

impl ServerHandler for Channel {
    fn get_info(&self) -> ServerConfig {
        ServerConfig::new(ServerCapabilities::builder().enable_tools().build())
            .with_server_info(Implementation::new("hangar", VERSION))
            .with_instructions(INSTRUCTIONS)
    }

    async fn list_tools(
        &self,
        _: Option<PaginatedRequestParams>,
        _: RequestContext<RoleServer>,
    ) -> Result<ListToolsResult, ErrorData> {
        Ok(ListToolsResult::with_all_items(tools::list()))
    }

    async fn call_tool(
        &self,
        request: CallToolRequestParams,
        context: RequestContext<RoleServer>,
    ) -> Result<CallToolResponse, ErrorData> {
        let agent = context.extensions.get::<Parts>().and_then(|parts| parts.extensions.get());
        let agent = agent.ok_or_else(|| ErrorData::internal_error("The call has no key", None))?;
        let tool = tools::find(&request.name).ok_or_else(|| {
            ErrorData::invalid_params("No tool has that name. tools/list has them all", None)
        })?;
        let text = |text| vec![ContentBlock::text(text)];
        let result = match tool.call(&self.0, agent, request.arguments.unwrap_or_default()).await {
            Ok(answer) => CallToolResult::success(text(answer)),
            // Agents try a failed call again, so only what may yet work is marked as one.
            Err(ApiError(Refusal { code, error, hint, retryable, .. })) => {
                let words = text(defuse(&format!("Refused: {error}. {hint}.")));
                match retryable || code == RefusalCode::Internal {
                    true => CallToolResult::error(words),
                    false => CallToolResult::success(words),
                }
            }
        };
        Ok(result.into())
    }
}
