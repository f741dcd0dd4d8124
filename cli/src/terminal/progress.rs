//! Progress on stderr. Nothing is drawn unless that is a terminal.

use std::time::Duration;

use indicatif::{ProgressBar, ProgressFinish, ProgressStyle};

use super::printable;

/// One line that shows the current step, and is erased when dropped.
pub struct Progress(ProgressBar);

impl Progress {
    /// Starts with a step of unknown length.
    pub fn start(step: &str) -> Self {
        let bar = ProgressBar::no_length()
            .with_finish(ProgressFinish::AndClear)
            .with_prefix(step.to_owned());
        bar.set_style(style("{spinner:.cyan} {prefix} {wide_msg:.dim}"));
        if !bar.is_hidden() {
            bar.enable_steady_tick(Duration::from_millis(100));
        }
        Self(bar)
    }

    pub fn detail(&self, text: &str) {
        self.0.set_message(printable(text));
    }

    /// Shows `step` as a bar.
    pub fn count(&self, step: &'static str, done: usize, total: usize) {
        if self.0.length().is_none() {
            self.0.set_style(style(
                "{spinner:.cyan} {prefix} {bar:28.cyan/dim} {pos}/{len} {wide_msg:.dim}",
            ));
        }
        self.0.set_prefix(step);
        self.0.set_length(total as u64);
        self.0.set_position(done as u64);
    }
}

fn style(template: &str) -> ProgressStyle {
    ProgressStyle::with_template(template)
        .unwrap_or_else(|_| ProgressStyle::default_bar())
        .progress_chars("━╸─")
}
