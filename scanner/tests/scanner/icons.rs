//! Which image becomes the icon, and in what form it travels.

use std::io::Cursor;

use base64::Engine;
use base64::engine::general_purpose::STANDARD;
use hangar_api::scan::{IconType, MAX_ICON_BYTES};
use image::{ImageFormat, RgbaImage};

use crate::sandbox::Sandbox;

/// Noise, which does not compress: about four bytes a pixel.
fn png(width: u32, height: u32) -> Vec<u8> {
    let mut state = 1_u32;
    let image = RgbaImage::from_fn(width, height, |_, _| {
        state = state.wrapping_mul(1_664_525).wrapping_add(1_013_904_223).rotate_left(7);
        state.to_le_bytes().into()
    });
    let mut bytes = Cursor::new(Vec::new());
    image.write_to(&mut bytes, ImageFormat::Png).unwrap();
    bytes.into_inner()
}

fn svg(attributes: &str) -> Vec<u8> {
    format!(r#"<svg xmlns="http://www.w3.org/2000/svg" {attributes}/>"#).into_bytes()
}

fn icon_among(files: &[(&str, Vec<u8>)]) -> (String, IconType, Vec<u8>) {
    let sandbox = Sandbox::new();
    let folder = sandbox.code.folder("kestrel");
    folder.git("init");
    for (file, content) in files {
        folder.write(file, content);
    }
    let icon = folder.project().icon.unwrap();
    (icon.file, icon.media_type, STANDARD.decode(icon.data).unwrap())
}

#[test]
fn a_small_image_travels_unchanged_with_the_type_of_its_bytes() {
    let icon = icon_among(&[("favicon.ico", png(32, 32))]);
    assert_eq!(icon, ("favicon.ico".into(), IconType::Png, png(32, 32)));
}

#[test]
fn a_large_image_is_scaled() {
    let (_, _, bytes) = icon_among(&[("logo.png", png(256, 192))]);
    let scaled = image::load_from_memory(&bytes).unwrap();
    assert_eq!((scaled.width(), scaled.height()), (128, 96));
    assert!(icon_among(&[("logo.png", png(128, 128))]).2.len() <= MAX_ICON_BYTES);
}

#[test]
fn a_large_ico_keeps_one_picture() {
    let entry = |side: u8, length: u32, offset: u32| {
        [&[side, side, 0, 0, 1, 0, 32, 0][..], &length.to_le_bytes(), &offset.to_le_bytes()]
            .concat()
    };
    let (small, huge) = (vec![1; 9_000], vec![2; 270_000]);
    let ico = [
        vec![0, 0, 1, 0, 2, 0],
        entry(48, 9_000, 38),
        entry(0, 270_000, 9_038),
        small.clone(),
        huge,
    ];
    let (_, kind, bytes) = icon_among(&[("favicon.ico", ico.concat())]);
    assert_eq!(
        (kind, bytes),
        (IconType::Ico, [vec![0, 0, 1, 0, 1, 0], entry(48, 9_000, 22), small].concat())
    );
}

#[test]
fn an_unfit_candidate_gives_way_to_the_next() {
    let (file, kind, _) = icon_among(&[
        ("public/apple-touch-icon.png", png(32, 32)[..200].to_vec()),
        ("public/icon.png", b"version https://example.com/lfs".to_vec()),
        ("public/logo.png", png(100, 20)),
        ("public/logo.svg", svg(r#"viewBox="0 0 400 80""#)),
        ("public/favicon.svg", svg(r#"class="iconify iconify--logos""#)),
        ("tests/logo.png", png(32, 32)),
        ("art/kestrel.svg", svg(r#"width="64px" height="64px""#)),
    ]);
    assert_eq!((file.as_str(), kind), ("art/kestrel.svg", IconType::Svg));
}

#[test]
fn the_launcher_that_android_names_wins_at_its_densest() {
    let manifest = r#"<manifest xmlns:android="urn:android"><application android:icon="@mipmap/brand"/></manifest>"#;
    let (file, ..) = icon_among(&[
        ("app/src/main/AndroidManifest.xml", manifest.into()),
        ("app/src/main/res/mipmap-hdpi/brand.png", png(16, 16)),
        ("app/src/main/res/mipmap-xxhdpi/brand.png", png(32, 32)),
        ("app/src/main/res/mipmap-xxxhdpi/ic_launcher.png", png(32, 32)),
        ("logo.png", png(32, 32)),
    ]);
    assert_eq!(file, "app/src/main/res/mipmap-xxhdpi/brand.png");
}
