//! The three kinds of fact document, and the facts that each may state (RFC 0129, 3).

use uwmd_meta::admit::Expect::{self, Date, Integer, NonNegative, Number, OneOf};

/// What the source of the facts is.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Purpose {
    /// A lender's quote or term sheet.
    LoanQuote,
    /// A seller's marketing document.
    OfferingMemorandum,
    /// An appraiser's report.
    Appraisal,
}

type Allowlist = &'static [(&'static str, Expect)];

#[rustfmt::skip]
const QUOTE: Allowlist = &[
    ("debt_structure.loan_amount", Number),
    ("debt_structure.loan_purpose", OneOf(&[
        "acquisition", "refinance", "cash_out_refi", "construction", "bridge", "supplement",
    ])),
    ("debt_structure.loan_type", OneOf(&[
        "conventional", "agency_fannie", "agency_freddie", "cmbs", "sba_504", "sba_7a", "bridge",
        "construction", "life_co", "hud_221d4", "hud_223f", "mezzanine",
    ])),
    ("debt_structure.rate_type", OneOf(&["fixed", "floating", "hybrid"])),
    ("debt_structure.interest_rate", Number),
    ("debt_structure.rate_index", OneOf(&[
        "sofr", "prime", "treasury_5yr", "treasury_10yr", "fixed",
    ])),
    ("debt_structure.rate_spread_bps", Number),
    ("debt_structure.rate_floor_pct", Number),
    ("debt_structure.amortization_years", Number),
    ("debt_structure.loan_term_years", Number),
    ("debt_structure.io_period_months", Number),
    ("debt_structure.recourse", OneOf(&["full", "partial", "non_recourse", "carve_outs_only"])),
    ("debt_structure.prepayment_type", OneOf(&[
        "stepdown", "yield_maintenance", "defeasance", "open", "lockout", "none",
    ])),
    ("debt_structure.origination_fee_pct", Number),
    ("debt_structure.exit_fee_pct", Number),
    ("debt_structure.lender_type", OneOf(&[
        "bank", "credit_union", "cmbs_conduit", "agency", "life_co", "debt_fund", "private", "sba",
    ])),
];

const MEMORANDUM: Allowlist = &[
    ("property.year_built", Number),
    ("property.total_units", Integer(0)),
    ("property.total_nra_sqft", NonNegative),
    ("valuation.appraised_value", Number),
    ("valuation.appraised_as_of", Date),
    ("valuation.appraisal_report_date", Date),
];

const APPRAISAL: Allowlist = &[
    ("valuation.appraised_value", Number),
    ("valuation.appraised_as_of", Date),
    ("valuation.appraisal_report_date", Date),
    ("valuation.appraisal_approach", OneOf(&["income", "sales_comparison", "cost", "blended"])),
    ("valuation.appraisal_cap_rate", Number),
];

impl Purpose {
    /// Every purpose.
    pub const ALL: &[Self] = &[Self::LoanQuote, Self::OfferingMemorandum, Self::Appraisal];

    pub(super) fn artifact_kinds(self) -> &'static [&'static str] {
        match self {
            Self::LoanQuote => &["quote", "term_sheet", "amendment"],
            Self::OfferingMemorandum => &["offering_memorandum", "amendment"],
            Self::Appraisal => &["appraisal_report", "amendment"],
        }
    }

    pub(super) fn allowlist(self) -> Allowlist {
        match self {
            Self::LoanQuote => QUOTE,
            Self::OfferingMemorandum => MEMORANDUM,
            Self::Appraisal => APPRAISAL,
        }
    }
}
