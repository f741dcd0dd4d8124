//! pyproject.toml as the standards, Poetry, PDM and uv fill it, and Pipfile.

use hangar_api::dependencies::DependencySource;
use hangar_catalog::packages::pypi_name;

use super::requirement;
use crate::dependencies::tree::{Node, Syntax};
use crate::dependencies::workspace::{self, Member, Need, is_for_development};
use crate::dependencies::{HashMap, address, folders, ranges};
use crate::files::{File, ProjectFiles};
use crate::relative;

/// Whether the uv workspace that `root` defines has a member in `folder`.
pub fn takes_in(root: &Node<'_>, folder: &str) -> bool {
    let table = &root["tool"]["uv"]["workspace"];
    folders::is_listed(folder, table["members"].texts())
        && !folders::is_listed(folder, table["exclude"].texts())
}

pub fn is_managed_by(tree: &Node<'_>, tool: &str) -> bool {
    // These tables set up a build backend, which any installer can call.
    tree["tool"][tool].entries().any(|(key, _)| {
        !matches!(key, "build" | "build-backend") && (tool, key) != ("pdm", "version")
    })
}

/// None for a file that only configures tools. `root` is its workspace's pyproject.toml.
pub fn member(file: &File, tree: &Node<'_>, root: &Node<'_>) -> Option<Member> {
    let (project, tool) = (&tree["project"], &tree["tool"]);
    let poetry = &tool["poetry"];
    if ![project, poetry, &tool["uv"], &tree["dependency-groups"]].iter().any(|it| it.exists()) {
        return None;
    }
    let mut lists = vec![(&tool["uv"]["dev-dependencies"], true)];
    // Hatch lets a plugin fill in dynamic dependencies, from a list in its own table.
    let hooks = tool["hatch"]["metadata"]["hooks"].entries().map(|(_, hook)| hook);
    for holder in hooks.chain([project]) {
        lists.push((&holder["dependencies"], false));
        let extras = holder["optional-dependencies"].entries();
        lists.extend(extras.map(|(extra, list)| (list, is_for_development(extra))));
    }
    let groups =
        tree["dependency-groups"].entries().chain(tool["pdm"]["dev-dependencies"].entries());
    lists.extend(groups.map(|(_, list)| (list, true)));
    let mut needs: Vec<Need> = (lists.into_iter())
        .flat_map(|(list, dev)| {
            list.texts().filter_map(move |it| requirement::parse_for_pip(it, dev))
        })
        .collect();

    let sources = root["tool"]["uv"]["sources"].entries().chain(tool["uv"]["sources"].entries());
    let sources: HashMap<String, &Node<'_>> =
        sources.map(|(name, it)| (pypi_name(name), it)).collect();
    for need in &mut needs {
        if let Some(entry) = sources.get(&need.name) {
            let entry = entry.items().first().unwrap_or(entry);
            need.source = place(entry).map_or(need.source, |(source, _)| source);
            need.is_private = entry["index"].text().is_some_and(|index| index != "pypi");
        }
    }

    let groups =
        poetry["group"].entries().map(|(name, group)| (&group["dependencies"], name != "main"));
    for (table, dev) in
        groups.chain([(&poetry["dependencies"], false), (&poetry["dev-dependencies"], true)])
    {
        needs.extend(table_needs(table, dev));
    }
    let name = project["name"].text().or(poetry["name"].text()).map(pypi_name);
    // An extra can ask for the project's other extras.
    needs.retain(|need| Some(&need.name) != name.as_ref());
    let is_dynamic = project["dynamic"].texts().any(|field| field == "dependencies");
    Some(Member { name, needs, is_complete: !is_dynamic, ..Member::new(file) })
}

pub fn pipfile(file: &File, tree: &Node<'_>) -> Member {
    let is_group = |name: &str| !matches!(name, "source" | "requires" | "scripts" | "pipenv");
    let groups = tree.entries().filter(|(name, _)| is_group(name));
    let needs = groups.flat_map(|(name, table)| table_needs(table, is_for_development(name)));
    Member { needs: needs.collect(), ..Member::new(file) }
}

/// A table of Poetry or Pipenv, where each name has a range, a table, or a list of tables.
fn table_needs<'n>(table: &'n Node<'_>, dev: bool) -> impl Iterator<Item = Need> + 'n {
    table.entries().filter(|(name, _)| *name != "python").flat_map(move |(name, entry)| {
        let entries =
            if entry.items().is_empty() { std::slice::from_ref(entry) } else { entry.items() };
        entries.iter().map(move |entry| {
            let name = pypi_name(requirement::split_name(name).0);
            if let Some((source, place)) = place(entry) {
                return Need::new(&name, place, dev).from(source);
            }
            let range = entry.text().or(entry["version"].text());
            let pin =
                range.and_then(|range| requirement::pin(range).or_else(|| ranges::exact(range, 1)));
            let index = entry["source"].text().or(entry["index"].text());
            let is_private = index.is_some_and(|index| !index.eq_ignore_ascii_case("pypi"));
            // A table may hold a marker under many keys.
            let is_conditional = entry.text().is_none();
            Need { is_private, is_conditional, ..Need::new(&name, range, dev).pinned(pin) }
        })
    })
}

/// Where a table says that a package comes from, if not from an index.
pub fn place<'n>(entry: &'n Node<'_>) -> Option<(DependencySource, Option<&'n str>)> {
    entry.entries().find_map(|(key, value)| match key {
        "workspace" if value.is_true() => Some((DependencySource::Workspace, None)),
        "git" | "vcs" => Some((DependencySource::Git, value.text())),
        "path" | "directory" | "virtual" => Some((DependencySource::Path, value.text())),
        "editable" if !matches!(value.text(), Some("true" | "false")) => {
            Some((DependencySource::Path, value.text()))
        }
        "url" | "file" | "archive" => {
            let source = value.text().and_then(address::source).unwrap_or(DependencySource::Url);
            Some((source, value.text()))
        }
        _ => None,
    })
}

/// Whether any package of the workspace at `root` may come from an index that is not public.
pub fn has_private_index(files: &ProjectFiles, root: &str, tree: &Node<'_>) -> bool {
    let uv_toml = files.probe(&relative::join(root, "uv.toml"));
    uv_has_private_index(&tree["tool"]["uv"])
        || ["poetry", "pdm"].iter().any(|tool| lists_private_index(&tree["tool"][*tool]["source"]))
        || uv_toml.is_some_and(|file| {
            workspace::read_tree(files, &file, Syntax::Toml, uv_has_private_index).unwrap_or(true)
        })
}

pub fn uv_has_private_index(settings: &Node<'_>) -> bool {
    let mut addresses = [settings, &settings["pip"]]
        .into_iter()
        .flat_map(|it| it["extra-index-url"].texts().chain(it["index-url"].text()));
    lists_private_index(&settings["index"]) || addresses.any(|it| !address::is_public(it))
}

/// An explicit index serves only the packages that name it, so it does not count.
pub fn lists_private_index(indexes: &Node<'_>) -> bool {
    indexes.items().iter().any(|index| {
        let is_explicit =
            index["explicit"].is_true() || index["priority"].text() == Some("explicit");
        !is_explicit && index["url"].text().is_some_and(|it| !address::is_public(it))
    })
}
