//! Constraints in a `package.json`. Those on peers are promises to others, and stay.

use jsonc_parser::ast::{Object, Value};
use jsonc_parser::{CollectOptions, ParseOptions, parse_to_ast};

use super::Place;

const SECTIONS: [&str; 4] = ["dependencies", "devDependencies", "optionalDependencies", "catalog"];

pub fn places(text: &str, name: &str) -> Vec<Place> {
    let parsed = parse_to_ast(text, &CollectOptions::default(), &ParseOptions::default());
    let Some(Value::Object(top)) = parsed.ok().and_then(|parsed| parsed.value) else {
        return Vec::new();
    };
    let mut sections: Vec<&Object> = Vec::new();
    // Bun keeps its catalogs at the top, or under `workspaces`.
    for holder in [Some(&top), top.get_object("workspaces")].into_iter().flatten() {
        sections.extend(SECTIONS.iter().filter_map(|section| holder.get_object(section)));
        let named = holder.get_object("catalogs").into_iter().flat_map(|all| &all.properties);
        sections.extend(named.filter_map(|catalog| catalog.value.as_object()));
    }
    let entries = sections.into_iter().flat_map(|section| &section.properties);
    let place = |entry: &jsonc_parser::ast::ObjectProp| {
        let range = entry.value.as_string_lit()?.range;
        let (start, end) = (range.start + 1, range.end - 1);
        match text[start..end].strip_prefix(&format!("npm:{name}@")) {
            Some(rest) => Some(Place { is_alias: true, ..(end - rest.len()..end).into() }),
            // A colon or a slash makes it an address, a folder or another package.
            None => (entry.name.as_str() == name && !text[start..end].contains([':', '/']))
                .then(|| (start..end).into()),
        }
    };
    entries.filter_map(place).collect()
}
