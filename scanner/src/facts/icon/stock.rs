//! The logos that generators put in a new project, which stand for the generator.

use gix::bstr::ByteSlice;

/// Raster images, by file name and exact sizes in bytes.
const RASTERS: &[(&str, &[usize])] = &[
    // Flutter
    ("ic_launcher.png", &[442, 544, 721, 1031, 1443]),
    ("Icon-App-1024x1024@1x.png", &[10932]),
    ("app_icon_1024.png", &[46993, 102_994]),
    ("favicon.png", &[917]),
    ("Icon-192.png", &[5292]),
    ("Icon-512.png", &[8252]),
    ("Icon-maskable-192.png", &[5594]),
    ("Icon-maskable-512.png", &[20998]),
    ("app_icon.ico", &[33772]),
    // Create React App
    ("logo192.png", &[5347]),
    ("logo512.png", &[9664]),
    ("favicon.ico", &[3870]),
    // Next.js
    ("favicon.ico", &[25931]),
];

/// Vector images, by a string that only they hold.
const VECTOR_MARKS: &[&str] = &[
    // Vite, React and Vue
    "iconify--logos",
    r#"viewBox="0 0 841.9 595.3"><g fill="#,
    r#"viewBox="0 0 261.76 226.69""#,
    // SvelteKit
    "<title>svelte-logo</title>",
];

pub fn is_stock(file_name: &str, bytes: &[u8]) -> bool {
    RASTERS.iter().any(|(name, sizes)| *name == file_name && sizes.contains(&bytes.len()))
        || (file_name.ends_with(".svg") && VECTOR_MARKS.iter().any(|mark| bytes.contains_str(mark)))
}
