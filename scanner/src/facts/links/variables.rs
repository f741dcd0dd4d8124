//! The public ids inside an environment's values. No key, and no whole value, is kept.

use hangar_api::stack::ServiceLink;

use super::service::{SENTRY, STRIPE_LIVE, STRIPE_TEST, SUPABASE};
use crate::facts::dotenv;
use crate::files::ProjectFiles;

pub fn links(files: &ProjectFiles, folder: &str) -> Vec<ServiceLink> {
    let mut links = Vec::new();
    for file in dotenv::local_files(files, folder) {
        let text = dotenv::read(files, &file).unwrap_or_default();
        let variables = dotenv::variables(&text).into_iter();
        links.extend(variables.filter_map(|(name, value)| link(name, value, &file.path)));
    }
    links
}

fn link(name: &str, value: &str, source: &str) -> Option<ServiceLink> {
    // Other services' keys have the same prefixes.
    if name.to_ascii_uppercase().contains("STRIPE") {
        let key = ["sk_", "pk_", "rk_"].iter().find_map(|kind| value.strip_prefix(kind))?;
        let (mode, _) = key.split_once('_')?;
        return STRIPE_LIVE.link(mode, source).or_else(|| STRIPE_TEST.link(mode, source));
    }
    let address = value.strip_prefix("https://")?;
    let (host, path) = address.split_once('/').unwrap_or((address, ""));
    if let Some(project) = host.strip_suffix(".supabase.co") {
        return SUPABASE.link(project, source);
    }
    let (_key, host) = host.split_once('@')?;
    (host == "sentry.io" || host.ends_with(".sentry.io")).then(|| SENTRY.link(path, source))?
}
