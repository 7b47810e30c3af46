//! One statement of a source document, with where it was read (RFC 0018, 2; RFC 0129, 2).

use uwmd_meta::admit::{Admit, Expect};
use uwmd_parse::{Rule, Value};

/// Why a term has no value. None of them means zero, or that there is no such obligation.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Absence {
    /// The source does not say.
    NotStated,
    /// The source can be read in more than one way.
    Ambiguous,
    /// Nobody has looked.
    NotReviewed,
}

impl Absence {
    const IDS: &[&str] = &["not_stated", "ambiguous", "not_reviewed"];

    /// The term's `status`, as it is written.
    pub fn id(self) -> &'static str {
        Self::IDS[self as usize]
    }
}

/// A well-formed term: a value and its place in a source, or the reason why there is no value.
#[derive(Debug, Clone, Copy)]
pub struct Term<'a>(pub(crate) Value<'a>);

/// The rule under which each fault of a term is reported.
pub(crate) struct Codes {
    pub(crate) shape: Rule,
    pub(crate) unexplained: Rule,
    pub(crate) explained: Rule,
    pub(crate) reference: Rule,
    pub(crate) source: Rule,
    pub(crate) locator: Rule,
}

impl<'a> Term<'a> {
    /// Reports what is wrong with `term`, and gives it if it has a term's shape.
    pub(crate) fn admit(term: Value<'a>, codes: &Codes, admit: &mut Admit<'_>) -> Option<Self> {
        let shape = Expect::That("an object with a `value`", |it| it.get("value").is_some());
        let term = admit.under(codes.shape).value(term, shape).map(Self)?;
        let reference = if term.value().is_some() {
            if let Some(status) = term.0.get("status") {
                let message = format!("`{}` has a value, so it has no `status`", term.0.path());
                admit.report(codes.explained.finding(message).at(status));
            }
            admit.under(codes.reference).required(term.0, "source_ref", Expect::Object)
        } else {
            admit.under(codes.unexplained).required(term.0, "status", Expect::OneOf(Absence::IDS));
            admit.under(codes.reference).optional(term.0, "source_ref", Expect::Object)
        };
        if let Some(reference) = reference {
            admit.under(codes.source).required(reference, "source", Expect::NonBlankText);
            admit.under(codes.locator).required(reference, "locator", Expect::NonBlankText);
        }
        Some(term)
    }

    /// What the source says, unless it is [absent](Self::absence).
    pub fn value(self) -> Option<Value<'a>> {
        self.0.stated("value")
    }

    /// Why there is no value.
    pub fn absence(self) -> Option<Absence> {
        let all = [Absence::NotStated, Absence::Ambiguous, Absence::NotReviewed];
        all.into_iter().find(|absence| self.0.str_at("status") == Some(absence.id()))
    }

    /// The id of the source. A term with a value has one.
    pub fn source(self) -> Option<&'a str> {
        self.0.str_at("source_ref.source")
    }

    /// Where in the source, such as `§3.2, p. 14`.
    pub fn locator(self) -> Option<&'a str> {
        self.0.str_at("source_ref.locator")
    }
}
