//! What the Projects screen shows, as its address says.

use hangar_api::projects::ProjectQuery;
use yew_router::Routable;

use crate::navigation::{Parameters, with_query};
use crate::route::Route;

#[derive(Debug, Clone, Copy, Default, PartialEq)]
pub enum Layout {
    #[default]
    Grid,
    List,
}

#[derive(Debug, Clone, Default, PartialEq)]
pub struct Listing {
    pub query: ProjectQuery,
    pub layout: Layout,
}

impl From<&Parameters> for Listing {
    fn from(parameters: &Parameters) -> Self {
        let query = ProjectQuery {
            q: parameters.get("q"),
            state: parameters.get("state"),
            attention: parameters.switch("attention"),
            language: parameters.get("language"),
            technology: parameters.get("technology"),
            category: parameters.get("category"),
            mine: parameters.get("mine"),
            copies: parameters.switch("copies"),
            favourite: parameters.switch("favourite"),
            agent: parameters.get("agent"),
            machine: parameters.get("machine"),
            sort: parameters.get("sort"),
            ..ProjectQuery::default()
        };
        let is_list = parameters.get::<String>("view").is_some_and(|view| view == "list");
        Self { query, layout: if is_list { Layout::List } else { Layout::Grid } }
    }
}

impl Listing {
    pub fn address(&self) -> String {
        let address = with_query(&Route::Catalog.to_path(), &self.query);
        match self.layout {
            Layout::Grid => address,
            Layout::List => with_query(&address, &[("view", "list")]),
        }
    }

    /// The address of this listing after a change.
    pub fn with(&self, change: impl FnOnce(&mut ProjectQuery)) -> String {
        let mut changed = self.clone();
        change(&mut changed.query);
        changed.address()
    }

    /// Every project, in the same order and layout.
    pub fn unfiltered(&self) -> Self {
        Self { query: ProjectQuery { sort: self.query.sort, ..ProjectQuery::default() }, ..*self }
    }

    pub fn is_filtered(&self) -> bool {
        *self != self.unfiltered()
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn normalised(query: &str) -> String {
        Listing::from(&Parameters::parse(query)).address()
    }

    #[test]
    fn an_address_gives_back_its_listing() {
        let query =
            "?q=a%26b+%C3%B1&state=no_git&attention=true&language=C%2B%2B&sort=name&view=list";
        assert_eq!(normalised(query), format!("/{query}"));
        let query =
            "?technology=react&category=web&mine=false&copies=true&favourite=true&sort=health";
        assert_eq!(normalised(query), format!("/{query}"));
        assert_eq!(normalised(""), "/");
    }

    #[test]
    fn a_bad_parameter_costs_only_itself() {
        assert_eq!(normalised("?state=sleepy&q=&agent=claude&limit=9999&x=%"), "/?agent=claude");
    }
}
