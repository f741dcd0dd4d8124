use clap::Subcommand;
use hangar_api::notes::{NewNote, NoteChange, NoteHistory, NoteQuery, NoteRevision, RoomQuery};
use hangar_api::predicates::Predicates;
use hangar_client::{Client, read_pages};
use hangar_local::TokenFile;

use super::predicates::Gates;
use super::{Target, view};
use crate::commands::project::{optional_slug, slug_or_here};
use crate::context::Context;
use crate::failure::{Failure, Outcome};
use crate::terminal::Tone;
use crate::terminal::table::{self, Column};
use crate::views::words::ago;

#[derive(Subcommand)]
pub enum Action {
    /// List the approved and the challenged notes, newest first
    List(Filter),
    /// Write a note, which starts approved
    Add {
        /// Up to 500 characters
        text: String,
        /// The project that it is for [default: that of this folder]
        #[arg(long, conflicts_with = "everywhere")]
        project: Option<String>,
        #[command(flatten)]
        limits: Limits,
    },
    /// Show a note with its history
    Show {
        /// As `hangar notes list` shows it
        id: String,
    },
    /// Change an approved note; other words make a new one in its place
    Change {
        #[command(flatten)]
        target: Target,
        #[command(flatten)]
        edits: Edits,
    },
    /// Stop serving an approved note
    Discard(Target),
    /// Take back the last decision on a note or a proposal
    Undo(Target),
}

#[derive(clap::Args, Default)]
pub struct Filter {
    /// Only those that reach this project
    #[arg(long)]
    project: Option<String>,
    /// Only those for all projects
    #[arg(long)]
    everywhere: bool,
    /// The superseded, discarded, withdrawn and purged instead
    #[arg(long)]
    past: bool,
}

#[derive(clap::Args)]
pub struct Limits {
    /// Serve it only for this path or `dir/**`; "" for the whole project
    #[arg(long = "where", value_name = "PATH")]
    place: Option<String>,
    /// Its last day, in UTC, such as 2027-03-31; "" for none
    #[arg(long, value_name = "DATE")]
    until: Option<String>,
    /// Make it a note for all projects
    #[arg(long)]
    everywhere: bool,
    /// The approved note whose place it takes
    #[arg(long, value_name = "ID")]
    replaces: Option<String>,
    #[command(flatten)]
    gates: Gates,
}

#[derive(clap::Args)]
pub struct Edits {
    /// Other words for it
    #[arg(long)]
    text: Option<String>,
    #[command(flatten)]
    limits: Limits,
    /// Limit a note for all projects to the one that it came from
    #[arg(long, conflicts_with = "everywhere")]
    only_its_project: bool,
}

impl Edits {
    /// The change to a note.
    pub async fn change(self, target: &Target, client: &Client) -> Result<NoteChange, Failure> {
        let current = match self.limits.gates.is_given() {
            true => client.note(&target.id).await?.note.predicates,
            false => Predicates::default(),
        };
        Ok(self.over(current, target))
    }

    /// The change to a note or a decision whose conditions are `current`.
    pub fn over(self, current: Predicates, target: &Target) -> NoteChange {
        let Limits { place, until, everywhere, replaces, gates } = self.limits;
        NoteChange {
            predicates: gates.is_given().then(|| gates.over(current)),
            revision: target.revision,
            text: self.text,
            place,
            valid_until: until,
            everywhere: (everywhere || self.only_its_project).then_some(everywhere),
            replaces,
        }
    }
}

pub async fn run(action: Option<Action>, context: &Context) -> Outcome {
    let client = context.client(TokenFile::Operator)?;
    match action.unwrap_or(Action::List(Filter::default())) {
        Action::List(filter) => list(filter, &client, context).await,
        Action::Add { text, project, limits } => {
            let Limits { place, until, everywhere, replaces, gates } = limits;
            let predicates = gates.over(<_>::default());
            let project =
                if everywhere { None } else { Some(slug_or_here(project, &client).await?) };
            let new = NewNote {
                text,
                project,
                everywhere,
                place,
                valid_until: until,
                replaces,
                predicates,
            };
            context.report(&client.write_note(&new).await?, |note| view::decided("Written", note))
        }
        Action::Show { id } => context.report(&client.note(&id).await?, history),
        Action::Change { target, edits } => {
            let changed =
                client.change_note(&target.id, &edits.change(&target, &client).await?).await?;
            context.report(&changed, |note| view::decided("Approved as above", note))
        }
        Action::Discard(target) => {
            let discarded = client.discard_note(&target.id, target.seen()).await?;
            context.report(&discarded, |note| view::decided("Discarded", note))
        }
        Action::Undo(target) => {
            context.report(&client.undo_decision(&target.id, target.seen()).await?, |undone| {
                let now = undone.items.iter().map(|note| format!("{} is {}", note.id, note.state));
                format!("Undone: {}.", now.collect::<Vec<_>>().join(", "))
            })
        }
    }
}

async fn list(filter: Filter, client: &Client, context: &Context) -> Outcome {
    let query = NoteQuery {
        project: optional_slug(filter.project, client).await?,
        everywhere: filter.everywhere.then_some(true),
        past: Some(filter.past),
        ..NoteQuery::default()
    };
    let listed = read_pages(None, async |limit, cursor| {
        client.notes(&NoteQuery { limit: Some(limit), cursor, ..query.clone() }).await
    });
    let notes = listed.await?.items;
    let project = query.project.filter(|_| !filter.everywhere);
    let room = match !filter.past && (filter.everywhere || project.is_some()) {
        true => Some(client.note_room(&RoomQuery { project }).await?),
        false => None,
    };
    context.report(&notes, |notes| match room {
        _ if notes.is_empty() => "There is no such note. `hangar notes add` writes one.".to_owned(),
        Some(room) => format!("{}\n\nRoom taken: {}.", view::notes(notes), view::room(room)),
        None => view::notes(notes),
    })
}

fn history(NoteHistory { note, revisions, predecessors }: &NoteHistory) -> String {
    let row = |it: &NoteRevision| {
        let limits = [
            it.everywhere.then(|| "all projects".to_owned()),
            it.place.clone(),
            it.valid_until.map(|day| format!("until {day}")),
        ];
        let by = it.decided_by.clone().unwrap_or_else(|| view::author(note.proposed_by.as_ref()));
        let limits = limits.into_iter().flatten().collect::<Vec<_>>().join(", ");
        [it.revision.to_string(), it.state.to_string(), limits, by, ago(it.at)]
            .map(|text| (Tone::Plain, text))
    };
    let columns = ["Revision", "State", "Holds for", "By", "When"].map(Column::new);
    let mut parts = vec![view::note(note), table::render(columns, revisions.iter().map(row))];
    parts.extend(note.successor.iter().map(|id| format!("{id} took its place.")));
    parts.extend(
        (!predecessors.is_empty())
            .then(|| format!("It took the place of:\n{}", view::notes(predecessors))),
    );
    parts.join("\n\n")
}
