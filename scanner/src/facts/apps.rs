//! How a project is set up as an app for phones, and under which ids.

use super::layout::Layout;
use super::source;
use crate::files::File;
use crate::relative;

const MOST_OPENED: usize = 8;
const MOST_PROJECT_BYTES: u64 = 32 << 20;

#[derive(Debug)]
pub struct App<'a> {
    pub file: &'a File,
    /// As written: it may be a placeholder or a variable.
    pub id: Option<String>,
}

#[derive(Debug, Default)]
pub struct Apps<'a> {
    pub android: Option<App<'a>>,
    pub ios: Option<App<'a>>,
    pub macos: Option<App<'a>>,
    /// Expo's `app.json`.
    pub expo: Option<&'a File>,
}

impl<'a> Apps<'a> {
    pub fn read(layout: &Layout<'a>) -> Self {
        let mut apps = Self { android: android(layout), ..Self::default() };
        for file in layout.near(|name| name == "project.pbxproj").take(MOST_OPENED) {
            let text = layout.files.read_text_within(file, MOST_PROJECT_BYTES).unwrap_or_default();
            if !text.contains("com.apple.product-type.application") {
                continue;
            }
            let is_ios = text.contains("iphoneos") || text.contains("IPHONEOS_DEPLOYMENT_TARGET");
            let app = if is_ios { &mut apps.ios } else { &mut apps.macos };
            app.get_or_insert_with(|| App { file, id: bundle_id(&text) });
        }
        let is_expo = |file: &&File| layout.files.document(file)["expo"].is_object();
        apps.expo = layout.named(&["app.json"]).take(MOST_OPENED).find(is_expo);
        let build_service = layout.named(&["eas.json"]).next();
        for (app, pointer) in [
            (&mut apps.android, "/expo/android/package"),
            (&mut apps.ios, "/expo/ios/bundleIdentifier"),
        ] {
            let named = apps.expo.and_then(|file| {
                let id = layout.files.document(file).pointer(pointer)?.as_str()?.to_owned();
                Some(App { file, id: Some(id) })
            });
            *app = app.take().or(named).or(build_service.map(|file| App { file, id: None }));
        }
        apps
    }
}

fn android<'a>(layout: &Layout<'a>) -> Option<App<'a>> {
    let mut builds: Vec<&File> =
        layout.near(|name| name == "build.gradle" || name == "build.gradle.kts").collect();
    builds.retain(|file| {
        let mut sources = ["main", "androidMain"].iter();
        let manifest =
            |set| relative::join(file.folder(), &format!("src/{set}/AndroidManifest.xml"));
        sources.any(|set| layout.files.get(&manifest(set)).is_some())
    });
    builds.sort_by_key(|file| !file.folder().ends_with("app"));
    builds.into_iter().take(MOST_OPENED).find_map(|file| {
        let text = layout.files.read_text(file)?;
        // A library has none.
        let value = source::after(&text, "applicationId").next()?;
        Some(App { file, id: source::quoted(value).map(str::to_owned) })
    })
}

/// The shortest: those of tests and extensions add to the app's own.
fn bundle_id(project: &str) -> Option<String> {
    let values = source::after(project, "PRODUCT_BUNDLE_IDENTIFIER = ");
    let ids = values.map(|value| value.trim_matches([';', '"', ' ']));
    let ids = ids.filter(|id| !id.ends_with("Tests") && !id.contains('$'));
    ids.min_by_key(|id| id.len()).map(str::to_owned)
}
