//! The rules of agents' memory.
//!
//! Nothing here does I/O or reads the clock: a rule that depends on the date takes `now`.

pub mod brief;
pub mod likeness;
pub mod marker;
pub mod place;
pub mod receipt;
pub mod room;
pub mod rules;
pub mod search;
pub mod untrusted;
pub mod visible;
pub mod work;

#[cfg(test)]
mod examples;
