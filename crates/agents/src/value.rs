//! A setting's value. Unlike serde_json's, its tables keep their order.

use serde::Serialize;

#[derive(Debug, Clone, PartialEq, Serialize)]
#[serde(untagged)]
pub enum Value {
    Flag(bool),
    #[cfg(not(target_family = "wasm"))]
    Number(u32),
    Text(String),
    List(Vec<Value>),
    #[serde(serialize_with = "in_order")]
    Table(Vec<(String, Value)>),
}

fn in_order<S: serde::Serializer>(fields: &[(String, Value)], to: S) -> Result<S::Ok, S::Error> {
    to.collect_map(fields.iter().map(|(name, value)| (name, value)))
}

impl From<&str> for Value {
    fn from(text: &str) -> Self {
        Self::Text(text.to_owned())
    }
}

impl Value {
    pub fn table<'a>(fields: impl IntoIterator<Item = (&'a str, Self)>) -> Self {
        Self::Table(fields.into_iter().map(|(name, value)| (name.to_owned(), value)).collect())
    }

    /// On one line. The names in a table must need no quotes.
    pub fn to_toml(&self) -> String {
        match self {
            Self::Flag(flag) => flag.to_string(),
            #[cfg(not(target_family = "wasm"))]
            Self::Number(number) => number.to_string(),
            Self::List(items) => {
                format!("[{}]", Vec::from_iter(items.iter().map(Self::to_toml)).join(", "))
            }
            // JSON's strings are TOML's, but for this one character.
            Self::Text(text) => serde_json::json!(text).to_string().replace('\x7f', "\\u007f"),
            Self::Table(fields) => {
                let pairs = fields.iter().map(|(name, it)| format!("{name} = {}", it.to_toml()));
                format!("{{ {} }}", Vec::from_iter(pairs).join(", "))
            }
        }
    }
}
