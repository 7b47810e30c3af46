//! DS and RT: closed declarations on a loan and on the returns (Format 4.7 and 4.9).

use uwmd_parse::{Document, Finding, Rule};

use crate::admit::{Admit, Expect};

pub(super) const RULES: &[Rule] = &[DS_01, RT_01];

pub(super) fn check(deal: &Document, findings: &mut Vec<Finding>) {
    point_in_time(deal, findings);
    tax_basis(deal, findings);
}

const DS_01: Rule = Rule::error("DS-01", "Format 4.7")
    .checks("A loan that is outstanding at only one point names `closing` or `stabilization`.")
    .why("A loan at an unknown point is never compared with the sources or the capital stack.")
    .mend(
        "Use `closing` or `stabilization`, or leave `point_in_time` out for a loan held \
         throughout.",
    );

/// Format 4.7, DS-01. A `null` is refused: only a loan that omits the member is at both points.
fn point_in_time(deal: &Document, findings: &mut Vec<Finding>) {
    const POINT: Expect = Expect::OneOf(&["closing", "stabilization"]);
    for loan in deal.current("debt_structure") {
        Admit::new(DS_01, findings).optional(loan.content(), "point_in_time", POINT);
    }
}

const RT_01: Rule = Rule::error("RT-01", "Format 4.9")
    .checks("Returns are declared as `pre_tax` or `after_tax`.")
    .why("Returns before and after tax can be points apart, and cannot be compared.")
    .mend("Set `returns.tax_basis` to `pre_tax` or `after_tax`; left out, it means `pre_tax`.");

/// Format 4.9, RT-01.
fn tax_basis(deal: &Document, findings: &mut Vec<Finding>) {
    const BASIS: Expect = Expect::OneOf(&["pre_tax", "after_tax"]);
    for returns in deal.current("dcf").filter_map(|dcf| dcf.content().get("returns")) {
        Admit::new(RT_01, findings).nullable(returns, "tax_basis", BASIS);
    }
}
