//! A value of any syntax. Whatever is missing, or of another shape, reads as empty.

use std::borrow::Cow;
use std::fmt;
use std::ops::Index;

use serde::de::{Deserialize, Deserializer, MapAccess, SeqAccess, Visitor};

pub type Entry<'a> = (Cow<'a, str>, Node<'a>);

#[derive(Debug, Clone, Default, PartialEq)]
pub enum Node<'a> {
    #[default]
    Null,
    /// Numbers and booleans too.
    Text(Cow<'a, str>),
    List(Vec<Node<'a>>),
    /// In the order written.
    Map(Vec<Entry<'a>>),
}

impl<'a> Node<'a> {
    pub fn text(&self) -> Option<&str> {
        if let Self::Text(text) = self { Some(text) } else { None }
    }

    pub fn is_true(&self) -> bool {
        self.text() == Some("true")
    }

    pub fn exists(&self) -> bool {
        !matches!(self, Self::Null)
    }

    pub fn items(&self) -> &[Self] {
        if let Self::List(items) = self { items } else { &[] }
    }

    pub fn texts(&self) -> impl Iterator<Item = &str> {
        self.items().iter().filter_map(Self::text)
    }

    pub fn entries(&self) -> impl Iterator<Item = (&str, &Self)> {
        let entries = if let Self::Map(entries) = self { entries.as_slice() } else { &[] };
        entries.iter().map(|(key, value)| (key.as_ref(), value))
    }
}

/// A search, so only for maps with few keys, or for few lookups. Of equal keys the last counts.
impl Index<&str> for Node<'_> {
    type Output = Self;

    fn index(&self, key: &str) -> &Self {
        static NULL: Node<'static> = Node::Null;
        let Self::Map(entries) = self else { return &NULL };
        entries.iter().rfind(|(found, _)| found == key).map_or(&NULL, |(_, value)| value)
    }
}

impl<'de> Deserialize<'de> for Node<'static> {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        deserializer.deserialize_any(AnyValue)
    }
}

struct AnyValue;

fn written<E>(value: impl ToString) -> Result<Node<'static>, E> {
    Ok(Node::Text(value.to_string().into()))
}

impl<'de> Visitor<'de> for AnyValue {
    type Value = Node<'static>;

    fn expecting(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.write_str("any value")
    }

    fn visit_unit<E>(self) -> Result<Self::Value, E> {
        Ok(Node::Null)
    }

    fn visit_none<E>(self) -> Result<Self::Value, E> {
        Ok(Node::Null)
    }

    fn visit_bool<E>(self, value: bool) -> Result<Self::Value, E> {
        written(value)
    }

    fn visit_i64<E>(self, value: i64) -> Result<Self::Value, E> {
        written(value)
    }

    fn visit_u64<E>(self, value: u64) -> Result<Self::Value, E> {
        written(value)
    }

    fn visit_f64<E>(self, value: f64) -> Result<Self::Value, E> {
        written(format!("{value:?}"))
    }

    fn visit_str<E>(self, value: &str) -> Result<Self::Value, E> {
        written(value)
    }

    fn visit_seq<A: SeqAccess<'de>>(self, mut list: A) -> Result<Self::Value, A::Error> {
        let items = std::iter::from_fn(|| list.next_element().transpose());
        items.collect::<Result<_, _>>().map(Node::List)
    }

    fn visit_map<A: MapAccess<'de>>(self, mut map: A) -> Result<Self::Value, A::Error> {
        let mut entries = Vec::new();
        while let Some((key, value)) = map.next_entry::<String, _>()? {
            entries.push((key.into(), value));
        }
        Ok(Node::Map(entries))
    }
}
