//! Continues a conversation in another coding agent, or on another machine.
//!
//! A [`Finder`] picks a conversation, a [`Parcel`] holds it masked and in no agent's form, and
//! [`Parcel::send`] writes it for its target.
//!
//! Nothing here changes an original, starts a program, uses the network or opens credentials.

mod bundle;
mod deeds;
mod digest;
mod document;
mod error;
mod files;
mod find;
mod mask;
mod parcel;
mod project;
mod resume;
mod secret_files;
mod send;
mod summing_up;
#[cfg(test)]
mod tests;
mod tier;
mod writers;

pub use error::Error;
pub use find::{Finder, Found};
pub use hangar_history::Stores;
pub use parcel::Parcel;
pub use send::Delivery;
