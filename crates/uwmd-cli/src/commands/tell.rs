//! How commands answer people.

use std::fmt::Write;

use uwmd_parse::{Figure, Finding, Severity};

use crate::exit::{Exit, Failure, Outcome};
use crate::output;
use crate::text::{self, Plain};

/// Shows findings with their lines, and declines for `reason`.
pub(super) fn decline<'a>(
    findings: impl IntoIterator<Item = &'a Finding>,
    reason: &str,
) -> Failure {
    let shown = output::text(&text::findings(findings.into_iter(), false));
    shown.err().unwrap_or_else(|| Failure::Declined(reason.to_owned()))
}

/// Prints lines, which may hold users' text, and succeeds.
pub(super) fn say(lines: impl IntoIterator<Item = String>) -> Outcome {
    let mut text = String::new();
    for line in lines {
        // Writing to a string cannot fail.
        let _ = writeln!(text, "{}", Plain(&line));
    }
    output::text(&text).map(|()| Exit::Success)
}

/// `number`, with its thousands grouped, and the noun that fits it.
pub(super) fn count(number: usize, one: &str, several: &str) -> String {
    format!("{} {}", Figure(number as f64), if number == 1 { one } else { several })
}

pub(super) fn has_errors(findings: &[Finding]) -> bool {
    findings.iter().any(|finding| finding.severity() == Severity::Error)
}

/// Rows of one length as CSV. Guarding a cell against a spreadsheet is left to the caller.
pub(super) fn csv(rows: impl IntoIterator<Item = Vec<String>>) -> Result<String, Failure> {
    let failed = |error: String| Failure::Trouble(format!("cannot write CSV: {error}"));
    let mut writer = csv::Writer::from_writer(Vec::new());
    for row in rows {
        writer.write_record(row).map_err(|error| failed(error.to_string()))?;
    }
    let bytes = writer.into_inner().map_err(|error| failed(error.to_string()))?;
    Ok(String::from_utf8_lossy(&bytes).into_owned())
}
