//! `--when` and `--unless`.

use hangar_api::predicates::{Predicate, Predicates};
use hangar_memory::predicate::{checked, syntax};

use super::view;

/// None for an empty one, which takes the old one away.
#[derive(Clone)]
struct Typed(Option<Predicate>);

fn parse(typed: &str) -> Result<Typed, String> {
    (!typed.trim().is_empty())
        .then(|| syntax::parse(typed).and_then(checked))
        .transpose()
        .map(Typed)
}

#[derive(clap::Args, Clone)]
pub struct Gates {
    /// Leave it out where this is false, as in "path:src/api and not operation:read". The others
    /// are project:SLUG, environment:NAME, kind:LABEL and check:NUMBER=pass; "" for none
    #[arg(long, value_name = "CONDITION", value_parser = parse)]
    when: Option<Typed>,
    /// Leave it out where this is true; "" for none
    #[arg(long, value_name = "CONDITION", value_parser = parse)]
    unless: Option<Typed>,
}

impl Gates {
    pub fn is_given(&self) -> bool {
        self.when.is_some() || self.unless.is_some()
    }

    /// The one that is not given stays as in `current`.
    pub fn over(self, current: Predicates) -> Predicates {
        Predicates {
            applies_when: self.when.map_or(current.applies_when, |typed| typed.0),
            except_when: self.unless.map_or(current.except_when, |typed| typed.0),
        }
    }
}

/// Lines to follow a unit's, as they would be typed.
pub fn lines(Predicates { applies_when, except_when }: &Predicates) -> String {
    let both = [("Applies when", applies_when), ("Except when", except_when)].into_iter();
    both.filter_map(|(label, it)| {
        Some(view::indented(&format!("{label}: {}", syntax::write(it.as_ref()?))))
    })
    .collect()
}
