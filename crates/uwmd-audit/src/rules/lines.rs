//! Lists of amounts whose names the author chooses: income, expenses, sources and uses.

use uwmd_parse::{Rule, Severity, Value};

use super::rereading::{Term, is_credit, reread};
use crate::engine::{Expr, Force, Part, Precision, pieces};

/// Whether `name` has one of `words` between its underscores.
pub(super) fn has_word(name: &str, words: &[&str]) -> bool {
    pieces(name, b'_').any(|word| words.contains(&word))
}

/// Whether a member of a list is an amount, and not a ratio or a remark about one.
pub(crate) fn is_line(name: &str) -> bool {
    let is_remark = |word| {
        matches!(word, "pct" | "percent" | "ratio" | "per" | "psf" | "growth" | "margin" | "bps")
            || matches!(word, "vs" | "benchmark" | "count" | "months" | "years" | "memo" | "notes")
    };
    let last = name.rsplit('_').next().unwrap_or(name);
    !pieces(name, b'_').any(is_remark)
        && !matches!(
            last,
            "rate" | "monthly" | "year" | "occupancy" | "adr" | "revpar" | "sqft" | "sf" | "nights"
        )
}

fn is_subtotal(name: &str) -> bool {
    has_word(name, &["total", "subtotal", "net", "effective", "egi", "noi", "gop", "profit"])
}

/// The amounts of one list.
pub(super) struct Lines<'a> {
    list: Part<'a>,
    lines: Vec<(&'a str, Expr<'a>)>,
    /// Members named like `total_other_income`, which may sum other lines or stand for them.
    subtotals: Vec<(&'a str, Expr<'a>)>,
}

impl<'a> Lines<'a> {
    /// Reads the lines of `list`, and foots each that has lines of its own under `rule`. `total`
    /// is what they add up to, and `apart` are members that the caller counts by itself.
    pub(super) fn read(
        list: Part<'a>,
        total: Expr<'a>,
        precision: Precision,
        rule: &'static Rule,
        apart: &[&str],
    ) -> Self {
        let mut all = Self { list, lines: Vec::new(), subtotals: Vec::new() };
        let total = total.value().map(Value::span);
        for (name, member) in
            list.members().filter(|(name, _)| is_line(name) && !apart.contains(name))
        {
            let Some(value) = member.value.filter(|value| Some(value.span()) != total) else {
                continue;
            };
            let amount = if value.is_object() {
                group(member, precision, rule)
            } else if value.is_array() {
                list.ledger.sum_any(member.items().map(|item| item.figure(precision)))
            } else {
                member.figure(precision)
            };
            // A line in quotes is reported as such, and leaves the sum unknown.
            if amount.is_present() || value.as_str().and_then(crate::slips::number_in).is_some() {
                if is_subtotal(name) { &mut all.subtotals } else { &mut all.lines }
                    .push((name, amount));
            }
        }
        all
    }

    pub(super) fn iter(&self) -> impl Iterator<Item = (&'a str, Expr<'a>)> + Clone {
        self.lines.iter().copied()
    }

    pub(super) fn has(&self, matches: impl Fn(&str) -> bool) -> bool {
        self.iter().any(|(name, _)| matches(name))
    }

    pub(super) fn sum(&self) -> Expr<'a> {
        self.sum_of(|_| true)
    }

    pub(super) fn sum_of(&self, counts: impl Fn(&str) -> bool) -> Expr<'a> {
        self.list.ledger.sum(self.iter().filter(|line| counts(line.0)).map(|line| line.1))
    }

    /// The sum without some lines; absent if the list has none of them.
    pub(super) fn sum_without(&self, omitted: impl Fn(&str) -> bool) -> Expr<'a> {
        if self.has(&omitted) {
            self.sum_of(|name| !omitted(name))
        } else {
            self.list.ledger.absent()
        }
    }

    /// The sum of the members that are named like subtotals, other than the list's own totals.
    pub(super) fn subtotals(&self) -> Expr<'a> {
        let is_part = |name: &str| {
            name.contains("total_") || name.contains("_total") || name.contains("net_")
        };
        self.list
            .ledger
            .sum(self.subtotals.iter().filter(|line| is_part(line.0)).map(|line| line.1))
    }

    /// How hard to hold these lines to `total`. A list with a line for everything else is whole,
    /// and one of `many` lines is likely to be.
    pub(super) fn force(&self, total: Expr<'a>, many: usize) -> Force {
        if self.lines.len() >= many && self.has(|name| matches!(name, "other" | "other_expenses")) {
            Force::Partial(Some(Severity::Error))
        } else if self.lines.len() >= many {
            Force::Partial(Some(Severity::Warning))
        } else {
            by_coverage(self.sum(), total)
        }
    }
}

/// A list that nearly reaches its total was probably meant to; one far short of it is an extract.
pub(super) fn by_coverage<'a>(sum: Expr<'a>, total: Expr<'a>) -> Force {
    let is_near = (sum / total).number().is_some_and(|share| share.abs() >= 0.9);
    Force::Partial(Some(if is_near { Severity::Warning } else { Severity::Info }))
}

/// A line that is an object: its `value` or `total`, or else the sum of its own lines.
fn group<'a>(line: Part<'a>, precision: Precision, rule: &'static Rule) -> Expr<'a> {
    let stated = line.figure(precision);
    let has_value = line.get("value|amount").is_present();
    let parts = if has_value { line.get("breakdown") } else { line };
    if !parts.is_present() {
        return stated;
    }
    let parts = Lines::read(parts, stated, precision, rule, &[]);
    let sum = parts.sum();
    let usual = ("the sum of its lines", sum);
    let may_turn = |(name, it): Term<'a>| is_credit(name) && (it * stated).number() > Some(0.0);
    let other = reread(stated, &[usual], &parts.lines, may_turn);
    stated.fits(rule, parts.force(stated, 3), &[usual, other]);
    if has_value { stated } else { stated.or(sum) }
}
