//! The profile `market-data-v1` (RFC 0022, 1).

use std::collections::BTreeMap;

use uwmd_edit::Confidence;
use uwmd_meta::admit::{Admit, Expect};
use uwmd_parse::{Date, STANDARD_SECTIONS, Value};

use super::rules::{
    BAD_DATE, DEAL_ID, EMPTY, IDENTITY, NO_BASIS, NO_DATE, NO_LIST, NO_PATH, NO_UNIT, NO_VALUE,
    ORDER, RANGE, REPEATED, SHAPE, UNKNOWN_PATH,
};

const FIELD: Expect = Expect::That("a field of a standard or `x_` section", |path| {
    let (section, field) = path.as_str().and_then(|it| it.split_once('.')).unwrap_or_default();
    let is_name = |c: char| c.is_ascii_lowercase() || c.is_ascii_digit() || c == '_';
    (STANDARD_SECTIONS.contains(&section) || section.starts_with("x_"))
        && section.chars().all(is_name)
        && !field.is_empty()
        && field.chars().all(|c| c.is_ascii_alphanumeric() || "_.[]".contains(c))
});

/// The frontmatter. Gives its date.
pub(super) fn head(head: Value<'_>, admit: &mut Admit<'_>) -> Option<Date> {
    for name in ["document_id", "provider", "geo"] {
        admit.under(IDENTITY).required(head, name, Expect::NonBlankText);
    }
    admit.under(IDENTITY).optional(head, "asset_class", Expect::NonBlankText);
    if let Some(id) = head.get("deal_id") {
        admit.report(DEAL_ID.finding("market data cannot have a `deal_id`").at(id));
    }
    let rule = if head.stated("as_of").is_some() { BAD_DATE } else { NO_DATE };
    Date::parse(admit.under(rule).required(head, "as_of", Expect::Date)?.as_str()?)
}

/// The observations, by their field paths.
pub(super) fn observations<'a>(
    block: Value<'a>,
    admit: &mut Admit<'_>,
) -> BTreeMap<&'a str, Value<'a>> {
    let list = admit.under(NO_LIST).required(block, "observations", Expect::List);
    let list = list.and_then(|list| admit.under(EMPTY).value(list, Expect::NonEmptyList));
    let mut found = BTreeMap::new();
    for entry in list.into_iter().flat_map(Value::items) {
        let Some(entry) = admit.under(SHAPE).value(entry, Expect::Object) else { continue };
        let path = admit.under(NO_PATH).required(entry, "field_path", Expect::NonEmptyText);
        let path = path.and_then(|path| admit.under(UNKNOWN_PATH).value(path, FIELD)?.as_str());
        if let Some((path, first)) = path.and_then(|path| Some((path, found.insert(path, entry)?)))
        {
            let finding = REPEATED.finding(format!("`{path}` is observed twice"));
            let finding = finding.at_member(entry, "field_path");
            admit.report(finding.with_related(first.location(), "the other"));
        }
        admit.under(NO_VALUE).required(entry, "value", Expect::That("stated", |_| true));
        admit.under(NO_UNIT).required(entry, "unit", Expect::NonBlankText);
        admit.under(NO_BASIS).required(entry, "basis", Expect::NonBlankText);
        admit.under(SHAPE).optional(entry, "confidence", Expect::OneOf(&Confidence::IDS));
        range(entry, &mut admit.under(RANGE));
    }
    found
}

fn range(entry: Value<'_>, admit: &mut Admit<'_>) {
    const NAMES: [&str; 3] = ["low", "central", "high"];
    let Some(range) = admit.optional(entry, "range", Expect::Object) else { return };
    admit.closed(range, &NAMES);
    let figures = NAMES.map(|name| admit.required(range, name, Expect::Number)?.as_f64());
    if figures.iter().all(Option::is_some) && !figures.is_sorted() {
        admit.report(ORDER.finding("`low`, `central` and `high` are out of order").at(range));
    }
}
