//! SHA-256 digests, in the standard's two spellings.

use std::fmt;

use serde::{Serialize, Serializer};
use sha2::{Digest as _, Sha256};
use uwmd_parse::Block;

use crate::jcs::Writer;
use crate::{NotCanonical, canonical_json};

/// A SHA-256 digest. It displays and serializes as `sha256:` and 64 lower-case hexadecimal digits;
/// a block's hashes are spelt without the prefix, as [`to_hex`](Self::to_hex) gives them.
///
/// ```
/// use uwmd_integrity::Digest;
///
/// let digest = Digest::of_bytes("abc");
/// assert!(digest.to_string().starts_with("sha256:ba7816bf"));
/// assert_eq!(Digest::from_hex(&digest.to_hex()), Some(digest));
/// ```
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub struct Digest([u8; 32]);

impl Digest {
    /// The digest of these bytes.
    pub fn of_bytes(bytes: impl AsRef<[u8]>) -> Self {
        Self(Sha256::digest(bytes).into())
    }

    /// The digest of the [`canonical_json`] of `data`.
    ///
    /// # Errors
    /// Refuses data that has no canonical JSON.
    #[doc(hidden)]
    pub fn of_json(data: &(impl Serialize + ?Sized)) -> Result<Self, NotCanonical> {
        canonical_json(data).map(Self::of_bytes)
    }

    /// Reads exactly `sha256:` and 64 lower-case hexadecimal digits.
    pub fn parse(text: &str) -> Option<Self> {
        Self::from_hex(text.strip_prefix("sha256:")?)
    }

    /// Reads exactly 64 lower-case hexadecimal digits.
    pub fn from_hex(text: &str) -> Option<Self> {
        let nibble = |digit: u8| match digit {
            b'0'..=b'9' => Some(digit - b'0'),
            b'a'..=b'f' => Some(digit - b'a' + 10),
            _ => None,
        };
        let digits: &[u8; 64] = text.as_bytes().try_into().ok()?;
        let mut bytes = [0; 32];
        for (byte, pair) in bytes.iter_mut().zip(digits.chunks_exact(2)) {
            *byte = nibble(pair[0])? << 4 | nibble(pair[1])?;
        }
        Some(Self(bytes))
    }

    /// The 64 lower-case hexadecimal digits, without a prefix.
    pub fn to_hex(self) -> String {
        let nibbles = self.0.iter().flat_map(|byte| [byte >> 4, byte & 15]);
        nibbles.filter_map(|nibble| char::from_digit(nibble.into(), 16)).collect()
    }
}

impl fmt::Display for Digest {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "sha256:{}", self.to_hex())
    }
}

impl fmt::Debug for Digest {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        fmt::Display::fmt(self, f)
    }
}

impl Serialize for Digest {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.collect_str(self)
    }
}

/// What a block's `content_hash` must be: the digest of all of it but `_meta` (Protocol V.9).
pub fn content_hash(block: Block<'_>) -> Digest {
    let mut writer = Writer::with_capacity(block.content().raw().len());
    writer.object_without(block.content(), "_meta");
    Digest::of_bytes(writer.finish())
}
