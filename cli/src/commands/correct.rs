use std::fs;
use std::path::{Path, PathBuf};

use hangar_api::corrections::{CorrectionPatch, Corrections, IconCorrection};
use hangar_api::origin::OriginKind;
use hangar_api::runbook::Purpose;
use hangar_catalog::technologies;
use hangar_local::TokenFile;

use super::one_of;
use super::project::ProjectArg;
use crate::context::Context;
use crate::failure::{Exit, Failure, Outcome};
use crate::views::checkout::Details;

#[derive(clap::Args)]
pub struct Args {
    #[command(flatten)]
    project: ProjectArg,
    /// Its name; the slug stays
    #[arg(long)]
    name: Option<String>,
    /// Its description; empty for none
    #[arg(long, value_name = "TEXT")]
    description: Option<String>,
    /// A squarish PNG, JPEG, WebP, SVG or ICO image
    #[arg(long, value_name = "FILE")]
    icon: Option<PathBuf>,
    /// Show no icon
    #[arg(long, conflicts_with = "icon")]
    no_icon: bool,
    /// Whose it is
    #[arg(long, value_parser = one_of::<OriginKind>())]
    origin: Option<OriginKind>,
    /// A technology that it uses, by id or name; see `hangar technologies`
    #[arg(long, value_name = "TECHNOLOGY", value_delimiter = ',')]
    add: Vec<String>,
    /// A technology that it does not use
    #[arg(long, value_name = "TECHNOLOGY", value_delimiter = ',')]
    remove: Vec<String>,
    /// The command that installs it; empty for none
    #[arg(long, value_name = "COMMAND")]
    install: Option<String>,
    /// The command that starts it; empty for none
    #[arg(long, value_name = "COMMAND")]
    start: Option<String>,
    /// The command that tests it; empty for none
    #[arg(long, value_name = "COMMAND")]
    test: Option<String>,
    /// The command that builds it; empty for none
    #[arg(long, value_name = "COMMAND")]
    build: Option<String>,
    /// Take a correction back: name, description, icon, origin, install, start, test, build, a technology, or all
    #[arg(long, value_name = "WHAT", value_delimiter = ',')]
    reset: Vec<String>,
}

pub async fn run(args: Args, context: &Context) -> Outcome {
    let client = context.client(TokenFile::Operator)?;
    let slug = args.project.slug(&client).await?;
    let held = client.project(&slug).await?.corrections;
    let patch = patch(args, &held)?;
    let corrections = if patch == CorrectionPatch::default() {
        held
    } else {
        client.correct(&slug, &patch).await?
    };
    context.report(&corrections, |corrections| text(&slug, corrections))
}

/// Resets come first, so that `--reset all --name X` leaves only the name.
fn patch(args: Args, held: &Corrections) -> Result<CorrectionPatch, Failure> {
    let mut patch = CorrectionPatch::default();
    for what in &args.reset {
        reset(&mut patch, what, held)?;
    }
    let icon = if args.no_icon {
        Some(String::new())
    } else {
        args.icon.as_deref().map(read_icon).transpose()?
    };
    patch.name = args.name.map(Some).or(patch.name);
    patch.description = args.description.map(Some).or(patch.description);
    patch.icon = icon.map(Some).or(patch.icon);
    patch.origin = args.origin.map(Some).or(patch.origin);
    for (typed, is_used) in args
        .add
        .iter()
        .map(|typed| (typed, true))
        .chain(args.remove.iter().map(|typed| (typed, false)))
    {
        if patch.technologies.insert(technology_id(typed)?, Some(is_used)) == Some(Some(!is_used)) {
            return Err(Failure::new(
                Exit::Refused,
                format!("`{typed}` is both added and removed"),
                "Give only one of the two",
            ));
        }
    }
    let commands = [
        (Purpose::Install, args.install),
        (Purpose::Start, args.start),
        (Purpose::Test, args.test),
        (Purpose::Build, args.build),
    ];
    patch.commands.extend(commands.into_iter().filter(|(_, command)| command.is_some()));
    Ok(patch)
}

fn reset(patch: &mut CorrectionPatch, what: &str, held: &Corrections) -> Result<(), Failure> {
    match what {
        "name" => patch.name = Some(None),
        "description" => patch.description = Some(None),
        "icon" => patch.icon = Some(None),
        "origin" => patch.origin = Some(None),
        "all" => {
            (patch.name, patch.description, patch.icon, patch.origin) =
                (Some(None), Some(None), Some(None), Some(None));
            patch.technologies.extend(held.technologies.keys().map(|id| (id.clone(), None)));
            patch.commands.extend(held.commands.keys().map(|purpose| (*purpose, None)));
        }
        _ => match what.parse() {
            Ok(purpose) => patch.commands.extend([(purpose, None)]),
            Err(_) => {
                let unknown = |_| {
                    Failure::new(
                        Exit::Refused,
                        format!("`{what}` is nothing that can be reset"),
                        "See `hangar correct --help`",
                    )
                };
                patch.technologies.insert(technology_id(what).map_err(unknown)?, None);
            }
        },
    }
    Ok(())
}

/// The id of a technology typed by its id or its name.
pub fn technology_id(typed: &str) -> Result<String, Failure> {
    let lower = typed.trim().to_lowercase();
    let distance = |rule: &&technologies::Rule| {
        strsim::levenshtein(rule.id, &lower)
            .min(strsim::levenshtein(&rule.name.to_lowercase(), &lower))
    };
    let hint = match technologies::all().min_by_key(distance).map(|rule| (distance(&rule), rule.id))
    {
        Some((0, id)) => return Ok(id.to_owned()),
        Some((..=2, id)) => format!("Did you mean `{id}`? `hangar technologies` lists them all"),
        _ => "`hangar technologies` lists them all".to_owned(),
    };
    Err(Failure::new(Exit::Refused, format!("`{typed}` is no technology that Hangar knows"), hint))
}

fn read_icon(file: &Path) -> Result<String, Failure> {
    let refused = |cause: &str| {
        let hint = "Give a PNG, JPEG, WebP, SVG or ICO image that is nearly square, from 16 to 4,096 pixels a side";
        Failure::new(
            Exit::Refused,
            format!("`{}` cannot be the icon: {cause}", file.display()),
            hint,
        )
    };
    let bytes = fs::read(file).map_err(|error| refused(&error.to_string()))?;
    hangar_scanner::encode_icon(bytes)
        .ok_or_else(|| refused("it is no image of a fitting shape and size"))
}

fn text(slug: &str, corrections: &Corrections) -> String {
    if *corrections == Corrections::default() {
        return format!(
            "{slug} has no corrections. `hangar correct --help` shows what can be corrected."
        );
    }
    let or_none = |text: &String| if text.is_empty() { "none".to_owned() } else { text.clone() };
    let icon = corrections
        .icon
        .map(|icon| if icon == IconCorrection::Uploaded { "yours" } else { "none" });
    let technologies = corrections
        .technologies
        .iter()
        .map(|(id, is_used)| format!("{} {id}", if *is_used { "with" } else { "without" }));
    let mut details = Details::default();
    details
        .line(&format!("Corrections to {slug}, which every scan keeps:"))
        .field("Name", corrections.name.clone())
        .field("Description", corrections.description.as_ref().map(or_none))
        .field("Icon", icon.map(str::to_owned))
        .field("Origin", corrections.origin.map(|origin| origin.to_string()))
        .field("Stack", technologies)
        .field(
            "Run",
            corrections
                .commands
                .iter()
                .map(|(purpose, command)| format!("{purpose:<8}{}", or_none(command))),
        );
    details.finish()
}
