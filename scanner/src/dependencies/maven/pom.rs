//! pom.xml, with what it inherits from parents and imports from BOMs inside the project.

use hangar_api::dependencies::DependencySource;
use roxmltree::Node;

use crate::dependencies::workspace::{Locking, Member, PrivateNames, Workspace};
use crate::dependencies::{HashMap, HashSet, address, code, xml};
use crate::files::{File, ProjectFiles};

/// Parents can form a ring.
const MOST_ANCESTORS: usize = 16;

struct Pom<'a> {
    file: &'a File,
    /// `group:artifact`, as written.
    name: String,
    parent: Option<String>,
    properties: HashMap<String, String>,
    managed: Vec<Entry>,
    dependencies: Vec<Entry>,
    has_private_repository: bool,
}

struct Entry {
    name: String,
    version: Option<String>,
    scope: Option<String>,
}

/// A POM, then its ancestors.
struct Lineage<'a>(Vec<&'a Pom<'a>>);

pub fn workspaces(files: &ProjectFiles, manifests: &[&File]) -> Vec<Workspace> {
    let mut members = Vec::new();
    let mut poms = Vec::new();
    for file in manifests {
        match files.read_xml(file, |project| read(file, project)) {
            Some(pom) => poms.push(pom),
            None => members.push(Member::unreadable(file)),
        }
    }
    let by_name: HashMap<&str, &Pom<'_>> =
        poms.iter().rev().map(|pom| (pom.name.as_str(), pom)).collect();
    members.extend(poms.iter().map(|pom| member(pom, &by_name)));
    let private = PrivateNames::all_if(poms.iter().any(|pom| pom.has_private_repository));
    vec![Workspace { locking: Locking::None, private, ..Workspace::new("maven", members, None) }]
}

fn read<'a>(file: &'a File, project: Node<'_, '_>) -> Pom<'a> {
    let parent = xml::children(project, "parent").next();
    let inherited = |name| xml::field(project, name).or_else(|| xml::field(parent?, name));
    let profiles = xml::children(project, "profiles").flat_map(|it| xml::children(it, "profile"));
    // A profile's dependencies count, and its properties fill gaps.
    let holders: Vec<Node<'_, '_>> = profiles.chain([project]).collect();
    let sections = |name| holders.iter().flat_map(move |holder| xml::children(*holder, name));

    let listed = sections("properties").flat_map(|it| it.children()).filter(Node::is_element);
    let mut properties: HashMap<_, _> =
        listed.map(|it| (it.tag_name().name().to_owned(), xml::text(it))).collect();
    for field in ["groupId", "artifactId", "version"] {
        properties.extend(inherited(field).map(|it| (format!("project.{field}"), it)));
        properties.extend(
            parent
                .and_then(|it| xml::field(it, field))
                .map(|it| (format!("project.parent.{field}"), it)),
        );
    }
    let managed = sections("dependencyManagement").flat_map(|it| xml::children(it, "dependencies"));
    let mut repositories = sections("repositories")
        .flat_map(|it| it.children())
        .filter_map(|it| xml::field(it, "url"));
    Pom {
        file,
        name: [inherited("groupId"), xml::field(project, "artifactId")]
            .map(Option::unwrap_or_default)
            .join(":"),
        parent: parent.and_then(coordinates),
        properties,
        managed: managed.flat_map(entries).collect(),
        dependencies: sections("dependencies").flat_map(entries).collect(),
        has_private_repository: repositories.any(|it| !address::is_public(&it)),
    }
}

fn coordinates(element: Node<'_, '_>) -> Option<String> {
    Some(format!("{}:{}", xml::field(element, "groupId")?, xml::field(element, "artifactId")?))
}

fn entries(list: Node<'_, '_>) -> impl Iterator<Item = Entry> {
    xml::children(list, "dependency").filter_map(|it| {
        Some(Entry {
            name: coordinates(it)?,
            version: xml::field(it, "version"),
            scope: xml::field(it, "scope"),
        })
    })
}

fn member(pom: &Pom<'_>, by_name: &HashMap<&str, &Pom<'_>>) -> Member {
    let lineage = Lineage::of(pom, by_name);
    let dependencies: Vec<Entry> =
        pom.dependencies.iter().filter_map(|entry| lineage.resolve(entry)).collect();
    let wanted: HashSet<&str> = dependencies.iter().map(|entry| entry.name.as_str()).collect();
    let own: Vec<Entry> = lineage.managed(&wanted).collect();
    let boms = own.iter().filter(|entry| entry.is_import());
    let boms: Vec<Lineage<'_>> =
        boms.filter_map(|it| Some(Lineage::of(by_name.get(it.name.as_str())?, by_name))).collect();
    let mut managed: HashMap<String, Entry> = HashMap::default();
    for entry in
        own.into_iter().chain(boms.iter().take(MOST_ANCESTORS).flat_map(|bom| bom.managed(&wanted)))
    {
        managed.entry(entry.name.clone()).or_insert(entry);
    }

    let mut member = Member::new(pom.file);
    member.name = lineage.expand(&pom.name);
    for entry in &dependencies {
        let managed = managed.get(&entry.name);
        let version = entry.version.as_deref().or_else(|| managed?.version.as_deref());
        let scope = entry.scope.as_deref().or_else(|| managed?.scope.as_deref());
        let need = super::need(&entry.name, version, scope == Some("test"));
        member.needs.push(if scope == Some("system") {
            need.from(DependencySource::Path)
        } else {
            need
        });
    }
    member
}

impl Entry {
    fn is_import(&self) -> bool {
        self.scope.as_deref() == Some("import")
    }
}

impl<'a> Lineage<'a> {
    fn of(pom: &'a Pom<'a>, by_name: &HashMap<&str, &'a Pom<'a>>) -> Self {
        let parent = |pom: &&Pom<'_>| by_name.get(pom.parent.as_deref()?).copied();
        Self(std::iter::successors(Some(pom), parent).take(MOST_ANCESTORS).collect())
    }

    fn expand(&self, text: &str) -> Option<String> {
        code::expand(text, ("${", '}'), |name| {
            self.0.iter().find_map(|pom| pom.properties.get(name)).map(String::as_str)
        })
    }

    /// None if the name is unknown. An unknown version stays as written, and so pins nothing.
    fn resolve(&self, entry: &Entry) -> Option<Entry> {
        let known = |text: &String| self.expand(text).unwrap_or_else(|| text.clone());
        Some(Entry {
            name: self.expand(&entry.name)?,
            version: entry.version.as_ref().map(known),
            scope: entry.scope.as_ref().map(known),
        })
    }

    /// The managed entries that can bear on the `wanted` names. A parent may manage thousands.
    fn managed(&self, wanted: &HashSet<&str>) -> impl Iterator<Item = Entry> {
        let may_bear = |entry: &&Entry| {
            wanted.contains(entry.name.as_str()) || entry.name.contains('$') || entry.is_import()
        };
        self.0
            .iter()
            .flat_map(|pom| &pom.managed)
            .filter(may_bear)
            .filter_map(|entry| self.resolve(entry))
    }
}
