use clap::Subcommand;
use hangar_api::origin::{IdentityKind, OwnerIdentities, OwnerIdentity, OwnerStatement};
use hangar_local::TokenFile;

use super::one_of;
use crate::context::Context;
use crate::failure::Outcome;
use crate::terminal::Tone;
use crate::terminal::table::{self, Column};

#[derive(clap::Args)]
pub struct Args {
    #[command(subcommand)]
    action: Option<Action>,
}

#[derive(Subcommand)]
enum Action {
    /// Say that an email, a name or a git host's account is yours
    Claim(Identity),
    /// Say that it is not, whatever was inferred
    Disown(Identity),
    /// Take back what you said of it, and leave it to inference
    Reset(Identity),
}

#[derive(clap::Args)]
struct Identity {
    #[arg(value_parser = one_of::<IdentityKind>())]
    kind: IdentityKind,
    value: String,
}

pub async fn run(args: Args, context: &Context) -> Outcome {
    let client = context.client(TokenFile::Operator)?;
    let (Identity { kind, value }, mine) = match args.action {
        None => return context.report(&client.owner().await?, text),
        Some(Action::Claim(identity)) => (identity, Some(true)),
        Some(Action::Disown(identity)) => (identity, Some(false)),
        Some(Action::Reset(identity)) => (identity, None),
    };
    context.report(&client.state_identity(&OwnerStatement { kind, value, mine }).await?, text)
}

fn text(owner: &OwnerIdentities) -> String {
    if owner.items.is_empty() {
        return "Nothing shows yet who you are. Say so with `hangar owner claim email ADDRESS`."
            .to_owned();
    }
    let row = |identity: &OwnerIdentity| {
        let standing = match (identity.mine, identity.stated) {
            (true, false) => (Tone::Quiet, "yours, inferred"),
            (true, true) => (Tone::Good, "yours, as you said"),
            (false, _) => (Tone::Warning, "not yours, as you said"),
        };
        [
            (Tone::Plain, identity.kind.to_string()),
            (Tone::Strong, identity.value.clone()),
            (standing.0, standing.1.to_owned()),
        ]
    };
    table::render(["Kind", "Identity", "Standing"].map(Column::new), owner.items.iter().map(row))
}
