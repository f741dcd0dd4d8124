use hangar_api::families::{CatalogFamily, FamilyQuery};
use hangar_client::read_pages;
use hangar_local::TokenFile;

use crate::context::Context;
use crate::failure::Outcome;
use crate::views::copies::{self, Member};

#[derive(clap::Args)]
pub struct Args {
    /// Only copies on this machine
    #[arg(long)]
    machine: Option<String>,
}

pub async fn run(args: Args, context: &Context) -> Outcome {
    let client = context.client(TokenFile::Operator)?;
    let listed = read_pages(None, async |limit, cursor| {
        client
            .copies(&FamilyQuery {
                machine: args.machine.clone(),
                project: None,
                limit: Some(limit),
                cursor,
            })
            .await
    });
    context.report(&listed.await?, |listed| copies::report(listed.items.iter().map(family)))
}

fn family(family: &CatalogFamily) -> (String, Vec<Member<'_>>) {
    let members = [&family.live].into_iter().chain(&family.copies);
    let members = members.map(|member| Member {
        path: member.path.clone(),
        backup: member.backup,
        likeness: member.likeness.as_ref(),
    });
    (format!("{} on {}", family.live.name, family.machine), members.collect())
}
