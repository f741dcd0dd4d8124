//! A list whose filters are its address's query, and the controls that change them.

use std::fmt::Display;
use std::str::FromStr;

use serde::Serialize;
use yew::prelude::*;

use super::{SearchBox, Select, chip_link, chip_menu};
use crate::i18n::t;
use crate::navigation::{self, with_query};

/// One filter of a query.
pub type Field<Q, T> = fn(&mut Q) -> &mut Option<T>;

#[derive(Clone, PartialEq)]
pub struct Filtered<Q> {
    /// The address without any filter.
    pub path: String,
    pub query: Q,
}

impl<Q: Clone + Serialize + 'static> Filtered<Q> {
    /// The address after a change.
    pub fn with(&self, change: impl FnOnce(&mut Q)) -> String {
        let mut query = self.query.clone();
        change(&mut query);
        with_query(&self.path, &query)
    }

    pub fn get<T>(&self, field: Field<Q, T>) -> Option<T> {
        field(&mut self.query.clone()).take()
    }

    fn address<T: 'static>(&self, field: Field<Q, T>) -> Callback<Option<T>, String> {
        let list = self.clone();
        Callback::from(move |value| list.with(|query| *field(query) = value))
    }

    pub fn search(&self, label: String, hint: String, field: Field<Q, String>) -> Html {
        html! { <SearchBox {label} {hint} searched={self.get(field)} address={self.address(field)} /> }
    }

    /// A chip that is on while the filter has `value`.
    pub fn choice<T: PartialEq>(&self, name: String, value: Option<T>, field: Field<Q, T>) -> Html {
        let is_on = self.get(field) == value;
        chip_link(name, None, self.with(|query| *field(query) = value), is_on)
    }

    /// A chip that turns the filter on, and off again.
    pub fn toggle(&self, name: String, field: Field<Q, bool>) -> Html {
        let is_on = self.get(field) == Some(true);
        chip_link(name, None, self.with(|query| *field(query) = (!is_on).then_some(true)), is_on)
    }

    pub fn menu<T: Display + FromStr + 'static>(
        &self,
        label: String,
        any: String,
        options: impl IntoIterator<Item = (T, String)>,
        field: Field<Q, T>,
    ) -> Html {
        let address = self.address(field);
        let choose = Callback::from(move |value: Option<String>| {
            navigation::go(&address.emit(value.and_then(|value| value.parse().ok())));
        });
        let chosen = self.get(field).map(|value| value.to_string());
        chip_menu(label, any, spelled(options), chosen.as_deref(), choose)
    }

    /// The first of `orders` is the default.
    pub fn sort<T: Display + FromStr + 'static>(
        &self,
        orders: impl IntoIterator<Item = (T, String)>,
        field: Field<Q, T>,
    ) -> Html {
        let (options, address) = (spelled(orders), self.address(field));
        let usual = options.first().map(|(order, _)| order.clone()).unwrap_or_default();
        let value = self.get(field).map_or_else(|| usual.clone(), |order| order.to_string());
        let onchange = move |order: String| {
            navigation::go(&address.emit(order.parse().ok().filter(|_| order != usual)));
        };
        html! { <Select id="sort" class="plain" label={t!("sort")} {options} {value} {onchange} /> }
    }
}

fn spelled<T: Display>(options: impl IntoIterator<Item = (T, String)>) -> Vec<(String, String)> {
    options.into_iter().map(|(value, name)| (value.to_string(), name)).collect()
}
