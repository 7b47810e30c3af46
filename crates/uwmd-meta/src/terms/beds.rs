//! BED: the bed counts of student housing (Format 4.3, RFC 0069).

use uwmd_parse::{Document, Finding, Role, Rule, Value};

use crate::admit::{Admit, Expect};
use crate::stated::{Amount, amount, day};

pub(super) const RULES: &[Rule] = &[BED_01, BED_02, BED_03, BED_04, BED_05, BED_06];

const PRELEASING_DATES: [&str; 2] = ["preleased_as_of", "preleased_term_start"];

pub(super) fn check(deal: &Document, findings: &mut Vec<Finding>) {
    let capacity = amount(deal.lookup("property.total_beds"));
    // The fields mean nothing on a component's roll.
    let is_whole_property = |role| role != Some(Some(Role::Component));
    for roll in deal.current("rent_roll").filter(|roll| is_whole_property(roll.role().ok())) {
        counts(roll.content(), capacity, findings);
        counts_are_dated(roll.content(), findings);
        preleasing_dates(roll.content(), findings);
    }
}

const BED_01: Rule = Rule::error("BED-01", "Format 4.3")
    .checks("Occupied and pre-leased beds are whole numbers of zero or more.")
    .why("Occupancy and the pre-lease rate are worked out from these counts.")
    .mend("State the number of beds, not a rate; leave out a count that is not known.");

const BED_02: Rule = Rule::error("BED-02", "Format 4.3")
    .checks("No more beds are occupied or pre-leased than the property has.")
    .why("A count above capacity gives an occupancy above 100%.")
    .mend("Correct the count or `property.total_beds`. Leave out the beds of a later phase.");

/// Format 4.3, BED-01 and BED-02.
fn counts(roll: Value<'_>, capacity: Option<Amount<'_>>, findings: &mut Vec<Finding>) {
    for name in ["occupied_beds", "preleased_beds"] {
        let count = amount(Admit::new(BED_01, findings).nullable(roll, name, Expect::Integer(0)));
        findings.extend(count.zip(capacity).and_then(|(count, all)| count.at_most(all, BED_02)));
    }
}

const BED_03: Rule = Rule::error("BED-03", "Format 4.3")
    .checks("A count of occupied beds comes with the real date of the rent roll.")
    .why("Student occupancy swings with the academic year, so an undated count says little.")
    .mend("State the roll's `as_of_date` as YYYY-MM-DD.");

const BED_04: Rule = Rule::error("BED-04", "Format 4.3")
    .checks("A count of pre-leased beds says when it was taken and for which term.")
    .why("Half the beds pre-leased is strong in December and alarming in July.")
    .mend("State `preleased_as_of` and `preleased_term_start`.");

/// Format 4.3, BED-03 and BED-04.
fn counts_are_dated(roll: Value<'_>, findings: &mut Vec<Finding>) {
    if roll.stated("occupied_beds").is_some() {
        Admit::new(BED_03, findings).required(roll, "as_of_date", Expect::Date);
    }
    let Some(count) = roll.stated("preleased_beds") else { return };
    for name in PRELEASING_DATES.into_iter().filter(|name| roll.stated(name).is_none()) {
        let finding = BED_04.finding(format!("`preleased_beds` is stated without `{name}`"));
        findings.push(finding.at_member(roll, name).with_location(count.location()));
    }
}

const BED_05: Rule = Rule::error("BED-05", "Format 4.3")
    .checks("The pre-leasing dates are real dates.")
    .why("The pace of pre-leasing is judged by the time left before the term begins.")
    .mend("Write the date as YYYY-MM-DD.");

const BED_06: Rule = Rule::error("BED-06", "Format 4.3")
    .checks("Pre-leased beds were counted before their term began.")
    .why("Once the term has begun the count is occupancy, and says nothing of the next year.")
    .mend("Correct the dates, or state the count as `occupied_beds`.");

/// Format 4.3, BED-05 and BED-06.
fn preleasing_dates(roll: Value<'_>, findings: &mut Vec<Finding>) {
    let mut admit = Admit::new(BED_05, findings);
    let dates = PRELEASING_DATES.map(|name| day(admit.nullable(roll, name, Expect::Date)));
    if let [Some(counted), Some(start)] = dates
        && counted.value >= start.value
    {
        let finding = BED_06.finding(format!("{counted} is not before {start}"));
        findings.push(counted.against(start, finding));
    }
}
