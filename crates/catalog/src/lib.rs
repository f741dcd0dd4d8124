//! Rules that the scanner and the server must apply alike.
//!
//! Nothing here does I/O or reads the clock: a rule that depends on the date takes `now`.

pub mod activity;
pub mod corrections;
pub mod derived;
pub mod exposure;
pub mod families;
pub mod folders;
pub mod health;
pub mod identity;
pub mod indexes;
pub mod languages;
pub mod lineage;
pub mod liveness;
pub mod loopback;
pub mod names;
pub mod news;
pub mod origin;
pub mod osv;
pub mod owner;
pub mod packages;
pub mod paths;
mod remedy;
pub mod remote;
pub mod risk;
pub mod sbom;
pub mod second_copy;
pub mod shell;
pub mod slug;
pub mod state;
pub mod summary;
pub mod technologies;
pub mod text;
pub mod upgrade;
pub mod versions;
pub mod xml;
