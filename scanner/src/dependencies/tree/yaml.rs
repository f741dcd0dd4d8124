//! YAML's indented blocks, without anchors, tags or scalars that run over a line's end.

use memchr::{memmem, memrchr};

use super::cursor::Cursor;
use super::node::{Entry, Node};

/// Where the last document that holds anything begins.
pub fn last_document(text: &str) -> usize {
    let after_marker = |at: usize| {
        let (line, rest) = text[at..].split_once('\n')?;
        let is_marker = line.split(" #").next().map(str::trim_end) == Some("---");
        (is_marker && !rest.trim_start().is_empty()).then(|| text.len() - rest.len())
    };
    let markers: Vec<usize> =
        memmem::find_iter(text.as_bytes(), b"\n---").map(|at| at + 1).collect();
    markers.into_iter().rev().chain([0]).find_map(after_marker).unwrap_or(0)
}

pub fn document<'a>(cursor: &mut Cursor<'a>) -> Option<Node<'a>> {
    let mut reader = Reader { column: None };
    reader.advance(cursor)?;
    let root = if reader.column.is_some() { reader.block(cursor)? } else { Node::Null };
    reader.column.is_none().then_some(root)
}

struct Reader {
    /// Where on its line the next content stands. None at the end of the text.
    column: Option<usize>,
}

impl Reader {
    fn advance(&mut self, cursor: &mut Cursor<'_>) -> Option<()> {
        cursor.skip_blanks();
        let before = &cursor.text.as_bytes()[..cursor.at];
        let indent = &before[memrchr(b'\n', before).map_or(0, |at| at + 1)..];
        self.column = cursor.peek().map(|_| indent.len());
        (self.column.is_none() || !indent.contains(&b'\t')).then_some(())
    }

    fn end_line(&mut self, cursor: &mut Cursor<'_>) -> Option<()> {
        cursor.is_at_line_end().then_some(())?;
        self.advance(cursor)
    }

    /// The list, map or lone value that starts here.
    fn block<'a>(&mut self, cursor: &mut Cursor<'a>) -> Option<Node<'a>> {
        let column = self.column?;
        if is_at(cursor, b'-') {
            return cursor.list(|cursor| {
                if self.column != Some(column) || !is_at(cursor, b'-') {
                    return Some(None);
                }
                self.after_sign(cursor, column).map(Some)
            });
        }
        let start = cursor.at;
        if !is_at(cursor, b'?') {
            let value = inline(cursor)?;
            if cursor.is_at_line_end() {
                return self.advance(cursor).map(|()| value);
            }
        }
        cursor.at = start;
        cursor.map(|cursor| match self.column {
            Some(next) if next > column => None,
            Some(next) if next == column => self.entry(cursor, column).map(Some),
            _ => Some(None),
        })
    }

    fn entry<'a>(&mut self, cursor: &mut Cursor<'a>, column: usize) -> Option<Entry<'a>> {
        // A very long key stands after `?`, and its value after `:` on the next line.
        let is_long = is_at(cursor, b'?') && cursor.eat(b'?');
        cursor.skip_spaces();
        let key = match cursor.peek()? {
            b'"' | b'\'' => cursor.string()?,
            _ => plain(cursor, false).filter(|key| *key != "<<")?.into(),
        };
        if is_long {
            self.end_line(cursor)?;
            (self.column == Some(column) && is_at(cursor, b':')).then_some(())?;
            return Some((key, self.after_sign(cursor, column)?));
        }
        cursor.skip_spaces();
        (is_at(cursor, b':') && cursor.eat(b':')).then_some(())?;
        if cursor.is_at_line_end() {
            self.advance(cursor)?;
            let is_inside =
                self.column > Some(column) || (self.column == Some(column) && is_at(cursor, b'-'));
            return Some((key, if is_inside { self.block(cursor)? } else { Node::Null }));
        }
        let is_prose = matches!(cursor.peek(), Some(b'|' | b'>'));
        let value = if is_prose { prose(cursor, column) } else { inline(cursor)? };
        self.end_line(cursor).map(|()| (key, value))
    }

    /// The block after a `-` or `:` in `column`.
    fn after_sign<'a>(&mut self, cursor: &mut Cursor<'a>, column: usize) -> Option<Node<'a>> {
        let sign = cursor.at;
        cursor.at += 1;
        if cursor.is_at_line_end() {
            self.advance(cursor)?;
        } else {
            self.column = Some(column + cursor.at - sign);
        }
        if self.column > Some(column) { self.block(cursor) } else { Some(Node::Null) }
    }
}

/// Whether `sign` is next, as a word of its own.
fn is_at(cursor: &Cursor<'_>, sign: u8) -> bool {
    cursor.peek() == Some(sign) && matches!(cursor.rest().get(1), None | Some(b' ' | b'\n'))
}

fn inline<'a>(cursor: &mut Cursor<'a>) -> Option<Node<'a>> {
    match cursor.peek()? {
        b'[' | b'{' | b'"' | b'\'' => cursor.value(),
        _ => plain(cursor, false).map(scalar),
    }
}

/// A block of text. It is never more than a description, so its lines are left as they stand.
fn prose<'a>(cursor: &mut Cursor<'a>, column: usize) -> Node<'a> {
    cursor.take_line();
    let start = cursor.at;
    loop {
        let line_end = cursor.at;
        let has_more = cursor.eat(b'\n');
        let indent = cursor.take_while(|byte| byte == b' ').len();
        if !has_more || (!cursor.take_line().is_empty() && indent <= column) {
            cursor.at = line_end;
            return Node::Text(cursor.text[start..line_end].trim().into());
        }
    }
}

/// A scalar without quotes.
pub fn plain<'a>(cursor: &mut Cursor<'a>, is_in_brackets: bool) -> Option<&'a str> {
    let rest = cursor.rest();
    if b"&*!|>%@`#,[]{}?:-".contains(rest.first()?) {
        return None;
    }
    let is_end = |at: usize| match rest[at] {
        b'\n' => true,
        b':' => matches!(rest.get(at + 1), None | Some(b' ' | b'\n' | b'\t')),
        b'#' => matches!(rest[at - 1], b' ' | b'\t'),
        b',' | b'[' | b']' | b'{' | b'}' => is_in_brackets,
        _ => false,
    };
    let length = (0..rest.len()).find(|&at| is_end(at)).unwrap_or(rest.len());
    Some(cursor.take(length).trim_ascii_end())
}

pub fn scalar(text: &str) -> Node<'_> {
    if matches!(text, "~" | "null") { Node::Null } else { Node::Text(text.into()) }
}
