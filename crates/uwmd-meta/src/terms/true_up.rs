//! REC-05 to REC-08: the arithmetic of an expense true-up (Format 4.3, RFC 0058).

use uwmd_parse::{Finding, Rule, Value};

use super::tenants;
use crate::stated::Operation::{Less, Times};
use crate::stated::{ABOVE_0_UP_TO_1, CENTS, Day, amount, day, items};

pub(super) const RULES: &[Rule] = &[REC_05, REC_06, REC_07, REC_08];

pub(super) fn check(roll: Value<'_>, findings: &mut Vec<Finding>) {
    let as_of = day(roll.get("as_of_date"));
    for tenant in tenants(roll) {
        // A share that REC-01 refuses would only make every row disagree.
        let share = tenant.at("recovery_terms.pro_rata_share");
        let share = share.filter(|&share| ABOVE_0_UP_TO_1.holds(share));
        for row in items(tenant, "recovery_true_up") {
            findings.extend(period_is_closed(row, as_of));
            findings.extend(share_of_pool(row, share));
            findings.extend(cap_only_lowers(row));
            findings.extend(amount_due(row));
        }
    }
}

const REC_05: Rule = Rule::error("REC-05", "Format 4.3")
    .checks("A true-up's period ended before the date of the rent roll.")
    .why("A period that is still open has no actual expenses: its true-up is a forecast.")
    .mend("Remove the open period's row, or correct `period_end` or the roll's `as_of_date`.");

/// Format 4.3, REC-05.
fn period_is_closed(row: Value<'_>, as_of: Option<Day<'_>>) -> Option<Finding> {
    let (end, as_of) = (day(row.get("period_end"))?, as_of?);
    (end.value >= as_of.value).then(|| {
        end.against(as_of, REC_05.finding(format!("{end} is not before the roll's {as_of}")))
    })
}

const REC_06: Rule = Rule::error("REC-06", "Format 4.3")
    .checks("A tenant's uncapped share is the actual pool times its pro-rata share, to the cent.")
    .why("The amount billed to the tenant is built on this figure.")
    .mend("Correct `tenant_share_uncapped`, `pool_actual` or `pro_rata_share`.");

/// Format 4.3, REC-06.
fn share_of_pool(row: Value<'_>, share: Option<Value<'_>>) -> Option<Finding> {
    let product = (amount(row.get("pool_actual"))?, Times, amount(share)?);
    amount(row.get("tenant_share_uncapped"))?.equals(product, CENTS, REC_06)
}

const REC_07: Rule = Rule::error("REC-07", "Format 4.3")
    .checks("A tenant's capped share is no more than its uncapped share.")
    .why("A cap can only lower the bill; a higher figure overstates recovery income.")
    .mend("Correct `tenant_share_capped`; if the cap does not bite, it equals the uncapped share.");

/// Format 4.3, REC-07.
fn cap_only_lowers(row: Value<'_>) -> Option<Finding> {
    let uncapped = amount(row.get("tenant_share_uncapped"))?;
    amount(row.get("tenant_share_capped"))?.at_most(uncapped, REC_07)
}

const REC_08: Rule = Rule::error("REC-08", "Format 4.3")
    .checks("The true-up is the capped share less what was billed on estimate, to the cent.")
    .why("It is the cash that the tenant still owes or, when negative, is owed.")
    .mend("Correct `true_up_amount`, `tenant_share_capped` or `estimated_billed`.");

/// Format 4.3, REC-08.
fn amount_due(row: Value<'_>) -> Option<Finding> {
    let due = (amount(row.get("tenant_share_capped"))?, Less, amount(row.get("estimated_billed"))?);
    amount(row.get("true_up_amount"))?.equals(due, CENTS, REC_08)
}
