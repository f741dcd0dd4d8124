//! What stands in for content that is absent, on its way, or could not be loaded.

use std::rc::Rc;

use yew::prelude::*;

use super::{Icon, Title};
use crate::api::{self, ApiError, Remote};
use crate::i18n::t;

/// The content once it is there; until then `placeholder`, or the failure with a way to retry.
pub fn loaded<T>(remote: &Remote<T>, placeholder: Html, view: impl FnOnce(&Rc<T>) -> Html) -> Html {
    match remote {
        Remote::Loading => placeholder,
        Remote::Failed(error) => failure(error, Callback::from(|()| api::refresh())),
        Remote::Ready(value) => view(value),
    }
}

/// The same, for a question that a dialog asks once: asking again would get the same refusal.
pub fn settled<T>(remote: &Remote<T>, view: impl FnOnce(&Rc<T>) -> Html) -> Html {
    match remote {
        Remote::Loading => skeleton("rows", 2),
        Remote::Failed(error) => inline_error(Some(error)),
        Remote::Ready(value) => view(value),
    }
}

/// Grey blocks, which the stylesheet shapes by `layout`.
pub fn skeleton(layout: &'static str, blocks: usize) -> Html {
    html! {
        <div class={classes!("skeleton", layout)} role="status" aria-label={t!("loading")}>
            for _ in 0..blocks {
                <div />
            }
        </div>
    }
}

pub fn empty(icon: Icon, title: String, text: String, next_step: Html) -> Html {
    html! {
        <div class="empty">
            <span class="emblem">{icon.view()}</span>
            <h2>{title}</h2>
            <p>{text}</p>
            {next_step}
        </div>
    }
}

pub fn failure(error: &ApiError, retry: Callback<()>) -> Html {
    let next_step = html! {
        <>
            {detail(error)}
            <button type="button" class="button primary" onclick={retry.reform(|_| ())}>
                {t!("retry")}
            </button>
        </>
    };
    html! {
        <div class="failure" role="alert">
            {empty(Icon::Unplugged, t!("error-title"), error.message(), next_step)}
        </div>
    }
}

/// The failure of a form or a button, if there was one.
pub fn inline_error(error: Option<&ApiError>) -> Html {
    html! {
        if let Some(error) = error {
            <p class="inline-error" role="alert">{error.message()}{detail(error)}</p>
        }
    }
}

fn detail(error: &ApiError) -> Html {
    html! {
        if let Some(detail) = error.detail() {
            <small class="detail" lang="en">{detail}</small>
        }
    }
}

pub fn not_found(text: String) -> Html {
    html! {
        <div class="empty">
            <Title text={t!("not-found-title")} />
            <span class="emblem">{Icon::Question.view()}</span>
            <h1>{t!("not-found-title")}</h1>
            <p>{text}</p>
            <a class="button primary" href="/">{t!("not-found-back")}</a>
        </div>
    }
}
