//! Lays pictures over a frame. It is all that a frame costs, so it works on whole rows of bytes.

use image::{RgbImage, RgbaImage};

const OPAQUE: u32 = 256;

fn weight(opacity: f64) -> u32 {
    (opacity.clamp(0.0, 1.0) * f64::from(OPAQUE)).round() as u32
}

fn mix(under: &mut [u8], over: &[u8], weight: u32) {
    for (under, over) in under.iter_mut().zip(over) {
        *under =
            ((u32::from(*under) * (OPAQUE - weight) + u32::from(*over) * weight) / OPAQUE) as u8;
    }
}

/// The frame's row `y` from `x` on. It is empty outside the frame.
fn row(frame: &mut RgbImage, x: i32, y: i32) -> &mut [u8] {
    let width = frame.width() as usize * 3;
    let whole = usize::try_from(y).ok().and_then(|y| frame.chunks_exact_mut(width).nth(y));
    whole.and_then(|it| it.get_mut(usize::try_from(x).ok()? * 3..)).unwrap_or_default()
}

/// `share` is how far across the ground the frame has drifted.
pub fn ground(frame: &mut RgbImage, ground: &RgbImage, share: f64) {
    let offset = |outer: u32, inner: u32| (f64::from(outer.saturating_sub(inner)) * share) as usize;
    let (x, y, width) = (
        offset(ground.width(), frame.width()) * 3,
        offset(ground.height(), frame.height()),
        frame.width() as usize * 3,
    );
    for (row, from) in
        frame.chunks_exact_mut(width).zip(ground.chunks_exact(ground.width() as usize * 3).skip(y))
    {
        row.iter_mut().zip(&from[x..]).for_each(|(to, from)| *to = *from);
    }
}

/// `shown` is the share of its width, from the left.
pub fn sprite(
    frame: &mut RgbImage,
    picture: &RgbaImage,
    (x, y): (i32, i32),
    opacity: f64,
    shown: f64,
) {
    let (weight, columns) = (weight(opacity), (f64::from(picture.width()) * shown) as usize);
    for (y, from) in
        (y..).zip(picture.chunks_exact(picture.width().max(1) as usize * 4)).filter(|_| weight > 0)
    {
        for (under, over) in row(frame, x, y)
            .chunks_exact_mut(3)
            .zip(from.chunks_exact(4))
            .take(columns)
            .filter(|it| it.1[3] > 0)
        {
            mix(under, over, u32::from(over[3]) * weight / 255);
        }
    }
}

pub struct Screen {
    pub x: i32,
    pub y: i32,
    pub width: u32,
    pub height: u32,
    /// Of its upper and its lower corners.
    pub radii: (f64, f64),
}

pub fn footage(frame: &mut RgbImage, picture: &RgbImage, screen: &Screen, opacity: f64) {
    let (weight, width) = (weight(opacity), screen.width.min(picture.width()) as usize);
    for (line, from) in (0..screen.height).zip(picture.chunks_exact(picture.width() as usize * 3)) {
        let middle = f64::from(line) + 0.5;
        let (radius, rise) = match screen.radii {
            (upper, _) if middle < upper => (upper, upper - middle),
            (_, lower) => (lower, (middle + lower - f64::from(screen.height)).max(0.0)),
        };
        let corner = if rise > 0.0 { (radius as usize).min(width / 2) } else { 0 };
        let Some(row) = row(frame, screen.x, screen.y + line as i32).get_mut(..width * 3) else {
            continue;
        };
        let straight = corner * 3..(width - corner) * 3;
        mix(&mut row[straight.clone()], &from[straight], weight);
        for column in 0..corner {
            let cover = radius + 0.5 - (radius - column as f64 - 0.5).hypot(rise);
            for at in [column, width - 1 - column].map(|it| it * 3..it * 3 + 3) {
                mix(&mut row[at.clone()], &from[at], self::weight(cover.min(1.0) * opacity));
            }
        }
    }
}

pub fn disc(frame: &mut RgbImage, (x, y): (f64, f64), radius: f64, colour: [u8; 3], opacity: f64) {
    let left = (x - radius - 1.0).max(0.0) as i32;
    for line in (y - radius - 1.0) as i32..=(y + radius + 1.0) as i32 {
        for (column, under) in
            (left..=(x + radius + 1.0) as i32).zip(row(frame, left, line).chunks_exact_mut(3))
        {
            let cover = radius + 0.5 - (f64::from(column) - x).hypot(f64::from(line) - y);
            mix(under, &colour, weight(cover.min(1.0) * opacity));
        }
    }
}
