//! A project's notes.

use std::rc::Rc;

use hangar_api::notes::{Note, NoteQuery, NoteState};
use yew::prelude::*;
use yew_router::Routable;

use super::budget::Budget;
use super::history::History;
use super::note_form::{NoteForm, Subject};
use super::{View, note_checks, note_facts, state_name, words};
use crate::access::use_is_operator;
use crate::api::{self, use_paged, use_remote};
use crate::deliveries::last_delivery;
use crate::i18n::t;
use crate::navigation::{use_parameters, with_query};
use crate::project::TabProps;
use crate::route::Route;
use crate::ui::{self, Confirm, DialogButton, Filtered, Icon};
use crate::{forgetting, predicates};

#[component]
pub fn Notes(TabProps { project }: &TabProps) -> Html {
    let slug = project.slug.clone();
    let query = NoteQuery { past: use_parameters().switch("past"), ..NoteQuery::default() };
    let paged = use_paged(api::notes(&NoteQuery { project: Some(slug.clone()), ..query.clone() }));
    let waiting =
        use_remote(api::proposals(Some(slug.clone()))).ready().map_or(0, |page| page.total);
    let is_operator = use_is_operator();
    let is_past = query.past.is_some();
    let list = Filtered { path: View::Notes.address(&slug), query };
    let inbox = with_query(&Route::Inbox.to_path(), &[("project", &slug)]);
    let dialog =
        move |onclose| html! { <NoteForm subject={Subject::New(slug.clone())} {onclose} /> };

    let notes = ui::loaded(&paged.list, ui::skeleton("rows", 3), |list| match list.total {
        0 if is_past => {
            ui::empty(Icon::Clock, t!("notes-no-past"), t!("notes-no-past-about"), html! {})
        }
        0 => ui::empty(Icon::Spark, t!("notes-empty"), t!("notes-empty-about"), html! {}),
        _ => html! {
            <div class="card">
                <ul class="entries memory-rows">{for list.items.iter().map(|note| row(note, &project.slug, is_operator))}</ul>
            </div>
        },
    });
    html! {
        <>
            <div class="toolbar">
                <div class="chips">
                    {list.choice(t!("notes-current"), None, |query| &mut query.past)}
                    {list.choice(t!("notes-past"), Some(true), |query| &mut query.past)}
                </div>
                if is_operator {
                    <DialogButton class="button primary write-note" {dialog}>
                        {Icon::Plus.view()}{t!("note-write")}
                    </DialogButton>
                }
            </div>
            if waiting > 0 {
                <a class="more" href={inbox}>{t!("nav-proposals", count = waiting)}</a>
            }
            {notes}
            {ui::load_more(&paged)}
            <Budget {project} />
        </>
    }
}

fn row(note: &Rc<Note>, project: &str, is_operator: bool) -> Html {
    let dialog = |view: fn(Rc<Note>, Callback<()>) -> Html| {
        let note = note.clone();
        Callback::from(move |onclose| view(note.clone(), onclose))
    };
    let edit =
        dialog(|note, onclose| html! { <NoteForm subject={Subject::Existing(note)} {onclose} /> });
    let history = dialog(|note, onclose| html! { <History id={note.id.clone()} {onclose} /> });
    let is_approved = note.state == NoteState::Approved;
    let is_served = is_approved && !note.expired && !note.unverified;
    html! {
        <li key={note.id.clone()}>
            <div class="grow">
                {words(&note.text)}
                {predicates::view(&note.predicates)}
                <div class="named">
                    if note.state == NoteState::Challenged {
                        {ui::tag(Some("warn"), state_name(note.state))}
                        <a class="more" href={with_query(&Route::Inbox.to_path(), &[("note", &note.id)])}>
                            {t!("challenge-see")}
                        </a>
                    } else if !is_approved {
                        {ui::tag(None, state_name(note.state))}
                    } else if note.expired {
                        {ui::tag(Some("warn"), t!("note-expired"))}
                    }
                    if note.everywhere {
                        {ui::tag(None, t!("note-everywhere"))}
                    }
                    {note_facts(note)}
                </div>
                if is_served || note.last_delivery.is_some() {
                    {last_delivery(note.last_delivery.as_ref(), is_approved.then_some(note.revision))}
                }
                if note.unverified {
                    {ui::callout(Some("bad"), Icon::Warning, t!("note-unverified"))}
                }
            </div>
            <div class="actions">
                if is_operator && is_approved {
                    <DialogButton class="button small edit" dialog={edit}>{t!("memory-edit")}</DialogButton>
                    <DialogButton class="button small discard" dialog={dialog(discard)}>
                        {t!("memory-discard")}
                    </DialogButton>
                }
                {note_checks(note, project, is_operator)}
                <DialogButton class="button small show-history" dialog={history}>{t!("note-history")}</DialogButton>
                if is_operator && note.state != NoteState::Purged {
                    {forgetting::rule_button(&note.id, &note.text, note.state == NoteState::Withdrawn)}
                }
            </div>
        </li>
    }
}

fn discard(note: Rc<Note>, onclose: Callback<()>) -> Html {
    let change = ui::change((*note).clone(), api::discard_note);
    html! {
        <Confirm question={t!("note-discard-question")} verb={t!("memory-discard")} is_grave=true {change} {onclose}>
            <p>{t!("note-discard-effect")}</p>
            <p class="note-text" dir="auto">{&note.text}</p>
        </Confirm>
    }
}
