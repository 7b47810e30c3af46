//! Slips of type, unit and name, which hide a figure from every check that would read it.

mod fields;

use uwmd_parse::{Document, Finding, Kind, Rule, Severity, Value};

use self::fields::{Field, Vocabulary};
use crate::engine::Ledger;

pub(crate) const TEXT: Rule = Rule::error("AUD-20", "Audit")
    .checks("A figure is written as a number, not as text.")
    .why("Every check passes over a figure in quotes, so nothing has verified it.")
    .mend("Write a plain number without quotes or symbols, or `null` if it is not known.");

pub(crate) const MISSPELT: Rule = Rule::warning("AUD-22", "Audit")
    .checks("A field's name is not a near miss of one that the standard defines.")
    .why("A figure under a misspelt name is read by nothing, and its checks are skipped.")
    .mend("Use the standard's name.");

/// The objects whose members are amounts under names of the author's choosing.
const LISTS: &[&str] = &[
    "income",
    "expenses",
    "sources",
    "uses",
    "closing_costs",
    "other_income",
    "utilities",
    "breakdown",
];

pub(crate) fn check<'a>(deal: &'a Document, ledger: &Ledger<'a>) {
    for vocabulary in fields::VOCABULARIES {
        let walker = Walker { vocabulary, ledger };
        match vocabulary.section {
            "frontmatter" => walker.visit(deal.frontmatter(), None),
            id => deal.current(id).for_each(|block| walker.visit(block.content(), None)),
        }
    }
}

#[derive(Clone, Copy)]
struct Walker<'w, 'a> {
    vocabulary: &'static Vocabulary,
    ledger: &'w Ledger<'a>,
}

impl<'a> Walker<'_, 'a> {
    fn visit(self, parent: Value<'a>, parent_name: Option<&str>) {
        let is_list = parent_name.is_some_and(|name| LISTS.contains(&name));
        parent.items().filter(|row| row.is_object()).for_each(|row| self.visit(row, None));
        for (name, value) in parent.members().filter(|(name, _)| !name.starts_with('_')) {
            let field = (self.vocabulary.field)(name);
            if field.is_none() && !value.is_null() {
                self.near_miss(parent, name, value, is_list);
            }
            match (value.kind(), field) {
                (Kind::Object | Kind::Array, Some(Field::Closed)) => {}
                (Kind::Object | Kind::Array, _)
                    if field.is_some() || is_list || parent_name == Some("projections") =>
                {
                    self.visit(value, Some(name));
                }
                (Kind::String | Kind::Bool, Some(Field::Number | Field::Rate | Field::Share)) => {
                    self.text(value)
                }
                (Kind::String, _)
                    if is_list
                        && crate::rules::is_line(name)
                        && value.as_str().and_then(number_in).is_some() =>
                {
                    self.text(value);
                }
                (Kind::Number, Some(Field::Rate)) => self.percentage(value, 1.0, true),
                (Kind::Number, Some(Field::Share)) => self.percentage(value, 2.0, false),
                _ => {}
            }
        }
    }

    fn text(self, value: Value<'a>) {
        let path = value.path();
        let finding = match value.as_str().filter(|text| number_in(text).is_some()) {
            Some(text) => {
                let message = format!("`{path}` is the text {value}, so no check reads it");
                // `1,25` may be a decimal or a slip, so nothing is proposed for it.
                let plain = text.trim().parse::<f64>().is_ok().then(|| text.trim().to_owned());
                let remedy =
                    value.respelt().or(plain).map(|it| format!("Write it as a number: {it}."));
                remedy.into_iter().fold(TEXT.finding(message), Finding::with_remedy)
            }
            None => TEXT
                .finding(format!("`{path}` is {value}, where a number belongs"))
                .with_severity(Severity::Warning),
        };
        self.ledger.report(finding.at(value));
    }

    fn percentage(self, value: Value<'a>, least: f64, certain: bool) {
        if value.as_f64().is_some_and(|number| number.abs() >= least) {
            self.ledger.suspect_percentage(value, certain);
        }
    }

    fn near_miss(self, parent: Value<'a>, name: &str, value: Value<'a>, is_list: bool) {
        // A plural is often another good name: a line of an open list, or a unit's `tenant`.
        let is_scalar = !value.is_object() && !value.is_array();
        let may_differ = is_list || (is_scalar && !name.contains('_'));
        let is_plural = |known: &str| name.trim_end_matches('s') == known.trim_end_matches('s');
        // One slip leaves the first letter or the last as it is, which rules most names out at once.
        let ends = |it: &[u8]| [it.first(), it.last()].map(|end| end.map(u8::to_ascii_lowercase));
        let [first, last] = ends(name.trim_matches(['_', '-', ' ']).as_bytes());
        let is_near =
            |known: &&str| matches!(ends(known.as_bytes()), [a, z] if a == first || z == last);
        let mut known = self.vocabulary.names.iter().copied().filter(is_near);
        let meant = known.find(|known| resembles(name, known) && !(may_differ && is_plural(known)));
        if let Some(meant) = meant.filter(|meant| parent.stated(meant).is_none()) {
            let finding =
                MISSPELT.finding(format!("`{name}` is not a field of the standard; `{meant}` is"));
            let finding =
                finding.at(value).with_remedy(format!("If `{meant}` is meant, use that name."));
            self.ledger.report(
                value.key_location().into_iter().fold(finding, |it, key| it.with_location(key)),
            );
        }
    }
}

/// Whether `name` is `known` in another case or with other separators, or with one slip of the
/// keys in a word that is long enough not to be an abbreviation: `ltc` is not `ltv` misspelt.
fn resembles(name: &str, known: &str) -> bool {
    fn letters(name: &str) -> impl Iterator<Item = u8> {
        name.bytes()
            .filter(|it| !matches!(it, b'_' | b'-' | b' '))
            .map(|it| it.to_ascii_lowercase())
    }
    if letters(name).eq(letters(known)) {
        return true;
    }
    if known.len() < 7 || name.len().abs_diff(known.len()) > 1 {
        return false;
    }
    let mut differing = name.split('_').zip(known.split('_')).filter(|(a, b)| a != b);
    let (Some((word, meant)), None) = (differing.next(), differing.next()) else { return false };
    meant.len() >= 4
        && !word.contains(|c: char| c.is_ascii_digit())
        && strsim::osa_distance(name, known) == 1
}

/// The number that a person would read in `text`, such as `$6,240,000`, `6.75%` or `1.25x`.
pub(crate) fn number_in(text: &str) -> Option<f64> {
    let text = text.trim();
    let bracketed = text.strip_prefix('(').and_then(|rest| rest.strip_suffix(')'));
    let digits = bracketed.unwrap_or(text).trim_end_matches(['%', 'x']).trim_end();
    let is_numeric =
        |c: char| c.is_ascii_digit() || matches!(c, '.' | ',' | '-' | '+' | '$' | '€' | '£' | '¥');
    let digits = Some(digits).filter(|digits| digits.chars().all(is_numeric))?;
    let number: f64 = digits.replace([',', '$', '€', '£', '¥'], "").parse().ok()?;
    let number = if text.ends_with('%') { number / 100.0 } else { number };
    Some(if bracketed.is_some() { -number } else { number })
}
