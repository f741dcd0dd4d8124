//! Each registry's paths and formats, and those of deps.dev.

use hangar_api::dependencies::Ecosystem;
use percent_encoding::percent_decode_str;
use serde_json::{Map, Value, json};

use crate::server::Answer;
use crate::{Package, State};

const TIME: &str = "2026-01-05T10:00:00Z";

/// A name as its registry's paths spell it. No other spelling is served.
pub fn key(ecosystem: Ecosystem, name: &str) -> String {
    match ecosystem {
        Ecosystem::Pypi => {
            let words: Vec<_> = name.split(['-', '_', '.']).filter(|it| !it.is_empty()).collect();
            words.join("-").to_lowercase()
        }
        Ecosystem::Cargo | Ecosystem::Composer | Ecosystem::Nuget => name.to_lowercase(),
        Ecosystem::Go => ('A'..='Z').fold(name.into(), |name: String, capital| {
            name.replace(capital, &format!("!{}", capital.to_ascii_lowercase()))
        }),
        Ecosystem::Maven => match name.split_once(':') {
            Some((group, artifact)) => format!("{}/{artifact}", group.replace('.', "/")),
            None => name.into(),
        },
        Ecosystem::Npm | Ecosystem::Pub | Ecosystem::Rubygems => name.into(),
    }
}

fn find<'a>(state: &'a State, ecosystem: Ecosystem, key: &str) -> Option<&'a Package> {
    state.packages.get(&(ecosystem, key.into())).or(state.any_package.as_ref())
}

pub fn answer(state: &State, ecosystem: Ecosystem, path: &str) -> Option<Answer> {
    let path = percent_decode_str(path).decode_utf8().ok()?;
    let at = |prefix: &str, suffix: &str| {
        let name = path.strip_prefix(prefix)?.strip_suffix(suffix)?;
        Some((name, find(state, ecosystem, name)?))
    };
    match ecosystem {
        Ecosystem::Npm if !path.ends_with("/latest") => {
            let (name, package) = at("/", "")?;
            let time: Map<_, _> =
                package.versions.iter().map(|it| (it.clone(), json!(package.published))).collect();
            Some(Answer::json(json!({ "name": name, "time": time })))
        }
        Ecosystem::Pypi if path.matches('/').count() == 4 => {
            let package = find(state, ecosystem, path.split('/').nth(2)?)?;
            Some(Answer::json(json!({ "urls": [{ "upload_time_iso_8601": package.published }] })))
        }
        Ecosystem::Npm => npm(at("/", "/latest")?),
        Ecosystem::Pub => dart(at("/api/packages/", "")?),
        Ecosystem::Pypi => pypi(at("/pypi/", "/json")?),
        Ecosystem::Rubygems => rubygems(at("/api/v1/gems/", ".json")?),
        Ecosystem::Composer => Some(composer(at("/p2/", ".json")?)),
        Ecosystem::Maven => maven(at("/", "/maven-metadata.xml")?),
        Ecosystem::Cargo => {
            let name = path.rsplit('/').next()?;
            let prefix = match name.len() {
                1 => "/1/".into(),
                2 => "/2/".into(),
                3 => format!("/3/{}/", name.get(..1)?),
                _ => format!("/{}/{}/", name.get(..2)?, name.get(2..4)?),
            };
            Some(cargo(at(&prefix, "")?))
        }
        Ecosystem::Go => {
            let file = &path[path.find("/@")?..];
            go(at("/", file)?, file)
        }
        Ecosystem::Nuget => {
            if let Some((_, package)) = at("/v3-flatcontainer/", "/index.json") {
                let versions: Vec<_> =
                    package.versions.iter().map(|it| it.to_lowercase()).collect();
                return Some(Answer::json(json!({ "versions": versions })));
            }
            let hive = "/v3/registration5-gz-semver2/";
            let (id, file) = path.strip_prefix(hive)?.split_once('/')?;
            let base = format!("{}/{ecosystem}{hive}{id}", state.origin);
            registration((id, find(state, ecosystem, id)?), &base, file)
        }
    }
}

type Named<'a> = (&'a str, &'a Package);

fn npm((name, package): Named) -> Option<Answer> {
    let mut manifest = json!({ "name": name, "version": package.latest()? });
    if let Some(notice) = &package.deprecated {
        manifest["deprecated"] = json!(notice);
    }
    Some(Answer::json(manifest))
}

fn dart((name, package): Named) -> Option<Answer> {
    let entry = |version: &str| {
        let mut entry = json!({ "version": version, "published": package.published, "pubspec": { "name": name, "version": version } });
        if package.is_yanked(version) {
            entry["retracted"] = true.into();
        }
        entry
    };
    let latest = package.latest().or(package.versions.last().map(String::as_str))?;
    let versions: Vec<_> = package.versions.iter().map(|version| entry(version)).collect();
    let mut reply = json!({ "name": name, "latest": entry(latest), "versions": versions });
    if let Some(successor) = &package.deprecated {
        reply["isDiscontinued"] = true.into();
        if !successor.is_empty() {
            reply["replacedBy"] = json!(successor);
        }
    }
    Some(Answer::new("application/vnd.pub.v2+json", reply.to_string()))
}

fn pypi((name, package): Named) -> Option<Answer> {
    let files = |version: &String| {
        let file = json!({
            "filename": format!("{name}-{version}.tar.gz"),
            "yanked": package.is_yanked(version),
            "yanked_reason": null,
        });
        (version.clone(), json!([file]))
    };
    let releases: Map<_, _> = package.versions.iter().map(files).collect();
    let latest = package.latest().or(package.versions.last().map(String::as_str))?;
    let status = if package.deprecated.is_some() { "7 - Inactive" } else { "4 - Beta" };
    let info = json!({
        "name": name,
        "version": latest,
        "yanked": package.is_yanked(latest),
        "classifiers": [format!("Development Status :: {status}")],
    });
    Some(Answer::json(json!({ "info": info, "releases": releases, "vulnerabilities": [] })))
}

fn rubygems((name, package): Named) -> Option<Answer> {
    Some(Answer::json(json!({ "name": name, "version": package.latest()?, "platform": "ruby" })))
}

fn composer((name, package): Named) -> Answer {
    let mut entries: Vec<_> =
        package.available().rev().map(|it| json!({ "version": it })).collect();
    if let Some(first) = entries.first_mut() {
        first["name"] = name.into();
        first["funding"] = json!([]);
        if let Some(successor) = &package.deprecated {
            first["abandoned"] = if successor.is_empty() { true.into() } else { json!(successor) };
        }
    }
    if let Some(second) = entries.get_mut(1) {
        second["funding"] = "__unset".into();
    }
    Answer::json(json!({ "minified": "composer/2.0", "packages": { name: entries } }))
}

fn maven((path, package): Named) -> Option<Answer> {
    let (group, artifact) = path.rsplit_once('/')?;
    let (group, last) = (group.replace('/', "."), package.available().next_back()?);
    let versions: Vec<_> =
        package.available().map(|it| format!("<version>{it}</version>")).collect();
    let xml = format!(
        "<?xml version=\"1.0\" encoding=\"UTF-8\"?>\n<metadata><groupId>{group}</groupId>\
         <artifactId>{artifact}</artifactId><versioning><latest>{last}</latest>\
         <release>{last}</release><versions>{}</versions></versioning></metadata>\n",
        versions.join("\n")
    );
    Some(Answer::new("text/xml", xml))
}

fn cargo((name, package): Named) -> Answer {
    let line = |version: &String| {
        let yanked = package.is_yanked(version);
        json!({ "name": name, "vers": version, "deps": [], "features": {}, "yanked": yanked, "pubtime": package.published })
    };
    Answer::text(package.versions.iter().map(|it| line(it).to_string() + "\n").collect())
}

fn go((module, package): Named, file: &str) -> Option<Answer> {
    let tag = |version: &str| format!("v{}", version.trim_start_matches('v'));
    let latest = tag(package.latest()?);
    let lines = |versions: &[String], start: &str| -> String {
        versions.iter().map(|version| start.to_owned() + &tag(version) + "\n").collect()
    };
    match file {
        "/@latest" => Some(Answer::json(json!({ "Version": latest, "Time": TIME }))),
        _ if file.ends_with(".info") => Some(Answer::json(json!({ "Time": package.published }))),
        "/@v/list" => Some(Answer::text(lines(&package.versions, ""))),
        _ if file == format!("/@v/{}.mod", key(Ecosystem::Go, &latest)) => {
            let notice = package.deprecated.as_ref().map(|it| format!("// Deprecated: {it}\n"));
            let (notice, retractions) =
                (notice.unwrap_or_default(), lines(&package.yanked, "retract "));
            Some(Answer::text(format!("{notice}module {module}\n\ngo 1.24\n\n{retractions}")))
        }
        _ => None,
    }
}

/// Pages hold 64 versions, and stand apart from the index once there are 128.
fn registration((id, package): Named, base: &str, file: &str) -> Option<Answer> {
    let leaf = |version: &String| {
        let mut entry =
            json!({ "id": id, "version": version, "listed": !package.is_yanked(version) });
        if let Some(message) = &package.deprecated {
            entry["deprecation"] = json!({ "reasons": ["Legacy"], "message": message });
        }
        json!({ "catalogEntry": entry })
    };
    let page = |versions: &[String], is_whole: bool| {
        let (lower, upper) = (&versions[0], &versions[versions.len() - 1]);
        let link = format!("{base}/page/{lower}/{upper}.json");
        let mut page =
            json!({ "@id": link, "count": versions.len(), "lower": lower, "upper": upper });
        if is_whole {
            page["items"] = versions.iter().map(leaf).collect();
        }
        page
    };
    let chunks = package.versions.chunks(64);
    if file != "index.json" {
        let link = format!("{base}/{file}");
        return chunks.map(|it| page(it, true)).find(|page| page["@id"] == link).map(Answer::json);
    }
    let pages: Vec<Value> = chunks.map(|it| page(it, package.versions.len() < 128)).collect();
    Some(Answer::json(json!({ "count": pages.len(), "items": pages })))
}

/// As the real one does, it can call a yanked version the default.
pub fn deps_dev(state: &State, path: &str) -> Option<Answer> {
    let (system, name) = path.strip_prefix("/v3/systems/")?.split_once("/packages/")?;
    let ecosystem: Ecosystem =
        system.to_lowercase().parse().ok().filter(|_| !name.contains('/'))?;
    let name = percent_decode_str(name).decode_utf8().ok()?;
    let package = find(state, ecosystem, &key(ecosystem, &name))?;
    let unyanked = Package::new(package.versions.clone());
    let system = system.to_uppercase();
    let version = |version: &String| {
        let notice = package.deprecated.as_deref().filter(|_| ecosystem == Ecosystem::Npm);
        let reason = package.is_yanked(version).then_some("yanked").or(notice);
        json!({
            "versionKey": { "system": system, "name": name, "version": version },
            "publishedAt": TIME,
            "isDefault": unyanked.latest() == Some(version),
            "isDeprecated": reason.is_some(),
            "deprecatedReason": reason.unwrap_or_default(),
        })
    };
    let versions: Vec<_> = package.versions.iter().map(version).collect();
    let key = json!({ "system": system, "name": name });
    Some(Answer::json(json!({ "packageKey": key, "versions": versions })))
}
