//! What waits for the owner: proposed notes and updates, notes that were set aside, and incidents.

use std::rc::Rc;

use hangar_api::decisions::DecisionQuery;
use hangar_api::incidents::IncidentQuery;
use hangar_api::notes::{Note, Proposal};
use yew::prelude::*;
use yew_router::Routable;

use super::decisions::proposed;
use super::keys;
use super::proposal::{ProposalCard, card_id};
use crate::access::use_is_operator;
use crate::api::{self, Remote, use_paged, use_remote};
use crate::i18n::t;
use crate::incidents::{Shown, use_incidents};
use crate::navigation::use_parameters;
use crate::route::Route;
use crate::runs;
use crate::ui::{self, Icon, Title};

/// What was decided during this visit. Its cards stay, so that none slides under a finger.
#[derive(Default)]
struct Decided(Vec<(Rc<Proposal>, Note)>);

impl Reducible for Decided {
    type Action = (Rc<Proposal>, Note);

    fn reduce(self: Rc<Self>, (proposal, outcome): Self::Action) -> Rc<Self> {
        let others = self.0.iter().filter(|(other, _)| other.note.id != proposal.note.id).cloned();
        Rc::new(Self(others.chain([(proposal.clone(), outcome)]).collect()))
    }
}

impl Decided {
    /// Oldest first, each with its outcome. One that waits at a later revision was undone.
    fn among(&self, waiting: &[Rc<Proposal>]) -> Vec<(Rc<Proposal>, Option<Note>)> {
        let is_undone = |note: &Note| {
            waiting.iter().any(|it| it.note.id == note.id && it.note.revision > note.revision)
        };
        let standing = self.0.iter().filter(|(proposal, _)| !is_undone(&proposal.note));
        let mut cards: Vec<_> =
            standing.map(|(it, note)| (it.clone(), Some(note.clone()))).collect();
        for proposal in waiting {
            if cards.iter().all(|(shown, _)| shown.note.id != proposal.note.id) {
                cards.push((proposal.clone(), None));
            }
        }
        cards.sort_by_key(|(proposal, _)| proposal.note.created_at);
        cards
    }
}

#[component]
pub fn InboxScreen() -> Html {
    let parameters = use_parameters();
    let (wanted, project) = (parameters.get::<String>("note"), parameters.get::<String>("project"));
    let paged = use_paged(api::proposals(project.clone()));
    let Shown { paged: incidents, cards: incident_cards } =
        use_incidents(IncidentQuery { project: project.clone(), ..IncidentQuery::default() });
    let updates = use_paged(api::waiting_runs(project.clone(), None));
    let query = DecisionQuery { project: project.clone(), proposed: Some(true), ..<_>::default() };
    let decisions = use_paged(api::decisions(&query));
    let criteria = use_remote(api::proposal_totals()).ready().map_or(0, |totals| totals.criteria);
    let is_calm = criteria == 0
        && incidents.list.ready().is_some()
        && decisions.list.ready().is_some_and(|list| list.items.is_empty())
        && incident_cards.is_empty()
        && updates.list.ready().is_some_and(|list| list.items.is_empty());
    let decided = use_reducer(Decided::default);
    let is_operator = use_is_operator();
    use_effect_with((), |()| {
        let listener = keys::listen();
        move || drop(listener)
    });
    let cards = paged.list.ready().map(|list| decided.among(&list.items)).unwrap_or_default();
    let found = wanted.clone().filter(|id| cards.iter().any(|(it, _)| it.note.id == *id));
    use_effect_with(found.clone(), |found| found.iter().for_each(|id| ui::focus(&card_id(id))));

    let list = ui::loaded(&paged.list, ui::skeleton("inbox", 2), |_| {
        let card = |(proposal, outcome): (Rc<Proposal>, Option<Note>)| {
            let (decided, shown) = (decided.dispatcher(), proposal.clone());
            let ondecided = move |outcome: Note| {
                keys::move_on_from(&card_id(&shown.note.id));
                decided.dispatch((shown.clone(), outcome));
            };
            let id = proposal.note.id.clone();
            let is_wanted = found.as_ref() == Some(&id);
            html! { <ProposalCard key={id} {proposal} {outcome} {is_wanted} {is_operator} {ondecided} /> }
        };
        html! {
            <>
                if wanted.is_some() && found.is_none() {
                    <p class="callout" role="status">{Icon::Check.view()}{t!("inbox-gone")}</p>
                }
                if cards.is_empty() && is_calm {
                    <div class="calm">
                        {ui::empty(Icon::Check, t!("inbox-empty"), t!("inbox-empty-about"), html! {
                            if is_operator {
                                <a class="button" href={Route::Bridge.to_path()}>{t!("finding-title")}</a>
                            }
                        })}
                    </div>
                } else if is_operator && !cards.is_empty() {
                    {keys::legend()}
                }
                <div class="stack">{for cards.into_iter().map(card)}</div>
                {ui::load_more(&paged)}
            </>
        }
    });
    html! {
        <div class="stack inbox">
            <Title text={t!("inbox-title")} />
            <header class="heading">
                <h1>{t!("inbox-title")}</h1>
                if project.is_some() {
                    <a class="more" href={Route::Inbox.to_path()}>{t!("inbox-all-projects")}</a>
                } else if is_operator {
                    <a class="more" href={Route::AuditLog.to_path()}>{t!("audit-title")}</a>
                }
                <p>{t!("inbox-about")}</p>
            </header>
            if criteria > 0 {
                <p class="callout" id="inbox-twin">
                    {Icon::Person.view()}<a class="link" href={Route::Twin.to_path()}>{t!("twin-next-review", count = criteria)}</a>
                </p>
            }
            {list}
            if let Some(found) = decisions.list.ready().filter(|list| !list.items.is_empty()) {
                {ui::topic(t!("found-decisions"), t!("found-decisions-about"), html! {}, html! {
                    <div class="stack">{for found.items.iter().map(|it| proposed::card(it, is_operator))}</div>
                })}
                {ui::load_more(&decisions)}
            }
            if let (Some(_), Remote::Failed(error)) = (paged.list.ready(), &incidents.list) {
                {ui::inline_error(Some(error))}
            }
            if !incident_cards.is_empty() {
                {ui::topic(t!("incidents-title"), t!("incidents-about"), html! {}, html! {
                    <div class="stack">{for incident_cards}</div>
                })}
                {ui::load_more(&incidents)}
            }
            if paged.list.ready().is_some() {
                {runs::waiting(&updates)}
            }
        </div>
    }
}
