//! A guard for the XML parser, which recurses. An overflowing stack cannot be caught.

pub const MOST_DEPTH: usize = 256;
/// The starts and ends of what holds no elements.
const OPAQUE: [(&str, &str); 3] = [("!--", "-->"), ("![CDATA[", "]]>"), ("?", "?>")];

pub fn is_nested_too_deep(xml: &str) -> bool {
    let has_entities = xml.contains("<!ENTITY");
    let (mut rest, mut depth) = (xml, 0_usize);
    while let Some((_, tag)) = rest.split_once('<') {
        rest = tag;
        if let Some((start, end)) = OPAQUE.iter().find(|(start, _)| tag.starts_with(start)) {
            let tag = &tag[start.len()..];
            let (inside, after) = tag.split_once(end).unwrap_or((tag, ""));
            // In an entity's value, such a start is only text.
            depth += if has_entities { inside.matches('<').count() } else { 0 };
            rest = after;
        } else if tag.starts_with('/') {
            depth = depth.saturating_sub(1);
        } else if !tag.starts_with('!') && !closes_itself(tag) {
            depth += 1;
        }
        if depth > MOST_DEPTH {
            return true;
        }
    }
    false
}

/// `tag` is what follows a `<`. No value may hold another.
fn closes_itself(tag: &str) -> bool {
    let (mut quote, mut before) = (None, 0);
    for byte in tag.bytes().take_while(|byte| *byte != b'<') {
        match (quote, byte) {
            (None, b'>') => return before == b'/',
            (None, b'"' | b'\'') => quote = Some(byte),
            _ if quote == Some(byte) => quote = None,
            _ => {}
        }
        before = byte;
    }
    false
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_real_ends_of_elements_lower_the_depth() {
        for opening in [
            "<a>",
            "<a b='/>'>",
            "<a>/>",
            "<a><!-- </a> -->",
            "<a><![CDATA[</a>]]>",
            "<a><?b </a>?>",
        ] {
            assert!(!is_nested_too_deep(&opening.repeat(MOST_DEPTH)), "{opening}");
            assert!(is_nested_too_deep(&opening.repeat(MOST_DEPTH + 1)), "{opening}");
        }
        let entity = r#"<!DOCTYPE a [<!ENTITY x "<!--">]>"#.to_owned();
        assert!(is_nested_too_deep(&(entity + &"<a>".repeat(MOST_DEPTH + 1))));
        assert!(!is_nested_too_deep(&"<a b='>'/><c></c><!-- <d> -->".repeat(1000)));
    }
}
