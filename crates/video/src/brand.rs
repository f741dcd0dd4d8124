//! The project's icon, and the colour that its page or that icon is known by.

use std::path::Path;

use base64::prelude::{BASE64_STANDARD, Engine};
use hangar_scanner::outline;
use image::RgbImage;

use crate::subject::Subject;

const MOST_ICON_BYTES: u64 = 2 << 20;
const HUES: usize = 18;
/// Of 255. Anything greyer is no colour.
const LEAST_CHROMA: u8 = 60;
/// Of the pixels. Less is a badge or an avatar.
const LEAST_SHARE: f64 = 0.004;

pub struct Brand {
    /// A `data:` address.
    pub icon: Option<String>,
    /// For CSS.
    pub colour: String,
}

/// The file itself, since a scan keeps only a small copy.
pub fn icon(subject: &Subject, project: &Path) -> Option<String> {
    let icon = subject.facts.icon.as_ref()?;
    let original = outline::read_bytes(&project.join(&icon.file), MOST_ICON_BYTES).ok().flatten();
    let original = original.and_then(|bytes| {
        Some((image::guess_format(&bytes).ok()?.to_mime_type(), BASE64_STANDARD.encode(bytes)))
    });
    let (kind, data) = original.unwrap_or_else(|| (icon.media_type.into(), icon.data.clone()));
    Some(format!("data:{kind};base64,{data}"))
}

/// The mean of its commonest hue. None if it is all but grey.
pub fn colour_of(picture: &RgbImage) -> Option<String> {
    let mut sums = [[0_u64; 4]; HUES];
    for &image::Rgb([red, green, blue]) in picture.pixels() {
        if red.max(green).max(blue) - red.min(green).min(blue) >= LEAST_CHROMA {
            let [r, g, b] = [red, green, blue].map(f64::from);
            let turn =
                (3_f64.sqrt() * (g - b)).atan2(2.0 * r - g - b) / std::f64::consts::TAU + 0.5;
            let sum = &mut sums[(turn * HUES as f64) as usize % HUES];
            sum.iter_mut()
                .zip([1, red, green, blue])
                .for_each(|(sum, part)| *sum += u64::from(part));
        }
    }
    let [count, red, green, blue] = sums.into_iter().max()?;
    (count as f64 > picture.pixels().len() as f64 * LEAST_SHARE)
        .then(|| format!("rgb({} {} {})", red / count, green / count, blue / count))
}

/// For a project that has no colour of its own.
pub const SLATE: &str = "oklch(0.55 0.05 258)";
