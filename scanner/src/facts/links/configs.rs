//! The ids in services' configuration files.

use hangar_api::stack::ServiceLink;

use super::service::{
    self, APP_STORE, CLOUDFLARE, FIREBASE, FLY, GOOGLE_CLOUD, PLAY, SUPABASE, Service,
};
use crate::facts::apps::Apps;
use crate::facts::layout::Layout;
use crate::facts::source;
use crate::files::{File, ProjectFiles};
use crate::relative;

const MOST_OPENED: usize = 24;
const GOOGLE: &[&Service] = &[&FIREBASE, &GOOGLE_CLOUD];

type Reader = fn(&ProjectFiles, &File) -> Option<String>;

/// How a file's path ends, where its id is, and the services that know it.
#[rustfmt::skip]
const CONFIGS: &[(&str, Reader, &[&Service])] = &[
    (".firebaserc", |files, file| field(files, file, "/projects/default"), GOOGLE),
    ("google-services.json", |files, file| field(files, file, "/project_info/project_id"), GOOGLE),
    ("GoogleService-Info.plist", plist_project, GOOGLE),
    ("firebase_options.dart", |files, file| literal(files, file, "projectId"), GOOGLE),
    ("supabase/config.toml", supabase_project, &[&SUPABASE]),
    ("wrangler.toml", cloudflare_account, &[&CLOUDFLARE]),
    ("wrangler.json", cloudflare_account, &[&CLOUDFLARE]),
    ("wrangler.jsonc", cloudflare_account, &[&CLOUDFLARE]),
    ("fly.toml", |files, file| field(files, file, "/app"), &[&FLY]),
];

pub fn links(layout: &Layout<'_>, apps: &Apps<'_>) -> Vec<ServiceLink> {
    let mut links = Vec::new();
    let names: Vec<&str> = CONFIGS.iter().filter_map(|it| it.0.rsplit('/').next()).collect();
    for file in layout.near(|name| names.contains(&name)).take(MOST_OPENED).chain(&layout.probed) {
        if let Some((_, read, services)) = CONFIGS.iter().find(|it| file.path.ends_with(it.0))
            && let Some(id) = read(layout.files, file)
        {
            links.extend(services.iter().filter_map(|service| service.link(&id, &file.path)));
        }
    }
    for (service, app) in [(PLAY, &apps.android), (APP_STORE, &apps.ios)] {
        links.extend(app.as_ref().and_then(|app| service.link(app.id.as_ref()?, &app.file.path)));
    }
    links.extend(apps.expo.and_then(|file| {
        let [owner, slug] = ["/expo/owner", "/expo/slug"].map(|it| field(layout.files, file, it));
        service::expo(&owner?, &slug?, &file.path)
    }));
    links
}

fn field(files: &ProjectFiles, file: &File, pointer: &str) -> Option<String> {
    files.document(file).pointer(pointer)?.as_str().map(str::to_owned)
}

fn literal(files: &ProjectFiles, file: &File, key: &str) -> Option<String> {
    source::after(&files.read_text(file)?, key).find_map(source::quoted).map(str::to_owned)
}

fn cloudflare_account(files: &ProjectFiles, file: &File) -> Option<String> {
    field(files, file, "/account_id")
}

/// `supabase link` notes the hosted project. Without that, `project_id` may be only a local name.
fn supabase_project(files: &ProjectFiles, file: &File) -> Option<String> {
    let linked = files.probe(&relative::join(file.folder(), ".temp/project-ref"));
    let linked = linked.and_then(|linked| files.read_text(&linked));
    linked.map(|id| id.trim().to_owned()).or_else(|| field(files, file, "/project_id"))
}

/// Searched as text, because a property list may also be binary, which is no fault.
fn plist_project(files: &ProjectFiles, file: &File) -> Option<String> {
    let text = files.read_text(file)?;
    let value =
        text.split_once("<key>PROJECT_ID</key>")?.1.trim_start().strip_prefix("<string>")?;
    Some(value.split_once('<')?.0.trim().to_owned())
}
