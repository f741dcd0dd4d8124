//! The lines that open and close an offer, and the hash that identifies its text.

use sha2::{Digest, Sha256};

const WORD: &str = "hangar-memory";
/// `o-` and ten letters or digits.
const ID_CHARS: usize = 12;
const HASH_CHARS: usize = 16;

pub fn sha256(text: &str) -> String {
    hex::encode(Sha256::digest(text))
}

pub fn begin(id: &str, content_hash: &str) -> String {
    format!("{WORD} {id} {content_hash:.HASH_CHARS$} begin")
}

pub fn end(id: &str) -> String {
    format!("{WORD} {id} end")
}

/// Only this shape leaves a machine, so a line that imitates a marker carries no words out.
pub fn is_id(text: &str) -> bool {
    let is_plain = |byte: u8| byte.is_ascii_lowercase() || byte.is_ascii_digit();
    text.len() == ID_CHARS && text.strip_prefix("o-").is_some_and(|rest| rest.bytes().all(is_plain))
}

#[derive(Debug, PartialEq)]
pub(crate) enum Marker<'a> {
    Begin(&'a str),
    End(&'a str),
}

pub(crate) fn parse(line: &str) -> Option<Marker<'_>> {
    let rest = line.strip_prefix(WORD)?.strip_prefix(' ')?;
    let (id, rest) = rest.split_once(' ').filter(|(id, _)| is_id(id))?;
    match rest.split_once(' ') {
        None if rest == "end" => Some(Marker::End(id)),
        Some((hash, "begin")) if hash.len() == HASH_CHARS => Some(Marker::Begin(id)),
        _ => None,
    }
}
