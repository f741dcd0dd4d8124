//! A modal dialog. The browser keeps the focus inside it, and gives it back afterwards.

use web_sys::{HtmlDialogElement, Node};
use yew::prelude::*;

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
    let onclick = {
        let (node, onclose) = (node.clone(), props.onclose.clone());
        move |click: MouseEvent| {
            if click.target_dyn_into::<Node>() == node.get() {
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
            {onclick}
        >
            <div>{props.children.clone()}</div>
        </dialog>
    }
}
