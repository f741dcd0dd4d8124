use hangar_api::curation::Split;
use hangar_api::projects::{Project, ProjectCheckout};
use hangar_catalog::paths;
use hangar_local::TokenFile;

use super::with_undo;
use crate::commands::project::ProjectArg;
use crate::context::Context;
use crate::failure::{Exit, Failure, Outcome};

#[derive(clap::Args)]
pub struct Args {
    #[command(flatten)]
    project: ProjectArg,
    /// The checkout on this machine; a path as PROJECT also picks one
    #[arg(long)]
    machine: Option<String>,
    /// The checkout with this id; they are listed when several fit
    #[arg(long, value_name = "ID", conflicts_with = "machine")]
    checkout: Option<i64>,
}

pub async fn run(args: Args, context: &Context) -> Outcome {
    let client = context.client(TokenFile::Operator)?;
    let old = client.project(&args.project.slug(&client).await?).await?;
    let checkout = pick(&args, &old)?;
    let new = client.split(&old.slug, &Split { checkout: checkout.id }).await?;
    let left = old.checkouts.iter().find(|it| new.checkouts.iter().all(|moved| moved.id != it.id));
    // When the checkout keeps the slug, it was a copy, or it is the others that went back to theirs.
    let other = match (left, &checkout.copy_of) {
        _ if new.slug != old.slug => old.slug.clone(),
        (Some(left), _) => {
            ProjectArg::from(left.path.clone()).slug(&client).await.unwrap_or("PROJECT".to_owned())
        }
        (None, copy_of) => copy_of.as_ref().map_or("PROJECT", |live| &live.slug).to_owned(),
    };
    let undo = if new.slug == old.slug && left.is_some() {
        format!("merge {other} --into {}", new.slug)
    } else {
        format!("merge {} --into {other}", new.slug)
    };
    context.report(&new, |new| {
        let done = format!(
            "{} on {} is now the project {}, and no copy of another.",
            checkout.path, checkout.machine, new.slug
        );
        with_undo(&done, &undo)
    })
}

/// The one checkout that is meant. Of several, none is picked.
fn pick<'a>(args: &Args, project: &'a Project) -> Result<&'a ProjectCheckout, Failure> {
    let typed = args.project.as_sent();
    let depth_below = |checkout: &ProjectCheckout| {
        paths::below(&checkout.path, &typed).map(|segments| segments.len())
    };
    let is_path = paths::is_absolute(&typed) && args.checkout.is_none();
    let nearest = project.checkouts.iter().filter_map(depth_below).min().filter(|_| is_path);
    let fits = |checkout: &&ProjectCheckout| {
        args.checkout.is_none_or(|id| checkout.id == id)
            && args.machine.as_ref().is_none_or(|machine| checkout.machine == *machine)
            && (nearest.is_none() || depth_below(checkout) == nearest)
    };
    let fitting: Vec<_> = project.checkouts.iter().filter(fits).collect();
    if let [only] = fitting[..] {
        return Ok(only);
    }
    let line = |checkout: &ProjectCheckout| {
        format!("\n  --checkout {:<6} {} on {}", checkout.id, checkout.path, checkout.machine)
    };
    let message = format!(
        "{} of {}'s checkouts {}:{}",
        if fitting.is_empty() { "None" } else { "More than one" },
        project.slug,
        if fitting.is_empty() { "fits" } else { "could be meant" },
        String::from_iter(
            project.checkouts.iter().filter(|it| fitting.is_empty() || fits(it)).map(line)
        )
    );
    Err(Failure::new(
        Exit::Refused,
        message,
        "Name one with --checkout or --machine, or by its path",
    ))
}
