//! The app's side of MCP. A production runs on a thread, and each call lasts until that needs help or ends.

use std::sync::mpsc;
use std::{env, thread};

use hangar_api::VERSION;
use hangar_api::videos::VideoStage;
use hangar_apps::protocol::{Commission, Help, PROBE, PRODUCE, RESUME, Step};
use hangar_runner::{MARK, kill_group, kill_marked};
use rmcp::model::{
    CallToolRequestParams, CallToolResponse, CallToolResult, Implementation, JsonObject,
    ListToolsResult, PaginatedRequestParams, ProgressNotificationParam, ServerCapabilities,
    ServerConfig, Tool,
};
use rmcp::service::RequestContext;
use rmcp::{ErrorData, RoleServer, ServerHandler, ServiceExt};
use serde_json::{Value, json};
use tokio::sync::Mutex;
use tokio::sync::mpsc::{UnboundedReceiver, UnboundedSender, unbounded_channel};

use crate::fault::Fault;
use crate::{production, tools};

enum News {
    Progress(VideoStage, usize, usize),
    Step(Step),
}

/// The host, as a production sees it.
pub struct Host {
    news: UnboundedSender<News>,
    help: mpsc::Receiver<Help>,
}

impl Host {
    /// `total` is 0 if it is not known.
    pub fn tell(&self, stage: VideoStage, done: usize, total: usize) {
        self.news.send(News::Progress(stage, done, total)).ok();
    }

    pub fn ask(&self, need: Step) -> Help {
        self.news.send(News::Step(need)).ok();
        self.help.recv().unwrap_or(Help::Refused { cause: "Hangar has gone".to_owned() })
    }
}

#[derive(Default)]
struct App(Mutex<Option<(UnboundedReceiver<News>, mpsc::Sender<Help>)>>);

fn begin(commission: Commission) -> (UnboundedReceiver<News>, mpsc::Sender<Help>) {
    let ((news, heard), (helper, help)) = (unbounded_channel(), mpsc::channel());
    let runtime = tokio::runtime::Handle::current();
    thread::spawn(move || {
        let (host, _entered) = (Host { news, help }, runtime.enter());
        let last = match production::run(&commission, &host) {
            Ok(production) => Step::Done { production },
            Err(Fault { error, hint }) => {
                Step::Failed { error: hangar_runner::cleaned(&error), hint: hint.to_owned() }
            }
        };
        host.news.send(News::Step(last)).ok();
    });
    (heard, helper)
}

impl ServerHandler for App {
    fn get_info(&self) -> ServerConfig {
        ServerConfig::new(ServerCapabilities::builder().enable_tools().build())
            .with_server_info(Implementation::new("hangar-video", VERSION))
    }

    async fn list_tools(
        &self,
        _: Option<PaginatedRequestParams>,
        _: RequestContext<RoleServer>,
    ) -> Result<ListToolsResult, ErrorData> {
        let tools = [
            (PROBE, "Report the protocol and the requirements."),
            (PRODUCE, "Begin a production."),
            (RESUME, "Go on with it."),
        ];
        let schema = JsonObject::from_iter([("type".to_owned(), json!("object"))]);
        Ok(ListToolsResult::with_all_items(
            tools.map(|(name, about)| Tool::new(name, about, schema.clone())).into(),
        ))
    }

    async fn call_tool(
        &self,
        request: CallToolRequestParams,
        context: RequestContext<RoleServer>,
    ) -> Result<CallToolResponse, ErrorData> {
        let (given, mut work) =
            (Value::from(request.arguments.unwrap_or_default()), self.0.lock().await);
        let invalid = |error: serde_json::Error| ErrorData::invalid_params(error.to_string(), None);
        let (heard, _) = match (&*request.name, &mut *work) {
            (PROBE, _) => return Ok(CallToolResult::structured(json!(tools::probe())).into()),
            (PRODUCE, idle @ None) => {
                idle.insert(begin(serde_json::from_value(given).map_err(invalid)?))
            }
            (RESUME, Some(work)) => {
                work.1.send(serde_json::from_value(given).map_err(invalid)?).ok();
                work
            }
            _ => return Err(ErrorData::invalid_params("That tool cannot be called now", None)),
        };
        while let Some(news) = heard.recv().await {
            match (news, context.meta.get_progress_token()) {
                (News::Step(step), _) => return Ok(CallToolResult::structured(json!(step)).into()),
                (News::Progress(stage, done, total), Some(token)) => {
                    let notice =
                        ProgressNotificationParam::new(token, done as f64).with_total(total as f64);
                    context.peer.notify_progress(notice.with_message(stage.to_string())).await.ok();
                }
                (News::Progress(..), None) => {}
            }
        }
        Err(ErrorData::internal_error("The production ended without a word", None))
    }
}

/// Speaks MCP on standard input and output. When those close, all that it started is killed.
pub async fn serve() {
    if let Ok(service) = App::default().serve(rmcp::transport::stdio()).await {
        service.waiting().await.ok();
    }
    // Only under a host does it lead a group of its own.
    if let Ok(run) = env::var(MARK) {
        kill_marked(&run);
        kill_group(std::process::id());
    }
}
