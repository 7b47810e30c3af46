//! What fits on one line: keys and scalars.

use std::borrow::Cow;
use std::ops::Range;
use std::str::CharIndices;

use crate::{Data, Feature, Node, Refusal};

const BLANK: [char; 2] = [' ', '\t'];

fn is_blank(byte: u8) -> bool {
    matches!(byte, b' ' | b'\t')
}

/// The unread part of a line, and its offset in the whole text.
#[derive(Clone, Copy)]
pub(crate) struct Rest<'a> {
    pub(crate) text: &'a str,
    pub(crate) start: usize,
}

/// A key, and what follows its colon.
pub(crate) struct Key<'a> {
    pub(crate) name: Cow<'a, str>,
    pub(crate) span: Range<usize>,
    pub(crate) after: Rest<'a>,
}

impl<'a> Rest<'a> {
    pub(crate) fn span(self) -> Range<usize> {
        self.start..self.start + self.text.len()
    }

    pub(crate) fn skip(self, bytes: usize) -> Self {
        Self { text: &self.text[bytes..], start: self.start + bytes }
    }

    pub(crate) fn trim_start(self) -> Self {
        self.skip(self.text.bytes().take_while(|&byte| is_blank(byte)).count())
    }

    /// Whether nothing but blanks and a comment is left.
    pub(crate) fn is_done(self) -> bool {
        let rest = self.trim_start();
        rest.text.is_empty() || (rest.text.starts_with('#') && rest.start > self.start)
    }

    /// What follows `mark`, if the text starts with it and a blank or the line's end comes next.
    pub(crate) fn after_indicator(self, mark: char) -> Option<Self> {
        let after = self.text.strip_prefix(mark)?;
        (after.is_empty() || after.starts_with(BLANK)).then(|| self.skip(1))
    }

    /// The key that starts here, or `None` when this is no `key:`.
    pub(crate) fn key(self) -> Result<Option<Key<'a>>, Refusal> {
        let (name, length) = if self.text.starts_with(['"', '\'']) {
            self.quoted()?
        } else {
            self.refuse_indicator()?;
            let Some(colon) = entry_colon(self.plain()) else { return Ok(None) };
            let name = self.text[..colon].trim_end_matches(BLANK);
            (Cow::Borrowed(name), name.len())
        };
        let after = self.skip(length).trim_start().after_indicator(':');
        Ok(after.map(|after| Key { name, span: self.start..self.start + length, after }))
    }

    /// The value that follows a colon or a dash.
    pub(crate) fn value(self) -> Result<Node<'a>, Refusal> {
        if self.is_done() {
            return Ok(Node { data: Data::Null, span: self.start..self.start });
        }
        let rest = self.trim_start();
        if rest.text.starts_with(['"', '\'']) {
            let (text, length) = rest.quoted()?;
            let after = rest.skip(length);
            if !after.is_done() {
                return Err(Feature::TextAfterQuote.at(after.trim_start().span()));
            }
            return Ok(Node { data: Data::String(text), span: rest.start..after.start });
        }
        let token = rest.plain();
        let span = rest.start..rest.start + token.len();
        if token.strip_prefix('[').is_some_and(|tail| tail.trim_start_matches(BLANK) == "]") {
            return Ok(Node { data: Data::Sequence(Vec::new()), span });
        }
        rest.refuse_indicator()?;
        if entry_colon(token).is_some() {
            return Err(Feature::AmbiguousText.at(span));
        }
        match resolve(token) {
            Some(data) => Ok(Node { data, span }),
            None => Err(Feature::NonDecimalNumber.at(span)),
        }
    }

    /// Unquoted text up to a comment or the line's end.
    fn plain(self) -> &'a str {
        let mut pairs = self.text.as_bytes().windows(2);
        let comment = pairs.position(|pair| pair[1] == b'#' && is_blank(pair[0]));
        self.text[..comment.unwrap_or(self.text.len())].trim_end_matches(BLANK)
    }

    /// Refuses unquoted text that starts with a character that YAML reserves.
    fn refuse_indicator(self) -> Result<(), Refusal> {
        let alone = |mark| self.after_indicator(mark).is_some();
        let feature = match self.text.chars().next() {
            Some('&') => Feature::Anchor,
            Some('*') => Feature::Alias,
            Some('!') => Feature::Tag,
            Some('|' | '>') => Feature::BlockScalar,
            Some('{') => Feature::FlowMapping,
            Some('[') => Feature::FlowSequence,
            Some('?') if alone('?') => Feature::ComplexKey,
            Some(mark @ ('-' | ':')) if alone(mark) => Feature::AmbiguousText,
            Some('%' | '@' | '`' | ',' | ']' | '}') => Feature::AmbiguousText,
            _ => return Ok(()),
        };
        Err(feature.at(self.start..self.start + self.plain().len()))
    }

    /// Decodes the quoted scalar that starts here, and gives its length as written.
    fn quoted(self) -> Result<(Cow<'a, str>, usize), Refusal> {
        let bytes = self.text.as_bytes();
        let stop = (1..bytes.len()).find(|&at| bytes[at] == bytes[0] || bytes[at] == b'\\');
        if let Some(end) =
            stop.filter(|&at| bytes[at] != b'\\' && bytes.get(at + 1) != Some(&b'\''))
        {
            return Ok((Cow::Borrowed(&self.text[1..end]), end + 1));
        }
        let mut chars = self.text.char_indices();
        let quote = chars.next().map(|(_, quote)| quote);
        let mut decoded = String::new();
        while let Some((at, c)) = chars.next() {
            if c == '\'' && quote == Some(c) && chars.as_str().starts_with(c) {
                chars.next();
                decoded.push(c);
            } else if quote == Some(c) {
                return Ok((Cow::Owned(decoded), at + 1));
            } else if c == '\\' && quote == Some('"') && !chars.as_str().is_empty() {
                let Some(escaped) = escape(&mut chars) else {
                    let span = self.start + at..self.start + chars.offset();
                    return Err(Feature::UnknownEscape.at(span));
                };
                decoded.push(escaped);
            } else {
                decoded.push(c);
            }
        }
        Err(Feature::UnclosedQuote.at(self.span()))
    }
}

/// The offset of the first colon that a blank or the text's end follows.
fn entry_colon(text: &str) -> Option<usize> {
    let bytes = text.as_bytes();
    (0..bytes.len()).find(|&at| bytes[at] == b':' && bytes.get(at + 1).is_none_or(|&b| is_blank(b)))
}

/// The character that the escape after a backslash stands for (YAML 1.2, section 5.7).
fn escape(chars: &mut CharIndices<'_>) -> Option<char> {
    Some(match chars.next()?.1 {
        '0' => '\0',
        'a' => '\x07',
        'b' => '\x08',
        't' | '\t' => '\t',
        'n' => '\n',
        'v' => '\x0b',
        'f' => '\x0c',
        'r' => '\r',
        'e' => '\x1b',
        'N' => '\u{85}',
        '_' => '\u{a0}',
        'L' => '\u{2028}',
        'P' => '\u{2029}',
        same @ (' ' | '"' | '/' | '\\') => same,
        'x' => char::from_u32(hex(chars, 2)?)?,
        'U' => char::from_u32(hex(chars, 8)?)?,
        'u' => {
            let unit = hex(chars, 4)?;
            if let Some(whole) = char::from_u32(unit) {
                return Some(whole);
            }
            // As in JSON, of which YAML 1.2 is a superset, a surrogate pair is one character.
            (chars.next()?.1 == '\\' && chars.next()?.1 == 'u').then_some(())?;
            let pair = [u16::try_from(unit).ok()?, u16::try_from(hex(chars, 4)?).ok()?];
            char::decode_utf16(pair).next()?.ok()?
        }
        _ => return None,
    })
}

fn hex(chars: &mut CharIndices<'_>, digits: usize) -> Option<u32> {
    (0..digits).try_fold(0, |value, _| Some(value << 4 | chars.next()?.1.to_digit(16)?))
}

/// Types unquoted text by the YAML 1.2 core schema; `None` for a number that is no finite decimal.
fn resolve(token: &str) -> Option<Data<'_>> {
    let unsigned = token.strip_prefix(['+', '-']).unwrap_or(token);
    let all = |text: &str, radix| !text.is_empty() && text.chars().all(|c| c.is_digit(radix));
    let prefixed = |prefix, radix| token.strip_prefix(prefix).is_some_and(|rest| all(rest, radix));
    let text = Data::String(Cow::Borrowed(token));
    Some(match token {
        "null" | "Null" | "NULL" | "~" => Data::Null,
        "true" | "True" | "TRUE" => Data::Bool(true),
        "false" | "False" | "FALSE" => Data::Bool(false),
        ".nan" | ".NaN" | ".NAN" => return None,
        _ if matches!(unsigned, ".inf" | ".Inf" | ".INF") => return None,
        _ if prefixed("0x", 16) || prefixed("0o", 8) => return None,
        // A postal code or an identifier: as a number it would lose its zero.
        _ if prefixed("0", 10) => text,
        // Past its first character, Rust's float grammar is YAML's.
        _ if unsigned.starts_with(|c: char| c.is_ascii_digit() || c == '.') => {
            match token.parse::<f64>() {
                Ok(number) => Data::Number(number.is_finite().then_some(number)?),
                Err(_) => text,
            }
        }
        _ => text,
    })
}
