//! Canonical JSON, hashes, chains and signatures for UW Markdown deals.

/// Every rule that this crate can report.
pub fn rules() -> impl Iterator<Item = &'static uwmd_parse::Rule> {
    [].iter()
}
