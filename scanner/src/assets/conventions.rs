//! Assets that a platform or a tool finds by their place or name, with no source to name them.

use crate::relative;

/// Runs of folders, anywhere in a path. `*` stands for any start or end of one name.
#[rustfmt::skip]
const PLATFORM_FOLDERS: &[&str] = &[
    // Android and Compose.
    "res/drawable*", "res/mipmap*", "res/raw*", "res/font*", "resources/drawable*",
    "resources/mipmap*", "composeresources",
    // Apple.
    "*.xcassets", "*.iconset", "*.icon", "*.bundle", "*.docset", "*.docc", "*.scnassets", "*.atlas",
    // Flutter, Tauri, NativeScript, MAUI and Linux desktops.
    "web/icons", "src-tauri/icons", "app_resources", "resources/appicon", "resources/splash",
    "snap/gui", "hicolor", "build/icons",
    // Stores, forges and editors.
    "fastlane", "metadata/android", "play/listings", ".wordpress-org", ".github", ".gitlab", ".idea",
];
/// Folders, then a name without its extension.
#[rustfmt::skip]
const PLATFORM_FILES: &[&str] = &[
    "favicon*", "apple-touch-*", "android-chrome-*", "mstile-*", "safari-pinned-tab",
    "ic_launcher*", "default-568h*", "itunesartwork*",
    // electron-builder, Capacitor and Cordova.
    "build/icon", "build/background*", "build/installer*", "resources/icon*", "resources/splash*",
];
/// Next.js serves these from any folder below `app`. A digit may follow.
const ROUTE_FILES: &[&str] = &["icon", "apple-icon", "opengraph-image", "twitter-image"];
/// Tests go through these file by file, or name each after a test.
#[rustfmt::skip]
const TEST_FOLDERS: &[&str] = &[
    "fixtures", "__fixtures__", "testdata", "test-data", "test_data", "*snapshots", "*snapshots__",
    "__screenshots__", "golden", "goldens", "baselines", "corpus",
];
const SERVED: &[&str] =
    &["public", "static", "_static", "www", "wwwroot", "assets", "resources", "build", "dist"];

fn fits(rule: &str, name: &str) -> bool {
    match rule.split_once('*') {
        Some((start, end)) => name.starts_with(start) && name.ends_with(end),
        None => name == rule,
    }
}

fn ends_with(steps: &[&str], rule: &str) -> bool {
    let mut steps = steps.iter().rev();
    rule.rsplit('/').all(|rule| steps.next().is_some_and(|step| fits(rule, step)))
}

pub fn is_platform_owned(path: &str) -> bool {
    let lower = path.to_lowercase();
    let steps: Vec<_> = lower.rsplit_once('.').map_or(&*lower, |it| it.0).split('/').collect();
    let Some((stem, folders)) = steps.split_last() else { return false };
    let is_route = folders.contains(&"app")
        && ROUTE_FILES.contains(&stem.trim_end_matches(|c: char| c.is_ascii_digit()));
    is_route
        || PLATFORM_FILES.iter().any(|rule| ends_with(&steps, rule))
        || (1..=folders.len())
            .any(|end| PLATFORM_FOLDERS.iter().any(|rule| ends_with(&folders[..end], rule)))
}

pub fn is_test_data(folder: &str) -> bool {
    let name = relative::name(folder).to_lowercase();
    TEST_FOLDERS.iter().any(|rule| fits(rule, &name))
}

/// Whether a folder is served or shipped whole, which uses no file of it.
pub fn is_served(folder: &str) -> bool {
    let name = relative::name(folder).to_lowercase();
    SERVED.contains(&&*name)
}
