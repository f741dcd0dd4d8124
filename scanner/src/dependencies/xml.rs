//! Finding one's way in XML manifests, whatever their namespace. MSBuild ignores case in names.

use roxmltree::Node;

pub fn children<'a, 'x>(
    parent: Node<'a, 'x>,
    name: &'static str,
) -> impl Iterator<Item = Node<'a, 'x>> {
    parent.children().filter(move |child| is(*child, name))
}

pub fn is(node: Node<'_, '_>, name: &str) -> bool {
    node.tag_name().name().eq_ignore_ascii_case(name)
}

/// An element's text, less any comments in it.
pub fn text(element: Node<'_, '_>) -> String {
    let parts = element.children().filter(Node::is_text).filter_map(|part| part.text());
    parts.collect::<String>().trim().to_owned()
}

/// The attribute of this name, or else the text of such a child.
pub fn field(element: Node<'_, '_>, name: &'static str) -> Option<String> {
    let attribute = element.attributes().find(|it| it.name().eq_ignore_ascii_case(name));
    attribute
        .map(|it| it.value().trim().to_owned())
        .or_else(|| children(element, name).next().map(text))
}
