//! Lines and columns of a text, without reading it again for each place.

use std::ops::Range;
use std::sync::OnceLock;

/// The bytes between two counts of characters.
const STRIDE: usize = 1024;

/// What is known of one text. Each part is made when it is first needed.
#[derive(Default)]
pub(crate) struct Index {
    line_starts: OnceLock<Vec<u32>>,
    /// The characters before each multiple of [`STRIDE`], for a block that is one long line.
    counts: OnceLock<Vec<u32>>,
}

impl Index {
    /// The offset of each line but the first.
    pub(crate) fn line_starts(&self, text: &str) -> &[u32] {
        self.line_starts.get_or_init(|| {
            memchr::memchr_iter(b'\n', text.as_bytes()).map(|at| at as u32 + 1).collect()
        })
    }

    /// The number of characters in `range`.
    pub(crate) fn characters(&self, text: &str, range: Range<usize>) -> usize {
        let bytes = text.as_bytes();
        if range.len() <= STRIDE {
            return count(&bytes[range]);
        }
        let counts = self.counts.get_or_init(|| {
            let sums = bytes.chunks(STRIDE).scan(0, |sum, chunk| {
                *sum += count(chunk) as u32;
                Some(*sum)
            });
            [0].into_iter().chain(sums).collect()
        });
        let before = |at: usize| counts[at / STRIDE] as usize + count(&bytes[at - at % STRIDE..at]);
        before(range.end) - before(range.start)
    }
}

/// The characters that start in `bytes`.
fn count(bytes: &[u8]) -> usize {
    bytes.iter().filter(|&&byte| byte & 0xc0 != 0x80).count()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_long_line_has_the_columns_of_a_plain_count() {
        // Ten bytes a round, so the strides cut every kind of character; and it ends on a stride.
        let (text, index) = ("aé€🏠".repeat(STRIDE / 2), Index::default());
        for start in [0, 3, 1026] {
            let ends = text.char_indices().map(|(at, _)| at).chain([text.len()]);
            for (expected, end) in ends.filter(|&end| end >= start).enumerate() {
                assert_eq!(index.characters(&text, start..end), expected, "{start}..{end}");
            }
        }
    }
}
