//! The fragments of HTML that READMEs open with, cut into tags and text.

use pulldown_cmark::{Event, Parser};

pub enum Piece {
    Text(String),
    /// `name` is in lower case.
    Tag {
        name: String,
        opens: bool,
    },
}

pub fn pieces(mut html: &str) -> Vec<Piece> {
    let mut pieces = Vec::new();
    while let Some((text, rest)) = html.split_once('<') {
        pieces.push(Piece::Text(unescape(text)));
        if let Some(comment) = rest.strip_prefix("!--") {
            html = comment.split_once("-->").map_or("", |(_, after)| after);
            continue;
        }
        let name = rest.trim_start_matches('/').split(|c: char| !c.is_ascii_alphanumeric()).next();
        let name = name.unwrap_or_default().to_ascii_lowercase();
        pieces.push(Piece::Tag { name, opens: !rest.starts_with('/') });
        html = after_tag(rest);
    }
    pieces.push(Piece::Text(unescape(html)));
    pieces
}

fn after_tag(tag: &str) -> &str {
    let mut is_quoted = false;
    let end = tag.find(|c| {
        is_quoted ^= c == '"';
        c == '>' && !is_quoted
    });
    end.map_or("", |end| &tag[end + 1..])
}

/// The Markdown parser has the table of entities, so each one is put through it.
fn unescape(text: &str) -> String {
    let mut parts = text.split('&');
    let mut plain = parts.next().unwrap_or_default().to_owned();
    for part in parts {
        let is_name =
            |name: &str| name.bytes().all(|byte| byte.is_ascii_alphanumeric() || byte == b'#');
        match part.split_once(';').filter(|(name, _)| is_name(name)) {
            Some((name, rest)) => {
                for event in Parser::new(&format!("&{name};")) {
                    if let Event::Text(letters) = event {
                        plain.push_str(&letters);
                    }
                }
                plain.push_str(rest);
            }
            None => plain.extend(["&", part]),
        }
    }
    plain
}
