//! The inner loops, eight bytes at a time.

const ONES: u64 = u64::MAX / 0xff;
const HIGH_BITS: u64 = ONES * 0x80;

#[inline(always)]
fn word_at(bytes: &[u8], at: usize) -> Option<u64> {
    Some(u64::from_le_bytes(bytes.get(at..at.wrapping_add(8))?.try_into().ok()?))
}

/// The offset of the first byte from `at` on that is not JSON white space.
#[inline(always)]
pub(super) fn skip_space(bytes: &[u8], mut at: usize) -> usize {
    // Nearly every run is empty, or a line end and up to fifteen spaces.
    if let Some(&[b'\n', ref line @ ..]) = bytes.get(at..).and_then(<[u8]>::first_chunk::<17>) {
        let others = u128::from_le_bytes(*line) ^ u128::from_le_bytes([b' '; 16]);
        at += 1 + others.trailing_zeros() as usize / 8;
    }
    while bytes.get(at).is_some_and(|&byte| byte <= b' ' && b" \n\r\t".contains(&byte)) {
        at += 1;
    }
    at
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

/// A quick hash, below 64, of a member name with its closing quote: equal names have equal ones.
#[inline(always)]
pub(super) fn fingerprint(name: &[u8]) -> u32 {
    let byte = |at: usize| name.get(at).map_or(0, |&byte| u32::from(byte));
    let mixed = (name.len() as u32) << 16 | byte(0) << 8 | byte(name.len() / 2);
    mixed.wrapping_mul(0x9e37_79b9) >> 26
}
