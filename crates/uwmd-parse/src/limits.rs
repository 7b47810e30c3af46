//! The limits that keep a broken file from exhausting memory or the stack.

/// Nesting. It keeps every recursive walk of a value on the stack.
pub(crate) const DEPTH: u32 = 128;
/// A rent roll of 100,000 units has about a million.
pub(crate) const VALUES: usize = 4_000_000;
pub(crate) const BLOCKS: usize = 100_000;
/// A finding needs the offset of each.
pub(crate) const LINES: usize = 10_000_000;
pub(crate) const FRONTMATTER_BYTES: usize = 1 << 20;
pub(crate) const LITE_BYTES: usize = 4 << 20;

/// The words for a file that is past one.
pub(crate) fn exceeded(subject: &str, limit: usize, unit: &str) -> String {
    format!("{subject} is over the limit of {} {unit}", crate::Figure(limit as f64))
}
