//! Frameworks for what people see: sites, apps and terminals.

use hangar_api::dependencies::Ecosystem::{Cargo, Go, Maven, Npm, Pypi, Rubygems};
use hangar_api::stack::Category::{Mobile, Tools, Web};
use hangar_api::stack::TechnologyKind::Framework;

use super::rule::Example::{Has, Needs};
use super::rule::{Rule, companion, content, file, folder, package, rule, script};

#[rustfmt::skip]
pub const RULES: &[Rule] = &[
    rule(Framework, "nextjs", "Next.js", &[Web], Needs(Npm, "next"),
        &[package(Npm, "next"), file("next.config.*", 0.6), script("next")]).hiding(&["react"]),
    rule(Framework, "remix", "Remix", &[Web], Needs(Npm, "@remix-run/react"),
        &[package(Npm, "@remix-run/react"), file("remix.config.*", 0.6)]).hiding(&["react"]),
    rule(Framework, "gatsby", "Gatsby", &[Web], Needs(Npm, "gatsby"),
        &[package(Npm, "gatsby"), file("gatsby-config.*", 0.6)]).hiding(&["react"]),
    rule(Framework, "docusaurus", "Docusaurus", &[Web], Needs(Npm, "@docusaurus/core"),
        &[package(Npm, "@docusaurus/core"), file("docusaurus.config.*", 0.6)]).hiding(&["react"]),
    rule(Framework, "nuxt", "Nuxt", &[Web], Needs(Npm, "nuxt"),
        &[package(Npm, "nuxt"), file("nuxt.config.*", 0.7), script("nuxt nuxi")]).hiding(&["vue"]),
    rule(Framework, "sveltekit", "SvelteKit", &[Web], Needs(Npm, "@sveltejs/kit"), &[
        package(Npm, "@sveltejs/kit"), file("+page.svelte src/app.html", 0.4), script("svelte-kit"),
    ]).hiding(&["svelte"]),
    rule(Framework, "astro", "Astro", &[Web], Needs(Npm, "astro"),
        &[package(Npm, "astro"), file("astro.config.*", 0.7), script("astro")]),
    rule(Framework, "angular", "Angular", &[Web], Needs(Npm, "@angular/core"),
        &[package(Npm, "@angular/core"), file("angular.json", 0.7)]),
    rule(Framework, "expo", "Expo", &[Mobile], Needs(Npm, "expo"),
        &[package(Npm, "expo"), file("eas.json", 0.6), script("expo")]),
    rule(Framework, "react-native", "React Native", &[Mobile], Needs(Npm, "react-native"),
        &[package(Npm, "react-native"), file("metro.config.*", 0.3)]).hiding(&["react"]),
    rule(Framework, "flutter", "Flutter", &[Mobile], Has("pubspec.yaml", "dependencies:\n  flutter:\n    sdk: flutter"),
        &[content("pubspec.yaml", &["sdk: flutter"], 0.9)]),
    rule(Framework, "electron", "Electron", &[Tools], Needs(Npm, "electron"), &[
        package(Npm, "electron"),
        file("electron-builder.* forge.config.* electron.vite.config.*", 0.4),
        script("electron electron-builder electron-forge electron-vite"),
    ]),
    rule(Framework, "tauri", "Tauri", &[Tools], Needs(Cargo, "tauri"), &[
        package(Cargo, "tauri"), companion(Npm, "@tauri-apps/api"),
        file("tauri.conf.* Tauri.toml", 0.8),
    ]),
    rule(Framework, "capacitor", "Capacitor", &[Mobile], Needs(Npm, "@capacitor/core"),
        &[package(Npm, "@capacitor/core"), file("capacitor.config.*", 0.7)]),
    rule(Framework, "react", "React", &[Web], Needs(Npm, "react"),
        &[package(Npm, "react"), file("*.jsx *.tsx", 0.2)]),
    rule(Framework, "vue", "Vue", &[Web], Needs(Npm, "vue"),
        &[package(Npm, "vue"), file("*.vue", 0.3)]),
    rule(Framework, "svelte", "Svelte", &[Web], Needs(Npm, "svelte"),
        &[package(Npm, "svelte"), file("*.svelte", 0.3)]),
    rule(Framework, "solidjs", "SolidJS", &[Web], Needs(Npm, "solid-js"),
        &[package(Npm, "solid-js"), file("*.jsx *.tsx", 0.2)]),
    rule(Framework, "preact", "Preact", &[Web], Needs(Npm, "preact"),
        &[package(Npm, "preact"), file("*.jsx *.tsx", 0.2)]),
    rule(Framework, "yew", "Yew", &[Web], Needs(Cargo, "yew"), &[package(Cargo, "yew")]),
    rule(Framework, "leptos", "Leptos", &[Web], Needs(Cargo, "leptos"),
        &[package(Cargo, "leptos")]),
    rule(Framework, "dioxus", "Dioxus", &[Web], Needs(Cargo, "dioxus"),
        &[package(Cargo, "dioxus")]),
    rule(Framework, "streamlit", "Streamlit", &[Web], Needs(Pypi, "streamlit"),
        &[package(Pypi, "streamlit")]),
    rule(Framework, "gradio", "Gradio", &[Web], Needs(Pypi, "gradio"), &[package(Pypi, "gradio")]),
    rule(Framework, "hugo", "Hugo", &[Web], Has("hugo.toml", "title = 'Tides'"),
        &[file("hugo.toml hugo.yaml", 0.8)]),
    rule(Framework, "jekyll", "Jekyll", &[Web], Needs(Rubygems, "jekyll"), &[
        package(Rubygems, "jekyll"), companion(Rubygems, "github-pages"), file("_config.yml", 0.3),
        folder("_posts _layouts", 0.3),
    ]),
    rule(Framework, "jetpack-compose", "Jetpack Compose", &[Mobile], Needs(Maven, "androidx.compose.ui:ui"), &[
        companion(Maven, "androidx.compose:* androidx.compose.ui:* androidx.compose.material3:*"),
    ]),
    rule(Framework, "swiftui", "SwiftUI", &[], Has("App/ContentView.swift", "import SwiftUI"),
        &[content("ContentView.swift *App.swift", &["import SwiftUI"], 0.8)]),
    rule(Framework, "unity", "Unity", &[], Has("ProjectSettings/ProjectVersion.txt", "m_EditorVersion: 6000.0.1f1"),
        &[file("ProjectSettings/ProjectVersion.txt", 0.9)]),
    rule(Framework, "godot", "Godot", &[], Has("project.godot", "config_version=5"),
        &[file("project.godot", 0.9)]),
    rule(Framework, "bevy", "Bevy", &[], Needs(Cargo, "bevy"), &[package(Cargo, "bevy")]),
    rule(Framework, "bubble-tea", "Bubble Tea", &[Tools], Needs(Go, "github.com/charmbracelet/bubbletea"),
        &[package(Go, "github.com/charmbracelet/bubbletea charm.land/bubbletea")]),
    rule(Framework, "ratatui", "Ratatui", &[Tools], Needs(Cargo, "ratatui"),
        &[package(Cargo, "ratatui")]),
    rule(Framework, "textual", "Textual", &[Tools], Needs(Pypi, "textual"),
        &[package(Pypi, "textual")]),
];
