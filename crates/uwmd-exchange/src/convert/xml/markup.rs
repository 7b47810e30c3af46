//! The part of XML 1.0 that the mapping admits: a declaration, tags and text (XML Mapping 3).
//!
//! General XML readers accept much that must be refused here, and differ on names.

use std::ops::Range;

/// The bytes at fault, and the cause.
pub(super) type Fault = (Range<usize>, String);

pub(super) const SPACE: [char; 4] = [' ', '\t', '\r', '\n'];

pub(super) struct Tag<'a> {
    pub(super) name: &'a str,
    /// Values are decoded.
    pub(super) attributes: Vec<(&'a str, String)>,
    /// It is written `<name/>`.
    pub(super) is_empty: bool,
    pub(super) span: Range<usize>,
}

pub(super) struct Markup<'a> {
    text: &'a str,
    at: usize,
}

/// `Char`, XML 2.2.
fn is_character(c: char) -> bool {
    SPACE.contains(&c) || !matches!(c, '\0'..' ' | '\u{fffe}' | '\u{ffff}')
}

/// `NameStartChar` of the Fifth Edition, without the colon.
pub(super) fn starts_name(c: char) -> bool {
    matches!(c, 'A'..='Z' | '_' | 'a'..='z' | '\u{c0}'..='\u{d6}' | '\u{d8}'..='\u{f6}'
        | '\u{f8}'..='\u{2ff}' | '\u{370}'..='\u{37d}' | '\u{37f}'..='\u{1fff}'
        | '\u{200c}'..='\u{200d}' | '\u{2070}'..='\u{218f}' | '\u{2c00}'..='\u{2fef}'
        | '\u{3001}'..='\u{d7ff}' | '\u{f900}'..='\u{fdcf}' | '\u{fdf0}'..='\u{fffd}'
        | '\u{10000}'..='\u{effff}')
}

fn continues_name(c: char) -> bool {
    starts_name(c)
        || matches!(c, ':' | '-' | '.' | '0'..='9' | '\u{b7}' | '\u{300}'..='\u{36f}'
            | '\u{203f}'..='\u{2040}')
}

impl<'a> Markup<'a> {
    /// Reads past any byte-order mark and declaration.
    pub(super) fn open(text: &'a str) -> Result<Self, Fault> {
        if let Some((at, c)) = text.char_indices().find(|&(_, c)| !is_character(c)) {
            return Err((
                at..at + c.len_utf8(),
                format!("XML may not hold U+{:04X}", u32::from(c)),
            ));
        }
        let mut markup = Self { text, at: 0 };
        markup.eat("\u{feff}");
        let start = markup.at;
        if markup.eat("<?xml") && !markup.declaration() {
            let message =
                "the declaration is not like `<?xml version=\"1.0\" encoding=\"UTF-8\"?>`";
            return Err((start..markup.at, message.to_owned()));
        }
        Ok(markup)
    }

    fn declaration(&mut self) -> bool {
        let mut pairs = Vec::new();
        while self.skip_space() && !self.rest().starts_with("?>") {
            let Ok((name, value)) = self.attribute() else { return false };
            pairs.push((name, &self.text[value]));
        }
        let mut pairs = pairs.into_iter().peekable();
        let has_version = pairs.next() == Some(("version", "1.0"));
        pairs.next_if(|(name, value)| *name == "encoding" && value.eq_ignore_ascii_case("utf-8"));
        pairs.next_if(|pair| matches!(pair, ("standalone", "yes" | "no")));
        self.eat("?>") && has_version && pairs.next().is_none()
    }

    fn rest(&self) -> &'a str {
        &self.text[self.at..]
    }

    fn eat(&mut self, token: &str) -> bool {
        let is_there = self.rest().starts_with(token);
        self.at += if is_there { token.len() } else { 0 };
        is_there
    }

    /// Whether there was any.
    pub(super) fn skip_space(&mut self) -> bool {
        let start = self.at;
        self.at = self.text.len() - self.rest().trim_start_matches(SPACE).len();
        self.at > start
    }

    pub(super) fn is_at_end(&self) -> bool {
        self.rest().is_empty()
    }

    pub(super) fn is_at_end_tag(&self) -> bool {
        self.rest().starts_with("</")
    }

    /// The fault of finding something else where `expected` belongs.
    pub(super) fn unexpected(&self, expected: &str) -> Fault {
        let forbidden =
            [("<!--", "a comment"), ("<!DOCTYPE", "a DTD"), ("<?", "a processing instruction")];
        let Some(next) = self.rest().chars().next() else {
            return (self.at..self.at, format!("the file ends where {expected} belongs"));
        };
        match forbidden.iter().find(|(opening, _)| self.rest().starts_with(opening)) {
            Some((opening, what)) => {
                (self.at..self.at + opening.len(), format!("the mapping does not allow {what}"))
            }
            None => (self.at..self.at + next.len_utf8(), format!("{expected} belongs here")),
        }
    }

    fn expect(&mut self, token: &str) -> Result<(), Fault> {
        if self.eat(token) { Ok(()) } else { Err(self.unexpected(&format!("`{token}`"))) }
    }

    fn name(&mut self) -> Result<&'a str, Fault> {
        let rest = self.rest();
        if !rest.starts_with(starts_name) {
            return Err(self.unexpected("a name"));
        }
        let name = &rest[..rest.find(|c| !continues_name(c)).unwrap_or(rest.len())];
        self.at += name.len();
        Ok(name)
    }

    /// A name, and the bytes between its value's quotes.
    fn attribute(&mut self) -> Result<(&'a str, Range<usize>), Fault> {
        let name = self.name()?;
        self.skip_space();
        self.expect("=")?;
        self.skip_space();
        let quote = ["\"", "'"].into_iter().find(|quote| self.eat(quote));
        let quote = quote.ok_or_else(|| self.unexpected("a quoted value"))?;
        let (start, rest) = (self.at, self.rest());
        self.at += rest.find(|c| c == '<' || quote.contains(c)).unwrap_or(rest.len());
        let value = start..self.at;
        self.expect(quote).map(|()| (name, value))
    }

    pub(super) fn start_tag(&mut self, expected: &str) -> Result<Tag<'a>, Fault> {
        let start = self.at;
        if !self.rest().strip_prefix('<').is_some_and(|rest| rest.starts_with(starts_name)) {
            return Err(self.unexpected(&format!("a `{expected}` element")));
        }
        self.at += 1;
        let (name, mut attributes) = (self.name()?, Vec::new());
        while self.skip_space() && !self.rest().starts_with(['/', '>']) {
            let (name, value) = self.attribute()?;
            attributes.push((name, self.decode(value, true)?));
        }
        let is_empty = self.eat("/");
        self.expect(">")?;
        Ok(Tag { name, attributes, is_empty, span: start..self.at })
    }

    pub(super) fn end_tag(&mut self, open: &Tag<'_>) -> Result<(), Fault> {
        let start = self.at;
        if !(self.eat("</") && self.name() == Ok(open.name)) {
            self.at = start;
            return Err(self.unexpected(&format!("`</{}>`", open.name)));
        }
        self.skip_space();
        self.expect(">")
    }

    /// The characters up to the next tag, decoded, and their bytes.
    pub(super) fn text(&mut self) -> Result<(String, Range<usize>), Fault> {
        let (start, mut text) = (self.at, String::new());
        loop {
            let plain = self.at..self.at + self.rest().find('<').unwrap_or(self.rest().len());
            if let Some(at) = self.text[plain.clone()].find("]]>").map(|at| plain.start + at) {
                return Err((at..at + 3, "XML text must write `]]>` as `]]&gt;`".to_owned()));
            }
            self.at = plain.end;
            text += &self.decode(plain, false)?;
            if !self.eat("<![CDATA[") {
                return Ok((text, start..self.at));
            }
            let literal = self.rest().split("]]>").next().unwrap_or_default();
            text += &literal.replace("\r\n", "\n").replace('\r', "\n");
            self.at += literal.len();
            self.expect("]]>")?;
        }
    }

    /// Normalizes line ends, and then replaces each reference once.
    fn decode(&self, bytes: Range<usize>, is_attribute: bool) -> Result<String, Fault> {
        let (mut rest, mut out) = (&self.text[bytes.clone()], String::new());
        while let Some(at) = rest.find(['&', '\r', '\n', '\t']) {
            out += &rest[..at];
            rest = &rest[at..];
            let (c, length) = match rest.as_bytes() {
                [b'&', ..] => reference(rest).ok_or_else(|| {
                    let at = bytes.end - rest.len();
                    let message = "`&` must start a character's number or one of XML's five names";
                    (at..at + 1, message.to_owned())
                })?,
                [b'\t', ..] => ('\t', 1),
                [b'\r', b'\n', ..] => ('\n', 2),
                _ => ('\n', 1),
            };
            out.push(if is_attribute && !rest.starts_with('&') { ' ' } else { c });
            rest = &rest[length..];
        }
        Ok(out + rest)
    }
}

/// The character that `text` starts with a reference to, and that reference's length.
fn reference(text: &str) -> Option<(char, usize)> {
    let (name, _) = text[1..].split_once(';')?;
    let c = match name {
        "amp" => '&',
        "lt" => '<',
        "gt" => '>',
        "quot" => '"',
        "apos" => '\'',
        _ => {
            let number = name.strip_prefix('#').filter(|number| !number.contains('+'))?;
            let (digits, radix) = number.strip_prefix('x').map_or((number, 10), |hex| (hex, 16));
            char::from_u32(u32::from_str_radix(digits, radix).ok()?).filter(|&c| is_character(c))?
        }
    };
    Some((c, name.len() + 2))
}
