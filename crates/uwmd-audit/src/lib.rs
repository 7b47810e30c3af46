//! Checks that the figures of a UW Markdown deal foot.

/// Every rule that this crate can report.
pub fn rules() -> impl Iterator<Item = &'static uwmd_parse::Rule> {
    [].iter()
}
