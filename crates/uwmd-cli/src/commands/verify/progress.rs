//! The progress bar of a long run.

use std::io::{self, IsTerminal};
use std::time::{Duration, Instant};

use indicatif::{ProgressBar, ProgressFinish, ProgressStyle};

/// A shorter run shows no bar.
const PATIENCE: Duration = Duration::from_millis(300);

/// Drawn on standard error if that is a terminal, and wiped when it is dropped.
pub(super) struct Progress {
    total: u64,
    done: u64,
    due: Option<Instant>,
    bar: Option<ProgressBar>,
}

impl Progress {
    pub(super) fn new(total: usize) -> Self {
        let due = (total > 1 && io::stderr().is_terminal()).then(|| Instant::now() + PATIENCE);
        Self { total: total as u64, done: 0, due, bar: None }
    }

    pub(super) fn advance(&mut self) {
        self.done += 1;
        if self.due.take_if(|due| *due <= Instant::now()).is_some() {
            let style = ProgressStyle::with_template(
                "{bar:30} {human_pos} of {human_len} files, {eta} left",
            );
            let bar = ProgressBar::new(self.total).with_finish(ProgressFinish::AndClear);
            self.bar = style.ok().map(|style| bar.with_style(style));
        }
        if let Some(bar) = &self.bar {
            bar.set_position(self.done);
        }
    }

    /// Takes the bar away while `write` uses standard error.
    pub(super) fn aside<R>(&self, write: impl FnOnce() -> R) -> R {
        match &self.bar {
            Some(bar) => bar.suspend(write),
            None => write(),
        }
    }

    /// As [`aside`](Self::aside), for standard output.
    pub(super) fn print<R>(&self, write: impl FnOnce() -> R) -> R {
        if self.bar.is_some() && io::stdout().is_terminal() { self.aside(write) } else { write() }
    }
}
