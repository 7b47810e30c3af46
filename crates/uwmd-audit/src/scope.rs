//! Which blocks belong together, and the figures that many rules share.

use std::collections::BTreeMap;

use uwmd_parse::{Block, Document, Preference, Role, Section, Value};

use crate::engine::{Expr, Ledger, Part};

pub(crate) const EGI: &str =
    "income.effective_gross_income|effective_gross_income|income.total_revenue|income.total";
pub(crate) const OPEX: &str = "expenses.total_operating_expenses|expenses.total|\
    total_operating_expenses|operating_expenses|total_expenses";
pub(crate) const NOI: &str = "net_operating_income|noi";
pub(crate) const GPR: &str =
    "income.gross_potential_rent|income.gross_potential_revenue|gross_potential_rent";
pub(crate) const UNITS: &str = "total_units|rentable_units|keys|total_sites";
pub(crate) const AREA: &str = "total_nra_sqft|rentable_square_feet|gross_leasable_area|\
    net_rentable_square_feet|total_rentable_sf|total_gla";
pub(crate) const TOTAL_USES: &str = "uses.total|total_uses";
pub(crate) const COST: &str = "total_project_cost|uses.total|total_uses";
pub(crate) const LEVERED_IRR: &str = "returns.levered_irr|levered_irr|summary.levered_irr";
pub(crate) const MULTIPLE: &str = "returns.equity_multiple|summary.equity_multiple|equity_multiple";

/// The blocks of one section.
struct Variants<'a> {
    /// The one that the standard's cross-checks read (Format 5.3).
    chosen: Option<Block<'a>>,
    named: BTreeMap<&'a str, Block<'a>>,
    count: usize,
}

/// A deal, with each section's variants sorted out once.
pub(crate) struct Book<'a> {
    pub(crate) deal: &'a Document,
    ledger: &'a Ledger<'a>,
    sections: BTreeMap<&'a str, Variants<'a>>,
    /// The senior loan that is funded at closing.
    closing_loan: Option<Block<'a>>,
}

impl<'a> Book<'a> {
    pub(crate) fn new(deal: &'a Document, ledger: &'a Ledger<'a>) -> Self {
        let senior = Preference::NONE.role(Role::Senior);
        let variants = |section: Section<'a>| {
            let preference = match section.id() {
                "debt_structure" => senior,
                "operating_statement" => Preference::NONE.variant("t12"),
                "rent_roll" => Preference::NONE.role(Role::Detail),
                _ => Preference::NONE,
            };
            let chosen = section.select(preference).ok().map(|selected| selected.block);
            let named = section.blocks().filter_map(|block| Some((block.variant()?, block)));
            (
                section.id(),
                Variants { chosen, named: named.collect(), count: section.blocks().len() },
            )
        };
        let at_closing =
            |loan: Block<'a>| loan.content().str_at("point_in_time") != Some("stabilization");
        let loans = deal.section("debt_structure");
        let closing_loan = loans.and_then(|loans| loans.select_among(senior, at_closing).ok());
        let sections = deal.sections().map(variants).collect();
        Self { deal, ledger, sections, closing_loan: closing_loan.map(|selected| selected.block) }
    }

    fn part(&self, value: Option<Value<'a>>) -> Part<'a> {
        Part { ledger: self.ledger, value }
    }

    fn chosen(&self, id: &str) -> Option<Block<'a>> {
        self.sections.get(id)?.chosen
    }

    /// The frontmatter, which speaks for the deal as a whole.
    pub(crate) fn frontmatter(&self) -> Scope<'_, 'a> {
        let own = self.part(Some(self.deal.frontmatter()));
        Scope { book: self, own, variant: None, role: None, is_chosen: true }
    }

    /// The current blocks of a section.
    pub(crate) fn blocks(&self, id: &'static str) -> impl Iterator<Item = Scope<'_, 'a>> {
        self.deal.current(id).map(move |block| Scope {
            book: self,
            own: self.part(Some(block.content())),
            variant: block.variant(),
            role: block.role().ok().flatten(),
            is_chosen: self.chosen(id) == Some(block),
        })
    }
}

/// One block, and the rest of the deal as it bears on that block.
#[derive(Clone, Copy)]
pub(crate) struct Scope<'b, 'a> {
    pub(crate) book: &'b Book<'a>,
    pub(crate) own: Part<'a>,
    pub(crate) variant: Option<&'a str>,
    pub(crate) role: Option<Role>,
    /// Whether this is the block that speaks for its section.
    pub(crate) is_chosen: bool,
}

impl<'a> Scope<'_, 'a> {
    /// The block of another section that goes with this one: the variant of the same name, or for
    /// a chosen block the chosen one. A downside case is never held to the base case's figures.
    pub(crate) fn peer(self, id: &str) -> Part<'a> {
        let variants = self.book.sections.get(id);
        let named = variants.zip(self.variant).and_then(|(all, name)| all.named.get(name).copied());
        let is_shared = self.is_chosen || (id == "property" && self.role != Some(Role::Component));
        let block = named.or_else(|| variants?.chosen.filter(|_| is_shared));
        self.book.part(block.map(Block::content))
    }

    pub(crate) fn closing_loan(self) -> Part<'a> {
        let named =
            self.variant.and_then(|name| self.book.sections.get("debt_structure")?.named.get(name));
        let block = named.copied().or(self.book.closing_loan.filter(|_| self.is_chosen));
        self.book.part(block.map(Block::content))
    }

    /// The operating statement, if it is for the trailing twelve months.
    pub(crate) fn trailing(self) -> Part<'a> {
        let is_t12 = |block: &Block<'a>| {
            let period = block.content().str_at("period_type").or(block.content().str_at("period"));
            period
                .or(block.variant())
                .is_none_or(|it| it.eq_ignore_ascii_case("t12") || it == "default")
        };
        let block = self.book.chosen("operating_statement").filter(is_t12);
        self.book.part(block.map(Block::content)).only_if(self.is_chosen)
    }

    pub(crate) fn noi(self) -> Expr<'a> {
        self.peer("noi_model").amount(NOI)
    }

    pub(crate) fn price(self) -> Expr<'a> {
        let paid = || self.peer("sources_uses").exact("uses.purchase_price");
        let price = self.peer("valuation").exact("purchase_price");
        if price.is_present() { price } else { paid() }
    }

    pub(crate) fn loan_amount(self) -> Expr<'a> {
        self.peer("debt_structure").exact("loan_amount")
    }

    pub(crate) fn debt_service(self) -> Expr<'a> {
        self.peer("debt_structure").amount("annual_debt_service")
    }

    /// Whether one loan and common equity are all of the capital.
    pub(crate) fn has_one_loan(self) -> bool {
        let sources = self.peer("sources_uses").get("sources");
        let has = |name| sources.exact(name).number().is_some_and(|amount| amount != 0.0);
        let tranches = self.peer("capital_stack").get("tranches").value;
        self.book.sections.get("debt_structure").is_none_or(|loans| loans.count <= 1)
            && !["mezzanine_debt", "preferred_equity", "seller_financing"].into_iter().any(has)
            && tranches.is_none_or(|tranches| tranches.items().nth(2).is_none())
    }
}
