//! TAX-05 to TAX-07: a schedule of abated property tax (Format 4.5, RFC 0053).

use uwmd_parse::period::Period;
use uwmd_parse::{Finding, Rule, Value};

use crate::admit::{Admit, Expect};
use crate::stated::{Amount, PERIOD, Stated, amount};

pub(super) const RULES: &[Rule] = &[TAX_05, TAX_06, TAX_07];

/// Checks the abatement of a `real_estate_taxes` line, if it has one.
pub(super) fn check(line: Value<'_>, findings: &mut Vec<Finding>) {
    const KINDS: &[&str] = &["exemption", "freeze", "pilot", "phase_in", "credit"];
    let mut admit = Admit::new(TAX_06, findings);
    let Some(abatement) = admit.nullable(line, "abatement", Expect::Object) else { return };
    let kind = admit.required(abatement, "kind", Expect::OneOf(KINDS)).and_then(Value::as_str);
    let mut admit = admit.under(TAX_05);
    let Some(schedule) = admit.required(abatement, "schedule", Expect::NonEmptyList) else {
        return;
    };
    let entries: Vec<_> = schedule.items().filter_map(|e| admit.value(e, Expect::Object)).collect();
    periods(&entries, findings);
    taxes(&entries, kind == Some("freeze"), findings);
    if let Some(period) = abatement.stated("stabilized_period") {
        stabilized_tax(line, period, &entries, findings);
    }
}

const TAX_05: Rule = Rule::error("TAX-05", "Format 4.5")
    .checks("An abatement lists periods of one kind, each once, in order.")
    .why("The schedule shows when the relief burns off; a muddled one hides that date.")
    .mend("Use years (`Y1`), quarters, months or dates throughout, earliest first.");

/// Format 4.5, TAX-05.
fn periods(entries: &[Value<'_>], findings: &mut Vec<Finding>) {
    let mut admit = Admit::new(TAX_05, findings);
    let mut previous: Option<Stated<'_, Period>> = None;
    for &entry in entries {
        let Some(at) = admit.required(entry, "period", PERIOD) else { continue };
        let Some(value) = at.as_str().and_then(Period::parse) else { continue };
        let period = Stated { at, value };
        if let Some(before) = previous {
            let is_alike = value.kind() == before.value.kind();
            if !is_alike || value <= before.value {
                let fault = if is_alike {
                    "does not come after"
                } else {
                    "is not the same kind of period as"
                };
                let finding = TAX_05.finding(format!("`{value}` {fault} `{}`", before.value));
                admit.report(period.against(before, finding));
            }
            if !is_alike {
                continue;
            }
        }
        previous = Some(period);
    }
}

const TAX_06: Rule = Rule::error("TAX-06", "Format 4.5")
    .checks("An abatement is of a known kind, and the tax paid is between zero and the full tax.")
    .why("The gap between the two is the expense that comes back when the relief ends.")
    .mend(
        "Give `abated_tax` as the tax paid, not the saving. Under a `freeze`, `full_tax` never \
         falls.",
    );

/// Format 4.5, TAX-06.
fn taxes(entries: &[Value<'_>], is_freeze: bool, findings: &mut Vec<Finding>) {
    let mut previous: Option<Amount<'_>> = None;
    for &entry in entries {
        let mut admit = Admit::new(TAX_06, findings);
        let [full, abated] = ["full_tax", "abated_tax"]
            .map(|name| amount(admit.required(entry, name, Expect::NonNegative)));
        let Some(full) = full else { continue };
        findings.extend(abated.and_then(|abated| abated.at_most(full, TAX_06)));
        if let Some(before) = previous.replace(full)
            && is_freeze
            && full.value < before.value
        {
            let message =
                format!("under a freeze the full tax may not fall, but {full} follows {before}");
            findings.push(full.against(before, TAX_06.finding(message)));
        }
    }
}

const TAX_07: Rule = Rule::error("TAX-07", "Format 4.5")
    .checks("The underwritten tax is the abated tax of the period named as stabilized.")
    .why("A tax from an earlier, more generous year overstates the stabilized NOI.")
    .mend(
        "Name a period of the schedule in `stabilized_period`, and use its `abated_tax` as \
         `value`.",
    );

/// Format 4.5, TAX-07.
fn stabilized_tax(
    line: Value<'_>,
    period: Value<'_>,
    entries: &[Value<'_>],
    findings: &mut Vec<Finding>,
) {
    let named = |name| entries.iter().find(|entry| entry.str_at("period") == Some(name));
    let Some(entry) = period.as_str().and_then(named) else {
        let message = format!("the schedule has no period {period}, which is named as stabilized");
        return findings.push(TAX_07.finding(message).at(period));
    };
    let value = amount(Admit::new(TAX_07, findings).nullable(line, "value", Expect::Number));
    if let Some((value, abated)) = value.zip(amount(entry.get("abated_tax"))) {
        findings.extend(value.restates(abated, &format!("the abated tax of {period}"), TAX_07));
    }
}
