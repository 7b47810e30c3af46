//! The recursive-descent parser.

use std::collections::HashMap;
use std::ops::Range;

use super::scan::{fingerprint, skip_digits, skip_space, string_stop};
use super::{Defect, Fault};
use crate::tape::{DECODED_KEY, DECODED_STRING, MEMBER, Place, TRUE, Tape};
use crate::{Kind, limits};

/// Past this many members an object's names are compared through a hash map.
const SMALL_OBJECT: usize = 96;

/// A failure is boxed so that the offset of a success travels in a register.
type Step = Result<usize, Box<Fault>>;

/// Appends the one value that `text[range]` holds to the tape.
pub(crate) fn parse(tape: &mut Tape, text: &str, range: Range<usize>) -> Result<(), Box<Fault>> {
    let text = &text[..range.end];
    let mut parser = Parser { tape, text, depth: 0 };
    let start = skip_space(text.as_bytes(), range.start);
    if start == range.end {
        return Err(Defect::Empty.at(range.start..range.start));
    }
    let end = skip_space(text.as_bytes(), parser.value(start, Place::default())?);
    if end < range.end { Err(Defect::TrailingContent.at_token(text, end)) } else { Ok(()) }
}

struct Parser<'a> {
    tape: &'a mut Tape,
    text: &'a str,
    depth: u32,
}

/// Each method takes the offset where its construct starts and gives the offset after it.
impl Parser<'_> {
    #[inline(always)]
    fn value(&mut self, at: usize, mut place: Place) -> Step {
        if self.tape.nodes.len() >= limits::VALUES {
            return Err(Defect::TooMany.at(at..at));
        }
        let bytes = self.text.as_bytes();
        let rest = bytes.get(at..).unwrap_or_default();
        let (kind, end) = match rest.first() {
            Some(b'"') => {
                let stop = string_stop(bytes, at + 1);
                if bytes.get(stop) == Some(&b'"') {
                    (Kind::String, stop + 1)
                } else {
                    place.flags |= DECODED_STRING;
                    (Kind::String, self.decoded_string(at)?)
                }
            }
            Some(b'-' | b'0'..=b'9') => (Kind::Number, self.number(at)?),
            Some(b'{') => return self.object(at, place),
            Some(b'[') => return self.array(at, place),
            Some(b'n') if rest.starts_with(b"null") => (Kind::Null, at + 4),
            Some(b'f') if rest.starts_with(b"false") => (Kind::Bool, at + 5),
            Some(b't') if rest.starts_with(b"true") => {
                place.flags |= TRUE;
                (Kind::Bool, at + 4)
            }
            _ => return Err(Defect::unexpected("a value", self.text, at)),
        };
        self.tape.push(kind, at..end, place);
        Ok(end)
    }

    fn object(&mut self, start: usize, place: Place) -> Step {
        let bytes = self.text.as_bytes();
        let index = self.open(Kind::Object, start, place)?;
        // One bit for each fingerprint seen: most names are known to be new without a search.
        let mut seen = 0u64;
        let mut may_repeat = false;
        let mut at = skip_space(bytes, start + 1);
        if bytes.get(at) == Some(&b'}') {
            return Ok(self.close(index, at));
        }
        loop {
            if bytes.get(at) != Some(&b'"') {
                return Err(Defect::unexpected("a member name in double quotes", self.text, at));
            }
            let mut place = Place { key: at as u32, key_len: 0, flags: MEMBER };
            let stop = string_stop(bytes, at + 1);
            at = match (bytes.get(stop), u16::try_from(stop - at - 1)) {
                (Some(b'"'), Ok(length)) => {
                    place.key_len = length;
                    let name = &bytes[at + 1..=stop];
                    let bit = 1 << fingerprint(name);
                    if seen & bit != 0 && !may_repeat {
                        may_repeat = self.may_have_name(index, name);
                    }
                    seen |= bit;
                    stop + 1
                }
                _ => {
                    may_repeat = true;
                    place.flags |= DECODED_KEY;
                    self.decoded_string(at)?
                }
            };
            at = match bytes.get(at..at + 3) {
                Some(&[b':', b' ', next]) if next > b' ' => at + 2,
                _ => self.colon(at)?,
            };
            at = self.value(at, place)?;
            if bytes.get(at) != Some(&b',') {
                at = skip_space(bytes, at);
                match bytes.get(at) {
                    Some(b',') => {}
                    Some(b'}') => break,
                    _ => return Err(Defect::unexpected("`,` or `}`", self.text, at)),
                }
            }
            at = skip_space(bytes, at + 1);
        }
        if may_repeat {
            self.refuse_repeated_name(index)?;
        }
        Ok(self.close(index, at))
    }

    fn colon(&self, at: usize) -> Step {
        let bytes = self.text.as_bytes();
        let at = skip_space(bytes, at);
        match bytes.get(at) {
            Some(b':') => Ok(skip_space(bytes, at + 1)),
            _ => Err(Defect::unexpected("`:`", self.text, at)),
        }
    }

    fn array(&mut self, start: usize, place: Place) -> Step {
        let bytes = self.text.as_bytes();
        let index = self.open(Kind::Array, start, place)?;
        let mut at = skip_space(bytes, start + 1);
        if bytes.get(at) == Some(&b']') {
            return Ok(self.close(index, at));
        }
        let mut item = Place::default();
        loop {
            at = skip_space(bytes, self.value(at, item)?);
            match bytes.get(at) {
                Some(b',') => at = skip_space(bytes, at + 1),
                Some(b']') => return Ok(self.close(index, at)),
                _ => return Err(Defect::unexpected("`,` or `]`", self.text, at)),
            }
            item.key += 1;
        }
    }

    #[inline(always)]
    fn open(&mut self, kind: Kind, at: usize, place: Place) -> Step {
        self.depth += 1;
        if self.depth > limits::DEPTH {
            return Err(Defect::TooDeep.at(at..at + 1));
        }
        Ok(self.tape.push(kind, at..at, place))
    }

    #[inline(always)]
    fn close(&mut self, index: usize, bracket: usize) -> usize {
        self.depth -= 1;
        self.tape.close(index, bracket + 1);
        bracket + 1
    }

    /// Whether the open object at `index`, which has no escaped name, has `name` (with its closing
    /// quote) or is too large to search.
    #[inline(never)]
    fn may_have_name(&self, index: usize, name: &[u8]) -> bool {
        let nodes = &self.tape.nodes;
        let mut next = index + 1;
        for _ in 0..SMALL_OBJECT {
            let Some(member) = nodes.get(next) else { return false };
            if usize::from(member.place.key_len) + 1 == name.len()
                && self.text.as_bytes()[member.place.key as usize + 1..].starts_with(name)
            {
                return true;
            }
            next = member.next as usize;
        }
        true
    }

    /// Compares the decoded names of the object at `index`, whose members end the tape.
    #[cold]
    fn refuse_repeated_name(&self, index: usize) -> Result<(), Box<Fault>> {
        let mut seen = HashMap::new();
        let mut next = index + 1;
        while let Some(member) = self.tape.nodes.get(next) {
            let (span, name) = self.tape.key(member);
            if let Some(first) = seen.insert(name, span) {
                return Err(Defect::RepeatedName(first.range()).at(span.range()));
            }
            next = member.next as usize;
        }
        Ok(())
    }

    #[inline(always)]
    fn number(&self, start: usize) -> Step {
        /// Fewer digits than this, without an exponent, cannot overflow.
        const SAFE_LENGTH: usize = 300;
        let bytes = self.text.as_bytes();
        let digits_from = |at| match skip_digits(bytes, at) {
            end if end > at => Ok(end),
            _ => Err(Defect::BadNumber.at_token(self.text, start)),
        };
        let first = start + usize::from(bytes[start] == b'-');
        let mut end = digits_from(first)?;
        if bytes[first] == b'0' && end > first + 1 {
            return Err(Defect::LeadingZero.at(start..end));
        }
        if bytes.get(end) == Some(&b'.') {
            end = digits_from(end + 1)?;
        }
        let has_exponent = matches!(bytes.get(end), Some(b'e' | b'E'));
        if has_exponent {
            let has_sign = matches!(bytes.get(end + 1), Some(b'+' | b'-'));
            end = digits_from(end + 1 + usize::from(has_sign))?;
        }
        if (has_exponent || end - start > SAFE_LENGTH)
            && !self.text[start..end].parse().is_ok_and(f64::is_finite)
        {
            return Err(Defect::NumberOverflow.at(start..end));
        }
        Ok(end)
    }

    /// A string that is not its own spelling: records its text on the tape.
    #[cold]
    fn decoded_string(&mut self, start: usize) -> Step {
        let bytes = self.text.as_bytes();
        let mut decoded = String::new();
        let mut at = start + 1;
        loop {
            let stop = string_stop(bytes, at);
            decoded.push_str(&self.text[at..stop]);
            at = match bytes.get(stop) {
                Some(b'"') => {
                    self.tape.decode(start..stop + 1, &decoded);
                    return Ok(stop + 1);
                }
                Some(b'\\') => self.escape(stop, &mut decoded)?,
                None | Some(b'\n' | b'\r') => return Err(Defect::UnclosedString.at(start..stop)),
                Some(_) => return Err(Defect::ControlCharacter.at(stop..stop + 1)),
            };
        }
    }

    fn escape(&self, at: usize, decoded: &mut String) -> Step {
        let unit_at = |at: usize| {
            let digits = self.text.get(at..at + 6)?.strip_prefix("\\u")?;
            let unit = digits.chars().try_fold(0, |unit, c| Some(unit << 4 | c.to_digit(16)?))?;
            u16::try_from(unit).ok()
        };
        if let Some(unit) = unit_at(at) {
            let mut chars = char::decode_utf16([unit].into_iter().chain(unit_at(at + 6)));
            let Some(Ok(c)) = chars.next() else {
                return Err(Defect::LoneSurrogate.at(at..at + 6));
            };
            decoded.push(c);
            return Ok(at + 6 * c.len_utf16());
        }
        decoded.push(match self.text[at + 1..].chars().next() {
            Some(same @ ('"' | '\\' | '/')) => same,
            Some('b') => '\x08',
            Some('f') => '\x0c',
            Some('n') => '\n',
            Some('r') => '\r',
            Some('t') => '\t',
            other => return Err(Defect::BadEscape.at(at..at + 1 + other.map_or(0, char::len_utf8))),
        });
        Ok(at + 2)
    }
}
