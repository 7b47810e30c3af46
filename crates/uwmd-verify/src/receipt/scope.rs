//! What a lender should know of a receipt that holds: what it leaves out, and what it states that
//! Receipt 5.1 does not compare.

use uwmd_parse::{Document, Figure, Finding, Mismatch, Severity, lite};

use super::Receipt;
use super::pack::Pack;
use super::rules::COUNTS;
use crate::{Options, integrity, validation};

/// The policy set that we validate under, and its version.
pub(super) const POLICY: [&str; 2] = ["builtin", "1.0"];

/// The errors and the warnings of a deal, as a receipt counts them: under no institution's limits
/// (Receipt 3).
pub(super) fn counts(deal: &Document) -> [usize; 2] {
    let validation = validation::validate(deal, &Options::new());
    [Severity::Error, Severity::Warning].map(|severity| validation.count(severity))
}

fn policy(receipt: &Receipt) -> [&str; 2] {
    ["policy.policy_set", "policy.policy_set_version"].map(|path| receipt.text(path))
}

/// Each count of the receipt that is not the deal's.
pub(super) fn miscounts(receipt: &Receipt, deal: &Document) -> Vec<Finding> {
    if policy(receipt) != POLICY {
        return Vec::new();
    }
    let differs = |(name, found): (&str, usize)| {
        let place = receipt.root().at("policy.validation")?.get(name)?;
        let (stated, found) = (place.as_f64()?, found as f64);
        (stated != found).then(|| {
            let (theirs, ours) = (Figure(stated), Figure(found));
            let message =
                format!("the receipt counts the deal's validation {name} as {theirs}, not {ours}");
            COUNTS.finding(message).at(place).with_mismatch(Mismatch::new(stated, found))
        })
    };
    ["errors", "warnings"].into_iter().zip(counts(deal)).filter_map(differs).collect()
}

/// What the receipt does not show of this deal, a line each.
pub(super) fn limits(receipt: &Receipt, deal: &Document) -> Vec<String> {
    let mut facts = if receipt.text("subject.representation") == lite::REPRESENTATION {
        vec!["covers the anchored fields, not labels, prose or frontmatter".to_owned()]
    } else {
        integrity::uncovered(deal)
    };
    let (pack, own) = (receipt.text("computation.pack"), deal.asset_class().and_then(Pack::of));
    facts.extend(
        own.map(Pack::id).filter(|own| own != pack).map(|own| {
            format!("lists the results of `{pack}`, though the deal's class has `{own}`")
        }),
    );
    facts.extend(Some(policy(receipt)).filter(|&it| it != POLICY).map(|[name, version]| {
        format!("its validation counts are not compared: they are under policy `{name}` {version}")
    }));
    facts
}
