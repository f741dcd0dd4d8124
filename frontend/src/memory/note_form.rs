//! Writes a note, changes one, or edits a proposal and approves it.

use std::rc::Rc;

use hangar_api::MAX_PAGE_SIZE;
use hangar_api::notes::{
    MAX_NOTE_CHARS, MAX_WHERE_CHARS, NewNote, Note, NoteChange, NoteQuery, NoteState,
};
use hangar_api::predicates::Predicates;
use yew::prelude::*;

use super::usage;
use crate::api::{self, ApiError, use_action, use_remote};
use crate::i18n::t;
use crate::predicates::{Edit, PredicateEditor};
use crate::ui::{self, Select, use_draft};

#[derive(Clone, PartialEq)]
pub enum Subject {
    /// For the project with this slug.
    New(String),
    Existing(Rc<Note>),
}

impl Subject {
    fn note(&self) -> Option<&Note> {
        match self {
            Self::New(_) => None,
            Self::Existing(note) => Some(note),
        }
    }

    fn slug(&self) -> Option<String> {
        match self {
            Self::New(slug) => Some(slug.clone()),
            Self::Existing(note) => Some(note.project.as_ref()?.slug.clone()),
        }
    }
}

#[derive(Clone, Default)]
struct Draft {
    text: String,
    place: String,
    until: String,
    everywhere: bool,
    replaces: String,
    predicates: Predicates,
}

impl Draft {
    fn of(note: &Note) -> Self {
        Self {
            text: note.text.clone(),
            place: note.place.clone().unwrap_or_default(),
            until: note.valid_until.map(|day| day.to_string()).unwrap_or_default(),
            everywhere: note.everywhere,
            replaces: String::new(),
            predicates: note.predicates.clone(),
        }
    }

    async fn send(self, subject: Subject) -> Result<Note, ApiError> {
        let Self { text, everywhere, predicates, .. } = self;
        let (place, valid_until, replaces) =
            (Some(self.place), Some(self.until), Some(self.replaces));
        let project = subject.slug();
        let Some(note) = subject.note() else {
            return api::write_note(NewNote {
                text,
                project,
                everywhere,
                place,
                valid_until,
                replaces,
                predicates,
            })
            .await;
        };
        let (revision, text, everywhere) = (Some(note.revision), Some(text), Some(everywhere));
        let change = NoteChange {
            revision,
            text,
            place,
            valid_until,
            everywhere,
            replaces,
            predicates: Some(predicates),
        };
        match note.state {
            NoteState::Proposed | NoteState::Challenged => {
                api::approve(note.id.clone(), change).await
            }
            _ => api::change_note(note.id.clone(), change).await,
        }
    }
}

#[derive(Properties, PartialEq)]
pub struct NoteFormProps {
    pub subject: Subject,
    #[prop_or_default]
    pub ondone: Callback<Note>,
    pub onclose: Callback<()>,
}

#[component]
pub fn NoteForm(props: &NoteFormProps) -> Html {
    // As it was when the form opened: that is the revision which the owner saw.
    let subject = use_state(|| props.subject.clone());
    let draft = use_draft(|| subject.note().map(Draft::of).unwrap_or_default());
    let action = use_action::<Note>();
    let scope = subject.slug().filter(|_| !draft.everywhere);
    let room = use_remote(api::note_room(scope));
    let approved = use_remote(api::notes(&NoteQuery {
        project: subject.slug(),
        everywhere: subject.slug().is_none().then_some(true),
        limit: Some(MAX_PAGE_SIZE),
        ..NoteQuery::default()
    }));
    use_effect_with((), |()| ui::focus("note-text"));

    let submit = {
        let (draft, subject, action) = (draft.clone(), subject.clone(), action.clone());
        let (ondone, onclose) = (props.ondone.clone(), props.onclose.clone());
        Callback::from(move |()| {
            let request = (*draft).clone().send((*subject).clone());
            let (ondone, onclose) = (ondone.clone(), onclose.clone());
            action.run(async move {
                let note = request.await?;
                onclose.emit(());
                ondone.emit(note.clone());
                Ok(note)
            });
        })
    };
    // A note is one line, so Enter is free to send it.
    let onkeydown = {
        let submit = submit.clone();
        move |press: KeyboardEvent| {
            if press.key() == "Enter" && !press.is_composing() {
                press.prevent_default();
                submit.emit(());
            }
        }
    };
    let fault = |field| (action.error().and_then(ApiError::field) == Some(field)).then_some("true");

    let own_id = subject.note().map(|note| &note.id);
    let others = approved.ready().into_iter().flat_map(|page| &page.items);
    let others =
        others.filter(|other| Some(&other.id) != own_id && (draft.everywhere || !other.everywhere));
    let mut replaceable = vec![(String::new(), t!("note-replaces-none"))];
    replaceable.extend(others.map(|other| (other.id.clone(), other.text.clone())));
    let (title, verb) = match subject.note().map(|note| note.state) {
        None => (t!("note-write"), t!("save")),
        Some(NoteState::Proposed) => (t!("proposal-edit"), t!("proposal-approve")),
        Some(NoteState::Challenged) => (t!("proposal-edit"), t!("challenge-approve")),
        Some(_) => (t!("note-edit"), t!("save")),
    };
    let length = draft.text.trim().chars().count();
    let form = html! {
        <form class="stack note-form" onsubmit={submit.reform(|event: SubmitEvent| event.prevent_default())}>
            <label class="field">
                {t!("note-text")}
                <textarea
                    id="note-text"
                    class="input"
                    dir="auto"
                    rows="4"
                    required=true
                    aria-invalid={fault("text")}
                    value={draft.text.clone()}
                    oninput={draft.typed(|draft, text| draft.text = text)}
                    {onkeydown}
                />
                <span class="facts note">
                    <span class={classes!((length > MAX_NOTE_CHARS).then_some("bad"))}>
                        {t!("note-length", used = length, most = MAX_NOTE_CHARS)}
                    </span>
                    if let Some(room) = room.ready() {
                        <span>{t!("room-taken", usage = usage(**room, !draft.place.trim().is_empty()))}</span>
                    }
                </span>
            </label>
            <div class="form-row">
                <label class="field grow">
                    {t!("note-place")}
                    <input
                        id="note-place"
                        class="input"
                        placeholder="src/api/**"
                        maxlength={MAX_WHERE_CHARS.to_string()}
                        autocomplete="off"
                        autocapitalize="none"
                        spellcheck="false"
                        aria-invalid={fault("where")}
                        value={draft.place.clone()}
                        oninput={draft.typed(|draft, place| draft.place = place)}
                    />
                </label>
                <label class="field">
                    {t!("note-last-day")}
                    <input
                        id="note-until"
                        class="input"
                        type="date"
                        aria-invalid={fault("valid_until")}
                        value={draft.until.clone()}
                        oninput={draft.typed(|draft, until| draft.until = until)}
                    />
                </label>
            </div>
            if replaceable.len() > 1 {
                <div class="field">
                    <label for="note-replaces">{t!("note-replaces")}</label>
                    <Select
                        id="note-replaces"
                        class="input"
                        label={t!("note-replaces")}
                        options={replaceable}
                        value={draft.replaces.clone()}
                        onchange={draft.edit(|draft, id| draft.replaces = id)}
                    />
                </div>
            }
            <label class="note-reach">
                <input
                    id="note-everywhere"
                    type="checkbox"
                    checked={draft.everywhere}
                    disabled={subject.slug().is_none()}
                    onchange={draft.edit(|draft, _| draft.everywhere = !draft.everywhere)}
                />
                {t!("note-for-all")}
            </label>
            <PredicateEditor
                predicates={draft.predicates.clone()}
                unit={own_id.cloned()}
                project={subject.slug().unwrap_or_default()}
                error={action.error().cloned()}
                onedit={draft.edit(|draft, edit: Edit| edit.apply(&mut draft.predicates))}
            />
            {ui::inline_error(action.error())}
            {ui::form_actions(verb, action.is_running(), &props.onclose)}
        </form>
    };
    ui::sheet(title, props.onclose.clone(), form)
}
