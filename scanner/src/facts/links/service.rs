//! Each service's address, and the shape of its ids. Nothing else goes into a link.

use hangar_api::stack::{LinkKind, ServiceLink, Technology};

const MOST_ID_CHARS: usize = 155;
/// How the ids that generators and guides write begin.
#[rustfmt::skip]
const PLACEHOLDERS: &[&str] = &[
    "com.example", "org.example", "com.yourcompany", "com.anonymous", "org.reactjs.native.example",
    "your", "xxx", "demo-",
];
/// By the technology's id.
const FRONT_PAGES: &[(&str, &str)] = &[
    ("vercel", "https://vercel.com/dashboard"),
    ("stripe", "https://dashboard.stripe.com"),
    ("firebase", "https://console.firebase.google.com"),
    ("supabase", "https://supabase.com/dashboard"),
];

#[derive(Debug)]
pub struct Service {
    name: &'static str,
    kind: LinkKind,
    /// `{}` stands for the id.
    url: &'static str,
    is_id: fn(&str) -> bool,
}

const fn deep(name: &'static str, url: &'static str, is_id: fn(&str) -> bool) -> Service {
    Service { name, kind: LinkKind::Deep, url, is_id }
}

const fn console(name: &'static str, url: &'static str, is_id: fn(&str) -> bool) -> Service {
    Service { name, kind: LinkKind::Console, url, is_id }
}

pub const FIREBASE: Service =
    deep("Firebase", "https://console.firebase.google.com/project/{}", is_google_project);
pub const GOOGLE_CLOUD: Service = deep(
    "Google Cloud",
    "https://console.cloud.google.com/home/dashboard?project={}",
    is_google_project,
);
pub const SUPABASE: Service = deep("Supabase", "https://supabase.com/dashboard/project/{}", |id| {
    id.len() == 20 && id.bytes().all(|byte| byte.is_ascii_lowercase())
});
pub const PLAY: Service =
    deep("Google Play", "https://play.google.com/store/apps/details?id={}", is_app_id);
pub const CLOUDFLARE: Service = deep("Cloudflare", "https://dash.cloudflare.com/{}", |id| {
    id.len() == 32 && id.bytes().all(|byte| byte.is_ascii_hexdigit())
});
pub const SENTRY: Service = deep("Sentry", "https://sentry.io/issues/?project={}", |id| {
    id.len() <= 20 && id.parse::<u64>().is_ok_and(|number| number > 0) && is_made_of(id, "")
});
pub const FLY: Service = deep("Fly.io", "https://fly.io/apps/{}", |id| is_made_of(id, "-"));
pub const APP_STORE: Service =
    console("App Store Connect", "https://appstoreconnect.apple.com/apps", is_app_id);
pub const STRIPE_LIVE: Service =
    console("Stripe", "https://dashboard.stripe.com/dashboard", |mode| mode == "live");
pub const STRIPE_TEST: Service =
    console("Stripe", "https://dashboard.stripe.com/test/dashboard", |mode| mode == "test");

impl Service {
    /// None unless `id` has this service's shape.
    pub fn link(&self, id: &str, source: &str) -> Option<ServiceLink> {
        ((self.is_id)(id) && !is_placeholder(id)).then(|| ServiceLink {
            service: self.name.to_owned(),
            kind: self.kind,
            url: self.url.replace("{}", id),
            detail: Some(id.to_owned()),
            source: source.to_owned(),
        })
    }
}

pub fn expo(owner: &str, slug: &str, source: &str) -> Option<ServiceLink> {
    let is_name = |it: &str| is_made_of(it, "._-") && !it.starts_with('.') && !is_placeholder(it);
    (is_name(owner) && is_name(slug)).then(|| ServiceLink {
        service: "Expo".to_owned(),
        kind: LinkKind::Deep,
        url: format!("https://expo.dev/accounts/{owner}/projects/{slug}"),
        detail: Some(slug.to_owned()),
        source: source.to_owned(),
    })
}

/// For a service that the project uses, when nothing tells which of its accounts.
pub fn front_page(technology: &Technology) -> Option<ServiceLink> {
    let (_, url) = FRONT_PAGES.iter().find(|(id, _)| *id == technology.id)?;
    let evidence = technology.evidence.first()?;
    Some(ServiceLink {
        service: technology.name.clone(),
        kind: LinkKind::Console,
        url: (*url).to_owned(),
        detail: None,
        source: evidence.file.as_ref().unwrap_or(&evidence.value).clone(),
    })
}

/// Whether `id` has only ASCII letters, digits and these marks.
pub fn is_made_of(id: &str, marks: &str) -> bool {
    (1..=MOST_ID_CHARS).contains(&id.len())
        && id.chars().all(|c| c.is_ascii_alphanumeric() || marks.contains(c))
}

fn is_placeholder(id: &str) -> bool {
    PLACEHOLDERS.iter().any(|start| id.to_ascii_lowercase().starts_with(start))
}

fn is_google_project(id: &str) -> bool {
    (6..=30).contains(&id.len()) && is_made_of(id, "-") && !id.contains(char::is_uppercase)
}

fn is_app_id(id: &str) -> bool {
    id.contains('.') && id.split('.').all(|part| is_made_of(part, "_-")) && is_made_of(id, "._-")
}
