//! The syntax of Yarn 1: `key value` lines, and indented blocks under `key:`.

use std::borrow::Cow;

use super::cursor::Cursor;
use super::node::{Entry, Node};

pub fn document<'a>(cursor: &mut Cursor<'a>) -> Option<Node<'a>> {
    cursor.skip_blanks();
    block(cursor, 0)
}

fn block<'a>(cursor: &mut Cursor<'a>, indent: usize) -> Option<Node<'a>> {
    cursor.map(|cursor| match column(cursor) {
        Some(next) if next > indent => None,
        Some(next) if next == indent => entry(cursor, indent).map(Some),
        _ => Some(None),
    })
}

fn column(cursor: &Cursor<'_>) -> Option<usize> {
    let before = cursor.text.as_bytes()[..cursor.at].iter().rev();
    cursor.peek().map(|_| before.take_while(|&&byte| byte != b'\n').count())
}

fn entry<'a>(cursor: &mut Cursor<'a>, indent: usize) -> Option<Entry<'a>> {
    let mut key = word(cursor)?;
    // Several keys for one block become one, as later Yarns write them.
    while cursor.eat(b',') {
        cursor.skip_spaces();
        key.to_mut().push_str(", ");
        key.to_mut().push_str(&word(cursor)?);
    }
    let opens_block = cursor.eat(b':');
    cursor.skip_spaces();
    let value = match cursor.peek() {
        _ if opens_block => Node::Null,
        Some(b'"') => Node::Text(cursor.string()?),
        // A package may have several hashes, with spaces between them.
        _ => Node::Text(Some(cursor.take_line().trim_end()).filter(|it| !it.is_empty())?.into()),
    };
    cursor.is_at_line_end().then_some(())?;
    cursor.skip_blanks();
    match column(cursor) {
        Some(inner) if opens_block && inner > indent => Some((key, block(cursor, inner)?)),
        _ => (!opens_block).then_some((key, value)),
    }
}

fn word<'a>(cursor: &mut Cursor<'a>) -> Option<Cow<'a, str>> {
    if cursor.peek()? == b'"' {
        return cursor.string();
    }
    let bare = cursor.take_while(|byte| !matches!(byte, b' ' | b',' | b':' | b'\n'));
    (!bare.is_empty()).then(|| bare.into())
}
