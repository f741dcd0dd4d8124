//! Rules that the scanner and the server must apply alike.
//!
//! Nothing here does I/O or reads the clock: a rule that depends on the date takes `now`.

pub mod activity;
pub mod folders;
pub mod identity;
pub mod languages;
pub mod liveness;
pub mod paths;
pub mod remote;
pub mod risk;
pub mod shell;
pub mod slug;
pub mod state;
pub mod summary;
pub mod technologies;
pub mod text;
