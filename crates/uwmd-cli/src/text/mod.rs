//! What people read in a terminal.

mod finding;
mod plain;
mod summary;

use anstyle::{AnsiColor, Style};
pub(crate) use finding::findings;
pub(crate) use plain::Plain;
pub(crate) use summary::report;

const STRONG: Style = Style::new().bold();
const FAINT: Style = Style::new().dimmed();
const GOOD: Style = AnsiColor::Green.on_default().bold();
const DOUBT: Style = AnsiColor::Yellow.on_default().bold();
const BAD: Style = AnsiColor::Red.on_default().bold();
