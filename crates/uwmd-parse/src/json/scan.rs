//! The inner loops, several bytes at a time.

const ONES: u64 = u64::MAX / 0xff;
const HIGH_BITS: u64 = ONES * 0x80;
const WINDOW: usize = 32;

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
    // Names and most values end within a few words.
    if let Some(window) = bytes.get(at..).and_then(<[u8]>::first_chunk::<WINDOW>) {
        if let Some(stop) = stop_in(window) {
            return at + stop;
        }
        at += WINDOW;
    }
    long_string_stop(bytes, at)
}

#[inline(always)]
fn stop_in(window: &[u8; WINDOW]) -> Option<usize> {
    window.as_chunks().0.iter().enumerate().find_map(|(index, &word)| {
        let word = u64::from_le_bytes(word);
        // A subtraction borrows into the high bit of the first byte that is below its operand.
        let quotes = (word ^ (ONES * u64::from(b'"'))).wrapping_sub(ONES);
        let slashes = (word ^ (ONES * u64::from(b'\\'))).wrapping_sub(ONES);
        let controls = word.wrapping_sub(ONES * 0x20);
        let stops = (quotes | slashes | controls) & !word & HIGH_BITS;
        (stops != 0).then(|| 8 * index + stops.trailing_zeros() as usize / 8)
    })
}

#[inline(never)]
fn long_string_stop(bytes: &[u8], at: usize) -> usize {
    let is_stop = |byte: &u8| (*byte == b'"') | (*byte == b'\\') | (*byte < 0x20);
    let (windows, tail) = bytes[at..].as_chunks::<WINDOW>();
    // Without an early exit, the compiler tests a whole window at once.
    let first =
        windows.iter().position(|window| window.iter().fold(false, |any, b| any | is_stop(b)));
    at + match first {
        Some(index) => index * WINDOW + stop_in(&windows[index]).unwrap_or(0),
        None => windows.len() * WINDOW + tail.iter().position(is_stop).unwrap_or(tail.len()),
    }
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
