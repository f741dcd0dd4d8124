//! Names and colours for what a project is and is made of.

use hangar_api::projects::ProjectState;
use yew::AttrValue;

use crate::i18n::t;
use crate::ui::hue_of;

pub const NEUTRAL: AttrValue = AttrValue::Static("var(--faint)");

/// Each is near the language's familiar colour, and visible on both themes.
const LANGUAGE_COLORS: &[(&str, &str)] = &[
    ("C", "#7d8794"),
    ("C#", "#8a5cd0"),
    ("C++", "#e5588a"),
    ("CSS", "#8b5cf6"),
    ("Dart", "#14b0a6"),
    ("Elixir", "#9568b0"),
    ("Go", "#1cb0d8"),
    ("HTML", "#e5603a"),
    ("Java", "#bd7a26"),
    ("JavaScript", "#e3be2b"),
    ("Kotlin", "#a476f5"),
    ("PHP", "#7480bd"),
    ("Python", "#4f9f7f"),
    ("Ruby", "#d23c3c"),
    ("Rust", "#d98b5f"),
    ("Shell", "#79b84a"),
    ("Svelte", "#f4511e"),
    ("Swift", "#f0673c"),
    ("TypeScript", "#3b82d6"),
    ("Vue", "#41b883"),
];

const AGENT_COLORS: &[(&str, &str)] = &[
    ("claude", "#dd7a55"),
    ("codex", "#1aa385"),
    ("copilot", "#8b6cf0"),
    ("cursor", "#6b7f99"),
    ("gemini", "#4a8cf0"),
];

fn color(known: &'static [(&str, &str)], name: &str) -> AttrValue {
    match known.iter().find(|(known, _)| *known == name) {
        Some((_, color)) => AttrValue::Static(color),
        None => format!("oklch(0.68 0.13 {})", hue_of(name) * 30).into(),
    }
}

pub fn language_color(name: &str) -> AttrValue {
    color(LANGUAGE_COLORS, name)
}

pub fn agent_color(id: &str) -> AttrValue {
    color(AGENT_COLORS, id)
}

pub fn state_name(state: ProjectState) -> String {
    match state {
        ProjectState::Active => t!("state-active"),
        ProjectState::Paused => t!("state-paused"),
        ProjectState::Dormant => t!("state-dormant"),
        ProjectState::NoGit => t!("state-no-git"),
        ProjectState::NoCommits => t!("state-no-commits"),
        ProjectState::Unknown => t!("state-unknown"),
    }
}

pub fn state_color(state: ProjectState) -> AttrValue {
    AttrValue::Static(match state {
        ProjectState::Active => "#2fa862",
        ProjectState::Paused => "#e5a82e",
        ProjectState::Dormant => "#8b94a3",
        ProjectState::NoGit => "#e05252",
        ProjectState::NoCommits => "#d879b0",
        ProjectState::Unknown => return NEUTRAL,
    })
}
