//! Installs optional apps, and runs each job of one in a fresh process that speaks MCP.

mod child;
mod error;
mod manifest;
mod package;
mod produce;
mod productions;
pub mod protocol;
mod shelf;

pub use error::Error;
pub use package::Source;
pub use produce::Helpers;
pub use shelf::Shelf;

/// One that means the same inside any folder, on any system and to no shell.
fn is_plain_name(name: &str) -> bool {
    !name.is_empty()
        && !name.ends_with('.')
        && name.bytes().all(|it| it.is_ascii_alphanumeric() || b"._-+".contains(&it))
}
