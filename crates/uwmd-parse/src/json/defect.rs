//! What is wrong with text that is not I-JSON, in words for the person who typed it.

use std::ops::Range;
use std::sync::Arc;

use super::mend::mended;
use crate::location::Source;
use crate::{Kind, ParseError, ParseErrorKind, limits};

pub(crate) enum Defect {
    Empty,
    NotAnObject(Kind),
    TrailingContent,
    Expected(&'static str),
    CutShort,
    TrailingComma,
    Comment,
    WrongQuotes,
    FormattedNumber,
    BadNumber,
    LeadingZero,
    NumberOverflow,
    UnclosedString,
    ControlCharacter,
    BadEscape,
    LoneSurrogate,
    /// With the place of the first use.
    RepeatedName(Range<usize>),
    TooDeep,
    TooMany,
}

/// A defect and its place.
pub(crate) struct Fault {
    defect: Defect,
    pub(crate) span: Range<usize>,
}

impl Defect {
    #[cold]
    pub(crate) fn at(self, span: Range<usize>) -> Box<Fault> {
        Box::new(Fault { defect: self, span })
    }

    /// Places the defect on the word, or else the character, that starts at `at`.
    #[cold]
    pub(super) fn at_token(self, text: &str, at: usize) -> Box<Fault> {
        let rest = &text[at..];
        let word = rest.find(|c: char| !c.is_alphanumeric() && !"_-+.$".contains(c));
        let first = rest.chars().next().map_or(0, char::len_utf8);
        self.at(at..at + word.unwrap_or(rest.len()).max(first))
    }

    /// Names the likely slip where `expected` does not stand at `at`.
    #[cold]
    pub(super) fn unexpected(expected: &'static str, text: &str, at: usize) -> Box<Fault> {
        let (before, rest) = text.split_at(at);
        let last = before.trim_end().len();
        let after_comma = before[..last].ends_with(',');
        let after_digit = |text: &str| text.ends_with(|c: char| c.is_ascii_digit());
        let defect = match rest.chars().next() {
            None => return Self::CutShort.at(last..last),
            Some('}' | ']') if after_comma => return Self::TrailingComma.at(last - 1..last),
            Some('#') => Self::Comment,
            Some('/') if rest.starts_with("//") || rest.starts_with("/*") => Self::Comment,
            Some('\'' | '“' | '”' | '‘' | '’' | '„') => Self::WrongQuotes,
            Some('$' | '€' | '£') => Self::FormattedNumber,
            Some('%' | 'x') if after_digit(before) => Self::FormattedNumber,
            Some('0'..='9') if before.strip_suffix(',').is_some_and(after_digit) => {
                Self::FormattedNumber
            }
            Some(_) => Self::Expected(expected),
        };
        defect.at_token(text, at)
    }

    /// What the text has or does, and a remedy where one is known.
    fn wording(&self, found: &str) -> (String, Option<&'static str>) {
        let (what, remedy) = match self {
            Self::NotAnObject(kind) => {
                return (format!("holds {kind}, not an object"), Some("Write one `{ … }` object."));
            }
            Self::Expected(what) => return (format!("has `{found}` where {what} belongs"), None),
            Self::RepeatedName(_) => {
                return (
                    format!("names {found} twice in one object"),
                    Some("Keep one of the two."),
                );
            }
            Self::TooDeep => {
                return (format!("is nested over {} levels deep", limits::DEPTH), None);
            }
            Self::TooMany => {
                return (limits::exceeded("is where the file", limits::VALUES, "values"), None);
            }
            Self::Empty => ("is empty", "Write one `{ … }` object."),
            Self::TrailingContent => {
                ("goes on after its value ends", "Remove the extra text, or a stray `}` above it.")
            }
            Self::CutShort => ("ends before its value does", "Add the missing `}` or `]`."),
            Self::TrailingComma => ("has a comma before a closing bracket", "Remove the comma."),
            Self::Comment => ("has a comment, which JSON lacks", "Remove it, or use `\"_notes\"`."),
            Self::WrongQuotes => {
                ("has curly or single quotes", "Use straight double quotes: `\"`.")
            }
            Self::FormattedNumber => (
                "has a number with a symbol or thousands separator",
                "Write bare digits: 1200000 for $1,200,000, and 0.065 for 6.5%.",
            ),
            Self::BadNumber => ("has an unfinished number", "Add the missing digits."),
            Self::LeadingZero => (
                "has a number with a leading zero",
                "Remove the zero, or use quotes if it is text.",
            ),
            Self::NumberOverflow => ("has a number too large for binary64", "Correct the number."),
            Self::UnclosedString => (
                "has text that does not close on its line",
                "Add the closing `\"`; write a line break as `\\n`.",
            ),
            Self::ControlCharacter => {
                ("has a tab or control character inside text", "Remove it, or write it as `\\t`.")
            }
            Self::BadEscape => ("has an escape that JSON lacks", "Write a backslash as `\\\\`."),
            Self::LoneSurrogate => ("has half of a surrogate pair", "Write the whole character."),
        };
        (what.to_owned(), Some(remedy))
    }
}

impl Fault {
    pub(crate) fn is_trailing_content(&self) -> bool {
        matches!(self.defect, Defect::TrailingContent)
    }

    /// The refusal of `subject`, such as "the file".
    pub(crate) fn refusal(
        &self,
        source: &Arc<Source>,
        kind: ParseErrorKind,
        subject: &str,
    ) -> ParseError {
        let place = source.locate(self.span.clone());
        let found: String = place.text().chars().take(60).collect();
        let (what, remedy) = self.defect.wording(&found);
        let kind = if matches!(self.defect, Defect::TooDeep | Defect::TooMany) {
            ParseErrorKind::Limit
        } else {
            kind
        };
        let mended = mended(&self.defect, &source.text, self.span.clone());
        let mended = mended.map(|line| format!("; write `{line}`")).unwrap_or_default();
        kind.at(place, format!("{subject} {what}{mended}")).map(|mut finding| {
            if let Defect::RepeatedName(first) = &self.defect {
                finding = finding.with_related(source.locate(first.clone()), "first named here");
            }
            remedy.into_iter().fold(finding, |finding, remedy| finding.with_remedy(remedy))
        })
    }
}
