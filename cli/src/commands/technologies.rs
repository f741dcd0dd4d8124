use hangar_api::stack::KnownTechnology;
use hangar_local::TokenFile;

use crate::context::Context;
use crate::failure::Outcome;
use crate::terminal::Tone;
use crate::terminal::table::{self, Column};

pub async fn run(context: &Context) -> Outcome {
    let row = |technology: &KnownTechnology| {
        let kind = <&str>::from(technology.kind).replace('_', " ");
        [
            (Tone::Strong, technology.id.clone()),
            (Tone::Plain, technology.name.clone()),
            (Tone::Quiet, kind),
        ]
    };
    let known = context.client(TokenFile::Operator)?.technologies().await?;
    context.report(&known, |known| {
        table::render(["Id", "Name", "Kind"].map(Column::new), known.items.iter().map(row))
    })
}
