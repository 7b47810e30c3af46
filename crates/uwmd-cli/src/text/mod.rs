//! What people read in a terminal.

mod finding;
mod summary;

use anstyle::{AnsiColor, Style};
pub(crate) use finding::{finding_line, findings, with_figures};
pub(crate) use summary::{Account, Standing, report, style_of};
pub(crate) use uwmd_render::Plain;

pub(crate) const STRONG: Style = Style::new().bold();
pub(crate) const FAINT: Style = Style::new().dimmed();
pub(crate) const GOOD: Style = AnsiColor::Green.on_default().bold();
pub(crate) const DOUBT: Style = AnsiColor::Yellow.on_default().bold();
pub(crate) const BAD: Style = AnsiColor::Red.on_default().bold();

/// The escape sequence that `text` starts with, if it is one of those that make up these styles.
pub(crate) fn leading_style(text: &str) -> Option<&'static str> {
    let ours = ["\x1b[0m", "\x1b[1m", "\x1b[2m", "\x1b[31m", "\x1b[32m", "\x1b[33m"];
    ours.into_iter().find(|style| text.starts_with(style))
}
