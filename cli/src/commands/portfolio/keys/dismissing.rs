//! Dismissing a key for good: in the home and the catalog, or in a project's own list.

use std::collections::BTreeSet;
use std::fs;
use std::io::{self, Read, Write};
use std::path::{Path, PathBuf};

use hangar_api::refusal::RefusalCode;
use hangar_api::secrets::{Dismissal, DismissalList, NewDismissal, SecretQuery};
use hangar_catalog::text;
use hangar_client::{Client, Error, read_pages};
use hangar_local::{Home, TokenFile};
use hangar_scanner::secrets::dismissed;
use jiff::Timestamp;
use serde_json::json;

use super::recent;
use crate::commands::scan::check_folders;
use crate::context::Context;
use crate::failure::{Exit, Failure, Outcome};
use crate::terminal::table::{self, Column};
use crate::terminal::{self, Tone, printable};
use crate::views::words::ago;

const MOST_REASON_CHARS: usize = 400;

#[derive(clap::Args)]
pub struct Args {
    /// The finding's fingerprint, or the start of it
    fingerprint: String,
    /// Why it needs no more attention, such as "rotated in May"
    #[arg(long, value_name = "TEXT")]
    reason: String,
    /// Add it to this project's `.hangar-dismissed` instead, for every clone and for CI
    #[arg(long = "in", value_name = "PROJECT_FOLDER")]
    project: Option<PathBuf>,
}

pub async fn dismiss(args: Args, context: &Context) -> Outcome {
    let reason = text::one_line(&hangar_secrets::redact(args.reason.trim()));
    if !(1..=MOST_REASON_CHARS).contains(&reason.chars().count()) {
        let message = format!("A reason has 1 to {MOST_REASON_CHARS} characters");
        return Err(Failure::new(
            Exit::Refused,
            message,
            "Say why, as in --reason \"rotated in May\"",
        ));
    }
    let fingerprint = of_finding(&start(&args.fingerprint)?, context).await?;
    let dismissal = Dismissal { fingerprint, reason, dismissed_at: Timestamp::now() };
    let fingerprint = &dismissal.fingerprint;
    if let Some(project) = args.project {
        check_folders(std::slice::from_ref(&project))?;
        let file = project.join(dismissed::FILE);
        let shown = printable(&file.display().to_string());
        append(&file, &dismissal).map_err(|error| {
            let hint = format!("Add this line to it by hand: {fingerprint} {}", dismissal.reason);
            Failure::new(Exit::Failed, format!("`{shown}` could not be written: {error}"), hint)
        })?;
        return context.report(&dismissal, |_| {
            format!("Dismissed {fingerprint} in {shown}. It counts once git tracks that file.")
        });
    }

    let home = context.home()?;
    home.dismiss(&dismissal)?;
    let send = async |client: &Client| {
        client
            .dismiss(fingerprint, &NewDismissal { reason: dismissal.reason.clone() })
            .await
            .map(drop)
    };
    let places = in_catalog_too(context, &home, "It is dismissed on this machine", send).await?;
    context.report(&dismissal, |_| format!("Dismissed {fingerprint} {places}."))
}

pub async fn undismiss(typed: &str, context: &Context) -> Outcome {
    let (start, home) = (start(typed)?, context.home()?);
    let known = all(context, &home).await?.into_iter().map(|it| it.fingerprint);
    let hint = "`hangar secrets dismissed` lists them. For one in a project's `.hangar-dismissed`, \
                delete its line there";
    let fingerprint = only_one(&start, known, "dismissed key", hint)?;
    home.undismiss(&fingerprint)?;
    let send = async |client: &Client| match client.undismiss(&fingerprint).await {
        Err(Error::Refused(refusal)) if refusal.code == RefusalCode::NotFound => Ok(()),
        sent => sent,
    };
    let done = "It is reported again on this machine for now";
    let places = in_catalog_too(context, &home, done, send).await?;
    context.report(&json!({ "fingerprint": fingerprint }), |_| {
        format!("{fingerprint} is reported again {places}.")
    })
}

pub async fn list(context: &Context) -> Outcome {
    let items = all(context, &context.home()?).await?;
    context.report(&DismissalList { items }, |DismissalList { items }| {
        if items.is_empty() {
            return "No key is dismissed, apart from any in a project's `.hangar-dismissed`."
                .into();
        }
        let row = |it: &Dismissal| {
            let when = (Tone::Quiet, ago(it.dismissed_at));
            [(Tone::Strong, it.fingerprint.clone()), when, (Tone::Plain, it.reason.clone())]
        };
        let reason = Column::new("reason").between(20, MOST_REASON_CHARS as u16);
        table::render(
            [Column::new("fingerprint"), Column::new("when"), reason],
            items.iter().map(row),
        )
    })
}

/// Those of the home and of the catalog, newest first.
async fn all(context: &Context, home: &Home) -> Result<Vec<Dismissal>, Failure> {
    let mut all = Vec::new();
    if context.has_server() {
        match fetch(context, home).await {
            Ok(fetched) => all = fetched,
            Err(Failure { message, .. }) => terminal::note(&format!(
                "{} {}",
                Tone::Warning.paint("The catalog's list is as this machine last saw it:"),
                printable(&message)
            )),
        }
    }
    let fetched: BTreeSet<_> = all.iter().map(|it| it.fingerprint.clone()).collect();
    all.extend(home.dismissals()?.into_iter().filter(|it| !fetched.contains(&it.fingerprint)));
    all.sort_by_key(|it| std::cmp::Reverse(it.dismissed_at));
    Ok(all)
}

/// The catalog's list. The home keeps a copy of its own catalog's, and of no other.
async fn fetch(context: &Context, home: &Home) -> Result<Vec<Dismissal>, Failure> {
    let items = context.best_client()?.dismissals().await?.items;
    if context.server.is_none() {
        home.sync_dismissals(&items)?;
    }
    Ok(items)
}

/// Repeats a change in the catalog, if one is set up, and says where it now holds.
async fn in_catalog_too(
    context: &Context,
    home: &Home,
    done: &str,
    send: impl AsyncFn(&Client) -> Result<(), Error>,
) -> Result<&'static str, Failure> {
    if !context.has_server() {
        return Ok("on this machine");
    }
    let sent = async { Ok::<_, Failure>(send(&context.client(TokenFile::Operator)?).await?) };
    sent.await.map_err(|Failure { message, hint, exit }| {
        let message = format!("{done}, but the catalog was not told. {message}");
        Failure::new(exit, message, format!("{hint}. Then run this again"))
    })?;
    // The worker renews the copy too, so a failure here loses nothing.
    fetch(context, home).await.ok();
    Ok("on this machine and in the catalog")
}

/// What was typed is not quoted, since it may be the key itself.
fn start(typed: &str) -> Result<String, Failure> {
    if (4..=32).contains(&typed.len()) && typed.bytes().all(|byte| byte.is_ascii_hexdigit()) {
        return Ok(typed.to_ascii_lowercase());
    }
    let hint = "Give the 32 hexadecimal digits that `hangar secrets` prints under the finding, or \
                at least the first 4";
    Err(Failure::new(Exit::Refused, "That is not a fingerprint", hint))
}

async fn of_finding(start: &str, context: &Context) -> Result<String, Failure> {
    if hangar_secrets::is_fingerprint(start) {
        return Ok(start.to_owned());
    }
    let mut known = context.home()?.cache().map(|cache| recent::read(&cache)).unwrap_or_default();
    if let Some(client) = context.has_server().then(|| context.best_client().ok()).flatten() {
        let page = async |limit, cursor| {
            client
                .secrets(&SecretQuery { limit: Some(limit), cursor, ..SecretQuery::default() })
                .await
        };
        let found = read_pages(None, page).await.into_iter().flat_map(|page| page.items);
        known.extend(found.map(|it| it.finding.fingerprint));
    }
    only_one(start, known, "recent finding", "Give all 32 digits, as `hangar secrets` prints them")
}

fn only_one(
    start: &str,
    known: impl IntoIterator<Item = String>,
    noun: &str,
    hint: &str,
) -> Result<String, Failure> {
    let mut fits: BTreeSet<_> = known.into_iter().filter(|it| it.starts_with(start)).collect();
    let refused = |how_many, hint| {
        let message = format!("{how_many} {noun} has a fingerprint that starts with `{start}`");
        Err(Failure::new(Exit::Refused, message, hint))
    };
    match fits.pop_first() {
        Some(only) if fits.is_empty() => Ok(only),
        Some(_) => refused("More than one", "Give more of it"),
        None => refused("No", hint),
    }
}

fn append(path: &Path, Dismissal { fingerprint, reason, .. }: &Dismissal) -> io::Result<()> {
    // A clone could bring a link to a file elsewhere.
    if path.symlink_metadata().is_ok_and(|metadata| !metadata.is_file()) {
        return Err(io::Error::other("it is not a regular file"));
    }
    let mut file = fs::File::options().create(true).read(true).append(true).open(path)?;
    let mut content = Vec::new();
    file.read_to_end(&mut content)?;
    if content.contains(&0) {
        return Err(io::Error::other("it is not saved as UTF-8"));
    }
    let line_end = if content.ends_with(b"\r\n") { "\r\n" } else { "\n" };
    let lead = match content.last() {
        None => "# Keys that `hangar secrets` does not report: a fingerprint, then the reason.\n",
        Some(b'\n') => "",
        Some(_) => line_end,
    };
    if dismissed::parse(content).0.get(fingerprint) == Some(reason) {
        return Ok(());
    }
    file.write_all(format!("{lead}{fingerprint} {reason}{line_end}").as_bytes())
}
