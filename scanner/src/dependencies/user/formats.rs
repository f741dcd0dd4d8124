//! What each kind of settings file makes private.

use hangar_api::dependencies::Ecosystem;
use hangar_catalog::indexes;

use crate::dependencies::maven::script::Script;
use crate::dependencies::npm::settings::Settings;
use crate::dependencies::tree::{self, Node, Syntax};
use crate::dependencies::workspace::PrivateNames;
use crate::dependencies::{address, cargo, composer, nuget, python, xml};
use crate::files::formats::parse_xml;

/// Globs for the private names. None if the text is not in the format.
pub type Format = fn(&str) -> Option<Vec<String>>;

pub fn npmrc(text: &str) -> Option<Vec<String>> {
    let mut settings = Settings::default();
    settings.add_rc(text);
    Some(settings.private)
}

pub fn yarn(text: &str) -> Option<Vec<String>> {
    of_npm(text, Syntax::Yaml, Settings::add_yarn)
}

pub fn pnpm(text: &str) -> Option<Vec<String>> {
    of_npm(text, Syntax::Yaml, Settings::add_pnpm)
}

pub fn bun(text: &str) -> Option<Vec<String>> {
    of_npm(text, Syntax::Toml, Settings::add_bun)
}

pub fn uv(text: &str) -> Option<Vec<String>> {
    all_if(python::pyproject::uv_has_private_index(&tree::parse(text, Syntax::Toml).ok()?))
}

pub fn cargo(text: &str) -> Option<Vec<String>> {
    all_if(cargo::has_private_source(&tree::parse(text, Syntax::Toml).ok()?))
}

pub fn composer(text: &str) -> Option<Vec<String>> {
    all_if(composer::has_private_repository(&tree::parse(text, Syntax::Json).ok()?))
}

pub fn gradle(text: &str) -> Option<Vec<String>> {
    all_if(Script::parse(text).has_private_repository)
}

pub fn nuget(text: &str) -> Option<Vec<String>> {
    Some(nuget::configured_names(parse_xml(text).ok()?.root_element()).0)
}

/// A value goes on over the lines that are indented further than its key.
pub fn pip(text: &str) -> Option<Vec<String>> {
    let mut addresses = Vec::new();
    // How far the last key is indented, and whether it lists indexes.
    let mut open: Option<(usize, bool)> = None;
    for line in text.lines() {
        let (indent, line) = (line.len() - line.trim_start().len(), line.trim());
        let value = match open {
            _ if line.is_empty() || line.starts_with(['#', ';']) => continue,
            Some((of_key, _)) if indent > of_key => line,
            _ => {
                let setting = line.split_once(['=', ':']);
                open = setting.map(|(key, _)| {
                    let key = key.trim().trim_start_matches('-').to_lowercase().replace('_', "-");
                    (indent, matches!(&*key, "index-url" | "extra-index-url" | "find-links"))
                });
                setting.map_or("", |(_, value)| value)
            }
        };
        if matches!(open, Some((_, true))) {
            addresses.extend(value.split_whitespace());
        }
    }
    all_if(addresses.into_iter().any(|it| !address::is_public(it)))
}

/// What `go env -w` writes.
pub fn go(text: &str) -> Option<Vec<String>> {
    let settings = text.lines().filter_map(|line| line.split_once('='));
    let variables: Vec<_> = settings.map(|(name, it)| (name.trim().into(), it.into())).collect();
    let globs = indexes::private_by_variables(&variables).into_iter();
    Some(globs.filter(|it| it.0 == Ecosystem::Go).map(|(_, glob)| glob).collect())
}

/// A profile counts even if it is not active, since a command line can make it so.
pub fn maven(text: &str) -> Option<Vec<String>> {
    let document = parse_xml(text).ok()?;
    let is_index = |it: &_| xml::is(*it, "repository") || xml::is(*it, "mirror");
    let indexes = document.descendants().filter(is_index);
    let open = indexes.filter(|it| xml::field(*it, "blocked").as_deref() != Some("true"));
    all_if(open.filter_map(|it| xml::field(it, "url")).any(|it| !address::is_public(&it)))
}

fn of_npm(text: &str, syntax: Syntax, add: fn(&mut Settings, &Node<'_>)) -> Option<Vec<String>> {
    let mut settings = Settings::default();
    add(&mut settings, &tree::parse(text, syntax).ok()?);
    Some(settings.private)
}

fn all_if(has_private_index: bool) -> Option<Vec<String>> {
    Some(PrivateNames::all_if(has_private_index).0)
}
