//! A row that opens to more.

use yew::prelude::*;

#[derive(Properties, PartialEq)]
pub struct DisclosureProps {
    pub class: Classes,
    /// Holds until the reader opens or closes it.
    #[prop_or_default]
    pub starts_open: bool,
    /// Made only while it is open, so that a long list stays light.
    pub body: Callback<(), Html>,
    /// The row. It is inside a button, so it can hold no link.
    pub children: Html,
}

#[component]
pub fn Disclosure(props: &DisclosureProps) -> Html {
    let chosen = use_state(|| None);
    let is_open = chosen.unwrap_or(props.starts_open);
    html! {
        <>
            <button
                type="button"
                class={classes!("opener", props.class.clone())}
                aria-expanded={is_open.to_string()}
                onclick={move |_| chosen.set(Some(!is_open))}
            >
                {props.children.clone()}
            </button>
            if is_open {
                <div class="opened">{props.body.emit(())}</div>
            }
        </>
    }
}
