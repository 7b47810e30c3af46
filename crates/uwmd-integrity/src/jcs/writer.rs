//! Writing canonical JSON straight from the tape.
//!
//! Most strings and numbers of a deal are canonical as they stand, so they are copied, not decoded
//! and spelt again.

use std::cmp::Ordering;

use uwmd_parse::{Kind, Value};

/// RFC 8785's order of member names (3.2.3).
pub(crate) fn utf16_order(a: &str, b: &str) -> Ordering {
    match a.bytes().zip(b.bytes()).find(|(a, b)| a != b) {
        Some((a, b)) => rank(a).cmp(&rank(b)),
        None => a.len().cmp(&b.len()),
    }
}

/// UTF-8 sorts as UTF-16 does, but for U+E000 to U+FFFF, which come after the surrogate pairs.
/// Their first bytes move to two values that UTF-8 never uses.
fn rank(byte: u8) -> u8 {
    if matches!(byte, 0xee | 0xef) { byte + 0x10 } else { byte }
}

/// A name's first eight bytes as a number, which orders most pairs of names in one comparison.
#[inline]
fn lead(name: &str) -> u64 {
    match name.as_bytes().first_chunk::<8>() {
        Some(&ascii) if ascii.is_ascii() => u64::from_be_bytes(ascii),
        _ => (name.bytes().zip((0..8).rev()))
            .fold(0, |lead, (byte, place)| lead | u64::from(rank(byte)) << (8 * place)),
    }
}

pub(crate) struct Writer<'a> {
    out: String,
    /// The members of every object that is open, innermost last, each with its name's [`lead`].
    members: Vec<(u64, &'a str, Value<'a>)>,
    /// The text of the outermost value being written.
    source: &'a str,
}

impl<'a> Writer<'a> {
    pub(crate) fn with_capacity(bytes: usize) -> Self {
        Self { out: String::with_capacity(bytes), members: Vec::with_capacity(64), source: "" }
    }

    pub(crate) fn finish(self) -> String {
        self.out
    }

    /// Appends text that is canonical already.
    pub(crate) fn literal(&mut self, json: &str) {
        self.out.push_str(json);
    }

    pub(crate) fn value(&mut self, value: Value<'a>) {
        self.source = value.raw();
        self.nested(value);
    }

    /// Appends an object less one of its members.
    pub(crate) fn object_without(&mut self, object: Value<'a>, omitted: &str) {
        self.source = object.raw();
        self.members_of(object.members().filter(|&(name, _)| name != omitted));
    }

    /// Appends an array, each of whose items `write` appends.
    pub(crate) fn array<T>(
        &mut self,
        items: impl IntoIterator<Item = T>,
        write: impl FnMut(&mut Self, T),
    ) {
        self.list(['[', ']'], items, write);
    }

    /// Appends an object with these names, each of whose values `write` appends.
    pub(crate) fn object<'n, T>(
        &mut self,
        members: impl IntoIterator<Item = (&'n str, T)>,
        mut write: impl FnMut(&mut Self, T),
    ) {
        let mut members: Vec<_> = members.into_iter().collect();
        members.sort_by(|a, b| utf16_order(a.0, b.0));
        self.list(['{', '}'], members, |writer, (name, member)| {
            writer.string(name);
            writer.out.push(':');
            write(writer, member);
        });
    }

    #[inline]
    fn list<T>(
        &mut self,
        [open, close]: [char; 2],
        items: impl IntoIterator<Item = T>,
        mut write: impl FnMut(&mut Self, T),
    ) {
        self.out.push(open);
        for (index, item) in items.into_iter().enumerate() {
            if index > 0 {
                self.out.push(',');
            }
            write(self, item);
        }
        self.out.push(close);
    }

    /// Appends a string with the escapes of RFC 8785 3.2.2.2.
    pub(crate) fn string(&mut self, text: &str) {
        self.out.push('"');
        let mut rest = text;
        while let Some(at) = rest.bytes().position(|b| b < 0x20 || b == b'"' || b == b'\\') {
            self.out.push_str(&rest[..at]);
            match rest.as_bytes()[at] {
                b'"' => self.out.push_str("\\\""),
                b'\\' => self.out.push_str("\\\\"),
                0x08 => self.out.push_str("\\b"),
                b'\t' => self.out.push_str("\\t"),
                b'\n' => self.out.push_str("\\n"),
                0x0c => self.out.push_str("\\f"),
                b'\r' => self.out.push_str("\\r"),
                control => self.out.push_str(&format!("\\u{control:04x}")),
            }
            rest = &rest[at + 1..];
        }
        self.out.push_str(rest);
        self.out.push('"');
    }

    /// Appends a finite number as ECMAScript spells it (RFC 8785 3.2.2.3).
    pub(crate) fn number(&mut self, number: f64) {
        self.out.push_str(ryu_js::Buffer::new().format_finite(number));
    }

    #[inline]
    fn nested(&mut self, value: Value<'a>) {
        match value.kind() {
            Kind::Null => self.out.push_str("null"),
            Kind::Bool if value.as_bool() == Some(true) => self.out.push_str("true"),
            Kind::Bool => self.out.push_str("false"),
            Kind::Number => match shortest(value.raw()) {
                Some(spelling) => self.out.push_str(spelling),
                None => self.number(value.as_f64().unwrap_or_default()),
            },
            Kind::String => self.text(value.as_str().unwrap_or_default()),
            Kind::Array => self.array(value.items(), Self::nested),
            Kind::Object => self.members_of(value.members()),
        }
    }

    fn members_of(&mut self, members: impl Iterator<Item = (&'a str, Value<'a>)>) {
        let start = self.members.len();
        self.members.extend(members.map(|(name, value)| (lead(name), name, value)));
        self.members[start..]
            .sort_unstable_by(|a, b| a.0.cmp(&b.0).then_with(|| utf16_order(a.1, b.1)));
        self.list(['{', '}'], start..self.members.len(), |writer, index| {
            let (_, name, value) = writer.members[index];
            writer.text(name);
            writer.out.push(':');
            writer.nested(value);
        });
        self.members.truncate(start);
    }

    /// The tape lends a name or string out of the file's own text only when it is JSON without an
    /// escape, and then it is canonical, quotes and all.
    #[inline]
    fn text(&mut self, text: &str) {
        let start = text.as_ptr().addr().wrapping_sub(self.source.as_ptr().addr() + 1);
        match self.source.get(start..start.wrapping_add(text.len() + 2)) {
            Some(quoted) => self.out.push_str(quoted),
            None => self.string(text),
        }
    }
}

/// The canonical spelling of a number, where that is its own less trailing zeros.
///
/// Fifteen digits survive binary64, so no shorter spelling gives the same number; and ECMAScript
/// uses no exponent from 1e-6 to 1e21.
#[inline]
fn shortest(token: &str) -> Option<&str> {
    let digits = token.strip_prefix('-').unwrap_or(token).as_bytes();
    let whole = digits.iter().take_while(|byte| byte.is_ascii_digit()).count();
    if digits.len() > 15 || whole == 0 || (whole > 1 && digits[0] == b'0') {
        return None;
    }
    let spelling = match &digits[whole..] {
        [] => token,
        [b'.', b'0', b'0', b'0', b'0', b'0', b'0', ..] => return None,
        [b'.', fraction @ ..] if fraction.iter().all(u8::is_ascii_digit) => {
            let kept = fraction.iter().rposition(|&digit| digit != b'0').map_or(0, |last| last + 2);
            &token[..token.len() - fraction.len() - 1 + kept]
        }
        _ => return None,
    };
    Some(if spelling == "-0" { "0" } else { spelling })
}
