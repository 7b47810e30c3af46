//! What lies outside the subset.

use std::ops::Range;

/// Text that uses something outside the subset.
#[derive(Debug, Clone, PartialEq, Eq, thiserror::Error)]
#[error("{} is outside the YAML subset of frontmatter", feature.name())]
pub struct Refusal {
    feature: Feature,
    span: Range<usize>,
}

impl Refusal {
    /// The code that the standard gives every such refusal.
    pub const CODE: &'static str = "UNSUPPORTED_YAML_FEATURE";

    /// What was used.
    pub fn feature(&self) -> Feature {
        self.feature
    }

    /// The bytes where it was used.
    pub fn span(&self) -> Range<usize> {
        self.span.clone()
    }
}

/// Something that YAML has, or forbids, and the subset does not admit.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Feature {
    /// `&name`
    Anchor,
    /// `*name`
    Alias,
    /// `!tag`
    Tag,
    /// `|` or `>`
    BlockScalar,
    /// `{…}`, even when empty.
    FlowMapping,
    /// `[…]` with items.
    FlowSequence,
    /// `? key`
    ComplexKey,
    /// `%YAML` or `%TAG`
    Directive,
    /// A quoted scalar that does not close on its line.
    UnclosedQuote,
    /// A backslash escape that YAML 1.2 does not define, or that names no character.
    UnknownEscape,
    /// Anything but a comment after a closing quote.
    TextAfterQuote,
    /// Unquoted text that starts with an indicator or holds `: `.
    AmbiguousText,
    /// A hexadecimal, octal, infinite or NaN number.
    NonDecimalNumber,
    /// Indented lines under an entry that already has a value.
    ContinuedValue,
    /// A collection inside a nested one, other than the entries of `modules`.
    DeepNesting,
    /// Lines of one collection that are indented differently, or items mixed with entries.
    UnevenIndentation,
    /// A tab in the indentation.
    TabIndentation,
    /// A key that its mapping already has.
    DuplicateKey,
    /// A control character that is not written as an escape.
    ControlCharacter,
    /// A line that is not `key: value` where one is needed.
    NotAnEntry,
}

impl Feature {
    /// The feature as a noun phrase, such as "an anchor (`&`)".
    pub fn name(self) -> &'static str {
        self.wording().0
    }

    /// How to write the same thing inside the subset.
    pub fn remedy(self) -> &'static str {
        self.wording().1
    }

    pub(crate) fn at(self, span: Range<usize>) -> Refusal {
        Refusal { feature: self, span }
    }

    fn wording(self) -> (&'static str, &'static str) {
        const IN_FULL: &str = "Write the value out in full, or put it in quotes if it is text.";
        const ONE_LINE: &str = "Write the value on one line; long text belongs in the body.";
        const QUOTE: &str = "Put the whole value in double quotes.";
        match self {
            Self::Anchor => ("an anchor (`&`)", IN_FULL),
            Self::Alias => ("an alias (`*`)", IN_FULL),
            Self::Tag => ("a tag (`!`)", "Remove the tag, or put the value in quotes."),
            Self::BlockScalar => ("a block scalar (`|` or `>`)", ONE_LINE),
            Self::FlowMapping => {
                ("a flow mapping (`{…}`)", "Write each `key: value` on its own indented line.")
            }
            Self::FlowSequence => {
                ("a flow sequence (`[…]`)", "Write each item on its own line, after `- `.")
            }
            Self::ComplexKey => ("a complex key (`?`)", "Write `key: value`."),
            Self::Directive => ("a directive (`%`)", "Remove the line."),
            Self::UnclosedQuote => {
                ("a quote that does not close on its line", "Close the quote on the same line.")
            }
            Self::UnknownEscape => (
                "an escape that YAML 1.2 does not define",
                "Write a backslash as `\\\\`, or use single quotes.",
            ),
            Self::TextAfterQuote => ("text after a closing quote", QUOTE),
            Self::AmbiguousText => ("unquoted text with YAML punctuation", QUOTE),
            Self::NonDecimalNumber => (
                "a number that is not a finite decimal",
                "Write a decimal number, or put the value in quotes if it is text.",
            ),
            Self::ContinuedValue => (
                "an indented line under an entry that already has a value",
                "Give the key either a value on its line or indented lines, not both.",
            ),
            Self::DeepNesting => (
                "nesting deeper than one level",
                "Move the data to a block, or put the item in quotes if it is text.",
            ),
            Self::UnevenIndentation => (
                "a line that does not line up with the ones above it",
                "Indent all lines under a key by two spaces, as items or as entries.",
            ),
            Self::TabIndentation => ("a tab used as indentation", "Indent with two spaces."),
            Self::DuplicateKey => ("a repeated key", "Keep one of the two entries."),
            Self::ControlCharacter => {
                ("a control character", "Remove it, or write it as an escape in double quotes.")
            }
            Self::NotAnEntry => (
                "a line that is not `key: value`",
                "Write `key: value`, with a space after the colon, or start the line with `#`.",
            ),
        }
    }
}
