//! Has the browser lay a scene out, and cuts its moving parts from a picture of that.

use hangar_api::videos::VideoTheme;
use image::{RgbImage, RgbaImage, imageops};
use serde::Deserialize;
use serde_json::json;

use crate::browser::Browser;
use crate::fault::Outcome;
use crate::layout::Layout;
use crate::page::{Viewport, decode};

const STYLE: &str = include_str!("stage.css");
/// In units, around a sprite that has one.
const SHADOW: f64 = 110.0;
/// How much larger than a frame the ground is, so that it can drift.
const DRIFT: f64 = 1.15;

/// Shrinks what does not fit, waits for the icon, and lists the sprites.
const MEASURE: &str = "(async () => {
    await Promise.allSettled([...document.images].map(it => it.decode()));
    const fit = document.querySelector('.fit'), all = [...document.querySelectorAll('[data-move]')];
    const isOut = it => (box => box.left < 40 || box.top < 14 || box.right > innerWidth - 40 || box.bottom > fit.parentNode.clientHeight - 14)(it.getBoundingClientRect());
    for (let zoom = 1; fit && zoom > 0.2 && all.some(isOut); ) fit.style.zoom = zoom *= 0.95;
    return all.map(it => ({ how: it.dataset.move, at: +it.dataset.at, is_under: it.matches('.under'), ...it.getBoundingClientRect().toJSON() }));
})()";

#[derive(Clone, Copy, PartialEq, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Entrance {
    Rise,
    /// From left to right.
    Wipe,
}

#[derive(Deserialize)]
struct Measured {
    how: Entrance,
    at: f64,
    is_under: bool,
    left: f64,
    top: f64,
    right: f64,
    bottom: f64,
}

pub struct Sprite {
    pub picture: RgbaImage,
    pub x: i32,
    pub y: i32,
    pub entrance: Entrance,
    /// In seconds from its scene's start.
    pub at: f64,
}

pub struct Stage<'a> {
    pub browser: &'a mut Browser,
    pub layout: Layout,
    pub theme: VideoTheme,
    pub colour: &'a str,
}

impl Stage<'_> {
    fn show(&mut self, viewport: Viewport, body: &str) -> Outcome<()> {
        let Self { browser, layout, theme, colour } = self;
        let policy = "default-src 'none'; style-src 'unsafe-inline'; img-src data:";
        let html = format!(
            r#"<!doctype html><html class="{theme} {}" style="--brand:{colour}"><meta http-equiv="Content-Security-Policy" content="{policy}"><style>{STYLE}</style><body>{body}"#,
            layout.format
        );
        browser.size(viewport)?;
        browser.call("Page.navigate", json!({ "url": "about:blank" }))?;
        let frame =
            browser.call("Page.getFrameTree", json!({}))?["frameTree"]["frame"]["id"].take();
        browser.call("Page.setDocumentContent", json!({ "frameId": frame, "html": html })).map(drop)
    }

    fn shot(&mut self, class: &str) -> Outcome<RgbaImage> {
        self.browser.evaluate(&format!("document.body.className = '{class}'"))?;
        self.browser.call(
            "Emulation.setDefaultBackgroundColorOverride",
            json!({ "color": { "r": 0, "g": 0, "b": 0, "a": 0 } }),
        )?;
        let picture = self.browser.picture("png")?;
        self.browser.call("Emulation.setDefaultBackgroundColorOverride", json!({}))?;
        Ok(image::load_from_memory(&picture)?.into_rgba8())
    }

    pub fn ground(&mut self) -> Outcome<RgbImage> {
        let stage = self.layout.stage();
        self.show(
            Viewport { scale: stage.scale * DRIFT, ..stage },
            r#"<div class="ground"></div>"#,
        )?;
        decode(&self.browser.picture("png")?)
    }

    /// As Chromium draws it, on white.
    pub fn icon(&mut self, address: &str) -> Outcome<RgbImage> {
        self.show(
            Viewport { width: 64, height: 64, scale: 1.0, is_phone: false },
            &format!(r#"<img width="64" src="{address}">"#),
        )?;
        self.browser.evaluate(MEASURE)?;
        decode(&self.browser.picture("png")?)
    }

    /// The lowest first.
    pub fn sprites(&mut self, body: &str) -> Outcome<Vec<Sprite>> {
        self.show(self.layout.stage(), body)?;
        let parts: Vec<Measured> = serde_json::from_value(self.browser.evaluate(MEASURE)?)?;
        let scale = self.layout.scale;
        let mut sprites = Vec::new();
        for (is_under, class) in [(true, "hide-over"), (false, "hide-under")] {
            let parts = Vec::from_iter(parts.iter().filter(|it| it.is_under == is_under));
            if parts.is_empty() {
                continue;
            }
            let sheet = self.shot(class)?;
            let margin = if is_under { SHADOW } else { 0.0 };
            sprites.extend(parts.into_iter().map(|it| {
                let [x, y, right, bottom] =
                    [it.left - margin, it.top - margin, it.right + margin, it.bottom + margin]
                        .map(|edge| (edge * scale).round() as u32);
                let (width, height) = (right.saturating_sub(x), bottom.saturating_sub(y));
                let picture = imageops::crop_imm(&sheet, x, y, width, height).to_image();
                Sprite { picture, x: x as i32, y: y as i32, entrance: it.how, at: it.at }
            }));
        }
        Ok(sprites)
    }
}
