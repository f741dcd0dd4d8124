//! Ways to choose, and to ask for more.

use js_sys::Array;
use wasm_bindgen::JsCast;
use wasm_bindgen::closure::Closure;
use web_sys::{Element, HtmlSelectElement, IntersectionObserver, IntersectionObserverEntry};
use yew::prelude::*;

use crate::api::{Paged, Remote};
use crate::i18n::{format, t};

/// A filter. It is a link, so every filtered view has an address.
pub fn chip_link(name: String, count: Option<u32>, href: String, is_on: bool) -> Html {
    html! {
        <a class="chip" {href} aria-current={is_on.then_some("true")}>
            {name}
            if let Some(count) = count {
                <span class="figure">{format::number(count)}</span>
            }
        </a>
    }
}

/// One of a row of tabs or views. Following it keeps the focus and the scroll position.
pub fn view_link(name: String, href: String, is_current: bool) -> Html {
    html! { <a {href} aria-current={is_current.then_some("page")} data-in-place="">{name}</a> }
}

/// A filter with too many values for a chip each. `any` names the option that turns it off.
pub fn chip_menu(
    label: String,
    any: String,
    mut options: Vec<(String, String)>,
    chosen: Option<&str>,
    onchange: Callback<Option<String>>,
) -> Html {
    let value = chosen.unwrap_or_default().to_owned();
    options.insert(0, (String::new(), any));
    // An address may name a value that the catalog no longer has.
    if !options.iter().any(|(known, _)| *known == value) {
        options.push((value.clone(), value.clone()));
    }
    let class = classes!("chip", chosen.map(|_| "on"));
    let onchange = onchange.reform(|value: String| (!value.is_empty()).then_some(value));
    html! { <Select {class} {label} {options} {value} {onchange} /> }
}

/// One button of a `<div class="segmented">`.
pub fn segment(id: String, name: Html, is_on: bool, choose: impl Fn() + 'static) -> Html {
    html! {
        <button type="button" {id} aria-pressed={is_on.to_string()} onclick={move |_| choose()}>
            {name}
        </button>
    }
}

#[derive(Properties, PartialEq)]
pub struct SelectProps {
    pub label: AttrValue,
    /// Each option's value and name.
    pub options: Vec<(String, String)>,
    pub value: AttrValue,
    pub onchange: Callback<String>,
    #[prop_or_default]
    pub class: Classes,
    #[prop_or_default]
    pub id: Option<AttrValue>,
}

#[component]
pub fn Select(props: &SelectProps) -> Html {
    let node = use_node_ref();
    // Once the user has picked, the browser ignores an option's `selected` attribute.
    use_effect({
        let (node, value) = (node.clone(), props.value.clone());
        move || {
            if let Some(select) = node.cast::<HtmlSelectElement>()
                && select.value() != value.as_str()
            {
                select.set_value(&value);
            }
        }
    });
    let onchange = props
        .onchange
        .reform(|event: Event| event.target_unchecked_into::<HtmlSelectElement>().value());
    let chosen = props.options.iter().find(|(value, _)| props.value == *value);
    // The native control lies unseen over its label, which is only as wide as the choice.
    html! {
        <span class={classes!("select", props.class.clone())}>
            <bdi aria-hidden="true">{chosen.map_or(props.value.as_str(), |(_, name)| name)}</bdi>
            <select id={props.id.clone()} ref={node} aria-label={props.label.clone()} {onchange}>
                for (value, name) in &props.options {
                    <option value={value.clone()}>{name}</option>
                }
            </select>
        </span>
    }
}

/// The end of a list that has further pages.
pub fn load_more<T>(paged: &Paged<T>) -> Html {
    match paged.list.ready() {
        Some(list) if list.next.is_some() && !paged.is_stale => html! {
            <LoadMore
                shown={list.items.len()}
                total={list.total}
                request={paged.further.clone()}
                load={paged.load_more.clone()}
            />
        },
        _ => Html::default(),
    }
}

#[derive(Properties, PartialEq)]
struct LoadMoreProps {
    shown: usize,
    total: u32,
    request: Option<Remote<()>>,
    load: Callback<()>,
}

#[component]
fn LoadMore(props: &LoadMoreProps) -> Html {
    let lookout = use_node_ref();
    // After a failure only the button tries again.
    let watch = (lookout.clone(), props.load.clone(), props.request.is_none());
    use_effect_with(watch, |(lookout, load, is_idle)| {
        let load = load.clone();
        let on_sight = Closure::<dyn Fn(Array)>::new(move |entries: Array| {
            let is_near = |entry| IntersectionObserverEntry::from(entry).is_intersecting();
            if entries.iter().any(is_near) {
                load.emit(());
            }
        });
        let observer = IntersectionObserver::new(on_sight.as_ref().unchecked_ref()).ok();
        if *is_idle && let (Some(observer), Some(lookout)) = (&observer, lookout.cast::<Element>())
        {
            observer.observe(&lookout);
        }
        move || {
            if let Some(observer) = observer {
                observer.take_records();
                observer.disconnect();
            }
            drop(on_sight);
        }
    });
    let is_loading = props.request == Some(Remote::Loading);
    html! {
        <div class="load-more">
            <span class="lookout" ref={lookout} />
            if let Some(Remote::Failed(error)) = &props.request {
                {super::inline_error(Some(error))}
            }
            <button
                type="button"
                class="button"
                aria-busy={is_loading.to_string()}
                onclick={props.load.reform(|_| ())}
            >
                {t!("show-more")}
            </button>
            <span class="note">
                {t!("shown-of-total", shown = props.shown, total = props.total)}
            </span>
        </div>
    }
}
