//! Replacement-funding bindings (Protocol V.12).
//!
//! A loan may say that its rate cap will be replaced by one payment in a cash-flow series, and
//! commit to that series with a digest. Validation checks the reference; [`verify`] recomputes
//! the digest.
//!
//! ````
//! use uwmd_parse::{Document, Verdict};
//!
//! let deal = Document::parse(
//!     r#"---
//! uw_version: "3.0"
//! ---
//! ```json uw:section=debt_structure
//! { "rate_type": "floating", "rate_hedge": {
//!     "instrument": "rate_cap", "strike_rate": 0.045, "notional": 9000000, "index": "sofr",
//!     "effective_date": "2027-01-01", "expiration_date": "2029-01-01",
//!     "post_expiration_assumption": "replace",
//!     "replacement_funding": { "mode": "outright", "cash_flow_ref": {
//!         "variant": "cap", "row_index": 0, "binding_digest":
//!         "sha256:0000000000000000000000000000000000000000000000000000000000000000" } } } }
//! ```
//! ```json uw:section=cash_flow_series variant=cap
//! { "series": [{ "date": "2029-01-01", "amount": -150000 }] }
//! ```
//! "#,
//! )?;
//! let funding = uwmd_verify::funding::verify(&deal);
//! assert_eq!(funding.verdict(), Some(Verdict::Failed));
//! assert_eq!(funding.findings()[0].code(), "HDG-09");
//! # Ok::<(), uwmd_parse::ParseError>(())
//! ````

mod result;

use uwmd_integrity::{Digest, canonical_value};
use uwmd_meta::terms::{Binding, PaymentRef, ReplacementFunding, replacement_funding};
use uwmd_parse::{Document, Rule, Value, Verdict};

pub use result::FundingVerification;
use result::{Comparison, Context, State};

use crate::values::variant_name;
use crate::{Area, Check, Options};

pub(crate) const RULES: &[Rule] = &[HDG_09];

const HDG_09: Rule = Rule::error("HDG-09", "Protocol V.12")
    .checks("The cash-flow series that pays for a replacement cap is as it was when it was bound.")
    .why(
        "After an edit, the row that the loan points to may be another payment, or another \
         amount.",
    )
    .mend(
        "Find out what changed. If the row still buys the cap, record the new digest as a \
         revision.",
    );

/// Checks how the deal's senior loan pays for its replacement cap, and recomputes the digest of
/// an outright payment. A verified binding says nothing of the rest of the deal.
pub fn verify(deal: &Document) -> FundingVerification {
    FundingVerification(match replacement_funding(deal) {
        ReplacementFunding::NotNeeded => State::NotNeeded,
        ReplacementFunding::Escrow => State::Escrow,
        ReplacementFunding::Outright(binding) => State::Compared(compare(deal, binding).into()),
        ReplacementFunding::Refused(refusal) => State::Unverifiable {
            is_unresolved: refusal.is_unresolved,
            context: refusal.payment.map(|payment| context(deal, payment)),
            findings: refusal.findings,
        },
    })
}

fn currency(deal: &Document) -> Option<Value<'_>> {
    deal.frontmatter().stated("currency_code")
}

fn context(deal: &Document, payment: PaymentRef<'_>) -> Context {
    let loan = deal.section("debt_structure").and_then(|debt| variant_name(debt, payment.loan));
    Context {
        debt_variant: loan.map(str::to_owned),
        cash_flow_variant: payment.variant.to_owned(),
        row_index: payment.row_index,
        currency_code: currency(deal).and_then(Value::as_str).map(str::to_owned),
    }
}

/// Protocol V.12.1: the digest of the fixed preimage, whose members are in canonical order.
fn digest(deal: &Document, binding: Binding<'_>) -> Digest {
    Digest::of_bytes(format!(
        concat!(
            r#"{{"currency_code":{},"row_index":{},"section":"cash_flow_series","#,
            r#""series":{},"variant":{}}}"#
        ),
        currency(deal).map_or_else(|| "null".to_owned(), canonical_value),
        binding.payment.row_index,
        canonical_value(binding.series),
        canonical_value(binding.variant),
    ))
}

/// Protocol V.12.3, HDG-09.
fn compare(deal: &Document, binding: Binding<'_>) -> Comparison {
    let stated = binding.digest.as_str().unwrap_or_default().to_owned();
    let computed = digest(deal, binding);
    let stale = (Digest::parse(&stated) != Some(computed)).then(|| {
        let PaymentRef { variant, row_index, .. } = binding.payment;
        let finding = HDG_09.finding(format!(
            "the binding to row {row_index} of the `{variant}` cash flows is stale: the rows, the \
             reference and the currency now give {computed}"
        ));
        finding.at(binding.digest).with_related(binding.series.location(), "the bound series")
    });
    Comparison { context: context(deal, binding.payment), stated, computed, stale }
}

pub(crate) fn check(deal: &Document, _options: &Options, checks: &mut Vec<Check>) {
    const NAME: &str = "rate-cap replacement";
    let check = |verdict, detail: String| Check::new(Area::Standard, NAME, verdict, detail);
    checks.push(match verify(deal).0 {
        State::NotNeeded => return,
        State::Escrow => {
            Check::skipped(Area::Standard, NAME, "funded from an escrow, so no payment is bound")
        }
        // Validation has already reported these findings.
        State::Unverifiable { findings, .. } => {
            let mut codes: Vec<_> = findings.iter().map(|f| f.code().as_str()).collect();
            codes.sort_unstable();
            codes.dedup();
            check(Verdict::Unverifiable, format!("mend {} first", codes.join(", ")))
        }
        State::Compared(comparison) => {
            let Comparison { context, stale, .. } = *comparison;
            let Context { cash_flow_variant, row_index, .. } = context;
            let detail = format!("the digest that binds row {row_index} of `{cash_flow_variant}`");
            check(Verdict::Verified, detail).with_findings(stale)
        }
    });
}
