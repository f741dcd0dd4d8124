//! A tool's arguments, described once: for its schema, and for refusals that name the field.

use hangar_memory::untrusted::inline;
use serde_json::{Map, Value, json};

use crate::authorship::too_long;
use crate::http::error::{ApiError, ApiResult};

const MAX_PATH_CHARS: usize = 4096;

#[derive(Clone, Copy)]
pub enum Shape {
    /// Of at most so many characters.
    Text(usize),
    /// A path, an id or a cursor: text whose cap is not worth a place in the schema.
    Name,
    Word(&'static [&'static str]),
    Flag,
    Count,
    /// At most so many.
    Paths(usize),
}

pub struct Field {
    pub name: &'static str,
    shape: Shape,
    about: &'static str,
    is_required: bool,
}

impl Field {
    pub const fn optional(name: &'static str, shape: Shape, about: &'static str) -> Self {
        Self { name, shape, about, is_required: false }
    }

    pub const fn required(name: &'static str, shape: Shape, about: &'static str) -> Self {
        Self { name, shape, about, is_required: true }
    }

    fn schema(&self) -> Value {
        let mut schema = match self.shape {
            Shape::Text(most) => json!({ "type": "string", "maxLength": most }),
            Shape::Name => json!({ "type": "string" }),
            Shape::Word(words) => json!({ "type": "string", "enum": words }),
            Shape::Flag => json!({ "type": "boolean" }),
            Shape::Count => json!({ "type": "integer" }),
            Shape::Paths(most) => {
                json!({ "type": "array", "items": { "type": "string" }, "maxItems": most })
            }
        };
        if !self.about.is_empty() {
            schema["description"] = self.about.into();
        }
        schema
    }

    fn check(&self, value: &Value) -> ApiResult<()> {
        let within = |text: &str, most| match text.trim().chars().count() {
            length if length > most => Err(too_long(self.name, length, most)),
            _ => Ok(()),
        };
        let takes = match (self.shape, value) {
            (Shape::Text(most), Value::String(text)) => return within(text, most),
            (Shape::Name, Value::String(text)) if !text.contains('\0') => {
                return within(text, MAX_PATH_CHARS);
            }
            (Shape::Word(words), Value::String(word)) if words.contains(&&**word) => return Ok(()),
            (Shape::Flag, Value::Bool(_)) => return Ok(()),
            (Shape::Count, Value::Number(number)) if number.is_u64() => return Ok(()),
            (Shape::Paths(most), Value::Array(paths))
                if paths.len() <= most && paths.iter().all(Value::is_string) =>
            {
                return Ok(());
            }
            (Shape::Text(_), _) => "a string".to_owned(),
            (Shape::Name, _) => "a string without NUL".to_owned(),
            (Shape::Word(words), _) => format!("one of {}", words.join(", ")),
            (Shape::Flag, _) => "true or false".to_owned(),
            (Shape::Count, _) => "a whole number from 0".to_owned(),
            (Shape::Paths(most), _) => format!("a list of at most {most} strings"),
        };
        Err(refused(self.name, &format!("it takes {takes}")))
    }
}

pub fn refused(field: &str, cause: &str) -> ApiError {
    ApiError::invalid(field, cause).with_hint("Correct it and call again")
}

pub fn schema(fields: &[&Field]) -> Map<String, Value> {
    let properties = fields.iter().map(|field| (field.name.to_owned(), field.schema()));
    let required = fields.iter().filter(|field| field.is_required).map(|field| field.name);
    let required: Vec<&str> = required.collect();
    let mut schema = Map::new();
    schema.insert("type".into(), "object".into());
    schema.insert("properties".into(), Value::Object(properties.collect()));
    schema.extend((!required.is_empty()).then(|| ("required".into(), required.into())));
    schema
}

/// Arguments that have their fields' shapes.
pub struct Arguments(Map<String, Value>);

impl Arguments {
    /// Null and blank count as absent: some models send every field.
    pub fn check(fields: &[&Field], mut given: Map<String, Value>) -> ApiResult<Self> {
        if let Some(unknown) = given.keys().find(|name| fields.iter().all(|it| it.name != *name)) {
            let known: Vec<&str> = fields.iter().map(|field| field.name).collect();
            return Err(ApiError::invalid(inline(unknown), "this tool has no such argument")
                .with_hint(format!("Call again without it. It takes {}", known.join(", "))));
        }
        given.retain(|_, value| {
            !value.is_null() && value.as_str().is_none_or(|text| !text.trim().is_empty())
        });
        for field in fields {
            match given.get(field.name) {
                Some(value) => field.check(value)?,
                None if field.is_required => return Err(refused(field.name, "it is required")),
                None => {}
            }
        }
        Ok(Self(given))
    }

    pub fn text(&self, name: &str) -> Option<&str> {
        self.0.get(name)?.as_str().map(str::trim)
    }

    pub fn required(&self, name: &str) -> &str {
        self.text(name).unwrap_or_default()
    }

    pub fn flag(&self, name: &str) -> bool {
        self.0.get(name) == Some(&Value::Bool(true))
    }

    pub fn count(&self, name: &str) -> Option<usize> {
        self.0.get(name)?.as_u64().map(|count| usize::try_from(count).unwrap_or(usize::MAX))
    }

    pub fn paths(&self, name: &str) -> impl Iterator<Item = &str> {
        self.0.get(name).and_then(Value::as_array).into_iter().flatten().filter_map(Value::as_str)
    }
}
