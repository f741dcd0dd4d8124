//! What Hangar found, on its way into the Inbox: its provenance, and what it must not repeat.

mod held;
mod provenance;

pub use self::held::Held;
pub use self::provenance::{fill, record};
