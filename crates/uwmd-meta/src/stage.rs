//! The stages of the pipeline, and what each calls for (Format 2.2 and 5.1).

use std::fmt;

use uwmd_parse::{AssetClass, Document};

/// The sections whose incomplete-data policy is to halt, each at exactly one stage.
const HALTS: [(&str, Stage); 6] = [
    ("debt_structure", Stage::TermSheet),
    ("rent_roll", Stage::FullUnderwrite),
    ("noi_model", Stage::FullUnderwrite),
    ("valuation", Stage::FullUnderwrite),
    ("borrower_sponsor", Stage::CreditApproval),
    ("compliance", Stage::Closing),
];

/// A stage of the pipeline, from first to last (Format 2.2).
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
#[non_exhaustive]
pub enum Stage {
    /// Triage on a few facts.
    Scope,
    /// A first look at the debt.
    Screening,
    /// Terms are quoted.
    TermSheet,
    /// The whole underwriting.
    FullUnderwrite,
    /// The credit decision.
    CreditApproval,
    /// Closing the loan.
    Closing,
    /// After closing.
    Monitoring,
}

impl Stage {
    /// The spellings in `deal_stage`, from first to last.
    #[doc(hidden)]
    pub const IDS: [&str; 7] = [
        "scope",
        "screening",
        "term_sheet",
        "full_underwrite",
        "credit_approval",
        "closing",
        "monitoring",
    ];
    pub(crate) const ALL: [Self; 7] = [
        Self::Scope,
        Self::Screening,
        Self::TermSheet,
        Self::FullUnderwrite,
        Self::CreditApproval,
        Self::Closing,
        Self::Monitoring,
    ];

    /// The spelling in `deal_stage`.
    pub fn id(self) -> &'static str {
        Self::IDS[self as usize]
    }

    /// The stage with exactly this spelling.
    pub fn from_id(id: &str) -> Option<Self> {
        Self::ALL.into_iter().find(|stage| stage.id() == id)
    }

    /// The first stage that calls for `section` in a deal of this class (Format 5.1).
    #[doc(hidden)]
    pub fn requiring(section: &str, class: Option<AssetClass>) -> Option<Self> {
        Self::ALL.into_iter().find(|stage| stage.adds(class).contains(&section))
    }

    /// The stage at which `section` may not be provisional (`DQ-02`), if there is one.
    #[doc(hidden)]
    pub fn halting(section: &str) -> Option<Self> {
        HALTS.into_iter().find(|halt| halt.0 == section).map(|halt| halt.1)
    }

    pub(crate) fn declared(deal: &Document) -> Option<Self> {
        Self::from_id(deal.frontmatter().str_at("deal_stage")?)
    }

    /// The sections that this stage adds to those before it, with the overlay of the class.
    pub(crate) fn adds(self, class: Option<AssetClass>) -> &'static [&'static str] {
        use AssetClass::{DataCenter, Land, ManufacturedHousing, MixedUse};
        match (self, class) {
            (Self::Scope, _) => &["property"],
            (Self::Screening, Some(DataCenter)) => &["debt_structure", "validation", "dc_capacity"],
            (Self::Screening, Some(ManufacturedHousing)) => {
                &["debt_structure", "validation", "mhc_sites"]
            }
            (Self::Screening, _) => &["debt_structure", "validation"],
            (Self::TermSheet, Some(Land)) => &["borrower_sponsor", "preliminary_sizing"],
            (Self::TermSheet, Some(MixedUse)) => {
                &["components", "borrower_sponsor", "preliminary_sizing"]
            }
            (Self::TermSheet, _) => &["rent_roll", "borrower_sponsor", "preliminary_sizing"],
            (Self::FullUnderwrite, Some(Land | MixedUse)) => {
                &["noi_model", "valuation", "sources_uses", "market_analysis"]
            }
            (Self::FullUnderwrite, _) => &[
                "operating_statement",
                "noi_model",
                "valuation",
                "sources_uses",
                "market_analysis",
            ],
            (Self::CreditApproval, _) => {
                &["dcf", "stress_tests", "risk_assessment", "compliance", "assumptions"]
            }
            (Self::Closing, _) => &["due_diligence"],
            (Self::Monitoring, _) => &[],
        }
    }
}

impl fmt::Display for Stage {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(self.id())
    }
}
