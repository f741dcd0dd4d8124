//! The form that asks for a video.

use hangar_api::apps::{App, AppProvider};
use hangar_api::descriptions::WritingLanguage;
use hangar_api::videos::{
    VideoFormat, VideoGoal, VideoOrder, VideoRequest, VideoTheme, VideoUntil,
};
use strum::VariantArray;
use yew::prelude::*;

use crate::api::{self, use_action};
use crate::finding::cost_tag;
use crate::i18n::t;
use crate::project::describe;
use crate::ui::{self, use_draft};

pub fn goal_name(goal: VideoGoal) -> String {
    match goal {
        VideoGoal::Promo => t!("goal-promo"),
        VideoGoal::Trailer => t!("goal-trailer"),
        VideoGoal::Spotlight => t!("goal-spotlight"),
        VideoGoal::Tutorial => t!("goal-tutorial"),
        VideoGoal::Sitetour => t!("goal-sitetour"),
        VideoGoal::Facts => t!("goal-facts"),
        VideoGoal::All => t!("goal-all"),
    }
}

pub fn until_name(until: VideoUntil) -> String {
    match until {
        VideoUntil::Plan => t!("until-plan"),
        VideoUntil::Preview => t!("until-preview"),
        VideoUntil::Final => t!("until-final"),
    }
}

pub fn language_name(language: WritingLanguage) -> &'static str {
    if language == WritingLanguage::Es { "Español" } else { "English" }
}

#[derive(Properties, PartialEq)]
pub struct OrderProps {
    pub slug: String,
    pub machine: String,
    pub app: App,
    pub onclose: Callback<()>,
}

#[component]
pub fn OrderForm(OrderProps { slug, machine, app, onclose }: &OrderProps) -> Html {
    let draft = use_draft(|| VideoOrder {
        format: Some(VideoFormat::V),
        langs: vec![describe::language()],
        ..VideoOrder::default()
    });
    let action = use_action::<()>();
    let onsubmit = {
        let (draft, action, slug, machine, onclose) =
            (draft.clone(), action.clone(), slug.clone(), machine.clone(), onclose.clone());
        move |event: SubmitEvent| {
            event.prevent_default();
            let wanted = VideoRequest { order: (*draft).clone(), machine: Some(machine.clone()) };
            action.run_then(api::apps::request_video(slug.clone(), wanted), &onclose);
        }
    };
    let is_on = |id| app.providers.iter().any(|it| it.id == id && it.enabled);
    let goals = VideoGoal::VARIANTS.iter().map(|it| (*it, goal_name(*it)));
    let untils = VideoUntil::VARIANTS.iter().map(|it| (*it, until_name(*it)));
    let languages = WritingLanguage::VARIANTS.iter().map(|it| (*it, language_name(*it).to_owned()));
    let formats = [
        (VideoFormat::V, t!("format-v")),
        (VideoFormat::H, t!("format-h")),
        (VideoFormat::S, t!("format-s")),
    ];
    let themes = [(VideoTheme::Dark, t!("video-dark")), (VideoTheme::Light, t!("video-light"))];
    let language = draft.langs.first().copied().unwrap_or_default();
    let filled = |text: String| Some(text).filter(|it| !it.trim().is_empty());
    let form = html! {
        <form class="stack note-form video-order" {onsubmit}>
            {ui::menu_field("video-goal".into(), t!("video-goal"), goals, draft.goal, draft.edit(|order, it| order.goal = it))}
            <div class="form-row">
                {ui::menu_field("video-format".into(), t!("video-format"), formats, draft.format.unwrap_or_default(), draft.edit(|order, it| order.format = Some(it)))}
                {ui::menu_field("video-until".into(), t!("video-until"), untils, draft.until, draft.edit(|order, it| order.until = it))}
            </div>
            <div class="form-row">
                {ui::menu_field("video-language".into(), t!("video-language"), languages, language, draft.edit(|order, it| order.langs = vec![it]))}
                {ui::menu_field("video-theme".into(), t!("video-theme"), themes, draft.theme, draft.edit(|order, it| order.theme = it))}
            </div>
            <label class="field">
                {t!("video-url")}
                <input
                    id="video-url"
                    class="input"
                    type="url"
                    placeholder="http://localhost:3000"
                    value={draft.url.clone().unwrap_or_default()}
                    oninput={draft.typed(move |order, it| order.url = filled(it))}
                />
            </label>
            if is_on(AppProvider::Model) {
                <label class="field">
                    {t!("video-brief")}
                    <input id="video-brief" class="input" value={draft.creative_brief.clone().unwrap_or_default()} oninput={draft.typed(move |order, it| order.creative_brief = filled(it))} />
                </label>
                <label class="note-reach">
                    <input type="checkbox" checked={draft.new_story} onchange={draft.edit(|order, _| order.new_story ^= true)} />
                    {t!("video-new-story")}
                </label>
            }
            <p class="note">
                if is_on(AppProvider::Model) || !is_on(AppProvider::Voice) {
                    {cost_tag(is_on(AppProvider::Model))}{" "}
                }
                if draft.url.is_none() && draft.goal != VideoGoal::Facts {
                    {t!("video-runs-code", machine = machine)}
                } else {
                    {t!("video-runs-nothing")}
                }
            </p>
            {ui::inline_error(action.error())}
            {ui::form_actions(t!("video-create"), action.is_running(), onclose)}
        </form>
    };
    ui::sheet(t!("video-create"), onclose.clone(), form)
}
