//! The rules of agents' memory.
//!
//! Nothing here does I/O or reads the clock: a rule that depends on the date takes `now`.

pub mod brief;
pub mod case;
pub mod check;
pub mod consent;
pub mod continuation;
pub mod contract;
pub mod gist;
pub mod grounds;
pub mod likeness;
pub mod limit;
pub mod marker;
pub mod place;
pub mod predicate;
pub mod receipt;
pub mod room;
pub mod search;
pub mod select;
pub mod settle;
pub mod taste;
pub mod unit;
pub mod untrusted;
pub mod visible;
pub mod work;

#[cfg(test)]
mod examples;
