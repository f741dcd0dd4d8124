//! A project's own words about itself: its manifest's, else its README's first prose.

use hangar_catalog::text;

use super::manifests::Manifest;
use super::name;
use super::readme::{self, Readme};

const FEWEST_MANIFEST_CHARS: usize = 12;
const MOST_CHARS: usize = 400;

/// How the texts that generators write begin, in lower case.
const BOILERPLATE: &[&str] = &[
    "a new flutter",
    "a sample command-line application",
    "a starting point for dart",
    "this project is a starting point for a flutter",
    "add your description here",
    "add a short description here",
    "default template for",
    "a tauri app",
    "my electron application description",
    "demo project for spring boot",
    "the skeleton application for the laravel",
    "laravel is a web application framework",
    "this is a next.js project bootstrapped",
    "this project was bootstrapped with",
    "this project was generated with",
    "this project was generated using",
    "this template provides a minimal setup",
    "this template should help get you started",
    "this is an expo project created with",
    "this is a new react native project",
    "this readme would normally document",
    "everything you need to build a svelte project",
    "look at the nuxt",
    "a progressive node.js framework for building",
    "this website is built using docusaurus",
    "this contains everything you need to run your app locally",
    "todo:",
];

#[derive(Debug, Clone)]
pub struct Description {
    pub text: String,
    pub file: String,
}

pub fn choose(name: &str, manifests: &[Manifest], readme: Option<&Readme>) -> Option<Description> {
    let declared = manifests.iter().filter_map(|manifest| {
        // `npm init` copies a README's first line, markup and all.
        let text = readme::without_markup(manifest.description.as_ref()?);
        (readme::length(&text) >= FEWEST_MANIFEST_CHARS).then_some((text, &manifest.file))
    });
    let introduced = readme.and_then(|readme| Some((readme.introduction.clone()?, &readme.file)));
    let (text, file) = declared.chain(introduced).find(|(text, _)| says_something(text, name))?;
    Some(Description { text: text::shorten(&text, MOST_CHARS), file: file.clone() })
}

fn says_something(text: &str, name: &str) -> bool {
    let lowercase = text.to_lowercase();
    !BOILERPLATE.iter().any(|start| lowercase.starts_with(start))
        && !["${", "#{", "$(", "{{"].iter().any(|variable| text.contains(variable))
        && name::key(text) != name::key(name)
}
