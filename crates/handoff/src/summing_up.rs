//! A conversation as a model reads it, in order to sum it up.

use hangar_api::handoff::{Handoff, HandoffOrder};
use hangar_history::Step;

use crate::{Delivery, Error, Parcel, deeds, digest, tier};

const WINDOW_CHARS: usize = 60_000;
const MESSAGE_CHARS: usize = 16_000;

impl Parcel {
    /// From its last summary on. Tools are named with their commands and files, without output.
    pub fn windows(&self) -> Vec<String> {
        let start = self.steps.iter().rposition(|step| matches!(step, Step::Summary { .. }));
        let (mut windows, mut room) = (Vec::<String>::new(), 0);
        for told in self.steps[start.unwrap_or(0)..].iter().map(told) {
            let chars = told.chars().count();
            match windows.last_mut() {
                Some(window) if chars <= room => window.push_str(&told),
                _ => {
                    windows.push(told);
                    room = WINDOW_CHARS;
                }
            }
            room = room.saturating_sub(chars);
        }
        windows
    }

    /// What [`Self::send`] would do, so that nothing is paid for a handoff that cannot be made.
    pub fn rehearse(&self, delivery: &Delivery) -> Result<Handoff, Error> {
        if let Some(file) = delivery.file.as_ref().filter(|file| file.exists()) {
            return Err(Error::Exists(file.clone()));
        }
        let order = &HandoffOrder { dry_run: true, ..delivery.order.clone() };
        let (folder, file) = (delivery.folder.clone(), delivery.file.clone());
        self.clone().send(&Delivery { order, stores: delivery.stores, folder, file })
    }

    pub fn sum_up(&mut self, model: &str, summary: &str) {
        self.digest.summary =
            Some(format!("Written by a model, {model}. It may be wrong.\n\n{summary}"));
    }
}

fn told(step: &Step) -> String {
    let (who, text) = match step {
        Step::Prompt { text } => ("User", text),
        Step::Reply { text } => ("Agent", text),
        Step::Summary { text } => ("Summary so far", text),
        Step::Tool(tool) => {
            let mut done = deeds::commands(tool);
            done.extend(deeds::changed_files(tool).into_iter().map(str::to_owned));
            let line = digest::line(&format!("{} {}", tool.name, done.join("; ")));
            return format!("Tool{}: {line}\n", deeds::outcome(tool));
        }
    };
    format!("{who}: {}\n", tier::abridged(text.trim(), MESSAGE_CHARS))
}
