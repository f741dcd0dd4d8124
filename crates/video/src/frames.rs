//! Puts each frame of a cut together: the drifting ground, the device with its footage, and the scene's sprites.

use std::rc::Rc;

use image::RgbImage;

use crate::fault::Outcome;
use crate::footage::{Frame, Pointer};
use crate::layout::Layout;
use crate::paint::{self, Screen};
use crate::stage::{Entrance, Sprite};
use crate::{ease_out, page, ramp, seconds};

const ENTERING_SECONDS: f64 = 0.55;
const LEAVING_SECONDS: f64 = 0.25;
const CROSSFADE_SECONDS: f64 = 0.25;
/// In units.
const RISE: f64 = 44.0;
const POINTER_RADIUS: f64 = 17.0;

/// A scene, ready to be shown.
pub struct Take {
    pub frames: u32,
    pub sprites: Vec<Sprite>,
    /// Empty unless it is a page.
    pub footage: Rc<[Frame]>,
}

pub struct Reel {
    pub layout: Layout,
    pub ground: RgbImage,
    pub device: Vec<Sprite>,
    pub takes: Vec<Take>,
}

/// The last picture that was decoded, since footage often stands still.
#[derive(Default)]
struct Decoded(Option<(Rc<[u8]>, RgbImage)>);

impl Decoded {
    fn of(&mut self, jpeg: &Rc<[u8]>) -> Outcome<&RgbImage> {
        let kept = self.0.take().filter(|it| Rc::ptr_eq(&it.0, jpeg));
        let last = match kept {
            Some(kept) => kept,
            None => (jpeg.clone(), page::decode(jpeg)?),
        };
        Ok(&self.0.insert(last).1)
    }
}

impl Reel {
    /// Gives each frame, with its take's place and its own in that.
    pub fn play(&self, mut show: impl FnMut(&RgbImage, usize, u32) -> Outcome<()>) -> Outcome<()> {
        let (width, height) = self.layout.size();
        let total: u32 = self.takes.iter().map(|it| it.frames).sum();
        let mut frame = RgbImage::new(width, height);
        let mut decoded = <[Decoded; 2]>::default();
        let mut played = 0;
        for (at, take) in self.takes.iter().enumerate() {
            for number in 0..take.frames {
                paint::ground(&mut frame, &self.ground, f64::from(played) / f64::from(total));
                let (time, end) = (seconds(number), seconds(take.frames - 1));
                let leaving = if at + 1 < self.takes.len() {
                    ramp(time, end - LEAVING_SECONDS, LEAVING_SECONDS)
                } else {
                    0.0
                };
                if let Some(footage) = take.footage.get(number as usize) {
                    self.page(&mut frame, (at, footage), (time, leaving), &mut decoded)?;
                }
                // The first frame is what a feed shows, so the title has a head start.
                let time = if at == 0 { time + 0.45 } else { time };
                for sprite in &take.sprites {
                    let entering = ramp(time, sprite.at, ENTERING_SECONDS);
                    self.sprite(&mut frame, sprite, entering, leaving);
                }
                show(&frame, at, number)?;
                played += 1;
            }
        }
        Ok(())
    }

    /// How far below its place something is, and how opaque.
    fn pose(&self, entering: f64, leaving: f64) -> (i32, f64) {
        let entered = ease_out(entering);
        (
            ((1.0 - entered - leaving * leaving / 2.0) * RISE * self.layout.scale).round() as i32,
            entered * (1.0 - leaving),
        )
    }

    fn sprite(
        &self,
        frame: &mut RgbImage,
        Sprite { picture, x, y, entrance, .. }: &Sprite,
        entering: f64,
        leaving: f64,
    ) {
        let (entering, shown) =
            if *entrance == Entrance::Wipe { (1.0, ease_out(entering)) } else { (entering, 1.0) };
        let (drop, opacity) = self.pose(entering, leaving);
        paint::sprite(frame, picture, (*x, y + drop), opacity, shown);
    }

    /// The device stays from one page to the next.
    fn page(
        &self,
        frame: &mut RgbImage,
        (at, now): (usize, &Frame),
        (time, leaving): (f64, f64),
        decoded: &mut [Decoded; 2],
    ) -> Outcome<()> {
        let last_of = |at: Option<usize>| self.takes.get(at?)?.footage.last();
        let (before, layout) = (last_of(at.checked_sub(1)), self.layout);
        let entering = if before.is_some() { 1.0 } else { ramp(time, 0.0, ENTERING_SECONDS) };
        let leaving = if last_of(Some(at + 1)).is_some() { 0.0 } else { leaving };
        self.device.iter().for_each(|it| self.sprite(frame, it, entering, leaving));
        let (drop, opacity) = self.pose(entering, leaving);
        let (area, radius) = (layout.screen(), f64::from(layout.pixels(layout.radius())));
        let [x, y, width, height] =
            [area.x, area.y, area.width, area.height].map(|it| layout.pixels(it));
        let screen = Screen {
            x: x as i32,
            y: y as i32 + drop,
            width,
            height,
            radii: (if layout.is_phone { radius } else { 0.0 }, radius),
        };
        paint::footage(frame, decoded[0].of(&now.jpeg)?, &screen, opacity);
        if let Some(before) = before.filter(|_| time < CROSSFADE_SECONDS) {
            let fading = 1.0 - time / CROSSFADE_SECONDS;
            paint::footage(frame, decoded[1].of(&before.jpeg)?, &screen, fading);
        }
        if let Some(pointer) = now.pointer {
            let at = (pointer.at.0 + f64::from(x), pointer.at.1 + f64::from(y));
            self.pointer(frame, Pointer { at, ..pointer });
        }
        Ok(())
    }

    /// A ringed dot, from which a ripple spreads as it presses.
    fn pointer(&self, frame: &mut RgbImage, Pointer { at, opacity, press }: Pointer) {
        let radius = POINTER_RADIUS * self.layout.scale;
        let ripple = radius * (1.0 + 2.0 * ease_out(press));
        let solid = opacity * (1.0 - press * press);
        paint::disc(frame, at, ripple, [128; 3], 0.55 * (1.0 - press) * opacity);
        paint::disc(frame, at, radius, [255; 3], solid);
        paint::disc(frame, at, radius * 0.76, [24, 26, 34], 0.85 * solid);
    }
}
