//! Data to stdout and everything else to stderr, with colour only on a terminal.

pub mod progress;
pub mod prompt;
pub mod qr;
pub mod table;

use std::io::{self, BufWriter, IsTerminal, Write};

use anstyle::{AnsiColor, Style};
use hangar_catalog::text::is_unprintable;
use serde::Serialize;

use crate::failure::{Exit, Failure};

#[derive(Debug, Clone, Copy, Default, PartialEq, Eq)]
pub enum Tone {
    #[default]
    Plain,
    Strong,
    Quiet,
    Good,
    Warning,
    Bad,
    /// Something to type or open.
    Command,
}

impl Tone {
    /// `text` in this tone. It may come from a project: nothing in it reaches the terminal as a control.
    pub fn paint(self, text: &str) -> String {
        let style = match self {
            Self::Plain => Style::new(),
            Self::Strong => Style::new().bold(),
            Self::Quiet => Style::new().dimmed(),
            Self::Good => AnsiColor::Green.on_default(),
            Self::Warning => AnsiColor::Yellow.on_default(),
            Self::Bad => AnsiColor::Red.on_default(),
            Self::Command => AnsiColor::Cyan.on_default(),
        };
        format!("{style}{}{style:#}", printable(text))
    }
}

pub fn printable(text: &str) -> String {
    text.replace(is_unprintable, "\u{fffd}")
}

/// As [`printable`], with its lines and tabs.
pub fn verbatim(text: &str) -> String {
    let line = |line: &str| Vec::from_iter(line.split('\t').map(printable)).join("\t");
    Vec::from_iter(text.lines().map(line)).join("\n")
}

/// A headline, and under it each label that has a value.
pub fn fields<const N: usize>(headline: String, fields: [(&str, Option<String>); N]) -> String {
    let lines = fields.into_iter().filter_map(|(label, value)| {
        Some(format!("\n  {} {}", Tone::Quiet.paint(&format!("{label:9}")), printable(&value?)))
    });
    lines.fold(headline, |text, line| text + &line)
}

/// Prints lines of data.
pub fn print(text: &str) -> Result<(), Failure> {
    finish(writeln!(anstream::stdout().lock(), "{}", text.trim_end()))
}

/// Prints a file's text: to a program byte for byte, and to a person as [`verbatim`] has it.
pub fn print_exactly(text: &str) -> Result<(), Failure> {
    if io::stdout().is_terminal() {
        return print(&verbatim(text));
    }
    let mut out = io::stdout().lock();
    finish(out.write_all(text.as_bytes()).and_then(|()| out.flush()))
}

/// Prints JSON: indented for a person, on one line for a program.
pub fn print_json(data: &impl Serialize) -> Result<(), Failure> {
    let mut out = BufWriter::with_capacity(1 << 16, io::stdout().lock());
    let written = if io::stdout().is_terminal() {
        serde_json::to_writer_pretty(&mut out, data)
    } else {
        serde_json::to_writer(&mut out, data)
    };
    finish(written.map_err(io::Error::from).and_then(|()| writeln!(out)).and_then(|()| out.flush()))
}

/// Prints a line that is not data.
pub fn note(text: &str) {
    writeln!(anstream::stderr(), "{text}").ok();
}

/// Tells quietly of a slow step or a repair, as it happens.
pub fn notify(text: &str) {
    note(&Tone::Quiet.paint(text));
}

/// Says on stderr what is amiss, and the next step.
pub fn warn(risk: &str, step: &str) {
    note(&format!("{} {}", Tone::Warning.paint("warning:"), printable(risk)));
    note(&format!("{} {}", Tone::Strong.paint("hint:"), printable(step)));
}

fn finish(written: io::Result<()>) -> Result<(), Failure> {
    match written {
        // The reader, such as `head`, has all that it wants.
        Err(error) if error.kind() != io::ErrorKind::BrokenPipe => Err(Failure::new(
            Exit::Failed,
            format!("The output could not be written: {error}"),
            "Check where it is sent",
        )),
        _ => Ok(()),
    }
}
