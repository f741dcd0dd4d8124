//! A modal dialog. The browser keeps the focus inside it, and gives it back afterwards.

use web_sys::{HtmlDialogElement, Node};
use yew::prelude::*;

use super::Icon;
use crate::i18n::t;

#[derive(Properties, PartialEq)]
pub struct DialogProps {
    pub label: AttrValue,
    pub class: Classes,
    /// Escape was pressed, or the backdrop clicked.
    pub onclose: Callback<()>,
    pub children: Html,
}

/// Open for as long as it is rendered.
#[component]
pub fn Dialog(props: &DialogProps) -> Html {
    let node = use_node_ref();
    use_effect_with(node.clone(), |node| {
        let dialog = node.cast::<HtmlDialogElement>();
        if let Some(dialog) = &dialog {
            let _ = dialog.show_modal();
        }
        move || dialog.iter().for_each(HtmlDialogElement::close)
    });
    // The content fills the dialog, so only the backdrop has the dialog itself as its target.
    // So has the click that ends a drag from the content to the backdrop, as in selecting text.
    let began_inside = use_mut_ref(|| false);
    let onmousedown = {
        let (node, began_inside) = (node.clone(), began_inside.clone());
        move |press: MouseEvent| {
            *began_inside.borrow_mut() = press.target_dyn_into::<Node>() != node.get();
        }
    };
    let onclick = {
        let (node, onclose) = (node.clone(), props.onclose.clone());
        move |click: MouseEvent| {
            if !began_inside.take() && click.target_dyn_into::<Node>() == node.get() {
                onclose.emit(());
            }
        }
    };
    html! {
        <dialog
            ref={node}
            class={props.class.clone()}
            aria-label={props.label.clone()}
            onclose={props.onclose.reform(|_| ())}
            {onmousedown}
            {onclick}
        >
            <div>{props.children.clone()}</div>
        </dialog>
    }
}

/// A dialog with a title and a button that closes it.
pub fn sheet(title: String, onclose: Callback<()>, body: Html) -> Html {
    html! {
        <Dialog class="sheet" label={title.clone()} onclose={&onclose}>
            <header>
                <h2>{title}</h2>
                <button
                    type="button"
                    class="icon-button"
                    aria-label={t!("close")}
                    onclick={onclose.reform(|_| ())}
                >
                    {Icon::Cross.view()}
                </button>
            </header>
            {body}
        </Dialog>
    }
}
