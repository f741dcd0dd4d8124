//! Choosing an image for a project's icon.

use base64::Engine;
use base64::prelude::BASE64_STANDARD;
use gloo::utils::{document, window};
use hangar_api::scan::MAX_ICON_BYTES;
use js_sys::{Reflect, Uint8Array};
use wasm_bindgen::{JsCast, JsValue};
use wasm_bindgen_futures::{JsFuture, spawn_local};
use web_sys::{CanvasRenderingContext2d, File, HtmlCanvasElement, HtmlInputElement, ImageBitmap};
use yew::prelude::*;

use super::draft::Edit;
use crate::i18n::t;
use crate::ui::{self, Avatar};

const SIDE: u32 = 128;

#[derive(Properties, PartialEq)]
pub struct IconPickerProps {
    pub name: AttrValue,
    pub icon: Option<String>,
    pub edit: Edit<String>,
    pub onedit: Callback<Edit<String>>,
}

#[component]
pub fn IconPicker(IconPickerProps { name, icon, edit, onedit }: &IconPickerProps) -> Html {
    // The last file's name, or why it cannot be used.
    let picked = use_state(|| Ok::<_, String>(String::new()));
    let onchange = {
        let (picked, onedit) = (picked.setter(), onedit.clone());
        move |event: Event| {
            let input: HtmlInputElement = event.target_unchecked_into();
            let Some(file) = input.files().and_then(|files| files.get(0)) else { return };
            // Otherwise the same file could not be chosen again.
            input.set_value("");
            let (picked, onedit) = (picked.clone(), onedit.clone());
            spawn_local(async move {
                let outcome = encode(&file).await.map(|data| onedit.emit(Some(Some(data))));
                picked.set(outcome.map(|()| file.name()));
            });
        }
    };
    let is_uploading = matches!(edit, Some(Some(data)) if !data.is_empty());
    let image = icon.clone().filter(|_| edit.is_none());
    html! {
        <>
            <div class="icon-picker">
                <Avatar {name} image={image.clone()} />
                <span class="button upload">
                    <span aria-hidden="true">{t!("icon-choose")}</span>
                    <input
                        id="icon"
                        type="file"
                        accept=".png,.jpg,.jpeg,.webp,.svg,.ico"
                        {onchange}
                    />
                </span>
                if image.is_some() {
                    <button
                        type="button"
                        class="button"
                        onclick={onedit.reform(|_| Some(Some(String::new())))}
                    >
                        {t!("icon-remove")}
                    </button>
                }
            </div>
            {match &*picked {
                Err(cause) => html! { <p class="inline-error" role="alert">{cause}</p> },
                Ok(file) if is_uploading => html! {
                    <p class="note" role="status">{t!("icon-ready", file = file)}</p>
                },
                Ok(_) => ui::note(t!("icon-hint", side = SIDE)),
            }}
        </>
    }
}

/// The image in base64: an SVG as it is, any other as a small PNG.
async fn encode(file: &File) -> Result<String, String> {
    let unreadable = |_| t!("icon-unreadable", file = file.name());
    if file.type_() != "image/svg+xml" {
        return scaled(file).await.map_err(unreadable);
    }
    if file.size() > MAX_ICON_BYTES as f64 {
        return Err(t!("icon-too-large", file = file.name(), most = MAX_ICON_BYTES / 1024));
    }
    let buffer = JsFuture::from(file.array_buffer()).await.map_err(unreadable)?;
    Ok(BASE64_STANDARD.encode(Uint8Array::new(&buffer).to_vec()))
}

/// The page's policy blocks `blob:` images, so the file is decoded as a bitmap.
async fn scaled(file: &File) -> Result<String, JsValue> {
    let bitmap = JsFuture::from(window().create_image_bitmap_with_blob(file)?).await?;
    let bitmap: ImageBitmap = bitmap.unchecked_into();
    let (width, height) = fitted(bitmap.width(), bitmap.height());
    let canvas: HtmlCanvasElement = document().create_element("canvas")?.unchecked_into();
    canvas.set_width(width);
    canvas.set_height(height);
    let context = canvas.get_context("2d")?.ok_or(JsValue::NULL)?;
    Reflect::set(&context, &"imageSmoothingQuality".into(), &"high".into())?;
    let context: CanvasRenderingContext2d = context.unchecked_into();
    let (width, height) = (width.into(), height.into());
    context.draw_image_with_image_bitmap_and_dw_and_dh(&bitmap, 0.0, 0.0, width, height)?;
    bitmap.close();
    Ok(canvas.to_data_url()?.split_once(',').ok_or(JsValue::NULL)?.1.to_owned())
}

fn fitted(width: u32, height: u32) -> (u32, u32) {
    let longest = u64::from(width.max(height).max(SIDE));
    let scale = |side: u32| ((u64::from(side) * u64::from(SIDE) / longest) as u32).max(1);
    (scale(width), scale(height))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn an_image_keeps_its_shape_and_is_never_enlarged() {
        assert_eq!(fitted(1024, 512), (128, 64));
        assert_eq!(fitted(32, 48), (32, 48));
        assert_eq!(fitted(1, 9000), (1, 128));
    }
}
