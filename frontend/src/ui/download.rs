//! A link that saves a text which only the page has.

use js_sys::Array;
use web_sys::{Blob, Url};
use yew::prelude::*;

use super::Icon;
use crate::i18n::t;

#[derive(Properties, PartialEq)]
pub struct DownloadProps {
    /// The file's.
    pub name: AttrValue,
    pub text: AttrValue,
}

#[component]
pub fn Download(DownloadProps { name, text }: &DownloadProps) -> Html {
    let address = use_memo(text.clone(), |text| {
        let blob = Blob::new_with_str_sequence(&Array::of1(&text.as_str().into()));
        blob.and_then(|blob| Url::create_object_url_with_blob(&blob)).ok()
    });
    use_effect_with(address.clone(), |address| {
        let address = address.clone();
        move || address.iter().for_each(|address| _ = Url::revoke_object_url(address))
    });
    html! {
        <a class="button" href={(*address).clone()} download={name}>
            {Icon::Download.view()}{t!("download")}
        </a>
    }
}
