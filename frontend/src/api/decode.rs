//! Reads a reply into its type, with as little code for each type as can be.
//!
//! serde_json's own readers, of text and of values, let a struct come as an array too, and the text
//! one inlines its parser into each. For the API's hundreds of types that is a tenth of the
//! download. This one walks a parsed value, and asks each type only for the shape that it has.

use serde::de::value::{BorrowedStrDeserializer, MapAccessDeserializer};
use serde::de::{DeserializeOwned, DeserializeSeed, Error as _, MapAccess, SeqAccess, Visitor};
use serde::{Deserializer, forward_to_deserialize_any};
use serde_json::{Error, Result, Value, map};

pub fn from_str<T: DeserializeOwned>(json: &str) -> Result<T> {
    T::deserialize(Part(&json.parse()?))
}

#[derive(Clone, Copy)]
struct Part<'de>(&'de Value);

impl<'de> Part<'de> {
    fn is_not(self, wanted: &str) -> Error {
        Error::custom(format!("expected {wanted}, and found {:.60}", self.0.to_string()))
    }

    fn text(self) -> Result<&'de str> {
        self.0.as_str().ok_or_else(|| self.is_not("text"))
    }

    fn items(self) -> Result<Items<'de>> {
        self.0.as_array().map(|items| Items(items.iter())).ok_or_else(|| self.is_not("a list"))
    }

    fn entries(self) -> Result<Entries<'de>> {
        let entries = self.0.as_object().ok_or_else(|| self.is_not("an object"))?;
        Ok(Entries { rest: entries.iter(), value: &Value::Null })
    }
}

/// Methods that hand the visitor one kind of thing.
macro_rules! only {
    ($($($method:ident)+ => $visit:ident($read:expr);)*) => {$($(
        fn $method<V: Visitor<'de>>(self, visitor: V) -> Result<V::Value> {
            let read: fn(Self) -> Result<_> = $read;
            visitor.$visit(read(self)?)
        }
    )+)*};
}

impl<'de> Deserializer<'de> for Part<'de> {
    type Error = Error;

    only! {
        deserialize_bool => visit_bool(|it| it.0.as_bool().ok_or_else(|| it.is_not("true or false")));
        deserialize_u8 deserialize_u16 deserialize_u32 deserialize_u64 => visit_u64(|it| it.0.as_u64().ok_or_else(|| it.is_not("a count")));
        deserialize_i8 deserialize_i16 deserialize_i32 deserialize_i64 => visit_i64(|it| it.0.as_i64().ok_or_else(|| it.is_not("a whole number")));
        deserialize_f32 deserialize_f64 => visit_f64(|it| it.0.as_f64().ok_or_else(|| it.is_not("a number")));
        deserialize_char deserialize_str deserialize_string deserialize_identifier => visit_str(Self::text);
        deserialize_seq => visit_seq(Self::items);
        deserialize_map => visit_map(Self::entries);
    }

    forward_to_deserialize_any! { bytes byte_buf unit unit_struct tuple_struct }

    fn deserialize_any<V: Visitor<'de>>(self, visitor: V) -> Result<V::Value> {
        match self.0 {
            Value::Null => visitor.visit_unit(),
            Value::Bool(value) => visitor.visit_bool(*value),
            Value::Number(number) if number.is_u64() => self.deserialize_u64(visitor),
            Value::Number(number) if number.is_i64() => self.deserialize_i64(visitor),
            Value::Number(_) => self.deserialize_f64(visitor),
            Value::String(text) => visitor.visit_borrowed_str(text),
            Value::Array(_) => self.deserialize_seq(visitor),
            Value::Object(_) => self.deserialize_map(visitor),
        }
    }

    fn deserialize_option<V: Visitor<'de>>(self, visitor: V) -> Result<V::Value> {
        if self.0.is_null() { visitor.visit_none() } else { visitor.visit_some(self) }
    }

    fn deserialize_newtype_struct<V: Visitor<'de>>(self, _: &str, visitor: V) -> Result<V::Value> {
        visitor.visit_newtype_struct(self)
    }

    fn deserialize_tuple<V: Visitor<'de>>(self, _: usize, visitor: V) -> Result<V::Value> {
        self.deserialize_seq(visitor)
    }

    fn deserialize_struct<V: Visitor<'de>>(
        self,
        _: &str,
        _: &[&str],
        visitor: V,
    ) -> Result<V::Value> {
        self.deserialize_map(visitor)
    }

    fn deserialize_enum<V: Visitor<'de>>(
        self,
        _: &str,
        _: &[&str],
        visitor: V,
    ) -> Result<V::Value> {
        match self.0 {
            Value::String(word) => visitor.visit_enum(BorrowedStrDeserializer::new(word)),
            _ => visitor.visit_enum(MapAccessDeserializer::new(self.entries()?)),
        }
    }

    fn deserialize_ignored_any<V: Visitor<'de>>(self, visitor: V) -> Result<V::Value> {
        visitor.visit_unit()
    }
}

struct Items<'de>(std::slice::Iter<'de, Value>);

impl<'de> SeqAccess<'de> for Items<'de> {
    type Error = Error;

    fn next_element_seed<S: DeserializeSeed<'de>>(&mut self, seed: S) -> Result<Option<S::Value>> {
        self.0.next().map(|item| seed.deserialize(Part(item))).transpose()
    }
}

struct Entries<'de> {
    rest: map::Iter<'de>,
    /// That of the key which was read last.
    value: &'de Value,
}

impl<'de> Entries<'de> {
    #[inline(never)]
    fn next_name(&mut self) -> Option<&'de str> {
        let name;
        (name, self.value) = self.rest.next()?;
        Some(name)
    }
}

impl<'de> MapAccess<'de> for Entries<'de> {
    type Error = Error;

    fn next_key_seed<S: DeserializeSeed<'de>>(&mut self, seed: S) -> Result<Option<S::Value>> {
        self.next_name()
            .map(|name| seed.deserialize(BorrowedStrDeserializer::new(name)))
            .transpose()
    }

    fn next_value_seed<S: DeserializeSeed<'de>>(&mut self, seed: S) -> Result<S::Value> {
        seed.deserialize(Part(self.value))
    }
}

#[cfg(test)]
mod tests {
    use std::collections::BTreeMap;
    use std::fmt::Debug;

    use jiff::Timestamp;
    use serde::Deserialize;

    use super::*;

    #[derive(Debug, PartialEq, Eq, PartialOrd, Ord, Deserialize)]
    enum Word {
        One,
        #[serde(other)]
        Other,
    }

    #[derive(Debug, PartialEq, Deserialize)]
    #[serde(tag = "kind")]
    enum Tagged {
        Plain,
        Counted { count: Option<u32>, change: i64, share: f64 },
    }

    #[derive(Debug, PartialEq, Deserialize)]
    enum Wrapped {
        Not(Box<Wrapped>),
        Pair(u8, String),
        Named { word: Word },
    }

    #[derive(Debug, PartialEq, Deserialize)]
    struct Id(i64);

    #[derive(Debug, PartialEq, Deserialize)]
    struct Record {
        id: Id,
        at: Option<Timestamp>,
        #[serde(default)]
        words: BTreeMap<Word, (bool, f32)>,
        #[serde(flatten)]
        tagged: Tagged,
    }

    #[track_caller]
    fn agrees<T: DeserializeOwned + PartialEq + Debug>(good: &[&str], bad: &[&str]) {
        for json in good {
            assert_eq!(from_str::<T>(json).unwrap(), serde_json::from_str(json).unwrap());
        }
        for json in bad {
            assert!(
                from_str::<T>(json).is_err() && serde_json::from_str::<T>(json).is_err(),
                "{json}"
            );
        }
    }

    #[test]
    fn every_shape_reads_as_serde_json_reads_it() {
        agrees::<Vec<Word>>(&[r#"["One", "later"]"#, "[]"], &["{}", "[1]", "[", "null"]);
        agrees::<Option<u8>>(&["255", "null"], &["256", "-1", "1.5", "\"1\""]);
        agrees::<(u64, i64, f64, ())>(
            &["[18446744073709551615, -9007199254740993, 2, null]"],
            &["[1]"],
        );
        agrees::<Value>(&[r#"{"a": [null, true, -1, 1.5, "ñ"]}"#], &[""]);
        agrees::<Wrapped>(
            &[r#"{"Not": {"Pair": [1, "a"]}}"#, r#"{"Named": {"word": "One", "new": [1]}}"#],
            &[r#""Not""#, r#"{"Named": {}}"#],
        );
        agrees::<Record>(
            &[
                r#"{"id": -1, "kind": "Plain", "new": {"a": 1}}"#,
                r#"{"id": 2, "at": "2027-01-01T00:00:00Z", "words": {"One": [true, 1]}, "kind": "Counted", "count": null, "change": -3, "share": 1}"#,
            ],
            &[
                r#"{"kind": "Plain"}"#,
                r#"{"id": 1, "at": "soon", "kind": "Plain"}"#,
                r#"{"id": 1, "kind": "Later"}"#,
            ],
        );
    }
}
