//! When one version was published, for the registries whose packages can be upgraded.

use hangar_api::dependencies::Ecosystem;
use hangar_catalog::packages::pypi_name;
use jiff::Timestamp;
use serde_json::Value;

use crate::Services;
use crate::http::Request;
use crate::names::{is_version, segment};
use crate::registries::{cargo, go, npm};
use crate::service::{Lookup, Outcome};
use crate::settings::Source;

impl Services {
    /// None if the registry does not say, or cannot be asked.
    pub async fn published(
        &self,
        ecosystem: Ecosystem,
        name: &str,
        version: &str,
    ) -> Option<Timestamp> {
        if !self.settings.may_send(ecosystem, name) || !is_version(version) {
            return None;
        }
        let Source::Registry(address) = self.settings.source(ecosystem).await? else { return None };
        let lookup = self.registries[&ecosystem].begin(&self.clients, &address).await.ok()?;
        let date = lookup.end(date(&lookup, ecosystem, name, version).await).ok()??;
        date.as_str()?.parse().ok()
    }
}

async fn date(
    lookup: &Lookup<'_>,
    ecosystem: Ecosystem,
    name: &str,
    version: &str,
) -> Outcome<Option<Value>> {
    #[derive(serde::Deserialize)]
    struct Dated {
        time: Value,
    }
    let json = async |path: String| lookup.json::<Value>(Request::get(path).large()).await;
    Ok(match ecosystem {
        Ecosystem::Npm => {
            let all = lookup.json::<Dated>(Request::get(npm::path(name)).large()).await?;
            all.map(|all| all.time[version].clone())
        }
        Ecosystem::Pypi => {
            let release =
                json(format!("/pypi/{}/{}/json", segment(&pypi_name(name)), segment(version)));
            release.await?.map(|it| it["urls"][0]["upload_time_iso_8601"].clone())
        }
        Ecosystem::Go => {
            let info = json(format!("/{}/@v/{}.info", go::escape(name), go::escape(version)));
            info.await?.map(|it| it["Time"].clone())
        }
        Ecosystem::Pub => {
            let package =
                json(format!("/api/packages/{}", segment(name))).await?.unwrap_or_default();
            let mut versions = package["versions"].as_array().into_iter().flatten();
            versions.find(|it| it["version"] == version).map(|it| it["published"].clone())
        }
        Ecosystem::Cargo => {
            let index =
                lookup.bytes(Request::get(cargo::path(name)).accepting("text/plain").large());
            let index = index.await?.unwrap_or_default();
            let mut lines = serde_json::Deserializer::from_slice(&index)
                .into_iter::<Value>()
                .map_while(Result::ok);
            lines.find(|line| line["vers"] == version).map(|line| line["pubtime"].clone())
        }
        _ => None,
    })
}
