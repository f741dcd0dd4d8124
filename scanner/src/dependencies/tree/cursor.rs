//! What the syntaxes share: blanks, comments, strings, and values in brackets. That is all of JSON.

use std::borrow::Cow;

use memchr::{memchr, memchr2, memchr3, memmem};

use super::node::{Entry, Node};
use super::{Syntax, toml, yaml};

const MOST_DEPTH: usize = 100;
/// Twice what a real lockfile of 50 MB holds.
const MOST_VALUES: usize = 6_000_000;

/// A method that gives None has met something unusual, at `at`.
pub struct Cursor<'a> {
    pub text: &'a str,
    pub at: usize,
    syntax: Syntax,
    depth: usize,
    values: usize,
    /// The members of the open maps and lists, so that each is allocated once, at its own size.
    entries: Vec<Entry<'a>>,
    items: Vec<Node<'a>>,
}

impl<'a> Cursor<'a> {
    pub fn new(text: &'a str, at: usize, syntax: Syntax) -> Self {
        Self { text, at, syntax, depth: 0, values: 0, entries: Vec::new(), items: Vec::new() }
    }

    pub fn rest(&self) -> &'a [u8] {
        &self.text.as_bytes()[self.at..]
    }

    pub fn peek(&self) -> Option<u8> {
        self.text.as_bytes().get(self.at).copied()
    }

    pub fn eat(&mut self, byte: u8) -> bool {
        let is_next = self.peek() == Some(byte);
        self.at += usize::from(is_next);
        is_next
    }

    pub fn expect(&mut self, byte: u8) -> Option<()> {
        self.eat(byte).then_some(())
    }

    /// `length` must end at an ASCII byte, or with the text.
    pub fn take(&mut self, length: usize) -> &'a str {
        self.at += length;
        &self.text[self.at - length..self.at]
    }

    pub fn take_while(&mut self, belongs: impl Fn(u8) -> bool) -> &'a str {
        let rest = self.rest();
        self.take(rest.iter().position(|&byte| !belongs(byte)).unwrap_or(rest.len()))
    }

    pub fn take_line(&mut self) -> &'a str {
        self.take(memchr(b'\n', self.rest()).unwrap_or(self.rest().len()))
    }

    pub fn skip_spaces(&mut self) {
        while matches!(self.peek(), Some(b' ' | b'\t')) {
            self.at += 1;
        }
    }

    /// Whether nothing but a comment is left on the line.
    pub fn is_at_line_end(&mut self) -> bool {
        self.skip_spaces();
        matches!(self.peek(), None | Some(b'\n' | b'#'))
    }

    /// Passes spaces, line ends and comments.
    pub fn skip_blanks(&mut self) {
        loop {
            match self.rest() {
                [b' ' | b'\t' | b'\n', ..] => self.at += 1,
                [b'#', ..] if self.syntax != Syntax::Json => _ = self.take_line(),
                [b'/', b'/', ..] if self.syntax == Syntax::Json => _ = self.take_line(),
                [b'/', b'*', rest @ ..] if self.syntax == Syntax::Json => {
                    self.at += 2 + memmem::find(rest, b"*/").map_or(rest.len(), |end| end + 2);
                }
                _ => return,
            }
        }
    }

    pub fn count_value(&mut self) -> Option<()> {
        self.values += 1;
        (self.values <= MOST_VALUES).then_some(())
    }

    /// A map of what `next` gives, until it gives no entry.
    pub fn map(
        &mut self,
        mut next: impl FnMut(&mut Self) -> Option<Option<Entry<'a>>>,
    ) -> Option<Node<'a>> {
        let start = self.entries.len();
        self.descend()?;
        while let Some(entry) = next(self)? {
            self.count_value()?;
            self.entries.push(entry);
        }
        self.depth -= 1;
        Some(Node::Map(self.entries.drain(start..).collect()))
    }

    /// A list of what `next` gives, until it gives no item.
    pub fn list(
        &mut self,
        mut next: impl FnMut(&mut Self) -> Option<Option<Node<'a>>>,
    ) -> Option<Node<'a>> {
        let start = self.items.len();
        self.descend()?;
        while let Some(item) = next(self)? {
            self.count_value()?;
            self.items.push(item);
        }
        self.depth -= 1;
        Some(Node::List(self.items.drain(start..).collect()))
    }

    fn descend(&mut self) -> Option<()> {
        self.depth += 1;
        (self.depth <= MOST_DEPTH).then_some(())
    }

    pub fn json_document(&mut self) -> Option<Node<'a>> {
        let value = self.value()?;
        self.skip_blanks();
        self.peek().is_none().then_some(value)
    }

    /// A string, a bare word, or a list or map in brackets, which may end with a comma.
    pub fn value(&mut self) -> Option<Node<'a>> {
        self.skip_blanks();
        match self.peek()? {
            b'[' => {
                self.at += 1;
                self.list(|cursor| cursor.member(b']', Self::value))
            }
            b'{' => {
                self.at += 1;
                self.map(|cursor| cursor.member(b'}', Self::entry))
            }
            b'"' | b'\'' => self.string().map(Node::Text),
            _ if self.syntax == Syntax::Yaml => yaml::plain(self, true).map(yaml::scalar),
            _ => match self
                .take_while(|byte| byte.is_ascii_alphanumeric() || b"+-.:_".contains(&byte))
            {
                "null" if self.syntax == Syntax::Json => Some(Node::Null),
                word @ ("true" | "false") => Some(Node::Text(word.into())),
                word => (word.trim_start_matches('-').starts_with(|c: char| c.is_ascii_digit()))
                    .then(|| Node::Text(word.into())),
            },
        }
    }

    fn member<T>(&mut self, close: u8, read: fn(&mut Self) -> Option<T>) -> Option<Option<T>> {
        self.skip_blanks();
        if self.eat(close) {
            return Some(None);
        }
        let member = read(self)?;
        self.skip_blanks();
        (self.eat(b',') || self.peek() == Some(close)).then_some(Some(member))
    }

    fn entry(&mut self) -> Option<Entry<'a>> {
        let key = match (self.peek()?, self.syntax) {
            (_, Syntax::Toml) => toml::key(self)?,
            (b'"' | b'\'', _) => self.string()?,
            (_, Syntax::Yaml) => yaml::plain(self, true).filter(|key| *key != "<<")?.into(),
            _ => return None,
        };
        self.skip_blanks();
        self.expect(if self.syntax == Syntax::Toml { b'=' } else { b':' })?;
        Some((key, self.value()?))
    }

    /// The string whose opening quote is next.
    pub fn string(&mut self) -> Option<Cow<'a, str>> {
        match self.rest() {
            [b'"', b'"', b'"', ..] | [b'\'', b'\'', b'\'', ..] if self.syntax == Syntax::Toml => {
                toml::long_string(self).map(Cow::Borrowed)
            }
            [b'"', ..] => self.double_quoted(),
            _ => self.single_quoted(),
        }
    }

    fn double_quoted(&mut self) -> Option<Cow<'a, str>> {
        let start = self.at;
        let mut has_escapes = false;
        self.at += 1;
        loop {
            self.at += memchr3(b'"', b'\\', b'\n', self.rest())?;
            if self.peek() != Some(b'\\') {
                break;
            }
            has_escapes = true;
            self.at = self.text.len().min(self.at + 2);
        }
        self.expect(b'"')?;
        if has_escapes {
            // The other syntaxes have all of JSON's escapes, and their own are rare.
            serde_json::from_str::<String>(&self.text[start..self.at]).ok().map(Cow::Owned)
        } else {
            Some(self.text[start + 1..self.at - 1].into())
        }
    }

    fn single_quoted(&mut self) -> Option<Cow<'a, str>> {
        self.expect(b'\'')?;
        let start = self.at;
        let mut has_escapes = false;
        loop {
            self.at += memchr2(b'\'', b'\n', self.rest())?;
            self.expect(b'\'')?;
            if self.syntax != Syntax::Yaml || !self.eat(b'\'') {
                break;
            }
            has_escapes = true;
        }
        let inner = &self.text[start..self.at - 1];
        match self.syntax {
            Syntax::Json => None,
            _ if has_escapes => Some(inner.replace("''", "'").into()),
            _ => Some(inner.into()),
        }
    }
}
