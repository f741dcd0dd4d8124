//! What is done with the browser's page: sizing it, opening an address, scrolling and taking pictures.

use std::collections::HashMap;
use std::time::{Duration, Instant};

use base64::prelude::{BASE64_STANDARD, Engine};
use hangar_api::videos::VideoTheme;
use image::RgbImage;
use serde_json::{Value, json};
use url::Url;

use crate::browser::Browser;
use crate::fault::{Fault, Outcome};

const LOAD_PATIENCE: Duration = Duration::from_secs(20);
const SETTLING: Duration = Duration::from_millis(150);
const MOST_SETTLINGS: usize = 6;
/// Of its pixels, the share that must differ from the commonest colour.
const LEAST_INK: f64 = 0.0005;

/// An app often scrolls a panel, and not its document.
const FIND_SCROLLER: &str = "(window.hangarScroller = [document.scrollingElement, ...document.elementsFromPoint(innerWidth * 0.6, innerHeight * 0.6)]
    .filter((it, at) => it && (!at || /auto|scroll/.test(getComputedStyle(it).overflowY)))
    .reduce((best, it) => it.scrollHeight - it.clientHeight > best.scrollHeight - best.clientHeight ? it : best),
    hangarScroller.scrollHeight - hangarScroller.clientHeight)";

/// The badges that development servers lay over a page, which its users never see.
const BADGES: &str = "astro-dev-toolbar, nextjs-portal, #nuxt-devtools-container, #__vue-devtools-container__, #djDebug, \
    .sf-toolbar, .phpdebugbar, .tsqd-parent-container, .TanStackRouterDevtools, #__bs_notify__";

/// In CSS pixels, each of which is `scale` pixels of a picture.
#[derive(Debug, Clone, Copy, PartialEq)]
pub struct Viewport {
    pub width: u32,
    pub height: u32,
    pub scale: f64,
    pub is_phone: bool,
}

pub enum Opened {
    Shown,
    Blank,
    Unfit(Unfit),
}

/// Why an address is no page to show.
pub struct Unfit {
    pub cause: String,
    /// If not, it may just be a server that has no pages.
    pub is_broken: bool,
}

fn unfit(cause: String, is_broken: bool) -> Opened {
    Opened::Unfit(Unfit { cause, is_broken })
}

pub fn decode(picture: &[u8]) -> Outcome<RgbImage> {
    Ok(image::load_from_memory(picture)?.into_rgb8())
}

pub fn is_blank(picture: &RgbImage) -> bool {
    let mut counts = HashMap::<_, u32>::new();
    picture
        .pixels()
        .step_by(3)
        .for_each(|it| *counts.entry(it.0.map(|part| part >> 4)).or_default() += 1);
    let (most, all) = (counts.values().max().copied().unwrap_or(0), counts.values().sum::<u32>());
    f64::from(all - most) <= f64::from(all) * LEAST_INK
}

impl Browser {
    pub fn evaluate(&mut self, expression: &str) -> Outcome<Value> {
        let asked =
            json!({ "expression": expression, "returnByValue": true, "awaitPromise": true });
        Ok(self.call("Runtime.evaluate", asked)?["result"]["value"].take())
    }

    pub fn size(&mut self, Viewport { width, height, scale, is_phone }: Viewport) -> Outcome<()> {
        let metrics = json!({ "width": width, "height": height, "deviceScaleFactor": scale, "mobile": is_phone });
        self.call("Emulation.setDeviceMetricsOverride", metrics).map(drop)
    }

    /// A page is filmed in the other theme than the video's, from which it then stands out.
    pub fn contrast_with(&mut self, theme: VideoTheme) -> Outcome<()> {
        let scheme = if theme == VideoTheme::Dark { "light" } else { "dark" };
        self.call(
            "Emulation.setEmulatedMedia",
            json!({ "features": [{ "name": "prefers-color-scheme", "value": scheme }] }),
        )
        .map(drop)
    }

    /// `format` is `jpeg` or `png`.
    pub fn picture(&mut self, format: &str) -> Outcome<Vec<u8>> {
        let asked = json!({ "format": format, "quality": 92, "optimizeForSpeed": true });
        // There is none to take while a page reloads itself.
        for _ in 0..MOST_SETTLINGS {
            match self.call("Page.captureScreenshot", asked.clone())?["data"].as_str() {
                Some(data) => return Ok(BASE64_STANDARD.decode(data)?),
                None => self.pause(SETTLING)?,
            }
        }
        Err(Fault::new(
            "Chromium could take no picture of the page",
            "Open it in a browser, and see whether it keeps reloading",
        ))
    }

    /// Returns whether it has come to rest.
    pub fn settle(&mut self) -> Outcome<bool> {
        let mut before = self.picture("jpeg")?;
        for _ in 0..MOST_SETTLINGS {
            self.pause(SETTLING)?;
            if std::mem::replace(&mut before, self.picture("jpeg")?) == before {
                return Ok(true);
            }
        }
        Ok(false)
    }

    /// `patience` is how long it may stay blank, as while a development server builds it.
    pub fn open(&mut self, url: &Url, patience: Duration) -> Outcome<Opened> {
        if let Err(cause) = self.go(url.as_str(), LOAD_PATIENCE)? {
            return Ok(unfit(
                format!("{url} could not be loaded, or led to another site ({cause})"),
                true,
            ));
        }
        self.evaluate(&format!(
            "document.adoptedStyleSheets.push((it => (it.replaceSync('{BADGES} {{ display: none !important }}'), it))(new CSSStyleSheet()))"
        ))?;
        let deadline = Instant::now() + patience;
        // Chromium never draws a page that left before it had a body.
        while self.evaluate("!document.body")? == true || is_blank(&decode(&self.picture("jpeg")?)?)
        {
            if Instant::now() > deadline {
                return Ok(Opened::Blank);
            }
            self.pause(SETTLING)?;
        }
        let state =
            "[performance.getEntriesByType('navigation')[0]?.responseStatus, document.contentType,
            !!document.querySelector('vite-error-overlay, #webpack-dev-server-client-overlay')]";
        let state = self.evaluate(state)?;
        Ok(match (state[0].as_u64(), state[1].as_str()) {
            (Some(status @ 400..), _) => unfit(format!("{url} answers {status}"), status >= 500),
            (_, Some(kind)) if !kind.contains("html") => {
                unfit(format!("{url} is {kind}, and no web page"), false)
            }
            _ if state[2] == true => unfit(format!("{url} shows an error of its build"), true),
            _ => Opened::Shown,
        })
    }

    /// How far the page can be scrolled.
    pub fn depth(&mut self) -> Outcome<f64> {
        Ok(self.evaluate(FIND_SCROLLER)?.as_f64().unwrap_or(0.0))
    }

    /// After [`Self::depth`].
    pub fn scroll_to(&mut self, top: f64) -> Outcome<()> {
        self.evaluate(&format!(
            "window.hangarScroller?.scrollTo({{ top: {top:.2}, behavior: 'instant' }})"
        ))
        .map(drop)
    }
}
