//! Whether Codex will run the hooks. Trusting one is the owner's act, so this only reads.

use std::collections::BTreeMap;
use std::path::Path;

use hangar_api::hooks::HookState;
use serde_json::{Value as Json, json};
use sha2::{Digest, Sha256};

use super::entries::Marked;
use super::{AgentHooks, Finding, Trouble};
use crate::Program;
use crate::settings::disk;
use crate::settings::file::SettingsFile;

pub(super) fn examine(hooks: &AgentHooks, marked: &[Marked]) -> Finding {
    let file = hooks.places.for_user(Program::Codex).file;
    let config = SettingsFile::open(&file)?.settings;
    let features = &config["features"];
    let switch = ["hooks", "codex_hooks"].into_iter().find(|name| features[name].is_boolean());
    if let Some(name) = switch.filter(|name| features[name] == false) {
        let problem =
            format!("`features.{name}` in `{}` switches them off. Take it out", file.display());
        return Err(Trouble::new(HookState::Disabled, problem));
    }
    let states =
        Vec::from_iter(marked.iter().map(|hook| (hook, state(&config, &hooks.file, hook))));
    if states.iter().any(|(_, state)| state["enabled"] == false) {
        let problem = "One is switched off in Codex. Start it, and switch it on under `/hooks`";
        return Err(Trouble::new(HookState::Disabled, problem));
    }
    if states.iter().any(|(hook, state)| state["trusted_hash"] != hash(hook)) {
        let problem = "Codex skips hooks until you trust them. Start it, and do so under `/hooks`";
        return Err(Trouble::new(HookState::AwaitingTrust, problem));
    }
    Ok(true)
}

/// What Codex has noted of the hook, under the key `FILE:EVENT:GROUP:HANDLER`.
fn state<'a>(config: &'a Json, file: &Path, hook: &Marked) -> &'a Json {
    let ending = format!(":{}:{}:{}", snake_case(hook.event), hook.place.0, hook.place.1);
    let names_it = |key: &str| {
        key.strip_suffix(&ending)
            .is_some_and(|it| disk::resolve(it.as_ref()) == disk::resolve(file))
    };
    let mut states = config["hooks"]["state"].as_object().into_iter().flatten();
    states.find(|(key, _)| names_it(key)).map_or(&Json::Null, |(_, state)| state)
}

/// Of the hook as a group of its own, in compact JSON with sorted names.
fn hash(hook: &Marked) -> String {
    let mut handler = BTreeMap::from([("async", &Json::Bool(false))]);
    let given = hook.handler.as_object().into_iter().flatten();
    handler.extend(given.map(|(name, value)| (name.as_str(), value)));
    let mut group = BTreeMap::from([
        ("event_name", json!(snake_case(hook.event))),
        ("hooks", json!([handler])),
    ]);
    group.extend(hook.matcher.map(|matcher| ("matcher", json!(matcher))));
    let digest = Sha256::digest(json!(group).to_string());
    format!("sha256:{}", hex::encode(digest))
}

fn snake_case(event: &str) -> String {
    let letters = event.char_indices().flat_map(|(at, letter)| {
        let gap = (at > 0 && letter.is_ascii_uppercase()).then_some('_');
        gap.into_iter().chain([letter.to_ascii_lowercase()])
    });
    letters.collect()
}

#[cfg(test)]
mod tests {
    use super::super::entries::marked;
    use super::*;

    #[test]
    fn the_hash_is_the_one_that_codex_lists() {
        let handler =
            json!({ "type": "command", "command": "/x/é hook # hangar-hooks a", "timeout": 5 });
        let group = json!({ "matcher": "startup|resume|clear|compact", "hooks": [handler] });
        assert_eq!(
            hash(&marked(&json!({ "hooks": { "SessionStart": [group] } }))[0]),
            "sha256:079b70ab45f90d8d3a865750c08de0dee5be86cb6801be0cfd7b7b6db8ab7a1f"
        );
    }
}
