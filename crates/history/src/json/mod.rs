//! JSON that is borrowed from its record, and decoded only if it is used.
//!
//! Agents change their formats without notice, so a field of another type counts as absent.

mod skim;

use std::borrow::Cow;
use std::fmt;
use std::marker::PhantomData;

use jiff::Timestamp;
use serde::de::value::MapAccessDeserializer;
use serde::de::{Error, IgnoredAny, MapAccess, SeqAccess, Visitor};
use serde::{Deserialize, Deserializer};
pub(crate) use skim::parse;

/// Any value's own text; empty for one that is absent.
#[derive(Debug, Clone, Copy, Default, Deserialize)]
pub(crate) struct Raw<'a>(&'a str);

impl<'a> Raw<'a> {
    pub fn source(self) -> &'a str {
        self.0
    }

    /// A string with its escapes left in, which will do for a name or an id. Empty if it is none.
    pub fn word(self) -> &'a str {
        self.source().strip_prefix('"').and_then(|rest| rest.strip_suffix('"')).unwrap_or_default()
    }

    pub fn is_present(self) -> bool {
        !matches!(self.0, "" | "null")
    }

    pub fn is_true(self) -> bool {
        self.source() == "true"
    }

    pub fn parse<T: Deserialize<'a>>(self) -> Option<T> {
        self.is_present().then(|| parse(self.0))?
    }

    pub fn string(self) -> Option<Cow<'a, str>> {
        match self.parse::<Content<IgnoredAny>>()? {
            Content::Text(text) => Some(text),
            Content::List(_) => None,
        }
    }

    pub fn owned(self) -> Option<String> {
        self.string().map(Cow::into_owned)
    }

    pub fn time(self) -> Option<Timestamp> {
        self.word().parse().ok()
    }
}

/// What was said or printed. Most of it is never looked at, so it is decoded on demand.
#[derive(Debug, Clone, Default)]
pub struct Text<'a>(Form<'a>);

#[derive(Debug, Clone, Default)]
enum Form<'a> {
    #[default]
    Empty,
    Decoded(Cow<'a, str>),
    /// A string, or a list of objects with a `text`.
    Json(Raw<'a>),
    /// A string that holds a JSON object, whose `output` is the text.
    Wrapped(Raw<'a>),
}

#[derive(Default, Deserialize)]
#[serde(default)]
pub(crate) struct TextPart<'a> {
    #[serde(borrow)]
    pub text: Raw<'a>,
}

#[derive(Deserialize)]
struct Wrapper<'a> {
    #[serde(borrow)]
    output: Raw<'a>,
}

impl<'a> Text<'a> {
    pub(crate) fn wrapped(raw: Raw<'a>) -> Self {
        Self(Form::Wrapped(raw))
    }

    pub fn decode(&self) -> Cow<'_, str> {
        match &self.0 {
            Form::Empty => "".into(),
            Form::Decoded(text) => text.as_ref().into(),
            Form::Wrapped(raw) => {
                let text = raw.string().and_then(|it| parse::<Wrapper>(&it)?.output.owned());
                text.unwrap_or_default().into()
            }
            Form::Json(raw) => match raw.parse::<Content<Object<TextPart>>>() {
                Some(Content::Text(text)) => text,
                Some(Content::List(parts)) => {
                    let texts: Vec<_> = parts.iter().filter_map(|it| it.0.text.string()).collect();
                    texts.join("\n").into()
                }
                None => "".into(),
            },
        }
    }
}

impl<'a> From<Raw<'a>> for Text<'a> {
    fn from(raw: Raw<'a>) -> Self {
        Self(Form::Json(raw))
    }
}

impl<'a> From<Cow<'a, str>> for Text<'a> {
    fn from(text: Cow<'a, str>) -> Self {
        Self(Form::Decoded(text))
    }
}

/// A string or a list, as the content of a message is.
pub(crate) enum Content<'a, T> {
    Text(Cow<'a, str>),
    List(Vec<T>),
}

impl<'de: 'a, 'a, T: Deserialize<'de>> Deserialize<'de> for Content<'a, T> {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        // As bytes, since JavaScript cuts strings in the middle of a surrogate pair.
        deserializer.deserialize_bytes(ContentVisitor(PhantomData))
    }
}

struct ContentVisitor<'a, T>(PhantomData<Content<'a, T>>);

impl<'de: 'a, 'a, T: Deserialize<'de>> Visitor<'de> for ContentVisitor<'a, T> {
    type Value = Content<'a, T>;

    fn expecting(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        formatter.write_str("a string or a list")
    }

    fn visit_borrowed_bytes<E: Error>(self, bytes: &'de [u8]) -> Result<Self::Value, E> {
        Ok(Content::Text(lossy(bytes)))
    }

    fn visit_bytes<E: Error>(self, bytes: &[u8]) -> Result<Self::Value, E> {
        Ok(Content::Text(lossy(bytes).into_owned().into()))
    }

    fn visit_seq<A: SeqAccess<'de>>(self, mut list: A) -> Result<Self::Value, A::Error> {
        let items = std::iter::from_fn(|| list.next_element().transpose());
        items.collect::<Result<_, _>>().map(Content::List)
    }
}

/// The strict check is several times faster, and nearly always passes.
pub(crate) fn lossy(bytes: &[u8]) -> Cow<'_, str> {
    simdutf8::basic::from_utf8(bytes).map_or_else(|_| String::from_utf8_lossy(bytes), Cow::Borrowed)
}

/// An object, read in the same pass as its record. Any other value gives the default.
#[derive(Default)]
pub(crate) struct Object<T>(pub T);

impl<'de, T: Deserialize<'de> + Default> Deserialize<'de> for Object<T> {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        deserializer.deserialize_any(ObjectVisitor(PhantomData)).map(Self)
    }
}

struct ObjectVisitor<T>(PhantomData<T>);

macro_rules! give_default {
    ($($method:ident($($value:ty)?)),*) => {$(
        fn $method<E: Error>(self $(, _: $value)?) -> Result<T, E> {
            Ok(T::default())
        }
    )*};
}

impl<'de, T: Deserialize<'de> + Default> Visitor<'de> for ObjectVisitor<T> {
    type Value = T;

    fn expecting(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        formatter.write_str("any value")
    }

    fn visit_map<A: MapAccess<'de>>(self, map: A) -> Result<T, A::Error> {
        T::deserialize(MapAccessDeserializer::new(map))
    }

    fn visit_seq<A: SeqAccess<'de>>(self, list: A) -> Result<T, A::Error> {
        IgnoredAny.visit_seq(list).map(|_| T::default())
    }

    give_default! {
        visit_unit(), visit_bool(bool), visit_i64(i64), visit_u64(u64), visit_f64(f64),
        visit_str(&str)
    }
}
