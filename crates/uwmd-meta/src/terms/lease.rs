//! LSE: the clauses of a commercial lease (Format 4.3, RFC 0055).

use std::collections::HashSet;

use uwmd_parse::{Finding, Rule, Value};

use crate::admit::{Admit, Expect};
use crate::stated::{ABOVE_0_UP_TO_1, Day, amount, day};

pub(super) const RULES: &[Rule] =
    &[LSE_01, LSE_02, LSE_03, LSE_04, LSE_05, LSE_06, LSE_07, LSE_08, LSE_09];

/// Each leasing cost's original amount and what is still outstanding of it.
const BALANCES: [[&str; 2]; 2] = [
    ["ti_allowance_original", "ti_outstanding_balance"],
    ["lc_original", "lc_outstanding_balance"],
];

/// Whether the tenant states anything that these rules read.
pub(super) fn has_clauses(tenant: Value<'_>) -> bool {
    let clauses = ["escalation_schedule", "termination_option", "co_tenancy_details"];
    clauses.iter().chain(BALANCES.as_flattened()).any(|name| tenant.stated(name).is_some())
        || claims_co_tenancy(tenant)
}

pub(super) fn check(tenant: Value<'_>, findings: &mut Vec<Finding>) {
    if let Some(schedule) = tenant.stated("escalation_schedule") {
        let steps = steps(schedule, findings);
        steps_within_term(tenant, &steps, findings);
        findings.extend(escalation_type(tenant, schedule));
    }
    if let Some(option) = termination_option(tenant, findings) {
        penalty_parts(option, findings);
    }
    if let Some(details) = co_tenancy(tenant, findings) {
        co_tenancy_trigger(details, findings);
        co_tenancy_remedy(details, findings);
    }
    balances(tenant, findings);
}

const LSE_01: Rule = Rule::error("LSE-01", "Format 4.3")
    .checks("Rent steps have real dates, in rising order, and each gives the new annual rent.")
    .why("Two rents for one date, or steps out of order, leave the rent of a given year in doubt.")
    .mend("List each step once, earliest first, with `effective_date` and `base_rent_annual`.");

/// Format 4.3, LSE-01. Gives the steps' real dates.
fn steps<'a>(schedule: Value<'a>, findings: &mut Vec<Finding>) -> Vec<Day<'a>> {
    let mut admit = Admit::new(LSE_01, findings);
    admit.value(schedule, Expect::NonEmptyList);
    let mut dates: Vec<Day<'a>> = Vec::new();
    for step in schedule.items() {
        let Some(step) = admit.value(step, Expect::Object) else { continue };
        let date = day(admit.required(step, "effective_date", Expect::Date));
        admit.required(step, "base_rent_annual", Expect::NonNegative);
        if let (Some(date), Some(&before)) = (date, dates.last())
            && date.value <= before.value
        {
            let message = format!(
                "the rent step on {} is not after the one before it, on {}",
                date.value, before.value
            );
            admit.report(date.against(before, LSE_01.finding(message)));
        }
        dates.extend(date);
    }
    dates
}

/// The first and last day of a lease, where they are real dates.
struct Term<'a>(Option<Day<'a>>, Option<Day<'a>>);

impl<'a> Term<'a> {
    fn of(tenant: Value<'a>) -> Self {
        Self(day(tenant.get("lease_commencement")), day(tenant.get("lease_expiration")))
    }

    /// The finding, if `date` is outside the term.
    fn holds(&self, date: Day<'_>, rule: Rule) -> Option<Finding> {
        let early = self.0.filter(|start| date.value < start.value).map(|day| ("before", day));
        let late = self.1.filter(|end| date.value > end.value).map(|day| ("after", day));
        let (side, bound) = early.or(late)?;
        Some(date.against(bound, rule.finding(format!("{date} is {side} {bound}"))))
    }
}

const LSE_02: Rule = Rule::error("LSE-02", "Format 4.3")
    .checks("Every rent step falls within the lease's term.")
    .why("A step after the lease ends is rent that the tenant has not agreed to pay.")
    .mend("Correct the step's date or the lease's dates, or remove the step.");

/// Format 4.3, LSE-02.
fn steps_within_term(tenant: Value<'_>, steps: &[Day<'_>], findings: &mut Vec<Finding>) {
    if let term @ Term(Some(_), Some(_)) = Term::of(tenant) {
        findings.extend(steps.iter().filter_map(|&step| term.holds(step, LSE_02)));
    }
}

const LSE_03: Rule = Rule::error("LSE-03", "Format 4.3")
    .checks("A lease with rent steps names an escalation type other than `none`.")
    .why("A lease cannot be both flat and rising; one of the two statements misleads.")
    .mend("State `escalation_type`, or remove `escalation_schedule` if the rent is flat.");

/// Format 4.3, LSE-03.
fn escalation_type(tenant: Value<'_>, schedule: Value<'_>) -> Option<Finding> {
    let fault = match tenant.stated("escalation_type") {
        None => "is not stated",
        Some(kind) if kind.as_str() == Some("none") => "is `none`",
        Some(_) => return None,
    };
    let finding =
        LSE_03.finding(format!("the lease has rent steps, but `escalation_type` {fault}"));
    Some(
        finding.at_member(tenant, "escalation_type").with_related(schedule.location(), "the steps"),
    )
}

const LSE_04: Rule = Rule::error("LSE-04", "Format 4.3")
    .checks(
        "A break option has a date within the term, whole months of notice and a sound penalty.",
    )
    .why("The break date, not the expiry, is the last day on which the rent is certain.")
    .mend("State `earliest_date` within the term and whole `notice_months`; no penalty is `null`.");

/// Format 4.3, LSE-04. Gives the option, if it is an object.
fn termination_option<'a>(tenant: Value<'a>, findings: &mut Vec<Finding>) -> Option<Value<'a>> {
    let mut admit = Admit::new(LSE_04, findings);
    let option = admit.nullable(tenant, "termination_option", Expect::Object)?;
    let earliest = day(admit.required(option, "earliest_date", Expect::Date));
    admit.required(option, "notice_months", Expect::Integer(0));
    admit.nullable(option, "penalty", Expect::NonNegative);
    findings.extend(earliest.and_then(|date| Term::of(tenant).holds(date, LSE_04)));
    Some(option)
}

const LSE_05: Rule = Rule::error("LSE-05", "Format 4.3")
    .checks("The parts of a break penalty come from the standard's list, each named once.")
    .why("They show whether the landlord gets its leasing costs back when the tenant leaves early.")
    .mend("List each of `unamortized_ti`, `unamortized_lc`, `free_rent` and `fee` at most once.");

/// Format 4.3, LSE-05.
fn penalty_parts(option: Value<'_>, findings: &mut Vec<Finding>) {
    const PARTS: &[&str] = &["unamortized_ti", "unamortized_lc", "free_rent", "fee"];
    let mut admit = Admit::new(LSE_05, findings);
    let Some(parts) = admit.nullable(option, "penalty_includes", Expect::NonEmptyList) else {
        return;
    };
    let mut seen = HashSet::new();
    for part in parts.items() {
        if admit.value(part, Expect::OneOf(PARTS)).is_some() && !seen.insert(part.as_str()) {
            admit.report(LSE_05.finding(format!("the penalty lists {part} twice")).at(part));
        }
    }
}

const LSE_06: Rule = Rule::error("LSE-06", "Format 4.3")
    .checks("`co_tenancy_clause` is true exactly when the clause's details are stated.")
    .why("A co-tenancy clause lets one departure cut other tenants' rent; its terms must be known.")
    .mend("State `co_tenancy_clause: true` and `co_tenancy_details` together, or neither.");

fn claims_co_tenancy(tenant: Value<'_>) -> bool {
    tenant.get("co_tenancy_clause").and_then(Value::as_bool) == Some(true)
}

/// Format 4.3, LSE-06. Gives the details, if they are an object.
fn co_tenancy<'a>(tenant: Value<'a>, findings: &mut Vec<Finding>) -> Option<Value<'a>> {
    let mut admit = Admit::new(LSE_06, findings);
    if claims_co_tenancy(tenant) {
        return admit.required(tenant, "co_tenancy_details", Expect::Object);
    }
    let details = tenant.stated("co_tenancy_details")?;
    let finding =
        LSE_06.finding("co-tenancy details are stated, but `co_tenancy_clause` is not true");
    let finding = finding.at_member(tenant, "co_tenancy_clause");
    admit.report(finding.with_related(details.location(), "the details"));
    details.is_object().then_some(details)
}

const LSE_07: Rule = Rule::error("LSE-07", "Format 4.3")
    .checks("A co-tenancy trigger names the tenants or the occupancy that set it off.")
    .why("Without them nobody can tell how near the clause is to being triggered.")
    .mend(
        "State `named_cotenants`, `occupancy_threshold` (70% is 0.7) or both, as the trigger \
         needs.",
    );

/// Format 4.3, LSE-07.
fn co_tenancy_trigger(details: Value<'_>, findings: &mut Vec<Finding>) {
    const TRIGGERS: &[&str] = &["named_tenant_departure", "occupancy_threshold", "both"];
    const NAMES: Expect = Expect::That("a list of one or more tenants' names", |names| {
        Expect::NonEmptyList.holds(names) && names.items().all(|n| Expect::NonEmptyText.holds(n))
    });
    let mut admit = Admit::new(LSE_07, findings);
    let trigger = admit.required(details, "trigger", Expect::OneOf(TRIGGERS));
    let trigger = trigger.and_then(Value::as_str);
    if matches!(trigger, Some("named_tenant_departure" | "both")) {
        admit.required(details, "named_cotenants", NAMES);
    }
    if matches!(trigger, Some("occupancy_threshold" | "both")) {
        admit.required(details, "occupancy_threshold", Expect::OPEN_FRACTION);
    } else {
        admit.nullable(details, "occupancy_threshold", Expect::OPEN_FRACTION);
    }
    admit.nullable(details, "cure_period_months", Expect::Integer(0));
}

const LSE_08: Rule = Rule::error("LSE-08", "Format 4.3")
    .checks("A co-tenancy remedy has the figure that it needs, and a right to leave has none.")
    .why("The figure is the rent that is at risk when the clause is triggered.")
    .mend(
        "Give `remedy_value` as a fraction for `rent_reduction` or as money for `alternate_rent`.",
    );

/// Format 4.3, LSE-08.
fn co_tenancy_remedy(details: Value<'_>, findings: &mut Vec<Finding>) {
    const REMEDIES: &[&str] = &["rent_reduction", "alternate_rent", "termination_right"];
    const NOTHING: Expect = Expect::That("left out for a `termination_right`", |_| false);
    let mut admit = Admit::new(LSE_08, findings);
    match admit.required(details, "remedy", Expect::OneOf(REMEDIES)).and_then(Value::as_str) {
        Some("rent_reduction") => admit.required(details, "remedy_value", ABOVE_0_UP_TO_1),
        Some("alternate_rent") => admit.required(details, "remedy_value", Expect::NonNegative),
        Some(_) => admit.nullable(details, "remedy_value", NOTHING),
        None => None,
    };
}

const LSE_09: Rule = Rule::error("LSE-09", "Format 4.3")
    .checks("Improvement and commission balances are not negative, nor above what they began at.")
    .why("What is outstanding is the leasing cost still to be paid or recovered.")
    .mend("Correct the outstanding balance or the original amount.");

/// Format 4.3, LSE-09.
fn balances(tenant: Value<'_>, findings: &mut Vec<Finding>) {
    for names in BALANCES {
        let mut admit = Admit::new(LSE_09, findings);
        let amounts = names.map(|name| amount(admit.nullable(tenant, name, Expect::NonNegative)));
        if let [Some(original), Some(outstanding)] = amounts {
            findings.extend(outstanding.at_most(original, LSE_09));
        }
    }
}
