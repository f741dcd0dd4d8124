//! Walks a record's objects and lists, and passes over all else without decoding it.
//!
//! Most of a history is source code in strings that nobody asks for. `serde_json` stops at each
//! of their escapes, which halves the readers' speed, so it is given only the values that are used.

use serde::de::value::BorrowedStrDeserializer;
use serde::de::{DeserializeSeed, Error as _, MapAccess, SeqAccess, Visitor};
use serde::{Deserialize, Deserializer, forward_to_deserialize_any};
use serde_json::{Error, Result};

/// As many bytes as are looked at in one step.
const BLOCK: usize = 32;

/// None if `text` is not one value of that type. What is passed over is not checked.
pub fn parse<'a, T: Deserialize<'a>>(text: &'a str) -> Option<T> {
    let mut skim = Skim { text, at: 0 };
    T::deserialize(&mut skim).ok().filter(|_| skim.peek().is_none())
}

struct Skim<'a> {
    text: &'a str,
    at: usize,
}

fn malformed() -> Error {
    Error::custom("malformed")
}

/// Whether each quote in a block, which comes with the two bytes before it, follows just one
/// backslash. It has no branch, so that it is vectorised.
fn goes_on(window: &[u8; BLOCK + 2]) -> bool {
    let mut may_end = 0;
    for index in 0..BLOCK {
        let (earlier, before, byte) = (window[index], window[index + 1], window[index + 2]);
        may_end |= u8::from((byte == b'"') & ((before != b'\\') | (earlier == b'\\')));
    }
    may_end == 0
}

/// The place after the quote that closes the string which opens at `open`.
fn string_end(bytes: &[u8], open: usize) -> Option<usize> {
    let mut at = open + 1;
    loop {
        while at
            .checked_sub(2)
            .and_then(|from| bytes.get(from..)?.first_chunk())
            .is_some_and(goes_on)
        {
            at += BLOCK;
        }
        at += memchr::memchr(b'"', bytes.get(at..)?)? + 1;
        let backslashes = bytes[..at - 1].iter().rev().take_while(|byte| **byte == b'\\').count();
        if backslashes % 2 == 0 {
            return Some(at);
        }
    }
}

impl<'a> Skim<'a> {
    fn peek(&mut self) -> Option<u8> {
        let rest = self.text.as_bytes().get(self.at..)?;
        let blanks = rest.iter().position(|byte| !byte.is_ascii_whitespace())?;
        self.at += blanks;
        Some(rest[blanks])
    }

    fn eat(&mut self, byte: u8) -> bool {
        let is_there = self.peek() == Some(byte);
        self.at += usize::from(is_there);
        is_there
    }

    /// The next value's text, however deeply it nests.
    fn value(&mut self) -> Result<&'a str> {
        self.peek().ok_or_else(malformed)?;
        let (bytes, start, mut depth) = (self.text.as_bytes(), self.at, 0_usize);
        while let Some(&byte) = bytes.get(self.at) {
            match byte {
                b',' | b':' | b'}' | b']' if depth == 0 => break,
                b'"' => self.at = string_end(bytes, self.at).ok_or_else(malformed)? - 1,
                b'{' | b'[' => depth += 1,
                b'}' | b']' => depth -= 1,
                _ => {}
            }
            self.at += 1;
            if depth == 0 && matches!(byte, b'"' | b'}' | b']') {
                break;
            }
        }
        let value = self.text.get(start..self.at).map(str::trim_ascii_end);
        value.filter(|value| depth == 0 && !value.is_empty()).ok_or_else(malformed)
    }
}

impl<'de> Deserializer<'de> for &mut Skim<'de> {
    type Error = Error;

    fn deserialize_any<V: Visitor<'de>>(self, visitor: V) -> Result<V::Value> {
        if self.eat(b'{') {
            return visitor.visit_map(Members { skim: self, close: b'}', is_first: true });
        }
        if self.eat(b'[') {
            return visitor.visit_seq(Members { skim: self, close: b']', is_first: true });
        }
        let value = self.value()?;
        match value.strip_prefix('"').and_then(|rest| rest.strip_suffix('"')) {
            Some(plain) if !plain.contains('\\') => visitor.visit_borrowed_str(plain),
            _ => serde_json::Deserializer::from_str(value).deserialize_any(visitor),
        }
    }

    fn deserialize_bytes<V: Visitor<'de>>(self, visitor: V) -> Result<V::Value> {
        match self.peek() {
            Some(b'"') => {
                serde_json::Deserializer::from_str(self.value()?).deserialize_bytes(visitor)
            }
            _ => self.deserialize_any(visitor),
        }
    }

    fn deserialize_option<V: Visitor<'de>>(self, visitor: V) -> Result<V::Value> {
        match self.peek() {
            Some(b'n') => self.value().and_then(|_| visitor.visit_none()),
            _ => visitor.visit_some(self),
        }
    }

    /// Gives a newtype the value's own text, which is how a `Raw` is made.
    fn deserialize_newtype_struct<V: Visitor<'de>>(self, _: &str, visitor: V) -> Result<V::Value> {
        visitor.visit_newtype_struct(BorrowedStrDeserializer::new(self.value()?))
    }

    fn deserialize_ignored_any<V: Visitor<'de>>(self, visitor: V) -> Result<V::Value> {
        self.value().and_then(|_| visitor.visit_unit())
    }

    forward_to_deserialize_any! {
        bool i8 i16 i32 i64 u8 u16 u32 u64 f32 f64 char str string byte_buf unit unit_struct seq
        tuple tuple_struct map struct enum identifier
    }
}

struct Members<'s, 'a> {
    skim: &'s mut Skim<'a>,
    close: u8,
    is_first: bool,
}

impl<'de> SeqAccess<'de> for Members<'_, 'de> {
    type Error = Error;

    fn next_element_seed<T: DeserializeSeed<'de>>(&mut self, seed: T) -> Result<Option<T::Value>> {
        if self.skim.eat(self.close) {
            return Ok(None);
        }
        match std::mem::take(&mut self.is_first) || self.skim.eat(b',') {
            true => seed.deserialize(&mut *self.skim).map(Some),
            false => Err(malformed()),
        }
    }
}

impl<'de> MapAccess<'de> for Members<'_, 'de> {
    type Error = Error;

    fn next_key_seed<K: DeserializeSeed<'de>>(&mut self, seed: K) -> Result<Option<K::Value>> {
        self.next_element_seed(seed)
    }

    fn next_value_seed<V: DeserializeSeed<'de>>(&mut self, seed: V) -> Result<V::Value> {
        if self.skim.eat(b':') { seed.deserialize(&mut *self.skim) } else { Err(malformed()) }
    }
}

#[cfg(test)]
mod tests {
    use std::collections::BTreeMap;

    use proptest::prelude::*;
    use proptest::test_runner::{Config, RngSeed};
    use serde_json::{Value, json};

    use super::*;
    use crate::json::Raw;

    proptest! {
        #![proptest_config(Config { rng_seed: RngSeed::Fixed(8), failure_persistence: None, ..Config::default() })]

        #[test]
        fn it_agrees_with_serde_json(text in r#"([\\"é{}\],:\n]{0,5}x{0,40}){0,12}"#, cut: prop::sample::Index) {
            let value = json!({ "a": text, "b": [{ "c": text }, -1.5, [null]], "d": true });
            for source in [value.to_string(), format!("{value:#}")] {
                prop_assert_eq!(parse::<Value>(&source), Some(value.clone()));
                for (key, raw) in parse::<BTreeMap<&str, Raw>>(&source).unwrap() {
                    prop_assert_eq!(&serde_json::from_str::<Value>(raw.source()).unwrap(), &value[key]);
                }
                let half = &source[..source.floor_char_boundary(cut.index(source.len()))];
                prop_assert!(parse::<BTreeMap<&str, Raw>>(half).is_none());
            }
        }
    }
}
