//! The log of the server and the worker: on stderr, as text or JSON, and with keys masked.

use std::io::{self, Write};

use crate::context;
use crate::failure::{Exit, Failure};

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Format {
    Text,
    Json,
}

pub fn format() -> Result<Format, Failure> {
    match context::variable(hangar_local::LOG_FORMAT_VARIABLE).as_deref().map(str::trim) {
        None | Some("text") => Ok(Format::Text),
        Some("json") => Ok(Format::Json),
        Some(other) => Err(Failure::new(
            Exit::Refused,
            format!("HANGAR_LOG_FORMAT is `{other}`"),
            "Set it to `text` or `json`, or unset it",
        )),
    }
}

pub fn start() -> Result<Format, Failure> {
    let format = format()?;
    let log = tracing_subscriber::fmt()
        .with_writer(|| Masked)
        .with_target(false)
        .log_internal_errors(false);
    match format {
        Format::Text => log.init(),
        Format::Json => log.json().flatten_event(true).init(),
    }
    Ok(format)
}

/// Nothing logs a key on purpose, but a caller may put one in a path, and a failure may quote one.
struct Masked;

impl Write for Masked {
    /// Each event arrives whole.
    fn write(&mut self, event: &[u8]) -> io::Result<usize> {
        let text = String::from_utf8_lossy(event);
        io::stderr().write_all(hangar_secrets::redact_keys(&text).as_bytes())?;
        Ok(event.len())
    }

    fn flush(&mut self) -> io::Result<()> {
        io::stderr().flush()
    }
}
