//! A path that an expression reads.

use std::fmt;

use uwmd_parse::Value;
use uwmd_parse::period::{Period, Series};

use super::Expression;
use crate::{CalcError, CalcErrorKind};

/// A path such as `valuation.purchase_price` or `dcf.annual_cash_flows@Y3.noi`.
///
/// Two spellings of one path are equal, and display alike: `a['b']` is `a.b` (Protocol VIII.2a).
#[derive(Debug, Clone, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct Reference {
    pub(super) head: String,
    pub(super) members: Vec<String>,
    pub(super) selector: Option<Selector>,
}

#[derive(Debug, Clone, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub(super) struct Selector {
    /// How many members come before the `@`.
    pub(super) after: usize,
    pub(super) period: String,
}

impl Reference {
    /// Reads one path.
    ///
    /// # Errors
    /// As [`Expression::parse`], and `CALC-PARSE-001` for an expression that is more than a path.
    pub fn parse(text: &str) -> Result<Self, CalcError> {
        let mut expression = Expression::parse(text)?;
        let only = expression.references.pop().filter(|_| expression.nodes.len() == 1);
        only.ok_or_else(|| CalcErrorKind::Parse.error(format!("`{text}` is not a path")))
    }

    /// Reads a field path as Format 3.4 writes it, with `[2]` for an item, or as a formula does.
    ///
    /// # Errors
    /// As [`parse`](Self::parse).
    pub fn parse_field(text: &str) -> Result<Self, CalcError> {
        let steps = text.split('[').map(|step| match step.split_once(']') {
            Some((index, rest)) if index.bytes().all(|byte| byte.is_ascii_digit()) => {
                format!("'{index}']{rest}")
            }
            _ => step.to_owned(),
        });
        Self::parse(&steps.collect::<Vec<_>>().join("["))
    }

    /// The `variable` of an axis or a random input, refused as `fault` unless it is a path.
    pub(crate) fn variable(parent: Value<'_>, fault: CalcErrorKind) -> Result<Self, CalcError> {
        let wanted = "a path, such as `dcf.exit_cap_rate`";
        fault.require(parent, "variable", wanted, |path| Self::parse_field(path.as_str()?).ok())
    }

    /// The first name: a frontmatter key, a section or an earlier result.
    pub fn head(&self) -> &str {
        &self.head
    }

    /// The series and period that the path selects; `None` if it has no `@`.
    ///
    /// # Errors
    /// `CALC-PERIOD-001` for a series that is not registered or a period that does not exist.
    pub fn period(&self) -> Result<Option<(Series, Period)>, CalcError> {
        let Some(Selector { after, period }) = &self.selector else { return Ok(None) };
        let refuse = |reason| CalcErrorKind::MalformedPeriod.error(format!("`{self}` {reason}"));
        let is_named = |series: &&Series| {
            series.section() == self.head && self.members[..*after] == [series.field()]
        };
        let series = Series::ALL.iter().find(is_named);
        let series = series.ok_or_else(|| refuse("has `@` after something that is no series"))?;
        let period = Period::parse(period).ok_or_else(|| refuse("names no real period"))?;
        Ok(Some((*series, period)))
    }

    /// The members that lead from the selected row, or else from the head, to the value.
    pub(super) fn leaf(&self) -> &[String] {
        &self.members[self.selector.as_ref().map_or(0, |selector| selector.after)..]
    }
}

/// The length of the identifier that `text` starts with; zero if it starts with none.
pub(super) fn identifier_len(text: &str) -> usize {
    if text.starts_with(|c: char| c.is_ascii_digit()) {
        return 0;
    }
    text.bytes().take_while(|byte| byte.is_ascii_alphanumeric() || *byte == b'_').count()
}

impl fmt::Display for Reference {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.head)?;
        for (index, member) in self.members.iter().enumerate() {
            if !member.is_empty() && identifier_len(member) == member.len() {
                write!(f, ".{member}")?;
            } else {
                write!(f, "['{member}']")?;
            }
            if let Some(selector) = self.selector.as_ref().filter(|s| s.after == index + 1) {
                write!(f, "@{}", selector.period)?;
            }
        }
        Ok(())
    }
}
