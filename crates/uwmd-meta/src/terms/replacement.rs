//! The hedge and escrow rules as one pass over one loan and one closing statement, with ESC-04,
//! which ties the two together (Format 4.7 and 4.8; Protocol V.12).

use std::collections::HashSet;

use uwmd_parse::{Block, Document, Finding, Rule, Unresolved, Value};

use super::binding::{self, Binding, HDG_08, PaymentRef, Trail, is_replaced};
use super::{escrow, hedge, selected};
use crate::blocks::is_written_out;
use crate::{cash, frontmatter};

pub(super) const RULES: &[Rule] = &[ESC_04];

/// How a deal pays for the cap that replaces its first, as far as its structure shows.
#[derive(Debug, Clone)]
pub enum ReplacementFunding<'a> {
    /// The deal replaces no cap.
    NotNeeded,
    /// A lawful escrow saves for it.
    Escrow,
    /// One row of a cash-flow series buys it.
    Outright(Binding<'a>),
    /// What the deal says of it cannot be checked.
    Refused(Refusal<'a>),
}

/// Why a deal's replacement funding cannot be checked (Protocol V.12.3).
#[derive(Debug, Clone)]
#[non_exhaustive]
pub struct Refusal<'a> {
    /// Whether the loan, the closing statement or the series could not be selected.
    pub is_unresolved: bool,
    /// The payment that is named, if that much is well formed.
    pub payment: Option<PaymentRef<'a>>,
    /// The findings of validation that bear on the funding; never empty.
    pub findings: Vec<Finding>,
}

/// Applies the structural prerequisites of Protocol V.12 to the deal's senior loan.
pub fn replacement_funding(deal: &Document) -> ReplacementFunding<'_> {
    let Pass { hedge, closing, hedge_faults, escrow_faults, mut funding_faults, trail } =
        Pass::over(deal);
    let escrows: HashSet<_> =
        closing.into_iter().flat_map(escrow::for_replacement).map(Value::path).collect();
    funding_faults.extend(escrow_faults.into_iter().filter(|fault| {
        let entry = fault.field().and_then(|field| field.split_inclusive(']').next());
        entry.is_some_and(|entry| escrows.contains(entry))
    }));
    let mut findings = Vec::new();
    if !funding_faults.is_empty() || hedge.is_some_and(states_funding) {
        findings = hedge_faults;
    }
    if hedge.is_some_and(is_outright) {
        frontmatter::currency(deal, &mut findings);
    }
    if findings.is_empty() && funding_faults.is_empty() {
        return match trail.binding {
            Some(binding) => ReplacementFunding::Outright(binding),
            None if escrows.is_empty() => ReplacementFunding::NotNeeded,
            None => ReplacementFunding::Escrow,
        };
    }
    findings.extend(trail.source.into_iter().flat_map(cash::series_findings));
    findings.extend(funding_faults);
    let Trail { is_unresolved, payment, .. } = trail;
    ReplacementFunding::Refused(Refusal { is_unresolved, payment, findings })
}

pub(super) fn check(deal: &Document, findings: &mut Vec<Finding>) {
    let pass = Pass::over(deal);
    findings
        .extend([pass.hedge_faults, pass.escrow_faults, pass.funding_faults].into_iter().flatten());
}

/// What the pass read and found.
#[derive(Default)]
struct Pass<'a> {
    hedge: Option<Value<'a>>,
    closing: Option<Value<'a>>,
    /// HDG-01 to HDG-06.
    hedge_faults: Vec<Finding>,
    /// ESC-01 and ESC-02.
    escrow_faults: Vec<Finding>,
    /// HDG-07, HDG-08, HDG-10 and ESC-04.
    funding_faults: Vec<Finding>,
    trail: Trail<'a>,
}

impl<'a> Pass<'a> {
    fn over(deal: &'a Document) -> Self {
        let (debt, closing) = (selected(deal, "debt_structure"), selected(deal, "sources_uses"));
        let loan = debt.ok().flatten();
        let mut pass = Self {
            hedge: loan.and_then(hedge_of),
            closing: closing.ok().flatten().map(Block::content),
            ..Self::default()
        };
        if let Some(loan) = loan {
            hedge::check(loan.content(), &mut pass.hedge_faults);
        }
        if let Some(closing) = pass.closing {
            escrow::check(closing, &mut pass.escrow_faults);
        }
        let faults = &mut pass.funding_faults;
        let with_terms = pass.hedge.filter(|&hedge| hedge::TERMS.is_begun(hedge));
        let reference = with_terms.and_then(|hedge| binding::outright_reference(hedge, faults));
        let refusal = match (debt, closing) {
            (Err(cause), _) => unselected_loan(deal, cause),
            (_, Err(cause)) => pass.hedge.and_then(|hedge| unselected_closing(deal, hedge, cause)),
            _ => None,
        };
        if let Some(refusal) = refusal {
            faults.push(refusal);
            pass.trail.is_unresolved = true;
            return pass;
        }
        let homes = [(loan, "rate_hedge"), (closing.ok().flatten(), "uses")].into_iter();
        let mut unread =
            homes.filter_map(|(block, body)| block.filter(|&it| !is_written_out(it, body)));
        let unfunded = replacement_is_funded(pass.hedge, reference.is_some(), pass.closing);
        if let Some(block) = unread.next().filter(|_| unfunded.is_some()) {
            faults.push(binding::awaits_parts(block));
            pass.trail.is_unresolved = true;
            return pass;
        }
        faults.extend(unfunded);
        if let Some((loan, reference)) = loan.zip(reference) {
            pass.trail = binding::follow(deal, loan, reference, faults);
        }
        pass
    }
}

fn hedge_of(loan: Block<'_>) -> Option<Value<'_>> {
    loan.content().stated("rate_hedge")
}

fn states_funding(hedge: Value<'_>) -> bool {
    hedge.stated("replacement_funding").is_some()
}

fn is_outright(hedge: Value<'_>) -> bool {
    hedge.str_at("replacement_funding.mode") == Some("outright")
}

/// Whether a hedge needs its loan and closing statement selected: any but one that states only
/// its strike (Protocol V.12).
fn needs_selection(hedge: Value<'_>) -> bool {
    !hedge.is_object() || hedge::TERMS.is_begun(hedge) || states_funding(hedge)
}

/// Format 4.7, HDG-08: a hedge on a loan that cannot be selected.
fn unselected_loan(deal: &Document, cause: Unresolved) -> Option<Finding> {
    let hedge =
        deal.current("debt_structure").filter_map(hedge_of).find(|&h| needs_selection(h))?;
    let message = format!("the rate cap cannot be checked, as no one loan is the senior: {cause}");
    let remedy =
        "Give exactly one `debt_structure` block the `_role` `senior`, and state the cap there.";
    Some(HDG_08.finding(message).at(hedge).with_remedy(remedy))
}

/// Format 4.7, HDG-08: a hedge whose closing statement cannot be selected.
fn unselected_closing(deal: &Document, hedge: Value<'_>, cause: Unresolved) -> Option<Finding> {
    let first = deal.current("sources_uses").next().filter(|_| needs_selection(hedge))?;
    let message =
        format!("the rate cap cannot be checked, as no one `sources_uses` block applies: {cause}");
    let finding = HDG_08.finding(message).at_block(first).with_related(hedge.location(), "the cap");
    Some(finding.with_remedy("Give exactly one `sources_uses` block the `_role` `primary`."))
}

const ESC_04: Rule = Rule::error("ESC-04", "Format 4.8")
    .checks(
        "A cap that will be replaced is paid for in one way, and only such a cap has an escrow.",
    )
    .why(
        "Assuming a new cap without paying for it overstates the cash flow; paying twice \
         understates it.",
    )
    .mend(
        "With `replace`, state a `rate_cap_replacement` escrow or an outright payment, not both.",
    );

/// Format 4.8, ESC-04. `is_bound` says that outright funding is stated and well formed.
fn replacement_is_funded(
    hedge: Option<Value<'_>>,
    is_bound: bool,
    closing: Option<Value<'_>>,
) -> Option<Finding> {
    let escrow = closing.and_then(|closing| escrow::for_replacement(closing).next());
    let replaced = hedge.filter(|&hedge| is_replaced(hedge));
    let (finding, member) = match (replaced, escrow) {
        (Some(hedge), None) if !is_bound => {
            let message = "the cap is to be replaced, but no escrow or bound payment funds that";
            let finding = ESC_04.finding(message).at_member(hedge, "post_expiration_assumption");
            return Some(finding.with_section("sources_uses").with_field("uses.escrows"));
        }
        (Some(hedge), Some(escrow)) if is_outright(hedge) => {
            let message = "an escrow saves for a replacement cap that is also bought outright";
            (ESC_04.finding(message).at(escrow), "replacement_funding")
        }
        (None, Some(escrow)) => {
            let message = "an escrow saves for a replacement cap, but the senior loan has no cap \
                           that is to be replaced";
            (ESC_04.finding(message).at(escrow), "post_expiration_assumption")
        }
        _ => return None,
    };
    let places = hedge.map(|hedge| hedge.get(member).unwrap_or(hedge).location()).into_iter();
    Some(places.fold(finding, |finding, at| finding.with_related(at, "what the loan says")))
}
