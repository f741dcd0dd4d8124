//! A change to settings, whatever their format.

use serde_json::{Map, Value as Json, json};

use super::error::Fault;
use crate::value::Value;

/// The tables on the way to `name` are made if they are missing.
#[derive(Debug, Clone)]
pub struct Change {
    pub tables: Vec<String>,
    pub name: String,
    pub action: Action,
}

#[derive(Debug, Clone)]
pub enum Action {
    Set(Value),
    Remove,
    /// Adds to the end of a list that lacks it.
    Include(String),
    /// Takes out of a list.
    Exclude(String),
    /// Adds to the end of a list.
    Append(Value),
    /// Changes the element of a list that has this index.
    At(usize, Element),
}

#[derive(Debug, Clone)]
pub enum Element {
    Replace(Value),
    Remove,
    /// Takes the element with this index out of the list that it has under this name.
    RemoveFrom(&'static str, usize),
}

impl Element {
    fn apply(&self, list: &mut Vec<Json>, index: usize) -> Option<()> {
        let element = list.get_mut(index)?;
        match self {
            Self::Replace(value) => *element = json!(value),
            Self::Remove => drop(list.remove(index)),
            Self::RemoveFrom(name, inner) => {
                return Self::Remove.apply(element.get_mut(name)?.as_array_mut()?, *inner);
            }
        }
        Some(())
    }
}

impl Change {
    pub fn new(tables: &[&str], name: &str, action: Action) -> Self {
        let tables = tables.iter().map(|table| (*table).to_owned()).collect();
        Self { tables, name: name.to_owned(), action }
    }

    /// Makes it in the meaning of a file, and tells whether anything changed.
    pub fn apply(&self, settings: &mut Json) -> Result<bool, Fault> {
        let present = self.tables.iter().fold(&*settings, |it, table| &it[table]).get(&self.name);
        let lists = |item: &str| {
            present.and_then(Json::as_array).is_some_and(|list| list.iter().any(|it| it == item))
        };
        let is_needed = match &self.action {
            Action::Set(value) => present != Some(&json!(value)),
            Action::Remove => present.is_some(),
            Action::Include(item) => !lists(item),
            Action::Exclude(item) => lists(item),
            Action::Append(_) | Action::At(..) => true,
        };
        if !is_needed {
            return Ok(false);
        }
        let table = self.table_in(settings)?;
        match &self.action {
            Action::Set(value) => drop(table.insert(self.name.clone(), json!(value))),
            Action::Remove => drop(table.remove(&self.name)),
            Action::Include(item) => self.list_in(table)?.push(json!(item)),
            Action::Exclude(item) => self.list_in(table)?.retain(|it| it != item),
            Action::Append(value) => self.list_in(table)?.push(json!(value)),
            Action::At(index, change) => {
                change.apply(self.list_in(table)?, *index).ok_or(Fault::Entangled)?;
            }
        }
        Ok(true)
    }

    fn table_in<'a>(&self, settings: &'a mut Json) -> Result<&'a mut Map<String, Json>, Fault> {
        let misshapen = |place: String| Fault::Shape { place, expected: "a table of settings" };
        let mut table = settings.as_object_mut().ok_or_else(|| misshapen("its content".into()))?;
        for name in &self.tables {
            let inner = filled(table, name, json!({})).as_object_mut();
            table = inner.ok_or_else(|| misshapen(format!("`{name}`")))?;
        }
        Ok(table)
    }

    fn list_in<'a>(&self, table: &'a mut Map<String, Json>) -> Result<&'a mut Vec<Json>, Fault> {
        let list = filled(table, &self.name, json!([])).as_array_mut();
        list.ok_or_else(|| Fault::Shape { place: format!("`{}`", self.name), expected: "a list" })
    }
}

/// A null holds nothing that could be lost.
fn filled<'a>(table: &'a mut Map<String, Json>, name: &str, empty: Json) -> &'a mut Json {
    let value = table.entry(name).or_insert(Json::Null);
    if value.is_null() {
        *value = empty;
    }
    value
}
