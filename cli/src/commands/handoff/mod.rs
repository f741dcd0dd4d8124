//! `hangar handoff`.

mod elsewhere;
mod here;
mod view;

use std::path::PathBuf;

use clap::builder::{PossibleValue, PossibleValuesParser, TypedValueParser};
use hangar_api::handoff::{
    DigestKind, HandoffAnswer, HandoffOrder, HandoffReceiptQuery, HandoffTarget, HandoffTier,
    HandoffWish, MAX_KEPT_TURNS, MAX_LISTED,
};
use hangar_local::TokenFile;
use strum::VariantArray;

use crate::context::Context;
use crate::failure::{Exit, Failure, Outcome};
use crate::terminal;

const USUALLY_LISTED: u32 = 20;

#[derive(clap::Args)]
pub struct Args {
    /// A conversation's id, or its start or end [default: the newest in this folder]
    #[arg(requires = "to", conflicts_with = "from")]
    id: Option<String>,
    /// Where it goes. Without this, the conversations are listed
    #[arg(long, value_name = "AGENT", value_parser = target())]
    to: Option<HandoffTarget>,
    /// Everything, a digest with the last turns, or Markdown to paste [default: full]
    #[arg(long, requires = "to", value_parser = super::one_of::<HandoffTier>())]
    tier: Option<HandoffTier>,
    /// How many turns follow the digest [default: 12 in compact, 6 in brief]
    #[arg(long, value_name = "COUNT", requires = "to", value_parser = clap::value_parser!(u32).range(..=i64::from(MAX_KEPT_TURNS)))]
    keep_turns: Option<u32>,
    /// Who writes the digest's summary; `model` makes the tier `compact` by default [default: mechanical]
    #[arg(long, requires = "to", value_parser = super::one_of::<DigestKind>())]
    digest: Option<DigestKind>,
    /// Only count what would travel and what would stay
    #[arg(long, requires = "to")]
    dry_run: bool,
    /// The new file for a bundle or a brief
    #[arg(long, value_name = "FILE", requires = "to")]
    out: Option<PathBuf>,
    /// Continue the conversation in this bundle
    #[arg(long, value_name = "FILE", requires = "to")]
    from: Option<PathBuf>,
    /// Continue in this folder [default: its own or, for a bundle, its project's checkout]
    #[arg(long, requires = "to")]
    folder: Option<PathBuf>,
    /// List only those in which this was said
    #[arg(long, value_name = "TEXT", conflicts_with = "to")]
    search: Option<String>,
    /// How many to list [default: 20]
    #[arg(long, conflicts_with = "to", value_parser = clap::value_parser!(u32).range(1..))]
    limit: Option<u32>,
    /// Ask that machine's worker instead; a handoff then needs an id
    #[arg(long, value_name = "NAME", conflicts_with_all = ["out", "from", "folder"])]
    machine: Option<String>,
    /// List the receipts of earlier handoffs
    #[arg(long, conflicts_with_all = ["to", "search"])]
    receipts: bool,
}

fn target() -> impl TypedValueParser<Value = HandoffTarget> {
    let value = |target: &HandoffTarget| match target {
        HandoffTarget::ClaudeCode => PossibleValue::new("claude-code").alias("claude"),
        other => PossibleValue::new(<&str>::from(other)),
    };
    PossibleValuesParser::new(HandoffTarget::VARIANTS.iter().map(value)).try_map(|it| it.parse())
}

impl Args {
    fn wish(&self) -> HandoffWish {
        let &Self { tier, keep_turns, dry_run, limit, .. } = self;
        match self.to {
            Some(target) => HandoffWish::Handoff(HandoffOrder {
                id: self.id.clone(),
                target,
                tier,
                keep_turns,
                dry_run,
                digest: self.digest.unwrap_or_default(),
            }),
            None => HandoffWish::List {
                search: self.search.clone(),
                limit: limit.or(Some(USUALLY_LISTED)),
            },
        }
    }
}

pub async fn run(args: Args, context: &Context) -> Outcome {
    if args.receipts {
        let query =
            HandoffReceiptQuery { machine: args.machine, limit: args.limit, ..Default::default() };
        let receipts = context.client(TokenFile::Operator)?.handoffs(&query).await?;
        return context.report(&receipts, view::receipts);
    }
    if args.machine.is_some() && args.limit > Some(MAX_LISTED) {
        let message = format!("Another machine lists at most {MAX_LISTED}");
        return Err(Failure::new(Exit::Refused, message, "Lower --limit, or add --search"));
    }
    let answer = match &args.machine {
        Some(machine) => elsewhere::ask(machine, args.wish(), context).await?,
        None => here::answer(&args, context).await?,
    };
    match answer {
        HandoffAnswer::List(list) => {
            context.report(&list, |list| view::list(list, args.search.is_some()))
        }
        // Only the document goes to stdout, so that it can be piped to the clipboard.
        HandoffAnswer::Handoff(done) if done.document.is_some() && !context.json => {
            terminal::print(&view::document(&done))?;
            terminal::note(&format!("\n{}", view::handoff(&done, false)));
            Ok(Exit::Success)
        }
        HandoffAnswer::Handoff(done) => {
            let here = std::env::current_dir().and_then(dunce::canonicalize).ok();
            let is_here = args.machine.is_none() && here == dunce::canonicalize(&done.folder).ok();
            context.report(&done, |done| view::handoff(done, is_here))
        }
    }
}
