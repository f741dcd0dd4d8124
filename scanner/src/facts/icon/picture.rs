//! Checks that an image would do as an icon, and makes it small enough to travel.

use std::io::Cursor;

use hangar_api::scan::{IconType, MAX_ICON_BYTES};
use image::{DynamicImage, ImageFormat, ImageReader, Limits};

use crate::files::{encoding, formats};

/// A raster image up to this size travels as it is.
const MOST_UNSCALED_BYTES: usize = 24 << 10;
const SCALED_SIDE: u32 = 128;
const FEWEST_PIXELS_A_SIDE: u32 = 16;
const MOST_PIXELS_A_SIDE: u32 = 4096;
const MOST_DECODED_BYTES: u64 = 128 << 20;
/// A longer shape is a banner or a wordmark, which cannot be read in a square.
const MOST_ASPECT: f64 = 1.6;

/// The type comes from the bytes, since files are often misnamed.
pub fn prepare(bytes: Vec<u8>) -> Option<(IconType, Vec<u8>)> {
    match image::guess_format(&bytes) {
        Ok(ImageFormat::Png) => raster(bytes, ImageFormat::Png, IconType::Png),
        Ok(ImageFormat::Jpeg) => raster(bytes, ImageFormat::Jpeg, IconType::Jpeg),
        Ok(ImageFormat::WebP) => raster(bytes, ImageFormat::WebP, IconType::Webp),
        Ok(ImageFormat::Ico) => ico(bytes),
        _ => is_fit_svg(&bytes).then_some((IconType::Svg, bytes)),
    }
}

fn is_squarish(width: f64, height: f64) -> bool {
    width.min(height) > 0.0 && width.max(height) <= MOST_ASPECT * width.min(height)
}

fn raster(bytes: Vec<u8>, format: ImageFormat, kind: IconType) -> Option<(IconType, Vec<u8>)> {
    let reader = || {
        let mut limits = Limits::default();
        limits.max_image_width = Some(MOST_PIXELS_A_SIDE);
        limits.max_image_height = Some(MOST_PIXELS_A_SIDE);
        limits.max_alloc = Some(MOST_DECODED_BYTES);
        let mut reader = ImageReader::with_format(Cursor::new(&bytes), format);
        reader.limits(limits);
        reader
    };
    let (width, height) = reader().into_dimensions().ok()?;
    if width.min(height) < FEWEST_PIXELS_A_SIDE || !is_squarish(width.into(), height.into()) {
        return None;
    }
    if bytes.len() <= MOST_UNSCALED_BYTES {
        // A PNG that has its closing chunk was not cut short, which saves decoding it.
        let is_whole = bytes.ends_with(b"IEND\xae\x42\x60\x82") || reader().decode().is_ok();
        return is_whole.then_some((kind, bytes));
    }
    let image = reader().decode().ok()?;
    // Noise at the full side can just pass the limit.
    let sides = [SCALED_SIDE, SCALED_SIDE * 3 / 4].map(|side| side.min(width.max(height)));
    sides.into_iter().find_map(|side| scaled_png(&image, side)).map(|png| (IconType::Png, png))
}

fn scaled_png(image: &DynamicImage, side: u32) -> Option<Vec<u8>> {
    let mut png = Cursor::new(Vec::new());
    image.thumbnail(side, side).into_rgba8().write_to(&mut png, ImageFormat::Png).ok()?;
    Some(png.into_inner()).filter(|png| png.len() <= MAX_ICON_BYTES)
}

/// An ICO file holds one picture at several sizes. Of a large file, only one size is kept.
fn ico(bytes: Vec<u8>) -> Option<(IconType, Vec<u8>)> {
    const HEADER: usize = 6;
    const ENTRY: usize = 16;
    let count = usize::from(u16::from_le_bytes(*bytes.get(4..)?.first_chunk()?));
    let entries = bytes.get(HEADER..HEADER + count * ENTRY)?.chunks(ENTRY);
    let pictures = entries.map(|entry| {
        let number = |at: usize| Some(u32::from_le_bytes(*entry[at..].first_chunk()?) as usize);
        Some((entry, bytes.get(number(12)?..)?.get(..number(8)?)?))
    });
    let pictures: Vec<_> = pictures.collect::<Option<_>>().filter(|_| count > 0)?;
    if bytes.len() <= MOST_UNSCALED_BYTES {
        return Some((IconType::Ico, bytes));
    }
    let fits = |picture: &[u8]| {
        picture.starts_with(b"\x89PNG") || picture.len() < MAX_ICON_BYTES - HEADER - ENTRY
    };
    // A width of zero stands for 256.
    let usable = pictures.into_iter().filter(|(_, picture)| fits(picture));
    let (entry, picture) = usable.max_by_key(|(entry, _)| entry[0].wrapping_sub(1))?;
    if picture.starts_with(b"\x89PNG") {
        return raster(picture.to_vec(), ImageFormat::Png, IconType::Png);
    }
    let offset = ((HEADER + ENTRY) as u32).to_le_bytes();
    Some((IconType::Ico, [&[0, 0, 1, 0, 1, 0], &entry[..12], &offset, picture].concat()))
}

fn is_fit_svg(bytes: &[u8]) -> bool {
    if bytes.len() > MAX_ICON_BYTES {
        return false;
    }
    let text = encoding::decode(bytes.to_vec());
    let Ok(document) = formats::parse_xml(&text) else { return false };
    let svg = document.root_element();
    let numbers = |attribute| -> Vec<f64> {
        let parts = svg.attribute(attribute).unwrap_or_default().split([' ', ',']);
        parts.filter_map(|it| it.trim_end_matches(char::is_alphabetic).parse().ok()).collect()
    };
    let has_shape = match (&numbers("viewBox")[..], &numbers("width")[..], &numbers("height")[..]) {
        (&[_, _, width, height], ..) | (_, &[width], &[height]) => is_squarish(width, height),
        _ => true,
    };
    // Without its namespace, a browser will not draw it as an image.
    has_shape
        && svg.has_tag_name(("http://www.w3.org/2000/svg", "svg"))
        && !svg.descendants().any(|node| node.tag_name().name() == "script")
}
