//! The layers of the pipeline: what each is shown, needs and may write (Starter guide IX.1, IX.8).

use serde::Serialize;

use super::Profile;

/// One step of the underwriting pipeline.
#[derive(Debug, PartialEq, Eq, Serialize)]
#[non_exhaustive]
pub struct Layer {
    /// Such as `L6`.
    pub id: &'static str,
    /// What it does, in a word or two.
    pub name: &'static str,
    /// The part of the deal that it is shown.
    pub consumed_profile: Profile,
    /// The sections that it works from; `*` is all of them.
    pub reads: &'static [&'static str],
    /// Those without which it does not run.
    pub needs: &'static [&'static str],
    /// The only sections that it may write.
    pub writes: &'static [&'static str],
    #[serde(skip)]
    pub(super) task: &'static str,
    /// Its entry in the frontmatter's `pipeline_state`.
    #[serde(skip)]
    pub(super) state: Option<&'static str>,
}

#[rustfmt::skip]
const LAYERS: &[Layer] = &[
    Layer {
        id: "L0", name: "ingestion", consumed_profile: Profile::Summary,
        reads: &[], needs: &[],
        writes: &["rent_roll", "operating_statement", "lease_schedule"],
        task: "Transcribe the source documents that come with this request.",
        state: Some("L0_ingestion"),
    },
    Layer {
        id: "L0a", name: "scope", consumed_profile: Profile::Summary,
        reads: &["property"], needs: &["property"],
        writes: &["market_analysis", "noi_model", "debt_structure", "valuation", "gaps"],
        task: "Propose placeholders for a first look at the deal, and list each in `gaps`.",
        state: None,
    },
    Layer {
        id: "L0b", name: "refinement", consumed_profile: Profile::Compact,
        reads: &["*"], needs: &["property"],
        writes: &["property", "noi_model", "debt_structure", "gaps"],
        task: "Replace placeholders with the facts that come with this request.",
        state: None,
    },
    Layer {
        id: "L1", name: "screening", consumed_profile: Profile::Summary,
        reads: &["deal_context", "property", "ownership"], needs: &["property"],
        writes: &["screening", "preliminary_sizing"],
        task: "Say whether the deal is worth underwriting, and what loan it might support.",
        state: Some("L1_screening"),
    },
    Layer {
        id: "L2", name: "underwriting", consumed_profile: Profile::Relevant,
        reads: &["deal_context", "property", "rent_roll", "operating_statement", "borrower_sponsor"],
        needs: &["property", "rent_roll"],
        writes: &["noi_model", "valuation", "market_analysis"],
        task: "Set out the property's income, value and market, with the reason for each judgment.",
        state: Some("L2_underwriting"),
    },
    Layer {
        id: "L4", name: "structuring", consumed_profile: Profile::Relevant,
        reads: &[
            "deal_context", "property", "noi_model", "valuation", "market_analysis",
            "borrower_sponsor", "sources_uses",
        ],
        needs: &["noi_model", "valuation"],
        writes: &["debt_structure", "sources_uses", "covenants"],
        task: "Propose the loan's terms, its sources and uses, and its covenants.",
        state: Some("L4_structuring"),
    },
    Layer {
        id: "L5", name: "compliance", consumed_profile: Profile::Relevant,
        reads: &[
            "deal_context", "property", "ownership", "borrower_sponsor", "debt_structure",
            "valuation",
        ],
        needs: &["property", "debt_structure"],
        writes: &["compliance"],
        task: "Record the deal's regulatory classification, and what a compliance officer must see.",
        state: Some("L5_compliance"),
    },
    Layer {
        id: "L6", name: "risk rating", consumed_profile: Profile::Relevant,
        reads: &[
            "deal_context", "property", "noi_model", "valuation", "debt_structure",
            "market_analysis", "borrower_sponsor", "stress_tests", "dcf", "compliance",
        ],
        needs: &["noi_model", "valuation", "debt_structure"],
        writes: &["risk_assessment"],
        task: "Rate the deal's risks, name what offsets them, and recommend a decision.",
        state: Some("L6_risk"),
    },
    Layer {
        id: "L7", name: "assembly", consumed_profile: Profile::Live,
        reads: &["*"], needs: &["noi_model", "debt_structure", "risk_assessment"],
        writes: &["deal_context"],
        task: "Sum up what the deal's data shows. Give `deal_context` one member, `ai_synthesis`.",
        state: Some("L7_assembly"),
    },
];

impl Layer {
    /// Every layer, in the order in which they run.
    pub fn all() -> &'static [Self] {
        LAYERS
    }

    /// The layer of an agent whose id is the layer's, alone or before a `-` or `.`: `L6`, `L6-01`.
    pub fn of(agent_id: &str) -> Option<&'static Self> {
        LAYERS.iter().find(|layer| agent_id.split(['-', '.']).next() == Some(layer.id))
    }

    pub(super) fn is_shown(&self, section: &str) -> bool {
        self.reads.iter().any(|&read| read == section || read == "*")
    }

    /// How its figures come about (Format 2.6).
    pub(super) fn resolution(&self) -> &'static str {
        if self.reads.is_empty() { "ai_extracted" } else { "agent_computed" }
    }

    /// Whether it writes placeholders (Format 3.4).
    pub(super) fn is_provisional(&self) -> bool {
        self.id == "L0a"
    }
}
