//! Short texts in their usual markup. Each `html!` compiles to code of its own, so calling one of
//! these makes a smaller download than writing the element out.

use yew::prelude::*;

use super::{Icon, Title};

/// A class that colours text: `good`, `warn` or `bad`.
type Tone = Option<&'static str>;

/// A screen's name and purpose. It names the browser's tab too.
pub fn heading(title: String, about: String) -> Html {
    html! {
        <>
            <Title text={title.clone()} />
            <header class="heading"><h1>{title}</h1><p>{about}</p></header>
        </>
    }
}

/// The heading of a part of a card or a dialog.
pub fn overline(text: String) -> Html {
    html! { <h3 class="overline">{text}</h3> }
}

pub fn note(text: String) -> Html {
    html! { <p class="note">{text}</p> }
}

/// Stands in for a list that has nothing in it.
pub fn blank(text: String) -> Html {
    html! { <p class="blank">{text}</p> }
}

pub fn tag(tone: Tone, text: String) -> Html {
    html! { <span class={classes!("tag", tone)}>{text}</span> }
}

pub fn callout(tone: Tone, icon: Icon, text: String) -> Html {
    html! { <p class={classes!("callout", tone)}>{icon.view()}<span>{text}</span></p> }
}

pub fn warning(text: String) -> Html {
    callout(Some("warn"), Icon::Warning, text)
}

/// The server's or a machine's own words, which are in English whatever the reader's language.
pub fn untranslated(text: &str) -> Html {
    html! { <small class="detail" lang="en">{text}</small> }
}
