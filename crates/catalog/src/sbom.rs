//! A project's packages as a CycloneDX 1.6 bill of materials.

use hangar_api::VERSION;
use hangar_api::dependencies::{
    Dependency, DependencyCounts, DependencySource, Ecosystem, Manifest,
};
use jiff::Timestamp;
use packageurl::PackageUrl;
use serde_json::{Value, json};

use crate::families::is_third_party;

pub const MEDIA_TYPE: &str = "application/vnd.cyclonedx+json; version=1.6";

const PROJECT_REF: &str = "project";

pub struct Subject<'a> {
    pub name: &'a str,
    pub manifests: &'a [Manifest],
    pub dependencies: &'a [Dependency],
}

/// `random` makes the serial number, which each document has its own of.
pub fn cyclonedx(subject: &Subject<'_>, now: Timestamp, random: [u8; 16]) -> Value {
    let mut packages: Vec<_> =
        subject.dependencies.iter().filter(|it| is_third_party(it)).collect();
    packages.sort_by_key(|it| (it.ecosystem, &it.name, &it.version));
    let direct: Vec<_> = packages.iter().filter(|it| it.direct).map(|it| reference(it)).collect();
    let is_partial = DependencyCounts::new(direct.len() as u32, 0, subject.manifests).partial;
    json!({
        "bomFormat": "CycloneDX",
        "specVersion": "1.6",
        "serialNumber": uuid::Builder::from_random_bytes(random).into_uuid().urn().to_string(),
        "version": 1,
        "metadata": {
            "timestamp": format!("{now:.0}"),
            "lifecycles": [{ "phase": "pre-build" }],
            "tools": { "components": [{ "type": "application", "name": "hangar", "version": VERSION }] },
            "component": { "type": "application", "bom-ref": PROJECT_REF, "name": subject.name },
        },
        "components": packages.iter().map(|it| component(it)).collect::<Vec<_>>(),
        // Which package needs which is not read. One that is left out of this list is unknown, not free of them.
        "dependencies": [{ "ref": PROJECT_REF, "dependsOn": direct }],
        "compositions": [{ "aggregate": if is_partial { "incomplete" } else { "complete" }, "assemblies": [PROJECT_REF] }],
    })
}

fn reference(Dependency { ecosystem, name, version, .. }: &Dependency) -> String {
    match version {
        Some(version) => format!("{ecosystem}:{name}@{version}"),
        None => format!("{ecosystem}:{name}"),
    }
}

fn component(dependency: &Dependency) -> Value {
    let properties = [
        ("hangar:ecosystem", Some(dependency.ecosystem.into())),
        ("hangar:source", Some(dependency.source.into())),
        ("hangar:private", dependency.private.then_some("true")),
        ("hangar:constraint", dependency.constraint.as_deref()),
        ("hangar:manifest", dependency.manifest.as_deref()),
    ];
    let properties = properties.into_iter().filter_map(|(name, value): (&str, Option<&str>)| {
        Some(json!({ "name": name, "value": value? }))
    });
    let (group, name) = split(dependency);
    let mut component = json!({
        "type": "library",
        "bom-ref": reference(dependency),
        "name": name,
        "properties": properties.collect::<Vec<_>>(),
    });
    let known = [
        ("group", group.map(str::to_owned)),
        ("version", dependency.version.clone()),
        ("purl", purl(dependency)),
        ("scope", dependency.dev.map(|dev| if dev { "excluded" } else { "required" }.to_owned())),
    ];
    for (field, value) in known {
        if let Some(value) = value {
            component[field] = value.into();
        }
    }
    component
}

/// A package's namespace, and its name inside that.
fn split(Dependency { ecosystem, name, .. }: &Dependency) -> (Option<&str>, &str) {
    let parts = match ecosystem {
        Ecosystem::Npm | Ecosystem::Composer | Ecosystem::Go => name.rsplit_once('/'),
        Ecosystem::Maven => name.split_once(':'),
        _ => None,
    };
    parts.map_or((None, name), |(group, name)| (Some(group), name))
}

/// None for a package from elsewhere than a registry, whose namesake there is another package.
fn purl(dependency: &Dependency) -> Option<String> {
    if dependency.source != DependencySource::Registry {
        return None;
    }
    let kind = match dependency.ecosystem {
        Ecosystem::Go => "golang",
        Ecosystem::Rubygems => "gem",
        other => other.into(),
    };
    let (namespace, name) = split(dependency);
    let mut purl = PackageUrl::new(kind, name).ok()?;
    if let Some(namespace) = namespace {
        purl.with_namespace(namespace).ok()?;
    }
    if let Some(version) = &dependency.version {
        purl.with_version(version.as_str()).ok()?;
    }
    let text = purl.to_string();
    // `packageurl` lowers an npm name, but older packages have capitals and npm tells them apart.
    if dependency.ecosystem == Ecosystem::Npm
        && let Some(start) = text.rfind(&format!("/{}", purl.name()))
    {
        let (before, after) = text.split_at(start);
        return Some(format!("{before}{}", after.replacen(purl.name(), name, 1)));
    }
    Some(text)
}

#[cfg(test)]
mod tests {
    use super::*;

    fn dependency(ecosystem: Ecosystem, name: &str, version: &str) -> Dependency {
        Dependency {
            ecosystem,
            name: name.to_owned(),
            version: Some(version.to_owned()),
            direct: true,
            source: DependencySource::Registry,
            dev: None,
            constraint: None,
            manifest: None,
            private: false,
        }
    }

    #[test]
    fn each_ecosystem_has_its_own_kind_of_purl() {
        let cases = [
            (Ecosystem::Npm, "@types/node", "22.1.0", "pkg:npm/%40types/node@22.1.0"),
            (Ecosystem::Npm, "JSONStream", "1.3.5", "pkg:npm/JSONStream@1.3.5"),
            (Ecosystem::Pypi, "typing-extensions", "4.12.2", "pkg:pypi/typing-extensions@4.12.2"),
            (
                Ecosystem::Go,
                "example.com/a/b",
                "v2.0.0+incompatible",
                "pkg:golang/example.com/a/b@v2.0.0%2Bincompatible",
            ),
            (Ecosystem::Cargo, "serde_json", "1.0.0", "pkg:cargo/serde_json@1.0.0"),
            (Ecosystem::Rubygems, "rack", "3.0.0", "pkg:gem/rack@3.0.0"),
            (Ecosystem::Composer, "psr/log", "3.0.0", "pkg:composer/psr/log@3.0.0"),
            (
                Ecosystem::Maven,
                "org.slf4j:slf4j-api",
                "2.0.9",
                "pkg:maven/org.slf4j/slf4j-api@2.0.9",
            ),
            (Ecosystem::Nuget, "Newtonsoft.Json", "13.0.3", "pkg:nuget/Newtonsoft.Json@13.0.3"),
            (Ecosystem::Pub, "path_provider", "2.1.0", "pkg:pub/path_provider@2.1.0"),
        ];
        for (ecosystem, name, version, expected) in cases {
            assert_eq!(purl(&dependency(ecosystem, name, version)).as_deref(), Some(expected));
        }
    }

    #[test]
    fn a_package_from_git_does_not_pass_for_its_namesake() {
        let forked = Dependency {
            source: DependencySource::Git,
            ..dependency(Ecosystem::Npm, "react", "19.0.0")
        };
        assert_eq!(component(&forked).get("purl"), None);
    }
}
