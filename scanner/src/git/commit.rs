//! A commit object's fields, read as leniently as git reads them: old histories hold malformed
//! names and dates.

use std::ops::RangeInclusive;
use std::sync::LazyLock;

use encoding_rs::Encoding;
use gix::ObjectId;
use gix::bstr::{ByteSlice, Finder};
use hangar_catalog::text;
use jiff::Timestamp;

use crate::files::encoding;

const MOST_TEXT_CHARS: usize = 200;
/// From the year 1 to 9999.
const POSSIBLE_SECONDS: RangeInclusive<i64> = -62_135_596_800..=253_402_000_000;

#[derive(Debug, Default)]
pub struct RawCommit<'a> {
    pub author: Person<'a>,
    pub committer: Person<'a>,
    /// The committer's date in Unix seconds; zero if it is impossible.
    pub seconds: i64,
    pub message: &'a [u8],
    /// The consecutive `parent` lines.
    parents: &'a [u8],
    encoding: Option<&'static Encoding>,
}

#[derive(Debug, Default, Clone, Copy)]
pub struct Person<'a> {
    pub name: &'a [u8],
    pub email: &'a [u8],
}

impl<'a> Person<'a> {
    /// Reads `Name <email>`, and gives what follows it.
    pub fn parse(line: &'a [u8]) -> (Self, &'a [u8]) {
        let (name, rest) = split_at_byte(line, b'<').unwrap_or((line, b""));
        let (email, rest) = split_at_byte(rest, b'>').unwrap_or((rest, b""));
        (Self { name: name.trim_ascii(), email: email.trim_ascii() }, rest)
    }
}

impl<'a> RawCommit<'a> {
    pub fn parse(object: &'a [u8]) -> Self {
        static BLANK_LINE: LazyLock<Finder<'_>> = LazyLock::new(|| Finder::new("\n\n"));
        let (header, message) = match BLANK_LINE.find(object) {
            Some(end) => (&object[..end], &object[end + 2..]),
            None => (object, &b""[..]),
        };
        let mut commit = Self { message, ..Self::default() };
        commit.parents = split_at_byte(header, b'\n').map_or(b"", |(_tree, rest)| rest);
        for line in commit.parents.lines() {
            if let Some(author) = line.strip_prefix(b"author ") {
                commit.author = Person::parse(author).0;
            } else if let Some(committer) = line.strip_prefix(b"committer ") {
                commit.committer = Person::parse(committer).0;
                commit.seconds = seconds(committer).unwrap_or(0);
            } else if let Some(label) = line.strip_prefix(b"encoding ") {
                commit.encoding = Encoding::for_label(label);
            } else if line.starts_with(b"gpgsig") {
                break;
            }
        }
        commit
    }

    /// None stands for an id that is malformed.
    pub fn parents(&self) -> impl Iterator<Item = Option<ObjectId>> {
        let ids = self.parents.lines().map_while(|line| line.strip_prefix(b"parent "));
        ids.map(|hex| ObjectId::from_hex(hex).ok())
    }

    pub fn subject(&self) -> String {
        self.text(self.message.trim_ascii_start().lines().next().unwrap_or_default())
    }

    /// One of this commit's fields, fit to show.
    pub fn text(&self, field: &[u8]) -> String {
        let decoded = match self.encoding {
            Some(declared) => declared.decode_without_bom_handling(field).0.into_owned(),
            None => encoding::utf8_or_latin1(field),
        };
        text::shorten(&text::one_line(&decoded), MOST_TEXT_CHARS)
    }
}

/// `split_once_str` sets up a substring search on each call, which shows over a long history.
fn split_at_byte(text: &[u8], byte: u8) -> Option<(&[u8], &[u8])> {
    text.find_byte(byte).map(|at| (&text[..at], &text[at + 1..]))
}

fn seconds(signature: &[u8]) -> Option<i64> {
    let date = signature[signature.rfind_byte(b'>')? + 1..].trim_ascii_start();
    let digits = date.split(|byte| *byte == b' ').next()?;
    digits.to_str().ok()?.parse().ok().filter(|seconds| POSSIBLE_SECONDS.contains(seconds))
}

pub fn timestamp(seconds: i64) -> Timestamp {
    Timestamp::from_second(seconds).unwrap_or_default()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn malformed_signatures_still_read() {
        let commit = RawCommit::parse(
            b"tree 0\nauthor No Address 12 +0000\ncommitter <a@example.com> 99999999999999 +0\n\n\nFix\0\n",
        );
        assert_eq!((commit.author.email, commit.seconds), (&b""[..], 0));
        assert_eq!((commit.subject().as_str(), commit.parents().count()), ("Fix", 0));
    }

    #[test]
    fn a_declared_encoding_is_followed() {
        let commit = RawCommit::parse(b"tree 0\nencoding Shift_JIS\n\n\x93\xfa\x96\x7b");
        assert_eq!(commit.subject(), "日本");
    }
}
