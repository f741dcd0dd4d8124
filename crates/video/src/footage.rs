//! Records a page frame by frame, so that its motion is smooth however slow the machine is.

use std::rc::Rc;
use std::time::Duration;

use serde_json::json;

use crate::browser::Browser;
use crate::fault::{Fault, Outcome};
use crate::page::{Opened, Viewport};
use crate::tour::Page;
use crate::{ease_in_out, ramp, seconds};

const PATIENCE: Duration = Duration::from_secs(20);
const OPENING_SECONDS: f64 = 0.9;
const CLOSING_SECONDS: f64 = 0.4;
const POINTING_SECONDS: f64 = 0.9;
/// In heights of the viewport each second. Any faster cannot be read.
const SPEED: f64 = 0.5;

pub struct Frame {
    pub jpeg: Rc<[u8]>,
    pub pointer: Option<Pointer>,
}

#[derive(Clone, Copy)]
pub struct Pointer {
    /// In the picture's pixels.
    pub at: (f64, f64),
    pub opacity: f64,
    /// From 0 to 1, as it presses.
    pub press: f64,
}

/// The middle of a link to `next` that can be seen now.
fn link_to(browser: &mut Browser, next: &Page) -> Outcome<Option<(f64, f64)>> {
    let found = browser.evaluate(&format!(
        "[...document.links].filter(it => it.href == {}).map(it => [it, it.getBoundingClientRect()])
         .map(([it, box]) => [it, box.x + Math.min(box.width / 2, 70), box.y + box.height / 2])
         .find(([it, x, y]) => it.contains(document.elementFromPoint(x, y)))?.slice(1)",
        json!(next.url.as_str())
    ))?;
    Ok(found[0].as_f64().zip(found[1].as_f64()))
}

/// It scrolls down the page, and then points at the link to the next one if that is in sight.
pub fn record(
    browser: &mut Browser,
    page: &Page,
    next: Option<&Page>,
    viewport: Viewport,
    frames: u32,
    tick: &mut dyn FnMut(),
) -> Outcome<Vec<Frame>> {
    browser.size(viewport)?;
    if !matches!(browser.open(&page.url, PATIENCE)?, Opened::Shown) {
        return Err(Fault::new(
            format!("The recording would be blank: {} no longer shows anything", page.url),
            "Try again, or film another address with --url",
        ));
    }
    let is_still = browser.settle()?;
    let (width, height) = (f64::from(viewport.width), f64::from(viewport.height));
    let end = seconds(frames);
    let span = end - OPENING_SECONDS - CLOSING_SECONDS;
    let depth = browser.depth()?.min(span * SPEED * height);
    browser.scroll_to(depth)?;
    let target = next
        .map(|next| link_to(browser, next))
        .transpose()?
        .flatten()
        .filter(|_| span > POINTING_SECONDS * 1.5);
    browser.scroll_to(0.0)?;
    let span = span - if target.is_some() { POINTING_SECONDS * 0.6 } else { 0.0 };
    let (mut recorded, mut last) = (Vec::<Frame>::new(), None);
    for number in 0..frames {
        let time = seconds(number);
        let top = depth * ease_in_out(ramp(time, OPENING_SECONDS, span));
        let since = end - POINTING_SECONDS - CLOSING_SECONDS / 2.0;
        let way = ease_in_out(ramp(time, since, POINTING_SECONDS * 0.8));
        let at = target.filter(|_| time >= since).map(|(x, y)| {
            (width * 0.55 + (x - width * 0.55) * way, height * 0.65 + (y - height * 0.65) * way)
        });
        let hover = at.filter(|_| way >= 1.0);
        let has_moved = last.replace((top, hover)) != Some((top, hover));
        if has_moved {
            browser.scroll_to(top)?;
            if let Some((x, y)) = hover {
                browser.call(
                    "Input.dispatchMouseEvent",
                    json!({ "type": "mouseMoved", "x": x, "y": y }),
                )?;
            }
        }
        let jpeg = match recorded.last().filter(|_| is_still && !has_moved) {
            Some(before) => before.jpeg.clone(),
            None => browser.picture("jpeg")?.into(),
        };
        let (opacity, press) = (ramp(time, since, 0.15), ramp(time, end - 0.35, 0.35));
        recorded.push(Frame {
            jpeg,
            pointer: at.map(|(x, y)| Pointer {
                at: (x * viewport.scale, y * viewport.scale),
                opacity,
                press,
            }),
        });
        tick();
    }
    Ok(recorded)
}
