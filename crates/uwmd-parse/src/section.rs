//! A section: the blocks that share an id.

use std::fmt;
use std::sync::OnceLock;

use crate::{Block, Document};

/// The ids of the sections that Format Part IV registers, in its order, and `preliminary_sizing`,
/// which Format 5.1 requires.
pub const STANDARD_SECTIONS: &[&str] = &[
    "deal_context",
    "property",
    "ownership",
    "rent_roll",
    "operating_statement",
    "noi_model",
    "valuation",
    "debt_structure",
    "sources_uses",
    "dcf",
    "stress_tests",
    "market_analysis",
    "borrower_sponsor",
    "due_diligence",
    "risk_assessment",
    "compliance",
    "assumptions",
    "validation",
    "pipeline_log",
    "custom_calculations",
    "custom_scenarios",
    "gaps",
    "components",
    "capital_stack",
    "lease_up_schedule",
    "cash_flow_series",
    "distribution_waterfall",
    "reserve_accounts",
    "dc_capacity",
    "dc_power",
    "dc_revenue",
    "hotel_metrics",
    "hotel_brand",
    "hotel_food_beverage",
    "mhc_sites",
    "preliminary_sizing",
];

/// The sections in which no block replaces another, in the order of the parse projection.
pub(crate) const APPEND_ONLY: [&str; 3] =
    ["pipeline_log", "custom_calculations", "custom_scenarios"];

/// Which of a document's collections a section belongs to (Protocol II.6a.6).
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum SectionKind {
    /// A standard or unknown section, whose last active block of each variant is current.
    Ordinary,
    /// `pipeline_log`, `custom_calculations` or `custom_scenarios`: no block replaces another.
    AppendOnly,
    /// An id that starts with `x_`.
    Extension,
}

impl SectionKind {
    pub(crate) fn of(id: &str) -> Self {
        match id {
            _ if APPEND_ONLY.contains(&id) => Self::AppendOnly,
            _ if id.starts_with("x_") => Self::Extension,
            _ => Self::Ordinary,
        }
    }
}

/// Ordinals of a section's blocks.
#[derive(Default)]
pub(crate) struct SectionData {
    /// Every block, in the file's order; never empty.
    pub(crate) all: Vec<usize>,
    pub(crate) current: Vec<usize>,
    pub(crate) history: Vec<usize>,
    pub(crate) has_variants: bool,
    /// `current` in the order of the variants' keys, once one has been asked for.
    pub(crate) by_key: OnceLock<Vec<usize>>,
}

/// The blocks that share a section id.
#[derive(Clone, Copy)]
pub struct Section<'a> {
    pub(crate) document: &'a Document,
    pub(crate) data: &'a SectionData,
}

impl<'a> Section<'a> {
    fn resolve(self, ordinals: &'a [usize]) -> impl ExactSizeIterator<Item = Block<'a>> + Clone {
        ordinals.iter().map(move |&ordinal| Block { document: self.document, ordinal })
    }

    /// The section's id.
    pub fn id(self) -> &'a str {
        Block { document: self.document, ordinal: self.data.all[0] }.section()
    }

    /// Which collection the section belongs to.
    pub fn kind(self) -> SectionKind {
        SectionKind::of(self.id())
    }

    /// Whether the section maps variant keys to blocks (Format 2.8), even to only one.
    pub fn has_variants(self) -> bool {
        self.data.has_variants
    }

    /// The current blocks, in the order in which their variants first appear.
    pub fn blocks(self) -> impl ExactSizeIterator<Item = Block<'a>> + Clone {
        self.resolve(&self.data.current)
    }

    /// The superseded and overwritten blocks, in the order in which they became history. An
    /// append-only section has none.
    pub fn history(self) -> impl ExactSizeIterator<Item = Block<'a>> + Clone {
        self.resolve(&self.data.history)
    }

    /// Every block, current or not, in the file's order.
    pub fn all_blocks(self) -> impl ExactSizeIterator<Item = Block<'a>> + Clone {
        self.resolve(&self.data.all)
    }

    /// The current block whose [`variant_key`](Block::variant_key) is `key`, whatever its role.
    pub fn variant(self, key: &str) -> Option<Block<'a>> {
        let block = |&ordinal: &usize| Block { document: self.document, ordinal };
        let sorted = self.data.by_key.get_or_init(|| {
            let mut ordinals = self.data.current.clone();
            ordinals.sort_by_cached_key(|it| block(it).variant_key());
            ordinals
        });
        let first = sorted.partition_point(|it| block(it).variant_key() < key);
        sorted.get(first).map(block).filter(|block| block.variant_key() == key)
    }

    /// Whether any current block has a `_role`, valid or not.
    #[doc(hidden)]
    pub fn bears_roles(self) -> bool {
        self.blocks().any(|block| block.content().get("_role").is_some())
    }
}

impl fmt::Debug for Section<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_list().entries(self.blocks()).finish()
    }
}
