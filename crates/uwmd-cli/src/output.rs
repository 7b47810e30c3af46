//! Standard output and standard error. Nothing that goes through here can act on a terminal.

use std::fmt::Write as _;
use std::io::{self, IsTerminal, Write};

use anstream::{AutoStream, ColorChoice};
use serde::Serialize;

use crate::exit::Failure;
use crate::text::{self, Plain};

/// Prints one indented JSON document.
pub(crate) fn json(value: &impl Serialize) -> Result<(), Failure> {
    Ready::plain(serde_json::to_string_pretty(value).map_err(unwritten)? + "\n").print()
}

/// One JSON document on one line.
pub(crate) fn to_json(value: &impl Serialize) -> Result<String, Failure> {
    serde_json::to_string(value).map_err(unwritten)
}

/// Prints text, keeping its colours only on a terminal. Wrap what comes from a file in [`Plain`],
/// or it can still start a line of its own.
pub(crate) fn text(text: &str) -> Result<(), Failure> {
    Ready::styled(text, has_colour()).print()
}

/// Prints a file's text: byte for byte into a pipe or a file, and made harmless on a terminal.
pub(crate) fn exact(text: &str) -> Result<(), Failure> {
    if io::stdout().is_terminal() {
        return Ready::plain(text.to_owned()).print();
    }
    write(io::stdout().lock(), text)
}

/// As [`text()`], on standard error.
pub(crate) fn aside(text: &str) {
    // With standard error gone there is nobody left to tell.
    let _ = anstream::stderr().write_all(defuse(text, Styles::Keep).as_bytes());
}

/// Prints an error on standard error.
pub(crate) fn complain(reason: &str) {
    aside(&format!("uwmd: {}\n", Plain(reason)));
}

/// Whether standard output is to have colours, by its kind, `NO_COLOR` and `CLICOLOR_FORCE`.
pub(crate) fn has_colour() -> bool {
    AutoStream::choice(&io::stdout()) != ColorChoice::Never
}

/// Text that needs nothing more than to be written to standard output.
pub(crate) struct Ready {
    text: String,
    has_colour: bool,
}

impl Ready {
    pub(crate) fn styled(text: &str, has_colour: bool) -> Self {
        Self {
            text: defuse(text, if has_colour { Styles::Keep } else { Styles::Drop }),
            has_colour,
        }
    }

    /// For text that has no styles of ours. JSON keeps its meaning.
    pub(crate) fn plain(text: String) -> Self {
        // Not `all`, which would stop early and so go a byte at a time.
        let is_tame = |tame, byte| tame & (matches!(byte, b' '..=b'~') | (byte == b'\n'));
        let text =
            if text.bytes().fold(true, is_tame) { text } else { defuse(&text, Styles::None) };
        Self { text, has_colour: false }
    }

    pub(crate) fn print(&self) -> Result<(), Failure> {
        if self.has_colour {
            write(anstream::stdout().lock(), &self.text)
        } else {
            write(io::stdout().lock(), &self.text)
        }
    }
}

/// What to do with the escape sequences of our own styles.
#[derive(Clone, Copy, PartialEq)]
enum Styles {
    Keep,
    Drop,
    /// The text has none, so anything that looks like one is a file's.
    None,
}

/// Writes each character that could act on a terminal as JSON would escape it.
fn defuse(text: &str, styles: Styles) -> String {
    let (mut safe, mut rest) = (String::with_capacity(text.len()), text);
    let is_unusual = |byte| !matches!(byte, b' '..=b'~' | b'\n' | b'\t');
    while let Some(at) = rest.bytes().position(is_unusual) {
        safe += &rest[..at];
        rest = &rest[at..];
        let Some(c) = rest.chars().next() else { break };
        let style = text::leading_style(rest).filter(|_| styles != Styles::None);
        match style {
            Some(style) if styles == Styles::Keep => safe += style,
            Some(_) => {}
            None if !uwmd_render::is_active(c) || rest.starts_with("\r\n") => safe.push(c),
            None => _ = write!(safe, "\\u{:04x}", u32::from(c)),
        }
        rest = &rest[style.map_or(c.len_utf8(), str::len)..];
    }
    safe + rest
}

/// A reader that has gone, such as `head`, changes neither the work nor the exit code.
fn write(mut out: impl Write, text: &str) -> Result<(), Failure> {
    match out.write_all(text.as_bytes()).and_then(|()| out.flush()) {
        Err(error) if error.kind() != io::ErrorKind::BrokenPipe => Err(unwritten(error)),
        _ => Ok(()),
    }
}

fn unwritten(error: impl std::error::Error) -> Failure {
    Failure::Trouble(format!("cannot write the output: {error}"))
}
