//! The programs that reach Hangar over MCP, and what their settings must say.
//!
//! Nothing here uses the network. All but [`settings`] and [`hooks`] builds for wasm, so that the
//! web app shows the very entry that an install writes.

mod connection;
#[cfg(not(target_family = "wasm"))]
pub mod hooks;
mod program;
#[cfg(not(target_family = "wasm"))]
pub mod settings;
mod value;

pub use connection::{Connection, KEY_VARIABLE, Route, SERVER_VARIABLE};
pub use program::Program;

/// What Hangar's entry is called in every program's settings.
pub const ENTRY: &str = "hangar";
