//! What a folder's files say of workspaces, catalogs, the package manager and registries.

use hangar_catalog::indexes;

use super::READER;
use crate::dependencies::tree::{Node, Syntax};
use crate::dependencies::{HashMap, address, workspace};
use crate::files::{File, ProjectFiles};
use crate::relative;

#[derive(Default)]
pub struct Settings {
    /// Globs for the members' folders.
    pub members: Vec<String>,
    /// The one that package.json asks for.
    pub manager: Option<&'static str>,
    /// One that has a configuration file here.
    pub likely_manager: Option<&'static str>,
    /// Ranges, by catalog and package.
    catalogs: HashMap<(String, String), String>,
    /// Globs for the names that come from a private registry.
    pub private: Vec<String>,
}

impl Settings {
    pub fn read(files: &ProjectFiles, folder: &str, package: Option<&Node<'_>>) -> Self {
        let mut settings = Self::default();
        if let Some(package) = package {
            let workspaces = &package["workspaces"];
            settings.members = workspaces
                .texts()
                .chain(workspaces["packages"].texts())
                .map(str::to_owned)
                .collect();
            settings.add_catalogs(package);
            settings.add_catalogs(workspaces);
            let asked = package["packageManager"]
                .text()
                .or(package["devEngines"]["packageManager"]["name"].text());
            let asked = asked.and_then(|it| it.trim_start_matches('^').split('@').next());
            settings.manager =
                READER.locks.iter().map(|it| it.manager).find(|it| Some(*it) == asked);
        }
        settings.add_tools(files, |name| files.get(&relative::join(folder, name)).cloned());
        settings
    }

    fn add_tools(&mut self, files: &ProjectFiles, find: impl Fn(&str) -> Option<File>) {
        let mut read = |name, syntax, manager, take: fn(&mut Self, &Node<'_>)| {
            if let Some(file) = find(name) {
                self.likely_manager = Some(manager);
                let read = workspace::read_tree(files, &file, syntax, |tree| take(self, tree));
                // What cannot be read may name a private registry.
                self.private.extend(read.is_none().then(|| "*".to_owned()));
            }
        };
        read("bunfig.toml", Syntax::Toml, "bun", Self::add_bun);
        read(".yarnrc.yml", Syntax::Yaml, "yarn", Self::add_yarn);
        read("pnpm-workspace.yaml", Syntax::Yaml, "pnpm", Self::add_pnpm);
        for name in [".npmrc", ".yarnrc"] {
            self.add_rc(&find(name).and_then(|file| files.read_text(&file)).unwrap_or_default());
        }
    }

    /// The range that `catalog:` or `catalog:name` stands for.
    pub fn catalog_range(&self, package: &str, range: &str) -> Option<&str> {
        let catalog = Some(range.strip_prefix("catalog:")?).filter(|it| !it.is_empty());
        self.catalogs
            .get(&(catalog.unwrap_or("default").into(), package.into()))
            .map(String::as_str)
    }

    fn add_catalogs(&mut self, tree: &Node<'_>) {
        for (catalog, ranges) in tree["catalogs"].entries().chain([("default", &tree["catalog"])]) {
            self.catalogs.extend(ranges.entries().filter_map(|(package, range)| {
                Some(((catalog.to_owned(), package.to_owned()), range.text()?.to_owned()))
            }));
        }
    }

    pub fn add_pnpm(&mut self, tree: &Node<'_>) {
        self.members = tree["packages"].texts().map(str::to_owned).collect();
        self.add_catalogs(tree);
        self.add_registry(None, tree["registry"].text());
        for (scope, registry) in tree["registries"].entries() {
            self.add_registry(Some(scope).filter(|it| *it != "default"), registry.text());
        }
    }

    pub fn add_yarn(&mut self, tree: &Node<'_>) {
        self.add_catalogs(tree);
        self.add_registry(None, tree["npmRegistryServer"].text());
        for (scope, settings) in tree["npmScopes"].entries() {
            self.add_registry(Some(scope), settings["npmRegistryServer"].text());
        }
    }

    pub fn add_bun(&mut self, tree: &Node<'_>) {
        let scopes = tree["install"]["scopes"].entries().map(|(scope, it)| (Some(scope), it));
        for (scope, registry) in scopes.chain([(None, &tree["install"]["registry"])]) {
            self.add_registry(scope, registry.text().or(registry["url"].text()));
        }
    }

    /// Takes `registry` and `@scope:registry`. The lines that hold tokens are passed over.
    pub fn add_rc(&mut self, text: &str) {
        for (key, value) in text.lines().filter_map(|line| line.trim().split_once(['=', ' ', '\t']))
        {
            let registry =
                Some(value.trim_matches([' ', '\t', '=', '"', '\''])).filter(|it| !it.is_empty());
            match key.trim_matches(['"', '\'']).strip_suffix("registry") {
                Some("") => self.add_registry(None, registry),
                Some(scope) if scope.starts_with('@') => {
                    self.add_registry(scope.strip_suffix(':'), registry)
                }
                _ => {}
            }
        }
    }

    fn add_registry(&mut self, scope: Option<&str>, registry: Option<&str>) {
        // Nobody routes a scope to a mirror for its public packages.
        let is_public = if scope.is_some() { indexes::is_well_known } else { address::is_public };
        if registry.is_some_and(|registry| !is_public(registry)) {
            self.private
                .push(scope.map_or("*".into(), |it| format!("@{}/*", it.trim_start_matches('@'))));
        }
    }
}

/// Globs for the private names of the workspace at `root`, whose settings git may ignore for their keys.
pub fn private_names<'a>(
    files: &ProjectFiles,
    root: &str,
    above: impl Iterator<Item = &'a Settings>,
) -> Vec<String> {
    let mut own = Settings::default();
    own.add_tools(files, |name| files.probe(&relative::join(root, name)));
    above.flat_map(|settings| settings.private.iter().cloned()).chain(own.private).collect()
}
