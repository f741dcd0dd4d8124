//! One note in the Inbox: a proposal, or one that was set aside.

use std::rc::Rc;

use hangar_api::notes::{Note, NoteChange, NoteState, Proposal};
use yew::prelude::*;

use super::note_form::{NoteForm, Subject};
use super::{note_checks, note_facts, state_name, usage};
use crate::api::{self, ApiError};
use crate::i18n::t;
use crate::incidents::evidence;
use crate::project::{Tab, tab_address};
use crate::ui::{self, ActionButton, Avatar, Change, DialogButton, Icon};
use crate::{finding, predicates};

pub fn card_id(note_id: &str) -> String {
    format!("proposal-{note_id}")
}

#[derive(Properties, PartialEq)]
pub struct ProposalProps {
    pub proposal: Rc<Proposal>,
    /// The note as the owner's decision left it.
    pub outcome: Option<Note>,
    /// Whether a link led to it.
    pub is_wanted: bool,
    pub is_operator: bool,
    pub ondecided: Callback<Note>,
}

impl ProposalProps {
    fn decide<F>(&self, request: impl Fn(Note) -> F + 'static) -> Change
    where
        F: Future<Output = Result<Note, ApiError>> + 'static,
    {
        ui::change(
            (self.proposal.note.clone(), self.ondecided.clone()),
            move |(note, ondecided)| {
                let reply = request(note);
                async move { reply.await.map(|outcome| ondecided.emit(outcome)) }
            },
        )
    }

    fn approve(&self, replaces: Option<String>) -> Change {
        self.decide(move |note| {
            let (revision, replaces) = (Some(note.revision), replaces.clone());
            api::approve(note.id, NoteChange { revision, replaces, ..NoteChange::default() })
        })
    }

    fn is_challenged(&self) -> bool {
        self.proposal.note.state == NoteState::Challenged
    }

    /// Why it was set aside, and what approving it again would do.
    fn challenge(&self) -> Html {
        let note = &self.proposal.note;
        let is_waiting = self.outcome.is_none();
        html! {
            <>
                if is_waiting {
                    {ui::warning(t!("challenge-about"))}
                }
                if let Some(incident) = &note.challenge {
                    {evidence(incident)}
                    if is_waiting {
                        <div class="challenge-checks">
                            <span class="note grow">
                                if self.is_operator && !incident.passes_now {
                                    {t!("challenge-overrules")}
                                }
                            </span>
                            {note_checks(note, &incident.project.slug, self.is_operator)}
                        </div>
                    }
                }
            </>
        }
    }

    fn actions(&self) -> Html {
        let (note, ondone) = (self.proposal.note.clone(), self.ondecided.clone());
        let dialog = Callback::from(move |onclose| {
            html! { <NoteForm subject={Subject::Existing(note.clone().into())} ondone={&ondone} {onclose} /> }
        });
        html! {
            <div class="decide">
                if self.proposal.fits {
                    <ActionButton class="button primary approve" change={self.approve(None)}>
                        {if self.is_challenged() { t!("challenge-approve") } else { t!("proposal-approve") }}
                    </ActionButton>
                    <DialogButton class="button edit" {dialog}>{t!("memory-edit")}</DialogButton>
                } else {
                    <DialogButton class="button primary approve edit" {dialog}>{t!("proposal-make-room")}</DialogButton>
                }
                <ActionButton class="button discard" change={self.decide(api::reject)}>
                    {t!("memory-discard")}
                </ActionButton>
            </div>
        }
    }

    fn similar(&self, other: &Note) -> Html {
        html! {
            <li>
                <p class="grow" dir="auto">
                    {&other.text}
                    if other.everywhere {
                        {" "}{ui::tag(None, t!("note-everywhere"))}
                    }
                </p>
                if self.is_operator && (self.proposal.note.everywhere || !other.everywhere) {
                    <ActionButton
                        class="button small replace"
                        label={t!("proposal-replace-label", text = &other.text)}
                        change={self.approve(Some(other.id.clone()))}
                    >
                        {t!("proposal-replace")}
                    </ActionButton>
                }
            </li>
        }
    }
}

#[component]
pub fn ProposalCard(props: &ProposalProps) -> Html {
    let Proposal { similar, room, fits, .. } = &*props.proposal;
    let note = props.outcome.as_ref().unwrap_or(&props.proposal.note);
    let id = card_id(&props.proposal.note.id);
    let class = classes!(
        "card",
        "proposal",
        props.outcome.as_ref().map(|_| "decided"),
        props.is_wanted.then_some("wanted")
    );
    let is_approved = note.state == NoteState::Approved;
    html! {
        <article {class} id={id.clone()} tabindex="-1" aria-labelledby={format!("{id}-text")}>
            <header>
                if let Some(project) = &note.project {
                    <a class="identity grow" href={tab_address(&project.slug, Tab::Memory)}>
                        <Avatar name={project.name.clone()} />
                        <strong dir="auto">{&project.name}</strong>
                    </a>
                }
                <span class={classes!("note", (!fits).then_some("warn"))}>{usage(*room, note.place.is_some())}</span>
            </header>
            <p class="note-text" id={format!("{id}-text")} dir="auto">{&note.text}</p>
            if note.everywhere {
                {ui::callout(Some("warn"), Icon::Grid, t!("proposal-everywhere"))}
            }
            {predicates::view(&note.predicates)}
            {note_facts(note)}
            {finding::provenance(props.proposal.note.provenance.as_deref())}
            if props.is_challenged() {
                {props.challenge()}
            }
            if !similar.is_empty() {
                <div class="similar">
                    <h2 class="overline">{t!("proposal-similar")}</h2>
                    <ul>{for similar.iter().map(|other| props.similar(other))}</ul>
                </div>
            }
            if let Some(outcome) = &props.outcome {
                <div class="decide">
                    <p class={classes!("verdict", is_approved.then_some("good"))} role="status">
                        {if is_approved { Icon::Check } else { Icon::Cross }.view()}
                        {state_name(outcome.state)}
                    </p>
                    <ActionButton class="button undo" change={ui::change(outcome.clone(), api::undo_decision)}>
                        {Icon::Undo.view()}{t!("memory-undo")}
                    </ActionButton>
                </div>
            } else if props.is_operator {
                {props.actions()}
            }
        </article>
    }
}
