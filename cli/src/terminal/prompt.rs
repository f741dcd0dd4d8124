//! Questions, which are asked only on a terminal.

use std::io::{self, IsTerminal};

use dialoguer::{Input, Password};

use super::printable;
use crate::failure::{Exit, Failure};

pub fn is_possible() -> bool {
    io::stdin().is_terminal() && io::stderr().is_terminal()
}

/// `default` is what Enter alone answers.
pub fn confirm(question: &str, default: bool) -> Result<bool, Failure> {
    if !is_possible() {
        let message = format!("There is no terminal to ask on: {question}");
        return Err(Failure::new(Exit::Refused, message, "Add --yes to agree"));
    }
    // Not dialoguer's `Confirm`, which leaves the cursor hidden after Ctrl-C.
    let question = format!("{question} [{}]", if default { "Y/n" } else { "y/N" });
    loop {
        match line(&question)?.to_lowercase().as_str() {
            "" => return Ok(default),
            "y" | "yes" => return Ok(true),
            "n" | "no" => return Ok(false),
            _ => {}
        }
    }
}

/// The trimmed answer, which may be empty.
pub fn line(question: &str) -> Result<String, Failure> {
    let input = Input::<String>::new().with_prompt(printable(question));
    let answer = input.allow_empty(true).interact().map_err(|error| {
        let message = format!("The question was not answered: {error}");
        Failure::new(Exit::Refused, message, "Run the command again")
    })?;
    Ok(answer.trim().to_owned())
}

/// A line that is not shown as it is typed. Without a terminal, the next one of standard input.
pub fn secret(question: &str) -> Option<String> {
    let typed = if is_possible() {
        Password::new().with_prompt(question).interact().ok()?
    } else {
        io::stdin().lines().next()?.ok()?
    };
    // PowerShell starts what it pipes with a byte order mark.
    Some(typed.trim_start_matches('\u{feff}').to_owned())
}
