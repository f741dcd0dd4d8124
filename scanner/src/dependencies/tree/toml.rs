//! TOML's tables and dotted keys.

use std::borrow::Cow;

use memchr::memmem;

use super::cursor::Cursor;
use super::node::{Entry, Node};

const MOST_KEY_PARTS: usize = 16;
/// A table is found by a search among its siblings, which must stay short.
const MOST_SIBLINGS: usize = 1000;

type Table<'a> = Vec<Entry<'a>>;

pub fn document<'a>(cursor: &mut Cursor<'a>) -> Option<Node<'a>> {
    let mut root = Table::new();
    let mut path = Vec::new();
    fill(cursor, &mut root, &mut path)?;
    while cursor.eat(b'[') {
        let is_list = cursor.eat(b'[');
        let last = dotted_key(cursor, &mut path)?;
        cursor.expect(b']')?;
        let parent = path.drain(..).try_fold(&mut root, table)?;
        let opened = if is_list {
            cursor.expect(b']')?;
            let Node::List(items) = slot(parent, last, Node::List(Vec::new()))? else {
                return None;
            };
            items.push(Node::Map(Table::new()));
            as_table(items.last_mut()?)?
        } else {
            table(parent, last)?
        };
        cursor.is_at_line_end().then_some(())?;
        fill(cursor, opened, &mut path)?;
        // With another item next, this one is unlikely to grow.
        if is_list && cursor.rest().starts_with(b"[[") {
            opened.shrink_to_fit();
        }
    }
    Some(Node::Map(root))
}

/// Reads pairs up to the next header.
fn fill<'a>(
    cursor: &mut Cursor<'a>,
    opened: &mut Table<'a>,
    path: &mut Vec<Cow<'a, str>>,
) -> Option<()> {
    loop {
        cursor.skip_blanks();
        if matches!(cursor.peek(), None | Some(b'[')) {
            return Some(());
        }
        let last = dotted_key(cursor, path)?;
        cursor.expect(b'=')?;
        (!cursor.is_at_line_end()).then_some(())?;
        let value = cursor.value()?;
        cursor.is_at_line_end().then_some(())?;
        path.drain(..).try_fold(&mut *opened, table)?.push((last, value));
    }
}

/// The key's last part. Those before it go to `path`.
fn dotted_key<'a>(cursor: &mut Cursor<'a>, path: &mut Vec<Cow<'a, str>>) -> Option<Cow<'a, str>> {
    while path.len() < MOST_KEY_PARTS {
        cursor.count_value()?;
        cursor.skip_spaces();
        let part = key(cursor)?;
        cursor.skip_spaces();
        if !cursor.eat(b'.') {
            return Some(part);
        }
        path.push(part);
    }
    None
}

pub fn key<'a>(cursor: &mut Cursor<'a>) -> Option<Cow<'a, str>> {
    if matches!(cursor.peek()?, b'"' | b'\'') {
        return cursor.string();
    }
    let bare =
        cursor.take_while(|byte| byte.is_ascii_alphanumeric() || matches!(byte, b'-' | b'_'));
    (!bare.is_empty()).then(|| bare.into())
}

/// A string in triple quotes, if it has no escapes.
pub fn long_string<'a>(cursor: &mut Cursor<'a>) -> Option<&'a str> {
    let quotes = cursor.take(3);
    cursor.eat(b'\n');
    let end = memmem::find(cursor.rest(), quotes.as_bytes())?;
    let own_quotes =
        cursor.rest()[end + 3..].iter().take_while(|it| quotes.as_bytes().contains(it));
    let inner = cursor.take(end + own_quotes.count());
    cursor.take(3);
    (quotes == "'''" || !inner.contains('\\')).then_some(inner)
}

fn table<'t, 'a>(parent: &'t mut Table<'a>, key: Cow<'a, str>) -> Option<&'t mut Table<'a>> {
    match slot(parent, key, Node::Map(Table::new()))? {
        Node::List(items) => as_table(items.last_mut()?),
        node => as_table(node),
    }
}

fn as_table<'t, 'a>(node: &'t mut Node<'a>) -> Option<&'t mut Table<'a>> {
    if let Node::Map(table) = node { Some(table) } else { None }
}

fn slot<'t, 'a>(
    parent: &'t mut Table<'a>,
    key: Cow<'a, str>,
    blank: Node<'a>,
) -> Option<&'t mut Node<'a>> {
    (parent.len() <= MOST_SIBLINGS).then_some(())?;
    let position = parent.iter().rposition(|(found, _)| *found == key).unwrap_or(parent.len());
    if position == parent.len() {
        parent.push((key, blank));
    }
    Some(&mut parent[position].1)
}
