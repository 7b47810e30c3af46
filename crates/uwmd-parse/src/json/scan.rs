//! The inner loops, eight bytes at a time.

const ONES: u64 = u64::MAX / 0xff;
const HIGH_BITS: u64 = ONES * 0x80;

#[inline(always)]
pub(super) fn word_at(bytes: &[u8], at: usize) -> Option<u64> {
    Some(u64::from_le_bytes(*bytes.get(at..)?.first_chunk()?))
}

/// The offset of the first byte from `at` on that is not JSON white space.
#[inline(always)]
pub(super) fn skip_space(bytes: &[u8], mut at: usize) -> usize {
    loop {
        match bytes.get(at) {
            Some(b'\n') => {
                at += 1;
                // A line's indentation is the only long run.
                while let Some(word) = word_at(bytes, at) {
                    let others = word ^ (ONES * u64::from(b' '));
                    if others != 0 {
                        at += others.trailing_zeros() as usize / 8;
                        break;
                    }
                    at += 8;
                }
            }
            Some(b' ' | b'\t' | b'\r') => at += 1,
            _ => return at,
        }
    }
}

/// The offset of the first quote, backslash or control character from `at` on, or the end.
#[inline(always)]
pub(super) fn string_stop(bytes: &[u8], mut at: usize) -> usize {
    while let Some(word) = word_at(bytes, at) {
        // A subtraction borrows into the high bit of the first byte that is below its operand.
        let quotes = (word ^ (ONES * u64::from(b'"'))).wrapping_sub(ONES);
        let slashes = (word ^ (ONES * u64::from(b'\\'))).wrapping_sub(ONES);
        let controls = word.wrapping_sub(ONES * 0x20);
        let stops = (quotes | slashes | controls) & !word & HIGH_BITS;
        if stops != 0 {
            return at + stops.trailing_zeros() as usize / 8;
        }
        at += 8;
    }
    let is_plain = |byte: &&u8| !matches!(byte, b'"' | b'\\' | ..0x20);
    at + bytes[at..].iter().take_while(is_plain).count()
}

/// The offset of the first byte from `at` on that is not a digit.
#[inline(always)]
pub(super) fn skip_digits(bytes: &[u8], mut at: usize) -> usize {
    while bytes.get(at).is_some_and(u8::is_ascii_digit) {
        at += 1;
    }
    at
}

/// A quick hash of the member name at `start..end`: equal names have equal ones.
#[inline(always)]
pub(super) fn fingerprint(bytes: &[u8], start: usize, end: usize) -> u32 {
    let length = end - start;
    let mixed = match word_at(bytes, start) {
        Some(head) if length < 8 => head & !(u64::MAX << (8 * length)),
        Some(head) => head ^ word_at(bytes, end - 8).unwrap_or(0).rotate_left(29),
        None => bytes[start..end].iter().rev().fold(0, |word, &byte| word << 8 | u64::from(byte)),
    };
    (mixed.wrapping_add(length as u64).wrapping_mul(0x9e37_79b9_7f4a_7c15) >> 32) as u32
}
