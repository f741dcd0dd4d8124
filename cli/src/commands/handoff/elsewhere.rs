//! On another machine, through its worker.

use hangar_api::handoff::{HandoffAnswer, HandoffWish, NewHandoffRequest};
use hangar_local::TokenFile;

use crate::context::Context;
use crate::failure::{Exit, Failure};
use crate::terminal::progress::Progress;

pub async fn ask(
    machine: &str,
    wish: HandoffWish,
    context: &Context,
) -> Result<HandoffAnswer, Failure> {
    if matches!(&wish, HandoffWish::Handoff(order) if order.id.is_none()) {
        let hint = format!("`hangar handoff --machine {machine}` lists them");
        return Err(Failure::new(Exit::Refused, "On another machine, name the conversation", hint));
    }
    let client = context.client(TokenFile::Operator)?;
    let _progress = Progress::start(&format!("Asking {machine}"));
    let wanted = NewHandoffRequest { machine: machine.to_owned(), project: None, wish };
    let mut request = client.request_handoff(&wanted).await?;
    while !request.job.state.is_finished() {
        request = client.read_handoff_request(request.job.id).await?;
    }
    request.answer.ok_or_else(|| match request.job.failure {
        Some(failure) => failure.into(),
        None => Failure::new(Exit::Failed, format!("`{machine}` gave no answer"), "Ask again"),
    })
}
