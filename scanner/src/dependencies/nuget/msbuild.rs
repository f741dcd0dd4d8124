//! Package references in MSBuild files. Conditions are not evaluated, so every branch counts.

use roxmltree::Node;

use crate::dependencies::workspace::Need;
use crate::dependencies::{HashMap, code, ranges, xml};
use crate::files::{File, ProjectFiles};

/// A project, or a file that is imported into projects. Keys are in lower case.
#[derive(Default)]
pub struct Sheet {
    file: String,
    properties: HashMap<String, Vec<Assignment>>,
    /// From `PackageVersion` items, and from references that update another.
    versions: HashMap<String, String>,
    references: Vec<Reference>,
}

struct Assignment {
    value: String,
    is_conditional: bool,
}

struct Reference {
    name: String,
    version: Option<String>,
    /// Whether it is kept from those who use the project, as an analyzer is.
    is_tool: bool,
}

impl Sheet {
    pub fn read(files: &ProjectFiles, file: &File) -> Option<Self> {
        files.read_xml(file, |project| {
            let mut sheet = Self { file: file.path.clone(), ..Self::default() };
            project.descendants().filter(Node::is_element).for_each(|element| sheet.add(element));
            sheet
        })
    }

    fn add(&mut self, element: Node<'_, '_>) {
        if element.parent().is_some_and(|parent| xml::is(parent, "PropertyGroup")) {
            let is_conditional = element
                .ancestors()
                .any(|it| it.has_attribute("Condition") || xml::is(it, "Choose"));
            let assignments = self.properties.entry(element.tag_name().name().to_lowercase());
            assignments.or_default().push(Assignment { value: xml::text(element), is_conditional });
            return;
        }
        let is_global = xml::is(element, "GlobalPackageReference");
        let is_reference = is_global || xml::is(element, "PackageReference");
        if !is_reference && !xml::is(element, "PackageVersion") {
            return;
        }
        let version =
            xml::field(element, "VersionOverride").or_else(|| xml::field(element, "Version"));
        match xml::field(element, "Include") {
            Some(names) if is_reference => {
                let is_tool = is_global
                    || xml::field(element, "PrivateAssets")
                        .is_some_and(|it| it.eq_ignore_ascii_case("all"));
                let names = names.split(';').map(str::trim).filter(|name| !name.is_empty());
                self.references.extend(names.map(|name| Reference {
                    name: name.to_owned(),
                    version: version.clone(),
                    is_tool,
                }));
            }
            name => {
                let name = name.or_else(|| xml::field(element, "Update"));
                self.versions.extend(name.map(|name| name.to_lowercase()).zip(version));
            }
        }
    }
}

/// What a project needs, with the shared files `above` it, farthest first.
pub fn needs<'a>(above: impl Iterator<Item = &'a Sheet>, project: &'a Sheet) -> Vec<Need> {
    let sheets: Vec<&Sheet> = above.chain([project]).collect();
    let central_version = |name: &str| {
        let name = name.to_lowercase();
        sheets.iter().rev().find_map(|sheet| sheet.versions.get(&name)).map(String::as_str)
    };
    let property = |name: &str| property(&sheets, name);
    let expand = |text: &str| code::expand(text, ("$(", ')'), property);
    let is_test = self::property(&[project], "IsTestProject")
        .is_some_and(|it| it.eq_ignore_ascii_case("true"))
        || project.references.iter().any(|it| is_test_runner(&it.name));

    let mut needs = Vec::new();
    for sheet in &sheets {
        for reference in &sheet.references {
            let Some(name) = expand(&reference.name).filter(|name| !name.contains(['@', '%']))
            else {
                continue;
            };
            let written = reference.version.as_deref().or_else(|| central_version(&name));
            let version =
                written.map(|written| expand(written).unwrap_or_else(|| written.to_owned()));
            // NuGet takes the lowest version allowed, which for a plain one is itself.
            let pin =
                version.as_deref().and_then(|it| ranges::exact(it.trim_matches(['[', ']']), 1));
            let dev = is_test || reference.is_tool || is_test_runner(&name);
            let need = Need::new(&name, version.as_deref(), dev).pinned(pin);
            needs.push(Need { named_in: Some(sheet.file.clone()), ..need });
        }
    }
    needs
}

/// A property's last value. None if it depends on a condition which of several that is.
fn property<'a>(sheets: &[&'a Sheet], name: &str) -> Option<&'a str> {
    let name = name.to_lowercase();
    let mut value = None;
    for assignment in sheets.iter().filter_map(|sheet| sheet.properties.get(&name)).flatten().rev()
    {
        if *value.get_or_insert(assignment.value.as_str()) != assignment.value {
            return None;
        }
        if !assignment.is_conditional {
            break;
        }
    }
    value
}

fn is_test_runner(name: &str) -> bool {
    let runners = ["Microsoft.NET.Test.Sdk", "xunit", "xunit.v3", "NUnit", "MSTest", "TUnit"];
    runners.iter().any(|runner| name.eq_ignore_ascii_case(runner))
}
