//! The FV codes, one for each side of a metric's usual range.

use uwmd_parse::Rule;

const fn flag(code: &'static str, checks: &'static str, why: &'static str) -> Rule {
    Rule::warning(code, "Format 5.2").checks(checks).why(why).mend(
        "Confirm the figure (rates are fractions: 0.055 for 5.5%). If it is \
         right, this is a credit question.",
    )
}

pub(super) const CAP_LOW: Rule = flag(
    "FV-01",
    "The going-in cap rate is 3% or more.",
    "Below that, the price rests on growth and not on income.",
);
pub(super) const CAP_HIGH: Rule = flag(
    "FV-02",
    "The going-in cap rate is 15% or less.",
    "A higher one suggests distress or overstated income.",
);
pub(super) const DEBT_YIELD: Rule = flag(
    "FV-03",
    "The debt yield is 7% or more.",
    "It is the lender's return on taking the property back.",
);
pub(super) const DSCR: Rule = flag(
    "FV-04",
    "Debt service coverage is 1.20x or more; below 1.00x is the error band.",
    "It is the margin by which income can fall before payments are missed.",
);
pub(super) const MULTIPLE_LOW: Rule = flag(
    "FV-05",
    "The equity multiple is 1.0x or more.",
    "A sponsor who stands to lose money has little reason to stay.",
);
pub(super) const MULTIPLE_HIGH: Rule = flag(
    "FV-06",
    "The equity multiple is 5.0x or less.",
    "A higher one usually comes from an optimistic exit.",
);
pub(super) const IRR_LOW: Rule = flag(
    "FV-07",
    "The levered IRR is 5% or more.",
    "A thin return gives the sponsor little reason to support the deal.",
);
pub(super) const IRR_HIGH: Rule = flag(
    "FV-08",
    "The levered IRR is 40% or less.",
    "A higher one usually comes from aggressive assumptions.",
);
pub(super) const LTV: Rule = flag(
    "FV-09",
    "Loan to value is 75% or less; above 85% is the error band.",
    "The rest is the equity that absorbs a fall in value first.",
);
pub(super) const OPEX_LOW: Rule = flag(
    "FV-10",
    "Operating expenses are 20% of income or more.",
    "A lower ratio often means that expenses were left out.",
);
pub(super) const OPEX_HIGH: Rule = flag(
    "FV-11",
    "Operating expenses are 70% of income or less.",
    "With a thinner margin, a small fall in revenue erases the NOI.",
);
pub(super) const GROWTH: Rule = flag(
    "FV-12",
    "Revenue is assumed to grow by 8% a year or less.",
    "Growth compounds into the exit value.",
);
pub(super) const VACANCY_LOW: Rule = flag(
    "FV-13",
    "Underwritten vacancy is 2% or more.",
    "Even a full building loses rent to turnover and bad debt.",
);
pub(super) const VACANCY_HIGH: Rule = flag(
    "FV-14",
    "Underwritten vacancy is 40% or less.",
    "A property with more is not stabilized.",
);
pub(super) const LTC: Rule = flag(
    "FV-15",
    "Loan to cost is 80% or less; above 90% is the error band.",
    "The rest is the sponsor's own money in the deal.",
);

pub(crate) const RULES: &[Rule] = &[
    CAP_LOW,
    CAP_HIGH,
    DEBT_YIELD,
    DSCR,
    MULTIPLE_LOW,
    MULTIPLE_HIGH,
    IRR_LOW,
    IRR_HIGH,
    LTV,
    OPEX_LOW,
    OPEX_HIGH,
    GROWTH,
    VACANCY_LOW,
    VACANCY_HIGH,
    LTC,
];
