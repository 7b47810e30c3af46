//! How a file's bytes are taken in.

use std::sync::Arc;

use crate::location::Source;
use crate::{ParseError, ParseErrorKind, limits};

/// A file's name and the limit on its size.
#[derive(Debug, Clone)]
#[must_use]
pub struct ReadOptions {
    file_name: Option<String>,
    max_bytes: usize,
}

impl Default for ReadOptions {
    fn default() -> Self {
        Self { file_name: None, max_bytes: Self::DEFAULT_MAX_BYTES }
    }
}

impl ReadOptions {
    /// The largest file that is read unless [`max_bytes`](Self::max_bytes) says otherwise: 128 MiB.
    pub const DEFAULT_MAX_BYTES: usize = 128 << 20;

    /// No name, and the default limit.
    pub fn new() -> Self {
        Self::default()
    }

    /// Names the file. Locations carry the name, and its extension must fit the content.
    pub fn file_name(self, name: impl Into<String>) -> Self {
        Self { file_name: Some(name.into()), ..self }
    }

    /// Sets the largest file to read, up to 2 GiB: offsets have 32 bits.
    pub fn max_bytes(self, max_bytes: usize) -> Self {
        Self { max_bytes: max_bytes.min(1 << 31), ..self }
    }

    pub(crate) fn admit_text(&self, text: String) -> Result<Arc<Source>, ParseError> {
        self.admit_extent(text.as_bytes())?;
        Ok(self.source(text))
    }

    pub(crate) fn admit_bytes(&self, bytes: Vec<u8>) -> Result<Arc<Source>, ParseError> {
        self.admit_extent(&bytes)?;
        let recode = |error: ParseError, from: &str| {
            let remedy =
                format!("Save it as UTF-8, or convert it with `iconv -f {from} -t UTF-8`.");
            error.map(|finding| finding.with_remedy(remedy))
        };
        let wide = match bytes[..] {
            [0xff, 0xfe, ..] | [0xfe, 0xff, ..] => Some("UTF-16"),
            [1..=255, 0, 1..=255, 0, ..] => Some("UTF-16LE"),
            [0, 1..=255, 0, 1..=255, ..] => Some("UTF-16BE"),
            _ => None,
        };
        if let Some(from) = wide {
            let message = "the file is UTF-16, not UTF-8";
            return Err(recode(self.refuse(ParseErrorKind::Encoding, message), from));
        }
        String::from_utf8(bytes).map(|text| self.source(text)).map_err(|error| {
            let (bytes, at) = (error.as_bytes(), error.utf8_error().valid_up_to());
            let meant = windows_1252(bytes[at]);
            let message = format!(
                "byte 0x{:02X} is not UTF-8; the file may have been saved as Windows-1252, where \
                 it is `{meant}`",
                bytes[at]
            );
            // Enough of the file to show the line at fault, as it was probably meant.
            let rest = bytes[at..].iter().take(200).take_while(|&&byte| byte != b'\n');
            let mut shown = String::from_utf8_lossy(&bytes[..at]).into_owned();
            shown.extend(rest.map(|&byte| windows_1252(byte)));
            let place = self.source(shown).locate(at..at + meant.len_utf8());
            recode(ParseErrorKind::Encoding.at(place, message), "WINDOWS-1252")
        })
    }

    fn admit_extent(&self, bytes: &[u8]) -> Result<(), ParseError> {
        self.admit_size(bytes.len())?;
        if bytes.len() > limits::LINES && memchr::memchr_iter(b'\n', bytes).count() > limits::LINES
        {
            let message = limits::exceeded("the file", limits::LINES, "lines");
            return Err(self.refuse(ParseErrorKind::Limit, message));
        }
        Ok(())
    }

    pub(crate) fn admit_size(&self, size: usize) -> Result<(), ParseError> {
        if size <= self.max_bytes {
            return Ok(());
        }
        let message = limits::exceeded("the file", self.max_bytes, "bytes");
        Err(self.refuse(ParseErrorKind::Limit, message))
    }

    /// A refusal of the whole file, with no text to show.
    fn refuse(&self, kind: ParseErrorKind, message: impl Into<String>) -> ParseError {
        kind.at(self.source(String::new()).locate(0..0), message)
    }

    fn source(&self, text: String) -> Arc<Source> {
        Source::new(self.file_name.clone(), text)
    }
}

/// The encoding differs from Latin-1 only in these 32 bytes.
fn windows_1252(byte: u8) -> char {
    const HIGH: &str = "€\u{fffd}‚ƒ„…†‡ˆ‰Š‹Œ\u{fffd}Ž\u{fffd}\u{fffd}‘’“”•–—˜™š›œ\u{fffd}žŸ";
    byte.checked_sub(0x80).and_then(|index| HIGH.chars().nth(index.into())).unwrap_or(byte.into())
}
