//! Standard output and standard error.

use std::io::{self, BufWriter, Write};

use serde::Serialize;

use crate::exit::Failure;
use crate::text::Plain;

/// Prints one indented JSON document.
pub(crate) fn json(value: &impl Serialize) -> Result<(), Failure> {
    write_json(|out| serde_json::to_writer_pretty(out, value))
}

/// Prints one JSON document on one line.
pub(crate) fn json_line(value: &impl Serialize) -> Result<(), Failure> {
    write_json(|out| serde_json::to_writer(out, value))
}

fn write_json(
    write: impl FnOnce(&mut BufWriter<io::StdoutLock<'_>>) -> serde_json::Result<()>,
) -> Result<(), Failure> {
    let mut out = BufWriter::new(io::stdout().lock());
    let written = write(&mut out).map_err(io::Error::from);
    settle(written.and_then(|()| writeln!(out)).and_then(|()| out.flush()))
}

/// Prints text, keeping its colours only on a terminal. Wrap what comes from a file in [`Plain`].
pub(crate) fn text(text: &str) -> Result<(), Failure> {
    let mut out = anstream::stdout().lock();
    settle(out.write_all(text.as_bytes()).and_then(|()| out.flush()))
}

/// Prints a file's text byte for byte, for a pipe.
pub(crate) fn exact(text: &str) -> Result<(), Failure> {
    let mut out = io::stdout().lock();
    settle(out.write_all(text.as_bytes()).and_then(|()| out.flush()))
}

/// Prints an error on standard error.
pub(crate) fn complain(reason: &str) {
    // With standard error gone there is nobody left to tell.
    let _ = writeln!(io::stderr(), "uwmd: {}", Plain(reason));
}

/// A reader that has gone, such as `head`, changes neither the work nor the exit code.
fn settle(written: io::Result<()>) -> Result<(), Failure> {
    match written {
        Err(error) if error.kind() != io::ErrorKind::BrokenPipe => {
            Err(Failure::Trouble(format!("cannot write the output: {error}")))
        }
        _ => Ok(()),
    }
}
