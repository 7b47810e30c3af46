//! The structure of property reserve accounts (Format 4.28).

use std::collections::HashMap;

use uwmd_parse::{Block, Document, Finding, Rule, Value};

use super::findings_of;
use crate::admit::{Admit, Expect};
use crate::stated::{self, Day};

pub(super) const RULES: &[Rule] = &[SHAPE, IDENTITY, DATES, CLASS, ORDER];

const SHAPE: Rule = Rule::error("RSV-01", "Format 4.28")
    .checks(
        "Every reserve account, period and movement states all its facts and their source, has no \
         other members and no negative amount, and is in the deal's currency.",
    )
    .why("A balance with a missing fact or no source cannot be traced to a bank statement.")
    .mend("State the fact as the statement gives it. Write `[]` for a period without movements.");

const IDENTITY: Rule = Rule::error("RSV-02", "Format 4.28")
    .checks("No two accounts, periods of an account or movements of a period share an id.")
    .why("A repeated id can hide a payment that is counted twice.")
    .mend("Remove the repeat, or give each its own id.");

const DATES: Rule = Rule::error("RSV-03", "Format 4.28")
    .checks("Dates are real, no period ends before it starts, and movements fall in their period.")
    .why("A movement in the wrong period misstates the cash held on both statement dates.")
    .mend("Copy the date from the statement as YYYY-MM-DD, or move the entry to its own period.");

const CLASS: Rule = Rule::error("RSV-04", "Format 4.28")
    .checks(
        "An account is a `property_reserve`, and a movement is a `contribution`, an \
         `internal_draw` or an `external_release`.",
    )
    .why("Lender escrows and bank interest are other money, and must not pass as these.")
    .mend(
        "Use the class that the source shows. If none fits, leave the account out of the section.",
    );

const ORDER: Rule = Rule::error("RSV-05", "Format 4.28")
    .checks(
        "Periods run in order without overlap, movements run in date order, and \
         `previous_period_id` names the period just before.",
    )
    .why("Overlapping or shuffled statements can count the same cash twice.")
    .mend("List periods and movements from earliest to latest, and name the preceding period.");

const ACCOUNT: &[&str] =
    &["account_id", "class", "purpose", "owner", "currency_code", "source", "periods"];
const PERIOD: &[&str] = &[
    "period_id",
    "start_date",
    "end_date",
    "opening_balance",
    "ending_balance",
    "previous_period_id",
    "source",
    "movements",
];
const MOVEMENT: &[&str] = &["movement_id", "date", "kind", "amount", "counterparty", "source"];
const MOVEMENT_KINDS: &[&str] = &["contribution", "internal_draw", "external_release"];

/// The findings of one `reserve_accounts` block of `deal`, in source order: RSV-01 to RSV-05.
pub fn reserve_findings(deal: &Document, reserves: Block<'_>) -> Vec<Finding> {
    let content = reserves.content();
    let currency = deal.frontmatter().stated("currency_code");
    findings_of(SHAPE, |admit| {
        admit.closed(content, &["accounts", "_meta", "_role", "_notes", "_overrides"]);
        let accounts = admit.required(content, "accounts", Expect::NonEmptyList);
        each_entry(accounts, "account_id", ACCOUNT, admit, |entry, admit| {
            account(entry, currency, admit);
        });
    })
}

/// Checks what accounts, periods and movements have in common, then `visit`s each.
fn each_entry<'a>(
    list: Option<Value<'a>>,
    id_name: &str,
    members: &[&str],
    admit: &mut Admit<'_>,
    mut visit: impl FnMut(Value<'a>, &mut Admit<'_>),
) {
    let mut seen = HashMap::new();
    for entry in list.into_iter().flat_map(Value::items) {
        let Some(entry) = admit.value(entry, Expect::Object) else { continue };
        admit.closed(entry, members);
        if let Some(id) = admit.required(entry, id_name, Expect::NonBlankText)
            && let Some(other) = seen.insert(id.as_str(), id)
        {
            let finding = IDENTITY.finding(format!("the `{id_name}` {id} is used twice")).at(id);
            admit.report(finding.with_related(other.location(), "also used here"));
        }
        source(entry, admit);
        visit(entry, admit);
    }
}

/// The pointer to the document that an entry's facts come from.
pub(super) fn source(entry: Value<'_>, admit: &mut Admit<'_>) {
    const MEMBERS: [&str; 2] = ["document", "locator"];
    let Some(source) = admit.required(entry, "source", Expect::Object) else { return };
    for name in MEMBERS {
        admit.required(source, name, Expect::NonBlankText);
    }
    admit.closed(source, &MEMBERS);
}

fn account(account: Value<'_>, deal_currency: Option<Value<'_>>, admit: &mut Admit<'_>) {
    admit.under(CLASS).required(account, "class", Expect::OneOf(&["property_reserve"]));
    admit.required(account, "purpose", Expect::NonBlankText);
    admit.required(account, "owner", Expect::NonBlankText);
    let currency = admit.required(account, "currency_code", Expect::CURRENCY);
    if let Some((own, deal)) = currency.zip(deal_currency).filter(|(a, b)| a.as_str() != b.as_str())
    {
        let finding = SHAPE.finding(format!("the account is in {own}, but the deal is in {deal}"));
        admit.report(finding.at(own).with_related(deal.location(), "the deal's currency"));
    }
    let periods = admit.required(account, "periods", Expect::NonEmptyList);
    let mut previous = None;
    each_entry(periods, "period_id", PERIOD, admit, |entry, admit| {
        previous = Some(period(entry, previous, admit));
    });
}

/// What a period's successor is held against.
#[derive(Clone, Copy)]
struct Period<'a> {
    id: Option<&'a str>,
    bounds: Option<(Day<'a>, Day<'a>)>,
}

fn period<'a>(entry: Value<'a>, previous: Option<Period<'_>>, admit: &mut Admit<'_>) -> Period<'a> {
    let bounds = bounds(entry, admit);
    admit.required(entry, "opening_balance", Expect::NonNegative);
    admit.required(entry, "ending_balance", Expect::NonNegative);
    if let Some(((start, _), before)) = bounds.zip(previous.and_then(|period| period.bounds)) {
        follows(start, before, admit);
    }
    predecessor(entry, previous.and_then(|period| period.id), admit);
    let movements = admit.required(entry, "movements", Expect::List);
    let mut latest = None;
    each_entry(movements, "movement_id", MOVEMENT, admit, |movement, admit| {
        if let Some(day) = movement_date(movement, bounds, admit)
            && let Some(before) = latest.replace(day).filter(|before| day.value < before.value)
        {
            let message =
                format!("the movement on {} is listed after one on {}", day.value, before.value);
            admit.report(between(ORDER.finding(message), day, before, "the later date"));
        }
        admit.under(CLASS).required(movement, "kind", Expect::OneOf(MOVEMENT_KINDS));
        admit.required(movement, "amount", Expect::NonNegative);
        admit.required(movement, "counterparty", Expect::NonBlankText);
    });
    Period { id: entry.str_at("period_id"), bounds }
}

/// An absent date is a missing fact (RSV-01); one that is no real day is RSV-03.
fn day<'a>(entry: Value<'a>, name: &str, admit: &mut Admit<'_>) -> Option<Day<'a>> {
    let rule = if entry.get(name).is_some() { DATES } else { SHAPE };
    stated::day(admit.under(rule).required(entry, name, Expect::Date))
}

fn between(finding: Finding, day: Day<'_>, other: Day<'_>, label: &str) -> Finding {
    finding.at(day.at).with_related(other.at.location(), label)
}

/// A period's first and last day, if they make a period.
fn bounds<'a>(period: Value<'a>, admit: &mut Admit<'_>) -> Option<(Day<'a>, Day<'a>)> {
    let (start, end) = day(period, "start_date", admit).zip(day(period, "end_date", admit))?;
    if end.value < start.value {
        let message =
            format!("the period ends on {}, before it starts on {}", end.value, start.value);
        admit.report(between(DATES.finding(message), end, start, "its start"));
        return None;
    }
    Some((start, end))
}

/// A period may start on the day that the one before it ends, but not on the day that it starts.
fn follows(start: Day<'_>, (first, last): (Day<'_>, Day<'_>), admit: &mut Admit<'_>) {
    if start.value < last.value || start.value <= first.value {
        let message = format!(
            "the period starts on {}, but the one before it runs from {} to {}",
            start.value, first.value, last.value
        );
        admit.report(between(ORDER.finding(message), start, last, "the end of the period before"));
    }
}

fn predecessor(period: Value<'_>, previous_id: Option<&str>, admit: &mut Admit<'_>) {
    let Some(named) = period.get("previous_period_id") else { return };
    let fact = match previous_id {
        Some(id) if named.as_str() == Some(id) => return,
        Some(id) => format!("the period just before is {id:?}"),
        None => "no named period comes just before this one".to_owned(),
    };
    admit.report(ORDER.finding(format!("`previous_period_id` is {named}, but {fact}")).at(named));
}

/// A movement's date, if it is real and not outside its period.
fn movement_date<'a>(
    movement: Value<'a>,
    bounds: Option<(Day<'_>, Day<'_>)>,
    admit: &mut Admit<'_>,
) -> Option<Day<'a>> {
    let date = day(movement, "date", admit)?;
    let outside =
        |(start, end): &(Day<'_>, Day<'_>)| date.value < start.value || date.value > end.value;
    let Some((start, end)) = bounds.filter(outside) else { return Some(date) };
    let message = format!(
        "the movement on {} is outside its period, {} to {}",
        date.value, start.value, end.value
    );
    let passed = if date.value < start.value { start } else { end };
    admit.report(between(DATES.finding(message), date, passed, "the period's bound"));
    None
}
