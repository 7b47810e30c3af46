//! HDG-07, HDG-08 and HDG-10: a replacement cap's funding, and the payment that it is bound to
//! (Format 4.7; Protocol V.12.1 and V.12.2).

use uwmd_parse::{Block, Document, Finding, Rule, Severity, Value};

use crate::admit::{Admit, Expect};
use crate::blocks::is_written_out;
use crate::cash;
use crate::stated::{amount, day};

pub(super) const RULES: &[Rule] = &[HDG_07, HDG_08, HDG_10];

/// The cash row that a loan names as the purchase of its replacement cap.
#[derive(Debug, Clone, Copy)]
#[non_exhaustive]
pub struct PaymentRef<'a> {
    /// The `debt_structure` block that names it.
    pub loan: Block<'a>,
    /// The variant of `cash_flow_series`.
    pub variant: &'a str,
    /// The row, counted from 0.
    pub row_index: u64,
}

/// A reference to a lawful payment in a lawful series. Only its digest is left to check.
#[derive(Debug, Clone, Copy)]
#[non_exhaustive]
pub struct Binding<'a> {
    /// The row that is named.
    pub payment: PaymentRef<'a>,
    /// The reference's `variant`.
    pub variant: Value<'a>,
    /// The list of rows that the digest commits to.
    pub series: Value<'a>,
    /// The stated digest, which is well formed.
    pub digest: Value<'a>,
}

const HDG_07: Rule = Rule::error("HDG-07", "Format 4.7")
    .checks(
        "Replacement funding is an escrow or one bound payment, for a cap that is to be \
         replaced.",
    )
    .why(
        "A new cap can cost months of cash flow, so the deal must show where that money comes \
         from.",
    )
    .mend(
        "Under `replace`, state `mode` as `escrow` alone, or as `outright` with a whole \
         `cash_flow_ref`.",
    );

/// Format 4.7, HDG-07. Gives the `cash_flow_ref` of outright funding that is well formed.
pub(super) fn outright_reference<'a>(
    hedge: Value<'a>,
    findings: &mut Vec<Finding>,
) -> Option<Value<'a>> {
    let funding = hedge.stated("replacement_funding")?;
    let before = findings.len();
    let mut admit = Admit::new(HDG_07, findings);
    if !is_replaced(hedge) {
        let message = "a replacement is funded, but `post_expiration_assumption` is not `replace`";
        admit.report(HDG_07.finding(message).at(funding));
    }
    let reference = funding_shape(funding, &mut admit);
    reference.filter(|_| findings.len() == before)
}

pub(super) fn is_replaced(hedge: Value<'_>) -> bool {
    hedge.str_at("post_expiration_assumption") == Some("replace")
}

fn funding_shape<'a>(funding: Value<'a>, admit: &mut Admit<'_>) -> Option<Value<'a>> {
    const MEMBERS: &[&str] = &["variant", "row_index", "binding_digest"];
    // A member that is there but wrong is HDG-08's.
    const THERE: Expect = Expect::That("stated in a `cash_flow_ref`", |_| true);
    admit.value(funding, Expect::Object)?;
    let mode = admit.required(funding, "mode", Expect::OneOf(&["escrow", "outright"]))?;
    if mode.as_str() == Some("escrow") {
        admit.closed(funding, &["mode"]);
        return None;
    }
    admit.closed(funding, &["mode", "cash_flow_ref"]);
    let reference = admit.required(funding, "cash_flow_ref", Expect::Object)?;
    for name in MEMBERS {
        admit.required(reference, name, THERE);
    }
    admit.closed(reference, MEMBERS);
    Some(reference)
}

pub(super) const HDG_08: Rule = Rule::error("HDG-08", "Format 4.7")
    .checks(
        "The capped loan, the sources and uses, and the bound payment can each be found exactly.",
    )
    .why("A cap or a payment that cannot be told from its neighbours cannot be checked at all.")
    .mend(
        "Name a declared `cash_flow_series` variant, one of its rows from 0, and the row's digest.",
    );

/// HDG-08 as a warning: a deal whose parts are not at hand is undecided, not wrong
/// (Composition 3.6).
pub(super) fn awaits_parts(block: Block<'_>) -> Finding {
    let id = block.section();
    let message = format!("the replacement cap cannot be checked, as `{id}` is in other files");
    let finding = HDG_08.finding(message).at_block(block).with_severity(Severity::Warning);
    finding.with_remedy("Check the deal with its parts.")
}

/// How far a well-formed `cash_flow_ref` could be followed.
#[derive(Default)]
pub(super) struct Trail<'a> {
    pub(super) payment: Option<PaymentRef<'a>>,
    /// Whether a block on the way could not be selected.
    pub(super) is_unresolved: bool,
    pub(super) source: Option<Block<'a>>,
    pub(super) binding: Option<Binding<'a>>,
}

/// Protocol V.12.1, steps 2 to 5, short of recomputing the digest.
pub(super) fn follow<'a>(
    deal: &'a Document,
    loan: Block<'a>,
    reference: Value<'a>,
    findings: &mut Vec<Finding>,
) -> Trail<'a> {
    let mut admit = Admit::new(HDG_08, findings);
    let variant = admit.required(reference, "variant", Expect::NonEmptyText);
    let index = admit.required(reference, "row_index", Expect::ROW_INDEX);
    let digest = admit.required(reference, "binding_digest", Expect::DIGEST);
    let (Some(at), Some(variant)) = (variant, variant.and_then(Value::as_str)) else {
        return Trail::default();
    };
    let row_index = index.and_then(Value::as_f64).map(|index| index as u64);
    let payment = row_index.map(|row_index| PaymentRef { loan, variant, row_index });
    let source = deal.current("cash_flow_series").find(|block| block.variant() == Some(variant));
    let mut trail = Trail { payment, is_unresolved: source.is_none(), source, binding: None };
    let Some(source) = source else {
        let message = format!("no current `cash_flow_series` block declares the variant {at}");
        admit.report(HDG_08.finding(message).at(at));
        return trail;
    };
    if !is_written_out(source, "series") {
        findings.push(awaits_parts(source));
        return Trail { payment, is_unresolved: true, ..Trail::default() };
    }
    if let (Some(payment), Some(digest)) = (payment, digest)
        && let Some(series) = lawful_series(source, reference, findings)
        && let Some(row) = row(series, reference, payment.row_index, findings)
    {
        is_later_outflow(row, loan.content(), findings);
        trail.binding = Some(Binding { payment, variant: at, series, digest });
    }
    trail
}

/// Protocol V.12.1, step 3. The block's label, day count and metrics are no part of a binding.
fn lawful_series<'a>(
    source: Block<'a>,
    reference: Value<'_>,
    findings: &mut Vec<Finding>,
) -> Option<Value<'a>> {
    let is_in_rows = |fault: &Finding| {
        fault.field().is_some_and(|field| field.split(['[', '.']).next() == Some("series"))
    };
    let Some(fault) = cash::closed_series_findings(source).into_iter().find(is_in_rows) else {
        return source.content().get("series");
    };
    let message = format!("the payment is bound to a series that is unsound: {}", fault.message());
    let finding = HDG_08.finding(message).at(reference);
    let finding = finding.with_remedy("Mend the series, review the payment and bind it again.");
    let places = fault.location().cloned().into_iter();
    findings.push(places.fold(finding, |finding, at| finding.with_related(at, "the fault")));
    None
}

/// Protocol V.12.1, step 4.
fn row<'a>(
    series: Value<'a>,
    reference: Value<'_>,
    index: u64,
    findings: &mut Vec<Finding>,
) -> Option<Value<'a>> {
    let row = usize::try_from(index).ok().and_then(|index| series.items().nth(index));
    if row.is_none() {
        let last = series.items().count().saturating_sub(1);
        let message = format!("`row_index` is {index}, but the series has rows 0 to {last}");
        let finding = HDG_08.finding(message).at_member(reference, "row_index");
        findings.push(finding.with_related(series.location(), "the series"));
    }
    row
}

const HDG_10: Rule = Rule::error("HDG-10", "Format 4.7")
    .checks(
        "The payment for a replacement cap is money going out, after the first cap takes effect.",
    )
    .why("An inflow, or the first cap's own premium, does not pay for the next cap.")
    .mend("Bind the row that buys the replacement: a later date, and an amount of zero or less.");

/// Format 4.7, HDG-10. An effective date that is no date is HDG-01's, and anchors nothing.
fn is_later_outflow(row: Value<'_>, loan: Value<'_>, findings: &mut Vec<Finding>) {
    let finding = |message: String| {
        HDG_10.finding(message).at_member(loan, "rate_hedge.replacement_funding.cash_flow_ref")
    };
    if let Some(paid) = amount(row.get("amount")).filter(|paid| paid.value > 0.0) {
        findings.push(paid.cited_in(finding(format!("the bound payment's {paid} is an inflow"))));
    }
    if let Some((paid, start)) = day(row.get("date")).zip(day(loan.at("rate_hedge.effective_date")))
        && paid.value <= start.value
    {
        let message = format!("the bound payment's {paid} is not after the cap's {start}");
        findings.push(start.cited_in(paid.cited_in(finding(message))));
    }
}
