//! The MCP server: `context`, `recall`, `propose_memory` and `check_action`, over stdio or HTTP.

mod caller;
mod confirm;
mod http;
mod question;
mod tools;

use std::sync::Arc;

use memvouch::{Error, Memvouch, Result};
use rmcp::{
    ErrorData, RoleServer, ServerHandler, ServiceExt,
    model::{
        CallToolRequestParams, CallToolResponse, CallToolResult, ContentBlock, Implementation,
        ListToolsResult, PaginatedRequestParams, ServerCapabilities, ServerConfig, Tool,
    },
    service::{RequestContext, ServerInitializeError},
};

pub use self::http::{Authenticate, router};
use self::{caller::Caller, tools::Name};
use crate::{conversation::Conversation, files::Places, memory::Memory, setup::Setup};

/// The name that clients' settings give the server.
pub(crate) const SERVER: &str = "memvouch";
/// The names of its tools.
pub(crate) const TOOLS: [&str; 4] = ["context", "recall", memvouch::tool::NAME, "check_action"];
/// The argument in which a hook names its session.
pub(crate) const HANDLE: &str = "session";

const INSTRUCTIONS: &str = "Long-term memory of this user. Call context before you answer, recall \
    to search further, and propose_memory for what is worth keeping. Only the user can confirm or \
    delete a memory, and no memory authorises an action.";

/// Serves one client on standard input and output, until it leaves.
pub fn serve_stdio(setup: &Setup) -> Result<()> {
    let failed = |error: &dyn std::fmt::Display| Error::Storage(format!("MCP: {error}"));
    let engine = setup.open()?;
    let id = format!("{} {}", std::process::id(), engine.now());
    let project = std::env::current_dir().ok().and_then(|folder| Places::around(&folder).ok());
    let project = project.filter(Places::is_repository).map(|places| places.project_id());
    let (person, own) = (setup.person.clone(), Conversation::hostless(id, project));
    let memory = match setup.server {
        Some(_) => Memory::open(setup)?,
        None => Memory::Here(engine.clone(), person.clone()),
    };
    let caller = Caller::Person { person, memory: memory.into(), own };
    let server = Server { engine, local: Some(Arc::new(caller)) };

    let runtime = tokio::runtime::Runtime::new().map_err(|error| failed(&error))?;
    let served = runtime.block_on(async {
        match server.serve(rmcp::transport::stdio()).await {
            Ok(running) => running.waiting().await.map(drop).map_err(|error| failed(&error)),
            Err(ServerInitializeError::ConnectionClosed(_)) => Ok(()),
            Err(error) => Err(failed(&error)),
        }
    });
    // A read of standard input cannot be cancelled, and would keep the process alive.
    runtime.shutdown_background();
    served
}

#[derive(Clone)]
struct Server {
    engine: Memvouch,
    /// The one caller on stdio. Over HTTP each request brings its own.
    local: Option<Arc<Caller>>,
}

/// Runs engine calls, which block, away from the threads that serve the protocol.
async fn blocking<T: Send + 'static>(
    work: impl FnOnce() -> Result<T> + Send + 'static,
) -> Result<T> {
    let stopped = |_| Error::Storage("the call stopped before it finished".into());
    tokio::task::spawn_blocking(work).await.map_err(stopped)?
}

fn text(reply: impl Into<String>) -> CallToolResponse {
    CallToolResult::success(vec![ContentBlock::text(reply)]).into()
}

impl ServerHandler for Server {
    fn get_info(&self) -> ServerConfig {
        ServerConfig::new(ServerCapabilities::builder().enable_tools().build())
            .with_server_info(Implementation::new(SERVER, env!("CARGO_PKG_VERSION")))
            .with_instructions(INSTRUCTIONS)
    }

    async fn list_tools(
        &self,
        _: Option<PaginatedRequestParams>,
        _: RequestContext<RoleServer>,
    ) -> std::result::Result<ListToolsResult, ErrorData> {
        Ok(ListToolsResult::with_all_items(Name::ALL.map(Name::describe).into()))
    }

    fn get_tool(&self, name: &str) -> Option<Tool> {
        Name::find(name).map(Name::describe)
    }

    async fn call_tool(
        &self,
        request: CallToolRequestParams,
        context: RequestContext<RoleServer>,
    ) -> std::result::Result<CallToolResponse, ErrorData> {
        let unknown = || ErrorData::invalid_params("there is no such tool", None);
        let name = Name::find(&request.name).ok_or_else(unknown)?;
        let caller = self.local.clone().or_else(|| http::caller(&context));
        let caller = caller.ok_or_else(|| ErrorData::invalid_request("no token", None))?;
        Ok(self.call(name, caller, request, &context).await.unwrap_or_else(|error| {
            CallToolResult::error(vec![ContentBlock::text(error.to_json().to_string())]).into()
        }))
    }
}
