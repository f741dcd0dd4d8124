//! Agents' sessions in a project, as far as their histories were read.

mod facts;

use std::rc::Rc;

use hangar_api::facts::{CapturedSession, FactTally};
use yew::prelude::*;

use self::facts::Facts;
use crate::access::use_is_operator;
use crate::api::{self, use_paged, use_remote};
use crate::forgetting;
use crate::i18n::t;
use crate::memory::View;
use crate::project::TabProps;
use crate::ui::{self, DialogButton, Icon};

const PATHS_UNFOLDED: usize = 4;

#[component]
pub fn Sessions(TabProps { project }: &TabProps) -> Html {
    let paged = use_paged(api::captured_sessions(&project.slug));
    let consent = use_remote(api::consent());
    let is_operator = use_is_operator();
    let is_read = (consent.ready())
        .is_some_and(|list| list.items.iter().any(|source| source.capture_in(&project.slug) > 0));
    let list = ui::loaded(&paged.list, ui::skeleton("rows", 3), |list| {
        if list.total > 0 {
            return html! {
                <div class="card"><ul id="sessions" class="entries">{for list.items.iter().map(|it| row(it, is_operator))}</ul></div>
            };
        }
        let about = if is_read { t!("sessions-awaited") } else { t!("sessions-not-read") };
        let next_step = View::Setup.button(&project.slug, t!("sessions-see-setup"));
        ui::empty(Icon::Terminal, t!("sessions-empty"), about, next_step)
    });
    html! { <>{list}{ui::load_more(&paged)}</> }
}

fn title(session: &CapturedSession) -> String {
    t!("agent-on-machine", agent = session.agent.name(), machine = &session.machine)
}

fn row(session: &Rc<CapturedSession>, is_operator: bool) -> Html {
    let opened = session.clone();
    let dialog = move |onclose| html! { <Facts session={opened.clone()} {onclose} /> };
    html! {
        <li key={session.id.as_str()}>
            <div class="grow">
                <p class="named">
                    <strong>{title(session)}</strong>
                    <span class="note facts">
                        {ui::time(session.last_at)}
                        if let Some(version) = &session.version {
                            <span>{t!("agent-version", version = version)}</span>
                        }
                    </span>
                </p>
                {tally(session.tally)}
                if !session.edited.is_empty() {
                    {ui::folded(&session.edited, PATHS_UNFOLDED, paths)}
                }
            </div>
            <div class="actions">
                <DialogButton class="button small show-session" {dialog}>{t!("entry-details")}</DialogButton>
                if is_operator {
                    {forgetting::item_button(&session.id, &title(session), false)}
                }
            </div>
        </li>
    }
}

fn paths(paths: &[String]) -> Html {
    html! {
        <ul class="variables">
            for path in paths {
                <li>{ui::path(path)}</li>
            }
        </ul>
    }
}

fn tally(tally: FactTally) -> Html {
    let counts = [
        (tally.reads, None, t!("tally-reads", count = tally.reads)),
        (tally.edits, None, t!("tally-edits", count = tally.edits)),
        (tally.commands, None, t!("tally-commands", count = tally.commands)),
        (tally.tests_passed, Some("good"), t!("tally-passed", count = tally.tests_passed)),
        (tally.tests_failed, Some("bad"), t!("tally-failed", count = tally.tests_failed)),
        (tally.failures, Some("warn"), t!("tally-failures", count = tally.failures)),
        (tally.commits, None, t!("commits", count = tally.commits)),
        (tally.gaps, Some("warn"), t!("tally-gaps", count = tally.gaps)),
    ];
    html! {
        <p class="facts session-tally">
            if tally == FactTally::default() {
                <span class="blank">{t!("tally-none")}</span>
            }
            for (_, tone, text) in counts.into_iter().filter(|(count, ..)| *count > 0) {
                <span class={tone}>{text}</span>
            }
        </p>
    }
}
