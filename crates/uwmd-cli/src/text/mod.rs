//! What people read in a terminal.

mod plain;

pub(crate) use plain::Plain;
use uwmd_parse::Finding;

/// Findings with their source lines.
pub(crate) fn findings<'a>(findings: impl Iterator<Item = &'a Finding>, _verbose: bool) -> String {
    findings.map(|finding| format!("{}\n", Plain(&finding.to_string()))).collect()
}
