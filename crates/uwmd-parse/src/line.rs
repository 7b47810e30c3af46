//! Walking a text line by line.

use crate::location::line_at;

/// The white space inside a line.
pub(crate) const BLANK: [char; 2] = [' ', '\t'];

/// Each line from the offset `at` on, with its own offset and that of the next.
pub(crate) fn lines(
    text: &str,
    mut at: usize,
) -> impl Iterator<Item = (usize, &str, usize)> + Clone {
    std::iter::from_fn(move || {
        let (start, (line, next)) = (at, (at < text.len()).then(|| line_at(text, at))?);
        at = next;
        Some((start, line, next))
    })
}
